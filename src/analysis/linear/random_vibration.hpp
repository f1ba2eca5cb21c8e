#pragma once

#include "analysis/linear/harmonic.hpp"

// The response to a stationary random input of one-sided density S(f):
//
//     rms² = ∫ |H(f)|²·S(f)·df
//
// by Gauss and Kronrod's adaptive rule (Piessens and others 1983), on intervals that close in on each mode.

namespace hooke {

/// Fills in the frequencies, and the curves, which are named already. Throws `SolverError`.
void integrate_random_response(StaticSolution& equilibrium, HarmonicResponse& harmonic, const KeepGoing& progress,
                               RandomResponse& response);

}  // namespace hooke
