#pragma once

#include <span>
#include <vector>

#include "solve/dynamics/dynamics.hpp"

namespace hooke {

/// The error that each value may have in a step: the tolerance times how far it has ever been from its start, so that
/// neither the origin nor a steady drift matters. What barely moves is judged by the machine that it is part of, and
/// rounding sets the floor.
///
/// That alone would let a machine that has come far carry any error in its stiff links' forces. So the accelerations,
/// which are those forces, are held to the same rule: a step of h may err in a velocity by about h times what the
/// acceleration may, and in a position by h² times that.
class ErrorScale {
 public:
  /// The values at the start and then the accelerations there, and how far each has been from that.
  struct Memory {
    std::vector<double> origin, extents;
  };
  /// An empty memory is taken from the state.
  ErrorScale(Dynamics& dynamics, double tolerance, Memory memory = {});
  Memory take_memory() { return {std::move(origin_), std::move(extents_)}; }
  /// For a step from the state to `end`, by a method that resolves about `phase` radians in one at the default
  /// tolerance. A finer one shortens the steps by `shortening`, which is no sign of faster motion.
  void prepare(std::span<const double> end, double step, double phase, double shortening = 1);
  /// Counts the last prepared step's motion from now on.
  void accept() { extents_.swap(trial_extents_); }
  /// Undoes that, for a step that has been cut short: what it did beyond the cut never happened.
  void take_back() { extents_.swap(trial_extents_); }
  /// The greatest of the errors as a share of what is allowed; infinite if any is not finite.
  [[nodiscard]] double measure(const double* errors, bool with_ledger = true) const;
  /// The same, without noting the `worst`.
  [[nodiscard]] double greatest_share(const double* errors, bool with_ledger) const;
  /// The value that last failed a step: by its error, or by not being finite.
  [[nodiscard]] int worst() const { return worst_; }
  [[nodiscard]] double tolerance() const { return tolerance_; }

 private:
  struct Island {
    double travel = 0, speed = 0, acceleration = 0, reach = 0;
  };
  /// Consecutive coordinates of one island, with one lever: how far a unit of each moves the node's mass.
  struct Run {
    int first, last, island;
    double lever;
  };

  void recall(Memory memory);

  Dynamics& dynamics_;
  double tolerance_;
  std::vector<double> origin_, extents_, trial_extents_;
  std::vector<double> weights_;  ///< the inverse of what is allowed
  std::vector<Run> runs_;
  std::vector<Island> islands_;
  mutable int worst_ = 0;
};

}  // namespace hooke
