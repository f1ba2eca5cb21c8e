#pragma once

#include <optional>

#include "solve/dynamics.hpp"

namespace hooke {

/// Outputs' values at one pass. For those that need forces, the dynamics have been evaluated there by the shared rule.
class OutputReader {
 public:
  OutputReader(const Dynamics& dynamics, const Pass<double>& pass);
  double read(const Output& output);

 private:
  const Energy& energy();
  [[nodiscard]] double angular_momentum() const;

  const Dynamics& dynamics_;
  Pass<double> pass_;
  std::optional<Energy> energy_;
};

}  // namespace hooke
