#include "base/format.hpp"
#include "contact/every_method.hpp"
#include "scene/json/value_builder.hpp"

namespace hooke {
namespace {

struct Ground : EveryMethod {
  Ground() { explicit_step = GetParam() == "rk4" ? std::optional(1e-3) : std::nullopt; }
};
INSTANTIATE_TEST_SUITE_P(, Ground, testing::Values("auto", "realtime", "verlet", "rk4"), method_name);

TEST_P(Ground, ReflectsInAnyDimension) {
  const auto list = [](const std::vector<double>& values) { return write_json(json_of(values)); };
  for (const int dimensions : {1, 2, 3, 5}) {
    // The normal is along the diagonal, so the ball's normal speed is 2/√n and each component gains 1.5·2/n.
    const std::vector<double> ones(dimensions, 1);
    std::vector<double> position(dimensions), velocity(dimensions);
    position[0] = 1, velocity[0] = -2;
    const std::string last = formatted("ball.v{}", dimensions);
    const Results results =
        run(formatted(
                R"("dimensions": {}, "parts": [{{"type": "ground", "normal": {}, "contact": {{"restitution": 0.5}}}},
      {{"type": "particle", "id": "ball", "mass": 1, "radius": 0.1, "position": {}, "velocity": {}}}])",
                dimensions, list(ones), list(position), list(velocity)),
            1, {last});
    EXPECT_NEAR(results.last(last), velocity.back() + 3.0 / dimensions, 5e-3) << dimensions;
  }
}

TEST_P(Ground, RestitutionIsTheRatioAchieved) {
  for (const double restitution : {0.0, 0.1, 0.5, 0.9, 1.0})
    for (const auto& [mass, speed] : {std::pair{1e-3, 30.0}, std::pair{1e3, 0.5}}) {
      const Results results = run(formatted(R"("dimensions": 1, "parts": [{{"type": "ground", "normal": [1]}},
        {{"type": "particle", "id": "ball", "mass": {}, "position": [0.1], "velocity": [-{}], "contact": {{"restitution": {}}}}}])",
                                            mass, speed, restitution),
                                  0.3, {"ball.vx"});
      EXPECT_NEAR(results.last("ball.vx") / speed, restitution, within(2e-3, 0.01)) << mass << " kg";
    }
}

TEST_P(Ground, RestitutionIsAchievedAtAGivenStiffness) {
  for (const double restitution : {0.2, 0.7, 1.0})
    for (const double stiffness : {200.0, 2e4, 2e7}) {
      if (GetParam() == "rk4" && stiffness > 1e6) continue;  // beyond its stable step
      const Results results = run(formatted(R"("dimensions": 1, "parts": [
        {{"type": "ground", "normal": [1], "contact": {{"restitution": {}, "stiffness": {}}}}},
        {{"type": "particle", "id": "ball", "mass": 2, "position": [0.1], "velocity": [-1]}}])",
                                            restitution, stiffness),
                                  1, {"ball.vx", "ball.contact_force"});
      EXPECT_NEAR(results.last("ball.vx"), restitution, within(2e-3, 0.02)) << stiffness << " N/m";
      EXPECT_GE(results.min("ball.contact_force"), -1e-6);
    }
}

TEST_P(Ground, GivenStiffnessSetsTheRestingDepth) {
  const Results results = fall(R"("parts": [{"type": "ground", "contact": {"stiffness": 1000}},
    {"type": "particle", "id": "ball", "mass": 2, "radius": 0.1, "position": [0, 0.1]}])",
                               3, {"ball.y"});
  EXPECT_NEAR(results.last("ball.y"), 0.1 - 2 * gravity / 1000, 1e-5);
}

TEST_P(Ground, LightFootUnderAHeavyLoadStaysAtTheSurface) {
  const Results results = fall(R"("parts": [{"type": "ground"}, {"type": "particle", "id": "foot", "mass": 0.001},
    {"type": "particle", "id": "load", "mass": 1000, "position": [0, 1]}, {"type": "rod", "a": "foot", "b": "load"}])",
                               1, {"foot.y", "foot.contact_force"});
  EXPECT_NEAR(results.last("foot.y"), 0, 1e-5);
  EXPECT_NEAR(results.last("foot.contact_force"), 1000.001 * gravity, 1);
}

TEST_P(Ground, BouncesShrinkByTheSquareOfTheRestitutionAndEnd) {
  const double first = std::sqrt(2 / gravity), top = first * (1 + 0.8);
  const std::string scene = R"("parts": [{"type": "ground", "contact": {"restitution": 0.8}},
    {"type": "particle", "id": "ball", "mass": 1, "position": [0, 1]}])";
  EXPECT_NEAR(fall(scene, top, {"ball.y"}).last("ball.y"), 0.64, within(2e-3, 0.01));
  // The series of flights sums to 9 times the first fall.
  const Results results = fall(scene, 10 * first, {"ball.y", "ball.vy", "ball.contact_force"});
  EXPECT_NEAR(results.last("ball.y"), 0, 1e-5);
  EXPECT_NEAR(results.last("ball.vy"), 0, 1e-5);
  EXPECT_NEAR(results.last("ball.contact_force"), gravity, 0.01);
}

TEST_P(Ground, PerfectBouncesNeitherGainNorLose) {
  tolerance = 1e-8;  // the error of 25 impacts adds up
  const Results results = fall(R"("parts": [{"type": "ground", "contact": {"restitution": 1}},
    {"type": "particle", "id": "ball", "mass": 1, "position": [0, 0.2]}])",
                               10, {});
  EXPECT_LT(results.distance("energy.total", [](double) { return 0.2 * gravity; }), within(1e-3, 0.02));
}

TEST_P(Ground, LetsGoWithoutPulling) {
  const Results results =
      fall(R"("parts": [{"type": "ground", "contact": {"friction": 1}}, {"type": "particle", "id": "p", "mass": 1},
    {"type": "force", "on": "p", "force": [0, "9.81*t"]}])",
           2, {"p.y", "p.contact_force"});
  EXPECT_NEAR(results.at(0.5, "p.contact_force"), gravity / 2, 0.03);
  EXPECT_NEAR(results.last("p.y"), gravity / 6, within(1e-3, 0.01));
}

TEST_P(Ground, WedgeSharesTheWeightBetweenItsFaces) {
  // Each face is 80° from the level, and so carries m·g/(2·cos 80°).
  const Results results = fall(R"j("parts": [{"type": "ground", "normal": ["sin(pi*4/9)", "cos(pi*4/9)"]},
    {"type": "ground", "normal": ["-sin(pi*4/9)", "cos(pi*4/9)"]},
    {"type": "particle", "id": "ball", "mass": 1, "radius": 0.1, "position": [0.03, 1], "contact": {"restitution": 0.5}}])j",
                               3, {"ball.y", "ball.contact_force"});
  EXPECT_NEAR(results.last("ball.y"), 0.1 / std::cos(pi * 4 / 9), 1e-3);
  EXPECT_NEAR(results.last("ball.contact_force"), gravity / std::cos(pi * 4 / 9), 0.05);
}

TEST_P(Ground, EndOfAFallingRodFeelsItsEffectiveMass) {
  // The struck end rebounds at e times its speed, whatever is joined to it.
  const Results results = run(R"("parts": [{"type": "ground", "normal": [0, 1], "contact": {"restitution": 0.6}},
    {"type": "particle", "id": "low", "mass": 1, "position": [0, 0.01], "velocity": [0, -1]},
    {"type": "particle", "id": "high", "mass": 20, "position": [3, 4.01], "velocity": [0, -1]}, {"type": "rod", "a": "low", "b": "high"}])",
                              0.015, {"low.vy"});
  EXPECT_NEAR(results.last("low.vy"), 0.6, 0.01);
}

TEST_P(Ground, NodeCrushedByADriveIsNamed) {
  EXPECT_THAT(solver_error(R"({"hooke": 1, "dimensions": 1, "parts": [{"type": "ground", "id": "floor", "normal": [1]},
    {"type": "anchor", "id": "ram", "position": [1], "velocity": [-1]}, {"type": "particle", "id": "p", "mass": 1, "position": [0.1], "velocity": [-1]},
    {"type": "rod", "id": "strut", "a": "ram", "b": "p"}]})",
                           {.until = 1, .method = GetParam()}),
              testing::AnyOf(testing::HasSubstr("'floor'"), testing::HasSubstr("'strut'"), testing::HasSubstr("'p'")));
}

}  // namespace
}  // namespace hooke
