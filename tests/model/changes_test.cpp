#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

/// sin(5t)/5, until the changes.
std::string changed(const std::string& changes, const std::string& more_parts = "") {
  return sprung_mass(
      R"("stiffness": "k")", 1,
      R"("parameters": {"root": 5, "k": "root^2", "T": "inf", "d": 0}, "record": ["s.extension", "s.force"],
                        "changes": [)" +
          changes + "]",
      more_parts);
}

TEST(Changes, TheMotionCarriesOnUnderEveryMethod) {
  const auto exact = [](double time) {
    return time < 0.3 ? std::sin(5 * time) / 5
                      : std::sin(1.5) / 5 * std::cos(2 * (time - 0.3)) + std::cos(1.5) / 2 * std::sin(2 * (time - 0.3));
  };
  for (const char* method : {"dop853", "radau", "verlet", "realtime", "rk4"}) {
    const Results results = run_scene(changed(R"({"at": "0.1*3", "set": {"root": 2}})"),
                                      {.until = 2, .sample = 0.1, .step = 7e-4, .method = method});
    EXPECT_LT(results.distance("s.extension", exact), 2e-6) << method;
    EXPECT_NEAR(results.at(0.3, "s.force"), 4 * exact(0.3), 1e-5) << "the row shows the values after it, " << method;
  }
}

TEST(Changes, AConditionFiresOnceAtItsInstant) {
  const Results results =
      run_closely(changed(R"({"id": "top", "when": "m.vx < 0", "set": {"k": "100*s.force"}})"), 2, {"s.extension"});
  EXPECT_TRUE(are_near(results.times_of("top", "change"), {pi / 10}, 1e-9));
  EXPECT_NEAR(results.last("s.extension"), 0.2 * std::cos(std::sqrt(500) * (2 - pi / 10)), 1e-8);
}

TEST(Changes, OneMayScheduleAStop) {
  const Results results = run_closely(
      changed(R"({"when": "s.force > 2.5", "set": {"T": "t + 1"}}, {"at": "T", "stop": true})"), 10, {"m.x"});
  EXPECT_NEAR(results.times.back(), pi / 30 + 1, 1e-9);
  EXPECT_EQ(results.times.size(), 13);
}

TEST(Changes, TheyFireByTimeAndThenAsListed) {
  // Those that name a parameter are read again after each change, and the others are not.
  const std::string changes =
      R"({"id": "late", "at": "2 s", "set": {"k": 7}}, {"id": "first", "at": 1, "set": {"k": 2}},
      {"id": "second", "at": 1, "set": {"k": "10*k"}}, {"id": "third", "at": 1, "set": {"d": "t + 0.5", "T": 3}},
      {"id": "fourth", "when": "t >= 1", "set": {"k": "k + d"}}, {"id": "early", "at": 0.5}, {"at": "T", "stop": true})";
  const Results results = run_closely(changed(changes), 10, {"s.extension", "s.force"});
  std::vector<std::string> order;
  for (const Event& event : results.events) order.push_back(event.part);
  EXPECT_EQ(order, (std::vector<std::string>{"early", "first", "second", "third", "fourth", "late", "change_7"}));
  EXPECT_NEAR(results.at(1.5, "s.force") / results.at(1.5, "s.extension"), 21.5, 1e-9);
  EXPECT_NEAR(results.last("s.force") / results.last("s.extension"), 7, 1e-9);
  EXPECT_EQ(results.times.back(), 3);
}

TEST(Changes, AStopOnARowGivesOneRow) {
  EXPECT_EQ(run_scene(changed(R"({"when": "t >= 0.2", "stop": true})"), {.sample = 0.1}).times,
            (std::vector{0.0, 0.1, 0.2}));
}

TEST(Changes, ABriefConditionIsNotMissed) {
  const Results results = run_scene(changed(R"({"id": "graze", "when": "s.extension > 0.19999", "stop": true})"));
  EXPECT_TRUE(are_near(results.times_of("graze", "change"), {std::asin(0.99995) / 5}, 1e-4));
}

TEST(Changes, TheStartIsNoEvent) {
  const Results results = run_closely(changed(R"({"id": "rising", "when": "m.vx > 0"})"), 2, {"m.x"});
  EXPECT_TRUE(are_near(results.times_of("rising", "change"), {0.3 * pi}, 1e-9));
  EXPECT_TRUE(mentions(results.warnings.at(0).text(), {"'rising'", "true at the start"}));
}

TEST(Changes, StartingValuesAreReadOnce) {
  const Results results =
      run_closely(changed(R"({"at": 1, "set": {"d": 3}})",
                          R"({"type": "particle", "id": "n", "mass": 1, "position": ["d"], "velocity": ["d"]})"),
                  2, {"n.x"});
  EXPECT_EQ(results.max_abs("n.x"), 0);
  EXPECT_TRUE(mentions(results.warnings.at(0).text(), {"set.d", "no effect"}));
}

TEST(Changes, AJumpOrABadValueIsBadInput) {
  EXPECT_TRUE(mentions(
      input_error(changed(R"({"at": 1, "set": {"d": 3}})", R"({"type": "anchor", "id": "h", "displacement": ["d"]})")),
      {"part 'h'", "t = 1 s", "jump"}));
  EXPECT_TRUE(mentions(input_error(changed(R"({"at": 1, "set": {"k": -3}})")),
                       {"part 's', field 'stiffness'", "t = 1 s", "zero or more"}));
}

}  // namespace
}  // namespace hooke::scene_text
