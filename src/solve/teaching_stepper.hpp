#pragma once

#include <array>

#include "solve/fixed_stepper.hpp"
#include "solve/rattle.hpp"

namespace hooke {

/// Forward Euler and the classical Runge-Kutta method, as the textbooks have them, with projection onto the rows.
class TeachingStepper final : public FixedStepper {
 public:
  TeachingStepper(Dynamics& dynamics, double step, bool is_euler, const Pace* pace)
      : FixedStepper(dynamics, step, pace), is_euler_(is_euler), rattle_(dynamics) {}

  void restart(bool /*is_retuned*/) override {}
  void interpolate(double time, std::vector<double>& values) override;

 private:
  void advance(double end, double step) override;
  void find_stage(int stage, double time, double lead);

  bool is_euler_;
  Rattle rattle_;
  std::array<std::vector<double>, 4> rates_, row_forces_;
  std::vector<double> stage_, last_rates_;
};

}  // namespace hooke
