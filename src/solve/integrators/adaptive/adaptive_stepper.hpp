#pragma once

// Step-size control, and the choice between the explicit and the implicit scheme. A step is accepted if its estimated
// error is within what `ErrorScale` allows. The explicit scheme is given up when h·|λ| of its fastest rate λ keeps
// near its limit of stability (Hairer and Wanner, Solving Ordinary Differential Equations II, §IV.2).

#include <memory>

#include "solve/formulas/formula_search.hpp"
#include "solve/integrators/adaptive/dop853.hpp"
#include "solve/integrators/adaptive/radau.hpp"
#include "solve/integrators/stepper.hpp"

namespace hooke {

class AdaptiveStepper final : public Stepper {
 public:
  enum class Choice : std::uint8_t { automatic, dop853, radau };
  AdaptiveStepper(Dynamics& dynamics, Choice choice, double tolerance, bool is_tolerance_given, double until,
                  int threads, IntegratorState* saved);

  void restart(bool is_recompiled) override;
  [[nodiscard]] double reach(double /*wanted*/) const override { return state_.time + stretch * next_step_; }
  void step(double limit, double wanted) override;
  void interpolate(double time, std::vector<double>& values) override;
  [[nodiscard]] double* start_values() override { return is_sliver_ ? state_.values.data() : scheme_->start_values(); }
  void cut() override;
  void correct() override;
  [[nodiscard]] int threads() const override { return tiles() != nullptr ? tiles()->threads() : 1; }
  [[nodiscard]] std::string simd() const override { return tiles() != nullptr ? tiles()->simd() : "none"; }
  void hand_over(IntegratorState& saved) override;
  [[nodiscard]] int pieces() const override { return scheme_ == radau_.get() ? 3 : 6; }

 private:
  [[nodiscard]] const TiledVerlet* tiles() const { return dop853_ ? dop853_->tiles() : nullptr; }
  /// A step may grow this much to land on a limit.
  static constexpr double stretch = 1.05;

  void use(bool is_implicit);
  [[nodiscard]] bool is_held_by_rounding(double steps_left);
  void weigh_methods();
  [[nodiscard]] bool keeps_redundant_rows(double time);
  [[noreturn]] void give_up();
  void check_progress();
  [[nodiscard]] double hidden_pulse(double end);
  [[nodiscard]] Scheme::Estimate allow_for_kinks(Scheme::Estimate estimate);

  Choice choice_;
  int threads_;
  double until_;
  bool is_tolerance_given_;
  ErrorScale scale_;
  FormulaSearch formulas_;
  std::vector<double> probe_;
  std::optional<double> kink_step_;
  std::unique_ptr<Dop853> dop853_;
  std::unique_ptr<Radau> radau_;
  Scheme* scheme_ = nullptr;
  double step_ = 0, next_step_;
  bool is_sliver_ = false;  ///< the last step was too short to integrate

  IntegratorState::Switching switching_;
  std::vector<Constraint> starting_rows_;
};

}  // namespace hooke
