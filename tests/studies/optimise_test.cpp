#include "hooke/optimise.hpp"

#include "analysis/at_rest.hpp"
#include "hooke/spectrum.hpp"
#include "hooke/sweep.hpp"

namespace hooke::scene_text {
namespace {

/// A scene whose measures can be any formula of x and y.
Scene plane(double reach = 5) {
  const std::string range =
      R"({"value": 1, "min": )" + std::to_string(-reach) + R"(, "max": )" + std::to_string(reach) + "}";
  return Scene::parse(
      sprung_mass(R"("stiffness": 1)", 1, R"("parameters": {"x": )" + range + R"(, "y": )" + range + "}"));
}

std::vector<double> measured(const Scene& scene, std::vector<std::string> measures, const RunOptions& run = {}) {
  const SweepRow row = Sweep(scene, {.vary = {"x=1"}, .measures = std::move(measures), .run = run}).row(0);
  EXPECT_EQ(row.failure, "");
  return row.measures;
}

TEST(Optimise, FindsTheDamperOfTheGentlestStop) {
  // For a kick, the peak acceleration is least at a ratio of 0.265, where it is 0.810·ω·v.
  const Scene scene = Scene::parse(sprung_mass(R"("stiffness": 1, "damping_ratio": "z")", 1,
                                               R"("parameters": {"z": {"value": 0.9, "min": 0.01, "max": 2}})"));
  const Optimum best = optimise(scene, {.free = {"z"}, .minimise = "max_abs(m.ax)", .run = {.until = 10}});
  EXPECT_NEAR(best.parameters[0].value, 0.265, 1e-3);
  EXPECT_NEAR(best.measures[0].value, 0.810, 1e-3);
  EXPECT_TRUE(best.warnings.empty());
}

TEST(Optimise, FindsTheLowestOfManyHollows) {
  // The six-hump camel.
  const Optimum best =
      optimise(plane(3), {.free = {"x", "y"}, .minimise = "static((4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2)"});
  EXPECT_NEAR(best.measures[0].value, -1.0316285, 1e-6);
}

TEST(Optimise, FindsANarrowHollowAmongWideOnes) {
  for (const std::string place : {"-3.7", "-0.63", "0.41", "2.2", "4.44"}) {
    const Optimum best =
        optimise(plane(), {.free = {"x"}, .minimise = "static(cos(3*x) - 3*exp(-((x - " + place + ")/0.03)^2))"});
    EXPECT_NEAR(best.parameters[0].value, std::stod(place), 1e-3);
  }
}

TEST(Measures, AreNotFiniteThroughAPole) {
  const auto row = [](const std::string& measure, const std::string& method) {
    return Sweep(plane(), {.vary = {"x=1"}, .measures = {measure}, .run = {.until = 3, .method = method}}).row(0);
  };
  for (const std::string method : {"auto", "verlet", "realtime"}) {
    for (const std::string measure : {"max(1/(m.x - 1.3))", "min(1/(m.x - 1.3))", "mean(1/(m.x - 1.3)^2)",
                                      "max(tan(t))", "min(log(abs(m.x - 1.3)))", "rms(1/sqrt(abs(t - 1.1)))"})
      EXPECT_TRUE(mentions(row(measure, method).failure, {"finite"})) << measure << " by " << method;
    EXPECT_NEAR(row("max(1/((t - 1.1)^2 + 1e-8))", method).measures.at(0), 1e8, 1);
    EXPECT_NEAR(row("min(1/(t - 1.1)^2)", method).measures.at(0), 1 / (1.9 * 1.9), 1e-9);
    EXPECT_NEAR(row("max(sign(m.x - 1.3) + sqrt(abs(t - 1.1)))", method).measures.at(0), 2.3, 0.1);
    EXPECT_NEAR(row("mean(1/sqrt(abs(t - 1.1)))", method).measures.at(0), 2 * (std::sqrt(1.1) + std::sqrt(1.9)) / 3,
                1e-3);
  }
}

TEST(Optimise, FollowsANarrowValley) {
  const Optimum best = optimise(plane(), {.free = {"x", "y"}, .minimise = "static(100*(y - x^2)^2 + (1 - x/2)^2)"});
  EXPECT_NEAR(best.parameters[0].value, 2, 1e-3);
  EXPECT_TRUE(best.warnings.empty());
}

TEST(Optimise, EndsOnItsConditionsAndInsideThem) {
  OptimiseOptions options{.free = {"x", "y"},
                          .maximise = "static(x + 2*y)",
                          .subject_to = {"static(x^2 + y^2) <= 5", "static(x) >= -1"},
                          .run = {.threads = 1}};
  const Optimum best = optimise(plane(), options);
  EXPECT_TRUE(best.is_feasible);
  EXPECT_LE(best.measures[1].value, 5);
  EXPECT_NEAR(best.measures[0].value, 5, 1e-5);
  options.run.threads = 3;
  EXPECT_EQ(to_csv(optimise(plane(), options)), to_csv(best));

  options.subject_to.emplace_back("static(y) = x");
  EXPECT_NEAR(optimise(plane(), options).parameters[0].value, std::sqrt(2.5), 1e-4);
}

TEST(Optimise, SaysWhatCannotBeMetWhatFailsAndWhatIsAtABound) {
  const Optimum nearest =
      optimise(plane(), {.free = {"x"}, .minimise = "static(x)", .subject_to = {"static((x - 2)^2 + 1) <= 0.5"}});
  EXPECT_FALSE(nearest.is_feasible);
  EXPECT_NEAR(nearest.measures[1].value, 1, 1e-4);
  EXPECT_TRUE(mentions(nearest.shortfall(), {"limit of 0.5"}));

  const Optimum best = optimise(plane(), {.free = {"x"}, .maximise = "static(log(x))"});
  EXPECT_NEAR(best.parameters[0].value, 5, 1e-9);
  ASSERT_EQ(best.warnings.size(), 2U);
  EXPECT_TRUE(mentions(best.warnings[0].message, {"\"max\""}));
  EXPECT_TRUE(mentions(best.warnings[1].message, {"failed"}));
}

TEST(Optimise, RefusesBadOptions) {
  const auto message = [](const OptimiseOptions& options, const Scene& scene = plane()) {
    return refusal<InputError>([&] { optimise(scene, options); });
  };
  EXPECT_TRUE(mentions(message({.free = {"x"}}), {"--minimise"}));
  EXPECT_TRUE(mentions(message({.free = {"x"}, .minimise = "max(m.x)"}), {"nothing", "'x'"}));
  EXPECT_TRUE(mentions(message({.free = {"z"}, .minimise = "max(m.x)"}), {"no parameter"}));
  EXPECT_TRUE(mentions(message({.free = {"x"}, .minimise = "max(m.x) - min(m.x)"}), {"no measure"}));
  EXPECT_TRUE(mentions(message({.free = {"x"}, .minimise = "max(m.x)", .subject_to = {"max(m.x)"}}), {"no condition"}));
  EXPECT_TRUE(mentions(message({.free = {"x"}, .minimise = "max(m.x)", .subject_to = {"max(m.x) <= 2 kg"}}), {"kg"}));
  EXPECT_TRUE(mentions(message({.free = {"x"}, .minimise = "max(m.x)"},
                               Scene::parse(sprung_mass(R"("stiffness": "x")", 1, R"("parameters": {"x": 1})"))),
                       {"parameters.x", "\"min\""}));
}

TEST(Measures, OfTheRestAndTheModesNeedNoRun) {
  const Scene scene = Scene::parse(
      sprung_mass(R"("stiffness": 4, "loss_factor": 0.1)", 0, R"("gravity": [-2], "parameters": {"x": 1})"));
  EXPECT_TRUE(
      are_near(measured(scene, {"frequency(1)", "damping_ratio(1)", "static(m.x)"}), {1 / pi, 0.05, 0.5}, 1e-9));
  EXPECT_TRUE(mentions(Sweep(scene, {.vary = {"x=1"}, .measures = {"frequency(2)"}}).row(0).failure, {"no mode 2"}));
}

TEST(Measures, KeepToTheirWindow) {
  // m.vx is cos t.
  EXPECT_TRUE(are_near(
      measured(plane(), {"max(m.vx, 1, 2)", "min(m.vx, 1)", "t_max(m.vx, 1)", "mean(m.vx, 0, 1)", "rms(m.vx, 7 - pi)"},
               {.until = 7, .tolerance = 1e-10}),
      {std::cos(1), -1, 2 * pi, std::sin(1), std::sqrt(0.5)}, 1e-5));
  EXPECT_TRUE(
      mentions(Sweep(plane(), {.vary = {"x=1"}, .measures = {"max(m.x, 5)"}, .run = {.until = 1}}).row(0).failure,
               {"ended before"}));
}

TEST(Measures, ResolveASignalOfTimeAndAnAngleThatWraps) {
  EXPECT_NEAR(measured(plane(), {"rms(sin(300*t)*(t < pi))"}, {.until = 2 * pi}).at(0), 0.5, 1e-6);
  const Scene spinning = Scene::parse(
      scene_of(3, R"({"type": "body", "id": "b", "mass": 1, "inertia": [1, 1, 1], "angular_velocity": [1, 0, 0]})",
               R"("parameters": {"x": 1})"));
  EXPECT_NEAR(measured(spinning, {"mean(b.roll)"}, {.until = 2 * pi + 1}).at(0), 0.5 / (2 * pi + 1), 1e-6);
}

TEST(Measures, AFloorSpectrumIsTheSpectrumOfTheFloorsMotion) {
  Record record;
  for (int i = 0; i <= 100'000; ++i) {
    record.time.push_back(i * 1e-4);
    record.acceleration.push_back(-std::sin(record.time.back()));
  }
  const Spectrum exact = spectrum(record, {.periods = {0.01, 1, 6, 50}});
  for (const char* method : {"auto", "radau", "realtime"}) {
    const std::vector<double> found = measured(
        plane(), {"psa(m.ax, 0.01)", "psa(m.ax, 1)", "psa(m.ax, 6)", "psa(m.ax, 50)"}, {.until = 10, .method = method});
    for (std::size_t i = 0; i < found.size(); ++i)
      EXPECT_NEAR(found[i] / exact.points[i].psa, 1, 1e-3) << method << ' ' << i;
  }
}

TEST(Measures, AFloorSpectrumFeelsAnImpactsImpulse) {
  const Scene scene =
      Scene::parse(scene_of(1, R"({"type": "particle", "id": "m", "mass": 1, "position": [1], "velocity": [-2]},
    {"type": "ground", "point": [0], "normal": [1]})",
                            R"("parameters": {"x": 1})"));
  const double decay = std::exp(-0.05 * std::acos(0.05) / std::sqrt(1 - 0.05 * 0.05));
  EXPECT_NEAR(measured(scene, {"psa(m.ax, 1)"}, {.until = 1}).at(0), 2 * pi * 2 * decay, 1e-5);
}

TEST(Sweeps, LawsSeeTheParametersOfTheirRun) {
  const Sweep sweep(
      plane(), {.vary = {"x=1,100"}, .random = {"y=uniform(0.95*x,1.05*x)"}, .runs = 5, .measures = {"static(y/x)"}});
  EXPECT_TRUE(sweep.warnings().empty());
  for (int run = 0; run < 5; ++run) {
    EXPECT_NEAR(sweep.row(run).measures.at(0), 1, 0.05);
    EXPECT_NEAR(sweep.row(run + 5).measures.at(0), sweep.row(run).measures.at(0), 1e-12);
  }
  EXPECT_TRUE(mentions(refusal<InputError>([] {
                         Sweep(plane(), {.random = {"y=uniform(0,x)", "x=uniform(1,2)"}, .runs = 1});
                       }),
                       {"Draw it first"}));
}

}  // namespace
}  // namespace hooke::scene_text
