#pragma once

#include <vector>

#include "analysis/linear/quadratic_eigenproblem.hpp"
#include "analysis/linear/small_motions.hpp"
#include "solve/dynamics/states.hpp"

// The states that both follow the motion and act on it. On shapes Φ of unit modal mass,
//
//     η″ + C·η′ + K·η = B·z          z′ = P·η + Q·η′ + S·η″ + R·z
//
// is a system of first order, whose eigenvalues are the roots.

namespace hooke {

class StateLoop {
 public:
  /// Throws `InputError` for a loop that has no place in those equations.
  StateLoop(StaticSolution& equilibrium, const SmallMotions& system);

  [[nodiscard]] bool exists() const { return !slots_.empty(); }
  /// Those of the states that are not in it, such as a filter on an output.
  [[nodiscard]] std::vector<std::complex<double>> other_roots() const;
  /// Per state in the loop, and coordinate.
  [[nodiscard]] Columns forces() const;
  /// The free motions and the vibrations, from the lowest up, and then the real roots. Empty if the iteration fails.
  [[nodiscard]] std::vector<QuadraticMode> modes(const Columns& shapes, const Columns& stiffness,
                                                 const Columns& damping) const;

 private:
  [[nodiscard]] Columns first_order(const Columns& shapes, const Columns& stiffness, const Columns& damping) const;

  StaticSolution& equilibrium_;
  const SmallMotions& system_;
  StateCoupling coupling_;
  std::vector<int> slots_;
  std::vector<Output> rates_;
};

}  // namespace hooke
