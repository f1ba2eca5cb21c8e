#include <gtest/gtest.h>

#include <numbers>

#include "expression_samples.hpp"

namespace hooke {
namespace {

using samples::compile;
using samples::infinity;

std::vector<double> settled(const Expression& expression, double time, double x = 0) {
  std::vector<double> discrete(expression.switch_count());
  expression.update_switches(time, &x, discrete.data());
  return discrete;
}

/// Every corner in (from, to], as a solver would meet them.
std::vector<double> corners(const std::string& text, double from, double to, double x = 0) {
  const Expression expression = compile(text);
  std::vector<double> discrete = settled(expression, from, x);
  std::vector<double> found;
  while (found.size() < 100'000 && (from = expression.first_breakpoint(from, to, discrete.data())) <= to) {
    EXPECT_TRUE(expression.update_switches(from, &x, discrete.data())) << text;
    found.push_back(from);
  }
  return found;
}

double pulse(const std::string& text, double from, double to) {
  const Expression expression = compile(text);
  return expression.hidden_pulse(from, to, settled(expression, from).data());
}

TEST(FirstCorner, IsExactToTheLastBit) {
  const double past_two = std::nextafter(2.0, 3.0);
  EXPECT_EQ(corners("step(t - 2)", 0, 10), std::vector{2.0});
  EXPECT_EQ(corners("step(t - 2)", 0, 2), std::vector{2.0});
  EXPECT_EQ(corners("t > 2", 0, 1e300), std::vector{past_two});
  EXPECT_EQ(corners("t == 2", 0, 10), (std::vector{2.0, past_two}));
  EXPECT_EQ(corners("sign(t)", 0, 10), std::vector{std::nextafter(0.0, 1.0)});
  EXPECT_EQ(corners("step(t)", -1, 2), std::vector{0.0});
  EXPECT_EQ(corners("smoothstep(t, 1, 3) + step(t - 0.1)", 0, 10), (std::vector{0.1, 1.0, 3.0}));
  EXPECT_TRUE(corners("step(t - 2)", 2, 10).empty());
}

TEST(FirstCorner, MissesNoPulse) {
  const std::vector<double> square_wave = corners("step(sin(100*t))", 0, 100);
  ASSERT_EQ(square_wave.size(), 3183);
  EXPECT_NEAR(square_wave.back(), 31.83 * std::numbers::pi, 1e-12);
  const std::vector<double> blip = corners("abs(t - 50) < 0.001", 0, 1e6);
  ASSERT_EQ(blip.size(), 3);
  EXPECT_NEAR(blip[0], 49.999, 1e-13);
  EXPECT_EQ(corners("mod(t, 1) < 1e-4", 0.5, 100.5).size(), 200);
  EXPECT_EQ(corners("exp(-((t - 50)/1e-6)^2) > 0.5", 0, 1000).size(), 2);
  EXPECT_EQ(corners("sin(t) + cos(t) > 1.41421", 0, 62).size(), 20);
  EXPECT_EQ(corners("t*t - 2*t + 1 < 1e-6", 0, 1000).size(), 2);
}

TEST(FirstCorner, VisitsEveryKnot) {
  const Table quake = samples::quake();
  std::vector<double> knots = quake.x();
  knots.back() = std::nextafter(knots.back(), infinity);
  EXPECT_EQ(corners("quake(t)", -1, 100), knots);
}

TEST(FirstCorner, LeavesInputsToTheirGuards) {
  const std::string text = "abs(x - t) + x*step(t - 3) + if(sqrt(x - 1) > 1, step(t - 1), step(t - 2))";
  const Expression expression = compile(text);
  EXPECT_EQ(expression.first_breakpoint(0, 10, settled(expression, 0, 5).data()), 1);
  EXPECT_EQ(expression.first_breakpoint(0, 10, settled(expression, 0, 1.5).data()), 2);
}

TEST(FirstCorner, EndsWhereBoundsStayLoose) {
  for (const char* text : {"step(t - t)", "max(sin(t), sin(t))", "t + 1e-12 > t", "sin(t)/t > -1", "mod(t, 0)"}) {
    EXPECT_TRUE(corners(text, 1e-9, 100).empty()) << text;
  }
  EXPECT_EQ(corners("step(t - t) + ((t - 50)^2 < 1e-12)", 0, 100).size(), 2);
}

TEST(FirstCorner, EndsInASpanTooShortToHaveFractions) { EXPECT_LE(corners("floor(t/t)", 0, 1e-307).size(), 1); }

TEST(FirstCorner, PassesOverRoundingNoise) {
  for (const char* text : {"max(0.3*t, 0.1*t*3)", "floor((t - 1) - t)", "sign(sin(t)^2 + cos(t)^2 - 1)",
                           "clamp(smoothstep(t, 1, 2.3), 0, 1)", "abs(t*t - 2.2*t + 1.21)", "t > tanh(t)"}) {
    EXPECT_LE(corners(text, 0, 10).size(), 10) << text;
  }
  EXPECT_EQ(corners("max(t, 2 - t)", 0, 10), std::vector{1.0});
  EXPECT_EQ(corners("max(t, 2 - t)", 0, 1), std::vector{1.0});
}

TEST(FirstCorner, AgreesWithADenseScan) {
  std::mt19937 random(8);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int trial = 0; trial < 500; ++trial) {
    const std::string text = samples::random_formula(random, 4, false);
    const Expression expression = compile(text);
    const double from = 3 * unit(random) - 1;
    const double to = from + 3 * unit(random);
    const std::vector<double> discrete = settled(expression, from);
    const auto is_stale = [&](double time) {
      return expression.update_switches(time, nullptr, std::vector(discrete).data());
    };
    const double corner = expression.first_breakpoint(from, to, discrete.data());
    ASSERT_TRUE(corner == infinity || (corner > from && corner <= to && is_stale(corner))) << text;
    const double last = std::min(to, std::nextafter(corner, from));
    std::vector<double> crossings(discrete.size());
    for (int i = 0; i <= 300; ++i) {
      static_cast<void>(
          expression.evaluate<double>(std::lerp(from, last, i / 300.0), nullptr, {discrete.data(), crossings.data()}));
      for (const double crossing : crossings) ASSERT_GT(crossing, -1e-14) << text << " from " << from;
    }
  }
}

TEST(HiddenPulse, LandsNearThePeak) {
  for (const char* text :
       {"1000*exp(-((t - 50)/0.001)^2)", "sin(t) - 1000*exp(-(t - 50)*(t - 50)/1e-6)", "1/cosh((t - 50)/0.001)^2",
        "5 + 1/(1 + ((t - 50)/0.001)^2)", "tanh(1e4*(t - 49.9995)) - tanh(1e4*(t - 50.0005))"}) {
    EXPECT_NEAR(pulse(text, 0, 130), 50, 0.001) << text;
    EXPECT_NEAR(pulse(text, 49.9, 51), 50, 0.001) << text;
  }
}

TEST(HiddenPulse, IsFoundInEitherArmOfACondition) {
  for (const char* text :
       {"exp(-((t - 50)/0.001)^2) * (t > 2 or atan2(t, 3) > t)", "exp(-((if(t > 2, t, 0) - 50)/0.001)^2)",
        "exp(-((if(t < 2, 0, t) - 50)/0.001)^2)", "exp(-((if(t > 2, t, t*t) - if(t > 3, 50, sin(t)))/0.001)^2)",
        "1/(1 + ((t - if(t > 2, 50, 1))/0.001)^2)"})
    EXPECT_NEAR(pulse(text, 10, 130), 50, 0.001) << text;
  EXPECT_GT(pulse("if(sqrt(-1 - t) > 0, 1, t*t) + exp(-((t - 50)/0.001)^2)", 10, 130), 10);
}

TEST(HiddenPulse, FiresOnceForAPulse) {
  const std::string text = "1000*exp(-((t - 50)/0.001)^2)";
  const double peak = pulse(text, 0, 130);
  for (const double span : {1e-5, 1e-3, 0.1, 40.0}) {
    EXPECT_EQ(pulse(text, peak - span, peak), infinity);
    EXPECT_EQ(pulse(text, peak, peak + span), infinity);
    EXPECT_EQ(pulse(text, 49.99 - span, 49.99), infinity);
    EXPECT_EQ(pulse(text, 50.01, 50.01 + span), infinity);
  }
}

TEST(HiddenPulse, IgnoresOrdinarySignals) {
  for (const char* text :
       {"sin(10*t)", "t*exp(-t)", "sin(t)^2 + cos(t)^2 - 1", "sin(t)/t", "t^3 - t", "x*exp(t)", "tanh(50*(t - 2))"}) {
    for (const double step : {1e-9, 1e-3, 0.3}) {
      for (int i = 0; i < 50; ++i)
        EXPECT_EQ(pulse(text, 0.1 * i, 0.1 * i + step), infinity) << text << " at " << 0.1 * i;
    }
  }
}

}  // namespace
}  // namespace hooke
