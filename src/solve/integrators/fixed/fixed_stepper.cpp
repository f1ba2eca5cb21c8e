#include "solve/integrators/fixed/fixed_stepper.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "model/rotations.hpp"
#include "solve/dynamics/constraint_status.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "solve/dynamics/impacts.hpp"
#include "solve/dynamics/projection.hpp"
#include "solve/dynamics/stability.hpp"
#include "solve/dynamics/states.hpp"

namespace hooke {
namespace {

using Status = ConstraintState::Status;

/// A bounce this near, as a share of the step, is taken at once.
constexpr double near_enough = 2e-3;
/// No part of a step is shorter than this share of it, or its impulses would be lost in rounding.
constexpr double least_share = 1e-6;

}  // namespace

FixedStepper::FixedStepper(Dynamics& dynamics, double step, const IntegratorState* saved)
    : Stepper(dynamics), step_(step) {
  if (saved != nullptr) {
    step_ = saved->step;
    grid_ = saved->grid;
  } else if (dynamics.policy().is_time_stepping) {
    gather_contacts(0);
    if (dynamics.has_constraints()) choose_statuses(dynamics);
  }
}

void FixedStepper::hand_over(IntegratorState& saved) {
  saved.step = step_;
  saved.grid = grid_;
}

void FixedStepper::change_step(double step) {
  grid_.origin = state_.time;
  step_ = step;
}

void FixedStepper::gather_contacts(double step) {
  ContactSystem* contacts = dynamics_.contacts();
  if (contacts == nullptr || !contacts->has_features()) return;
  const Model& model = dynamics_.model();
  const EvalContext<double> context = dynamics_.context_now();
  const Vector<double> gravity = model.gravity(context);
  const int count = dynamics_.dofs().count();
  predicted_.resize(count);
  const std::span<const int> few = untiled();
  const auto for_each_coordinate = [&](const auto& visit) {
    for (int k = 0; k < (few.empty() ? count : std::ssize(few)); ++k) visit(few.empty() ? k : few[k]);
  };
  const int nodes =
      std::max(1, few.empty() ? model.node_count()
                              : static_cast<int>(few.size() - model.dofs.angles().size()) / model.dimensions);
  Vector<double> mean(model.dimensions);
  for_each_coordinate([&](int i) {
    predicted_[i] = context.position[i] + step * context.velocity[i];
    if (!model.dofs.is_angle(i)) mean[model.dofs.axis_of(i)] += context.velocity[i] / nodes;
  });
  double square = 0;
  for_each_coordinate([&](int i) {
    if (model.dofs.is_angle(i)) return;
    const int axis = model.dofs.axis_of(i);
    // In space the margin covers the fall, and what slides on a level stays level.
    if (model.is_free[i] != 0 && !contacts->features().is_spatial) predicted_[i] += step * step * gravity[axis];
    square += (context.velocity[i] - mean[axis]) * (context.velocity[i] - mean[axis]);
  });
  // The margin is for what a neighbour's impact may add. Whatever it misses costs a second try at the step.
  contacts->gather(context.position, predicted_.data(),
                   step * (0.5 * std::sqrt(square / nodes) + 2 * step * norm(gravity)));
  if (!dynamics_.has_constraints()) dynamics_.constraints().update(context);
}

/// Updates the rows, and gives new friction the status that its rate implies.
void FixedStepper::wake_rows() {
  dynamics_.update_rows();
  dynamics_.constraints().find_redundancy();
  closing_.clear();
  // The slip that is only the solver's error, as a share of the slow speed.
  constexpr double after_gauss_seidel = 1e-2, after_exact_solve = 2e-4;
  const double share = dynamics_.constraints().prefers_gauss_seidel() ? after_gauss_seidel : after_exact_solve;
  // A corner at its limit has not broken away while the others keep it still.
  const auto is_still = [&](int row, double still) {
    for (const int tangent : dynamics_.constraints().tangents_of(row))
      if (std::abs(dynamics_.rows()[tangent].rate) > still) return false;
    return true;
  };
  for (int index = 0; index < dynamics_.rows().size(); ++index) {
    const Constraint& row = dynamics_.rows()[index];
    Status& status = state_.rows[index].status;
    if (row.kind != Constraint::Kind::friction) continue;
    const double still = share * dynamics_.slow_speed(index);
    if (status == Status::inactive || is_still(index, still) == (row.normal >= 0))
      status = std::abs(row.rate) <= still ? Status::active : row.rate > 0 ? Status::forward : Status::backward;
  }
}

void FixedStepper::report(const std::vector<ConstraintState>& before, const std::vector<int>& impact_rows,
                          std::vector<EventContext::Raised> found) {
  report_statuses(dynamics_, before, impact_rows, found);
  for (const EventContext::Raised& raised_event : found) raised.push_back({raised_event, state_.time});
}

/// Whether an impact that is to be located may come within the step. If so, it finds the closing accelerations.
bool FixedStepper::may_hit(double step) {
  constexpr double solver_error = 1e-2;  // of the slow speed
  const ConstraintRows& rows = dynamics_.rows();
  for (int index = 0; index < rows.size() && closing_.empty(); ++index)
    if (const Constraint& row = rows[index]; row.rate < 0 && row.gap < -2 * step * row.rate &&
                                             -row.rate > solver_error * dynamics_.slow_speed(index) &&
                                             is_impact_located(dynamics_, index)) {
      catch_up();
      closing_ = closing_accelerations(dynamics_);
    }
  return !closing_.empty();
}

void FixedStepper::bounce(double step) {
  const std::vector<ConstraintState> before = state_.rows;
  std::vector<EventContext::Raised> breaks;
  const ImpactOutcome outcome =
      resolve_impacts(dynamics_, {can_split() ? near_enough * step_ : step, step_}, breaks, closing_);
  state_.supplied() += outcome.supplied;
  state_.dissipated() += outcome.dissipated;
  if (!outcome.has_impact && breaks.empty()) return;
  const ConstraintRows& rows = dynamics_.rows();
  const auto is_moving = [&](int row, double rate) { return rate > dynamics_.slow_speed(row) / 100; };
  for (const int row : outcome.impact_rows) state_.rows[row] = {Status::active, 0};
  for (int index = 0; index < rows.size(); ++index) {
    const Constraint& row = rows[index];
    if (row.kind == Constraint::Kind::unilateral && is_moving(index, row.rate)) state_.rows[index] = {};
    if (row.normal >= 0 && is_moving(index, std::abs(row.rate))) state_.rows[index].status = Status::inactive;
  }
  report(before, outcome.impact_rows, std::move(breaks));
  restart(false);
  gather_contacts(step);
  wake_rows();
}

double FixedStepper::time_to_bounce(double step) {
  if (!can_split() || !may_hit(step)) return INFINITY;
  const ConstraintRows& rows = dynamics_.rows();
  double soonest = INFINITY;
  for (int index = 0; index < rows.size(); ++index) {
    const Constraint& row = rows[index];
    if (state_.rows[index].is_active() || row.rate >= 0 || row.gap <= 0 || !is_impact_located(dynamics_, index))
      continue;
    const double speed = std::sqrt(row.rate * row.rate + 2 * closing_[index] * row.gap);
    if (speed > least_bounce(row, closing_[index], step_) || row.may_tunnel)
      soonest = std::min(soonest, 2 * row.gap / (speed - row.rate));
  }
  // Short of it, as the forces may change on the way; but near enough for the next step to take it.
  const double aim =
      std::max({0.9 * soonest, std::min(soonest - near_enough * step_ / 2, 0.05 * step_), 0.1 * near_enough * step_});
  return aim < step ? aim : INFINITY;
}

/// What a step has stopped by itself came as an impulse: in its island, all that the forces have gained in the step.
void FixedStepper::separate_impacts(double step) {
  absorbed_.clear();
  std::erase_if(arriving_, [&](int row) { return state_.rows[row].force <= 0; });
  if (arriving_.empty()) return;
  const std::vector<ConstraintSystem::IslandLoad> loads =
      dynamics_.constraints().island_loads(dynamics_.constraints().zero_multipliers());
  std::vector<std::uint8_t> is_hit(loads.size() + 1);
  for (const int row : arriving_) is_hit[loads[row].island + 1] = 1;
  absorbed_.resize(loads.size());
  for (int row = 0; row < std::ssize(loads); ++row) {
    if (is_hit[loads[row].island + 1] == 0) continue;
    absorbed_[row] = step * (state_.rows[row].force - start_rows_[row].force);
    if (row < dynamics_.model().row_count && dynamics_.model().has_breakable_joints)
      state_.rows[row].force = start_rows_[row].force;
  }
}

void FixedStepper::correct() {
  if (absorbed_.empty()) return;
  const EvalContext<double> context = dynamics_.context_now();
  dynamics_.constraints().update(context);
  dynamics_.constraints().share_load(context, absorbed_.data());
  dynamics_.record_impact(context, absorbed_.data());
  std::vector<EventContext::Raised> breaks;
  if (dynamics_.model().has_breakable_joints) break_joints(dynamics_, context, absorbed_, breaks);
  for (const EventContext::Raised& event : breaks) raised.push_back({event, state_.time});
  absorbed_.clear();
}

void FixedStepper::go_back() {
  state_.rigid = start_contacts_;
  state_.rows = start_rows_;
  state_.values = start_;
  state_.time = start_time_;
  ++rejected;
}

void FixedStepper::gather_anew(double step) {
  if (start_contacts_.empty()) return;
  go_back();
  gather_contacts(step);
  if (dynamics_.has_constraints()) wake_rows();
  start_contacts_ = state_.rigid;
  start_rows_ = state_.rows;
  arriving_.clear();
}

void FixedStepper::advance_past_contacts(double end, double step) {
  constexpr int most_tries = 12;
  constexpr double greatest_turn = 0.5;
  ContactSystem* contacts = dynamics_.contacts();
  for (int tries = 1;; ++tries) {
    start_contacts_ = state_.rigid;
    start_rows_ = state_.rows;
    arriving_.clear();
    for (int row = 0; row < std::ssize(state_.rows); ++row)
      if (const Constraint& open = dynamics_.rows()[row];
          open.kind == Constraint::Kind::unilateral && !state_.rows[row].is_active() &&
          -open.rate > least_bounce(open, dynamics_.loads().load_acceleration, step_) + dynamics_.slow_speed(row))
        arriving_.push_back(row);
    advance(end, step);
    require_finite();
    if (tries == most_tries || contacts == nullptr || !contacts->has_features()) return;
    const bool has_missed = contacts->add_missed(start_.data(), state_.values.data());
    // Corners are swept along straight lines, which stand for their arcs only while the turn is small.
    const double turn = contacts->greatest_turn(start_.data(), state_.values.data());
    if (const double shortest = nominal_step() / 64; turn > greatest_turn && step > shortest) {
      step = std::max(shortest, (state_.time - start_time_) * std::max(0.1, 0.8 * greatest_turn / turn));
      end = start_time_ + step;
      go_back();
      gather_contacts(step);
    } else if (has_missed) {
      std::vector<Contact> more = std::move(state_.rigid);
      go_back();
      contacts->set_rigid(std::move(more));
    } else {
      return;
    }
    if (!dynamics_.has_constraints()) continue;
    wake_rows();
    step = std::min(step, time_to_bounce(step));
    end = std::min(end, start_time_ + step);
  }
}

/// A step that ends near a turning point finds the friction at rest, though the load there is more than it can hold.
void FixedStepper::free_turning_points() {
  const auto has_stuck = [&](int row) {
    return dynamics_.rows()[row].kind == Constraint::Kind::friction && dynamics_.rows()[row].has_events &&
           state_.rows[row].is_active() && !start_rows_[row].is_active();
  };
  std::span<const BoundedRow> found;
  for (int row = 0; row < dynamics_.model().row_count; ++row) {
    if (!has_stuck(row)) continue;
    if (found.empty()) found = dynamics_.evaluate_now(ActiveSet::bounded).constraints.bounded_rows;
    if (const std::int8_t bound = found[row].bound; bound != 0)
      state_.rows[row].status = bound < 0 ? Status::forward : Status::backward;
  }
}

bool FixedStepper::retake(double time) {
  if (!is_coarse() || time >= state_.time || time <= start_time_) return false;
  go_back();
  raised.resize(std::min(raised.size(), earlier_raised_));
  if (dynamics_.has_constraints()) wake_rows();
  const double end = std::min(end_time_, std::max(time, start_time_ + least_share * step_));
  complete(end, end - start_time_);
  return true;
}

void FixedStepper::step(double limit, double /*wanted*/) {
  const double index = grid_index(), slack = this->slack();
  const bool is_on_grid = state_.time - grid_time(index) <= slack;
  double end = limit <= grid_time(index + 1) + slack ? limit : grid_time(index + 1);
  if (dynamics_.dofs().turns_in_space()) {
    // Half of what is allowed, as the spin may grow. The rest of the step is cut into equal parts.
    const double turn =
        (end - state_.time) * fastest_spin(dynamics_.dofs(), dynamics_.dofs().velocities(state_.values));
    if (2 * turn > greatest_step_turn)
      end = state_.time + (end - state_.time) / std::min(std::ceil(2 * turn / greatest_step_turn), 1 / least_share);
  }
  if (is_on_grid) grid_.splits = 0;
  start_time_ = state_.time;
  IterativeFallback* fallback = dynamics_.constraints().fallback();
  if (fallback != nullptr) *fallback = {.is_preferred = steps < grid_.iterative_until, .is_starting = steps == 0};
  if (end - state_.time <= slack) {
    start_ = state_.values;
    state_.time = end_time_ = end;
    return;
  }
  gather_contacts(end - state_.time);
  if (dynamics_.has_constraints()) {
    wake_rows();
    if (may_hit(end - state_.time)) {
      bounce(end - state_.time);
      end = std::min(end, state_.time + time_to_bounce(end - state_.time));
    }
  }
  ++grid_.splits;
  keep_start();
  earlier_raised_ = raised.size();
  complete(end, is_on_grid && end >= grid_time(index + 1) - slack ? step_ : end - state_.time);
  if (constexpr int iterative_steps = 240; fallback != nullptr && fallback->was_needed)
    grid_.iterative_until = steps + iterative_steps;
  ++steps;
}

void FixedStepper::correct_states(double step) {
  const Model& model = dynamics_.model();
  if (!model.has_feedback || model.states.empty()) return;
  std::vector<double> held;
  for (const StateVariable& state : model.states) held.push_back(state.rate(dynamics_.context_now()));
  const EvalContext<double> context = dynamics_.evaluate_now(ActiveSet::shared).context;
  const Columns slopes = state_slopes(model, context);
  for (std::size_t i = 0; i < held.size(); ++i)
    model.dofs.internals(state_.values)[i] +=
        step / 2 * (context.internal_rate[i] - held[i]) / (1 + step / 2 * std::abs(slopes[i][i]));
}

void FixedStepper::complete(double end, double step) {
  had_impact_ = false;
  advance_past_contacts(end, step);
  accept();
  end_time_ = state_.time;
  if (!dynamics_.has_constraints()) return;
  separate_impacts(end_time_ - start_time_);
  free_turning_points();
  report(start_rows_, {});
  if (const Violation violation = worst_violation(dynamics_); violation.size > 2 * tolerance::closable_gap)
    throw SolverError(start_time_, dynamics_.model().directory.name(dynamics_.rows()[violation.row].owner),
                      "the joint cannot be kept: the step is too long for the motion, or the joints lock the machine "
                      "against its drive. "
                      "Use a shorter --step, or give it room to move.");
}

bool FixedStepper::is_finite() const {
  return ranges::all_of(state_.values, [](double value) { return std::abs(value) < tolerance::diverged; });
}

void FixedStepper::require_finite() {
  if (is_finite()) return;
  const double end = std::exchange(state_.time, start_time_);
  std::vector<double> reached = std::exchange(state_.values, start_);
  for (int i = 0; i < std::ssize(reached); ++i)
    if (!std::isfinite(reached[i]))
      reached[i] =
          start_[i] + (i < dynamics_.dofs().count() ? (end - start_time_) * dynamics_.dofs().velocities(start_)[i] : 0);
  for (const auto& [time, values] : {std::pair{start_time_, &start_}, std::pair{end, &reached}})
    if (const std::optional<SolverError> error = find_undefined(dynamics_, time, *values)) throw SolverError(*error);
  const Stability stability = find_stability(dynamics_);
  const bool can_help = stability.step < step_ && stability.step > least_share * step_;
  throw SolverError(
      start_time_, stability.part,
      formatted(
          "the motion has grown without bound at a step of {:.3g} s. Use a shorter --step{} or --method auto; if it "
          "runs away by itself, limit its force.",
          step_, can_help ? formatted(" ({:.2g} s or less)", stability.step / 2) : ""));
}

void FixedStepper::interpolate_linearly(double time, std::vector<double>& values) const {
  const double share = end_time_ > start_time_ ? (time - start_time_) / (end_time_ - start_time_) : 1;
  const std::vector<double>& end = state_.values;
  values.resize(start_.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = start_[i] + share * (end[i] - start_[i]);
}

void FixedStepper::interpolate(double time, std::vector<double>& values) {
  values.resize(start_.size());
  interpolate_range(time, 0, start_.size(), values.data());
}

void FixedStepper::interpolate_range(double time, std::size_t first, std::size_t end, double* values) const {
  const double step = end_time_ - start_time_, share = step > 0 ? (time - start_time_) / step : 1;
  const std::vector<double>& last = state_.values;
  for (std::size_t i = first; i < end; ++i) values[i] = start_[i] + share * (last[i] - start_[i]);
  if (had_impact_ || step == 0) return;
  for (std::size_t i = first, count = dynamics_.dofs().count(); i < std::min(end, count); ++i)
    values[i] += hermite_bulge(share, last[i] - start_[i], step * start_[count + i], step * last[count + i]);
  // At the end of the step, θ′ is not ω.
  const DofLayout& dofs = dynamics_.dofs();
  for (int i = static_cast<int>(first); dofs.turns_in_space() && dofs.is_angle(i) && i < static_cast<int>(end); ++i) {
    const Xyz<> spin = xyz_of(dofs.velocities(last) + i / 3 * 3);
    if (dynamics_.model().is_free[i] != 0)
      values[i] += hermite_bulge(share, 0, 0, step * (turn_rate(xyz_of(&last[i / 3 * 3]), spin) - spin)[i % 3]);
  }
}

}  // namespace hooke
