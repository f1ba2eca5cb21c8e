#include "collision/space/solid_manifold.hpp"
#include "geometry/convex_hull.hpp"
#include "random_cases.hpp"
#include "space/in_space.hpp"

namespace hooke {
namespace {

constexpr double weight = 9.81;

/// A pyramid of 91 cubes of 0.25 m, of which b90 is on top, and these parts.
std::string pyramid(std::string parts) {
  for (int layer = 0, index = 0; layer < 6; ++layer)
    for (int row = 0; row < 6 - layer; ++row)
      for (int column = 0; column < 6 - layer; ++column)
        parts += formatted(
            R"(, {{"type": "body", "id": "b{}", "mass": 1, "shape": {{"box": [0.25, 0.25, 0.25]}}, "position": {}, "solid": true,
            "contact": {{"friction": 0.6}}}})",
            index++, text_of(Xyz{0.275 * (row + layer / 2.0), 0.275 * (column + layer / 2.0), 0.25 * (layer + 0.5)}));
  return space_scene(parts);
}

const std::string flat_field =
    R"({"type": "ground", "heights": [[0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0]], "spacing": [1.5, 2], "origin": [-9, -3, 0]})";

TEST(SpatialHeap, APyramidStandsStillOnAPlaneOrAMesh) {
  for (const std::string& floor : {std::string(R"({"type": "ground"})"), flat_field}) {
    const Results results = run_scene(
        pyramid(floor),
        {.until = 3, .method = "realtime", .record = {"b90.x", "b90.z", "b90.contact_force", "energy.kinetic"}});
    EXPECT_NEAR(results.last("b90.x"), 0.275 * 2.5, 1e-3);
    EXPECT_NEAR(results.last("b90.z"), 0.25 * 5.5, 2e-3);
    EXPECT_NEAR(results.last("b90.contact_force"), weight, 0.02 * weight);
    EXPECT_EQ(results.last("energy.kinetic"), 0);
  }
}

TEST(SpatialHeap, BodiesBesideItMoveAsTheyWouldAlone) {
  const std::string slabs = R"(
      {"type": "body", "mass": 1, "shape": {"box": [6.3, 12, 1]}, "position": [-10.15, 0, -0.5], "solid": true, "lock": ["x", "y", "z", "orientation"]},
      {"type": "body", "mass": 1, "shape": {"box": [12, 12, 1]}, "position": [-1, 0, -0.5], "solid": true, "lock": ["x", "y", "z", "orientation"]})";
  for (const std::string& floor : {flat_field, slabs}) {
    SCOPED_TRACE(floor);
    const Results results = run_scene(
        pyramid(floor + R"(,
      {"type": "body", "id": "slid", "mass": 1, "shape": {"box": [0.5, 0.4, 0.1]}, "position": [-8, -2, 0.05], "velocity": [3.2, 2.4, 0],
       "orientation": {"rpy": [0, 0, 0.3]}, "solid": true, "contact": {"friction": 0.5}},
      {"type": "body", "id": "rolled", "mass": 1, "shape": {"sphere": 0.1}, "position": [-8, 1, 0.1], "velocity": [3.5, 0, 0], "solid": true, "contact": {"friction": 0.5}},
      {"type": "body", "id": "log", "mass": 1, "shape": {"capsule": {"radius": 0.1, "length": 0.5}}, "position": [-8, 2, 0.1], "velocity": [3, 0, 0],
       "orientation": {"rpy": ["90 deg", 0, 0]}, "solid": true},
      {"type": "body", "id": "spun", "mass": 1, "inertia": [2, 2, 3], "shape": {"box": [0.2, 0.2, 0.1]}, "position": [-3, 0, 20], "angular_velocity": [3, 0, 12], "solid": true},
      {"type": "particle", "id": "ball", "mass": 1, "radius": 0.1, "position": [-4, -1, "0.1 + 9.81*0.08"], "solid": true, "contact": {"restitution": 0.5}},
      {"type": "body", "id": "shot", "mass": 1, "shape": {"sphere": 0.01}, "position": [-3, -2, 5], "velocity": [0, 0, -900], "solid": true})"),
        {.until = 1,
         .sample = 0.2,
         .method = "realtime",
         .record = {"slid.x", "slid.y", "slid.yaw", "rolled.vx", "log.vx", "spun.wx_body", "ball.z", "shot.z"}});
    EXPECT_NEAR(results.last("slid.x"), -8 + 0.8 * 16 / weight, 3e-3);
    EXPECT_NEAR(results.last("slid.y"), -2 + 0.6 * 16 / weight, 3e-3);
    EXPECT_NEAR(results.last("slid.yaw"), 0.3, 1e-2);
    EXPECT_NEAR(results.last("rolled.vx"), 2.5, 1e-3);
    EXPECT_NEAR(results.last("log.vx"), 3, 1e-3);
    EXPECT_NEAR(results.last("spun.wx_body"), 3 * std::cos(6), 1e-9);
    EXPECT_NEAR(results.at(0.6, "ball.z"), 0.1 + weight * 0.02, 2e-3);
    EXPECT_NEAR(results.last("shot.z"), 0.01, 1e-3);
  }
}

TEST(SpatialHeap, SettlesInABowlWithItsLedgerClosedAndTheSameBitsOnAnyThreads) {
  Draw draw(1);
  std::string parts = R"({"type": "ground", "spacing": 1, "origin": [-1.25, -1.25, 0], "contact": {"friction": 0.5},
      "heights": [[4, 4, 4, 4, 4], [4, 0, 0.1, 0, 4], [4, -0.1, 0.2, 0, 4], [4, 0, 0, 0.1, 4], [4, 4, 4, 4, 4]]})";
  const std::array shapes = {
      R"({"box": [0.3, 0.25, 0.2]})", R"({"sphere": 0.15})", R"({"capsule": {"radius": 0.08, "length": 0.2}})",
      R"({"hull": [[0.2, 0, 0], [-0.2, 0, 0], [0, 0.15, 0], [0, -0.15, 0], [0, 0, 0.2], [0, 0, -0.2]]})"};
  RunOptions options{.until = 6, .sample = 0.1, .method = "realtime", .threads = 1};
  options.record = {"energy.kinetic", "energy.error", "energy.dissipated"};
  for (int index = 0; index < 80; ++index) {
    const std::array cell{index % 4, index / 4 % 4, index / 16};
    parts += formatted(
        R"(, {{"type": "body", "id": "b{}", "mass": 1, "shape": {}, "position": {}, "orientation": {{"rpy": {}}}, "solid": true,
        "contact": {{"friction": 0.5}}}})",
        index, draw.among(shapes), text_of(0.5 * Xyz<>{1.0 * cell[0], 1.0 * cell[1], 1.0 + cell[2]}),
        text_of(Xyz{draw.between(-3, 3), draw.between(-1, 1), draw.between(-3, 3)}));
    options.record.push_back(formatted("b{}.z", index));
  }
  const Results results = run_scene(space_scene(parts), options);
  options.threads = 2;
  EXPECT_EQ(run_scene(space_scene(parts), options).columns, results.columns);
  EXPECT_LT(results.last("energy.kinetic"), 1e-3 * results.max("energy.kinetic"));
  EXPECT_LT(results.max_abs("energy.error"), 0.01 * results.last("energy.dissipated"));
  for (int index = 0; index < 80; ++index) EXPECT_GT(results.min(formatted("b{}.z", index)), -0.03) << index;
}

/// The least gap of the manifold is the distance of the pieces: the greatest gap between their shadows on any axis.
TEST(SolidManifold, FindsTheGapOfPiecesThatAllButTouch) {
  for_random_cases(300, [](Draw& draw) {
    const auto vector = [&](double size) {
      return size * Xyz{draw.between(-1, 1), draw.between(-1, 1), draw.between(-1, 1)};
    };
    std::array<Solid, 2> solids;
    std::array<PlacedPiece, 2> placed;
    for (int i = 0; i < 2; ++i) {
      const double kind = draw.between(0, 4);
      std::vector<Xyz<>> points(12);
      for (Xyz<>& point : points) point = vector(0.5);
      if (kind < 1)
        solids[i].add_sphere({}, 0.3);
      else if (kind < 2)
        solids[i].add_capsule({0, 0, -0.4}, {0, 0, 0.4}, 0.1);
      else
        solids[i].add_polytope(convex_hull(points, 12).value().mesh);
      placed[i] = {&solids[i], solids[i].pieces.data(), {}, matrix_of(rotation_by(vector(2)))};
    }
    const auto least_gap = [&] {
      const SolidManifold manifold = collide(placed[0], placed[1], {{}, 0.05, 1e-6});
      std::pair<double, Xyz<>> least(INFINITY, {});
      for (const SolidManifold::Point& point : std::span(manifold.points).first(manifold.count))
        if (point.gap < least.first) least = {point.gap, point.normal};
      return least;
    };
    // It closes in until the manifold first has an overlap.
    const Xyz<> way = direction_of(vector(1));
    constexpr double stride = 1e-3;
    for (placed[0].centre = 2.0 * way; least_gap().first > 0 && dot(placed[0].centre, way) > -1;)
      placed[0].centre = placed[0].centre - stride * way;
    if (least_gap().first > 0) return;
    const auto [gap, normal] = least_gap();
    const auto separation = [&](const Xyz<>& axis) {
      return dot(axis, placed[0].centre) - solids[0].support(*placed[0].piece, placed[0].axes.into(-axis)) -
             solids[1].support(*placed[1].piece, placed[1].axes.into(axis));
    };
    EXPECT_GT(gap, -2 * stride) << "it is found late";
    Xyz<> best = normal;
    for (int trial = 0; trial < 2000; ++trial)
      if (const Xyz<> axis = direction_of(best + vector(draw.spread(1e-4, 1))); separation(axis) > separation(best))
        best = axis;
    EXPECT_NEAR(separation(best), gap, stride);
  });
}

}  // namespace
}  // namespace hooke
