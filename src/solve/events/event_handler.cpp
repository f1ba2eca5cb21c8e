#include "solve/events/event_handler.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "solve/dynamics/constraint_status.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "solve/dynamics/impacts.hpp"
#include "solve/dynamics/projection.hpp"
#include "solve/events/event_detector.hpp"

namespace hooke {
namespace {

bool have_same_status(const ConstraintState& left, const ConstraintState& right) { return left.status == right.status; }

}  // namespace

std::vector<double> EventHandler::driven_positions() const {
  std::vector<double> positions;
  for (const Drive& drive : dynamics_.model().drives) positions.push_back(state_.values[drive.coordinate]);
  return positions;
}

const Drive* EventHandler::find_jump(const std::vector<double>& before) const {
  constexpr double rounding = 1e-12;
  const Model& model = dynamics_.model();
  for (std::size_t i = 0; i < before.size(); ++i) {
    const int coordinate = model.drives[i].coordinate;
    if (std::abs(state_.values[coordinate] - before[i]) >
        tolerance::closed_gap * model.scale_of(coordinate) + rounding * std::abs(before[i]))
      return &model.drives[i];
  }
  return nullptr;
}

EventContext EventHandler::event_context(const Evaluation& evaluation) {
  return {evaluation, state_.discrete.data(), dynamics_.dofs().internals(state_.values), raised_};
}

void EventHandler::give_up() const {
  if (raised_.empty() && !impact_rows_.empty()) throw locked_error(dynamics_, impact_rows_.back());
  const Directory& directory = dynamics_.model().directory;
  std::vector<std::string> names;
  for (auto raised_event = raised_.rbegin();
       raised_event != raised_.rend() && raised_event < raised_.rbegin() + 50 && names.size() < 4; ++raised_event)
    if (const std::string name = directory.name(raised_event->owner); !ranges::contains(names, name))
      names.push_back(name);
  throw SolverError(state_.time, names.empty() ? "" : names.front(),
                    formatted("the switches of {} contradict each other: each state calls for another. Smooth the "
                              "switch with smoothstep() or tanh().",
                              listed(names, "and")));
}

bool EventHandler::update_signals() {
  const Model& model = dynamics_.model();
  for (int round = 0; round < most_rounds; ++round) {
    const std::size_t earlier = raised_.size();
    EventContext events = event_context(model.has_feedback ? dynamics_.evaluate_now(ActiveSet::shared)
                                                           : Evaluation{dynamics_.context_now()});
    check_signals(model, events);
    if (raised_.size() == earlier) return round > 0;
  }
  give_up();
}

bool EventHandler::update_parts(const double* origin, bool is_starting) {
  const std::size_t earlier = raised_.size();
  EventContext events = event_context(evaluate_for_events(dynamics_, state_.time, state_.values.data()));
  events.is_starting = is_starting;
  check_parts(dynamics_, origin, events);
  if (dynamics_.contacts() != nullptr && raised_.size() > earlier) {
    dynamics_.update_rows();
    dynamics_.constraints().find_redundancy();
  }
  return raised_.size() > earlier;
}

bool EventHandler::fit_constraints() {
  const Model& model = dynamics_.model();
  if (model.row_count == 0 && !locates_contacts()) return false;
  const std::vector<ConstraintState> before = state_.rows;
  const std::size_t earlier = raised_.size();
  dynamics_.update_rows();
  const Violation violation = worst_violation(dynamics_);
  const bool is_time_stepping = dynamics_.policy().is_time_stepping;
  // A fixed step may leave an active constraint further off than a user may.
  if (violation.size >
      tolerance::closable_gap * (is_time_stepping && violation.row >= 0 && before[violation.row].is_active() ? 10 : 1))
    throw SolverError(
        state_.time, model.directory.name(dynamics_.rows()[violation.row].owner),
        formatted(
            "to keep this joint the machine would have to jump by {:.3g}. Attach it only when its ends are in place, "
            "and move its anchors without jumps.",
            std::abs(dynamics_.rows()[violation.row].gap)));
  dynamics_.constraints().find_redundancy(false);
  if (violation.size > tolerance::closed_gap) project_positions(dynamics_, state_.time, state_.values.data());
  constexpr double least_step = 1e-9;  // whatever step follows absorbs what is slow
  const ImpactOutcome impact = resolve_impacts(dynamics_, {.step = is_time_stepping ? least_step : 0}, raised_);
  has_bounced_ |= impact.has_bounced;
  impact_loss_ += impact.dissipated;
  impact_rows_.insert(impact_rows_.end(), impact.impact_rows.begin(), impact.impact_rows.end());
  if (!is_time_stepping) {
    choose_statuses(dynamics_);
    if (const std::optional<double> loss = catch_hops(dynamics_)) {
      impact_loss_ += *loss;
      return true;
    }
  }
  // Joints near a lock can be left with rates that no impulse removes. A fixed step takes those in its stride.
  constexpr int most_impacts_in_a_step = 4;
  const bool has_impact = impact.has_impact && (!is_time_stepping || ++impacts_ <= most_impacts_in_a_step);
  return has_impact || raised_.size() > earlier ||
         !std::equal(before.begin(), before.end(), state_.rows.begin(), have_same_status);
}

bool EventHandler::adjust() {
  const std::vector<double> positions = driven_positions();
  const bool has_switched = update_signals();
  if (const Drive* drive = find_jump(positions); drive != nullptr && !std::exchange(has_warned_of_jump, true))
    source_.warnings().push_back(dynamics_.model().about(
        drive->owner, "displacement",
        formatted("it jumps at t = {:.9g} s. Springs feel the jump, and dampers do not. Use smoothstep() for both to.",
                  state_.time)));
  return fit_constraints() || has_switched;
}

EventHandler::Energies EventHandler::energies() {
  Energies held;
  if (!dynamics_.policy().keeps_ledger) return held;
  const EvalContext<double> context = dynamics_.context_now();
  held.total = energy_of(dynamics_.forces(), context, &held.stored).total();
  if (const ContactSystem* contacts = dynamics_.contacts()) contacts->add_energy(context, held.in_contacts, nullptr);
  return held;
}

void EventHandler::account(const Energies& before) {
  const Energies after = energies();
  // Impacts and falling activations lose energy. Any other jump is the work of a signal or a change.
  double lost = impact_loss_ + before.in_contacts - after.in_contacts;
  for (std::size_t i = 0; i < before.stored.size(); ++i)
    lost += std::max(0.0, before.stored[i].activation - after.stored[i].activation) * before.stored[i].energy;
  const double supplied = after.total - before.total + lost;
  state_.dissipated() += lost;
  if (std::abs(supplied) > tolerance::exact_solve * (std::abs(before.total) + std::abs(lost)))
    state_.supplied() += supplied;
}

EventHandler::Outcome EventHandler::handle(const double* origin, std::vector<Event>& events,
                                           const ParameterValues& values) {
  raised_.clear();
  impact_rows_.clear();
  impact_loss_ = 0;
  impacts_ = 0;
  has_bounced_ = false;
  const std::vector<ConstraintState> rows = state_.rows;
  if (dynamics_.has_constraints() && !dynamics_.policy().is_time_stepping) catch_stopped_rows(dynamics_);
  const Energies before = energies();
  Outcome outcome;
  const std::size_t earlier_events = events.size();
  std::size_t reported = 0;
  const auto report = [&] {
    for (; reported < raised_.size(); ++reported)
      if (const auto& [owner, event] = raised_[reported]; dynamics_.model().directory.reports(owner, event))
        events.push_back({state_.time, dynamics_.model().directory.name(owner), event});
  };
  for (int round = 0;; ++round) {
    if (round == most_rounds) give_up();
    // Impulse steps get past what no choice of statuses will.
    if (constexpr int most_contact_rounds = 30; round >= most_contact_rounds && locates_contacts()) {
      outcome.is_consistent = false;
      break;
    }
    bool has_changed = update_parts(round == 0 && origin != nullptr ? origin : state_.values.data(), false);
    if (round == 0 && !values.empty()) {
      recompile(values, "setting " + values.begin()->first, 0);
      has_changed = outcome.is_recompiled = true;
    }
    has_changed |= adjust();
    report();
    if (!has_changed) {
      bool has_fired = false;
      if (dynamics_.has_impact() && !dynamics_.model().changes.empty())
        dynamics_.with_impact([&] { has_fired = fire_changes(events, outcome); });
      if (!has_fired && !fire_changes(events, outcome)) break;
      adjust();
    }
    outcome.has_changed = true;
  }
  if (locates_contacts() && outcome.is_consistent) outcome.is_consistent = are_statuses_consistent(dynamics_);
  outcome.has_bounced = has_bounced_;
  outcome.has_switched |= !impact_rows_.empty();
  if (dynamics_.has_constraints() && !dynamics_.policy().is_time_stepping) {
    report_statuses(dynamics_, rows, impact_rows_, raised_);
    report();
    outcome.has_switched |=
        !std::equal(rows.begin(), rows.end(), state_.rows.begin(), state_.rows.end(), have_same_status);
  }
  outcome.has_switched |= !raised_.empty() || outcome.is_recompiled || events.size() > earlier_events;
  outcome.has_changed |= outcome.has_switched;
  if (dynamics_.policy().keeps_ledger && outcome.has_changed) account(before);
  return outcome;
}

}  // namespace hooke
