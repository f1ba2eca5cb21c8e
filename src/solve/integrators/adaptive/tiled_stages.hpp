#pragma once

// The stages of `Dop853` on the tuned path. Since q′ = v, a sum of the stages' rates needs only their accelerations, as
// in a Nyström method (Hairer, Nørsett and Wanner I, §II.14):
//
//     Σ wᵢ·vᵢ = (Σ wᵢ)·v₀ + h·Σ (Σ wᵢ·aᵢⱼ)·v′ⱼ
//
// That halves the memory that a stage reads, and the kernel forms it on the way to the links' forces.

#include <array>
#include <memory>
#include <span>

#include "solve/dynamics/dynamics.hpp"
#include "solve/integrators/tiled/tile_set.hpp"

namespace hooke {

class TiledStages {
 public:
  static constexpr int stage_count = 16;
  using Weights = std::array<double, stage_count>;

  /// Null unless the model is large, and has nothing but plain links, gravity and drag.
  static std::unique_ptr<TiledStages> create(Dynamics& dynamics, int threads);
  TiledStages(Dynamics& dynamics, std::unique_ptr<TiledVerlet> tiles);

  /// Takes the state as the start of a step.
  void begin();
  void swap(int first, int second);
  /// From the stage `first` to before `end`.
  void evaluate(int first, int end, double step);
  /// values = step·Σ weightᵢ·(stage i's rates), added to the start unless it `is_increment`.
  struct Sum {
    std::span<const double> weights;
    bool is_increment;
    std::span<double> values;
  };
  void combine(std::initializer_list<Sum> sums, double step);
  [[nodiscard]] const TiledVerlet& tiles() const { return *tiles_; }

 private:
  [[nodiscard]] tiled::Columns columns(int index) const;
  [[nodiscard]] tiled::Stage stage_of(std::span<const double> weights, double step) const;
  [[nodiscard]] tiled::Sweep sweep_of(std::span<double> values) const;

  Dynamics& dynamics_;
  std::unique_ptr<TiledVerlet> tiles_;
  tiled::TileSet& set_;
  tiled::AlignedArray memory_;  ///< the start's positions, and the stages' accelerations
  std::array<tiled::Columns, stage_count> accelerations_;
  std::array<Power, stage_count> powers_{};
  double time_ = 0;
  Power ledger_;  ///< at the start, in joules
};

}  // namespace hooke
