#include "numeric/root.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <numbers>
#include <random>

namespace hooke {
namespace {

/// Checks the bracket and gives the number of evaluations.
int evaluations(const std::function<double(double)>& f, double before, double after, double width) {
  int count = 0;
  const auto counted = [&](double x) {
    EXPECT_TRUE(x > before && x < after);
    ++count;
    return f(x);
  };
  const Bracket found = find_crossing(counted, before, f(before), after, f(after), width);
  EXPECT_GE(f(found.before), 0);
  EXPECT_LT(f(found.after), 0);
  EXPECT_LT(found.before, found.after);
  EXPECT_TRUE(found.after - found.before <= width || std::nextafter(found.before, HUGE_VAL) == found.after);
  return count;
}

TEST(FindCrossing, IsQuickOnSmoothFunctions) {
  for (const double width : {0.0, 1e-12}) {
    EXPECT_LE(evaluations([](double x) { return 2 - x; }, 0, 10, width), 3);
    EXPECT_LE(evaluations([](double x) { return std::cos(x); }, 0, 3, width), 8);
    EXPECT_LE(evaluations([](double x) { return 2 - x * x * x; }, 0, 4, width), 14);
    EXPECT_LE(evaluations([](double x) { return 5 - std::exp(x); }, 0, 10, width), 16);
  }
}

TEST(FindCrossing, IsQuickFromAnExactZero) {
  for (const double width : {0.0, 1e-12}) {
    EXPECT_EQ(evaluations([](double x) { return 1 - x; }, 1, 5, width), 1);
    EXPECT_LE(evaluations([](double x) { return (x - 1) * (1.7 - x); }, 1, 5, width), 16);
    EXPECT_LE(evaluations([](double x) { return 1001 - (x + 1000); }, 1, 5, width), 28);
  }
}

TEST(FindCrossing, IsQuickOnTheLeastOfSeveral) {
  for (const double width : {0.0, 1e-12}) {
    EXPECT_LE(evaluations([](double x) { return std::min(1e-6, 0.7 - x); }, 0, 1, width), 10);
    EXPECT_LE(evaluations([](double x) { return std::min(0.0, 0.7 - x); }, 0, 1, width), 16);
    EXPECT_LE(evaluations([](double x) { return std::min(1e-3 + x * 1e-4, std::cos(2 * x)); }, 0, 1, width), 16);
  }
}

TEST(FindCrossing, KeepsUpWithBisectionOnAnything) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int trial = 0; trial < 100; ++trial) {
    const double root = 1 + unit(random);
    EXPECT_LE(evaluations([&](double x) { return x < root ? 1.0 : -1e-9; }, 1, 2, 0), 60);
    EXPECT_LE(evaluations([&](double x) { return x < root ? 0.0 : -1.0; }, 1, 2, 0), 70);
    EXPECT_LE(evaluations([&](double x) { return x < root ? HUGE_VAL : -HUGE_VAL; }, 1, 2, 0), 53);
    EXPECT_LE(evaluations([&](double x) { return std::pow(root - x, 9); }, 1, 2, 0), 92);
    EXPECT_LE(evaluations([&](double x) { return std::cbrt(root - x); }, 1, 2, 0), 92);
  }
}

TEST(FindCrossing, SpansTheWholeRangeOfDoubles) {
  EXPECT_LE(evaluations([](double x) { return x < 1e300 ? 1.0 : -1.0; }, -1.7e308, 1.7e308, 0), 100);
}

TEST(FindMinimum, FindsSmoothAndKinkedMinima) {
  int count = 0;
  const auto cosine = [&](double x) { return ++count, std::cos(x); };
  const Extreme smooth = find_minimum(cosine, 1, 2, std::cos(2.0), 6, 1e-6);
  EXPECT_NEAR(smooth.at, std::numbers::pi, 1e-6);
  EXPECT_NEAR(smooth.value, -1, 1e-12);
  EXPECT_LE(count, 12);
  EXPECT_NEAR(find_minimum([](double x) { return std::abs(x - 0.3); }, 0, 0.5, 0.2, 1, 0).at, 0.3, 1e-14);
  EXPECT_NEAR(find_minimum([](double x) { return x; }, 0, 0.5, 0.5, 1, 1e-9).at, 0, 1e-9);
}

}  // namespace
}  // namespace hooke
