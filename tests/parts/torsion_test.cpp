#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

TEST(TorsionSpring, RingsDownAboutItsDrawnAngleOverManyTurns) {
  const Results results = run_closely(
      scene_of(2, R"({"type": "body", "id": "b", "mass": 1, "inertia": 2, "angle": 1, "angular_velocity": 100},
      {"type": "torsion_spring", "id": "s", "b": "b", "stiffness": 52, "damping": 4})"),
      2, {"b.angle", "s.torque"});
  EXPECT_LT(results.distance("b.angle", [](double time) { return 1 + 20 * std::exp(-time) * std::sin(5 * time); }),
            1e-8);
  EXPECT_EQ(results.at(0, "s.torque"), 400);
}

TEST(TorsionSpring, TurnsItsTwoBodiesOppositeWays) {
  Simulation simulation(
      Scene::parse(scene_of(2, R"({"type": "body", "id": "a", "mass": 1, "inertia": 2, "angular_velocity": 1},
      {"type": "body", "id": "b", "mass": 1, "inertia": 4, "angle": 3},
      {"type": "torsion_spring", "id": "s", "a": "a", "b": "b", "stiffness": 10, "damping": 4, "rest_angle": 1, "attached": 0.5})")));
  std::vector<double> values;
  for (const char* name :
       {"s.angle", "s.rate", "s.torque", "s.energy", "a.angular_acceleration", "b.angular_acceleration"})
    values.push_back(simulation.value(name));
  EXPECT_TRUE(are_near(values, {3, -1, 8, 10, 4, -2}, 1e-12));
}

TEST(Bend, ItsAngleIsUnwrapped) {
  const Results results =
      run_closely(scene_of(2, R"j({"type": "anchor", "id": "tip", "displacement": ["cos(t)", "sin(t)"]},
      {"type": "bend", "id": "s", "a": [-1, 0], "at": [0, 0], "b": "tip", "stiffness": 3, "damping": 2})j"),
                  20, {"s.torque"});
  EXPECT_LT(results.distance("s.torque", [](double time) { return 3 * time + 2; }), 1e-10);
}

TEST(Bend, ConservesBothMomenta) {
  const Results results = run_closely(scene_of(2, R"({"type": "particle", "id": "a", "mass": 1, "position": [-1, 0]},
      {"type": "particle", "id": "knee", "mass": 2}, {"type": "particle", "id": "b", "mass": 3, "position": [2, 0], "velocity": [0, 1]},
      {"type": "bend", "a": "a", "at": "knee", "b": "b", "stiffness": 30, "damping": 2, "rest_angle": 0.5})"),
                                      2, {"momentum.y", "momentum.angular", "a.speed"});
  EXPECT_GT(results.max("a.speed"), 0.1);
  EXPECT_LT(results.distance("momentum.y", [](double) { return 3; }), 1e-9);
  EXPECT_LT(results.distance("momentum.angular", [](double) { return 6; }), 1e-9);
}

}  // namespace
}  // namespace hooke::scene_text
