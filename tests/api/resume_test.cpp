// A resumed run is the same to the bit, and the restart points that make it so do no harm.
// HOOKE_RESTARTS=STEPS puts restart points that close in every other test too.

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "api/resumed_runs.hpp"
#include "base/ranges.hpp"
#include "io/checkpoint/restart_entries.hpp"
#include "machines/random_machine.hpp"

namespace hooke {
namespace {

const char* const asked_spacing = std::getenv("HOOKE_RESTARTS");
const Spacing everywhere(asked_spacing != nullptr ? std::stol(asked_spacing) : 0);

Scene example_scene(const std::string& name) { return Scene::load(HOOKE_SOURCE_DIR "/examples/" + name + ".json"); }

void expect_same(const Log& found, const Log& whole) {
  ASSERT_EQ(found.rows.size(), whole.rows.size());
  for (std::size_t row = 0; row < whole.rows.size(); ++row) ASSERT_EQ(found.rows[row], whole.rows[row]) << row;
  EXPECT_EQ(found.events, whole.events);
  EXPECT_EQ(found.totals, whole.totals);
  EXPECT_EQ(found.failure, whole.failure);
}

/// Compares a run that keeps no checkpoint with one that is resumed a dozen times, each on another number of threads.
void expect_resumable(const Scene& scene, RunOptions options, std::int64_t spacing = 13) {
  const Spacing close(spacing);
  Log whole, pieces;
  Simulation plain(scene, options);
  whole.follow(plain);
  pieces.patience = whole.calls / 12 + 3;
  options.checkpoints = true;
  Simulation simulation(scene, options);
  int restart_points = 0;
  for (int sitting = 0; !pieces.follow(simulation); ++sitting) {
    ASSERT_LT(sitting, 100);
    const Checkpoint checkpoint = reread(simulation.checkpoint());
    restart_points += checkpoint.content().restart_point ? 1 : 0;
    if (options.method == "verlet") options.threads = 1 + sitting % 3;
    simulation = Simulation(scene, options, checkpoint);
    EXPECT_EQ(simulation.time(), checkpoint.time());
  }
  expect_same(pieces, whole);
  EXPECT_TRUE(restart_points > 0 || plain.statistics().steps < 2 * spacing);
  if (!whole.failure.empty()) return;
  // At its end a run has nothing more to give, but its totals.
  simulation = Simulation(scene, options, reread(simulation.checkpoint()));
  pieces.totals.clear();
  pieces.patience = Log().patience;
  pieces.follow(simulation);
  expect_same(pieces, whole);
}

class EachMethod : public testing::TestWithParam<std::string> {
 protected:
  static RunOptions options(double until) {
    const bool needs_step = GetParam() == "rk4" || GetParam() == "euler" || GetParam() == "verlet";
    return {.until = until, .step = needs_step ? std::optional(5e-4) : std::nullopt, .method = GetParam()};
  }
};
INSTANTIATE_TEST_SUITE_P(, EachMethod, testing::Values("auto", "dop853", "radau", "verlet", "realtime", "rk4", "euler"),
                         [](const auto& method) { return method.param; });

TEST_P(EachMethod, ResumesTheExamplesToTheBit) {
  for (const auto& file : std::filesystem::directory_iterator(HOOKE_SOURCE_DIR "/examples")) {
    const std::string name = file.path().stem().string();
    constexpr std::array tuned = {"million-springs", "jelly-cube", "torn-flag", "crash-frame", "soft-walker"};
    if (file.path().extension() != ".json" || ranges::contains(tuned, name)) continue;
    SCOPED_TRACE(name);
    if (GetParam() == "verlet" && (name == "rover" || name == "toppling-tower")) {
      // Their compliant contact needs a shorter step.
      expect_resumable(example_scene(name), {.until = 0.12, .step = 5e-5, .method = "verlet"});
      continue;
    }
    // Contact is stiff, which the explicit method pays for.
    expect_resumable(example_scene(name), options(GetParam() == "dop853" ? 0.1 : 0.6));
  }
}

TEST_P(EachMethod, ResumesRandomMachinesToTheBit) {
  for (std::uint32_t seed = 240; seed < 243; ++seed) {
    SCOPED_TRACE(seed);
    expect_resumable(Scene::parse(RandomMachine(seed).json), options(GetParam() == "dop853" ? 0.2 : 0.6));
  }
}

TEST_P(EachMethod, ResumesPeaksAveragesAndChangesFromAnyStep) {
  RunOptions all = options(1);
  all.peaks = all.averages = true;
  expect_resumable(Scene::parse(sampler_scene), all, 1);
  all.start = "equilibrium";
  expect_resumable(Scene::parse(sampler_scene), all, 3);
}

TEST_P(EachMethod, SamplingAltersNothingAcrossRestartPoints) {
  const Spacing close(5);
  const Scene scene = Scene::parse(sampler_scene);
  RunOptions fine = options(1), coarse = options(1);
  fine.sample = 1.0 / 512;
  coarse.sample = 0.25;
  Log many, few;
  Simulation first(scene, fine), second(scene, coarse);
  many.follow(first);
  few.follow(second);
  ASSERT_EQ(few.rows.size(), 5U);
  for (std::size_t row = 0; row < few.rows.size(); ++row) EXPECT_EQ(few.rows[row], many.rows.at(128 * row));
}

TEST(Resuming, TheTiledPathIsTheSameToTheBit) {
  Scene sheet = example_scene("million-springs");
  sheet.set("side", 130);
  expect_resumable(sheet, {.until = 0.05, .method = "verlet"}, 37);
  expect_resumable(example_scene("jelly-cube"), {.until = 0.3, .method = "verlet"}, 37);
  expect_resumable(example_scene("torn-flag"), {.until = 0.5, .method = "verlet"}, 37);
  expect_resumable(example_scene("crash-frame"), {.until = 0.02, .method = "verlet"}, 37);
  expect_resumable(example_scene("soft-walker"), {.until = 0.3, .method = "verlet"}, 37);
  expect_resumable(sheet, {.until = 0.004, .method = "auto"}, 3);
}

TEST(Resuming, TheTiledPathMeetsItsRestartPointsWhateverTheSampling) {
  const Spacing close(37);
  Log many, few;
  Simulation first(example_scene("jelly-cube"), {.until = 0.25, .sample = 1.0 / 1024, .threads = 1});
  Simulation second(example_scene("jelly-cube"), {.until = 0.25, .sample = 0.25, .threads = 2});
  many.follow(first);
  few.follow(second);
  EXPECT_EQ(few.rows.back(), many.rows.back());
}

/// As a release with another solver would read it.
Checkpoint without_cache(const Checkpoint& checkpoint) {
  CheckpointContent content = checkpoint.content();
  SavedRestartPoint saved = *content.restart_point;
  const double other_version = 999;
  saved.solver_cache.replace(saved.solver_cache.find('\n') + 1, sizeof(double),
                             reinterpret_cast<const char*>(&other_version), sizeof(double));
  content.restart_point = std::make_shared<SavedRestartPoint>(saved);
  return reread(Checkpoint(std::make_shared<CheckpointContent>(content)));
}

TEST_P(EachMethod, ThePhysicalStateAloneCarriesARunOn) {
  const Spacing close(7);
  const Scene scene = Scene::parse(R"j({"hooke": 2, "gravity": [0, -10], "parameters": {"k": 200}, "parts": [
    {"type": "ground"},
    {"type": "particle", "id": "puck", "mass": 1, "velocity": [2, 0], "contact": {"friction": 0.1}},
    {"type": "particle", "id": "bob", "mass": 0.5, "position": [2.6, 1.2]},
    {"type": "string", "a": [2, 2], "b": "bob"},
    {"type": "body", "id": "ship", "mass": 1, "inertia": 1, "position": [5, 5], "angular_velocity": 1},
    {"type": "rocket", "id": "motor", "on": "ship", "thrust": "30*abs(cos(9*t))", "direction": [0, 1], "fuel": 0.5, "exhaust_speed": 20},
    {"type": "particle", "id": "load", "mass": 1, "position": [8, 5], "velocity": [0, -3]},
    {"type": "spring", "id": "bar", "a": [8, 6], "b": "load", "stiffness": "k", "yield_force": 30},
    {"type": "spring", "a": [8, 6], "b": "load", "stiffness": 50, "break_force": 4}],
    "changes": [{"when": "load.vy > 0.2", "set": {"k": "k + 50"}}], "run": {"sample": 0.05},
    "record": ["puck.x", "bob.x", "ship.y", "ship.angle", "motor.fuel", "load.y", "bar.force", "energy.dissipated"]})j");
  RunOptions given = options(1);
  given.checkpoints = true;
  Log whole, pieces;
  Simulation plain(scene, given), simulation(scene, given);
  whole.follow(plain);
  pieces.patience = whole.calls / 6 + 8;
  int sittings = 0;
  for (; !pieces.follow(simulation) && sittings < 50; ++sittings)
    simulation = Simulation(scene, given, without_cache(simulation.checkpoint().value()));
  EXPECT_GT(sittings, 2);
  ASSERT_EQ(pieces.rows.size(), whole.rows.size());
  const double allowed = given.step || GetParam() == "realtime" ? 2e-3 : 1e-5;
  for (std::size_t column = 0; column < whole.rows.back().size(); ++column)
    EXPECT_NEAR(pieces.rows.back()[column], whole.rows.back()[column],
                allowed * (1 + std::abs(whole.rows.back()[column])))
        << column;
  EXPECT_EQ(pieces.events.size(), whole.events.size());
}

TEST(Resuming, ARunThatAChangeStopsEndsOnce) {
  const Scene scene = Scene::parse(R"({"hooke": 1, "dimensions": 1, "record": ["m.x"], "run": {"sample": 0.1},
    "parts": [{"type": "particle", "id": "m", "mass": 1, "position": [1], "velocity": [1]},
              {"type": "spring", "a": [0], "b": "m", "stiffness": 1}],
    "changes": [{"when": "m.x < 0.5", "stop": true}]})");
  expect_resumable(scene, {}, 2);
}

TEST(Resuming, ALaterEndGivesTheRowsOfALongerRun) {
  const Spacing close(13);
  const Scene scene = example_scene("double-pendulum");
  Log whole, pieces;
  Simulation longer(scene, {.until = 3, .step = 1e-3, .method = "verlet"});
  whole.follow(longer);
  Simulation first(scene, {.until = 1, .step = 1e-3, .method = "verlet", .checkpoints = true});
  pieces.follow(first);
  Simulation rest(scene, {.until = 3, .step = 1e-3, .method = "verlet"}, reread(first.checkpoint()));
  pieces.follow(rest);
  EXPECT_EQ(pieces.rows, whole.rows);
}

TEST(Resuming, ALaterEndKeepsTheSpacingOfTheRowsAndTheAccuracy) {
  const Scene scene = Scene::parse(R"({"hooke": 1, "dimensions": 1, "record": ["m.x"], "run": {"tolerance": 1e-10},
    "parts": [{"type": "particle", "id": "m", "mass": 1, "position": [1], "velocity": [1]},
              {"type": "spring", "a": [0], "b": "m", "stiffness": 25}]})");
  Log log;
  Simulation first(scene, {.until = 1, .checkpoints = true});
  log.follow(first);
  Simulation rest(scene, {.until = 2.5}, reread(first.checkpoint()));
  log.follow(rest);
  ASSERT_EQ(log.rows.size(), 2501U);
  for (std::size_t row = 0; row < log.rows.size(); ++row) {
    const double time = static_cast<double>(row) / 1000;
    ASSERT_EQ(log.rows[row][0], time);
    ASSERT_NEAR(log.rows[row][1], 1 + std::sin(5 * time) / 5, 1e-9);
  }
}

TEST(Resuming, ARestartPointThatNeverLeadsToItsCheckpointIsRefused) {
  const Spacing close(3);
  const Scene scene = example_scene("double-pendulum");
  Simulation first(scene, {.until = 1, .checkpoints = true});
  Log().follow(first);
  CheckpointContent forged = reread(first.checkpoint()).content();
  forged.time = 1000;
  EXPECT_THROW(Simulation(scene, {.until = 1000}, Checkpoint(std::make_shared<CheckpointContent>(forged))), InputError);
}

TEST(Resuming, OnlyARunLeftToItselfHasCheckpoints) {
  const Scene scene = Scene::parse(sampler_scene);
  EXPECT_FALSE(Simulation(scene).checkpoint());
  const std::vector<std::function<void(Simulation&)>> meddlings = {[](Simulation& own) { own.set("k", 10); },
                                                                   [](Simulation& own) { own.advance_to(0.1); },
                                                                   [](Simulation& own) { own.restore(own.snapshot()); },
                                                                   [](Simulation& own) {
                                                                     own.grab(0, std::vector{0.5, 0.1});
                                                                   }};
  for (const auto& meddle : meddlings) {
    Simulation simulation(scene, {.checkpoints = true});
    simulation.frame();
    EXPECT_TRUE(simulation.checkpoint());
    meddle(simulation);
    EXPECT_FALSE(simulation.checkpoint());
  }
}

}  // namespace
}  // namespace hooke
