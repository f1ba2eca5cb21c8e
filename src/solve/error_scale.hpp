#pragma once

#include <span>
#include <vector>

#include "solve/dynamics.hpp"

namespace hooke {

/// The error that each value may have in a step: the tolerance times how far it has ever been from its start, so that
/// neither the origin nor a steady drift matters. What barely moves is judged by the machine that it is part of, and
/// rounding sets the floor.
class ErrorScale {
 public:
  ErrorScale(Dynamics& dynamics, double tolerance);

  /// Trades the values at the start, and how far each has been from there, for others.
  void exchange(std::vector<double>& origin, std::vector<double>& extents) {
    origin_.swap(origin);
    extents_.swap(extents);
  }
  /// For a step from the state to `end`.
  void prepare(std::span<const double> end, double step);
  /// Counts the last prepared step's motion from now on.
  void accept() { extents_ = trial_extents_; }
  /// The greatest of the errors as a share of what is allowed; infinite if any is not finite.
  [[nodiscard]] double measure(const double* errors, bool with_ledger = true) const;
  /// The value that last failed a step: by its error, or by not being finite.
  [[nodiscard]] int worst() const { return worst_; }
  [[nodiscard]] double tolerance() const { return tolerance_; }

 private:
  struct Island {
    double travel = 0, speed = 0, reach = 0;
  };
  /// Consecutive coordinates of one island, with one lever: how far a unit of each moves the node's mass.
  struct Run {
    int first, last, island;
    double lever;
  };

  Dynamics& dynamics_;
  double tolerance_;
  std::vector<double> origin_, extents_, trial_extents_;
  std::vector<double> weights_;  ///< the inverse of what is allowed
  std::vector<Run> runs_;
  std::vector<Island> islands_;
  mutable int worst_ = 0;
};

}  // namespace hooke
