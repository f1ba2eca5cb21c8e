#pragma once

#include <functional>
#include <vector>

#include "solve/dynamics/dynamics.hpp"

// The scene's states at an equilibrium, where r(q, z) = 0. While the machine settles, each follows the pose by a step
// of backward Euler's method,
//
//     z = start + ∂r/∂v·(q − q as drawn) + time·r(q, z)
//
// A state that decays by itself has a long time, and so keeps its rate at zero. An integrator has a short one, and
// Newton's method on the settled machine then moves its start.

namespace hooke {

struct RelaxedStates {
  /// An integrator of a velocity moves with that coordinate, however slowly the machine settles.
  struct Carried {
    int slot, coordinate;
    double gain, drawn;
  };
  std::vector<double> start{}, times{};
  std::vector<Carried> carried{};

  /// The first two terms.
  [[nodiscard]] std::vector<double> base(const Dynamics& dynamics) const;

  /// Brings the state's z up to date with its pose.
  void follow(Dynamics& dynamics, const EvalContext<double>& context) const;
  /// Appends the stiffness −∂f/∂z·dz/dq.
  void add_stiffness(Dynamics& dynamics, const EvalContext<double>& context, std::vector<JacobianEntry>& entries) const;
};

/// Calls `settle` until the rates are zero, and warns of a state that acts on nothing and has no rest. Throws
/// `SolverError`.
void settle_states(Dynamics& dynamics, const std::function<void(const RelaxedStates&)>& settle,
                   std::vector<Diagnostic>& warnings);

}  // namespace hooke
