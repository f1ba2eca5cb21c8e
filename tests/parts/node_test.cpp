#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

TEST(Particle, FallsThroughTheWindToItsTerminalSpeed) {
  const Results results = run_closely(scene_of(2, R"({"type": "particle", "id": "m", "mass": 2, "drag": 4})",
                                               R"("gravity": [0, -10], "air": {"wind": [3, 0]})"),
                                      2, {"m.vx", "m.vy"});
  EXPECT_LT(results.distance("m.vx", [](double time) { return 3 - 3 * std::exp(-2 * time); }), 1e-9);
  EXPECT_LT(results.distance("m.vy", [](double time) { return -5 + 5 * std::exp(-2 * time); }), 1e-9);
}

TEST(Particle, ALockedCoordinateStaysPut) {
  const Results results = run_closely(scene_of(5, R"({"type": "particle", "id": "m", "mass": 2, "lock": ["x", "x4"]})",
                                               R"("gravity": [1, 2, 3, 4, 5])"),
                                      2, {"m.x1", "m.x4", "m.x5", "m.v2", "m.az", "m.speed"});
  std::vector<double> end;
  for (const auto& column : results.columns) end.push_back(column.back());
  EXPECT_TRUE(are_near(end, {0, 0, 10, 4, 3, 2 * std::sqrt(38)}, 1e-12));
}

TEST(Body, ItsShapeGivesItsInertia) {
  const auto inertia = [](const std::string& shape) {
    Simulation simulation(
        Scene::parse(scene_of(2, R"({"type": "body", "mass": 6, "angular_velocity": 1, "shape": )" + shape + "}")));
    return simulation.value("momentum.angular");
  };
  EXPECT_NEAR(inertia(R"({"circle": 2})"), 12, 1e-12);
  EXPECT_NEAR(inertia(R"({"box": [3, 4]})"), 12.5, 1e-12);
  // A triangle's is m·(a² + b² + c²)/36.
  EXPECT_NEAR(inertia(R"({"polygon": [[-1, -1], [-1, 2], [2, -1]]})"), 6, 1e-12);
}

TEST(Body, AForceOffItsCentreTurnsIt) {
  Simulation simulation(
      Scene::parse(scene_of(2, R"({"type": "body", "id": "b", "mass": 2, "inertia": 4, "angle": "90 deg"},
      {"type": "force", "on": {"node": "b", "at": [3, 0]}, "force": [8, 0], "torque": 4})")));
  EXPECT_NEAR(simulation.value("b.ax"), 4, 1e-12);
  EXPECT_NEAR(simulation.value("b.angular_acceleration"), -5, 1e-12);
}

TEST(Force, MayFeedBackPositionsAndAccelerations) {
  const Results results = run_closely(scene_of(1, R"({"type": "particle", "id": "m", "mass": 1, "position": [1]},
      {"type": "force", "on": "m", "force": ["-100*m.x - 3*m.ax"]})"),
                                      2, {"m.x"});
  EXPECT_LT(results.distance("m.x", [](double time) { return std::cos(5 * time); }), 1e-9);
}

TEST(Anchor, EachDriveGivesTheSameMotion) {
  for (const std::string drive :
       {R"j("displacement": ["1 - cos(t)"])j", R"j("velocity": ["sin(t)"])j", R"j("acceleration": ["cos(t)"])j"}) {
    const Results results = run_closely(scene_of(1, R"({"type": "anchor", "id": "h", "position": [2], )" + drive + R"(},
        {"type": "spring", "a": [0], "b": "h", "stiffness": 10, "damping": 1})"),
                                        5, {"h.x", "h.vx", "h.ax", "h.fx"});
    EXPECT_LT(results.distance("h.x", [](double time) { return 3 - std::cos(time); }), 1e-9) << drive;
    EXPECT_LT(results.distance("h.vx", [](double time) { return std::sin(time); }), 1e-9) << drive;
    EXPECT_LT(results.distance("h.ax", [](double time) { return std::cos(time); }), 1e-9) << drive;
    EXPECT_LT(results.distance("h.fx", [](double time) { return 10 * std::cos(time) - 10 - std::sin(time); }), 1e-8)
        << drive;
  }
}

TEST(Anchor, CarriesItsAttachmentsRound) {
  const Results results = run_closely(scene_of(2, R"({"type": "anchor", "id": "crank", "angle": "2*t"},
      {"type": "spring", "id": "s", "a": [0, 0], "b": {"node": "crank", "at": [3, 0]}, "axis": [0, 1], "stiffness": 1})"),
                                      5, {"s.rate"});
  EXPECT_LT(results.distance("s.rate", [](double time) { return 6 * std::cos(2 * time); }), 1e-12);
}

TEST(Anchor, FollowsOnlyWhatHasBeenMoved) {
  const std::string leader = R"({"type": "anchor", "id": "leader", "displacement": ["1 + t^2"]},)",
                    follower = R"({"type": "anchor", "id": "follower", "displacement": ["2*leader.x"]},)";
  const Results results = run_closely(scene_of(1, leader + follower), 2, {"follower.x", "follower.vx", "follower.ax"});
  EXPECT_TRUE(are_near({results.at(0, "follower.x"), results.last("follower.vx"), results.last("follower.ax")},
                       {2, 8, 4}, 1e-12));
  EXPECT_TRUE(mentions(input_error(scene_of(1, follower + leader)), {"part 'follower'", "List that anchor before"}));
  EXPECT_TRUE(mentions(input_error(scene_of(1, R"({"type": "anchor", "id": "h", "displacement": ["1 - h.x"]})")),
                       {"depends on itself"}));
}

}  // namespace
}  // namespace hooke::scene_text
