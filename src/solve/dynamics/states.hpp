#pragma once

#include <span>
#include <vector>

#include "numeric/eigenproblem.hpp"
#include "solve/dynamics/dynamics.hpp"

// The scene's own states, z′ = r(t, q, v, z), for the methods that are implicit in them.

namespace hooke {

/// ∂r/∂z, by columns.
Columns state_slopes(const Model& model, const EvalContext<double>& context);

/// Solves z = base + times·r by Newton's method, for the rest of the context as it is. `states` is the context's z.
void solve_states(const Model& model, const EvalContext<double>& context, double* states, const double* base,
                  std::span<const double> times);

/// How much of a state's rate may be rounding.
double rate_noise(const Dynamics& dynamics, const EvalContext<double>& context, int slot);

/// How the states and the motion act on each other.
struct StateCoupling {
  /// It reloads the differentiator.
  void take(Dynamics& dynamics, const EvalContext<double>& context);
  /// The fastest rate at which they can make anything change, roughly.
  [[nodiscard]] double fastest_rate(const Model& model, const double* mass) const;

  Columns by_states;                     ///< ∂r/∂z
  std::vector<JacobianEntry> by_motion;  ///< −∂r/∂q and −∂r/∂v, with a row for each state
  Columns forces;                        ///< ∂f/∂z, per state and coordinate
};

}  // namespace hooke
