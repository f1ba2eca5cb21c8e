#include "solve/events/event_detector.hpp"

#include <algorithm>

#include "base/ranges.hpp"
#include "model/rotations.hpp"
#include "numeric/dip.hpp"
#include "numeric/root.hpp"
#include "solve/dynamics/constraint_status.hpp"
#include "solve/dynamics/outputs.hpp"

namespace hooke {
namespace {

/// Radians that a body may turn between two readings of the zero-crossing functions.
constexpr double resolved_turn = 0.5;

int pieces_for(double turn, double each) { return static_cast<int>(std::clamp(std::ceil(turn / each), 1.0, 1e8)); }

bool has_constraint_events(const Dynamics& dynamics) {
  return !dynamics.policy().is_time_stepping && std::any_of(dynamics.rows().rows.begin(), dynamics.rows().rows.end(),
                                                            [](const Constraint& row) { return row.is_inequality(); });
}

bool any_negative(const std::vector<double>& functions) {
  return ranges::any_of(functions, [](double value) { return value < 0; });
}

}  // namespace

Evaluation evaluate_for_events(Dynamics& dynamics, double time, double* values) {
  const Model& model = dynamics.model();
  bool needs_forces = model.has_feedback || has_constraint_events(dynamics) ||
                      (model.has_breakable_joints && !dynamics.policy().is_time_stepping);
  for (const Change& change : model.changes)
    if (change.when && dynamics.state.discrete[change.slot] == 0)
      for (const Output& input : change.when->inputs) needs_forces |= input.needs_forces;
  const Evaluation found = needs_forces ? dynamics.evaluate(time, values, ActiveSet::shared)
                                        : dynamics.without_forces(dynamics.context_at(time, values));
  if (!model.has_breakable_joints || !dynamics.policy().is_time_stepping) return found;
  // The last step's forces, which hold what it was too coarse to show.
  dynamics.constraints().update(found.context);
  double* multipliers = dynamics.constraints().state_multipliers();
  dynamics.constraints().share_load(found.context, multipliers);
  return {found.context, multipliers};
}

void check_parts(Dynamics& dynamics, const double* origin, EventContext& events) {
  for (const auto& batch : dynamics.model().batches) batch->check_events(events);
  if (ContactSystem* contacts = dynamics.contacts()) contacts->check_from(origin, events);
}

void check_signals(const Model& model, EventContext& events) {
  for (const Formula& formula : model.formulas) {
    if (!formula.is_signal || !(events.is_handling() || formula.expression.has_input_switches())) continue;
    events.owner = formula.owner;
    formula.with_inputs<double>([&](const Probe& probe) { return probe.read(events.context); },
                                [&](const double* inputs) { events.follow(formula, inputs, true); });
  }
}

std::vector<double> read_inputs(const Dynamics& dynamics, const Evaluation& evaluation, const Change::Query& query) {
  return OutputReader(dynamics, evaluation).read(query.inputs);
}

void EventDetector::read(double time, std::vector<double>& values, const double* origin,
                         EventContext::ZeroCrossings& crossings) {
  crossings.values.clear();
  crossings.sources.clear();
  const Model& model = dynamics_.model();
  const Evaluation now = evaluate_for_events(dynamics_, time, values.data());
  EventContext events(now, crossings);
  for (const auto& batch : model.batches) batch->check_events(events);
  const std::size_t of_parts = crossings.sources.size();
  if (ContactSystem* contacts = dynamics_.contacts()) contacts->check_from(origin, events);
  check_signals(model, events);
  if (has_constraint_events(dynamics_)) check_constraints(dynamics_, events);
  // Only impulses over the step can stand in for the switches of contacts and rows.
  for (std::size_t i = of_parts; i < crossings.sources.size() && !dynamics_.policy().is_time_stepping; ++i)
    crossings.sources[i].is_jump = true;
  events.owner = {};
  for (const Change& change : model.changes)
    if (change.when && now.context.discrete[change.slot] == 0)
      events.follow(change.when->formula, read_inputs(dynamics_, now, *change.when).data(), true);
}

bool EventDetector::read_start() {
  State& state = dynamics_.state;
  read(state.time, state.values, state.values.data(), start_);
  offsets_.resize(start_.values.size());
  const bool has_crossed = any_negative(start_.values);
  for (std::size_t i = 0; i < offsets_.size(); ++i) start_.values[i] += offsets_[i];
  return has_crossed;
}

void EventDetector::restart(bool has_switched) {
  if (has_switched) offsets_.clear();
  read_start();
  const auto offset = [&](std::size_t function, double more) {
    offsets_[function] += more;
    start_.values[function] += more;
  };
  // A crossing that was gone once the state was back on its joints was their drift, and would come again at once.
  if (!has_switched && crossed_ >= 0 && crossed_ < std::ssize(offsets_) && start_.sources[crossed_].owner.part >= 0)
    offset(crossed_, 10 * std::abs(start_.values[crossed_]));
  crossed_ = -1;
  for (std::size_t i = 0; i < offsets_.size(); ++i)
    if (start_.values[i] < 0) offset(i, -2 * start_.values[i]);
}

void EventDetector::take(Stepper& stepper, double time, const Sample& from, Sample& sample) {
  sample.time = time;
  time == dynamics_.state.time ? void(sample.values = dynamics_.state.values)
                               : stepper.interpolate(time, sample.values);
  read(time, sample.values, from.values.data(), crossings_);
  sample.functions.swap(crossings_.values);
  // A joint that a bounce has broken takes its zero-crossing function with it, and then the order is lost until the
  // next step.
  if (sample.functions.size() != offsets_.size()) return sample.functions.assign(offsets_.size(), INFINITY);
  for (std::size_t i = 0; i < offsets_.size(); ++i)
    sample.functions[i] = is_searched_[i] == 0 ? INFINITY : sample.functions[i] + offsets_[i];
}

std::optional<double> EventDetector::find_dip(Stepper& stepper, const std::array<Sample, 3>& samples, bool is_first,
                                              bool is_last) {
  const Sample &before = samples[0], &middle = samples[1], &after = samples[2];
  constexpr double least_start = 1e-9, dip_precision = 1e-5;  // shares of the curvature, and of the spacing
  const double spacing = after.time - middle.time;
  std::optional<double> earliest;
  for (std::size_t i = 0; i < offsets_.size(); ++i) {
    const std::optional<Dip> dip =
        dip_among(before.functions[i], middle.functions[i], after.functions[i], is_first, is_last);
    if (!dip || !(dip->lowest < 0) || after.functions[i] < 0 || !std::isfinite(dip->lowest)) continue;
    // A zero-crossing function that has just crossed starts from a minimum of zero. That is no dip, unless it falls
    // from there.
    const double curvature = before.functions[i] - 2 * middle.functions[i] + after.functions[i];
    const double slope = middle.functions[i] - before.functions[i] - curvature / 2;
    if (dip->at < -0.9 && !(slope < 0 && slope * slope > 2 * curvature * before.functions[i] &&
                            before.functions[i] > least_start * curvature))
      continue;
    const auto value_at = [&](double time) {
      take(stepper, time, time > middle.time ? middle : before, probe_);
      return probe_.functions[i];
    };
    Extreme lowest{middle.time + dip->at * spacing, 0};
    lowest.value = value_at(lowest.at);
    if (lowest.value >= 0 && lowest.value < 0.1 * curvature)
      lowest = find_minimum(value_at, before.time, lowest.at, lowest.value, after.time, dip_precision * spacing);
    if (lowest.value < 0) earliest = std::min(earliest.value_or(INFINITY), lowest.at);
  }
  return earliest;
}

EventDetector::Crossing EventDetector::locate(Stepper& stepper, const Sample& before, double after) {
  take(stepper, after, before, probe_);
  // Each zero-crossing function is scaled by its own change, so that the least of them is nearly straight.
  std::vector<double> scales;
  for (std::size_t i = 0; i < offsets_.size(); ++i) {
    const double change = std::abs(before.functions[i]) + std::abs(probe_.functions[i]);
    scales.push_back(std::isfinite(change) && change > 1e-300 ? 1 / change : 1);
  }
  EventContext::ZeroCrossings::Source source{{}, true};
  const auto least = [&](const std::vector<double>& functions) {
    double lowest = INFINITY;
    for (std::size_t i = 0; i < functions.size(); ++i) {
      const double scaled = functions[i] < 0 ? std::min(functions[i] * scales[i], -1e-300) : functions[i] * scales[i];
      if (scaled < std::min(lowest, 0.0)) {
        crossed_ = static_cast<int>(i);
        source = crossings_.sources[i];
      }
      lowest = std::min(lowest, scaled);
    }
    return lowest;
  };
  const auto value_at = [&](double time) {
    take(stepper, time, before, probe_);
    return least(probe_.functions);
  };
  constexpr double precision = 1e-14;  // of the bracket
  const double at_end = least(probe_.functions), width = precision * (after - before.time);
  origin_ = before.values;
  if (at_end >= 0) return {after, source.owner, source.is_jump};
  const double time =
      find_crossing(value_at, before.time, std::max(0.0, least(before.functions)), after, at_end, width).after;
  return {time, source.owner, source.is_jump};
}

/// Locates a crossing in the first piece, which ends at `after`. No dip has been looked for yet, and one may come
/// sooner.
EventDetector::Crossing EventDetector::locate_first(Stepper& stepper, double after) {
  auto& [start, middle, end] = samples_;
  std::swap(start, middle);
  const Crossing crossing = locate(stepper, start, after);
  if (!Span::is_measurable(start.time, crossing.time)) return crossing;
  take(stepper, (start.time + crossing.time) / 2, start, middle);
  if (any_negative(middle.functions)) return locate(stepper, start, middle.time);
  take(stepper, crossing.time, middle, end);
  const std::optional<double> dip = find_dip(stepper, samples_, true, true);
  return dip ? locate(stepper, *dip > middle.time ? middle : start, *dip) : crossing;
}

std::optional<EventDetector::Crossing> EventDetector::scan(Stepper& stepper, double end, int pieces) {
  const double start = stepper.start_time();
  auto& [before, middle, after] = samples_;
  after.time = start;
  stepper.interpolate(start, after.values);
  dynamics_.context_at(start, after.values.data());
  after.functions = start_.values;

  for (int piece = 1; piece <= pieces; ++piece) {
    ++pieces_seen_;
    std::swap(before, middle);
    std::swap(middle, after);
    take(stepper, piece == pieces ? end : start + (end - start) * piece / pieces, middle, after);
    const bool has_crossed = any_negative(after.functions);
    if (const auto dip =
            piece > 1 ? find_dip(stepper, samples_, piece == 2, has_crossed || piece == pieces) : std::nullopt)
      return locate(stepper, *dip > middle.time ? middle : before, *dip);
    if (has_crossed)
      return piece == 1 && pieces > 1 ? locate_first(stepper, after.time) : locate(stepper, middle, after.time);
  }
  return std::nullopt;
}

double EventDetector::first_switch(Stepper& stepper, double turn, bool only_jumps, const std::vector<Label>& waiting) {
  State& state = dynamics_.state;
  const double start = stepper.start_time();
  const auto values = [&](double time) {
    if (time == start) return stepper.start_values();
    if (time == state.time) return state.values.data();
    stepper.interpolate(time, probe_.values);
    return probe_.values.data();
  };
  constexpr int many_coordinates = 200;
  // Interpolating a large scene costs as much as its step, in which it moves little.
  const bool is_straight = stepper.fixed_step() > 0 && dynamics_.dofs().count() > many_coordinates;
  // The inputs are smooth over a step, but for the points of a body that spins freely.
  const int pieces = pieces_for(turn, 4 * resolved_turn);
  for (int piece = 1; piece <= pieces; ++piece) {
    const double from = std::lerp(start, state.time, (piece - 1.0) / pieces),
                 to = std::lerp(start, state.time, static_cast<double>(piece) / pieces);
    const double found = formulas_.first_switch({from, to, values, is_straight}, !only_jumps, waiting);
    if (found <= to) return found;
  }
  return INFINITY;
}

std::optional<EventDetector::Crossing> EventDetector::search(Stepper& stepper, bool only_jumps,
                                                             const std::vector<Label>& waiting) {
  const State& state = dynamics_.state;
  const double start = stepper.start_time(), step = state.time - start;
  pieces_seen_ = 0;
  is_searched_.clear();
  for (const auto& [owner, is_jump] : start_.sources)
    is_searched_.push_back((is_jump || !only_jumps) && (owner.part < 0 || !ranges::contains(waiting, owner)) ? 1 : 0);
  if (step <= 0 || ranges::count(is_searched_, 1) == 0) return std::nullopt;
  const bool is_fixed = stepper.fixed_step() > 0;
  const double turn =
      is_fixed ? 0 : greatest_turn_between(dynamics_.dofs(), stepper.start_values(), state.values.data());
  const double switched = first_switch(stepper, turn, only_jumps, waiting);
  const ContactSystem* contacts = dynamics_.contacts();
  const bool has_contact_events = contacts != nullptr && contacts->has_events();
  // Only the end of a fixed step is looked at, and most often that is all that there is to do.
  if (is_fixed && !has_contact_events && !(switched < state.time)) {
    read(state.time, dynamics_.state.values, state.values.data(), crossings_);
    if (!any_negative(crossings_.values)) return std::nullopt;
  }

  int pieces = is_fixed ? 1 : std::max(stepper.pieces(), pieces_for(turn, resolved_turn));
  if (has_contact_events) {
    stepper.interpolate(start + step / 2, probe_.values);
    pieces = std::max(pieces, contacts->sweeps(stepper.start_values(), probe_.values.data(), state.values.data()));
  }
  // The switch that was found may be within its offset.
  const std::optional<Crossing> crossing = switched < state.time ? scan(stepper, switched, pieces) : std::nullopt;
  return crossing ? crossing : scan(stepper, state.time, pieces);
}

}  // namespace hooke
