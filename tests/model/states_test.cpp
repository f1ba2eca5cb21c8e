// Named signals, integrated states and expressions as outputs, under every method and analysis.

#include <complex>

#include "analysis/at_rest.hpp"
#include "hooke/modes.hpp"
#include "hooke/response.hpp"

namespace hooke::scene_text {
namespace {

/// x‴ + 6·x″ + 11·x′ + 6·x = 11·target′ + 6·target, whose roots are −1, −2 and −3.
std::string controlled(const std::string& target = "1") {
  return scene_of(
      1,
      R"({"type": "particle", "id": "m", "mass": 1}, {"type": "force", "on": "m", "force": ["11*error + 6*sum - 6*m.vx + load"]})",
      R"("parameters": {"load": 0, "target": )" + target +
          R"(}, "signals": {"error": "target - m.x"}, "states": {"sum": {"rate": "error"}})");
}

TEST(States, AControllerFollowsItsClosedFormUnderEveryMethod) {
  const auto exact = [](double t) { return -2.5 * std::exp(-t) + 8 * std::exp(-2 * t) - 4.5 * std::exp(-3 * t); };
  for (const char* method : {"auto", "radau"})
    EXPECT_LT(
        run_scene(controlled(), {.until = 3, .sample = 0.25, .tolerance = 1e-10, .method = method, .record = {"error"}})
            .distance("error", exact),
        1e-8)
        << method;
  for (const auto& [method, order] : {std::pair{"euler", 1}, {"verlet", 2}, {"realtime", 2}, {"rk4", 4}}) {
    std::vector<double> errors;
    for (const double step : {0.01, 0.005})
      errors.push_back(
          run_scene(controlled(), {.until = 3, .sample = 0.25, .step = step, .method = method, .record = {"error"}})
              .distance("error", exact));
    EXPECT_NEAR(std::log2(errors[0] / errors[1]), order, 0.25) << method;
  }
}

TEST(States, AStiffLagIsStable) {
  const std::string scene =
      sprung_mass(R"("stiffness": 1)", 1, R"j("states": {"lag": {"rate": "1e6*(m.vx - lag)", "start": 1}})j");
  for (const char* method : {"auto", "radau", "realtime"}) {
    const Results results = run_scene(scene, {.until = 2, .sample = 0.5, .method = method, .record = {"lag"}});
    EXPECT_LT(results.distance("lag", [](double t) { return std::cos(t); }), 1e-4) << method;
    EXPECT_LT(results.statistics.steps, 5000) << method;
  }
}

TEST(States, AnIntegratorCarriesTheLoadAtRest) {
  Scene scene = Scene::parse(controlled());
  scene.set("load", -12);
  const auto rest = at_rest(scene.json(), {"m.x", "sum"});
  EXPECT_NEAR(rest.at("m.x"), 1, 1e-9);
  EXPECT_NEAR(rest.at("sum"), 2, 1e-9);
  EXPECT_LT(run_scene(scene.json(), {.until = 1, .start = "equilibrium", .record = {"error"}}).max_abs("error"), 1e-8);
}

TEST(States, ModesAndResponseSeeTheLoop) {
  const Scene scene = Scene::parse(controlled());
  const std::complex<double> s(0, 2 * pi * 0.3), exact = (11.0 * s + 6.0) / ((s + 1.0) * (s + 2.0) * (s + 3.0));
  const ResponseCurve curve =
      find_response(scene, {.input = "target", .frequencies_hz = {0.3}, .record = {"m.x"}}).curves.at(0);
  EXPECT_NEAR(curve.magnitude[0], std::abs(exact), 1e-7);
  EXPECT_NEAR(curve.phase_deg[0], std::arg(exact) * 180 / pi, 1e-5);

  // (s + 1)·(s² + s + 9.25)
  const Modes modes = find_modes(Scene::parse(scene_of(1, R"({"type": "particle", "id": "m", "mass": 1},
    {"type": "force", "on": "m", "force": ["-10.25*m.x - 9.25*sum - 2*m.vx"]})",
                                                       R"("states": {"sum": {"rate": "m.x"}})")));
  ASSERT_EQ(modes.modes.size(), 2U);
  EXPECT_NEAR(modes.modes[0].damped_hz, 3 / (2 * pi), 1e-7);
  EXPECT_NEAR(modes.modes[0].damping_ratio, 0.5 / std::sqrt(9.25), 1e-7);
  EXPECT_NEAR(modes.modes[1].frequency_hz, 1 / (2 * pi), 1e-7);
}

TEST(States, CarryOnThroughAChangeAndAnEdit) {
  const Scene scene =
      Scene::parse(sprung_mass(R"("stiffness": 1)", 1, R"("parameters": {"r": 1}, "states": {"z": {"rate": "r"}})"));
  Simulation simulation(scene, {.until = 5});
  simulation.advance_to(1);
  simulation.set("r", 2);
  simulation.advance_to(2);
  simulation.edit(
      Scene::parse(sprung_mass(R"("stiffness": 4)", 1, R"("states": {"y": {"rate": 0}, "z": {"rate": 5}})")));
  simulation.advance_to(3);
  EXPECT_NEAR(simulation.value("z"), 1 + 2 + 5, 1e-9);
}

TEST(States, ReadEveryOutputAndItsImpulses) {
  const std::string scene =
      upright(R"({"type": "particle", "id": "m", "mass": 1, "position": [0, 1]}, {"type": "ground", "id": "floor"},
    {"type": "body", "id": "b", "mass": 1, "inertia": 1, "position": [5, 99]}, {"type": "force", "on": "b", "torque": 2},
    {"type": "anchor", "id": "a", "position": [9, 9], "displacement": ["t^2", 0]})",
              R"("states": {"v": {"rate": "m.ay"}, "push": {"rate": "m.contact_force"}, "load": {"rate": "floor.fy"},
                  "spin": {"rate": "b.angular_acceleration"}, "base": {"rate": "a.ax"}})");
  for (const char* method : {"auto", "radau", "verlet", "realtime", "rk4"}) {
    const Results results =
        run_scene(scene, {.until = 1, .method = method, .record = {"v", "push", "load", "spin", "base"}});
    for (const auto& [name, exact] : {std::pair{"v", 0.0}, {"push", g}, {"load", -g}, {"spin", 2}, {"base", 2}})
      EXPECT_NEAR(results.last(name), exact, 0.03) << method << ' ' << name;
  }
}

TEST(States, AreJudgedByTheirChangeAndFollowedByRealtime) {
  const auto last = [](const std::string& states, const char* method) {
    return run_scene(sprung_mass(R"("stiffness": 1)", 1, R"("states": {)" + states + "}"),
                     {.until = 2, .method = method, .record = {"a"}})
        .last("a");
  };
  for (const char* method : {"auto", "radau"})
    EXPECT_NEAR(last(R"j("a": {"start": 2e7, "rate": "cos(20*t)"})j", method) - 2e7, std::sin(40) / 20, 1e-5) << method;
  EXPECT_NEAR(last(R"("a": {"start": 1, "rate": "50*b"}, "b": {"rate": "-50*a"})", "realtime"), std::cos(100), 0.01);
  EXPECT_TRUE(
      mentions(refusal<SolverError>([&] { last(R"("a": {"start": 1, "rate": "a^2"})", "realtime"); }), {"'a' grows"}));
}

TEST(States, ComeToTheRestThatARunWould) {
  const auto rest = [](const std::string& states, const std::string& force = "0") {
    return at_rest(sprung_mass(R"("stiffness": 3)", 0, R"("states": {)" + states + "}",
                               R"({"type": "force", "on": "m", "force": [")" + force + "\"]}"),
                   {"a"})
        .at("a");
  };
  EXPECT_NEAR(rest(R"("a": {"start": 0.1, "rate": "a - a^3"})"), 1, 1e-8);
  EXPECT_NEAR(rest(R"j("a": {"start": 0.1, "rate": "a*(1 - a)"})j", "a"), 1, 1e-8);
  EXPECT_NEAR(rest(R"j("a": {"start": 1, "rate": "b - a"}, "b": {"rate": "3*(a - b)"})j"), 0.75, 1e-6);
  EXPECT_NEAR(rest(R"("a": {"rate": "m.vx"})", "1 - 2*a"), 0.2, 1e-8);
}

TEST(States, AFiltersResonanceCountsInARandomResponse) {
  const auto rms = [](const std::string& damping) {
    const Scene scene = Scene::parse(sprung_mass(
        R"("stiffness": 1)", 0,
        R"("parameters": {"u": 0}, "states": {"a": {"rate": "b"}, "b": {"rate": "u - 1e4*a - b*)" + damping + "\"}}"));
    return find_random_response(scene, {.input = "u", .psd = {"white", {1, 1e3}, {1, 1}}, .record = {"a"}})
        .curves[0]
        .rms;
  };
  EXPECT_NEAR(rms("1e-4"), 0.5, 1e-5);
  EXPECT_TRUE(mentions(refusal<SolverError>([&] { rms("(-1)"); }), {"grows"}));
}

TEST(Signals, InALoopOrUnderATakenNameAreRefused) {
  EXPECT_TRUE(mentions(input_error(sprung_mass(R"("stiffness": 1)", 1, R"("signals": {"a": "b + 1", "b": "2*a"})")),
                       {"signals.a"}));
  EXPECT_TRUE(mentions(
      input_error(sprung_mass(R"("stiffness": 1)", 1, R"("parameters": {"a": 1}, "states": {"a": {"rate": 1}})")),
      {"states.a"}));
  EXPECT_TRUE(mentions(input_error(sprung_mass(R"("stiffness": 1)"), {.record = {"2*m.xx"}}), {"--record", "xx"}));
}

TEST(Expressions, HaveTruePeaks) {
  // The motion is sin t, and the pulse lasts a thousandth of a step.
  const Results results = run_scene(sprung_mass(R"("stiffness": 1)"),
                                    {.until = 3,
                                     .sample = 3,
                                     .tolerance = 1e-10,
                                     .record = {"(m.x - 1)*m.vx", "exp(-((t - 1.234)/1e-4)^2)*m.vx", "-abs(m.x - 1.5)"},
                                     .peaks = true});
  EXPECT_NEAR(results.peaks.at(0).max, 0.5, 1e-8);
  EXPECT_NEAR(results.peaks.at(1).max, std::cos(1.234), 1e-7);
  EXPECT_NEAR(results.peaks.at(2).max, 0, 1e-7);
}

TEST(Generators, GiveTheirCentreOfMassAndLinksThatKnowTheirPlace) {
  const std::string scene =
      upright(R"j({"type": "lattice", "id": "bar", "counts": [1, 3], "spacing": 1, "node_mass": 1, "origin": [0, -2],
      "link": {"type": "spring", "stiffness": "100*(1 - y0)", "rest_length": "length0"}}, {"type": "pin", "b": "bar_0_2"})j");
  const double upper = 2 * g / 150, lower = g / 250;
  const auto rest = at_rest(scene, {"bar.y", "bar.broken"});
  EXPECT_NEAR(rest.at("bar.y"), -1 - (2 * upper + lower) / 3, 1e-9);
  EXPECT_EQ(rest.at("bar.broken"), 0);
}

}  // namespace
}  // namespace hooke::scene_text
