#pragma once

#include <vector>

#include "analysis/statics/static_states.hpp"
#include "hooke/statics.hpp"

namespace hooke {

/// Continues the state until it is at a stable equilibrium, keeping its discrete states and rigid contacts up to date
/// on the way. Adds what breaks to `broken`. Throws `SolverError`, naming the parts, if it finds none.
void search_for_equilibrium(Dynamics& dynamics, const RelaxedStates& states, std::vector<Label>& broken,
                            const KeepGoing& progress);

}  // namespace hooke
