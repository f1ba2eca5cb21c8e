// The data come from the exact oscillator, not from a simulation.

#include "hooke/fit.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "hooke/oscillator.hpp"
#include "studies/random_law.hpp"

namespace hooke {
namespace {

using testing::HasSubstr;

Scene spring(const std::string& parameters) {
  return Scene::parse(R"({"hooke": 1, "dimensions": 1, "parameters": {"idle": 1, )" + parameters + R"(}, "parts": [
    {"type": "particle", "id": "bob", "mass": "m", "position": ["x0"]},
    {"type": "spring", "a": [0], "b": "bob", "stiffness": "k", "damping": "c", "rest_length": 0, "axis": [1]}]})");
}

Scene spring(double k, double c = 0.3) {
  Scene scene = spring(R"("m": 0.25, "x0": 0.05, "k": 1, "c": 1)");
  scene.set("k", k);
  scene.set("c", c);
  return scene;
}

struct Experiment {
  double damping = 0.1, start = 0, end = 6, noise = 0.001;
  int count = 200, seed = 0;
  bool is_velocity = false;

  /// At random times, in no order, of a spring with k = 20.
  [[nodiscard]] Match data() const {
    const Oscillator bob({.mass = 0.25, .stiffness = 20, .damping = damping}, 0.05);
    const RandomLaw normal("normal(0, 1)", "1", Scene::parse(R"({"hooke": 2, "parts": []})"));
    Match match = {.output = is_velocity ? "bob.vx" : "bob.x"};
    for (int i = 0; i < count; ++i) {
      const double time = match.time.emplace_back(std::lerp(start, end, random_share(seed, "time", i)));
      match.value.push_back((is_velocity ? bob.velocity(time) : bob.position(time)) +
                            noise * normal.quantile(random_share(seed, match.output, i)));
    }
    return match;
  }
};

std::string warnings_of(const Fit& result) {
  std::string text;
  for (const Diagnostic& warning : result.warnings) text += warning.text() + "\n";
  return text;
}

void expect_near(const FittedParameter& parameter, double truth) {
  EXPECT_NEAR(parameter.value, truth, 4 * parameter.std_error.value_or(0)) << "from " << parameter.guess;
  EXPECT_LT(parameter.std_error.value_or(INFINITY), 0.05 * std::abs(truth));
}

TEST(Fit, FindsTheFrequencyFromAPoorGuess) {
  for (const Experiment& experiment : {Experiment{}, Experiment{.damping = 0.02, .start = 12, .end = 17}})
    for (const double guess : {0.2, 3.0, 14.0, 130.0, 2000.0}) {
      const Fit result = fit(spring(guess), {.matches = {experiment.data()}, .free = {"k", "c"}});
      expect_near(result.parameters[0], 20);
      expect_near(result.parameters[1], experiment.damping);
      EXPECT_EQ(warnings_of(result), "");
    }
}

TEST(Fit, IsExactWithoutNoise) {
  const Fit result = fit(spring(5), {.matches = {Experiment{.noise = 0}.data()}, .free = {"k", "c", "x0"}});
  EXPECT_NEAR(result.parameters[0].value, 20, 1e-6);
  EXPECT_NEAR(result.parameters[1].value, 0.1, 1e-7);
  EXPECT_EQ(result.parameters[0].unit, "N/m");
  const FittedCurve& curve = result.curves.at(0);
  EXPECT_THAT(curve.fitted, testing::Pointwise(testing::DoubleNear(1e-8), curve.data.value));
  EXPECT_GT(curve.time.size(), 1000U);
  EXPECT_NEAR(curve.value.front(), 0.05, 1e-8);
}

TEST(Fit, StandardErrorsAreTheScatterOfRepeatedExperiments) {
  constexpr int repeats = 250;
  double k_squares = 0, c_squares = 0;
  for (int seed = 0; seed < repeats; ++seed) {
    // The second match is far noisier, and must count for less.
    const Fit result =
        fit(spring(20, 0.1),
            {.matches = {Experiment{.end = 3, .count = 60, .seed = seed}.data(),
                         Experiment{.end = 3, .noise = 0.06, .count = 60, .seed = seed, .is_velocity = true}.data()},
             .free = {"k", "c"}});
    k_squares += std::pow((result.parameters[0].value - 20) / result.parameters[0].std_error.value_or(0), 2);
    c_squares += std::pow((result.parameters[1].value - 0.1) / result.parameters[1].std_error.value_or(0), 2);
  }
  EXPECT_NEAR(std::sqrt(k_squares / repeats), 1, 0.17);
  EXPECT_NEAR(std::sqrt(c_squares / repeats), 1, 0.17);
}

TEST(Fit, SaysWhatTheDataCannotTellApart) {
  const Match undamped = Experiment{.damping = 0}.data();
  const Fit pair = fit(spring(7, 0), {.matches = {undamped}, .free = {"k", "m", "x0", "idle"}});
  EXPECT_THAT(warnings_of(pair), HasSubstr("cannot tell 'k' and 'm' apart: they give only k/m = "));
  EXPECT_THAT(warnings_of(pair), HasSubstr("cannot tell 'idle'"));
  EXPECT_NEAR(pair.parameters[0].value / pair.parameters[1].value, 80, 0.05);
  EXPECT_FALSE(pair.parameters[0].std_error || pair.parameters[1].std_error || pair.parameters[3].std_error);
  expect_near(pair.parameters[2], 0.05);

  const Fit three = fit(spring(7), {.matches = {Experiment{}.data()}, .free = {"k", "m", "c"}});
  EXPECT_THAT(warnings_of(three), HasSubstr("cannot tell 'k', 'm' and 'c' apart"));
  // A known damping sets the scale.
  const Fit scaled = fit(spring(7, 0.1), {.matches = {Experiment{}.data()}, .free = {"k", "m"}});
  expect_near(scaled.parameters[1], 0.25);
}

TEST(Fit, KeepsWithinBounds) {
  const Fit held = fit(spring(R"("m": 0.25, "x0": 0.05, "k": 9, "c": {"value": 0.9, "min": 0.12, "max": 0.5})"),
                       {.matches = {Experiment{}.data()}, .free = {"k", "c"}});
  EXPECT_EQ(held.parameters[1].value, 0.12);
  EXPECT_FALSE(held.parameters[1].std_error);
  EXPECT_THAT(warnings_of(held), HasSubstr("lower bound"));
  EXPECT_NEAR(held.parameters[0].value, 20, 0.05);

  // A swing that grows would need a negative damping, which a spring refuses.
  Match growing = Experiment{.damping = 0}.data();
  for (std::size_t i = 0; i < growing.time.size(); ++i) growing.value[i] *= 1 + 0.004 * growing.time[i];
  const Fit natural = fit(spring(9), {.matches = {growing}, .free = {"k", "c"}});
  EXPECT_EQ(natural.parameters[1].value, 0);
  expect_near(natural.parameters[0], 20);
}

TEST(Fit, FindsASensorsOffset) {
  Match biased = Experiment{}.data();
  for (double& value : biased.value) value += 9.81;
  const Fit result = fit(spring(200), {.matches = {biased}, .free = {"k", "c"}, .offsets = true});
  expect_near(result.parameters.at(0), 20);
  expect_near(result.parameters.at(2), 9.81);
}

TEST(Fit, InterruptKeepsTheBestSoFar) {
  int calls = 0;
  const Fit result =
      fit(spring(19.5, 0.1),
          {.matches = {Experiment{}.data()}, .free = {"k"}, .progress = [&](double) { return ++calls < 25; }});
  EXPECT_TRUE(result.interrupted);
  EXPECT_LT(std::abs(result.parameters[0].value - 20), 0.5);
  EXPECT_FALSE(result.parameters[0].std_error);
}

TEST(Measurements, PickColumnsAndSkipGaps) {
  const Measurements file = Measurements::parse("n;x (cm);Time (s)\n1;1,5;0,2\n2;;0,3\n3;2,5;0,1\n");
  for (const char* column : {"x", "x (cm)", "2"}) {
    const Match match = file.match("bob.x", column);
    EXPECT_THAT(match.time, testing::ElementsAre(0.2, 0.1));
    EXPECT_THAT(match.value, testing::ElementsAre(1.5, 2.5));
  }
  EXPECT_THROW(static_cast<void>(file.match("bob.x", "y")), InputError);
  EXPECT_THAT(fit(spring(20), {.matches = {file.match("bob.x", "x")}, .free = {"x0"}}).curves.at(0).data.value,
              testing::ElementsAre(0.025, 0.015));
}

}  // namespace
}  // namespace hooke
