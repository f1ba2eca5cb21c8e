// The contacts of a large generator's particles on the tuned path.

#include "base/format.hpp"
#include "random_cases.hpp"
#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

constexpr double gravity = 9.81;

/// A stiff block of over 500 links and of 2 kg, 0.5 m long, with its corner at the origin.
std::string block(int dimensions, const std::string& more = "", const std::string& id = "s") {
  return formatted(
      R"({{"type": "lattice", "id": "{}", "counts": {}, "spacing": {}, "node_mass": {}, "neighbours": "diagonals",
    "link": {{"stiffness": 2e4, "damping": 2}} {}}}, )",
      id, dimensions == 2 ? "[26, 8]" : "[11, 4, 3]", dimensions == 2 ? 0.02 : 0.05,
      2.0 / (dimensions == 2 ? 208 : 132), more);
}

std::string vector_in(int dimensions, double along, double up) {
  return dimensions == 2 ? formatted("[{}, {}]", along, up) : formatted("[{}, 0, {}]", along, up);
}

Results run(const std::string& scene, double until, std::vector<std::string> record, double step = 1e-4) {
  return run_as_written(
      scene, {.until = until, .sample = until / 4, .step = step, .method = "verlet", .record = std::move(record)});
}

class Particles : public testing::TestWithParam<int> {
 protected:
  static int dimensions() { return GetParam(); }
  static std::string up() { return dimensions() == 2 ? "y" : "z"; }
  /// Terrain through these heights, 0.25 m apart from x = −1.
  static std::string terrain(const std::vector<double>& heights, double friction) {
    std::string row, points;
    for (double x = -1; const double height : heights) {
      row += formatted("{}, ", height);
      points += formatted("[{}, {}], ", std::exchange(x, x + 0.25), height);
    }
    const std::string shape =
        dimensions() == 2
            ? formatted(R"("points": [{}])", points)
            : formatted(
                  R"("heights": [[{0}], [{0}], [{0}], [{0}], [{0}]], "origin": [-1, -0.45, 0], "spacing": [0.25, 0.25])",
                  row);
    return formatted(R"({{"type": "ground", "id": "land", {}, "contact": {{"friction": {}}}}}, )", shape, friction);
  }
  static std::string scene(const std::string& parts, double along = 0, double down = gravity) {
    return scene_of(dimensions(), parts, R"("gravity": )" + vector_in(dimensions(), along, -down));
  }
};
INSTANTIATE_TEST_SUITE_P(, Particles, testing::Values(2, 3));

TEST_P(Particles, SlideOverSeamsByCoulombsLaw) {
  const Results results = run(scene(terrain(std::vector(16, 0.0), 0.2) +
                                        block(dimensions(), R"(, "velocity": )" + vector_in(dimensions(), 2, 0)),
                                    1),
                              0.4, {"s.vx", "energy.error", "energy.dissipated"});
  EXPECT_NEAR(results.last("s.vx"), 2 + (1 - 0.2 * gravity) * 0.4, 1e-4);
  EXPECT_LT(std::abs(results.last("energy.error")), 1e-4 * results.last("energy.dissipated"));
}

TEST_P(Particles, DoNotCreepOnTerrain) {
  const std::string corner = dimensions() == 2 ? "s_0_0" : "s_0_0_0";
  const Results results = run(scene(terrain(std::vector(16, 0.0), 0.9) + block(dimensions(), R"(, "drag": 2)"), 2), 0.8,
                              {corner + ".x", corner + ".speed", "land.f" + up()});
  EXPECT_NEAR(results.last("land.f" + up()), -2 * gravity, 1e-6);
  EXPECT_NEAR(results.last(corner + ".x"), results.at(0.4, corner + ".x"), 1e-10);
  EXPECT_LT(results.last(corner + ".speed"), 1e-7);
}

TEST_P(Particles, NeverPassThroughRoughTerrain) {
  for_random_cases(2, [](Draw& draw) {
    std::vector<double> heights(16);
    for (double& height : heights) height = draw.between(-0.5, -0.05);
    heights.front() = heights.back() = 2;
    // Links of no stiffness make it a shower of points.
    const std::string shower = formatted(
        R"({{"type": "lattice", "id": "s", "counts": {}, "spacing": 0.02, "node_mass": 1, "velocity": {}, "link": {{"stiffness": 0}}}})",
        dimensions() == 2 ? "[40, 8]" : "[40, 2, 3]",
        vector_in(dimensions(), draw.between(-3, 3), -draw.spread(1, 30)));
    Simulation simulation(Scene::parse(scene(terrain(heights, draw.between(0, 0.5)) + shower)),
                          {.step = 1e-3, .method = "verlet"});
    simulation.advance_to(0.6);
    const std::vector<double> positions = simulation.frame().positions;
    for (std::size_t first = 0; first < positions.size(); first += dimensions()) {
      const double place = (positions[first] + 1) / 0.25;
      if (place <= 0 || place >= 15) continue;
      const auto cell = static_cast<std::size_t>(place);
      ASSERT_GT(positions[first + dimensions() - 1],
                std::lerp(heights[cell], heights[cell + 1], place - std::floor(place)) - 1e-8);
    }
  });
}

TEST_P(Particles, KeepMomentumAndTheLedgerWhenABodyStrikesThem) {
  const std::string box = dimensions() == 2 ? R"({"box": [0.2, 0.1]}, "angle": 0.4)"
                                            : R"({"box": [0.2, 0.1, 0.1]}, "orientation": {"rpy": [0.3, 0.4, 0.1]})";
  const std::string round =
      dimensions() == 2 ? R"({"circle": 0.1})" : R"({"cylinder": {"radius": 0.1, "length": 0.1}})";
  for (const std::string& shape : {box, round}) {
    const std::string spin = dimensions() == 2 ? "momentum.angular" : "momentum.angular_y";
    const Results results = run(
        scene(
            block(dimensions(), R"(, "solid": true, "radius": 0.009)") +
                formatted(
                    R"({{"type": "body", "id": "b", "mass": 1, "shape": {}, "position": {}, "velocity": {}, "solid": true}})",
                    shape, dimensions() == 2 ? "[0.1, 0.3]" : "[0.1, 0.06, 0.26]", vector_in(dimensions(), 0.3, -1)),
            0, 0),
        0.2, {"momentum.x", "momentum." + up(), spin, "energy.error", "energy.dissipated", "b.v" + up()}, 2e-5);
    EXPECT_GT(results.last("b.v" + up()), -0.6);
    EXPECT_NEAR(results.last("momentum.x"), 0.3, 1e-11);
    EXPECT_NEAR(results.last("momentum." + up()), -1, 1e-11);
    EXPECT_NEAR(results.last(spin), results.column(spin)[0], 1e-4);
    EXPECT_LT(std::abs(results.last("energy.error")), 2e-3 * results.last("energy.dissipated"));
  }
}

TEST_P(Particles, BearABodysWeightAsTheGeneralPathDoes) {
  const std::string parts =
      formatted(R"({{"type": "ground", "id": "floor", "point": {}, "contact": {{"friction": 1}}}}, )",
                vector_in(dimensions(), 0, -0.009)) +
      block(dimensions(), R"(, "solid": true, "radius": 0.009, "drag": 2, "contact": {"friction": 1})") +
      formatted(R"({{"type": "body", "id": "b", "mass": 0.5, "shape": {{"box": {}}}, "position": {}, "solid": true}})",
                dimensions() == 2 ? "[0.09, 0.1]" : "[0.12, 0.12, 0.1]",
                dimensions() == 2 ? "[0.26, 0.2]" : "[0.25, 0.075, 0.16]");
  const Results tuned = run(scene(parts), 0.4, {"b." + up(), "b.contact_force", "floor.f" + up()});
  EXPECT_NEAR(tuned.last("b.contact_force"), 0.5 * gravity, 0.01);
  EXPECT_NEAR(tuned.last("floor.f" + up()), -2.5 * gravity, 0.01);
  // The count of a body's impacts keeps the particles off the tuned path.
  EXPECT_NEAR(tuned.last("b." + up()), run(scene(parts), 0.4, {"b." + up(), "b.impulse"}).last("b." + up()), 2e-6);
}

TEST_P(Particles, ExchangeTheirVelocitiesInAnElasticImpact) {
  // Loose particles meet head on, each with its like.
  const auto sheet = [](const char* id, double height, double speed) {
    return formatted(
        R"({{"type": "lattice", "id": "{}", "counts": {}, "spacing": 0.1, "node_mass": 1, "origin": {}, "velocity": {}, "solid": true,
      "radius": 0.01, "contact": {{"restitution": 1}}, "link": {{"stiffness": 0}}}}, )",
        id, dimensions() == 2 ? "[501, 1]" : "[17, 17, 1]", vector_in(dimensions(), 0, height),
        vector_in(dimensions(), 0, speed));
  };
  for (const double speed : {1.0, 250.0}) {
    const Results results = run(scene(sheet("low", 0, speed) + sheet("high", 0.1033, 0), 0, 0), 0.2 / speed,
                                {"low.v" + up(), "high.v" + up()});
    EXPECT_NEAR(results.last("low.v" + up()), 0, 1e-10 * speed);
    EXPECT_NEAR(results.last("high.v" + up()), speed, 1e-10 * speed);
  }
}

TEST(SelfContact, AClothThatFoldsOntoItselfKeepsApartAndGivesTheSameBitsOnAnyThreads) {
  const std::string scene = R"({"hooke": 2, "dimensions": 3, "parts": [
    {"type": "ground", "normal": [0, 0.1, 1], "contact": {"friction": 0.5}},
    {"type": "lattice", "id": "s", "counts": [260, 1, 60], "spacing": 0.1, "node_mass": 0.01, "origin": [0, 0, 0.05], "velocity": [0, 0.3, -10],
     "solid": true, "radius": 0.04, "link": {"type": "elastic", "stiffness": 1000, "damping": 0.05}}]})";
  const auto positions = [&](int threads, int stops) {
    Simulation simulation(Scene::parse(scene), {.step = 4e-4, .method = "verlet", .threads = threads});
    for (int stop = 1; stop <= stops; ++stop) simulation.advance_to(0.08 * stop / stops);
    EXPECT_EQ(simulation.statistics().threads, threads);
    return simulation.frame().positions;
  };
  const std::vector<double> one = positions(1, 1);
  EXPECT_EQ(one, positions(2, 7));
  double nearest = INFINITY;
  for (std::size_t i = 0; i < one.size(); i += std::size_t{3} * 260)
    for (std::size_t j = 0; j < i; j += 3)
      nearest = std::min(nearest, std::hypot(one[i] - one[j], one[i + 1] - one[j + 1], one[i + 2] - one[j + 2]));
  EXPECT_NEAR(nearest, 0.08, 0.004);
}

TEST(SelfContact, ParticlesThatALinkReleasesKeepTheirOverlap) {
  const Results results = run(
      scene_of(2,
               R"j({"type": "lattice", "id": "s", "counts": [30, 10], "spacing": 0.1, "node_mass": 0.01, "solid": true,
    "radius": 0.06, "link": {"stiffness": 1e-6, "break_strain": 0.01, "rest_length": "length0*(1 - 20*t)"}})j"),
      0.01, {"energy.kinetic", "s.broken"});
  EXPECT_EQ(results.last("s.broken"), 560);
  EXPECT_LT(results.last("energy.kinetic"), 1e-15);
}

TEST(BodyContact, AHeavyBoxDoesNotSinkThroughALightClothOnTheFloor) {
  const Results results = run(scene_of(3, R"({"type": "ground", "contact": {"friction": 0.5}},
    {"type": "lattice", "id": "s", "counts": [17, 17, 1], "spacing": 0.05, "origin": [0, 0, 0.02], "node_mass": 0.001, "solid": true, "radius": 0.02, "link": {"stiffness": 100}},
    {"type": "body", "id": "b", "mass": 100, "shape": {"box": [0.22, 0.22, 0.2]}, "position": [0.4, 0.4, 0.15], "solid": true})",
                                       R"("gravity": [0, 0, -9.81])"),
                              0.4, {"b.z", "b.vz", "b.contact_force"});
  EXPECT_NEAR(results.last("b.z"), 0.14, 4e-4);
  EXPECT_NEAR(results.last("b.z"), results.at(0.2, "b.z"), 1e-6);
  EXPECT_NEAR(results.last("b.vz"), 0, 1e-5);
  EXPECT_NEAR(results.last("b.contact_force"), 100 * gravity, 1);
}

TEST(BodyContact, ALightPlateBearsParticlesOnAnySupport) {
  const auto on = [](const std::string& support) {
    return run(
        scene_of(
            2,
            block(
                2,
                R"(, "solid": true, "radius": 0.009, "drag": 0.5, "origin": [0, 0.061], "contact": {"friction": 0.5})") +
                R"({"type": "body", "id": "b", "mass": 0.05, "shape": {"box": [0.8, 0.1]}, "position": [0.25, 0], "solid": true}, )" +
                support,
            R"("gravity": [0, -9.81])"),
        0.6, {"b.y", "b.vy", "energy.error", "energy.dissipated"});
  };
  for (const auto& [support, sag] :
       {std::pair{R"({"type": "ground", "point": [0, -0.05]})", 0.0}, std::pair{R"({"type": "weld", "b": "b"})", 0.0},
        std::pair{R"({"type": "slider", "b": "b", "axis": [0, 1], "stiffness": 4000, "damping": 100})",
                  2.05 * gravity / 4000}}) {
    const Results results = on(support);
    EXPECT_NEAR(results.last("b.y"), -sag, 1e-6) << support;
    EXPECT_NEAR(results.last("b.vy"), 0, 1e-5) << support;
    EXPECT_LT(results.max_abs("energy.error"), 0.01 * results.last("energy.dissipated")) << support;
  }
}

TEST(SelfContact, ParticlesThatOverlapAsDrawnPushNothing) {
  // Linked ones do not collide, and the general path keeps the others' overlap.
  for (const double radius : {0.06, 0.08}) {
    const Results results =
        run(scene_of(2, formatted(R"({{"type": "lattice", "id": "s", "counts": [30, 10], "spacing": 0.1, "node_mass": 1,
      "solid": true, "radius": {}, "link": {{"stiffness": 100, "break_force": 1}}}})",
                                  radius)),
            0.001, {"energy.kinetic"});
    EXPECT_LT(results.last("energy.kinetic"), 1e-18);
  }
}

}  // namespace
}  // namespace hooke::scene_text
