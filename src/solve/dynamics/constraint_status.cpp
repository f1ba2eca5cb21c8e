#include "solve/dynamics/constraint_status.hpp"

#include <limits>

#include "base/ranges.hpp"
#include "solve/dynamics/impacts.hpp"
#include "solve/dynamics/projection.hpp"

namespace hooke {

namespace {

using Status = ConstraintState::Status;
using Kind = Constraint::Kind;

/// Whether it is the first row of a friction that acts.
bool leads_friction(Dynamics& dynamics, int row) {
  return dynamics.rows()[row].kind == Kind::friction && !dynamics.rows()[row].is_unbounded() &&
         dynamics.constraints().tangents_of(row).first == row && dynamics.state.rows[row].status != Status::inactive;
}

/// What a friction that sticks could hold beyond its load.
double reserve_of(Dynamics& dynamics, int row, const double* multipliers) {
  const Constraint& friction = dynamics.rows()[row];
  return friction.sticking * (friction.normal >= 0 ? std::max(0.0, multipliers[friction.normal]) : 1) -
         norm(dynamics.constraints().over_tangents(row, [&](int tangent) { return multipliers[tangent]; }));
}

/// A located contact keeps the direction of its slip in its rows' forces.
void set_sliding(Dynamics& dynamics, int row, const Vector<double>& slip) {
  const bool keeps_direction = dynamics.rows()[row].normal >= 0 && dynamics.policy().contacts.is_located;
  for (int i = 0; const int tangent : dynamics.constraints().tangents_of(row)) {
    dynamics.state.rows[tangent] = {slip[i] > 0 ? Status::forward : Status::backward,
                                    keeps_direction ? -slip[i] / norm(slip) * std::numeric_limits<float>::min() : 0};
    ++i;
  }
}

void set_statuses_by_rates(Dynamics& dynamics, const EvalContext<double>& context) {
  const ConstraintRows& rows = dynamics.rows();
  std::vector<ConstraintState>& states = dynamics.state.rows;
  for (int index = 0; index < rows.size(); ++index) {
    const Constraint& row = rows[index];
    const double noise = least_rate(rows, context, index);
    // A contact that is drawn as it strikes has its impact still to come.
    const bool is_striking =
        index >= dynamics.model().row_count && dynamics.policy().contacts.is_located && row.rate < -noise;
    const bool is_open =
        row.kind == Kind::unilateral && (!is_closed(dynamics, context, index) || row.rate > noise || is_striking);
    const bool is_idle = row.kind == Kind::off || is_open || (row.normal >= 0 && !states[row.normal].is_active());
    states[index] = {is_idle ? Status::inactive : Status::active, 0};
  }
  for (int row = 0; row < rows.size(); ++row)
    if (leads_friction(dynamics, row) && is_slipping(dynamics, context, row))
      set_sliding(dynamics, row, dynamics.constraints().slip(row));
}

/// Lets go of what the loads overcome, and tells whether the others must then make up a drop to a sliding force.
bool release_overloaded(Dynamics& dynamics, const std::vector<ConstraintSystem::IslandLoad>& redundancies) {
  constexpr double least_excess = 1e-7;  // of the island's heaviest multiplier
  ConstraintSystem& constraints = dynamics.constraints();
  const ConstraintRows& rows = dynamics.rows();
  std::vector<ConstraintState>& states = dynamics.state.rows;
  const ForwardDynamics now = dynamics.evaluate_now(ActiveSet::bounded);
  const std::span<const BoundedRow> answers = now.constraints.bounded_rows;
  const std::vector<ConstraintSystem::IslandLoad> loads = constraints.island_loads(now.multipliers);
  const auto unmet_of = [&](int row) {
    return constraints.unmet_force(row, answers[row], now.context.mass, now.context.acceleration);
  };
  bool has_dropped = false;
  for (int index = 0; index < rows.size(); ++index) {
    const Constraint& row = rows[index];
    if (row.normal >= 0 && !states[row.normal].is_active()) states[index] = {};
    if (!constraints.is_sliding_contact(index)) states[index].force = answers[index].force;
    if (row.is_unbounded() || !states[index].is_active() || constraints.tangents_of(index).last != index + 1) continue;
    const Vector<double> unmet = dynamics.constraints().over_tangents(index, unmet_of);
    const bool is_at_bound = answers[index].bound != 0 || (row.kind == Kind::friction && row.sticking == 0);
    // At its bound, it may be kept still by the others.
    const bool is_kept = (redundancies[index].has_redundancy || row.normal >= 0) &&
                         norm(unmet) <= (redundancies[index].has_redundancy ? least_excess * loads[index].heaviest : 0);
    if (!is_at_bound || is_kept) continue;
    if (row.kind == Kind::unilateral) {
      states[index] = {};
      continue;
    }
    const Vector<double> force =
        dynamics.constraints().over_tangents(index, [&](int tangent) { return answers[tangent].force; });
    set_sliding(dynamics, index, -1.0 * (norm(force) > 0 ? force : unmet));
    if (!constraints.is_sliding_contact(index))
      for (const int tangent : constraints.tangents_of(index)) states[tangent].force = answers[tangent].force;
    has_dropped |= row.sticking > row.sliding;
  }
  return has_dropped;
}

/// Projects onto the active rows. What the others all but imply cannot be stopped by itself: it would wedge, and take
/// far more than the energy of its rate. The state is then left as it was, and the result is false.
bool project_unless_wedged(Dynamics& dynamics) {
  constexpr double greatest_leverage = 1e3;
  const std::vector<double> values = dynamics.state.values;
  const double* masses = dynamics.context_now().mass;
  const double mass = dynamics.loads().typical_force / dynamics.loads().typical_acceleration;
  double square = 0;
  for (int index = 0; const Constraint& row : dynamics.rows().rows)
    if (dynamics.state.rows[index++].is_active() && row.kind != Kind::off)
      square += std::pow(row.rate * row.length / row.scale(), 2);
  project_onto_active(dynamics, dynamics.state.time, dynamics.state.values.data());
  const double *before = dynamics.dofs().velocities(values), *after = dynamics.dofs().velocities(dynamics.state.values);
  double jolt = 0, motion = 0;
  for (const int i : dynamics.dofs().all()) {
    jolt += masses[i] * std::pow(after[i] - before[i], 2);
    motion += masses[i] * before[i] * before[i];
  }
  if (jolt <= greatest_leverage * mass * square + tolerance::exact_solve * motion) return true;
  ranges::copy(values, dynamics.state.values.data());
  dynamics.update_rows();
  return false;
}

}  // namespace

void check_constraints(Dynamics& dynamics, EventContext& events) {
  const ConstraintRows& rows = dynamics.rows();
  // Hysteresis in the force, as shares of the island's heaviest multiplier and of the constraint's own typical load.
  // Shared loads are found less exactly.
  constexpr double of_heaviest = 1e-10, of_shared = 1e-7, of_load = 1e-13;
  const std::vector<ConstraintSystem::IslandLoad> loads = dynamics.constraints().island_loads(events.multipliers);
  for (int index = 0; index < rows.size(); ++index) {
    const Constraint& row = rows[index];
    if (row.kind != Kind::unilateral && !leads_friction(dynamics, index)) continue;
    const bool is_contact = index >= dynamics.model().row_count;
    const double noise = (is_contact && loads[index].has_redundancy ? of_shared : of_heaviest) * loads[index].heaviest +
                         of_load * dynamics.loads().typical_acceleration * rows.magnitude(index, events.context.mass);
    events.owner = row.owner;
    if (dynamics.state.rows[index].is_active())
      events.crossed(noise + (row.kind == Kind::unilateral ? events.multipliers[index]
                                                           : reserve_of(dynamics, index, events.multipliers)));
    else if (row.kind == Kind::unilateral)
      events.crossed(row.gap + (is_contact ? closed_gap(rows, events.context, index) / 2
                                           : 100 * gap_noise(rows, events.context, index)));
    else
      events.crossed(dot(dynamics.constraints().last_slip(index), dynamics.constraints().slip(index)) +
                     rate_noise(rows, events.context, index));
  }
}

void catch_stopped_rows(Dynamics& dynamics) {
  ConstraintSystem& constraints = dynamics.constraints();
  dynamics.update_rows();
  const std::vector<ConstraintState> states = dynamics.state.rows;
  for (int row = 0; row < dynamics.rows().size(); ++row) {
    if (!leads_friction(dynamics, row) || dynamics.state.rows[row].is_active()) continue;
    // In space, a fast slip that has swung round has not stopped.
    const Vector<double> slip = dynamics.constraints().slip(row);
    if (dot(constraints.last_slip(row), slip) < 0 && (slip.size() == 1 || norm(slip) < constraints.least_slip(row)))
      for (const int tangent : constraints.tangents_of(row)) dynamics.state.rows[tangent].status = Status::active;
  }
  constraints.find_redundancy();
  if (project_unless_wedged(dynamics)) return;
  dynamics.state.rows = states;
  constraints.find_redundancy();
}

void choose_statuses(Dynamics& dynamics) {
  constexpr int most_rounds = 20;
  ConstraintSystem& constraints = dynamics.constraints();
  const EvalContext<double> context = dynamics.context_now();
  constraints.update(context);
  set_statuses_by_rates(dynamics, context);
  bool has_choice = false;
  for (int row = 0; row < dynamics.rows().size(); ++row)
    has_choice |= dynamics.state.rows[row].is_active() && !dynamics.rows()[row].is_unbounded();
  constraints.find_redundancy();
  if (!has_choice) return;
  const std::vector<ConstraintSystem::IslandLoad> redundancies =
      constraints.island_loads(constraints.zero_multipliers());
  constraints.find_redundancy(false);
  for (int round = 0; round < most_rounds && release_overloaded(dynamics, redundancies);) ++round;
  constraints.find_redundancy();
}

std::optional<double> catch_hops(Dynamics& dynamics) {
  const ConstraintRows& rows = dynamics.rows();
  const EvalContext<double> context = dynamics.context_now();
  std::vector<double> accelerations;
  std::vector<int> caught;
  const int redundant = dynamics.constraints().redundancy().count();
  for (int row = 0; row < rows.size(); ++row) {
    if (rows[row].kind != Kind::unilateral || rows[row].rate <= least_rate(rows, context, row) ||
        !is_closed(dynamics, context, row))
      continue;
    if (accelerations.empty()) accelerations = closing_accelerations(dynamics);
    if (rows[row].rate > least_bounce(rows[row], accelerations[row], 0)) continue;
    dynamics.state.rows[row].status = Status::active;
    caught.push_back(row);
  }
  if (caught.empty()) return std::nullopt;
  dynamics.constraints().find_redundancy();
  if (dynamics.constraints().redundancy().count() < redundant + std::ssize(caught)) {
    const double before = dynamics.energy(context).kinetic;
    if (project_unless_wedged(dynamics)) return before - dynamics.energy(dynamics.context_now()).kinetic;
  }
  for (const int row : caught) dynamics.state.rows[row] = {};
  dynamics.constraints().find_redundancy();
  return std::nullopt;
}

bool are_statuses_consistent(Dynamics& dynamics) {
  constexpr double allowed = 1e-5;  // of the island's heaviest multiplier
  ConstraintSystem& constraints = dynamics.constraints();
  const ConstraintRows& rows = dynamics.rows();
  const ForwardDynamics now = dynamics.evaluate_now(ActiveSet::shared);
  const std::vector<ConstraintSystem::IslandLoad> loads = constraints.island_loads(now.multipliers);
  const auto unmet_of = [&](int row) {
    return constraints.unmet_force(row, now.constraints.bounded_rows[row], now.context.mass, now.context.acceleration);
  };
  for (int row = dynamics.model().row_count; row < rows.size(); ++row) {
    const bool is_active = dynamics.state.rows[row].is_active();
    const double noise = least_rate(rows, now.context, row);
    double reserve = 0;
    if (rows[row].kind == Kind::unilateral && is_active)
      reserve = now.multipliers[row];
    else if (rows[row].kind == Kind::unilateral && rows[row].rate <= noise && is_closed(dynamics, now.context, row))
      reserve = rows[row].rate < -noise ? -INFINITY : -unmet_of(row);
    else if (leads_friction(dynamics, row) && is_active)
      reserve = reserve_of(dynamics, row, now.multipliers);
    else if (leads_friction(dynamics, row) && !is_slipping(dynamics, now.context, row))
      reserve = -dot(constraints.last_slip(row), dynamics.constraints().over_tangents(row, unmet_of));
    const double weight = dynamics.loads().typical_acceleration / constraints.inverse_mass(row, now.context.mass);
    if (!(reserve >= -allowed * (loads[row].heaviest + allowed * weight))) return false;
  }
  return true;
}

bool follow_contacts(Dynamics& dynamics, bool may_drop) {
  if (!dynamics.policy().contacts.is_located || dynamics.state.rigid.empty()) return false;
  dynamics.update_rows();
  bool has_sliding = false;
  for (int row = dynamics.model().row_count; row < dynamics.rows().size() && dynamics.model().dimensions > 2; ++row) {
    if (!leads_friction(dynamics, row) || dynamics.state.rows[row].is_active()) continue;
    has_sliding = true;
    if (dot(dynamics.constraints().last_slip(row), dynamics.constraints().slip(row)) > 0)
      set_sliding(dynamics, row, dynamics.constraints().slip_direction(row));
  }
  if (has_sliding && may_drop && dynamics.constraints().redundancy().exists()) {
    const double* shares = dynamics.evaluate_now(ActiveSet::shared).multipliers;
    for (int row = dynamics.model().row_count; row < dynamics.rows().size(); ++row)
      if (dynamics.state.rows[row].is_active()) dynamics.state.rows[row].force = shares[row];
  }
  if (!dynamics.contacts()->follow_gaps(dynamics.rows(), may_drop)) return false;
  dynamics.update_rows();
  dynamics.constraints().find_redundancy();
  return true;
}

void report_statuses(const Dynamics& dynamics, const std::vector<ConstraintState>& before,
                     const std::vector<int>& impact_rows, std::vector<EventContext::Raised>& raised) {
  for (int index = 0; index < dynamics.model().row_count; ++index) {
    const Constraint& row = dynamics.rows()[index];
    if (!row.has_events || row.kind == Constraint::Kind::off) continue;
    const bool is_limit = row.kind == Constraint::Kind::unilateral, was_active = before[index].is_active(),
               is_active = dynamics.state.rows[index].is_active();
    const bool has_been_active = was_active || is_active || ranges::contains(impact_rows, index);
    if (has_been_active && !was_active)
      raised.push_back({row.owner, row.is_stop ? "limit" : is_limit ? "taut" : "stick"});
    if (has_been_active && !is_active && !row.is_stop) raised.push_back({row.owner, is_limit ? "slack" : "slip"});
  }
}

}  // namespace hooke
