#pragma once

// Velocity Verlet (Swope, Andersen, Berens and Wilson 1982), with RATTLE for the constraints:
//
//     v½ = v + h/2·a          q₁ = q + h·v½          a₁ = f(q₁, v + 2·(v½ − v))/m          v₁ = v½ + h/2·a₁
//
// In space, a body drifts by its free motion, which takes the place of the gyroscopic torque.
// Dampers see the velocity predicted for the end of the step, which keeps the order at two. The linear links, and the
// nodes that have nothing else, go through the tiles.

#include <memory>
#include <optional>

#include "contact/particles/particle_contacts.hpp"
#include "solve/dynamics/stability.hpp"
#include "solve/integrators/fixed/fixed_stepper.hpp"
#include "solve/integrators/fixed/rattle.hpp"
#include "solve/integrators/tiled/tiled_verlet.hpp"

namespace hooke {

class VerletStepper final : public FixedStepper, private TiledSurroundings {
 public:
  /// Without a `step` it picks one. `is_tiled` is from `find_tiled_nodes`. With a `saved` may come the `tiles` of
  /// the same model, which between steps hold nothing else that it would use.
  VerletStepper(Dynamics& dynamics, std::optional<double> step, double until, std::vector<std::uint8_t> is_tiled,
                int threads, IntegratorState* saved, std::unique_ptr<TiledVerlet> tiles);

  void restart(bool is_recompiled) override;
  [[nodiscard]] double reach(double wanted) const override;
  void step(double limit, double wanted) override;
  double* interpolate_for(std::span<const Output> outputs, double time, std::vector<double>& values) override;
  [[nodiscard]] bool balances_only_at_ends() const override { return true; }
  void catch_up() override;
  void hand_over(IntegratorState& saved) override;
  std::unique_ptr<TiledVerlet> take_tiles() { return std::move(tiles_); }
  [[nodiscard]] std::optional<Resolution> resolution() const override;
  [[nodiscard]] int threads() const override { return tiles_ ? tiles_->threads() : 1; }
  [[nodiscard]] std::string simd() const override { return tiles_ ? tiles_->simd() : "none"; }

 private:
  /// What one step leaves for the next, besides the accelerations.
  struct Carried {
    std::vector<double> internal_rate;
    Power power;
  };

  /// It only drifts what the tiles do not move, so another try costs them nothing. `accept` does the rest.
  void advance(double end, double step) override;
  void accept() override;
  [[nodiscard]] std::span<const int> untiled() const override { return moved_; }
  void keep_start() override;
  [[nodiscard]] bool is_finite() const override;
  /// Calls `visit(first, end)` with each range of the state's values that the tiles do not move.
  template <class Visit>
  void for_each_untiled(Visit visit) const;
  void plan_steps(std::int64_t count, double end, double step);
  /// The first has drifted already.
  void take_steps();
  void drift(std::int64_t number);
  void show_outside(const Ahead& ahead) const;
  void begin_step(std::int64_t number, const Ahead& ahead) override;
  void correct_drift(std::int64_t number, const tiled::NodeArrays& nodes, const Ahead& ahead) override;
  /// Adds the particles' to the bodies' forces, and gives their power.
  double add_lasting_forces(const EvalContext<double>& context) const;
  void book_late_pushes();
  void report_particles();
  /// `touching` is as `ParticleContacts::save` gives it.
  void make_tiles(std::span<const double> touching);
  void end_step(std::int64_t number, const Outcome& outcome) override;
  void prime();
  void load_tiles();
  [[nodiscard]] TiledState tiled_state();
  void check_stability();
  [[nodiscard]] double fastest_spin() const;
  [[nodiscard]] double accurate_step(const Stability& stability) const;
  [[nodiscard]] int check_interval() const { return tiles_ ? 2048 : 128; }
  [[nodiscard]] bool can_leap() const;

  bool is_step_given_;
  double until_;
  int threads_;
  std::vector<std::uint8_t> is_tiled_;
  std::vector<std::int32_t> outside_;
  std::vector<int> moved_;  ///< the coordinates that the tiles do not move
  std::unique_ptr<TiledVerlet> tiles_;
  std::optional<particles::ParticleContacts> particles_;
  bool has_touched_ = false;                         ///< they have had a step
  std::vector<std::pair<int, double>> late_pushes_;  ///< coordinates and impulses
  double link_loss_ = 0;                             ///< J, to yield and breaks in the last step
  Rattle rattle_;

  ZeroArray acceleration_;  ///< per coordinate
  Carried carried_;
  bool is_check_hastened_ = false;
  bool is_primed_ = false;
  /// The tiles hold the state as it is, and its accelerations, which `acceleration_` then lacks.
  bool is_in_tiles_ = false;
  bool are_tiles_finite_ = false;
  bool is_behind_ = false;    ///< the state lacks what the tiles have done
  ZeroArray few_values_;      ///< a state in which only what some outputs need is written
  std::vector<double> half_;  ///< the velocity in mid-step, per entry of `moved_`
  /// Of the `take_steps` under way.
  double first_index_ = 0, last_time_ = 0, length_ = 0;
  std::int64_t count_ = 0;

  IntegratorState::StabilityCheck check_;
  GroundReactions reactions_;
};

}  // namespace hooke
