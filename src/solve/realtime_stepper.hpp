#pragma once

#include "solve/fixed_stepper.hpp"
#include "solve/implicit_stage.hpp"

namespace hooke {

/// TR-BDF2: a trapezoidal stage and a backward-difference one. It is of second order, damps only what the step cannot
/// resolve, and keeps the joints exactly.
///
/// Its first stage would throw back what strikes within the step, so an island with an impact takes one backward Euler
/// step instead. A step that gains energy or does not converge is taken again that way, and then in halves.
class RealtimeStepper final : public FixedStepper {
 public:
  RealtimeStepper(Dynamics& dynamics, double step, const Pace* pace);

  void restart(bool /*is_retuned*/) override {}
  void hand_over(Pace& pace) override;
  [[nodiscard]] bool is_coarse() const override { return true; }

 private:
  enum class Result : std::uint8_t { good, gained, failed };

  void advance(double end, double step) override;
  void foresee_impacts(double step);
  [[nodiscard]] bool has_closed(const RowIsland& island) const;
  /// Turns the islands that the step did not resolve to backward Euler, and tells whether there were any.
  bool calm_unresolved(double step);
  Result attempt(double end, double step);
  bool take_stages(double end, double step, Power& work);
  /// Per row, the power that its force takes from anchors and motors, times `duration`.
  void add_row_supply(const Pass<double>& pass, double duration, std::vector<double>& supply) const;
  [[nodiscard]] double supply_per_force(int row, const double* velocity) const;
  Result book(const Power& work);

  ImplicitStage stage_;
  std::vector<std::uint8_t> is_cautious_;  ///< per island: backward Euler
  std::vector<double> start_rates_, middle_, base_, weight_;
  std::vector<double> start_supply_, supply_;  ///< per row: what the quadrature has booked for it
  Energy start_energy_;
  double allowance_ = 0, gain_ = 0;
  int halvings_ = 0, easy_steps_ = 0;
};

}  // namespace hooke
