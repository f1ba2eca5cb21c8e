#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solve/dynamics/dynamics.hpp"

namespace hooke {

/// What a stepper has learnt of the run, and hands to its successor at a restart. Each method uses its own part.
struct IntegratorState {
  double step = 0;  ///< the fixed one, or the next to try

  std::vector<double> origin{}, extents{};  ///< of `ErrorScale`
  /// Of `AdaptiveStepper`: the scheme in use, and the evidence for the other.
  struct Switching {
    bool is_implicit = false;
    int evidence = 0, patience = 0, steps_with_scheme = 0;
    int forced_steps = 0;  ///< since the last of an ordinary length
    std::int64_t idle_steps = 0, idle_patience = 0;
    double explicit_step = 0;  ///< when the explicit scheme was given up
    double checked_time = 0;   ///< when the run's progress was last checked
  } switching{};

  /// Of `FixedStepper`.
  struct Grid {
    double origin = 0;
    int splits = 0;                    ///< since the last multiple of the step
    std::int64_t iterative_until = 0;  ///< the step at which heaps are tried by the active-set solver again
  } grid{};

  int halvings = 0, easy_steps = 0;  ///< of `RealtimeStepper`

  /// Of `VerletStepper`.
  struct StabilityCheck {
    std::int64_t next_step = 0, contacts = 0;
    std::vector<double> fastest_mode{};
  } check{};
  GroundReactions reactions{};  ///< and of `HeapStepper`

  std::vector<double> heap{};       ///< as `Heap::save` gives it; empty unless that is in use
  std::vector<double> particles{};  ///< as `ParticleContacts::save` gives it
};

struct TimedEvent : EventContext::Raised {
  double time;
};

/// A method of integration. It advances the dynamics' state, and can then give any instant of that step.
/// One that is made with an `IntegratorState` goes on from a restart point, and leaves the state as it finds it.
class Stepper {
 public:
  explicit Stepper(Dynamics& dynamics) : dynamics_(dynamics), state_(dynamics.state) {}
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  /// A continuous or discrete state has jumped; or, with `is_recompiled`, the model has changed.
  virtual void restart(bool is_recompiled) = 0;
  /// The next step ends no later than this. Nothing before `wanted` is going to be looked at.
  [[nodiscard]] virtual double reach(double wanted) const = 0;
  /// Steps to `limit` or short of it.
  virtual void step(double limit, double wanted) = 0;
  virtual void interpolate(double time, std::vector<double>& values) = 0;
  /// The same, into `values` or an array of its own, which it returns. What `outputs` do not depend on may be left out.
  virtual double* interpolate_for(std::span<const Output> /*outputs*/, double time, std::vector<double>& values) {
    interpolate(time, values);
    return values.data();
  }
  /// The values at the start of the last step.
  [[nodiscard]] virtual double* start_values() = 0;
  /// Whether a step may pass over motion too fast for it. Between its ends, a stiff part's strain then means nothing.
  [[nodiscard]] virtual bool is_coarse() const { return false; }
  /// Whether the energy ledger holds only at the ends of a step, as what a step loses at once is spread over it.
  [[nodiscard]] virtual bool balances_only_at_ends() const { return false; }
  /// Takes the last step again, only as far as `time`, if interpolation would not do; and tells whether it did.
  virtual bool retake(double /*time*/) { return false; }
  /// The state has been cut back to within the last step.
  virtual void cut() { restart(false); }
  /// Removes the joints' drift from the state, which is at the end of the step or was cut short within it.
  virtual void correct() {}
  /// Writes what steps that were `unseen` have left out of the state.
  virtual void catch_up() {}
  /// Gives up, at a restart point, what its successor should know.
  virtual void hand_over(IntegratorState& saved) = 0;
  /// Into how many pieces to cut a step so that a smooth function shows its shape.
  [[nodiscard]] virtual int pieces() const = 0;
  /// The fixed step; zero if there is none.
  [[nodiscard]] virtual double fixed_step() const { return 0; }
  /// Of a fixed step that the method has chosen, and that is split where a signal or a law changes fast: how far
  /// their `Survey::phase` may go in a step, and the shortest step that is worth it.
  struct Resolution {
    double phase = 0, shortest = 0;
  };
  [[nodiscard]] virtual std::optional<Resolution> resolution() const { return std::nullopt; }
  [[nodiscard]] virtual int threads() const { return 1; }
  [[nodiscard]] virtual std::string simd() const { return "none"; }

  /// Of the last step.
  [[nodiscard]] double start_time() const { return start_time_; }

  std::int64_t steps = 0, rejected = 0;
  bool is_unseen = false;     ///< nothing within the next step will be read, so it may leave the tiled nodes unwritten
  std::int64_t pause_at = 0;  ///< a call of `step` takes `steps` no further
  std::vector<TimedEvent> raised;      ///< that the method has found by itself, for the caller to take
  std::optional<TimedEvent> bottomed;  ///< likewise a tiled muscle whose rest length is being held at zero

 protected:
  Dynamics& dynamics_;
  State& state_;
  double start_time_ = 0;
};

}  // namespace hooke
