#include "solve/driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/suggest.hpp"
#include "solve/adaptive_stepper.hpp"
#include "solve/realtime_stepper.hpp"
#include "solve/teaching_stepper.hpp"
#include "solve/tiling.hpp"
#include "solve/verlet_stepper.hpp"

namespace hooke {
namespace {

using Method = Settings::Method;

bool needs_ledger(const Model& model, const Settings& settings) {
  const auto any_needs = [](const std::vector<Output>& outputs) {
    return std::any_of(outputs.begin(), outputs.end(), [](const Output& output) { return output.needs_ledger(); });
  };
  bool is_needed = settings.method == Method::realtime || any_needs(settings.outputs);
  for (const Change& change : model.changes) {
    is_needed |= change.when && any_needs(change.when->inputs);
    for (const Change::Assignment& assignment : change.assignments) is_needed |= any_needs(assignment.value.inputs);
  }
  return is_needed;
}

}  // namespace

Driver::Driver(Compiler& compiler, std::shared_ptr<const Model> first_model, const Settings& settings,
               const Origin& origin)
    : compiler_(compiler),
      settings_(settings),
      dynamics_(std::move(first_model), state_),
      settler_(dynamics_, compiler),
      watcher_(dynamics_),
      chatter_(settings.span > 0 ? settings.span : 1) {
  const Model& model = dynamics_.model();
  choose_ledger();
  if (settings.method == Method::verlet) is_tiled_ = find_tiled_nodes(model);
  settler_.start_signals();
  const ContactPolicy policy = contact_policy();
  dynamics_.enable_contacts(policy);
  if (settings.is_fixed_step()) {
    if (dynamics_.has_rows()) dynamics_.describe_rows(dynamics_.pass_now());
    const std::vector<Row>& rows = dynamics_.rows.rows;
    dynamics_.is_stepping = dynamics_.is_live =
        settings.method == Method::realtime || dynamics_.contacts() != nullptr ||
        std::any_of(rows.begin(), rows.end(), [](const Row& row) { return row.can_let_go(); });
  }
  if (origin.state != nullptr) {
    state_ = *origin.state;
    dynamics_.describe_rows(dynamics_.pass_now());
  } else if (origin.forerunner != nullptr) {
    carry_over(*origin.forerunner, model, is_tiled_, state_);
    if (origin.adjust) origin.adjust(state_);
    settler_.take_over(origin.forerunner->energy);
  } else {
    if (origin.find_rest) {
      state_ = origin.find_rest(policy);
      dynamics_.describe_rows(dynamics_.pass_now());
    }
    settler_.start();
  }
  now_ = state_.time;
  has_stopped_ = origin.has_stopped;
  list_bounded_formulas();
}

Driver::Driver(Compiler& compiler, std::shared_ptr<const Model> model, const Settings& settings, State state)
    : compiler_(compiler),
      settings_(settings),
      state_(std::move(state)),
      dynamics_(std::move(model), state_, true),
      settler_(dynamics_, compiler),
      watcher_(dynamics_),
      now_(state_.time),
      chatter_(settings.span > 0 ? settings.span : 1) {
  choose_ledger();
}

void Driver::choose_ledger() {
  dynamics_.ledger_limits_steps = needs_ledger(dynamics_.model(), settings_);
  dynamics_.has_ledger = dynamics_.ledger_limits_steps || settings_.wants_ledger;
}

ContactPolicy Driver::contact_policy() const {
  return {settings_.is_fixed_step(),
          settings_.method == Method::realtime ? 0.25 / settings_.step.value_or(1) : INFINITY, is_tiled_};
}

void Driver::make_stepper(Pace* pace, std::unique_ptr<TiledVerlet> tiles) {
  const double step = settings_.step.value_or(0);
  switch (settings_.method) {
    case Method::verlet:
      stepper_ = std::make_unique<VerletStepper>(dynamics_, settings_.step, settings_.span, is_tiled_,
                                                 settings_.threads, pace, std::move(tiles));
      break;
    case Method::realtime: stepper_ = std::make_unique<RealtimeStepper>(dynamics_, step, pace); break;
    case Method::rk4:
    case Method::euler:
      stepper_ = std::make_unique<TeachingStepper>(dynamics_, step, settings_.method == Method::euler, pace);
      break;
    default:
      stepper_ = std::make_unique<AdaptiveStepper>(dynamics_, static_cast<AdaptiveStepper::Choice>(settings_.method),
                                                   settings_.tolerance, settings_.span, pace);
  }
  if (pace != nullptr) {
    stepper_->steps = pace->steps;
    stepper_->rejected = pace->rejected;
  }
  stepper_->pause_at = stepper_->steps + waypoint_spacing(dynamics_.model(), settings_, is_tiled_);
  sampler_.emplace(dynamics_, *stepper_);
}

void Driver::begin() {
  constexpr std::size_t most_located_guards = 200;
  if (stepper_) return;
  settle(nullptr);
  make_stepper(nullptr, nullptr);
  watcher_.restart(true);
  dynamics_.is_live |= settings_.is_fixed_step() && watcher_.guard_count() > most_located_guards;
  if (settings_.wants_peaks) peak_finder_.emplace(*sampler_, settings_.outputs, settings_.columns).look(now_);
  if (settings_.wants_averages) averager_.emplace(*sampler_, settings_.outputs, settings_.columns);
}

std::pair<Waypoint, Driver::Fittings> Driver::hand_over() {
  Pace pace{.steps = stepper_->steps, .rejected = stepper_->rejected};
  stepper_->hand_over(pace);
  Waypoint waypoint{.state = std::move(state_),
                    .parameters = compiler_.changed(),
                    .loads = dynamics_.loads(),
                    .is_stepping = dynamics_.is_stepping,
                    .is_live = dynamics_.is_live,
                    .support = std::move(dynamics_.support),
                    .pressure = std::move(dynamics_.pressure),
                    .pace = std::move(pace),
                    .excuses = std::move(watcher_.excuses()),
                    .chatter = std::move(chatter_.memory),
                    .crossings_since = crossings_since_,
                    .crossing_count = crossing_count_,
                    .evaluations = dynamics_.evaluations,
                    .events = event_count_,
                    .peaks = peaks(),
                    .integrals = averager_ ? averager_->integrals() : Averager::Integrals{}};
  Fittings fittings{std::move(is_tiled_),
                    settings_.method == Method::verlet ? static_cast<VerletStepper&>(*stepper_).take_tiles() : nullptr,
                    std::move(events_), std::move(out_of_bounds_), settler_.has_warned_of_jump};
  // The largest arrays go before the next driver's come.
  peak_finder_.reset();
  averager_.reset();
  sampler_.reset();
  stepper_.reset();
  for (ZeroArray* list : {&dynamics_.force, &dynamics_.acceleration, &dynamics_.contact_force}) *list = ZeroArray();
  return {std::move(waypoint), std::move(fittings)};
}

void Driver::go_on(Waypoint waypoint, Fittings fittings) {
  is_tiled_ = std::move(fittings.is_tiled);
  events_ = std::move(fittings.events);
  out_of_bounds_ = std::move(fittings.out_of_bounds);
  settler_.has_warned_of_jump = fittings.has_warned_of_jump;
  list_bounded_formulas();
  chatter_.memory = std::move(waypoint.chatter);
  crossings_since_ = waypoint.crossings_since;
  crossing_count_ = waypoint.crossing_count;
  event_count_ = waypoint.events;

  dynamics_.is_stepping = waypoint.is_stepping;
  dynamics_.is_live = waypoint.is_live;
  dynamics_.evaluations = waypoint.evaluations;
  dynamics_.support = std::move(waypoint.support);
  dynamics_.pressure = std::move(waypoint.pressure);
  dynamics_.enable_contacts(contact_policy(), waypoint.loads);
  dynamics_.describe_rows(dynamics_.pass_now());
  dynamics_.find_redundancy();
  make_stepper(&waypoint.pace, std::move(fittings.tiles));
  watcher_.excuses() = std::move(waypoint.excuses);
  watcher_.restart(false);
  if (settings_.wants_peaks)
    peak_finder_.emplace(*sampler_, settings_.outputs, settings_.columns).recall(waypoint.peaks);
  if (settings_.wants_averages)
    averager_.emplace(*sampler_, settings_.outputs, settings_.columns, std::move(waypoint.integrals));
}

void Driver::settle(const double* origin, const ParameterValues& values) {
  const Settler::Outcome outcome = settler_.settle(origin, events_, values);
  has_stopped_ |= outcome.has_stopped;
  if (outcome.has_changed && stepper_ && !has_stopped_) stepper_->restart(outcome.is_retuned);
  watcher_.restart(outcome.has_switched || settings_.is_fixed_step());
}

double Driver::next_corner(double end) const {
  const Model& model = dynamics_.model();
  const double appointment = settler_.next_in_timetable();
  double first = appointment <= end ? appointment : INFINITY;
  const auto look = [&](const Formula& formula) {
    if (formula.expression.switch_count() > 0)
      first = std::min(
          first, formula.expression.first_corner(state_.time, std::min(first, end), &state_.modes[formula.first_mode]));
  };
  for (const Change& change : model.changes) {
    if (state_.modes[change.mode] != 0) continue;
    if (change.at <= end) first = std::min(first, change.at);
    if (change.when) look(change.when->formula);
  }
  for (const Formula& formula : model.formulas) look(formula);
  return first;
}

double Driver::next_pulse(double end) const {
  double first = INFINITY;
  for (const Formula& formula : dynamics_.model().formulas)
    for (int round = 0; round < 8; ++round) {
      const double pulse =
          formula.expression.hidden_pulse(state_.time, std::min(first, end), state_.modes.data() + formula.first_mode);
      if (!(pulse < first)) break;
      first = pulse;
    }
  return first;
}

/// A fixed-step method locates a few crossings in each step. With more, it steps over its corners from then on.
bool Driver::may_locate() {
  constexpr int most_in_a_step = 16;
  const double step = stepper_->fixed_step();
  if (step == 0) return true;
  if (stepper_->start_time() - crossings_since_ >= step) {
    crossings_since_ = stepper_->start_time();
    crossing_count_ = 0;
  }
  dynamics_.is_live |= crossing_count_ >= most_in_a_step;
  return crossing_count_ < most_in_a_step;
}

void Driver::count_crossing(Label owner) {
  stepper_->fixed_step() > 0 ? void(++crossing_count_) : chatter_.count(state_.time, owner);
}

void Driver::refuse_chatter() const {
  std::vector<std::string> names;
  for (const Label& label : chatter_.waiting())
    if (label.part >= 0) names.push_back(dynamics_.model().directory.name(label));
  const std::string part = names.empty() ? "" : names.front();
  if (names.size() < chatter_.waiting().size()) names.emplace_back("contact or a change");
  throw SolverError(
      state_.time, part,
      fmt::format(
          "{} would chatter for ever, switching back and forth. Smooth a sign() or if() with tanh(), use a `friction` "
          "part for dry friction, or use --method realtime.",
          listed(names, "and")));
}

void Driver::list_bounded_formulas() {
  const auto& formulas = dynamics_.model().formulas;
  for (int index = 0; index < std::ssize(formulas); ++index)
    if (formulas[index].is_signal && std::isfinite(formulas[index].minimum) &&
        std::find(out_of_bounds_.begin(), out_of_bounds_.end(), index) == out_of_bounds_.end())
      bounded_formulas_.push_back(index);
}

void Driver::check_bounds() {
  if (bounded_formulas_.empty()) return;
  const Model& model = dynamics_.model();
  const Pass<double> pass = dynamics_.pass_now();
  std::erase_if(bounded_formulas_, [&](int index) {
    const Formula& formula = model.formulas[index];
    const double value = formula.unbounded(pass), kept = std::clamp(value, formula.minimum, formula.maximum);
    if (!(std::abs(value - kept) > 1e-6)) return false;
    compiler_.warnings().push_back(
        {model.file, formula.line, model.directory.name(formula.owner), formula.field,
         fmt::format("it has passed {} by t = {:.6g} s, and is held there. Keep it in range with clamp().", kept,
                     state_.time)});
    out_of_bounds_.push_back(index);
    return true;
  });
}

void Driver::take_step(double wanted) {
  if (watcher_.guard_count() > 0 || peak_finder_ || averager_) wanted = state_.time;
  const double horizon = state_.time < settings_.until ? settings_.until : INFINITY;
  const double reach = std::min(horizon, stepper_->reach(wanted) + 1e-9 * stepper_->fixed_step());
  const double corner = next_corner(reach);
  const double pulse = settings_.is_fixed_step() ? INFINITY : next_pulse(std::min(corner, reach));
  stepper_->step(std::min({corner, pulse, horizon, state_.time + chatter_.step()}), wanted);
  is_open_ = true;
  crossing_ = may_locate() ? watcher_.search(*stepper_, dynamics_.is_live, chatter_.waiting()) : std::nullopt;
  if (crossing_ && stepper_->retake(crossing_->time)) crossing_->time = state_.time;
  is_due_ = crossing_ || state_.time == corner;
  const double end = crossing_ ? crossing_->time : state_.time;
  for (const TimedHappening& happening : stepper_->happenings)
    if (happening.event != nullptr)
      events_.push_back(
          {std::min(happening.time, end), dynamics_.model().directory.name(happening.owner), happening.event});
  stepper_->happenings.clear();
  if (peak_finder_)
    peak_finder_->search(stepper_->start_time(), end, stepper_->fixed_step() > 0 ? 2 : 2 * stepper_->pieces());
  if (averager_) averager_->add(stepper_->start_time(), end, stepper_->fixed_step() > 0 ? 1 : stepper_->pieces());
}

void Driver::close_step() {
  if (!std::exchange(is_open_, false)) return;
  const std::optional<Watcher::Crossing> crossing = std::exchange(crossing_, std::nullopt);
  if (crossing && crossing->time < state_.time) {
    std::vector<double> values;
    stepper_->interpolate(crossing->time, values);
    state_.values = std::move(values);
    state_.time = crossing->time;
    stepper_->cut();
  }
  stepper_->correct();
  if (Contacts* contacts = dynamics_.contacts()) contacts->rebase(dynamics_.pass_now());
  check_bounds();
  if (crossing) count_crossing(crossing->owner);
  const bool is_due = is_due_ || watcher_.read_start();
  chatter_.end_step(is_due);
  if (chatter_.memory.is_endless()) refuse_chatter();
  if (!is_due) return;
  settle(crossing ? watcher_.origin() : nullptr);
  if (peak_finder_) peak_finder_->look(state_.time);
}

Driver::Halt Driver::advance_to(double time, double slack, const std::function<bool(double)>& keep_going) {
  begin();
  events_until_ = INFINITY;
  while (!has_stopped_ && !(is_open_ && (crossing_ ? crossing_->time : state_.time) > time + slack)) {
    close_step();
    now_ = std::min(time, state_.time);
    if (has_stopped_ ||
        (state_.time >= time - slack && (state_.time >= time + slack || next_corner(time + slack) > time + slack)))
      break;
    if (keep_going && !keep_going(now_)) return Halt::interrupted;
    if (stepper_->steps >= stepper_->pause_at) return Halt::at_waypoint;
    take_step(time);
  }
  now_ = has_stopped_ && state_.time < time - slack ? state_.time : time;
  events_until_ = now_ + slack;
  return Halt::arrived;
}

const State& Driver::present() {
  begin();
  if (is_open_) {
    // The step ran ahead of now on the old values.
    stepper_->retake(now_);
    state_.values = std::vector<double>(sampler_->values_at(std::max(now_, stepper_->start_time())));
    state_.time = std::max(now_, stepper_->start_time());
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
  settle(nullptr, values);
}

void Driver::alter(const std::function<void(State&)>& change) {
  present();
  change(state_);
  stepper_->restart(false);
  settle(nullptr);
}

State Driver::step_start() {
  begin();
  State state = state_;
  if (is_open_) stepper_->interpolate(state.time = stepper_->start_time(), state.values);
  return state;
}

std::pair<Sampler&, double> Driver::sampler() {
  begin();
  return {*sampler_, is_open_ ? std::max(now_, stepper_->start_time()) : state_.time};
}

void Driver::read(std::span<const Output> outputs, std::span<double> results) {
  const auto [reader, time] = sampler();
  reader.read(time, outputs, results);
}

std::vector<Event> Driver::take_events() {
  const auto later =
      std::find_if(events_.begin(), events_.end(), [&](const Event& event) { return event.time > events_until_; });
  std::vector<Event> taken(std::make_move_iterator(events_.begin()), std::make_move_iterator(later));
  events_.erase(events_.begin(), later);
  event_count_ += std::ssize(taken);
  return taken;
}

}  // namespace hooke
