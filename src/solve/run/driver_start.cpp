// How a driver begins: at the start of a run, from another model's run, or at a restart point.

#include <tuple>
#include <utility>

#include "base/ranges.hpp"
#include "solve/dynamics/stability.hpp"
#include "solve/integrators/adaptive/adaptive_stepper.hpp"
#include "solve/integrators/fixed/heap_stepper.hpp"
#include "solve/integrators/fixed/realtime_stepper.hpp"
#include "solve/integrators/fixed/teaching_stepper.hpp"
#include "solve/integrators/fixed/verlet_stepper.hpp"
#include "solve/integrators/tiled/tiling.hpp"
#include "solve/run/drive_checks.hpp"
#include "solve/run/driver.hpp"

namespace hooke {
namespace {

bool needs_ledger(const Model& model, const Settings& settings) {
  const auto any_needs = [](const std::vector<Output>& outputs) {
    return ranges::any_of(outputs, [](const Output& output) { return output.needs_ledger(); });
  };
  bool is_needed =
      settings.method == Settings::Method::realtime || any_needs(settings.outputs) || any_needs(model.observed);
  for (const Change& change : model.changes) {
    is_needed |= change.when && any_needs(change.when->inputs);
    for (const Change::Assignment& assignment : change.assignments) is_needed |= any_needs(assignment.value.inputs);
  }
  return is_needed;
}

}  // namespace

Driver::Driver(ModelSource& source, std::shared_ptr<const Model> model, const Settings& settings, State state)
    : settings_(settings),
      state_(std::move(state)),
      dynamics_(std::move(model), state_),
      handler_(dynamics_, source),
      detector_(dynamics_),
      formulas_(dynamics_),
      warnings_(dynamics_, source.warnings()),
      now_(state_.time),
      chatter_(settings.span > 0 ? settings.span : 1),
      step_over_(settings) {}

Driver::Driver(ModelSource& source, const std::shared_ptr<const Model>& model, const Settings& settings,
               const Origin& origin)
    : Driver(source, model, settings, initial_state(*model)) {
  if (settings.method == Settings::Method::verlet) is_tiled_ = find_tiled_nodes(*model, settings.outputs);
  configure(nullptr, nullptr);
  refuse_unknown_derivatives(dynamics_, settings.outputs);
  if (origin.state != nullptr) {
    state_ = *origin.state;
    dynamics_.update_rows();
  } else if (origin.previous != nullptr) {
    transfer_state(*origin.previous, *model, is_tiled_, state_);
    if (origin.adjust) origin.adjust(state_);
    handler_.take_over(origin.previous->energy);
  } else {
    if (origin.find_equilibrium) {
      state_ = origin.find_equilibrium(dynamics_.policy().contacts);
      dynamics_.update_rows();
    }
    handler_.start();
  }
  now_ = state_.time;
  has_stopped_ = origin.has_stopped;
}

void Driver::configure(const LoadScales* loads, const SolverCache* cache, bool steps_over) {
  constexpr double resolved_phase = 0.25;  // radians of a contact's vibration in a step of `realtime`
  const Model& model = dynamics_.model();
  const bool is_fixed = settings_.is_fixed_step(), is_realtime = settings_.method == Settings::Method::realtime;
  if (cache != nullptr) steps_over = !is_fixed && cache->is_time_stepping;
  SolverPolicy policy{.ledger_limits_steps = needs_ledger(model, settings_),
                      .contacts = {!is_fixed && !steps_over,
                                   is_realtime ? resolved_phase / settings_.step.value_or(1) : INFINITY, is_tiled_}};
  if (cache != nullptr) is_heap_ = !cache->integrator.heap.empty();
  if (is_heap_) policy.contacts.left_out.assign(model.nodes.size(), 1);
  policy.keeps_ledger = policy.ledger_limits_steps || settings_.wants_ledger || steps_over || is_fixed;
  if (cache != nullptr) {
    policy.is_time_stepping = cache->is_time_stepping;
  } else {
    handler_.update_signals();
    policy.is_time_stepping = is_realtime || steps_over || (is_fixed && ContactSystem::are_possible(model));
    if (is_fixed && !policy.is_time_stepping)
      for (const Constraint& row : dynamics_.update_rows().rows) policy.is_time_stepping |= row.is_inequality();
  }
  const bool follows_kinks = cache != nullptr ? cache->follows_kinks : policy.is_time_stepping;
  dynamics_.configure(std::move(policy), loads);
  dynamics_.forces().follow_kinks(follows_kinks);
}

void Driver::make_stepper(RestartPoint* point, std::unique_ptr<TiledVerlet> tiles) {
  using Method = Settings::Method;
  IntegratorState* saved = point != nullptr && point->cache ? &point->cache->integrator : nullptr;
  const double step = settings_.step.value_or(0);
  switch (settings_.method) {
    case Method::verlet:
      stepper_ = std::make_unique<VerletStepper>(dynamics_, settings_.step, settings_.span, is_tiled_,
                                                 settings_.threads, saved, std::move(tiles));
      break;
    case Method::realtime:
      if (is_heap_)
        stepper_ = std::make_unique<HeapStepper>(dynamics_, step, settings_.threads, saved);
      else
        stepper_ = std::make_unique<RealtimeStepper>(
            dynamics_, step, settings_.is_step_given ? std::nullopt : std::optional(step), saved);
      break;
    case Method::rk4:
    case Method::euler:
      stepper_ = std::make_unique<TeachingStepper>(dynamics_, step, settings_.method == Method::euler, saved);
      break;
    default:
      // `realtime` cannot have signals that read forces.
      if (is_heap_)
        stepper_ = std::make_unique<HeapStepper>(dynamics_, step_over_.memory.step, settings_.threads, saved);
      else if (is_stepping_over() && dynamics_.model().has_feedback)
        stepper_ = std::make_unique<TeachingStepper>(
            dynamics_, std::min(step_over_.memory.step, find_stability(dynamics_).step / 2), false, saved);
      else if (is_stepping_over())
        stepper_ =
            std::make_unique<RealtimeStepper>(dynamics_, step_over_.memory.step, step_over_.coarsest_step(), saved);
      else
        stepper_ = std::make_unique<AdaptiveStepper>(dynamics_, static_cast<AdaptiveStepper::Choice>(settings_.method),
                                                     settings_.tolerance, settings_.is_tolerance_given, settings_.span,
                                                     settings_.threads, saved);
  }
  if (point != nullptr) {
    stepper_->steps = point->steps;
    stepper_->rejected = point->rejected;
  }
  stepper_->pause_at = stepper_->steps + restart_spacing(dynamics_.model(), settings_, is_tiled_);
  sampler_.emplace(dynamics_, *stepper_);
}

void Driver::try_heap() {
  if (is_heap_ || dynamics_.contacts() == nullptr) return;
  const bool is_realtime = settings_.method == Settings::Method::realtime;
  if (!is_realtime && !(is_stepping_over() && step_over_.memory.is_crowded)) return;
  const double step = is_realtime ? settings_.step.value_or(0) : step_over_.memory.step;
  if (!may_heap_)
    may_heap_ = !dynamics_.model().tells_grounds_apart(settings_.outputs) && HeapStepper::suits(dynamics_, step);
  if (!*may_heap_) return;
  if (!stepper_) dynamics_.contacts()->gather(state_.values.data(), state_.values.data(), 0);
  is_heap_ = HeapStepper::is_heaped(dynamics_);
  if (!is_heap_) return void(dynamics_.update_rows());
  dynamics_.contacts()->set_rigid({});
  const LoadScales loads = dynamics_.loads();
  configure(&loads, nullptr, !settings_.is_fixed_step());
  dynamics_.update_rows();
}

void Driver::start_solver(RestartPoint* point) {
  try_heap();
  handle_events(nullptr);
  make_stepper(point, nullptr);
  detector_.restart(true);
  if (settings_.is_fixed_step() && has_many_functions()) dynamics_.forces().follow_kinks(true);
  audit_state();
}

int Driver::contact_size() {
  const Features& features = dynamics_.contacts()->features();
  // A contact between solids in space takes that many times the work.
  return (static_cast<int>(state_.rows.size()) + 3 * features.solid_count + 2) * (features.is_spatial ? 3 : 1);
}

void Driver::choose_solver() {
  if (dynamics_.contacts() == nullptr || is_heap_) return;
  const auto change_stepper = [&, counts = std::tuple(stepper_->steps, stepper_->rejected, stepper_->pause_at)] {
    make_stepper(nullptr, nullptr);
    std::tie(stepper_->steps, stepper_->rejected, stepper_->pause_at) = counts;
    detector_.restart(true);
  };
  if (constexpr int interval = 8; stepper_->steps % interval == 0) try_heap();
  if (is_heap_) return change_stepper();
  if (settings_.is_fixed_step()) return;
  // The contacts may have no solution again as soon as they are located.
  for (int round = 0; round < 2 && !is_heap_; ++round) {
    const bool steps_over = step_over_.is_wanted(state_.time, contact_size());
    if (steps_over == is_stepping_over()) return;
    audit_state();
    const LoadScales loads = dynamics_.loads();
    stepper_.reset();
    configure(&loads, nullptr, steps_over);
    try_heap();
    if (!steps_over) {
      dynamics_.contacts()->allow_penetration(state_.values.data());
      ranges::fill(state_.rows, ConstraintState{});
    }
    dynamics_.update_rows();
    dynamics_.constraints().find_redundancy();
    handle_events(nullptr);
    change_stepper();
    if (steps_over) audit_.resume(dynamics_);
    note_impact(state_.time);
    chatter_.memory = {};
    if (steps_over && step_over_.is_notable())
      warnings_.stepping_over_contacts(step_over_.memory.step, step_over_.memory.is_crowded);
  }
}

void Driver::begin() {
  if (stepper_) return;
  start_solver(nullptr);
  if (settings_.wants_peaks) peak_finder_.emplace(*sampler_, settings_.outputs, settings_.columns).look(now_);
  if (settings_.wants_averages) averager_.emplace(*sampler_, settings_.outputs, settings_.columns);
  note_impact(state_.time);
}

std::pair<RestartPoint, Driver::Handover> Driver::hand_over() {
  SolverCache cache{.is_time_stepping = dynamics_.policy().is_time_stepping,
                    .follows_kinks = dynamics_.forces().follows_kinks(),
                    .offsets = std::move(detector_.offsets()),
                    .chatter = std::move(chatter_.memory),
                    .audit = std::move(audit_),
                    .step_over = step_over_.memory,
                    .crossings = crossings_};
  stepper_->hand_over(cache.integrator);
  RestartPoint point{.state = std::move(state_),
                     .loads = dynamics_.loads(),
                     .steps = stepper_->steps,
                     .rejected = stepper_->rejected,
                     .evaluations = dynamics_.forces().evaluations(),
                     .events = event_count_,
                     .peaks = peaks(),
                     .integrals = averager_ ? averager_->integrals() : Averager::Integrals{},
                     .stepped_over = stepped_over_,
                     .cache = std::move(cache)};
  Handover handover{
      std::move(is_tiled_),
      settings_.method == Settings::Method::verlet ? static_cast<VerletStepper&>(*stepper_).take_tiles() : nullptr,
      std::move(events_), handler_.has_warned_of_jump};
  // The largest arrays go before the next driver's come.
  peak_finder_.reset();
  averager_.reset();
  sampler_.reset();
  stepper_.reset();
  dynamics_.forces().release_memory();
  return {std::move(point), std::move(handover)};
}

void Driver::go_on(RestartPoint point, Handover handover) {
  is_tiled_ = std::move(handover.is_tiled);
  events_ = std::move(handover.events);
  handler_.has_warned_of_jump = handover.has_warned_of_jump;
  event_count_ = point.events;
  stepped_over_ = point.stepped_over;
  dynamics_.forces().count_from(point.evaluations);
  configure(&point.loads, point.cache ? &*point.cache : nullptr);
  if (point.cache) {
    audit_ = std::move(point.cache->audit);
    chatter_.memory = std::move(point.cache->chatter);
    crossings_ = point.cache->crossings;
    step_over_.memory = point.cache->step_over;
    dynamics_.update_rows();
    dynamics_.constraints().find_redundancy();
    make_stepper(&point, std::move(handover.tiles));
    detector_.offsets() = std::move(point.cache->offsets);
    detector_.restart(false);
  } else {
    handler_.take_over(dynamics_.energy(dynamics_.context_now()).total());
    start_solver(&point);
  }
  if (settings_.wants_peaks) peak_finder_.emplace(*sampler_, settings_.outputs, settings_.columns).recall(point.peaks);
  if (settings_.wants_averages)
    averager_.emplace(*sampler_, settings_.outputs, settings_.columns, std::move(point.integrals));
}

}  // namespace hooke
