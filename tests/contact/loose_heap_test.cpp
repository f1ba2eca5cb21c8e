// Scenes of many loose bodies, which have a solver of their own.

#include <gmock/gmock.h>

#include "base/format.hpp"
#include "random_cases.hpp"
#include "run_scene.hpp"

namespace hooke {
namespace {

constexpr int layers = 12, boxes = layers * (layers + 1) / 2;
constexpr double side = 0.25, g = 10;

/// A pyramid of boxes, the last of them on top, on a floor of these parts.
std::string pyramid(const std::string& more = R"({"type": "ground"})") {
  std::string parts = more;
  for (int layer = 0, index = 0; layer < layers; ++layer)
    for (int place = 0; place < layers - layer; ++place)
      parts += formatted(
          R"(, {{"type": "body", "id": "b{}", "mass": 1, "shape": {{"box": [{}, {}]}}, "position": [{}, {}], "solid": true,
        "contact": {{"friction": 0.6}}}})",
          index++, side, side, 1.1 * side * (place + layer / 2.0), side * (layer + 0.5));
  return formatted(R"({{"hooke": 2, "gravity": [0, -10], "parts": [{}]}})", parts);
}

/// Boxes and discs that fall into a bin.
std::string bin(int count) {
  Draw draw(1);
  std::string parts = R"({"type": "ground", "points": [[0, 9], [0, 0], [6, 0], [6, 9]]})";
  for (int index = 0; index < count; ++index) {
    const double size = draw.between(0.2, 0.35);
    const int row = index / 12;
    parts += formatted(
        R"(, {{"type": "body", "id": "b{}", "mass": {}, "shape": {}, "position": [{}, {}], "solid": true, "contact": {{"friction": 0.5}}}})",
        index, 10 * size * size,
        index % 2 == 0 ? formatted(R"({{"box": [{}, 0.25]}})", size) : formatted(R"({{"circle": {}}})", size / 2),
        0.5 * (index % 12) + draw.between(0.2, 0.3), 0.5 * row + 0.3);
  }
  return formatted(R"({{"hooke": 2, "gravity": [0, -10], "parts": [{}]}})", parts);
}

const std::string top = formatted("b{}", boxes - 1);

TEST(LooseHeap, APyramidStandsStillAndWeighsWhatItShould) {
  RunOptions options{
      .until = 3, .sample = 0.5, .method = "realtime", .record = {top + ".x", top + ".y", "energy.kinetic"}};
  for (int index = 0; index < boxes; ++index) options.record.push_back(formatted("b{}.ay", index));
  options.record.push_back(top + ".contact_force");
  const Results results = run_scene(pyramid(), options);
  EXPECT_NEAR(results.last(top + ".x"), results.at(0, top + ".x"), 1e-3);
  EXPECT_NEAR(results.last(top + ".y"), side * (layers - 0.5), 3e-3);
  EXPECT_EQ(results.last(top + ".y"), results.at(2, top + ".y"));
  EXPECT_EQ(results.last("energy.kinetic"), 0);
  EXPECT_NEAR(results.last(top + ".contact_force"), g, 0.02 * g);
  for (int index = 0; index < boxes; ++index)
    EXPECT_NEAR(results.last(formatted("b{}.ay", index)), 0, 0.05 * g) << index;
}

TEST(LooseHeap, BodiesBesideItMoveAsTheyWouldAlone) {
  const Results results = run_scene(
      pyramid(R"({"type": "ground", "points": [[-30, 0], [-19, 0]]}, {"type": "ground", "points": [[-19, 0], [9, 0]]},
    {"type": "body", "id": "slid", "mass": 1, "shape": {"box": [0.5, 0.2]}, "position": [-20, 0.1], "velocity": [4, 0], "solid": true, "contact": {"friction": 0.5}},
    {"type": "wheel", "id": "rolled", "mass": 1, "radius": 0.1, "position": [-10, 0.1], "velocity": [3, 0], "solid": true, "contact": {"friction": 0.5}},
    {"type": "particle", "id": "ball", "mass": 1, "radius": 0.1, "position": [-25, 0.9], "solid": true, "contact": {"restitution": 0.5}},
    {"type": "particle", "id": "shot", "mass": 1, "radius": 0.01, "position": [-28, 5], "velocity": [0, -900], "solid": true})"),
      {.until = 1,
       .sample = 0.2,
       .method = "realtime",
       .record = {"slid.x", "slid.y", "rolled.vx", "ball.y", "ball.impulse", "shot.y"}});
  EXPECT_NEAR(results.last("slid.x"), -20 + 16 / g, 1e-3);
  EXPECT_NEAR(results.last("slid.y"), 0.1, 1e-5);
  EXPECT_NEAR(results.last("rolled.vx"), 2, 1e-4);
  EXPECT_NEAR(results.at(0.2, "ball.y"), 0.7, 1e-12);
  EXPECT_NEAR(results.at(0.6, "ball.y"), 0.3, 1e-3);
  EXPECT_NEAR(results.at(0.6, "ball.impulse"), 6, 0.05);
  EXPECT_NEAR(results.last("shot.y"), 0.01, 1e-4);
}

TEST(LooseHeap, ASleepingBodyTakesItsShareOfABlow) {
  const Results results = run_scene(pyramid(R"({"type": "ground"},
    {"type": "particle", "id": "cue", "mass": 1, "radius": 0.1, "position": [-5, 0.1], "velocity": [-1, 0], "solid": true, "contact": {"restitution": 1}},
    {"type": "particle", "id": "hit", "mass": 3, "radius": 0.1, "position": [-7, 0.1], "solid": true})"),
                                    {.until = 2.5, .method = "realtime", .record = {"cue.vx", "hit.vx"}});
  EXPECT_NEAR(results.last("cue.vx"), 0.5, 1e-6);
  EXPECT_NEAR(results.last("hit.vx"), -0.5, 1e-6);
}

TEST(LooseHeap, SettlesWithItsLedgerClosedAndTheSameBitsOnAnyThreads) {
  const auto run = [](int threads) {
    return run_scene(bin(120), {.until = 8,
                                .sample = 0.1,
                                .method = "realtime",
                                .threads = threads,
                                .record = {"b119.x", "energy.kinetic", "energy.error", "energy.dissipated"}});
  };
  const Results results = run(1);
  EXPECT_EQ(run(2).columns, results.columns);
  EXPECT_LT(results.last("energy.kinetic"), 1e-3 * results.max("energy.kinetic"));
  EXPECT_LT(results.max_abs("energy.error"), 0.01 * results.last("energy.dissipated"));
}

TEST(LooseHeap, AutoStepsOverItAndSaysSoUnlessGivenATolerance) {
  const Results results = run_scene(bin(120), {.until = 1});
  ASSERT_EQ(results.warnings.size(), 1U);
  EXPECT_THAT(results.warnings[0].message, testing::ContainsRegex(R"(from t = 0\..*stepped over)"));
  EXPECT_GT(results.statistics.stepped_over, 0.5);
  const Results exact = run_scene(bin(72), {.until = 0.22, .tolerance = 1e-6});
  EXPECT_TRUE(exact.warnings.empty());
  EXPECT_LT(exact.statistics.stepped_over, 1e-3);
}

}  // namespace
}  // namespace hooke
