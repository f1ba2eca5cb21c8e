#pragma once

#include <vector>

#include "solve/dynamics.hpp"

namespace hooke {

/// An impulse counts against a `break_force` as if it were spread over this many seconds.
inline constexpr double shock_duration = 1e-3;

struct ImpactOutcome {
  bool has_struck = false;
  double dissipated = 0, supplied = 0;
  std::vector<int> struck_rows{};
};

/// Whether a string has snapped taut only a moment ago. It is then being pressed, and would rattle without end if it
/// bounced again, or if a hair's breadth counted as slack.
bool is_pressed(const Dynamics& dynamics, int row);
/// The greatest gap at which a limit counts as closed.
double closed_gap(const Dynamics& dynamics, int row);

/// Whether a fixed step is cut to meet this row's impact. In a crowd, what does not bounce is left to the step itself.
bool takes_impact_apart(const Rows& rows, int index);

/// Makes the velocities agree with the rows at once. Limits that are closed, or will be within `lead` seconds, rebound
/// by their restitution. Those that bounce are taken a round at a time, so that an impact travels down a row of balls.
/// A joint that the shock breaks is added to `happenings`, and takes no part.
ImpactOutcome resolve_impacts(Dynamics& dynamics, double lead, double slow_speed,
                              std::vector<Review::Happening>& happenings);

}  // namespace hooke
