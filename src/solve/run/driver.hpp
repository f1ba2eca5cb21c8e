#pragma once

// The loop that every method runs in. Each step is ended at the signals' next breakpoint, cut at the first zero
// crossing, and followed by the handling of whatever happens there.

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "solve/events/chatter.hpp"
#include "solve/events/event_detector.hpp"
#include "solve/events/event_handler.hpp"
#include "solve/formulas/formula_search.hpp"
#include "solve/integrators/tiled/tiled_verlet.hpp"
#include "solve/run/averager.hpp"
#include "solve/run/restart_point.hpp"
#include "solve/run/run_warnings.hpp"
#include "solve/run/sampler.hpp"
#include "solve/run/settings.hpp"
#include "solve/run/state_transfer.hpp"

namespace hooke {

/// It steps ahead of the time that is asked for, and reads that from the last step.
class Driver {
 public:
  /// Where a run begins, if not as drawn: in a state of the same model, or where another model's run has got to.
  struct Origin {
    const State* state = nullptr;
    const PreviousRun* previous = nullptr;
    bool has_stopped = false;
    std::function<void(State&)> adjust{};  ///< what has been carried over, before it is fitted to the joints
    std::function<State(const ContactPolicy&)> find_equilibrium{};  ///< gives a state at time zero, to start in
  };

  /// Throws `InputError` if the start does not fit the joints.
  Driver(ModelSource& source, const std::shared_ptr<const Model>& model, const Settings& settings,
         const Origin& origin);
  Driver(ModelSource& source, const std::shared_ptr<const Model>& model, const Settings& settings)
      : Driver(source, model, settings, Origin{}) {}

  /// What passes from one driver to the next in memory only, as the solution does not depend on how it was come by.
  struct Handover {
    std::vector<std::uint8_t> is_tiled{};  ///< as the first model has them
    std::unique_ptr<TiledVerlet> tiles{};
    std::vector<Event> events{};  ///< that have not been taken
    bool has_warned_of_jump = false;
  };
  /// A driver that stands at a restart point gives up its state, and is then good for nothing but its counts.
  std::pair<RestartPoint, Handover> hand_over();
  /// Takes the restart point's state, and needs little memory until `go_on` is given the rest.
  Driver(ModelSource& source, std::shared_ptr<const Model> model, const Settings& settings, State state);
  void go_on(RestartPoint point, Handover handover);

  enum class Halt : std::uint8_t { arrived, interrupted, at_restart_point };
  /// Events up to `slack` later count as at `time`. It is interrupted if `keep_going` returns false.
  Halt advance_to(double time, double slack, const std::function<bool(double)>& keep_going);
  void set(const ParameterValues& values);
  void read(std::span<const Output> outputs, std::span<double> results);
  /// The last step's sampler, and the instant at which it gives the present.
  std::pair<Sampler&, double> sampler();
  /// Ends the step now, where it has run ahead.
  const State& present();
  /// Does that, and then changes the state without changing its energy.
  void alter(const std::function<void(State&)>& change);
  /// A state no later than now from which the run can be taken up again. The run is not disturbed.
  State step_start();
  /// Those up to now that have not been taken.
  std::vector<Event> take_events();

  [[nodiscard]] double time() const { return now_; }
  [[nodiscard]] bool has_stopped() const { return has_stopped_; }
  [[nodiscard]] Dynamics& dynamics() { return dynamics_; }
  [[nodiscard]] const std::vector<std::uint8_t>& tiled_nodes() const { return is_tiled_; }
  /// Null until the run has begun.
  [[nodiscard]] const Stepper* stepper() const { return stepper_.get(); }
  [[nodiscard]] std::vector<Peak> peaks() const { return peak_finder_ ? peak_finder_->peaks() : std::vector<Peak>{}; }
  [[nodiscard]] std::vector<Average> averages() const {
    return averager_ ? averager_->averages() : std::vector<Average>{};
  }
  [[nodiscard]] std::int64_t event_count() const { return event_count_; }

  /// Looks the state over for what no single step shows, and warns of it: a fixed step's error in the energy, and the
  /// tiled springs that are inside out.
  void audit_end();
  /// Warns of the first as it was last seen, at no cost.
  void warn_of_drift() { warnings_.check_drift(audit_.drift(), settings_.method_name, settings_.is_fixed_step()); }
  /// As `EnergyAudit` last gave it; under error control, that of the spells of stepping over.
  [[nodiscard]] double energy_drift() const { return audit_.drift(); }

  [[nodiscard]] double stepped_over() const { return stepped_over_; }

  /// Handles the events of time zero and makes the stepper, unless that is done. May throw `SolverError`.
  void begin();

 private:
  /// With a `cache`, as that says.
  void configure(const LoadScales* loads, const SolverCache* cache, bool steps_over = false);
  void make_stepper(RestartPoint* point, std::unique_ptr<TiledVerlet> tiles);
  /// Makes a stepper that knows nothing of the run.
  void start_solver(RestartPoint* point);
  /// Whether an error-controlled run is taking impulse steps.
  [[nodiscard]] bool is_stepping_over() const {
    return !settings_.is_fixed_step() && dynamics_.policy().is_time_stepping;
  }
  [[nodiscard]] bool is_fixed_step() const { return settings_.is_fixed_step() || is_stepping_over(); }
  [[nodiscard]] bool watches_outputs() const { return peak_finder_ || averager_ || settings_.trace; }
  /// As `StepOver` wants it.
  [[nodiscard]] int contact_size();
  /// Goes over to impulse steps or back, if that is wanted.
  void choose_solver();
  /// Hands the contacts to a `HeapStepper`, which has yet to be made, if the scene has become a heap.
  void try_heap();
  /// Counts the pending impact in the peaks and the means, as at that time of the last step.
  void note_impact(double time);
  /// Whether any state has jumped.
  bool give_states_impact(double time);
  /// Takes the events that the stepper has found by itself, as no later than `end`.
  void take_raised(double end);
  void take_step(double wanted);
  void close_step();
  void handle_events(const double* origin, const ParameterValues& values = {});
  /// The first instant up to `end` at which a signal or a change calls for a stop; else infinity.
  [[nodiscard]] double next_breakpoint(double end) const;
  [[nodiscard]] double next_pulse(double end) const;
  bool may_locate();
  void count_crossing(Label owner);
  [[noreturn]] void refuse_chatter() const;
  void weigh_kinks();
  /// With so many zero-crossing functions, a method may step over the kinks.
  [[nodiscard]] bool has_many_functions() const { return detector_.function_count() > 200; }
  [[nodiscard]] double resolving_step();
  void note_inversions(double end);
  void audit_state();

  const Settings& settings_;
  State state_;
  Dynamics dynamics_;
  EventHandler handler_;
  EventDetector detector_;
  FormulaSearch formulas_;
  RunWarnings warnings_;
  std::vector<std::uint8_t> is_tiled_;
  std::unique_ptr<Stepper> stepper_;
  std::optional<Sampler> sampler_;
  std::optional<PeakFinder> peak_finder_;
  std::optional<Averager> averager_;

  double now_ = 0, events_until_ = 0;
  bool is_open_ = false;  ///< the last step can still be read, and what happens at its end has not been done
  bool is_due_ = false;   ///< something happens there
  bool has_stopped_ = false;
  std::optional<bool> may_heap_;                     ///< as `HeapStepper::suits`
  bool is_heap_ = false;                             ///< the stepper has the contacts, and the dynamics none
  std::optional<EventDetector::Crossing> crossing_;  ///< at which the open step is to be cut
  std::vector<Event> events_;
  std::int64_t event_count_ = 0;

  Chatter chatter_;
  StepOver step_over_;
  double stepped_over_ = 0;
  SolverCache::Crossings crossings_;
  double resolving_step_ = INFINITY, hold_until_ = 0;
  std::int64_t next_survey_ = 0, next_audit_ = 0;  ///< counts of steps
  std::vector<double> ahead_;
  std::vector<Inversion> inversions_;
  EnergyAudit audit_;
};

}  // namespace hooke
