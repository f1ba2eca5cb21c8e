#pragma once

// Ways to put a state back on its joints, each by the least change in the metric of the masses.

#include <span>

#include "solve/dynamics.hpp"

namespace hooke {

/// Gaps smaller than this may be rounding.
double gap_noise(const Dynamics& dynamics, const Pass<double>& pass, int row);
/// Likewise for rates.
double rate_noise(const Dynamics& dynamics, const Pass<double>& pass, int row);

/// Per row, the part of its present gap that a step of this share of a whole one leaves open. Closing all of it in a
/// short step would take a great speed.
std::vector<double> forgiven_gaps(const Rows& rows, double share);

struct Misfit {
  double size = 0;  ///< the worst gap, as a share of the scene's size or in radians
  int row = -1;
};
/// Of the rows as described: equalities that are off, and limits that are overrun.
Misfit worst_misfit(const Dynamics& dynamics);

/// Closes the gaps and stops the rates of the rows that are held.
void hold(Dynamics& dynamics, double time, double* values);

/// Moves the positions until the equalities hold and no limit is overrun.
void separate(Dynamics& dynamics, double time, double* values);

/// Ends a step in which the rows have given the impulses `applied`: makes the rates agree with the rows that are
/// closed, by impulses whose totals keep within the rows' bounds. Leaves those totals in `Dynamics::demands`, the
/// change of velocity in `Dynamics::scratch`, and the rows' new statuses in the state.
void settle_velocities(Dynamics& dynamics, double step, std::span<const Demand> applied);

}  // namespace hooke
