#include "solve/run/driver.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "model/rotations.hpp"
#include "solve/dynamics/constraint_status.hpp"
#include "solve/dynamics/stability.hpp"

namespace hooke {
namespace {

/// Shares of a spring's rest length. A miss of zero length by less than the first turns its force round as suddenly as
/// a hit. The second tells a spring that has gone straight through from one that has swung round.
constexpr double near_miss = 1e-3, exactly_reversed = 1e-10;

/// In a large scene, the tiles' speed comes before looking at each step.
bool sees_each_step(const Model& model) { return model.dimensions == 1 && !model.is_large(); }

bool has_sliding_in_space(Dynamics& dynamics) {
  for (int row = dynamics.model().row_count; dynamics.model().dimensions == 3 && row < std::ssize(dynamics.state.rows);
       ++row)
    if (dynamics.state.rows[row].direction() != 0) return true;
  return false;
}

}  // namespace

void Driver::handle_events(const double* origin, const ParameterValues& values) {
  if (stepper_) stepper_->catch_up();
  const EventHandler::Outcome outcome = handler_.handle(origin, events_, values);
  has_stopped_ |= outcome.has_stopped;
  if (outcome.has_changed && stepper_ && !has_stopped_) stepper_->restart(outcome.is_recompiled);
  if (outcome.has_changed) next_survey_ = 0;
  if (outcome.is_recompiled) may_heap_.reset();
  detector_.restart(outcome.has_switched || is_fixed_step());
  if (is_fixed_step() || (state_.rigid.empty() && !outcome.has_bounced) || dynamics_.contacts() == nullptr) return;
  outcome.is_consistent ? step_over_.count(state_.time, contact_size(), outcome.has_bounced)
                        : step_over_.demand(state_.time, contact_size());
}

void Driver::note_impact(double time) {
  if (!dynamics_.has_impact()) return;
  if (watches_outputs() &&
      ranges::any_of(settings_.outputs, [](const Output& output) { return output.needs_forces; })) {
    std::vector<double> plain(settings_.outputs.size()), nominal(plain.size());
    sampler_->read(time, settings_.outputs, plain);
    dynamics_.with_impact([&] { sampler_->read(time, settings_.outputs, nominal); });
    for (std::size_t i = 0; i < plain.size(); ++i) {
      // What is left of an impulse that others have taken is rounding.
      if (!(std::abs(nominal[i] - plain[i]) > tolerance::impulse_solve * std::abs(plain[i]))) continue;
      if (peak_finder_) peak_finder_->count(i, nominal[i], time, true);
      if (averager_) averager_->add_impact(i, plain[i], nominal[i], dynamics_.model().impact_time);
    }
    if (settings_.trace) {
      constexpr double shortening = 1e-6;
      for (std::size_t i = 0; i < plain.size(); ++i) nominal[i] = (nominal[i] - plain[i]) / shortening;
      settings_.trace(shortening * dynamics_.model().impact_time, nominal, nominal);
    }
  }
  const bool has_jumped = !dynamics_.model().observed.empty() && give_states_impact(time);
  dynamics_.clear_impact();
  if (!has_jumped || has_stopped_) return;
  stepper_->restart(false);
  handle_events(nullptr);
}

/// A rate that reads a force sees the nominal one, for `impact_time`.
bool Driver::give_states_impact(double time) {
  const Model& model = dynamics_.model();
  const std::vector<Output> rates = rate_outputs(model);
  std::vector<double> plain(rates.size()), nominal(rates.size());
  sampler_->read(time, rates, plain);
  dynamics_.with_impact([&] { sampler_->read(time, rates, nominal); });
  for (std::size_t i = 0; i < rates.size(); ++i)
    model.dofs.internals(state_.values)[i] += (nominal[i] - plain[i]) * model.impact_time;
  return nominal != plain;
}

double Driver::next_breakpoint(double end) const {
  const Model& model = dynamics_.model();
  const double timed = handler_.next_in_timetable();
  double first = timed <= end ? timed : INFINITY;
  const auto look = [&](const Formula& formula) {
    if (formula.expression.switch_count() > 0)
      first = std::min(first, formula.expression.first_breakpoint(state_.time, std::min(first, end),
                                                                  &state_.discrete[formula.first_discrete]));
  };
  for (const Change& change : model.changes) {
    if (state_.discrete[change.slot] != 0) continue;
    if (change.at <= end) first = std::min(first, change.at);
    if (change.when) look(change.when->formula);
  }
  for (const Formula& formula : model.formulas) look(formula);
  return first;
}

double Driver::next_pulse(double end) const {
  double first = INFINITY;
  for (const Formula& formula : dynamics_.model().formulas)
    for (int round = 0; round < 64; ++round) {
      const double pulse = formula.expression.hidden_pulse(state_.time, std::min(first, end),
                                                           state_.discrete.data() + formula.first_discrete);
      if (!(pulse < first)) break;
      first = pulse;
    }
  return first;
}

/// A fixed-step method locates a few crossings in each step. With more, it steps over its kinks from then on.
bool Driver::may_locate() {
  constexpr int most_in_a_step = 16;
  const double step = stepper_->fixed_step();
  if (step == 0) return true;
  if (stepper_->start_time() - crossings_.since >= step) {
    crossings_.since = stepper_->start_time();
    crossings_.count = 0;
  }
  if (crossings_.count >= most_in_a_step) dynamics_.forces().follow_kinks(true);
  return crossings_.count < most_in_a_step;
}

void Driver::count_crossing(Label owner) {
  stepper_->fixed_step() > 0 ? void(++crossings_.count) : chatter_.count(state_.time, owner);
}

/// Error control locates the springs' kinks until they come faster than the steps that would pass over them.
void Driver::weigh_kinks() {
  constexpr int window = 50;
  constexpr double finest_tolerance = 1e-6;
  if (!has_many_functions() || settings_.tolerance < finest_tolerance) return;
  if (crossings_.count++ == 0) crossings_.since = state_.time;
  if (crossings_.count < window) return;
  crossings_.count = 0;
  if ((state_.time - crossings_.since) / window > kink_step(find_stability(dynamics_)) / 4) return;
  dynamics_.forces().follow_kinks(true);
  if (!settings_.is_tolerance_given) warnings_.stepping_over_kinks();
}

void Driver::refuse_chatter() const {
  std::vector<std::string> names;
  for (const Label& label : chatter_.waiting())
    if (label.part >= 0) names.push_back(dynamics_.model().directory.name(label));
  const std::string part = names.empty() ? "" : names.front();
  if (names.size() < chatter_.waiting().size()) names.emplace_back("contact or a change");
  throw SolverError(
      state_.time, part,
      formatted(
          "{} would chatter for ever, switching back and forth. Smooth a sign() or if() with tanh(), use a `friction` "
          "part for dry friction, or use --method realtime.",
          listed(names, "and")));
}

/// The longest step in which the signals and laws keep to the method's resolution, if the motion goes on as it is.
double Driver::resolving_step() {
  // A sine's rate changes slowly, but a pulse may come at any time.
  constexpr int steps_between_surveys = 16;
  constexpr double pulse_phase = 64;  // of a Gaussian from end to end, at the rate of its flanks
  const std::optional<Stepper::Resolution> resolution = stepper_->resolution();
  if (!resolution || !formulas_.has_nonlinear()) return INFINITY;
  if (stepper_->steps < next_survey_) return resolving_step_;
  next_survey_ = stepper_->steps + (formulas_.has_pulses() ? 1 : steps_between_surveys);
  const auto values = [&](double time) {
    ahead_ = state_.values;
    for (int i = 0, count = dynamics_.dofs().count(); i < count; ++i)
      ahead_[i] += (time - state_.time) * ahead_[count + i];
    return ahead_.data();
  };
  double step = stepper_->fixed_step();
  while (step > 1.5 * resolution->shortest &&
         formulas_.phase({state_.time, state_.time + step, values, true}) > resolution->phase)
    step /= 2;
  // The errors of a pulse's rise and fall cancel only at a constant step, so a shortened step lasts through the pulse.
  if (step <= resolving_step_ && step < stepper_->fixed_step() && formulas_.has_pulses())
    hold_until_ = state_.time + pulse_phase / resolution->phase * step;
  if (step < resolving_step_ || state_.time >= hold_until_) resolving_step_ = step;
  return resolving_step_;
}

void Driver::note_inversions(double end) {
  // Tiles take many steps unseen, and are looked at only now and then. On a line, a spring that is pressed flat cannot
  // escape sideways, so there each step is worth seeing.
  if (!is_tiled_.empty() && !sees_each_step(dynamics_.model())) return;
  const EvalContext<double> after = dynamics_.context_now();
  EvalContext<double> before = after;
  before.position = stepper_->start_values();
  inversions_.clear();
  for (const auto& batch : dynamics_.model().batches) batch->find_inversions(before, after, near_miss, inversions_);
  for (const auto& [spring, share] : inversions_) {
    const double time = std::lerp(stepper_->start_time(), state_.time, share);
    if (time > end) continue;
    const auto later =
        ranges::upper_bound(events_, time, [](double at, const Event& event) { return at < event.time; });
    events_.insert(later, {time, dynamics_.model().directory.name(spring), "inside_out"});
    warnings_.inside_out(spring, time);
  }
}

void Driver::audit_state() {
  if (!settings_.is_fixed_step() && !is_stepping_over()) return;
  stepper_->catch_up();
  // This costs a few of the general path's steps, and dozens of the tiles'.
  next_audit_ = stepper_->steps + (is_tiled_.empty() ? 16 : 1024);
  if (dynamics_.policy().keeps_ledger) audit_.observe(dynamics_);
  if (is_tiled_.empty() || sees_each_step(dynamics_.model()) || stepper_->steps == 0) return;
  const EvalContext<double> now = dynamics_.context_now();
  EvalContext<double> drawn = now;
  drawn.position = dynamics_.model().start->position.data();
  inversions_.clear();
  for (const auto& batch : dynamics_.model().batches) batch->find_inversions(drawn, now, exactly_reversed, inversions_);
  if (!inversions_.empty()) warnings_.inside_out(inversions_.front().owner, state_.time);
}

void Driver::audit_end() {
  audit_state();
  warn_of_drift();
}

void Driver::take_raised(double end) {
  for (const TimedEvent& raised : stepper_->raised)
    if (dynamics_.model().directory.reports(raised.owner, raised.event))
      events_.push_back({std::min(raised.time, end), dynamics_.model().directory.name(raised.owner), raised.event});
  stepper_->raised.clear();
  if (const auto bottomed = std::exchange(stepper_->bottomed, std::nullopt))
    warnings_.held_at_bound({bottomed->owner.part, 0}, dynamics_.model().directory[bottomed->owner.part].line,
                            "rest_length", 0, bottomed->time);
}

void Driver::take_step(double wanted) {
  fold_rotations(dynamics_.model(), state_);
  choose_solver();
  const double resolving = resolving_step();
  if (detector_.function_count() > 0 || watches_outputs() || std::isfinite(resolving) ||
      sees_each_step(dynamics_.model()))
    wanted = state_.time;
  stepper_->is_unseen = state_.time + 2 * stepper_->fixed_step() < wanted && !dynamics_.model().has_feedback;
  const double horizon = state_.time < settings_.until ? settings_.until : INFINITY;
  const double reach = std::min(horizon, stepper_->reach(wanted) + tolerance::same_time * stepper_->fixed_step());
  const double breakpoint = next_breakpoint(reach);
  const double pulse = !is_fixed_step()                     ? next_pulse(std::min(breakpoint, reach))
                       : resolving < stepper_->fixed_step() ? state_.time + resolving
                                                            : INFINITY;
  try {
    stepper_->step(std::min({breakpoint, pulse, horizon, state_.time + chatter_.step()}), wanted);
  } catch (const SolverError&) {
    // Friction can drive a contact's force up without bound. If the fault is another, the impulse steps meet it too.
    if (is_fixed_step() || state_.rigid.empty()) throw;
    step_over_.demand(state_.time, contact_size());
    return take_step(wanted);
  }
  is_open_ = true;
  crossing_ =
      may_locate() ? detector_.search(*stepper_, dynamics_.forces().follows_kinks(), chatter_.waiting()) : std::nullopt;
  // What the tiles have done to their links, they have done at the step's end.
  if (crossing_ && dynamics_.model().linear->links().has_laws() && !stepper_->raised.empty() &&
      stepper_->raised.back().time == state_.time)
    crossing_->time = state_.time;
  if (crossing_ && stepper_->retake(crossing_->time)) crossing_->time = state_.time;
  is_due_ = crossing_ || state_.time == breakpoint;
  const double end = crossing_ ? crossing_->time : state_.time;
  take_raised(end);
  note_inversions(end);
  if (!watches_outputs()) return;
  const int pieces = stepper_->fixed_step() > 0 ? 1 : stepper_->pieces();
  const auto [cuts, poles] = sampler_->smooth_pieces(settings_.outputs, stepper_->start_time(), end);
  for (const Sampler::Pole& pole : poles) {
    if (peak_finder_) peak_finder_->count(pole);
    if (averager_) averager_->add(pole);
  }
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    if (peak_finder_) peak_finder_->search(cuts[i - 1], cuts[i], 2 * pieces);
    if (averager_) averager_->add(cuts[i - 1], cuts[i], pieces);
    if (settings_.trace) sampler_->trace(settings_.outputs, cuts[i - 1], cuts[i], 2 * pieces, settings_.trace);
  }
}

void Driver::close_step() {
  if (!std::exchange(is_open_, false)) return;
  const std::optional<EventDetector::Crossing> crossing = std::exchange(crossing_, std::nullopt);
  if (crossing && crossing->time < state_.time) {
    std::vector<double> values;
    stepper_->interpolate(crossing->time, values);
    state_.values = std::move(values);
    state_.time = crossing->time;
    stepper_->cut();
  }
  // A fixed step's bounces are at its start, and what it has absorbed is counted at its end.
  const bool has_bounced = dynamics_.has_impact();
  stepper_->correct();
  const double impact_time = has_bounced && !crossing ? stepper_->start_time() : state_.time;
  is_due_ |= !stepper_->raised.empty() || (dynamics_.has_impact() && !dynamics_.model().changes.empty());
  take_raised(state_.time);
  const double length = state_.time - stepper_->start_time();
  if (is_stepping_over())
    stepped_over_ += length;
  else if (!settings_.is_fixed_step() && dynamics_.contacts() != nullptr)
    step_over_.count_step(state_.time, crossing ? INFINITY : length, detector_.pieces_seen(), contact_size(),
                          has_sliding_in_space(dynamics_));
  // A crossing is handled from its sweep's origin, where a contact that has parted since must still be known.
  if (follow_contacts(dynamics_, !crossing)) detector_.offsets().clear();
  if (ContactSystem* contacts = dynamics_.contacts()) contacts->rebase(dynamics_.context_now());
  is_due_ |= dynamics_.contacts() != nullptr && dynamics_.contacts()->has_released();
  warnings_.check_bounds();
  if (stepper_->steps >= next_audit_) audit_state();
  if (crossing && (is_fixed_step() || state_.rigid.empty())) count_crossing(crossing->owner);
  if (crossing && !crossing->is_jump && !is_fixed_step()) weigh_kinks();
  const bool is_due = is_due_ || detector_.read_start();
  chatter_.end_step(is_due);
  if (chatter_.memory.is_endless()) refuse_chatter();
  if (!is_due) return note_impact(impact_time);
  handle_events(crossing ? detector_.origin() : nullptr);
  if (peak_finder_) peak_finder_->look(state_.time);
  note_impact(state_.time);
}

Driver::Halt Driver::advance_to(double time, double slack, const std::function<bool(double)>& keep_going) {
  begin();
  events_until_ = INFINITY;
  while (!has_stopped_ && !(is_open_ && (crossing_ ? crossing_->time : state_.time) > time + slack)) {
    close_step();
    now_ = std::min(time, state_.time);
    if (has_stopped_ ||
        (state_.time >= time - slack && (state_.time >= time + slack || next_breakpoint(time + slack) > time + slack)))
      break;
    const bool is_interrupted = keep_going && !keep_going(now_);
    if (is_interrupted || stepper_->steps >= stepper_->pause_at) {
      stepper_->catch_up();
      return is_interrupted ? Halt::interrupted : Halt::at_restart_point;
    }
    take_step(time);
  }
  stepper_->catch_up();
  now_ = has_stopped_ && state_.time < time - slack ? state_.time : time;
  events_until_ = now_ + slack;
  return Halt::arrived;
}

const State& Driver::present() {
  begin();
  stepper_->catch_up();
  if (is_open_) {
    // The step ran ahead of now on the old values.
    stepper_->retake(now_);
    state_.values = std::vector<double>(sampler_->values_at(std::max(now_, stepper_->start_time())));
    state_.time = std::max(now_, stepper_->start_time());
    // What the tiles have done to their links stands.
    for (Event& event : events_)
      if (!is_tiled_.empty() && (event.name == "break" || event.name == "yield"))
        event.time = std::min(event.time, state_.time);
    std::erase_if(events_, [&](const Event& event) { return event.time > state_.time; });
    crossing_.reset();
    is_due_ = false;
    stepper_->restart(false);
    close_step();
  }
  return state_;
}

void Driver::set(const ParameterValues& values) {
  present();
  handle_events(nullptr, values);
  note_impact(state_.time);
}

void Driver::alter(const std::function<void(State&)>& change) {
  present();
  change(state_);
  stepper_->restart(false);
  handle_events(nullptr);
  note_impact(state_.time);
}

State Driver::step_start() {
  begin();
  State state = state_;
  if (is_open_) stepper_->interpolate(state.time = stepper_->start_time(), state.values);
  return state;
}

std::pair<Sampler&, double> Driver::sampler() {
  begin();
  stepper_->catch_up();
  return {*sampler_, is_open_ ? std::max(now_, stepper_->start_time()) : state_.time};
}

void Driver::read(std::span<const Output> outputs, std::span<double> results) {
  const auto [reader, time] = sampler();
  reader.read(time, outputs, results);
}

std::vector<Event> Driver::take_events() {
  const auto later = ranges::find_if(events_, [&](const Event& event) { return event.time > events_until_; });
  std::vector<Event> taken(std::make_move_iterator(events_.begin()), std::make_move_iterator(later));
  events_.erase(events_.begin(), later);
  event_count_ += std::ssize(taken);
  return taken;
}

}  // namespace hooke
