#pragma once

// Dormand and Prince's explicit Runge-Kutta pair of order 8(5,3), with dense output of order 7 (Hairer, Nørsett and
// Wanner, Solving Ordinary Differential Equations I, §II.10):
//
//     kᵢ = y′(t + cᵢ·h, y + h·Σ aᵢⱼ·kⱼ)          y₁ = y + h·Σ bᵢ·kᵢ
//
// The multipliers are solved for at every stage (index 1), and the constraints' drift is projected out after the step.

#include <array>

#include "base/zero_array.hpp"
#include "solve/integrators/adaptive/scheme.hpp"
#include "solve/integrators/adaptive/tiled_stages.hpp"

namespace hooke {

class Dop853 final : public Scheme {
 public:
  Dop853(Dynamics& dynamics, ErrorScale& scale, int threads = 1);

  void restart() override { has_next_rate_ = false; }
  /// The model has changed.
  void take_model() { tiled_ = TiledStages::create(dynamics_, threads_); }
  void begin(bool is_corrected) override;
  Estimate attempt(double step) override;
  void interpolate(double share, std::vector<double>& values) override;
  [[nodiscard]] double* start_values() override { return start_.data(); }
  void correct() override;
  [[nodiscard]] double fastest_rate() const override { return fastest_rate_; }
  /// How far the last step's accelerations changed, times the step, as a share of the size of the motion.
  [[nodiscard]] double bend();

  /// Null unless its stages are on the tuned path.
  [[nodiscard]] const TiledVerlet* tiles() const { return tiled_ ? &tiled_->tiles() : nullptr; }

 private:
  /// values = step·Σ Weights[Row][i]·(stage i's rates), added to the start unless `IsIncrement`.
  template <const auto& Weights, int Row, bool IsIncrement>
  void combine(std::span<double> values) const;
  /// The stages from `First` to before `Last`; false at one that is not finite.
  template <int First, int Last>
  bool find_stages();

  void find_fastest_rate();

  int threads_, tiled_steps_ = 0;
  std::unique_ptr<TiledStages> tiled_;  ///< if so, `rates_` and `stage_` are not used
  std::array<ZeroArray, 16> rates_;
  std::array<std::vector<double>, 7> dense_;
  ZeroArray start_, stage_, error_, third_error_;
  double time_ = 0, step_ = 0, fastest_rate_ = 0;
  bool has_next_rate_ = false, has_dense_ = false;
};

}  // namespace hooke
