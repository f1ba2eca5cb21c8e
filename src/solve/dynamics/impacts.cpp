#include "solve/dynamics/impacts.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "base/ranges.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "solve/dynamics/projection.hpp"

namespace hooke {
namespace {

/// One impact, round by round.
class Rounds {
 public:
  Rounds(Dynamics& dynamics, const ImpactRule& rule, std::vector<double> accelerations)
      : dynamics_(dynamics), rule_(rule), accelerations_(std::move(accelerations)) {}

  /// Sets the bounds of one round's impulses, and tells whether there is an impact.
  bool bound(const EvalContext<double>& context, bool may_bounce, std::vector<BoundedRow>& impulses);
  bool has_bounced = false;

 private:
  [[nodiscard]] bool is_fast(const EvalContext<double>& context, int row);

  Dynamics& dynamics_;
  ImpactRule rule_;
  std::vector<double> accelerations_;
};

bool Rounds::is_fast(const EvalContext<double>& context, int row) {
  if (-dynamics_.rows()[row].rate <= least_rate(dynamics_.rows(), context, row)) return false;
  if (accelerations_.empty()) accelerations_ = closing_accelerations(dynamics_);
  return -dynamics_.rows()[row].rate > least_bounce(dynamics_.rows()[row], accelerations_[row], rule_.step);
}

bool Rounds::bound(const EvalContext<double>& context, bool may_bounce, std::vector<BoundedRow>& impulses) {
  const ConstraintRows& rows = dynamics_.constraints().update(context);
  const bool is_time_stepping = rule_.step > 0;
  const auto is_touching = [&](int row) {
    return rows[row].kind == Constraint::Kind::unilateral &&
           (is_closed(dynamics_, context, row, std::max(0.0, -rows[row].rate) * rule_.lead) ||
            (is_time_stepping && dynamics_.state.rows[row].is_active()));
  };
  const auto can_bounce = [&](int row) {
    return rows[row].restitution > 0 && may_bounce && !is_just_taut(dynamics_, row);
  };
  // Without a fast impact to pass on, all that touch take their impulses together.
  const auto bodies_of = [&](int row) {
    std::pair ends(INT_MAX, -1);
    for (const int i : rows.entries(row))
      if (const int coordinate = rows.coordinates[i]; dynamics_.model().is_free[coordinate] != 0)
        ends = {std::min(ends.first, coordinate), std::max(ends.second, coordinate)};
    return ends;
  };
  std::vector<std::pair<int, int>> hit;
  for (int row = 0; row < rows.size() && !rule_.is_starting; ++row)
    if (is_touching(row) && is_fast(context, row)) hit.push_back(bodies_of(row));
  const bool has_fast = !hit.empty();
  impulses.assign(rows.size(), BoundedRow::given(0));
  bool is_impact = false;
  for (int index = 0; index < rows.size(); ++index) {
    const Constraint& row = rows[index];
    const double noise = least_rate(rows, context, index);
    if (row.is_unbounded() && !dynamics_.constraints().redundancy().is_redundant(index)) {
      impulses[index] = BoundedRow::equality(row.rate);
      is_impact |= std::abs(row.rate) > std::max(noise, rule_.lead > 0 ? dynamics_.slow_speed(index) : 0);
    } else if (is_touching(index)) {
      // One that can bounce waits until it is hit itself, or another between the same bodies is.
      if (has_fast && can_bounce(index) && row.rate >= -noise && !ranges::contains(hit, bodies_of(index))) continue;
      const bool is_hit = has_fast && is_fast(context, index), bounces = is_hit && can_bounce(index);
      impulses[index] = BoundedRow::unilateral(row.rate * (1 + (bounces ? row.restitution : 0)), row.rate < 0);
      is_impact |= is_time_stepping ? is_hit && is_impact_located(dynamics_, index) : row.rate < -noise;
      has_bounced |= bounces;
    } else if (row.normal >= 0 && impulses[row.normal].high > 0) {
      dynamics_.constraints().set_bounds(impulses[index], index, 0);
      impulses[index].bias = row.rate;
      // A contact that arrives slipping has the coefficient of sliding, and one that does not the static one.
      const double coefficient = is_slipping(dynamics_, context, index) ? row.sliding : row.sticking;
      impulses[index].cone = {coefficient, row.sticking, -row.rate};
    }
  }
  return is_impact;
}

/// Throws if the impulses leave a joint's unilateral constraint closing at a good share of the speed that they found:
/// no motion can keep them all.
void refuse_jam(const Dynamics& dynamics, std::span<const BoundedRow> impulses, const double* change) {
  const ConstraintRows& rows = dynamics.rows();
  double fastest = 0;
  for (int row = 0; row < rows.size(); ++row)
    if (impulses[row].high > 0) fastest = std::max(fastest, -rows[row].rate);
  for (int row = 0; row < dynamics.model().row_count; ++row)
    if (rows[row].kind == Constraint::Kind::unilateral && impulses[row].high != 0 &&
        -rows[row].rate - rows.times(row, change) > std::max(0.1 * fastest, dynamics.slow_speed(row)))
      throw locked_error(dynamics, row);
}

/// Scales the impulses to those that it has applied.
void apply_impulses(Dynamics& dynamics, const double* mass, std::span<double> impulses, std::span<const double> change,
                    ImpactOutcome& outcome) {
  const ConstraintRows& rows = dynamics.rows();
  // A share s of the impulses does the work s·before + s²·after/2. With friction and restitution together the whole can
  // be a gain (Kane's example), and then only the share that breaks even is taken.
  double before = 0, after = 0;
  for (int row = 0; row < rows.size(); ++row) {
    before += impulses[row] * rows[row].rate;
    after += impulses[row] * rows.times(row, change.data());
    if (rows[row].kind == Constraint::Kind::unilateral && impulses[row] > 0) outcome.impact_rows.push_back(row);
  }
  const double share = before + after / 2 <= 0 ? 1 : std::max(0.0, -2 * before / after);
  const double loss = -share * (before + share * after / 2);
  outcome.dissipated += loss;
  outcome.supplied += loss;
  double* velocity = dynamics.dofs().velocities(dynamics.state.values);
  for (std::size_t i = 0; i < change.size(); ++i) {
    outcome.supplied += mass[i] * share * change[i] * (velocity[i] + share * change[i] / 2);
    velocity[i] += share * change[i];
  }
  for (double& impulse : impulses) impulse *= share;
  outcome.has_impact = true;
}

}  // namespace

bool is_just_taut(const Dynamics& dynamics, int row) {
  constexpr double moment = 1e-4;  // seconds
  return row < dynamics.model().row_count && dynamics.state.time - dynamics.state.impact_times[row] < moment;
}

bool is_closed(const Dynamics& dynamics, const EvalContext<double>& context, int row, double lead) {
  const double slack = is_just_taut(dynamics, row) ? tolerance::kept_gap * dynamics.rows()[row].length : 0;
  return dynamics.rows()[row].gap - lead <= slack + closed_gap(dynamics.rows(), context, row);
}

bool is_slipping(Dynamics& dynamics, const EvalContext<double>& context, int row) {
  constexpr double solver_error = 2e-4;  // of the slow speed, after a fixed step
  const double floor = dynamics.policy().is_time_stepping ? solver_error * dynamics.slow_speed(row) : 0;
  for (const int tangent : dynamics.constraints().tangents_of(row))
    if (std::abs(dynamics.rows()[tangent].rate) > floor + least_rate(dynamics.rows(), context, tangent)) return true;
  return false;
}

std::vector<double> closing_accelerations(Dynamics& dynamics) {
  const ForwardDynamics now = dynamics.evaluate_now(ActiveSet::lazy);
  const ConstraintSystem& constraints = dynamics.constraints();
  std::vector<double> accelerations(dynamics.state.rows.size());
  for (int row = 0; row < std::ssize(accelerations); ++row) {
    if (dynamics.rows()[row].kind != Constraint::Kind::unilateral) continue;
    const double closing = now.multipliers[row] * constraints.inverse_mass(row, now.context.mass) -
                           constraints.slack(row, now.constraints.bounded_rows[row], now.context.acceleration);
    accelerations[row] =
        now.constraints.is_stale[row] != 0 ? dynamics.loads().load_acceleration : std::max(0.0, closing);
  }
  return accelerations;
}

double least_bounce(const Constraint& row, double acceleration, double step) {
  return std::max(std::sqrt(2 * acceleration * tolerance::kept_gap * row.length), 2 * acceleration * step);
}

bool break_joints(Dynamics& dynamics, const EvalContext<double>& context, std::vector<double> impulses,
                  std::vector<EventContext::Raised>& raised) {
  for (double& impulse : impulses) impulse /= dynamics.model().impact_time;
  const std::size_t earlier = raised.size();
  EventContext events({context, impulses.data()}, dynamics.state.discrete.data(), nullptr, raised);
  for (const auto& batch : dynamics.model().batches)
    if (batch->row_count() > 0) batch->check_events(events);
  return raised.size() > earlier;
}

bool is_impact_located(Dynamics& dynamics, int index) {
  constexpr int few_rows = 40, few_in_all = 200;
  const Constraint& row = dynamics.rows()[index];
  return row.kind == Constraint::Kind::unilateral &&
         (row.restitution > 0 || row.has_events || row.may_tunnel || dynamics.rows().size() <= few_rows ||
          (dynamics.rows().size() <= few_in_all && dynamics.constraints().island_size(index) <= few_rows));
}

ImpactOutcome resolve_impacts(Dynamics& dynamics, const ImpactRule& rule, std::vector<EventContext::Raised>& raised,
                              std::vector<double> accelerations) {
  ConstraintSystem& constraints = dynamics.constraints();
  const int bouncing_rounds = dynamics.state.rows.size() > 200 && rule.step > 0 ? 12 : 200;
  ImpactOutcome outcome;
  Rounds rounds(dynamics, rule, std::move(accelerations));
  std::vector<BoundedRow> problem;
  for (int round = 0; round < bouncing_rounds + 3; ++round) {
    const EvalContext<double> context = dynamics.context_now();
    if (!rounds.bound(context, round < bouncing_rounds, problem)) break;
    const ConstraintSolution solution =
        constraints.solve(problem, context.mass, nullptr, constraints.tolerance(tolerance::impulse_solve));
    std::vector<double> change(dynamics.dofs().count()), impulses;
    for (const int i : solution.coordinates) change[i] = solution.x[i];
    impulses.reserve(problem.size());
    for (const BoundedRow& row : problem) impulses.push_back(row.force);
    constraints.share_load(context, impulses.data(), false);
    if (!rule.is_starting && dynamics.model().has_breakable_joints &&
        break_joints(dynamics, context, impulses, raised)) {
      constraints.update(context);
      constraints.find_redundancy(false);
      continue;
    }
    if (!solution.has_converged && !constraints.prefers_gauss_seidel() && !rule.is_starting)
      refuse_jam(dynamics, problem, change.data());
    const double earlier_loss = outcome.dissipated;
    const std::size_t earlier_rows = outcome.impact_rows.size();
    apply_impulses(dynamics, context.mass, impulses, change, outcome);
    if (!rule.is_starting) dynamics.record_impact(context, impulses.data());
    outcome.has_bounced = rounds.has_bounced;
    // Constraints that can move nothing would have impacts for ever.
    if (outcome.dissipated == earlier_loss && outcome.impact_rows.size() == earlier_rows) break;
  }
  for (const int row : outcome.impact_rows)
    if (row < dynamics.model().row_count) dynamics.state.impact_times[row] = dynamics.state.time;
  return outcome;
}

}  // namespace hooke
