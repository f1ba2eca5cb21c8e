#include "solve/integrators/adaptive/adaptive_stepper.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "math/lanes.hpp"
#include "model/rotations.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "solve/dynamics/projection.hpp"
#include "solve/dynamics/stability.hpp"

namespace hooke {
namespace {

constexpr int least_patience = 6, least_idle_patience = 12;

}  // namespace

bool Scheme::find_rates(double time, std::span<double> values, std::span<double> rates, const double* given) {
  const Evaluation found = dynamics_.evaluate(time, values.data(), ActiveSet::frozen, given);
  multipliers_ = found.multipliers;
  if (dynamics_.derivative(found, rates.data())) return true;
  if (!all_finite(values)) return false;
  undefined.assign(values.begin(), values.end());
  undefined_time = time;
  return false;
}

double Scheme::measure_difference(std::span<const double> first, std::span<const double> second,
                                  std::span<double> scratch) const {
  for_widest_lanes(0, scratch.size(), [apart = scratch.data(), from = second.data(), to = first.data()](auto at) {
    at.set(apart, at(to) - at(from));
  });
  return scale_.measure(scratch.data(), false);
}

AdaptiveStepper::AdaptiveStepper(Dynamics& dynamics, Choice choice, double tolerance, bool is_tolerance_given,
                                 double until, int threads, IntegratorState* saved)
    : Stepper(dynamics),
      choice_(choice),
      threads_(threads),
      until_(until > 0 ? until : 1),
      is_tolerance_given_(is_tolerance_given),
      scale_(dynamics, tolerance,
             saved != nullptr ? ErrorScale::Memory{std::move(saved->origin), std::move(saved->extents)}
                              : ErrorScale::Memory{}),
      formulas_(dynamics),
      switching_{.patience = least_patience, .idle_patience = least_idle_patience} {
  constexpr double first_share = 1e-3;  // of the run
  next_step_ = saved != nullptr ? saved->step : std::min(first_share * until_, 0.1 * find_stability(dynamics).step);
  use(saved != nullptr ? saved->switching.is_implicit : choice == Choice::radau);
  if (saved != nullptr) switching_ = saved->switching;
}

void AdaptiveStepper::hand_over(IntegratorState& saved) {
  // The last step is weighed now, as the next scheme will know nothing of it.
  weigh_methods();
  ErrorScale::Memory memory = scale_.take_memory();
  saved.origin = std::move(memory.origin);
  saved.extents = std::move(memory.extents);
  saved.step = next_step_;
  saved.switching = switching_;
}

void AdaptiveStepper::use(bool is_implicit) {
  if (is_implicit && !radau_) radau_ = std::make_unique<Radau>(dynamics_, scale_);
  if (!is_implicit && !dop853_) dop853_ = std::make_unique<Dop853>(dynamics_, scale_, threads_);
  scheme_ = is_implicit ? static_cast<Scheme*>(radau_.get()) : dop853_.get();
  scheme_->restart();
  switching_.is_implicit = is_implicit;
  switching_.idle_steps = switching_.evidence = switching_.steps_with_scheme = 0;
}

void AdaptiveStepper::restart(bool is_recompiled) {
  if (is_recompiled) kink_step_.reset();
  if (is_recompiled && dop853_) dop853_->take_model();
  scheme_->restart();
}

void AdaptiveStepper::cut() {
  if (!is_sliver_) scale_.take_back();
  // A long step's interpolant says little of its very beginning. If events keep coming there, the steps shrink to see
  // it.
  next_step_ = std::min(next_step_, std::max(100 * (state_.time - start_time_), 0.1 * step_));
  // Near its limit of stability the explicit method's interpolant wobbles, and that alone can cross a zero-crossing
  // function.
  if (scheme_ == dop853_.get() && step_ * scheme_->fastest_rate() > 2) switching_.evidence += 4;
  scheme_->restart();
}

/// A stiff spring magnifies the rounding of its ends' positions. That can hold the step well inside the limit of
/// stability, though the motion itself hardly bends.
bool AdaptiveStepper::is_held_by_rounding(double steps_left) {
  constexpr double least_phase = 0.1, least_bend = 2e-3;  // the second is a share of the fastest rate's phase
  const double phase = step_ * scheme_->fastest_rate();
  const bool is_idle = steps_left > 1000 + dynamics_.dofs().count() && phase > least_phase &&
                       dop853_->bend() < least_bend * std::min(phase, 0.5);
  switching_.idle_steps = is_idle ? switching_.idle_steps + 1 : std::max<std::int64_t>(0, switching_.idle_steps - 1);
  if (switching_.idle_steps < switching_.idle_patience) return false;
  // A faint ringing looks the same, and then the trial will not pay.
  switching_.idle_patience *= 4;
  return true;
}

void AdaptiveStepper::weigh_methods() {
  // The explicit method is stable up to a step of about 6 over the fastest rate, and accurate up to about 2.
  constexpr double stable = 6, strained = 3.5;
  if (choice_ != Choice::automatic || step_ == 0 || is_sliver_) return;
  ++switching_.steps_with_scheme;
  if (scheme_ == dop853_.get()) {
    switching_.evidence =
        step_ * scheme_->fastest_rate() > strained ? switching_.evidence + 2 : std::max(0, switching_.evidence - 1);
    const double steps_left = (until_ - state_.time) / step_;
    const bool is_stiff = switching_.evidence >= 2 * switching_.patience &&
                          !(steps_left > 0 && steps_left < 30 + dynamics_.dofs().count());
    if (!is_stiff && !is_held_by_rounding(steps_left)) return;
    switching_.explicit_step = step_;
    return use(true);
  }
  const double cost = radau_->relative_cost();
  const bool is_mild = next_step_ * scheme_->fastest_rate() < strained * cost;
  switching_.evidence = is_mild || next_step_ < switching_.explicit_step * cost ? switching_.evidence + 1 : 0;
  if (switching_.evidence < 4 * least_patience) return;
  // A trial that did not pay is not repeated soon.
  switching_.patience = switching_.steps_with_scheme < 8 * least_patience
                            ? std::min(2 * switching_.patience, 200 * static_cast<int>(cost))
                            : least_patience;
  if (switching_.steps_with_scheme >= 8 * least_patience) switching_.idle_patience = least_idle_patience;
  next_step_ = std::min(next_step_, stable / scheme_->fastest_rate());
  use(false);
}

/// A row that was redundant only at a singular pose may be left out for a short step, not a long one.
bool AdaptiveStepper::keeps_redundant_rows(double time) {
  if (!dynamics_.constraints().redundancy().exists()) return true;
  dynamics_.constraints().update(dynamics_.context_at(time, scheme_->end.data()));
  double kept = 0, redundant = 0;
  for (int row = 0; row < dynamics_.rows().size(); ++row) {
    if (!state_.rows[row].is_active()) continue;
    double& worst = dynamics_.constraints().redundancy().is_redundant(row) ? redundant : kept;
    worst =
        std::max(worst, std::abs(dynamics_.rows()[row].gap - starting_rows_[row].gap) / dynamics_.rows()[row].length);
  }
  return redundant <= 1e3 * kept + std::max(scale_.tolerance(), tolerance::closed_gap);
}

void AdaptiveStepper::give_up() {
  if (!scheme_->undefined.empty())
    if (const std::optional<SolverError> error = find_undefined(dynamics_, scheme_->undefined_time, scheme_->undefined))
      throw SolverError(*error);
  const Model& model = dynamics_.model();
  constexpr double locking_load = 1e4;  // in typical forces
  const std::span<const double> forces(dynamics_.evaluate_now(ActiveSet::frozen).multipliers, state_.rows.size());
  const auto strained =
      ranges::max_element(forces, [](double left, double right) { return std::abs(left) < std::abs(right); });
  if (strained != forces.end() && (std::abs(*strained) > locking_load * dynamics_.loads().typical_force ||
                                   !keeps_redundant_rows(state_.time + step_)))
    throw locked_error(dynamics_, static_cast<int>(strained - forces.begin()));
  const int coordinate = scale_.worst() < 2 * dynamics_.dofs().count() ? scale_.worst() % dynamics_.dofs().count() : -1;
  const std::string node = coordinate < 0 ? "" : model.directory.node_name(model.dofs.node_of(coordinate));
  const Stability stability = find_stability(dynamics_);
  throw SolverError(state_.time, stability.part.empty() ? node : stability.part,
                    formatted("the step has shrunk to nothing, as the motion{} runs away or a force on it is "
                              "singular. Limit that force, add "
                              "damping, or try --method realtime.",
                              node.empty() ? "" : " of '" + node + "'"));
}

void AdaptiveStepper::check_progress() {
  constexpr std::int64_t window = 200000;
  constexpr double most_steps = 2e9;
  if (steps % window != 0) return;
  const double step = (state_.time - std::exchange(switching_.checked_time, state_.time)) / window;
  if ((until_ - state_.time) / step < most_steps) return;
  throw SolverError(
      state_.time, find_stability(dynamics_).part,
      formatted("it holds the step to {:.2g} s, so the run would never end. {}", step,
                choice_ == Choice::dop853 ? "The scene is stiff: use --method auto or radau."
                                          : "Soften or damp it, make it a joint, or use --method realtime."));
}

/// A time within the last attempt, which reached `end`, at which a formula has a pulse that its stages may have missed.
double AdaptiveStepper::hidden_pulse(double end) {
  const auto values = [&](double time) {
    if (time == start_time_) return scheme_->start_values();
    time == end ? void(probe_ = scheme_->end) : scheme_->interpolate((time - start_time_) / step_, probe_);
    return probe_.data();
  };
  return formulas_.hidden_pulse({start_time_, end, values});
}

/// Where kinks are stepped over by the thousand, keeping the tolerance at each would take far shorter steps than the
/// motion needs. Unless it was given, a step that resolves the fastest vibration may therefore exceed it.
Scheme::Estimate AdaptiveStepper::allow_for_kinks(Scheme::Estimate estimate) {
  constexpr double most_excess = 1e4;
  if (!kink_step_ || !(estimate.error <= most_excess)) return estimate;
  return {step_ <= stretch * *kink_step_ ? std::min(estimate.error, 1.0) : estimate.error,
          std::max(estimate.factor, std::min(2.0, *kink_step_ / step_))};
}

void AdaptiveStepper::step(double limit, double /*wanted*/) {
  weigh_methods();
  start_time_ = state_.time;
  const double shortest =
      4 * std::numeric_limits<double>::epsilon() * std::max(std::abs(state_.time), tolerance::same_time * until_);
  is_sliver_ = limit - state_.time <= shortest;
  if (is_sliver_) {
    state_.time = limit;
    return scheme_->restart();
  }
  if (dynamics_.forces().follows_kinks() && !is_tolerance_given_ && !kink_step_)
    kink_step_ = kink_step(find_stability(dynamics_));
  scheme_->undefined.clear();
  scheme_->begin(dynamics_.has_constraints() || !state_.compliant.empty() || dynamics_.dofs().turns_in_space());
  if (dynamics_.dofs().turns_in_space())
    next_step_ = std::min(next_step_, 0.8 * greatest_step_turn /
                                          fastest_spin(dynamics_.dofs(), dynamics_.dofs().velocities(state_.values)));
  if (dynamics_.constraints().redundancy().exists()) starting_rows_ = dynamics_.rows().rows;
  for (bool is_first = true;; is_first = false) {
    next_step_ = std::max(next_step_, shortest);
    const bool lands = limit - state_.time <= stretch * next_step_;
    const double end = lands ? limit : state_.time + next_step_;
    step_ = end - state_.time;
    Scheme::Estimate estimate = allow_for_kinks(scheme_->attempt(step_));
    // A transient too fast for the clock cannot be followed, and the implicit method damps it as it would have died.
    if (step_ > 1e3 * shortest && estimate.error <= 1) switching_.forced_steps = 0;
    if (estimate.error > 1 && step_ < 100 * shortest && ++switching_.forced_steps <= 100 && choice_ != Choice::dop853) {
      if (scheme_ != radau_.get()) {
        use(true);
        scheme_->begin(true);
      }
      estimate = radau_->force(step_);
    }
    const bool turns_too_far =
        estimate.error <= 1 && dynamics_.dofs().turns_in_space() &&
        greatest_turn_between(dynamics_.dofs(), state_.values.data(), scheme_->end.data()) > greatest_step_turn;
    if (turns_too_far || (estimate.error <= 1 && !keeps_redundant_rows(end))) {
      estimate = {INFINITY, turns_too_far ? 0.5 : 0.25};
      scheme_->restart();
      scheme_->begin(true);
    }
    if (const double pulse = estimate.error <= 1 && formulas_.has_pulses() ? hidden_pulse(end) : INFINITY;
        pulse < end - shortest && pulse > start_time_ + shortest) {
      limit = pulse;
      ++rejected;
      scheme_->restart();
      scheme_->begin(true);
      continue;
    }
    if (estimate.error <= 1) {
      const double proposed = step_ * (is_first ? estimate.factor : std::min(1.0, estimate.factor));
      // A step cut short by a limit says little about how long the next may be.
      next_step_ = lands && estimate.factor >= 1 ? std::max(proposed, next_step_) : proposed;
      state_.time = end;
      break;
    }
    ++rejected;
    if (step_ <= 2 * shortest) give_up();
    next_step_ = step_ * estimate.factor;
  }
  state_.values = scheme_->end;
  scale_.accept();
  ++steps;
  check_progress();
}

void AdaptiveStepper::interpolate(double time, std::vector<double>& values) {
  if (is_sliver_)
    values = state_.values;
  else
    scheme_->interpolate((time - start_time_) / step_, values);
}

void AdaptiveStepper::correct() {
  if (!dynamics_.has_constraints()) return;
  scheme_->correct();
  dynamics_.constraints().find_redundancy();
  if (const Violation violation = worst_violation(dynamics_);
      violation.size > std::max(100 * tolerance::kept_gap, 10 * scale_.tolerance()))
    throw locked_error(dynamics_, violation.row);
}

}  // namespace hooke
