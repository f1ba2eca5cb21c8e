#pragma once

// Verlet, with its predicted velocity, is stable while no eigenvalue of M⁻¹·(K·h²/4 + C·h) reaches one.

#include <string>
#include <vector>

#include "solve/dynamics/dynamics.hpp"

namespace hooke {

struct Stability {
  double step = INFINITY;        ///< sure to be stable, by Gershgorin's circles, with every part as stiff as it can get
  double rate = 0;               ///< likewise a bound on the fastest frequency or rate of decay
  double state_step = INFINITY;  ///< what the scene's `states` allow
  std::string part;              ///< that does most to limit them
};

Stability find_stability(Dynamics& dynamics);

/// A step that resolves the fastest vibration well enough to pass over a kink in a spring's force.
inline double kink_step(const Stability& stability) { return 0.5 / stability.rate; }

/// The greatest of those eigenvalues, approached from below by power iteration. `mode` carries on from call to call.
double growth_measure(Dynamics& dynamics, double step, int iterations, std::vector<double>& mode);

}  // namespace hooke
