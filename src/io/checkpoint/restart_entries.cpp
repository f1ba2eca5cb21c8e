#include "io/checkpoint/restart_entries.hpp"

#include <tuple>

#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "io/checkpoint/content.hpp"

namespace hooke {
namespace {

using entries::anything;
using entries::not_negative;

/// To be raised whenever `SolverCache` changes its meaning.
constexpr int cache_version = 2;

template <class Archive, class Contacts>
void visit_contacts(Archive& file, const std::string& name, Contacts& contacts) {
  file.column(name + ".kind", contacts, &Contact::kind, {0, 3});
  file.column(name + ".side", contacts, &Contact::side, {-1, 1});
  file.column(name + ".may_tunnel", contacts, &Contact::may_tunnel);
  file.column(name + ".ball", contacts, &Contact::ball);
  file.column(name + ".other", contacts, &Contact::other);
  file.column(name + ".initial_depth", contacts, &Contact::initial_depth);
  file.column(name + ".allowed_depth", contacts, &Contact::allowed_depth);
}

template <class Archive, class Kept>
void visit_lasting(Archive& file, Kept& state) {
  file.number("state.time", state.time, not_negative);
  file.number("state.starting_energy", state.starting_energy);
  visit_contacts(file, "compliant", state.compliant);
  file.column("compliant.phase", state.compliant, &CompliantContact::phase, {0, 2});
  file.column("compliant.is_pressing", state.compliant, &CompliantContact::is_pressing);
  file.column("compliant.is_sliding", state.compliant, &CompliantContact::is_sliding);
  file.column("compliant.has_broken_away", state.compliant, &CompliantContact::has_broken_away);
  file.column("compliant.impact_speed", state.compliant, &CompliantContact::impact_speed);
  file.column("compliant.stretch", state.compliant, &CompliantContact::stretch);
  file.column("compliant.sticking_load", state.compliant, &CompliantContact::sticking_load);
  file.column("compliant.pose", state.compliant, &CompliantContact::pose);
  file.column("compliant.shear", state.compliant, &CompliantContact::shear);
}

/// All that lasts, but for the parameters and what goes by node or by part.
template <class Archive, class Point>
void visit_run(Archive& file, Point& point) {
  visit_lasting(file, point.state);
  file.number("loads.acceleration", point.loads.load_acceleration);
  file.number("loads.typical_acceleration", point.loads.typical_acceleration);
  file.number("loads.typical_force", point.loads.typical_force);
  file.number("count.steps", point.steps);
  file.number("count.rejected", point.rejected);
  file.number("count.evaluations", point.evaluations);
  file.number("count.events", point.events);
  file.number("count.next_row", point.next_row);
  file.column("peak.min", point.peaks, &Peak::min, anything);
  file.column("peak.time_of_min", point.peaks, &Peak::time_of_min);
  file.column("peak.max", point.peaks, &Peak::max, anything);
  file.column("peak.time_of_max", point.peaks, &Peak::time_of_max);
  file.list("average.first_values", point.integrals.first_values, anything);
  file.list("average.sums", point.integrals.sums, anything);
  file.list("average.squares", point.integrals.squares, anything);
  file.number("average.duration", point.integrals.duration, not_negative);
}

template <class Archive, class Point>
void visit_impacts(Archive& file, Point& point) {
  file.list("impulses", point.state.impulses, not_negative);
  file.column("peak.is_min_nominal", point.peaks, &Peak::is_min_nominal);
  file.column("peak.is_max_nominal", point.peaks, &Peak::is_max_nominal);
  file.number("stepped_over", point.stepped_over, not_negative);
}

/// Positions go by node and axis, and angles by the nodes that have one.
template <class Archive, class Values>
void visit_motion(Archive& file, const DofLayout& dofs, Values& values) {
  file.array("node.position", dofs.translations(values.data()));
  file.array("node.velocity", dofs.translations(dofs.velocities(values)));
  file.array("node.angle", std::span(values.data(), dofs.angles().size()));
  file.array("node.angular_velocity", std::span(dofs.velocities(values), dofs.angles().size()));
  file.array("ledger", std::span(values).last(2));
}

/// Calls `visit(owner, value)` with each part's own states, in the order of the scene. The changes' come first, with
/// the part −1 and their place in the scene's list. The scene's `states` follow them.
template <class Kept, class Visit>
void for_each_part_state(const Model& model, Kept& state, Visit visit) {
  std::vector<Reservation> slots = model.reservations;
  model.for_each_change([&](const Change& change) {
    slots.push_back({{-1, static_cast<int>(change.index)}, change.slot, 2});
  });
  for (int slot = 0; slot < std::ssize(model.states); ++slot)
    slots.push_back({{-1, static_cast<int>(limits::changes) + slot}, slot, 1, true});
  ranges::stable_sort(slots, [](const Reservation& left, const Reservation& right) {
    return std::tie(left.owner.part, left.owner.ordinal) < std::tie(right.owner.part, right.owner.ordinal);
  });
  for (const Reservation& own : slots)
    for (int i = own.first; i < own.first + own.count; ++i)
      visit(own.owner, (own.is_internal ? model.dofs.internals(state.values) : state.discrete.data())[i]);
}

struct PartState : Label {
  double value = 0;
};

template <class Archive, class States>
void visit_parts(Archive& file, States& states) {
  file.column("part.index", states, &PartState::part, {-1, 1e9});
  file.column("part.link", states, &PartState::ordinal);
  file.column("part.value", states, &PartState::value, anything);
}

template <class Archive, class Kept>
void visit_modes(Archive& file, Kept& state) {
  file.list("discrete", state.discrete, anything);
  file.list("impact_times", state.impact_times, {.low = -INFINITY});
  file.column("row.status", state.rows, &ConstraintState::status, {-1, 2});
  file.column("row.force", state.rows, &ConstraintState::force);
  visit_contacts(file, "rigid", state.rigid);
}

template <class Archive, class Kept>
void visit_state(Archive& file, Kept& state) {
  file.array("values", state.values);
  file.list("impulses", state.impulses, not_negative);
  visit_lasting(file, state);
  visit_modes(file, state);
}

template <class Archive, class Kept, class Cache>
void visit_cache(Archive& file, Kept& state, Cache& cache) {
  visit_modes(file, state);
  file.number("is_time_stepping", cache.is_time_stepping);
  file.number("follows_kinks", cache.follows_kinks);
  file.list("offsets", cache.offsets, anything);
  file.number("crossings.since", cache.crossings.since);
  file.number("crossings.count", cache.crossings.count);
  file.list("audit.memory", cache.audit.memory);
  file.number("audit.in_play", cache.audit.in_play, not_negative);

  auto& over = cache.step_over;
  file.number("step_over.spent", over.spent);
  file.number("step_over.spent_at", over.spent_at);
  file.number("step_over.burst_start", over.burst_start);
  file.number("step_over.burst", over.burst);
  file.number("step_over.step", over.step, not_negative);
  file.number("step_over.steps", over.steps);
  file.number("step_over.until", over.until);
  file.number("step_over.is_crowded", over.is_crowded);

  auto& chatter = cache.chatter;
  file.number("chatter.since", chatter.since);
  file.number("chatter.step", chatter.step);
  file.number("chatter.waits", chatter.waits);
  file.number("chatter.quiet_steps", chatter.quiet_steps);
  file.column("chatter.recent.part", chatter.recent, &Label::part, {-1, 1e9});
  file.column("chatter.recent.ordinal", chatter.recent, &Label::ordinal);
  file.column("chatter.waiting.part", chatter.waiting, &Label::part, {-1, 1e9});
  file.column("chatter.waiting.ordinal", chatter.waiting, &Label::ordinal);

  auto& saved = cache.integrator;
  file.number("step", saved.step);
  file.list("error.origin", saved.origin);
  file.list("error.extents", saved.extents, not_negative);
  file.number("switching.is_implicit", saved.switching.is_implicit);
  file.number("switching.evidence", saved.switching.evidence, {0, 2e9});
  file.number("switching.patience", saved.switching.patience);
  file.number("switching.steps_with_scheme", saved.switching.steps_with_scheme, {0, 2e9});
  file.number("switching.forced_steps", saved.switching.forced_steps);
  file.number("switching.idle_steps", saved.switching.idle_steps);
  file.number("switching.idle_patience", saved.switching.idle_patience);
  file.number("switching.explicit_step", saved.switching.explicit_step);
  file.number("switching.checked_time", saved.switching.checked_time);
  file.number("grid.origin", saved.grid.origin);
  file.number("grid.splits", saved.grid.splits);
  file.number("grid.iterative_until", saved.grid.iterative_until);
  file.number("halvings", saved.halvings, {0, 24});
  file.number("easy_steps", saved.easy_steps);
  file.number("check.next_step", saved.check.next_step);
  file.number("check.contacts", saved.check.contacts);
  file.list("check.fastest_mode", saved.check.fastest_mode);
  file.list("reactions.force", saved.reactions.force);
  file.list("reactions.normal", saved.reactions.normal);
  file.list("heap", saved.heap);
  file.list("particles", saved.particles);
}

/// Format 1 has the state's two arrays whole, in the order that they still have, and other names for a few entries.
void migrate_format_1(entries::Reader& file, State& state) {
  file.array("state.values", state.values);
  file.array("state.modes", state.discrete, anything);
  file.rename("pace.steps", "count.steps");
  file.rename("pace.rejected", "count.rejected");
  file.rename("compliant.is_fleeting", "compliant.may_tunnel");
  file.rename("compliant.first_sunk", "compliant.initial_depth");
  file.rename("compliant.sunk", "compliant.allowed_depth");
  file.rename("compliant.stuck_under", "compliant.sticking_load");
  file.rename("compliant.grip", "compliant.shear");
}

void read_parts(const entries::Reader& file, const Model& model, State& state) {
  std::vector<PartState> states;
  visit_parts(file, states);
  auto next = states.begin();
  for_each_part_state(model, state, [&](Label owner, double& value) {
    if (next == states.end() || *next != owner) throw entries::Fault{"part.index"};
    value = next++->value;
  });
  if (next != states.end()) throw entries::Fault{"part.index"};
}

}  // namespace

void write_parameters(entries::Writer& file, const ParameterValues& parameters) {
  std::vector<std::string> names;
  std::vector<double> values;
  for (const auto& [name, value] : parameters) {
    names.push_back(name);
    values.push_back(value);
  }
  file.texts("parameter.names", names);
  file.list("parameter.values", values);
}

ParameterValues read_parameters(const entries::Reader& file) {
  const std::vector<std::string> names = file.texts("parameter.names");
  std::vector<double> values(names.size());
  file.array("parameter.values", values, {-INFINITY, INFINITY});
  ParameterValues parameters;
  for (std::size_t i = 0; i < names.size(); ++i) parameters[names[i]] = values[i];
  return parameters;
}

void write_state(entries::Writer& file, const State& state) { visit_state(file, state); }

State read_state(const entries::Reader& file, const Model& model) {
  State state = initial_state(model);
  state.rows.clear();
  visit_state(file, state);
  return state;
}

SavedRestartPoint encode_restart_point(const RestartPoint& point, const Model& model) {
  SavedRestartPoint saved{checkpoint_format};
  entries::Writer file(saved.physical_state);
  write_parameters(file, point.parameters);
  visit_run(file, point);
  visit_impacts(file, point);
  std::vector<PartState> states;
  for_each_part_state(model, point.state, [&](Label owner, double value) { states.push_back({owner, value}); });
  visit_parts(file, states);
  visit_motion(file, model.dofs, point.state.values);
  if (!point.cache) return saved;
  entries::Writer cache(saved.solver_cache);
  cache.number("version", cache_version);
  visit_cache(cache, point.state, *point.cache);
  return saved;
}

RestartPoint decode_restart_point(const SavedRestartPoint& saved, const Model& model) {
  RestartPoint point{initial_state(model)};
  entries::Reader file(saved.physical_state);
  if (saved.format == 1) {
    migrate_format_1(file, point.state);
  } else {
    visit_motion(file, model.dofs, point.state.values);
    read_parts(file, model, point.state);
  }
  visit_run(file, point);
  if (saved.format > 1) visit_impacts(file, point);
  point.parameters = read_parameters(file);

  if (saved.solver_cache.empty()) return point;
  const entries::Reader cache(saved.solver_cache);
  int version = 0;
  cache.number("version", version);
  if (version != cache_version) return point;
  point.state.rows.clear();
  visit_cache(cache, point.state, point.cache.emplace());
  return point;
}

}  // namespace hooke
