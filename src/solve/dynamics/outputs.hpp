#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solve/dynamics/dynamics.hpp"

namespace hooke {

/// Outputs' values at one evaluation. Those that need forces need one by `ActiveSet::shared`.
class OutputReader {
 public:
  OutputReader(const Dynamics& dynamics, const Evaluation& evaluation);
  double read(const Output& output);
  /// The inputs of an expression.
  std::vector<double> read(std::span<const Output> outputs);

 private:
  const Energy& energy();
  [[nodiscard]] double centre_of_mass(const Output& output) const;
  [[nodiscard]] double angular_momentum(int axis) const;

  const Dynamics& dynamics_;
  EvalContext<double> context_;
  const double* multipliers_;
  std::optional<Energy> energy_;
};

}  // namespace hooke
