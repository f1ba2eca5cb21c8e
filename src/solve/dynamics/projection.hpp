#pragma once

// Projections of a state onto its constraints, each by the least change in the metric of the masses (Hairer and Wanner,
// Solving Ordinary Differential Equations II, §VII.2):
//
//     M·δ = Gᵀ·λ          G·δ + gap = 0, or G·δ + rate = 0

#include <span>

#include "solve/dynamics/dynamics.hpp"

namespace hooke {

/// Gaps smaller than this may be rounding.
double gap_noise(const ConstraintRows& rows, const EvalContext<double>& context, int row);
/// The greatest gap at which a unilateral constraint counts as closed.
inline double closed_gap(const ConstraintRows& rows, const EvalContext<double>& context, int row) {
  return tolerance::closed_gap * rows[row].length + 200 * gap_noise(rows, context, row);
}
/// Rates smaller than this may be rounding.
double rate_noise(const ConstraintRows& rows, const EvalContext<double>& context, int row);
/// A rate below this is none, even after a solve has magnified the rounding.
inline double least_rate(const ConstraintRows& rows, const EvalContext<double>& context, int row) {
  return 1e3 * rate_noise(rows, context, row);
}

/// Per row, the part of its present gap that a step of this share of a whole one leaves open. Closing all of it in a
/// short step would take a great speed.
std::vector<double> allowed_gaps_for(const ConstraintRows& rows, double share);

struct Violation {
  double size = 0;  ///< the worst gap, as a share of its `Constraint::scale`
  int row = -1;
};
/// Of the joints' rows as last updated.
Violation worst_violation(const Dynamics& dynamics);

/// Closes the gaps and stops the rates of the active constraints.
void project_onto_active(Dynamics& dynamics, double time, double* values);

/// Moves the positions until the bilateral constraints hold and no unilateral one is overrun.
void project_positions(Dynamics& dynamics, double time, double* values);

struct VelocityProjection {
  std::vector<BoundedRow> impulses;  ///< over the whole step
  ConstraintSolution change;         ///< of the velocities
};
/// Ends a step in which the constraints have given the impulses `applied`: makes the rates agree with the closed
/// constraints, by impulses whose totals keep within their bounds. Sets the constraints' states from those. With
/// `keeps_bounded`, the impulses of contacts, strings and friction stay as applied.
VelocityProjection project_velocities(Dynamics& dynamics, double step, std::span<const BoundedRow> applied,
                                      bool keeps_bounded = false);

}  // namespace hooke
