#include "machines/random_machine.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "machines/machine_checks.hpp"

namespace hooke {
namespace {

std::vector<std::string> outputs_of(const RandomMachine& machine) {
  std::vector<std::string> outputs = ledger_outputs;
  for (const RandomMachine::Disc& node : machine.nodes)
    outputs.insert(outputs.end(), {node.id + ".x", node.id + ".y", node.id + ".angle", node.id + ".contact_force"});
  for (const RandomMachine::Tie& tie : machine.ties)
    outputs.insert(outputs.end(), {tie.id + ".length", tie.id + ".force"});
  return outputs;
}

/// How far the node's centre, or its deepest corner, is from being its radius above the ground.
double depth_of(const RandomMachine& machine, const RandomMachine::Disc& node, const Results& results) {
  const auto &xs = results.column(node.id + ".x"), &ys = results.column(node.id + ".y"),
             &angles = results.column(node.id + ".angle");
  double deepest = -INFINITY;
  for (std::size_t row = 0; row < xs.size(); ++row) {
    const double cosine = std::cos(angles[row]), sine = std::sin(angles[row]);
    deepest = std::max(deepest, machine.ground_at(xs[row]) + node.radius - ys[row]);
    for (const auto& [x, y] : node.corners)
      deepest =
          std::max(deepest, machine.ground_at(xs[row] + cosine * x - sine * y) - (ys[row] + sine * x + cosine * y));
  }
  return deepest;
}

void check(const RandomMachine& machine, const std::string& method) {
  const Results results = run_scene(machine.json, {.method = method, .record = outputs_of(machine)});
  ASSERT_EQ(results.times.back(), 1.2);
  for (const std::string& output : outputs_of(machine))
    for (const double value : results.column(output)) ASSERT_TRUE(std::isfinite(value)) << output;
  for (const RandomMachine::Disc& node : machine.nodes)
    EXPECT_LT(depth_of(machine, node, results), 5e-3) << node.id << " is in the ground";
  for (const RandomMachine::Tie& tie : machine.ties) {
    EXPECT_LT(results.max(tie.id + ".length"), tie.length * (1 + 1e-4)) << tie.id << " stretches";
    EXPECT_GT(results.min(tie.id + ".length"), tie.is_string ? 0 : tie.length * (1 - 1e-4)) << tie.id << " shrinks";
  }
  check_energy(results, method, machine.mass, machine.is_powered);
}

class RandomMachines : public testing::TestWithParam<const char*> {};

TEST_P(RandomMachines, StayFiniteAboveGroundAndWholeAndGainNoEnergy) {
  for_each_machine(24, [](std::uint32_t seed) {
    const RandomMachine machine(seed);
    keep_scene(seed, machine.json);
    check(machine, GetParam());
  });
}

TEST_P(RandomMachines, APointThatIsDrivenUnderABodyStaysAboveGround) {
  for (const std::uint32_t seed : {466, 1411}) check(RandomMachine(seed), GetParam());
}

TEST_P(RandomMachines, FrictionThatStopsDoesNotWedgeAMachineNearALock) { check(RandomMachine(1448), GetParam()); }

TEST(RealtimeMachines, AGramThatCarriesAHeavyLoadOnAStiffLinkGainsNoEnergy) { check(RandomMachine(192), "realtime"); }

TEST_P(RandomMachines, AJamThatFixedStepsCannotFollowIsReported) {
  const Results results = run_scene(RandomMachine(752).json, {.method = GetParam(), .record = {"energy.error"}});
  // The machine is chaotic, so whether it jams depends on the mathematical library's last digits.
  if (results.max_abs("energy.error") <= 500) GTEST_SKIP() << "The machine has not jammed.";
  EXPECT_TRUE(std::any_of(results.warnings.begin(), results.warnings.end(), [](const Diagnostic& warning) {
    return warning.message.find("energy in play") != std::string::npos;
  }));
}

INSTANTIATE_TEST_SUITE_P(Methods, RandomMachines, testing::Values("realtime", "auto"),
                         [](const auto& run) { return run.param; });

}  // namespace
}  // namespace hooke
