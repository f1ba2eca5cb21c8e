// Each example does what its description says.

#include <gtest/gtest.h>

#include <map>

#include "run_example.hpp"

namespace hooke {
namespace {

constexpr double gravity = 9.81;

/// The editor runs the plane examples under `realtime`.
class PlaneExample : public testing::TestWithParam<std::string> {
 protected:
  static Results run(const std::string& name, RunOptions options = {},
                     const std::map<std::string, double>& parameters = {}) {
    options.method = GetParam();
    return run_example(name, std::move(options), parameters);
  }
};
INSTANTIATE_TEST_SUITE_P(, PlaneExample, testing::Values("auto", "realtime"),
                         [](const auto& method) { return method.param; });

TEST(Example, IsolatedUnitHitsItsStopsUnlessBetterDamped) {
  EXPECT_EQ(run_example("isolated-unit", {}).times_of("stops", "taut").size(), 1U);
  EXPECT_TRUE(run_example("isolated-unit", {}, {{"zeta", 0.3}}).events.empty());
}

TEST_P(PlaneExample, ElasticGoesSlackAndSettles) {
  const Results results = run("bouncing-elastic");
  EXPECT_GE(results.times_of("band", "slack").size(), 2U);
  EXPECT_NEAR(results.last("band.force"), 0.25 * gravity, 0.5);
}

TEST_P(PlaneExample, ScalesInARowReadTheWholeWeight) {
  const Results results = run("spring-scales");
  for (const char* scale : {"single.force", "upper.force", "lower.force"})
    EXPECT_NEAR(results.last(scale), gravity, 0.03);
  EXPECT_NEAR(results.last("inner.force"), gravity / 2, 1e-3);
}

TEST_P(PlaneExample, PulledBlockOvershootsAndSettles) {
  const Results results = run("pulled-block");
  EXPECT_GT(results.max("block.vx"), 0.7);
  EXPECT_NEAR(results.last("block.vx"), 0.5, 1e-3);
  EXPECT_NEAR(results.last("spring.force"), 3 * 0.5, 0.01);
}

TEST_P(PlaneExample, StagesPartWithATumble) {
  const Results results = run("stage-separation");
  EXPECT_NEAR(results.at(0.9, "clamp.f_x"), 2400 - 1000,
              15);  // the pushers' preload, less the upper stage's share of the thrust
  EXPECT_LT(results.at(1.99, "clamp.s_relx"), 2e-3);
  EXPECT_GT(results.last("clamp.s_relx"), 4);
  EXPECT_LT(results.last("upper.angular_velocity"), -0.05);
  EXPECT_NEAR(results.last("momentum.x"), 4000 * 1.25, 0.1);
}

TEST_P(PlaneExample, RoofSwaysFurtherThanTheGround) {
  const Results results = run("earthquake", {.until = 7});
  EXPECT_GT(results.max_abs("floor5.x"), 3 * results.max_abs("soil.x"));
  EXPECT_FALSE(results.times_of("brace1", "yield").empty());
}

TEST_P(PlaneExample, RocketCarIsSlowedByItsParachuteAndStops) {
  const Results results = run("rocket-car");
  // Tsiolkovsky, with half of the wheels' mass again for their turning.
  EXPECT_NEAR(results.max("car.vx"), 2000 * std::log(352.5 / 337.5), 0.05);
  EXPECT_EQ(results.times_of("brake", "change").size(), 1U);
  EXPECT_NEAR(results.last("car.vx"), 0, 1e-6);
}

TEST_P(PlaneExample, BothStagesComeDownGently) {
  const Results results = run("two-stage-rocket");
  EXPECT_GT(results.max("upper.y"), 3 * results.max("booster.y"));
  EXPECT_LT(results.at(8, "upper.x"), -5);
  EXPECT_NEAR(results.at(30, "upper.vy"), -std::sqrt(2 * gravity / (1.225 * 1.5 * 0.2012)), 0.01);
  EXPECT_LT(results.last("upper.y"), 0.5);
  EXPECT_LT(results.last("booster.y"), 0.5);
}

TEST_P(PlaneExample, WalkerGoesTheWayOfItsLag) {
  const Results forwards = run("walker", {.until = 4});
  EXPECT_GT(forwards.last("trunk.x"), 1.5);
  EXPECT_GT(forwards.min("trunk.y"), 0.45);
  EXPECT_LT(run("walker", {.until = 2.5}, {{"lag", -2.1}}).last("trunk.x"), -0.7);
}

TEST_P(PlaneExample, CarRidesMoreSmoothlyThanItsWheels) {
  const Results results = run("rough-road", {.until = GetParam() == "auto" ? 4 : 10});
  EXPECT_GT(results.last("car.x"), 6 * (results.times.back() - 1.3));
  double body = 0, wheel = 0;  // squared vertical speeds, on the bumps before the hill
  for (std::size_t row = 0; results.column("car.x").at(row) < 16; ++row) {
    body += std::pow(results.column("car.vy")[row], 2);
    wheel += std::pow(results.column("front.vy")[row], 2);
  }
  EXPECT_LT(body, wheel / 3);
}

TEST_P(PlaneExample, TrebuchetGivesTheStoneMostOfTheEnergy) {
  const Results results = run("trebuchet");
  EXPECT_GT(results.last("stone.x"), 500);
  const double available = 2000 * gravity * 1.5 * (1 + std::sqrt(0.5));
  EXPECT_GT(7.5 * std::pow(results.at(1, "stone.speed"), 2), 0.7 * available);
}

TEST_P(PlaneExample, BridgeBreaksOnlyUnderTheHeavyLorry) {
  const Results heavy = run("breaking-bridge", {.until = 3});
  ASSERT_FALSE(heavy.events.empty());
  EXPECT_EQ(heavy.events.front().part, "chord2");
  EXPECT_LT(heavy.last("lorry.y"), -2);
  const Results light = run("breaking-bridge", {.until = 3.5}, {{"load", 3000}, {"speed", 6}});
  EXPECT_TRUE(light.events.empty());
  EXPECT_GT(light.last("lorry.x"), 16.5);
}

TEST_P(PlaneExample, LastBallOfTheCradleLeaves) {
  const Results results = run("newtons-cradle", {.until = 0.65});
  EXPECT_NEAR(results.max("ball5.x") - results.at(0, "ball5.x"), -results.at(0, "ball1.x"), 0.003);
  EXPECT_NEAR(results.max("ball3.x"), results.at(0, "ball3.x"), 0.001);
  EXPECT_NEAR(results.at(0.45, "ball1.x"), 0, 0.001);
}

TEST_P(PlaneExample, DoublePendulumsPart) {
  const Results results = run("double-pendulum");
  const auto gap = [&](double t) { return std::abs(results.at(t, "tip.x") - results.at(t, "twin_tip.x")); };
  EXPECT_LT(gap(2), 0.02);
  EXPECT_GT(results.distance("tip.x", [&](double t) { return results.at(t, "twin_tip.x"); }), 1);
}

TEST_P(PlaneExample, BlockSticksAndSlips) {
  const Results results = run("stick-slip");
  // It breaks away at the static force, and the force peaks when the block has caught up with the hand's speed.
  const double sliding = 0.3 * 2 * gravity, peak = sliding + std::hypot(sliding, 0.15 * std::sqrt(40 * 2));
  // A surface keeps its static limit until it slides faster than it can creep, which adds up to half a percent.
  EXPECT_NEAR(results.max("spring.force"), peak, 0.005 * peak);
  const std::vector<double>& speeds = results.column("block.vx");
  int jerks = 0;
  for (std::size_t row = 1; row < speeds.size(); ++row) jerks += speeds[row - 1] < 1e-3 && speeds[row] >= 1e-3;
  EXPECT_GE(jerks, 4);
}

TEST(Example, SheetsEdgeFallsFreelyUntilTheWaveArrives) {
  const Results results = run_example("million-springs", {}, {{"side", 41}});
  EXPECT_NEAR(results.at(0.05, "sheet_0_0.vy"), -gravity * 0.05, 1e-4);
  EXPECT_GT(results.last("sheet_0_0.vy"), -gravity * 0.1);
}

TEST(Example, TheFlagTearsWhereTheBallGoesThrough) {
  const Results results = run_example("torn-flag", {.until = 0.5});
  EXPECT_EQ(results.at(0.35, "flag.broken"), 0);
  EXPECT_GT(results.last("flag.broken"), 20);
  EXPECT_LT(results.last("ball.vy"), 11.99);
}

TEST(Example, TheFramesNoseCrumplesAndItsCabinDoesNot) {
  const Results results = run_example("crash-frame", {});
  EXPECT_LT(results.last("frame_30_4.x - frame_20_4.x"), 1.2 - 0.2);
  EXPECT_NEAR(results.last("frame_20_4.x - frame_0_4.x"), 2.4, 0.01);
  EXPECT_LT(results.max_abs("energy.error"), 1e-5 * results.max("energy.kinetic"));
}

TEST(Example, TheSoftWalkerCrawls) {
  const Results results = run_example("soft-walker", {});
  EXPECT_GT(results.last("body.x"), 0.2 + 0.1);
  EXPECT_LT(results.max_abs("energy.error"), 1e-4 * results.last("energy.supplied"));
}

TEST(Example, JellySquashesBouncesAndRecovers) {
  const Results results = run_example("jelly-cube", {.until = 1});
  EXPECT_LT(results.min("jelly_3_3_6.z"), 0.11);
  EXPECT_GT(results.at(0.25, "jelly_3_3_0.z"), 0.005);
  EXPECT_NEAR(results.last("jelly_3_3_6.z"), 0.12, 0.004);
  EXPECT_LT(results.last("energy.kinetic"), 1e-2 * results.max("energy.kinetic"));
}

}  // namespace
}  // namespace hooke
