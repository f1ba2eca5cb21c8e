#pragma once

// TR-BDF2 (Bank and others 1985; Hosea and Shampine 1996), with γ = 2 − √2: a trapezoidal stage and a backward
// difference,
//
//     y_γ = y + γ·h/2·(y′ + y′_γ)          y₁ = y + (y_γ − y)/(γ·(2 − γ)) + γ·h/2·y₁′
//
// It is of second order and L-stable, and keeps the joints exactly. The first stage would throw back what hits
// something within the step, so an island with an impact takes one backward Euler step instead. A step that gains
// energy or does not converge is taken again that way, and then in halves.

#include "solve/integrators/fixed/fixed_stepper.hpp"
#include "solve/integrators/fixed/implicit_stage.hpp"
#include "solve/integrators/fixed/subdivision.hpp"

namespace hooke {

class RealtimeStepper final : public FixedStepper {
 public:
  /// It halves `step` while that would damp motion that holds real energy, as far as it would a step of `subdivided`.
  RealtimeStepper(Dynamics& dynamics, double step, std::optional<double> subdivided, const IntegratorState* saved);

  void restart(bool /*is_recompiled*/) override {}
  void hand_over(IntegratorState& saved) override;
  [[nodiscard]] std::optional<Resolution> resolution() const override;
  [[nodiscard]] bool is_coarse() const override { return true; }

 private:
  enum class Result : std::uint8_t { good, gained, failed };

  void advance(double end, double step) override;
  void foresee_impacts(double step);
  [[nodiscard]] bool has_closed(const Island& island) const;
  /// Turns the islands that the step did not resolve to backward Euler, and tells whether there were any.
  bool damp_unresolved(double step);
  Result attempt(double end, double step, bool keeps_bounded);
  void turn_free_bodies(double step);
  bool take_stages(double end, double step, Power& work);
  /// Per row, the power that its force takes from anchors and motors, and that its friction loses, times `duration`.
  void add_row_work(const Evaluation& at, double duration, std::vector<Power>& work) const;
  [[nodiscard]] double supply_per_force(int row, const double* velocity) const;
  /// Halves the step if the last attempt calls for it, and tells whether it did.
  bool refine(double step);
  [[nodiscard]] double states_loss(double step);
  void require_followed_states(double step);
  void accept() override;
  [[noreturn]] void give_up(double end);
  [[nodiscard]] double shortest_step() const;
  /// Whether these steps stand in for error control, in a scene so small that it can afford to keep the ledger closely.
  [[nodiscard]] bool is_strict() const {
    constexpr int most_coordinates = 48;
    return subdivided_ > whole_step_ && dynamics_.dofs().count() <= most_coordinates;
  }
  [[nodiscard]] double nominal_step() const override { return subdivided_; }
  Result account(const Power& work, double impact_loss);

  ImplicitStage stage_;
  double whole_step_, subdivided_;
  std::optional<Subdivision> subdivision_;
  double loss_ = 0;         ///< of the last attempt, as `Subdivision` gives it
  double unexplained_ = 0;  ///< its loss beyond the ledger's, likewise as a share of what is allowed
  int smooth_steps_ = 0, crawling_steps_ = 0;
  std::vector<std::uint8_t> has_impact_;  ///< per island
  std::vector<std::uint8_t> is_euler_;    ///< per island: backward Euler
  std::vector<double> start_rates_, middle_, base_, weight_;
  std::vector<double> start_row_rates_;
  std::vector<Power> start_row_power_, row_work_;  ///< per row: what the quadrature has counted for it
  Energy start_energy_;
  double allowance_ = 0, gain_ = 0;
  int halvings_ = 0, easy_steps_ = 0;
};

}  // namespace hooke
