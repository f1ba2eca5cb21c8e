#pragma once

// The active set of the event-driven methods. Each constraint keeps its status through a step, and a zero-crossing
// function tells when it cannot: λ of an active unilateral constraint, the gap of an inactive one, `sticking` − |λ| of
// friction that sticks, and the rate of friction that slides.

#include <optional>
#include <vector>

#include "solve/dynamics/dynamics.hpp"

namespace hooke {

/// States those functions. The rows have been updated at the events' context, and its multipliers found.
void check_constraints(Dynamics& dynamics, EventContext& events);

/// Makes friction stick where its sliding has just come to a stop. To be called before anything jumps.
void catch_stopped_rows(Dynamics& dynamics);

/// Gives every constraint the status that it is to keep from now on.
void choose_statuses(Dynamics& dynamics);

/// Stops the constraints that are opening so slowly that they would close again at once, as a rocking block's do
/// without end. Gives the energy that is lost, if there were any.
std::optional<double> catch_hops(Dynamics& dynamics);

/// Whether the statuses have a solution. With friction at rigid contacts there may be none (Painlevé's paradox).
bool are_statuses_consistent(Dynamics& dynamics);

/// After each step: notes the way that the located contacts slide and, if it `may_drop`, drops those that have parted.
/// Tells whether the rows have changed.
bool follow_contacts(Dynamics& dynamics, bool may_drop);

/// Adds `taut`, `slack`, `stick` and `slip` for what changed since `before`. The `impact_rows` were taut for an
/// instant.
void report_statuses(const Dynamics& dynamics, const std::vector<ConstraintState>& before,
                     const std::vector<int>& impact_rows, std::vector<EventContext::Raised>& raised);

}  // namespace hooke
