#pragma once

#include <array>

#include "solve/scheme.hpp"

namespace hooke {

/// Explicit, of order 8. Joints' forces are solved for at every stage, and their drift projected out after the step.
class Dop853 final : public Scheme {
 public:
  Dop853(Dynamics& dynamics, ErrorScale& scale);

  void restart() override { has_next_rate_ = false; }
  void begin(bool is_corrected) override;
  Verdict attempt(double step) override;
  void interpolate(double share, std::vector<double>& values) override;
  void correct() override;
  [[nodiscard]] double fastest_rate() const override { return fastest_rate_; }

 private:
  /// values = Σ factor·weights[i]·(stage i's rates), added to `base` unless that is null.
  void combine(const double* weights, int count, double factor, const double* base, std::vector<double>& values) const;
  bool find_stage(int stage, std::vector<double>& values);

  std::array<std::vector<double>, 16> rates_;
  std::array<std::vector<double>, 7> dense_;
  std::vector<double> start_, stage_, error_;
  double time_ = 0, step_ = 0, fastest_rate_ = 0;
  bool has_next_rate_ = false, has_dense_ = false;
};

}  // namespace hooke
