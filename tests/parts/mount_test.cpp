#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

std::string mounted(const std::string& fields) {
  return scene_of(2, R"({"type": "body", "id": "a", "mass": 3, "inertia": 2},
      {"type": "body", "id": "b", "mass": 6, "inertia": 2, "position": [1, 2], "angle": 0.5, "velocity": [3, 4], "angular_velocity": 5},
      {"type": "mount", "id": "m", "a": "a", "b": "b", )" +
                         fields + "}");
}

void expect_at_start(const std::string& scene, std::initializer_list<std::pair<const char*, double>> expected) {
  Simulation simulation(Scene::parse(scene));
  for (const auto& [name, value] : expected)
    EXPECT_NEAR(simulation.value(name), value, 1e-12 * std::abs(value)) << name;
}

TEST(Mount, EveryOutputFollowsItsEquation) {
  expect_at_start(mounted(R"("c_x": 50, "c_y": 8, "c_phi": 9, "m_a": "auto", "m_b": "auto", "J_a": "auto", "J_b": 2,
                             "zeta": 0.5, "s_relx0": 0.5, "s_rely0": -1, "phi_rel0": 0.25, "attached": 0.5)"),
                  {{"m.s_relx", 1},
                   {"m.s_rely", 2},
                   {"m.phi_rel", 0.5},
                   {"m.v_relx", 3},
                   {"m.v_rely", 4},
                   {"m.w_rel", 5},
                   {"m.mu", 2},
                   {"m.J_red", 1},
                   {"m.d_x", 10},
                   {"m.d_y", 4},
                   {"m.d_phi", 3},
                   {"m.f_x", 27.5},
                   {"m.f_y", 20},
                   {"m.tau", 8.625},
                   {"m.energy", 0.25 * (12.5 + 72 + 0.5625)},
                   {"a.ax", 27.5 / 3},
                   {"b.ay", -20.0 / 6},
                   {"a.angular_acceleration", 8.625 / 2},
                   {"b.angular_acceleration", -8.625 / 2}});
}

TEST(Mount, HasTheStandardDefaults) {
  expect_at_start(mounted(""), {{"m.mu", 1},
                                {"m.J_red", 1},
                                {"m.d_x", 2000},
                                {"m.d_y", 2000},
                                {"m.d_phi", 200},
                                {"m.f_x", 1e6 + 6000},
                                {"m.f_y", 2e6 + 8000},
                                {"m.tau", 6000}});
}

TEST(Mount, ActsAtItsAttachments) {
  expect_at_start(scene_of(2, R"({"type": "body", "id": "b", "mass": 1, "inertia": 2, "angle": "90 deg"},
      {"type": "mount", "id": "m", "a": [-1, 3], "b": {"node": "b", "at": [3, 0]}, "c_x": 10, "c_phi": 0, "c_y": 0})"),
                  {{"m.f_x", 10}, {"b.ax", -10}, {"b.angular_acceleration", 15}});
}

TEST(Mount, GivesNoTorqueAtAParticle) {
  expect_at_start(
      scene_of(
          2,
          R"({"type": "particle", "id": "a", "mass": 1}, {"type": "body", "id": "b", "mass": 1, "inertia": 1, "angle": 1},
      {"type": "mount", "id": "m", "a": "a", "b": "b"})"),
      {{"m.tau", 0}, {"b.angular_acceleration", 0}});
}

TEST(Mount, IsCriticallyDampedOnEachChannel) {
  const Results results =
      run_closely(mounted(R"("c_x": 50, "c_y": 8, "c_phi": 9, "m_a": 3, "m_b": 6, "J_a": 2, "J_b": 2)"), 2,
                  {"m.s_relx", "m.s_rely", "m.phi_rel"});
  EXPECT_LT(results.distance("m.s_relx", [](double time) { return (1 + 8 * time) * std::exp(-5 * time); }), 1e-9);
  EXPECT_LT(results.distance("m.s_rely", [](double time) { return (2 + 8 * time) * std::exp(-2 * time); }), 1e-9);
  EXPECT_LT(results.distance("m.phi_rel", [](double time) { return (0.5 + 6.5 * time) * std::exp(-3 * time); }), 1e-9);
}

TEST(Mount, BreaksOnTheSizeOfItsForce) {
  // Both channels swing at 5 rad/s, so the force is 50·sin(5t).
  const Results results = run_closely(
      mounted(R"("c_x": 50, "c_y": 50, "zeta": 0, "s_relx0": 1, "s_rely0": 2, "c_phi": 1, "break_force": 25)"), 1,
      {"m.f_x", "m.tau", "m.v_rely"});
  EXPECT_TRUE(are_near(results.times_of("m", "break"), {pi / 30}, 1e-9));
  EXPECT_EQ(results.last("m.f_x"), 0);
  EXPECT_EQ(results.last("m.tau"), 0);
  EXPECT_NEAR(results.last("m.v_rely"), 4 * std::cos(pi / 6), 1e-9);
}

TEST(Mount, NeedsOneSideToBeFinite) {
  EXPECT_TRUE(mentions(input_error(mounted(R"("m_a": "inf")")), {"part 'm'", "m_a", "both infinite"}));
  EXPECT_TRUE(mentions(input_error(mounted(R"("J_a": "inf")")), {"part 'm'", "J_a", "both infinite"}));
}

}  // namespace
}  // namespace hooke::scene_text
