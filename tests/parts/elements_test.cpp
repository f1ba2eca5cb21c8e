// Gears, driven lengths, ropes round wheels and clearances, against closed forms.

#include "analysis/at_rest.hpp"
#include "hooke/modes.hpp"
#include "hooke/response.hpp"

namespace hooke::scene_text {
namespace {

class Elements : public testing::TestWithParam<const char*> {
 protected:
  static bool is_exact() { return std::string_view(GetParam()) == "auto" || std::string_view(GetParam()) == "radau"; }
  /// Of a value of order 1.
  static double allowed() { return is_exact() ? 1e-6 : 2e-3; }
  static Results run(const std::string& scene, double until, std::vector<std::string> record) {
    RunOptions options{.until = until, .sample = until / 4, .method = GetParam(), .record = std::move(record)};
    (is_exact() ? options.tolerance : options.step) = is_exact() ? 1e-10 : 5e-4;
    return run_scene(scene, options);
  }
};

TEST_P(Elements, APlanetarySetTurnsAsWillisSays) {
  // Sun 0.1, planet 0.05, and a fixed ring of 0.2: the carrier has a third of the sun's speed.
  const Results results = run(scene_of(2, R"(
    {"type": "body", "id": "sun", "mass": 1, "inertia": 0.01}, {"type": "body", "id": "arm", "mass": 1, "inertia": 0.02},
    {"type": "body", "id": "planet", "mass": 2, "inertia": 0.003, "position": [0.15, 0]},
    {"type": "anchor", "id": "ring"},
    {"type": "hinge", "b": "sun", "effort": 0.1}, {"type": "hinge", "b": "arm"},
    {"type": "hinge", "a": "arm", "b": "planet", "at": [0.15, 0]},
    {"type": "gear", "id": "mesh", "a": "sun", "b": "planet", "ratio": 0.5},
    {"type": "gear", "a": "planet", "b": "ring", "ratio": 4, "internal": true})"),
                              1, {"sun.angle", "arm.angle", "planet.angle", "mesh.force"});
  const double acceleration = 0.1 / (0.01 + (0.02 + 2 * 0.15 * 0.15) / 9 + 0.003);
  EXPECT_NEAR(results.last("sun.angle"), acceleration / 2, allowed());
  EXPECT_NEAR(results.last("arm.angle"), acceleration / 6, allowed());
  EXPECT_NEAR(results.last("planet.angle"), -acceleration / 2, allowed());
  EXPECT_NEAR(results.last("mesh.force"), (0.1 - 0.01 * acceleration) / 0.1, allowed());
}

TEST_P(Elements, GearsMeshAboutASlantedAxis) {
  const Results results = run(scene_of(3, R"(
    {"type": "body", "id": "a", "mass": 1, "inertia": [1, 1, 1]},
    {"type": "body", "id": "b", "mass": 1, "inertia": [4, 4, 4], "position": [0.6, 0, 0]},
    {"type": "hinge", "id": "in", "b": "a", "axis": [0, 3, 4], "effort": 2}, {"type": "hinge", "id": "out", "b": "b", "axis": [0, 3, 4]},
    {"type": "gear", "id": "mesh", "a": "a", "b": "b", "ratio": 2, "axis": [0, 3, 4]})"),
                              1, {"in.rate", "out.rate", "mesh.force"});
  EXPECT_NEAR(results.last("in.rate"), 1, allowed());
  EXPECT_NEAR(results.last("out.rate"), -0.5, allowed());
  EXPECT_NEAR(results.last("mesh.force"), 1 / 0.2, 5 * allowed());
}

TEST_P(Elements, AWinchThatDrawsInAWhirlingMassKeepsItsAngularMomentum) {
  const Results results = run(scene_of(2, R"(
    {"type": "particle", "id": "m", "mass": 1, "position": [1, 0], "velocity": [-0.25, 1]},
    {"type": "string", "id": "rope", "a": [0, 0], "b": "m", "length": "length0 - 0.25*t"})"),
                              2, {"rope.force", "momentum.angular", "energy.supplied"});
  EXPECT_NEAR(results.last("momentum.angular"), 1, allowed());
  EXPECT_NEAR(results.last("rope.force"), 1 / std::pow(0.5, 3), 8 * allowed());
  EXPECT_NEAR(results.last("energy.supplied"), (4 - 1) / 2.0, 2 * allowed());
}

TEST_P(Elements, ALoadOnAMovingPulleyHasHalfTheAcceleration) {
  const Results results = run(upright(R"(
    {"type": "wheel", "id": "block", "mass": 4, "inertia": 0.02, "radius": 0.1, "position": [0.1, -2]},
    {"type": "wheel", "id": "top", "mass": 1, "inertia": 0.01, "radius": 0.1, "position": [0.3, 0]}, {"type": "hinge", "b": "top"},
    {"type": "particle", "id": "weight", "mass": 3, "position": [0.4, -1]},
    {"type": "string", "id": "rope", "a": [0, 0], "b": "weight", "via": [{"round": "block"}, {"round": "top", "clockwise": true}]})"),
                              0.5, {"weight.vy", "block.vy", "rope.force_b"});
  const double acceleration = (3 - 4 / 2.0) * g / (3 + 1 + (4 + 2) / 4.0);
  EXPECT_NEAR(results.last("weight.vy"), -acceleration / 2, allowed());
  EXPECT_NEAR(results.last("block.vy"), acceleration / 4, allowed());
  EXPECT_NEAR(results.last("rope.force_b"), 3 * (g - acceleration), 20 * allowed());
}

INSTANTIATE_TEST_SUITE_P(Methods, Elements, testing::Values("auto", "radau", "verlet", "realtime", "rk4"),
                         [](const auto& method) { return method.param; });

TEST(Gear, AddsItsReflectedInertiaToAModeAndItsRatioToALoad) {
  const std::string scene = scene_of(2, R"(
    {"type": "body", "id": "a", "mass": 1, "inertia": 1}, {"type": "body", "id": "b", "mass": 1, "inertia": 27, "position": [0.4, 0]},
    {"type": "hinge", "id": "in", "b": "a", "stiffness": 16}, {"type": "hinge", "b": "b", "effort": 6},
    {"type": "gear", "id": "mesh", "a": "a", "b": "b", "ratio": 3})");
  EXPECT_NEAR(find_modes(Scene::parse(scene)).modes.at(0).frequency_hz, 2 / (2 * pi), 1e-8);
  const auto rest = at_rest(scene, {"in.angle", "mesh.force"});
  EXPECT_NEAR(rest.at("in.angle"), -2.0 / 16, 1e-8);
  EXPECT_NEAR(rest.at("mesh.force"), 6 / 0.3, 1e-7);
}

TEST(Gear, RefusesAnAxisThatItsHingesDoNotHave) {
  EXPECT_TRUE(mentions(input_error(scene_of(3, R"({"type": "gear", "a": "a", "b": "b", "ratio": 2, "axis": [0, 0, 1]},
    {"type": "body", "id": "a", "mass": 1, "inertia": [1, 1, 1]}, {"type": "body", "id": "b", "mass": 1, "inertia": [1, 1, 1], "position": [1, 0, 0]},
    {"type": "hinge", "b": "a", "axis": [0, 0, 1]}, {"type": "hinge", "b": "b", "axis": [1, 0, 0]})")),
                       {"'b' is hinged", "coupling"}));
}

TEST(Pulley, ARopeLiftsOffItsWheelAndWrapsItAgain) {
  // A pendulum on a light wheel keeps its energy. While its rope is straight, it is the whole length from the anchor.
  const std::string scene = scene_of(2, R"(
    {"type": "wheel", "id": "w", "mass": 1, "radius": 0.1, "inertia": 1e-5, "position": [0, -0.1]}, {"type": "hinge", "b": "w"},
    {"type": "particle", "id": "m", "mass": 1, "position": [0.1, -1.1]},
    {"type": "string", "id": "rope", "a": [-1, 0], "b": "m", "via": [{"round": "w", "clockwise": true}]})",
                                     R"("gravity": [10, 0])");
  const double length = 2 + 0.05 * pi;
  for (const std::string method : {"auto", "verlet", "realtime"}) {
    const Results results = run_scene(
        scene, {.until = 6, .sample = 0.01, .method = method, .record = {"m.x", "m.y", "m.speed", "rope.length"}});
    const auto &x = results.column("m.x"), &y = results.column("m.y"), &speed = results.column("m.speed");
    int landings = 0;
    for (std::size_t row = 1; row < x.size(); ++row) {
      EXPECT_NEAR(speed[row] * speed[row] / 2, 10 * (x[row] - 0.1), method == "auto" ? 1e-3 : 0.05) << method;
      if (y[row] > 0) {
        EXPECT_NEAR(std::hypot(x[row] + 1, y[row]), length, 1e-5) << method;
      }
      landings += y[row] < 0 && y[row - 1] > 0 ? 1 : 0;
    }
    EXPECT_EQ(landings, 2) << method;
    EXPECT_NEAR(results.last("rope.length"), length, 1e-5) << method;
  }
}

TEST(Pulley, ALoadThatIsHauledOverItsWheelFallsFree) {
  for (const std::string method : {"auto", "verlet", "realtime"}) {
    const Results results =
        run_scene(upright(R"({"type": "wheel", "id": "w", "mass": 1, "radius": 0.2}, {"type": "hinge", "b": "w"},
      {"type": "particle", "id": "light", "mass": 1, "position": [-0.2, -1]}, {"type": "particle", "id": "heavy", "mass": 5, "position": [0.2, -1]},
      {"type": "string", "a": "light", "b": "heavy", "via": [{"round": "w", "clockwise": true}]})"),
                  {.until = 3, .method = method, .record = {"(light.ay + 5*heavy.ay)/6", "light.y"}});
    EXPECT_LT(results.last("light.y"), -10) << method;
    EXPECT_NEAR(results.last("(light.ay + 5*heavy.ay)/6"), -g, 1e-6) << method;
  }
}

TEST(DrivenLength, KeepsItsDrawnLengthWhenTheSceneIsSavedAtRest) {
  const Scene scene = Scene::parse(upright(R"({"type": "particle", "id": "m", "mass": 1, "position": [0, -1]},
    {"type": "spring", "a": [0, 0], "b": "m", "stiffness": 100, "rest_length": "0.9*length0"})"));
  const Equilibrium rest = find_equilibrium(scene, {.record = {"m.y"}, .redraw = true});
  EXPECT_NEAR(rest.outputs[0].value, -0.9 - g / 100, 1e-10);
  EXPECT_NEAR(at_rest(rest.scene.value_or(scene).json(), {"m.y"}).at("m.y"), -0.9 - g / 100, 1e-10);
  EXPECT_TRUE(rest.warnings.empty());
}

TEST(Clearance, FollowsATurningBoxIntoOverlap) {
  const auto exact = [](double t) { return 1 - 0.2 - 0.4 * t - 0.5 * (std::abs(std::cos(t)) + std::abs(std::sin(t))); };
  const Results plane = run_closely(scene_of(2, R"(
    {"type": "body", "id": "box", "mass": 1, "shape": {"box": [1, 1]}, "angular_velocity": 1},
    {"type": "body", "id": "wall", "mass": 1, "shape": {"box": [0.4, 9]}, "position": [1, 0], "velocity": [-0.4, 0]},
    {"type": "clearance", "id": "gap", "a": "box", "b": "wall"})"),
                                    1, {"gap.distance"});
  EXPECT_LT(plane.distance("gap.distance", exact), 1e-8);
  const Results space = run_closely(scene_of(3, R"(
    {"type": "body", "id": "box", "mass": 1, "shape": {"box": [1, 1, 1]}, "angular_velocity": [0, 0, 1]},
    {"type": "body", "id": "wall", "mass": 1, "shape": {"box": [0.4, 9, 9]}, "position": [1, 0, 0], "velocity": [-0.4, 0, 0]},
    {"type": "clearance", "id": "gap", "a": "box", "b": "wall"})"),
                                    1, {"gap.distance"});
  EXPECT_LT(space.distance("gap.distance", exact), 1e-7);
  EXPECT_LT(space.last("gap.distance"), 0);
}

TEST(Mount, ThatStartsUnderAHugeLoadNamesTheBushing) {
  const auto warnings = [](const std::string& more) {
    return run_scene(
               upright(
                   R"({"type": "anchor", "id": "base"}, {"type": "body", "id": "unit", "mass": 1, "inertia": 1, "position": [0, 1]},
      {"type": "mount", "a": "base", "b": "unit", "c_x": 1e6, "c_y": 1e6, "c_phi": 10)" +
                   more + "}"),
               {.until = 0})
        .warnings;
  };
  ASSERT_EQ(warnings("").size(), 1U);
  EXPECT_TRUE(mentions(warnings("")[0].message, {"bushing"}));
  EXPECT_TRUE(warnings(R"(, "s_rely0": 1)").empty());
}

}  // namespace
}  // namespace hooke::scene_text
