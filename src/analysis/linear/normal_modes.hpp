#pragma once

#include <vector>

#include "analysis/linear/small_motions.hpp"
#include "hooke/modes.hpp"

namespace hooke {

struct NormalMode {
  Mode mode;                  ///< without its shapes
  std::vector<double> shape;  ///< per coordinate, scaled as `Mode` says
  double rate = 0;            ///< rad/s, undamped
  bool is_unstable = false;
};

/// The lowest `count` modes, or all if there are fewer. The real roots of a loop through the scene's states come last.
/// Throws `SolverError`.
std::vector<NormalMode> find_normal_modes(StaticSolution& equilibrium, const SmallMotions& system, int count,
                                          const KeepGoing& progress);

/// Per active row, its force in a mode.
std::vector<double> modal_multipliers(const SmallMotions& system, const NormalMode& normal_mode);

}  // namespace hooke
