#pragma once

// What the fixed-step methods share. Their steps keep to the multiples of the step, and are split at breakpoints.
//
// Unilateral constraints and friction are time-stepped (Moreau 1988): each step solves for their impulses, which stop
// what they meet. An impact with restitution is located instead: the step is cut to arrive just before it.

#include <vector>

#include "solve/integrators/stepper.hpp"

namespace hooke {

/// How far a cubic stands off its chord at `share` of the way, given its rise and its slopes at the two ends.
inline double hermite_bulge(double share, double rise, double first_slope, double last_slope) {
  return share * (1 - share) * ((1 - share) * (first_slope - rise) + share * (rise - last_slope));
}

class FixedStepper : public Stepper {
 public:
  FixedStepper(Dynamics& dynamics, double step, const IntegratorState* saved);

  [[nodiscard]] double reach(double /*wanted*/) const override { return grid_time(grid_index() + 1); }
  void step(double limit, double wanted) override;
  /// Positions by cubic Hermite, the rest linearly.
  void interpolate(double time, std::vector<double>& values) override;
  [[nodiscard]] double* start_values() override { return start_.data(); }
  bool retake(double time) override;
  /// Records the impacts that the step has absorbed.
  void correct() override;
  void hand_over(IntegratorState& saved) override;
  [[nodiscard]] int pieces() const override { return 2; }
  [[nodiscard]] double fixed_step() const override { return step_; }

 protected:
  /// Takes the state, which is also in `start_`, to the time `end`, or less far if it must. It may be asked again.
  virtual void advance(double end, double step) = 0;
  /// The last `advance` stands.
  virtual void accept() {}
  /// The coordinates that contact may move, if those are few; else empty.
  [[nodiscard]] virtual std::span<const int> untiled() const { return {}; }
  /// The step before any subdivision, from which the bounds on work are reckoned.
  [[nodiscard]] virtual double nominal_step() const { return step_; }
  /// Puts the state into `start_`, just before an `advance`.
  virtual void keep_start() { start_ = state_.values; }
  /// Whether the last `advance` left every value within reason.
  [[nodiscard]] virtual bool is_finite() const;

  /// A time this near a multiple of the step is on it. After millions of steps, rounding is the greater part.
  [[nodiscard]] double slack() const { return tolerance::same_time * step_ + 1e-15 * state_.time; }
  /// Of the last multiple of the step that the state has reached.
  [[nodiscard]] double grid_index() const { return std::floor((state_.time - grid_.origin + slack()) / step_); }
  [[nodiscard]] double grid_time(double index) const { return grid_.origin + index * step_; }
  void change_step(double step);
  void interpolate_linearly(double time, std::vector<double>& values) const;
  /// Entries `first` up to `end` of what `interpolate` gives.
  void interpolate_range(double time, std::size_t first, std::size_t end, double* values) const;
  /// Throws if the state is not finite.
  void require_finite();
  /// A step that does not solve for the forces that states' rates read holds them at their first values. This makes
  /// that the trapezium rule, once it has ended.
  void correct_states(double step);
  /// Goes back to the start of the step, with the contacts of a shorter one.
  void gather_anew(double step);

  double step_, end_time_ = 0;
  std::vector<double> start_;
  std::vector<ConstraintState> start_rows_;
  bool had_impact_ = false;  ///< in the last step, so that its path has a kink

 private:
  void gather_contacts(double step);
  void wake_rows();
  void bounce(double step);
  [[nodiscard]] double time_to_bounce(double step);
  void advance_past_contacts(double end, double step);
  void go_back();
  void complete(double end, double step);
  void free_turning_points();
  void report(const std::vector<ConstraintState>& before, const std::vector<int>& impact_rows,
              std::vector<EventContext::Raised> found = {});
  [[nodiscard]] bool may_hit(double step);
  void separate_impacts(double step);
  /// Whether the step may be cut once more. A scene of many rows can afford fewer cuts.
  [[nodiscard]] bool can_split() const {
    const int rows = dynamics_.rows().size(), size = rows + dynamics_.dofs().count();
    return grid_.splits < std::max(24 - rows / 10, 200'000 / (size * size) - 4);
  }

  IntegratorState::Grid grid_;
  std::vector<double> predicted_;
  std::vector<double> closing_;   ///< as `closing_accelerations`, if anything may hit in this step
  std::vector<int> arriving_;     ///< the rows that are open and closing fast at its start
  std::vector<double> absorbed_;  ///< per row, the impulses of the impacts in it; empty if there were none
  std::vector<Contact> start_contacts_;
  std::size_t earlier_raised_ = 0;
};

}  // namespace hooke
