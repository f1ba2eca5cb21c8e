#include "hooke/oscillator.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "hooke/error.hpp"

namespace hooke {
namespace {

TEST(Oscillator, MatchesTheUnderdampedFormula) {
  const Oscillator oscillator({.mass = 2, .stiffness = 50, .damping = 12}, 0.3, -1);  // d = 3, ω_d = 4
  for (const double t : {-0.5, 0.0, 0.01, 0.12, 0.13, 2.0}) {
    EXPECT_NEAR(oscillator.position(t), std::exp(-3 * t) * (0.3 * std::cos(4 * t) - 0.025 * std::sin(4 * t)), 1e-15);
  }
  EXPECT_DOUBLE_EQ(oscillator.period(), std::numbers::pi / 2);
}

TEST(Oscillator, PassesSmoothlyThroughCriticalDamping) {
  for (const double damping : {2 - 1e-13, 2.0, 2 + 1e-13}) {
    const Oscillator oscillator({.damping = damping, .gravity = 1}, 2, 3);
    for (const double t : {0.1, 1.0, 10.0}) {
      EXPECT_NEAR(oscillator.position(t), 1 + (1 + 4 * t) * std::exp(-t), 1e-12);
      EXPECT_NEAR(oscillator.velocity(t), (3 - 4 * t) * std::exp(-t), 1e-12);
    }
  }
}

TEST(Oscillator, KeepsBothRatesWhenHeavilyOverdamped) {
  const Oscillator oscillator({.stiffness = 1e9, .damping = 1e9 + 1}, 1, 0);
  for (const double t : {1e-10, 3e-9, 1.0, 30.0}) {
    EXPECT_NEAR(oscillator.position(t) / ((1e9 * std::exp(-t) - std::exp(-1e9 * t)) / (1e9 - 1)), 1, 1e-13);
    EXPECT_NEAR(oscillator.velocity(t) / (1e9 * (std::exp(-1e9 * t) - std::exp(-t)) / (1e9 - 1)), 1, 1e-13);
  }
  EXPECT_TRUE(std::isinf(oscillator.period()));
}

TEST(Oscillator, FallsWithoutStiffness) {
  for (const double stiffness : {0.0, 1e-30}) {
    EXPECT_DOUBLE_EQ(Oscillator({.stiffness = stiffness, .gravity = 10}, 1, 2).position(3), 52);
    const Oscillator dragged({.stiffness = stiffness, .damping = 2, .gravity = 10});
    EXPECT_NEAR(dragged.position(3), 15 - 2.5 * (1 - std::exp(-6)), 1e-14);
    EXPECT_NEAR(dragged.velocity(1e3), 5, 1e-14);
  }
  EXPECT_EQ(Oscillator({.stiffness = 0}).equilibrium_extension(), 0);
}

TEST(Oscillator, SolvesItsEquation) {
  std::mt19937 random(4);
  std::uniform_real_distribution<double> any(-1, 1);
  const auto size = [&] { return std::pow(10, any(random)); };
  for (int trial = 0; trial < 500; ++trial) {
    const Oscillator::Parameters p{size(), size(), size(), any(random)};
    const Oscillator oscillator(p, any(random), any(random));
    const double t = size() / 2;
    const auto rate = [&](auto of) { return ((oscillator.*of)(t + 1e-6) - (oscillator.*of)(t - 1e-6)) / 2e-6; };
    const double v = oscillator.velocity(t);
    EXPECT_NEAR(rate(&Oscillator::position), v, 1e-7);
    EXPECT_NEAR(p.mass * rate(&Oscillator::velocity) + p.damping * v + p.stiffness * oscillator.position(t),
                p.mass * p.gravity, 1e-7);
    EXPECT_NEAR(rate(&Oscillator::energy), -p.damping * v * v, 1e-6);
  }
}

TEST(Oscillator, RetunesWithoutAJump) {
  const Oscillator first({.stiffness = 4, .damping = 0.3}, 1, 0);
  const Oscillator second = first.retuned(2, {.mass = 3, .stiffness = 60, .damping = 9, .gravity = 10});
  EXPECT_EQ(second.position(2), first.position(2));
  EXPECT_EQ(second.velocity(2), first.velocity(2));
  EXPECT_EQ(second.equilibrium_extension(), 0.5);
  EXPECT_NEAR(second.position(100), 0.5, 1e-15);
}

TEST(Oscillator, RefusesBadArguments) {
  EXPECT_THROW(Oscillator({.mass = 0}), InputError);
  EXPECT_THROW(Oscillator({.stiffness = -1}), InputError);
  EXPECT_THROW(Oscillator({.damping = INFINITY}), InputError);
  EXPECT_THROW(Oscillator({.mass = 1}, NAN), InputError);
  EXPECT_THROW(static_cast<void>(Oscillator({.mass = 1}).position(NAN)), InputError);
}

}  // namespace
}  // namespace hooke
