#pragma once

// The dynamics with nothing moving, the anchors included.

#include <vector>

#include "analysis/statics/static_states.hpp"
#include "solve/dynamics/dynamics.hpp"

namespace hooke {

inline EvalContext<double> static_context(Dynamics& dynamics) {
  return dynamics.forces().static_context(dynamics.state.time, dynamics.state.values.data());
}

/// Updates the rows, and sets the context's `force` and `contact_force` for these multipliers.
void static_forces(Dynamics& dynamics, const Evaluation& evaluation);

/// The same with the state's multipliers, redundant constraints sharing their load. Gives those shares.
std::vector<double> shared_static_forces(Dynamics& dynamics, const EvalContext<double>& context);

/// K and C, with the constraints' geometric stiffness under the state's multipliers.
struct StaticJacobian {
  /// The rigid contacts' geometric stiffness may be left out; their entries are then zero.
  void take(Dynamics& dynamics, const EvalContext<double>& context, bool with_contacts = true,
            const RelaxedStates& states = {});

  std::vector<JacobianEntry> entries;
  bool is_skew = false;  ///< some force has no potential, such as a thrust that turns with its body
};

/// Per coordinate, the sum of the sizes of the forces on it.
std::vector<double> gross_forces(Dynamics& dynamics, const EvalContext<double>& context);

/// Per coordinate, the largest of its node's `stiffness`es, an angle's being converted by its lever.
std::vector<double> by_node(const Model& model, const std::vector<double>& stiffness);

/// The square of the rate at which forces of these sizes would move the whole scene by its own size.
double load_rate(const Model& model, const EvalContext<double>& context, const std::vector<double>& gross);

/// The greatest entry of a per-coordinate `move`, in the scene's size or in radians.
double relative_size(const Model& model, const std::vector<double>& move);

}  // namespace hooke
