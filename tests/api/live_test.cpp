#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <string>

#include "base/format.hpp"
#include "hooke/oscillator.hpp"
#include "hooke/simulation.hpp"

namespace hooke {
namespace {

using testing::HasSubstr;

Scene scene_with(const std::string& parts, const std::string& rest = "") {
  return Scene::parse(formatted(R"({{"hooke": 1, {} "parts": [{}]}})", rest, parts));
}

std::string bob_on_spring(double mass, double stiffness) {
  return formatted(R"({{"type": "particle", "id": "bob", "mass": {}, "position": [1.5, 0]}},
      {{"type": "spring", "id": "coil", "a": [0, 0], "b": "bob", "stiffness": {}, "rest_length": 1}})",
                   mass, stiffness);
}

const std::string falling = R"("gravity": [0, -10],)";

class LiveByMethod : public testing::TestWithParam<const char*> {
 protected:
  [[nodiscard]] static RunOptions options() {
    const std::string method = GetParam();
    const bool is_fixed = method != "auto" && method != "radau";
    return {.tolerance = is_fixed ? std::nullopt : std::optional(1e-9),
            .step = is_fixed ? std::optional(1e-3) : std::nullopt,
            .method = method,
            .ledger = true};
  }
};
INSTANTIATE_TEST_SUITE_P(Live, LiveByMethod, testing::Values("auto", "radau", "verlet", "realtime", "rk4"));

TEST_P(LiveByMethod, AnEditedFieldFollowsTheRetunedExactOscillator) {
  Simulation simulation(scene_with(bob_on_spring(1, 10)), options());
  simulation.advance_to(0.7004);
  simulation.edit(scene_with(bob_on_spring(2, 5)));
  simulation.advance_to(2);
  const Oscillator exact = Oscillator({.mass = 1, .stiffness = 10}, 0.5).retuned(0.7004, {.mass = 2, .stiffness = 5});
  EXPECT_NEAR(simulation.value("bob.x"), 1 + exact.position(2), 1e-5);
  EXPECT_NEAR(simulation.value("energy.supplied"), exact.energy(2) - 1.25, 1e-5);
  EXPECT_NEAR(simulation.value("energy.error"), 0, 1e-5);
}

TEST_P(LiveByMethod, SnapshotsAndFramesLeaveTheRunAloneAndARestoreRepeatsIt) {
  const Scene scene = scene_with(
      R"({"type": "particle", "id": "ball", "mass": 1, "radius": 0.1, "position": [0, 1], "velocity": [1, 0]},
         {"type": "particle", "id": "bob", "mass": 1, "position": [1, 3]},
         {"type": "rod", "a": [0, 3], "b": "bob"}, {"type": "ground", "contact": {"restitution": 0.7}})",
      falling);
  Simulation plain(scene, options()), watched(scene, options());
  std::vector<Snapshot> snapshots;
  for (int frame = 1; frame <= 60; ++frame) {
    watched.advance_to(frame / 60.0);
    watched.frame();
    snapshots.push_back(watched.snapshot());
  }
  plain.advance_to(1);
  const std::vector<std::string> outputs = {"ball.x", "ball.y", "bob.x", "energy.dissipated"};
  const std::vector<double> expected = plain.values(outputs);
  EXPECT_THAT(watched.values(outputs), testing::Pointwise(testing::DoubleNear(1e-12), expected));
  for (const int frame : {5, 24, 25, 40}) {
    watched.restore(snapshots[frame]);
    EXPECT_EQ(watched.time(), (frame + 1) / 60.0);
    watched.advance_to(1);
    EXPECT_THAT(watched.values(outputs), testing::Pointwise(testing::DoubleNear(1e-5), expected)) << frame;
  }
}

TEST_P(LiveByMethod, ASnapshotFromItsBytesGoesOnAsTheSnapshotDoes) {
  const Scene scene = scene_with(
      R"({"type": "particle", "id": "ball", "mass": 1, "radius": 0.1, "position": [0, 0.3], "velocity": [1, 0]},
         {"type": "particle", "id": "soft", "mass": 1, "radius": 0.1, "position": [-3, 0.1], "velocity": [1, 0],
          "contact": {"stiffness": 500}},
         {"type": "particle", "id": "bob", "mass": "m", "position": [1, 3]}, {"type": "rod", "a": [0, 3], "b": "bob"},
         {"type": "ground", "contact": {"restitution": 0.3, "friction": 0.2}})",
      falling + R"("parameters": {"m": 1}, "changes": [{"at": 0.25, "set": {"m": "2*m"}}],)");
  const std::vector<std::string> outputs = {"ball.x", "ball.impulse", "soft.x", "bob.x", "energy.kinetic"};
  Simulation first(scene, options()), second(scene, options());
  for (const double time : {0.0, 0.21, 0.25, 0.6}) {
    Simulation original(scene, options());
    original.advance_to(time);
    first.restore(original.snapshot());
    second.restore(Snapshot::from_bytes(original.snapshot().bytes(), scene, options()));
    EXPECT_EQ(second.time(), time);
    first.advance_to(1);
    second.advance_to(1);
    EXPECT_EQ(second.values(outputs), first.values(outputs)) << time;
  }
}

TEST(Live, ASnapshotsBytesMustBeWholeAndOfTheSameRun) {
  const Scene scene = scene_with(bob_on_spring(1, 10)), other = scene_with(bob_on_spring(2, 10));
  Simulation simulation(scene);
  const std::string bytes = simulation.snapshot().bytes();
  const auto refuses = [](const char* reason) { return testing::ThrowsMessage<InputError>(HasSubstr(reason)); };
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 4;
    EXPECT_THAT([&] { Snapshot::from_bytes(damaged, scene); }, refuses("damaged"));
    EXPECT_THAT([&] { Snapshot::from_bytes(bytes.substr(0, at), scene); }, refuses("damaged"));
  }
  EXPECT_THAT([&] { Snapshot::from_bytes(bytes, other); }, refuses("another scene"));
  EXPECT_THAT([&] { Snapshot::from_bytes(bytes, scene, {.method = "rk4"}); }, refuses("options"));
  simulation.edit(other);
  EXPECT_THAT([&] { return simulation.snapshot().bytes(); }, refuses("edited"));
}

/// A ball of 3 kg that has been carried along x at 2 m/s for a second.
Simulation carried_ball(const RunOptions& options) {
  Simulation simulation(scene_with(R"({"type": "particle", "id": "ball", "mass": 3})", falling), options);
  simulation.grab(0, std::array{0.0, 0.0});
  for (int frame = 0; frame < 50; ++frame) {
    simulation.drag(std::array{2 * simulation.time(), 0.0}, std::array{2.0, 0.0});
    simulation.advance_to((frame + 1) / 50.0);
  }
  return simulation;
}

TEST_P(LiveByMethod, AThrownMassLeavesWithTheHandsVelocity) {
  Simulation simulation = carried_ball(options());
  const double x = simulation.value("ball.x"), y = simulation.value("ball.y");
  EXPECT_NEAR(x, 2, 0.02);
  EXPECT_NEAR(y, -10.0 / 3600, 1e-5);  // g·response²
  simulation.release(std::array{2.0, 5.0});
  simulation.advance_to(2);
  EXPECT_NEAR(simulation.value("ball.x"), x + 2, 1e-8);
  EXPECT_NEAR(simulation.value("ball.y"), y + 5 - 5, 1e-8);
}

TEST_P(LiveByMethod, TheHandsWorkIsBookedToSecondOrderOrBetter) {
  RunOptions finer = options();
  if (finer.step) finer.step = 2e-4;
  const double error = carried_ball(finer).value("energy.error");
  if (finer.step) *finer.step /= 4;
  EXPECT_NEAR(carried_ball(finer).value("energy.error"), 0, finer.step ? std::abs(error) / 12 : 1e-5);
}

TEST_P(LiveByMethod, EditsDoNotShakeABlockOffItsSlope) {
  const auto scene = [](int edit) {
    return scene_with(
        formatted(
            R"({}{{"type": "body", "id": "block", "mass": 1, "position": [0, 0.1], "shape": {{"box": [1, 0.2]}}}},
                       {{"type": "ground", "normal": [0, 1], "contact": {{"friction": 0.5}}}})",
            edit % 2 == 0 ? "" : R"({"type": "particle", "mass": 1, "position": [0.3, 0.5]},)"),
        R"("gravity": [3, -10],)");
  };
  Simulation simulation(scene(0), options());
  simulation.advance_to(0.5);
  const double x = simulation.value("block.x");
  for (int edit = 1; edit <= 40; ++edit) {
    simulation.edit(scene(edit));
    simulation.advance_to(0.5 + edit / 100.0);
  }
  EXPECT_NEAR(simulation.value("block.x"), x, 1e-6);
  EXPECT_NEAR(simulation.value("block.contact_force"), 10, 1e-2);
}

TEST_P(LiveByMethod, ABodyPulledIntoTheGroundIsNotCrushed) {
  Simulation simulation(
      scene_with(R"({"type": "body", "id": "box", "mass": 1, "position": [0, 0.1], "shape": {"box": [0.2, 0.2]}},
                    {"type": "ground", "contact": {"friction": 0.5}})",
                 falling),
      options());
  simulation.grab(0, std::array{0.05, 0.1});
  simulation.drag(std::array{0.05, -5.0}, std::array{0.0, 0.0});
  simulation.advance_to(0.3);
  EXPECT_NEAR(simulation.value("box.y"), 0.1, 5e-3);
}

TEST(Live, ALinkDrawnInMidRunIsAsDrawnThenAndStaysSo) {
  const std::string ball = R"({"type": "particle", "id": "ball", "mass": 1, "position": [1, 0], "velocity": [1, 0]})",
                    rod = R"(, {"type": "rod", "id": "arm", "a": [0, 0], "b": "ball"})",
                    other = R"({"type": "particle", "id": "other", "mass": "m", "position": [5, 5]},)",
                    parameters = R"("parameters": {"m": 1},)";
  Simulation simulation(scene_with(ball), {.ledger = true});
  simulation.advance_to(2);
  simulation.edit(scene_with(ball + rod));
  simulation.advance_to(3);
  simulation.edit(scene_with(other + ball + rod, parameters));
  simulation.set("m", 2);
  simulation.advance_to(4);
  EXPECT_NEAR(simulation.value("arm.length"), 3, 1e-9);
  EXPECT_NEAR(simulation.value("ball.speed"), 0, 1e-9);
  EXPECT_EQ(simulation.value("other.x"), 5);
  EXPECT_NEAR(simulation.value("energy.error"), 0, 1e-9);
}

TEST(Live, PartsKeepTheirFuelAndTheirBreaksThroughRenamingAndReordering) {
  const auto parts = [](const std::string& name) {
    return formatted(R"({{"type": "particle", "id": "{0}", "mass": 1, "position": [1, 0]}},
        {{"type": "spring", "id": "tie", "a": [0, 0], "b": "{0}", "stiffness": 100, "break_force": 1}},
        {{"type": "rocket", "id": "motor", "on": "{0}", "thrust": 10, "direction": [1, 0], "fuel": 1, "exhaust_speed": 40}})",
                     name);
  };
  const std::string stop = R"("changes": [{"id": "once", "at": 0.5, "set": {"k": "k + 1"}}], "parameters": {"k": 1},)";
  const std::string weight = R"({"type": "particle", "id": "weight", "mass": "k"},)";
  Simulation whole(scene_with(weight + parts("ship"), stop)), edited(scene_with(weight + parts("ship"), stop));
  whole.advance_to(2);
  edited.advance_to(1);
  edited.edit(scene_with(R"({"type": "anchor"},)" + weight + parts("boat"), stop));
  EXPECT_THAT(edited.advance_to(2), testing::IsEmpty());
  EXPECT_NEAR(edited.value("motor.fuel"), 0.5, 1e-9);
  EXPECT_EQ(edited.value("tie.force"), 0);
  EXPECT_EQ(edited.value("weight.mass"), 2);
  EXPECT_NEAR(edited.value("boat.x"), whole.value("ship.x"), 1e-5);
}

TEST(Live, ARefusedEditOrSliderChangesNothing) {
  const auto scene = [](const std::string& mass, double length) {
    return scene_with(formatted(R"({{"type": "particle", "id": "bob", "mass": {}, "position": [1, 0]}},
                                     {{"type": "rod", "a": [0, 0], "b": "bob", "length": "L"}})",
                                mass),
                      falling + formatted(R"("parameters": {{"L": {}}}, "run": {{"tolerance": 1e-10}},)", length));
  };
  Simulation whole(scene("1", 1)), edited(scene("1", 1));
  whole.advance_to(1);
  edited.advance_to(0.3);
  EXPECT_THAT([&] { edited.edit(scene("-1", 1)); }, testing::ThrowsMessage<InputError>(HasSubstr("mass")));
  EXPECT_THAT([&] { edited.edit(scene("1", 2)); }, testing::ThrowsMessage<InputError>(HasSubstr("jump")));
  EXPECT_THROW(edited.grab(1, std::array{0.0, 0.0}), InputError);
  EXPECT_THROW(edited.grab(0, std::array{0.0}), InputError);
  edited.advance_to(1);
  EXPECT_NEAR(edited.value("bob.x"), whole.value("bob.x"), 1e-8);
}

TEST(Live, ARestoreBringsBackTheSceneAndItsParametersAndLetsGo) {
  const std::string parts = R"({"type": "particle", "id": "ball", "mass": 1})";
  Simulation simulation(scene_with(parts, R"("parameters": {"g": 1}, "gravity": [0, "-g"],)"));
  simulation.set("g", 4);
  simulation.grab(0, std::array{0.0, 0.0});
  const Snapshot snapshot = simulation.snapshot();
  simulation.advance_to(1);
  simulation.edit(scene_with(parts));
  simulation.restore(snapshot);
  simulation.advance_to(1);
  EXPECT_NEAR(simulation.value("ball.y"), -2, 1e-9);
}

TEST(Live, ANodeOfATiledSheetCanBeHeld) {
  Simulation simulation(
      scene_with(R"({"type": "lattice", "id": "sheet", "counts": [12, 12], "spacing": 0.1, "node_mass": 0.01,
                     "link": {"stiffness": 100, "damping": 0.05}, "neighbours": "diagonals"})"),
      {.step = 1e-3, .method = "verlet", .ledger = true});
  simulation.advance_to(0.1);
  simulation.grab(0, std::array{0.0, 0.0});
  simulation.drag(std::array{-0.1, -0.1}, std::array{0.0, 0.0});
  simulation.advance_to(0.2);
  EXPECT_NEAR(simulation.value("sheet_0_0.x"), -0.1, 0.02);
  EXPECT_LT(simulation.value("momentum.x"), 0);
}

}  // namespace
}  // namespace hooke
