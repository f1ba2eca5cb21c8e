// Rayleigh's damping, the loss factor and random vibration, against closed forms.

#include "analysis/at_rest.hpp"
#include "base/format.hpp"
#include "hooke/modes.hpp"
#include "hooke/response.hpp"

namespace hooke::scene_text {
namespace {

/// 1 kg at 10 Hz, on a base whose `motion` is the parameter u.
Scene on_a_base(const std::string& damping, const std::string& motion = "acceleration", const std::string& more = "") {
  return Scene::parse(scene_of(1,
                               R"({"type": "anchor", "id": "base", ")" + motion +
                                   R"j(": ["u"]}, {"type": "particle", "id": "m", "mass": 1, "position": [1]},
    {"type": "spring", "id": "s", "a": "base", "b": "m", "stiffness": "(20*pi)^2")j" +
                                   damping + "}",
                               R"("parameters": {"u": 0}, )" + more));
}

TEST(Rayleigh, GivesEachModeOfABodyItsRatio) {
  const Modes modes = find_modes(Scene::parse(scene_of(
      3, R"({"type": "body", "id": "b", "mass": 2, "inertia": [0.1, 0.2, 0.25], "orientation": {"rpy": [1, 2, 3]}},
    {"type": "bushing", "b": "b", "at": [0.1, 0, 0.2], "stiffness": [100, 300, 900], "rotary_stiffness": [20, 50, 70]})",
      R"("damping": {"mass": 0.4, "stiffness": 0.003})")));
  ASSERT_EQ(modes.modes.size(), 6U);
  for (const Mode& mode : modes.modes) {
    const double omega = 2 * pi * mode.frequency_hz;
    EXPECT_NEAR(mode.damping_ratio, 0.4 / (2 * omega) + 0.003 * omega / 2, 1e-8);
  }
}

TEST(Rayleigh, AgainstTheGroundIsADamperToIt) {
  const Scene rayleigh =
      on_a_base("", "acceleration", R"("damping": {"ratio": 0.05, "at": [10, 30], "relative_to": "base"})");
  const ResponseOptions options{.input = "u", .frequencies_hz = {3, 10, 40}, .record = {"m.ax"}};
  EXPECT_TRUE(are_near(find_response(rayleigh, options).curves[0].magnitude,
                       find_response(on_a_base(R"(, "damping_ratio": 0.05)"), options).curves[0].magnitude, 1e-6));
}

TEST(Rayleigh, LeavesOutALinkThatSaysSo) {
  const std::string damping = R"("damping": {"stiffness": 0.001})";
  EXPECT_NEAR(find_modes(on_a_base("", "acceleration", damping)).modes[0].damping_ratio, 0.001 * 10 * pi, 1e-9);
  EXPECT_NEAR(find_modes(on_a_base(R"(, "rayleigh": false)", "acceleration", damping)).modes[0].damping_ratio, 0,
              1e-12);
}

TEST(LossFactor, IsAComplexStiffnessAndInARunADamper) {
  const Scene rubber = on_a_base(R"(, "loss_factor": 0.2)");
  const Response response = find_response(rubber, {.input = "u", .frequencies_hz = {10, 100}, .record = {"m.ax"}});
  EXPECT_TRUE(
      are_near(response.curves[0].magnitude, {std::sqrt(1.04) / 0.2, std::sqrt(1.04) / std::hypot(99, 0.2)}, 1e-7));
  EXPECT_NEAR(find_modes(rubber).modes[0].damping_ratio, 0.1, 1e-9);
  EXPECT_TRUE(mentions(input_error(rubber.json()), {"loss_frequency"}));

  const auto motion = [](const std::string& damping) {
    Scene scene = on_a_base(damping);
    scene.set("u", 1);
    return run_closely(scene.json(), 0.3, {"m.ax"}).column("m.ax");
  };
  EXPECT_TRUE(
      are_near(motion(R"(, "loss_factor": 0.2, "loss_frequency": 10)"), motion(R"(, "damping_ratio": 0.1)"), 1e-7));
}

TEST(RandomVibration, UnderWhiteNoiseIsCrandallsHoweverLightTheDamping) {
  for (const double ratio : {1e-5, 0.01, 0.3}) {
    const RandomResponse response =
        find_random_response(on_a_base(formatted(R"(, "damping_ratio": {})", ratio)),
                             {.input = "u", .psd = {"white", {0, 1e4}, {0.5, 0.5}}, .record = {"s.extension"}});
    EXPECT_NEAR(response.curves[0].rms / std::sqrt(0.5 / (8 * ratio * std::pow(20 * pi, 3))), 1, 1e-5) << ratio;
  }
}

TEST(RandomVibration, GivesBackTheInputAndConvertsItsDerivatives) {
  // The workmanship profile of NASA's GEVS, which is 6.8 g rms.
  const double square = 9.80665 * 9.80665;
  const Psd psd{"profile", {20, 80, 500, 2000}, {0.01 * square, 0.04 * square, 0.04 * square, 0.01 * square}, "m/s^2"};
  EXPECT_NEAR(psd.rms() / 9.80665, 6.8, 0.03);
  const RandomOptions options{.input = "u", .psd = psd, .record = {"base.ax", "m.ax"}};
  const RandomResponse direct = find_random_response(on_a_base(R"(, "damping_ratio": 0.1)"), options);
  EXPECT_NEAR(direct.curves[0].rms / psd.rms(), 1, 1e-6);
  for (const char* motion : {"displacement", "velocity"})
    EXPECT_NEAR(find_random_response(on_a_base(R"(, "damping_ratio": 0.1)", motion), options).curves[1].rms /
                    direct.curves[1].rms,
                1, 1e-5)
        << motion;
}

TEST(RandomVibration, OfAnUndampedResonanceIsRefused) {
  EXPECT_TRUE(mentions(refusal<SolverError>([] {
                         find_random_response(on_a_base(""), {.input = "u", .psd = {"white", {1, 100}, {1, 1}}});
                       }),
                       {"damp"}));
}

}  // namespace
}  // namespace hooke::scene_text
