#pragma once

#include <string>
#include <vector>

#include "hooke/simulation.hpp"
#include "solve/run/sampler.hpp"

namespace hooke {

/// The time integrals of some outputs and of their squares, taken over the steps' interpolants.
class Averager {
 public:
  struct Integrals {
    std::vector<double> first_values, sums, squares;
    double duration = 0;
  };

  Averager(Sampler& sampler, std::vector<Output> outputs, std::vector<std::string> names);
  /// Goes on from these.
  Averager(Sampler& sampler, std::vector<Output> outputs, std::vector<std::string> names, Integrals integrals);

  /// Integrates from `start` to `end`, which lie in the last step, cut into `pieces`.
  void add(double start, double end, int pieces);
  /// An impact has raised an output from `plain` to `nominal` for that long.
  void add_impact(std::size_t output, double plain, double nominal, double duration) {
    integrals_.sums[output] += duration * (nominal - plain);
    integrals_.squares[output] += duration * (nominal - plain) * (nominal - plain);
  }
  /// The integral of |t|^−order diverges from order 1 up, and that of its square from 1/2.
  void add(const Sampler::Pole& pole) {
    constexpr double margin = 0.97;
    double& sum = integrals_.sums[pole.output];
    if (pole.order > margin && std::isfinite(sum)) sum = pole.sign * INFINITY;
    if (pole.order > margin / 2) integrals_.squares[pole.output] = INFINITY;
  }
  [[nodiscard]] std::vector<Average> averages() const;
  [[nodiscard]] const Integrals& integrals() const { return integrals_; }

 private:
  Sampler& sampler_;
  std::vector<Output> outputs_;
  std::vector<std::string> names_;
  std::vector<double> values_;
  Integrals integrals_;
};

}  // namespace hooke
