#include "solve/integrators/fixed/realtime_stepper.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "model/rotations.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "solve/dynamics/projection.hpp"
#include "solve/dynamics/states.hpp"

namespace hooke {
namespace {

constexpr double middle_share = 2 - std::numbers::sqrt2;  // γ, for which both stages have the weight γ/2
constexpr double from_middle = 1 / (middle_share * (2 - middle_share));
constexpr double outer_weight = std::numbers::sqrt2 / 4;  // of the start and the middle, in the step's quadrature

void add(Power& sum, double weight, const Power& power) {
  sum.supplied += weight * power.supplied;
  sum.dissipated += weight * power.dissipated;
}

}  // namespace

RealtimeStepper::RealtimeStepper(Dynamics& dynamics, double step, std::optional<double> subdivided,
                                 const IntegratorState* saved)
    : FixedStepper(dynamics, step, saved), stage_(dynamics), whole_step_(step), subdivided_(subdivided.value_or(step)) {
  if (subdivided) subdivision_.emplace(dynamics);
  if (saved == nullptr) return;
  halvings_ = saved->halvings;
  easy_steps_ = saved->easy_steps;
}

void RealtimeStepper::hand_over(IntegratorState& saved) {
  FixedStepper::hand_over(saved);
  saved.halvings = halvings_;
  saved.easy_steps = easy_steps_;
}

double RealtimeStepper::shortest_step() const {
  return subdivision_ ? std::min(whole_step_, std::ldexp(subdivided_, -subdivision_->most_halvings(is_strict())))
                      : whole_step_;
}

std::optional<Stepper::Resolution> RealtimeStepper::resolution() const {
  if (shortest_step() == whole_step_) return std::nullopt;
  return Resolution{0.25, shortest_step()};
}

/// A state's third difference over the step, against its first two, is the square of the phase that it turns through.
double RealtimeStepper::states_loss(double step) {
  constexpr double resolved_phase = 0.05, least_change = 1e-7, solve_noise = 1e6;
  const Model& model = dynamics_.model();
  const EvalContext<double> context = dynamics_.context_now();
  const Columns slopes = state_slopes(model, context);
  double loss = 0;
  for (int slot = 0, i = 2 * model.dofs.count(); slot < std::ssize(model.states); ++slot, ++i) {
    // The changes that the rates at the three stages would make in a whole step.
    const double first = step * start_rates_[i], middle = 2 / middle_share * (middle_[i] - start_[i]) - first,
                 last = 2 / middle_share * (state_.values[i] - base_[i]);
    const double third = 2 * ((last - middle) / (1 - middle_share) - (middle - first) / middle_share);
    const double floor = least_change * std::abs(start_[i]) + solve_noise * step * rate_noise(dynamics_, context, slot);
    const double allowed = resolved_phase * (std::abs(last - first) + resolved_phase * std::abs(middle)) + floor;
    // What decays within the step needs no following.
    const double decay = std::max(0.0, -step * slopes[slot][slot]);
    if (allowed > 0) loss = std::max(loss, std::pow(third / (allowed * (1 + decay * decay)), 2));
  }
  return loss;
}

/// Past the pole of the implicit step, growth would pass for decay.
void RealtimeStepper::require_followed_states(double step) {
  const Model& model = dynamics_.model();
  const Columns slopes = state_slopes(model, dynamics_.context_now());
  for (std::size_t slot = 0; slot < slopes.size(); ++slot)
    if (step * slopes[slot][slot] > 1 && start_rates_[2 * model.dofs.count() + slot] != 0)
      throw SolverError(start_time_, "",
                        formatted("the state '{}' grows faster than a step of {:.3g} s can follow. Check its rate, or "
                                  "use --method auto.",
                                  model.states[slot].name, step));
}

bool RealtimeStepper::refine(double step) {
  loss_ = 0;
  const double shortest = shortest_step();
  if (shortest == whole_step_ || step < step_ / 8) return false;
  const int count = dynamics_.dofs().count();
  loss_ = subdivision_->loss(
      {start_.data() + count, middle_.data() + count, state_.values.data() + count, middle_share, step}, whole_step_,
      [&](int coordinate) { return has_impact_[stage_.island_of(coordinate)] != 0; });
  loss_ = std::max(loss_, had_impact_ ? unexplained_ : dynamics_.model().states.empty() ? 0 : states_loss(step));
  // In its own axes a top's steady precession swings at the rate of its spin, and holds too little energy to count.
  if (constexpr double resolved_turn = 0.25; dynamics_.dofs().turns_in_space())
    loss_ = std::max(
        loss_,
        std::pow(greatest_turn_between(dynamics_.dofs(), start_.data(), state_.values.data()) / resolved_turn, 3));
  if (loss_ <= 1 || step_ <= shortest) return false;
  step_ /= 2;
  smooth_steps_ = 0;
  return true;
}

/// Doubling the step makes the loss eight times as fast. The loss also falls at each turning point, so it must stay
/// low.
void RealtimeStepper::accept() {
  constexpr int patience = 64;
  constexpr double no_loss = 1e-4;
  if (step_ == whole_step_) return;
  smooth_steps_ = loss_ > 1.0 / 16 ? 0 : smooth_steps_ + (loss_ < no_loss ? 16 : 1);
  if (smooth_steps_ < patience && step_ >= shortest_step()) return;
  step_ *= 2;
  smooth_steps_ = 0;
}

void RealtimeStepper::foresee_impacts(double step) {
  const ConstraintRows& rows = dynamics_.rows();
  const double* acceleration = dynamics_.dofs().velocities(start_rates_);
  const auto is_impact = [&](int index) {
    // A heap always has an impact, so its accelerations are not needed.
    if (stage_.is_stale(index)) return true;
    const Constraint& row = rows[index];
    // Sliding that comes to a stop is as sudden.
    const double way =
        row.kind == Constraint::Kind::friction && state_.rows[index].force != 0 ? state_.rows[index].direction() : 0;
    if (row.kind != Constraint::Kind::unilateral) return way * (row.rate + step * rows.times(index, acceleration)) < 0;
    if (state_.rows[index].is_active())
      return row.compliance > 0 || row.gap + step * std::abs(row.rate) > tolerance::kept_gap * row.length;
    return row.gap + step * (row.rate + step / 2 * std::min(0.0, rows.times(index, acceleration))) < 0;
  };
  is_euler_.clear();
  for (const Island& island : stage_.islands()) is_euler_.push_back(ranges::any_of(island.rows, is_impact) ? 1 : 0);
  has_impact_ = is_euler_;
}

bool RealtimeStepper::has_closed(const Island& island) const {
  return ranges::any_of(island.rows, [&](int row) {
    // Friction can jam, and stop a slip that the forces at the start gave no sign of stopping.
    if (dynamics_.rows()[row].normal >= 0) {
      const double way = start_rows_[row].direction(), slip = way * start_row_rates_[row];
      return slip > dynamics_.slow_speed(row) &&
             way * dynamics_.rows().times(row, dynamics_.dofs().velocities(middle_)) < 0.8 * slip;
    }
    return dynamics_.rows()[row].kind == Constraint::Kind::unilateral && stage_.multipliers()[row] > 0 &&
           !start_rows_[row].is_active();
  });
}

double RealtimeStepper::supply_per_force(int row, const double* velocity) const {
  const ConstraintRows& rows = dynamics_.rows();
  if (!rows[row].is_motor && dynamics_.model().drives.empty()) return 0;
  double power = 0;
  for (const int i : rows.entries(row)) {
    const bool is_free = dynamics_.model().is_free[rows.coordinates[i]] != 0;
    power += ((rows[row].is_motor ? 1 : 0) - (is_free ? 0 : 1)) * rows.jacobian[i] * velocity[rows.coordinates[i]];
  }
  return power;
}

void RealtimeStepper::add_row_work(const Evaluation& at, double duration, std::vector<Power>& work) const {
  const ConstraintRows& rows = dynamics_.rows();
  for (int row = 0; row < std::ssize(work); ++row) {
    const double impulse = duration * at.multipliers[row];
    work[row].supplied += impulse * supply_per_force(row, at.context.velocity);
    if (rows[row].kind == Constraint::Kind::friction && !rows[row].is_motor)
      work[row].dissipated -= impulse * rows.times(row, at.context.velocity);
  }
}

/// A body that nothing has turned is given its free motion, which keeps its angular momentum and its energy.
void RealtimeStepper::turn_free_bodies(double step) {
  constexpr int pieces = 4;
  const Model& model = dynamics_.model();
  if (!model.dofs.turns_in_space()) return;
  const auto find_torques = [&](EvalContext<double> context, std::vector<double> torques) {
    context.force = torques.data();
    add_gyroscopic_torques(model, context, -1);
    return torques;
  };
  const EvalContext<double> now = dynamics_.context_now();
  EvalContext<double> before = now;
  before.velocity = model.dofs.velocities(start_);
  std::vector<double> first(model.dofs.angles().size());
  for (const int i : model.dofs.angles()) first[i] = model.mass[i] * model.dofs.velocities(start_rates_)[i];
  first = find_torques(before, std::move(first));
  const std::vector<double> last = find_torques(now, {now.force, now.force + first.size()});
  model.dofs.for_each_rotation([&](int angle) {
    const Xyz<> inertia = xyz_of(&model.mass[angle]);
    Xyz<> spin = xyz_of(before.velocity + angle);
    const double rounding = tolerance::sum_rounding * norm(inertia) * dot(spin, spin);
    if (model.is_free[angle] == 0 || norm(xyz_of(&first[angle])) + norm(xyz_of(&last[angle])) > rounding ||
        ranges::any_of(stage_.islands()[stage_.island_of(angle)].rows,
                       [&](int row) { return dynamics_.rows()[row].is_unbounded() || stage_.multipliers()[row] != 0; }))
      return;
    Quaternion<> whole;
    for (int piece = 0; piece < pieces; ++piece) {
      const Quaternion<> turn = free_turn(inertia, spin, step / pieces);
      spin = spin_after(inertia, spin, turn);
      whole = whole * turn;
    }
    store(rotation_vector(whole), &state_.values[angle]);
    store(spin, model.dofs.velocities(state_.values) + angle);
  });
}

bool RealtimeStepper::take_stages(double end, double step, Power& work) {
  const int count = dynamics_.dofs().count();
  const std::size_t size = start_.size();
  const std::vector<Island>& islands = stage_.islands();
  const double weight = middle_share / 2 * step;

  weight_.assign(count + 1, weight);
  base_.resize(size);
  for (std::size_t i = 0; i < size; ++i) base_[i] = start_[i] + weight * start_rates_[i];
  middle_ = start_;
  std::vector<std::uint8_t> is_active(islands.size());
  for (std::size_t island = 0; island < islands.size(); ++island) is_active[island] = is_euler_[island] != 0 ? 0 : 1;
  if (!stage_.solve(start_time_ + middle_share * step, base_, weight_, is_active, middle_)) return false;
  work = {outer_weight * step * start_rates_[size - 2], outer_weight * step * start_rates_[size - 1]};
  const Evaluation middle{dynamics_.context_at(start_time_ + middle_share * step, middle_.data()),
                          stage_.multipliers().data()};
  add(work, outer_weight * step, dynamics_.power(middle));
  row_work_.assign(start_row_power_.size(), {});
  for (std::size_t row = 0; row < row_work_.size(); ++row)
    add(row_work_[row], outer_weight * step, start_row_power_[row]);
  add_row_work(middle, outer_weight * step, row_work_);

  for (std::size_t i = 0; i < size; ++i) base_[i] = start_[i] + from_middle * (middle_[i] - start_[i]);
  state_.values = middle_;
  for (std::size_t island = 0; island < islands.size(); ++island) {
    if (has_closed(islands[island])) is_euler_[island] = has_impact_[island] = 1;
    if (is_euler_[island] == 0) continue;
    for (const int i : islands[island].coordinates) {
      weight_[i] = step;
      base_[i] = start_[i];
      base_[count + i] = state_.values[count + i] = start_[count + i];
    }
  }
  state_.time = end;
  if (!stage_.solve(end, base_, weight_, std::vector<std::uint8_t>(islands.size(), 1), state_.values)) return false;
  turn_free_bodies(step);
  const Evaluation last{dynamics_.context_now(), stage_.multipliers().data()};
  add(work, weight, dynamics_.power(last));
  add_row_work(last, weight, row_work_);
  // Backward Euler's impulses are those of the end alone, and their losses are counted after the projection.
  for (std::size_t island = 0; island < islands.size(); ++island) {
    for (const int row : islands[island].rows) {
      if (is_euler_[island] == 0) continue;
      add(work, -1, row_work_[row]);
      work.supplied += step * stage_.multipliers()[row] * supply_per_force(row, last.context.velocity);
    }
  }
  had_impact_ = false;
  for (std::size_t island = 0; island < islands.size(); ++island) {
    if (has_closed(islands[island])) has_impact_[island] = 1;
    had_impact_ |= is_euler_[island] != 0 || has_impact_[island] != 0;
  }
  return true;
}

RealtimeStepper::Result RealtimeStepper::account(const Power& work, double impact_loss) {
  // Shares of the moving energy: that the quadrature may miss, and that a step may gain. Then of the energy supplied.
  constexpr double most_missed = 0.003, most_gained = 1e-4, supply_error = 0.05;
  const Energy energy = dynamics_.energy(dynamics_.context_now());
  const double moving =
      std::max(start_energy_.kinetic, energy.kinetic) + std::abs(energy.elastic - start_energy_.elastic);
  const double lost = start_energy_.total() + work.supplied - energy.total();
  // The quadrature overrates a damper that is done within the step. That cannot have taken more than there was.
  const double left = std::max(lost - impact_loss, std::min(0.0, work.dissipated));
  state_.supplied() = start_[start_.size() - 2] + work.supplied;
  state_.dissipated() =
      start_.back() + impact_loss + (work.dissipated - left > most_missed * moving ? left : work.dissipated);
  // Backward Euler damps all that an impact sets moving. Some of what the step has turned over may go that way, and so
  // may what a fall of a few steps would give.
  const double fall = 30 * dynamics_.loads().load_acceleration * whole_step_;
  const double turnover = energy.elastic + start_energy_.elastic + 4 * std::abs(impact_loss) +
                          10 * std::abs(work.dissipated) +
                          dynamics_.loads().typical_force / dynamics_.loads().typical_acceleration * fall * fall / 2;
  constexpr double most_missed_strictly = 1e-5;
  const double missed = lost - impact_loss - work.dissipated;
  const double share = is_strict() ? std::abs(missed) / most_missed_strictly : missed / most_missed;
  unexplained_ = turnover > 0 ? share / turnover : 0;
  gain_ = std::min(0.0, work.dissipated) - lost;
  const double rounding = tolerance::exact_solve * (std::abs(energy.gravity) + std::abs(energy.elastic)) +
                          10 * tolerance::exact_solve * dynamics_.loads().typical_force * dynamics_.model().size;
  return gain_ > most_gained * moving + supply_error * std::abs(work.supplied) + allowance_ + rounding ? Result::gained
                                                                                                       : Result::good;
}

RealtimeStepper::Result RealtimeStepper::attempt(double end, double step, bool keeps_bounded) {
  Power work;
  if (!take_stages(end, step, work)) return Result::failed;
  double impact_loss = 0;
  if (dynamics_.has_constraints()) {
    const std::vector<BoundedRow> applied = stage_.impulses(step);
    const auto [impulses, change] = project_velocities(dynamics_, step, applied, keeps_bounded);
    const ConstraintRows& rows = dynamics_.rows();
    const double* velocity = dynamics_.dofs().velocities(state_.values);
    for (int row = 0; row < rows.size(); ++row)
      work.supplied += (impulses[row].force - applied[row].force) * supply_per_force(row, velocity);
    // An impulse works at the mean of the rates on its two sides.
    for (std::size_t island = 0; island < is_euler_.size(); ++island) {
      for (const int row : stage_.islands()[island].rows) {
        const double rate = rows.times(row, velocity);
        // A winch that snaps its string taut has supplied the work at the end's rate, and loses the rest.
        if (rows[row].is_motor && rows[row].kind == Constraint::Kind::unilateral && is_euler_[island] != 0)
          impact_loss += impulses[row].force * (rate - start_row_rates_[row]) / 2;
        if (rows[row].is_motor || rows[row].is_unbounded()) continue;
        impact_loss -= is_euler_[island] != 0
                           ? impulses[row].force * (start_row_rates_[row] + rate) / 2
                           : (impulses[row].force - applied[row].force) * (rate - rows.times(row, change.x) / 2);
      }
    }
  }
  return all_finite(state_.values) ? account(work, impact_loss) : Result::failed;
}

bool RealtimeStepper::damp_unresolved(double step) {
  constexpr double least_blame = 1e-3;  // of the gain
  const int count = dynamics_.dofs().count();
  const double* mass = dynamics_.context_now().mass;
  bool has_calmed = false;
  for (std::size_t island = 0; island < is_euler_.size(); ++island) {
    // The energy of the middle velocity's departure from a parabola through the rest.
    double roughness = 0;
    for (const int i : stage_.islands()[island].coordinates) {
      const double first = start_[count + i], slope = step * start_rates_[count + i];
      const double expected =
          first + middle_share * (slope + middle_share * (state_.values[count + i] - first - slope));
      roughness += mass[i] * (middle_[count + i] - expected) * (middle_[count + i] - expected);
    }
    if (is_euler_[island] != 0 || roughness < least_blame * gain_) continue;
    is_euler_[island] = 1;
    has_calmed = true;
  }
  return has_calmed;
}

void RealtimeStepper::give_up(double end) {
  if (const std::optional<SolverError> error = find_undefined(dynamics_, end, start_)) throw SolverError(*error);
  const Model& model = dynamics_.model();
  const Island& island = stage_.islands()[stage_.failed_island()];
  const auto strained = ranges::max_element(island.rows, [&](int left, int right) {
    return std::abs(start_rows_[left].force) < std::abs(start_rows_[right].force);
  });
  throw SolverError(start_time_,
                    island.rows.empty() ? model.directory.node_name(model.dofs.node_of(island.coordinates[0]))
                                        : model.directory.name(dynamics_.rows()[*strained].owner),
                    "no step, however short, can move it: a force is singular, or the joints lock the machine "
                    "against its drive. Give it room to move.");
}

void RealtimeStepper::advance(double end, double step) {
  constexpr int most_halvings = 24, patient_halvings = 6;
  // A jam can let each tiny step through, and the run would never end.
  constexpr int crawling_halvings = 12, most_crawling_steps = 900;
  start_rates_.resize(start_.size());
  const auto begin = [&] {
    state_.time = start_time_;
    state_.values = start_;
    state_.rows = start_rows_;
    const ForwardDynamics start = dynamics_.evaluate_now(ActiveSet::lazy);
    if (!dynamics_.derivative(start, start_rates_.data()))
      if (const std::optional<SolverError> error = find_undefined(dynamics_, start_time_, start_))
        throw SolverError(*error);
    start_row_power_.assign(state_.rows.size(), {});
    add_row_work(start, 1, start_row_power_);
    start_row_rates_.resize(state_.rows.size());
    for (int row = 0; row < std::ssize(state_.rows); ++row)
      start_row_rates_[row] = dynamics_.rows().times(row, start.context.velocity);
    stage_.prepare(start);
  };
  begin();
  start_energy_ = dynamics_.energy(dynamics_.context_now());
  // Closing a row's gap takes a little work, which is no fault of the step.
  allowance_ = 0;
  for (int row = 0; row < std::ssize(state_.rows); ++row)
    allowance_ += std::abs(state_.rows[row].force) * (2 * tolerance::closed_gap * dynamics_.rows()[row].length +
                                                      std::max(0.0, -dynamics_.rows()[row].gap));

  if (halvings_ > 0 && ++easy_steps_ >= 2) {
    --halvings_;
    easy_steps_ = 0;
  }
  bool is_last_resort = false;
  for (bool is_new_length = true;; ++rejected) {
    if (const double longest = std::ldexp(step_, -halvings_); longest < 0.75 * step) {
      step = std::min(longest, step / 2);
      end = start_time_ + step;
    }
    stage_.allowed_gaps = allowed_gaps_for(dynamics_.rows(), step / step_);
    if (is_new_length) foresee_impacts(step);
    Result result = attempt(end, step, false);
    // The projection knows masses alone. An impulse that a stiff link took up in the stage throws a light part if the
    // projection takes it back, so the contacts' and frictions' impulses then stay as they are.
    if (result == Result::gained && halvings_ >= patient_halvings && dynamics_.has_constraints()) {
      begin();
      result = attempt(end, step, true);
    }
    if (result != Result::failed && refine(step)) {
      end = std::min(end, grid_time(std::floor((start_time_ + slack()) / step_) + 1));
      step = end - start_time_;
      is_new_length = true;
      begin();
      continue;
    }
    if (result == Result::good) break;
    const int failed = stage_.failed_island();
    is_new_length =
        result == Result::gained ? !damp_unresolved(step) : std::exchange(is_euler_[failed], 1) != 0 || halvings_ == 0;
    if (is_new_length && result == Result::gained && halvings_ >= patient_halvings &&
        gain_ < 0.01 * start_energy_.kinetic + 1e3 * allowance_)
      break;
    if (is_new_length) {
      while (std::ldexp(step_, -halvings_) >= 0.75 * step) ++halvings_;
      easy_steps_ = 0;
    }
    // A law with a jump may have no solution within the step; with its switches held, it has.
    if (halvings_ >= patient_halvings / 2 && result == Result::failed && dynamics_.forces().follows_kinks()) {
      is_last_resort = true;
      dynamics_.forces().follow_kinks(false);
    }
    if (halvings_ > most_halvings) give_up(end);
    // The gap of two curves can jump while they are apart, so a short step leaves out what it cannot reach.
    if (is_new_length && halvings_ >= patient_halvings / 2 && result == Result::failed &&
        dynamics_.dofs().turns_in_space())
      gather_anew(std::ldexp(step_, -halvings_));
    begin();
  }
  if (is_last_resort) dynamics_.forces().follow_kinks(true);
  correct_states(step);
  if (!dynamics_.model().states.empty()) require_followed_states(step);
  crawling_steps_ = halvings_ >= crawling_halvings ? crawling_steps_ + 1 : 0;
  if (crawling_steps_ > most_crawling_steps) give_up(end);
}

}  // namespace hooke
