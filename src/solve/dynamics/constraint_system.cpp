#include "solve/dynamics/constraint_system.hpp"

#include <algorithm>
#include <array>

#include "base/ranges.hpp"
#include "model/islands.hpp"

namespace hooke {

using Status = ConstraintState::Status;

void ConstraintSystem::reset(const ContactSystem* contacts, const Mode& mode) {
  contacts_ = contacts;
  mode_ = mode;
  is_laid_out_ = false;
  if (model().row_count == 0 && contacts == nullptr) return;
  for (auto* values : {&unit_force_, &x_}) values->resize(model().dofs.count());
}

void ConstraintSystem::lay_out_rows() {
  const auto all_match = [&](auto matches) {
    return is_laid_out_ &&
           std::equal(state_.rigid.begin(), state_.rigid.end(), laid_contacts_.begin(), laid_contacts_.end(), matches);
  };
  if (all_match([](const Contact& left, const Contact& right) {
        return left.key() == right.key() && left.side == right.side && left.allowed_depth == right.allowed_depth &&
               left.may_tunnel == right.may_tunnel;
      }))
    return;
  if (!all_match([](const Contact& left, const Contact& right) { return left.key() == right.key(); })) {
    rows_.truncate(is_laid_out_ ? model().row_count : 0);
    if (!std::exchange(is_laid_out_, true) && model().row_count > 0) {
      for (const auto& batch : model().batches) batch->lay_out_rows(rows_);
      const std::vector<double> sizes = machine_sizes(model());
      for (int row = 0; row < rows_.size(); ++row) {
        rows_.rows[row].length = model().size;
        for (const int i : rows_.entries(row))
          if (model().is_free[rows_.coordinates[i]] != 0)
            rows_.rows[row].length = sizes[model().dofs.node_of(rows_.coordinates[i])];
      }
    }
    if (contacts_ != nullptr) contacts_->lay_out_rows(rows_);
  }
  laid_contacts_ = state_.rigid;
  updated_at_.clear();
}

bool ConstraintSystem::is_current(const EvalContext<double>& context) {
  const std::size_t count = model().dofs.count(), internals = model().starting_internals.size();
  // A signal may read the forces. And a few joints on a large mesh are quicker evaluated than compared.
  if (model().has_feedback || count > 16 * rows_.jacobian.size()) return false;
  const std::array<std::span<const double>, 5> parts = {{{&context.time, 1},
                                                         {context.position, count},
                                                         {context.velocity, count},
                                                         {context.internal, internals},
                                                         {context.discrete, state_.discrete.size()}}};
  bool is_same = !updated_at_.empty();
  updated_at_.resize(1 + 2 * count + internals + state_.discrete.size());
  double* kept = updated_at_.data();
  for (const std::span<const double> part : parts) {
    is_same = is_same && std::equal(part.begin(), part.end(), kept);
    if (!is_same) ranges::copy(part, kept);
    kept += part.size();
  }
  return is_same;
}

const ConstraintRows& ConstraintSystem::update(const EvalContext<double>& context,
                                               std::span<const std::uint8_t> is_unmoved) {
  lay_out_rows();
  assert(rows_.size() == std::ssize(state_.rows));
  if (is_current(context)) return rows_;
  EvalContext<double> probing = context;
  probing.force = unit_force_.data();
  rows_.gains.clear();
  for (const auto& batch : model().batches) batch->update_rows(probing, rows_);
  if (contacts_ != nullptr) contacts_->update_contact_rows(probing, rows_, is_unmoved);
  return rows_;
}

const double* ConstraintSystem::zero_multipliers() {
  zeros_.resize(state_.rows.size());
  return zeros_.data();
}

double* ConstraintSystem::state_multipliers() {
  of_state_.clear();
  for (const ConstraintState& row : state_.rows) of_state_.push_back(row.force);
  return of_state_.data();
}

bool ConstraintSystem::is_kept(int row, bool among_active) const {
  return rows_[row].is_unbounded() || (among_active && !mode_.is_time_stepping &&
                                       rows_[row].kind != Constraint::Kind::off && state_.rows[row].is_active());
}

void ConstraintSystem::find_redundancy(bool among_active) {
  std::vector<std::uint8_t> is_in(mode_.locates_contacts ? rows_.size() : model().row_count);
  for (int row = 0; row < std::ssize(is_in); ++row) is_in[row] = is_kept(row, among_active) ? 1 : 0;
  redundancy_.find(model(), rows_, is_in);
}

void ConstraintSystem::set_bounds(BoundedRow& bounded, int index, double duration) const {
  const Constraint& row = rows_[index];
  const ConstraintState& was = state_.rows[index];
  if (row.kind == Constraint::Kind::off || (row.is_unbounded() && redundancy_.is_redundant(index))) {
    bounded = BoundedRow::given(0);
    return;
  }
  bounded = BoundedRow::equality(0);
  bounded.force = was.force * duration;
  if (row.is_unbounded()) return;
  bounded.bound = static_cast<std::int8_t>(was.is_active() ? 0 : was.status == Status::backward ? 1 : -1);
  if (row.kind == Constraint::Kind::unilateral) {
    bounded.low = 0;
    return;
  }
  const double most = was.is_active() ? row.sticking : row.sliding;
  if (row.normal >= 0) {
    bounded.normal = row.normal;
    bounded.cone = {most, row.sticking, was.force != 0 ? was.force : -was.direction()};
    if (!state_.rows[row.normal].is_active()) bounded.bound = row.rate > 0 ? -1 : 1;
  } else {
    // To turn round it must come to rest, where the static limit holds.
    bounded.high = (was.status == Status::forward ? row.sticking : most) * duration;
    bounded.low = -(was.status == Status::backward ? row.sticking : most) * duration;
    if (most == 0) bounded.bound = row.rate > 0 ? -1 : 1;
  }
}

void ConstraintSystem::adopt(std::span<const BoundedRow> bounded_rows, double duration) {
  assert(std::ssize(bounded_rows) == rows_.size() && duration > 0);
  for (int index = 0; index < rows_.size(); ++index) {
    const Constraint& row = rows_[index];
    const BoundedRow& bounded = bounded_rows[index];
    Status status = bounded.bound == 0 || row.is_unbounded() ? Status::active : Status::inactive;
    if (row.kind == Constraint::Kind::friction && status == Status::inactive)
      status = bounded.bound < 0 ? Status::forward : Status::backward;
    if (row.kind == Constraint::Kind::off || (row.normal >= 0 && !state_.rows[row.normal].is_active()))
      status = Status::inactive;
    state_.rows[index] = {status, bounded.force / duration};
  }
}

ConstraintSolution ConstraintSystem::solve(std::span<BoundedRow> bounded_rows, const double* mass, const double* load,
                                           double tolerance, const ConstraintRows* rows) {
  const ConstraintProblem problem{
      rows != nullptr ? *rows : rows_, bounded_rows, mass, load, nullptr, tolerance, fallback()};
  assert(std::ssize(bounded_rows) == problem.rows.size());
  solver_.prepare(model(), problem.rows);
  const bool has_converged = solver_.solve(problem, x_.data());
  return {solver_.coordinates(), x_.data(), has_converged};
}

void ConstraintSystem::bound_acceleration(int index, ActiveSet rule) {
  // The limit of sliding friction that has no last force to go by, in typical forces; and the slip from which it holds.
  constexpr double first_friction = 100, full_slip = 1e-4;
  const Constraint& row = rows_[index];
  const ConstraintState& was = state_.rows[index];
  BoundedRow& bounded = bounded_rows_[index];
  const bool is_off = row.kind == Constraint::Kind::off;
  if (is_stale_[index] != 0) {
    bounded = BoundedRow::given(was.force);
  } else if (!is_off && (row.is_unbounded() || (was.is_active() && rule == ActiveSet::frozen))) {
    bounded = redundancy_.is_redundant(index) ? BoundedRow::given(0) : BoundedRow::equality(0);
  } else if (is_off || was.status == Status::inactive || (row.normal >= 0 && !state_.rows[row.normal].is_active())) {
    bounded = BoundedRow::given(0);
  } else if (was.is_active()) {
    set_bounds(bounded, index, 1);
  } else if (row.normal < 0) {
    bounded = BoundedRow::given(-was.direction() * row.sliding);
    bounded.bound = was.direction() > 0 ? -1 : 1;
  } else if (mode_.locates_contacts) {
    bounded = {
        .follows = row.normal, .ratio = sliding_ratio(index), .bound = static_cast<std::int8_t>(-was.direction())};
  } else {
    // Sliding on a rigid contact may have no consistent force (Painlevé's paradox), so the last step's is its limit.
    set_bounds(bounded, index, 1);
    bounded.high =
        norm(over_tangents(index, [&](int tangent) { return state_.rows[tangent].force; })) > 0
            ? std::abs(was.force)
            : first_friction * mode_.typical_force * std::abs(row.rate) / std::max(full_slip, norm(slip(index)));
    bounded.low = -bounded.high;
    bounded.is_pinned = true;
  }
  bounded.bias = bias_[index];
}

[[gnu::noinline]] ConstraintForces ConstraintSystem::solve_accelerations(const EvalContext<double>& context,
                                                                         double* acceleration, ActiveSet rule) {
  const Model& model = this->model();
  bounded_rows_.resize(rows_.size());
  ConstraintProblem problem{
      rows_, bounded_rows_, context.mass, context.force, nullptr, tolerance(tolerance::step_solve), fallback()};
  solver_.prepare(model, rows_);
  is_stale_.assign(rows_.size(), 0);
  for (const Island& island : solver_.islands())
    if (rule == ActiveSet::lazy && fallback_.is_preferred && !model.has_feedback && island.suits_gauss_seidel(problem))
      for (const int row : island.rows) is_stale_[row] = 1;

  // The bias is how the rates would change if no free coordinate accelerated.
  EvalContext<Dual>& flowing = differentiator_.load(context);
  flowing.time.slope[0] = 1;
  for (const int i : model.dofs.all())
    differentiator_.seed(i, context.velocity[i], model.is_free[i] != 0 ? 0 : acceleration[i]);
  for (int slot = 0; slot < std::ssize(model.states); ++slot)
    differentiator_.seed_internal(slot, model.states[slot].rate(context));
  bias_.assign(rows_.size(), 0);
  for (const auto& batch : model.batches) batch->acceleration_bias(flowing, bias_.data());
  if (contacts_ != nullptr) contacts_->contact_bias(flowing, bias_.data(), is_stale_);

  const ActiveSet own = rule != ActiveSet::shared ? rule
                        : mode_.is_time_stepping  ? ActiveSet::bounded
                                                  : ActiveSet::frozen;
  for (int row = 0; row < rows_.size(); ++row) {
    bound_acceleration(row, own);
    problem.has_followers |= bounded_rows_[row].follows >= 0;
  }
  // In space, sliding friction's torque depends on which contacts carry the load, so a redundant one keeps its share.
  for (int row = model.row_count; row < rows_.size() && problem.has_followers && model.dimensions == 3; ++row)
    if (own == ActiveSet::frozen && state_.rows[row].is_active() && redundancy_.is_redundant(row))
      bounded_rows_[row].force = bounded_rows_[row].low = bounded_rows_[row].high = state_.rows[row].force;
  solver_.solve_idle(bounded_rows_);
  bool has_converged = true;
  for (int island = 0; island < std::ssize(solver_.islands()); ++island)
    if (is_stale_[solver_.islands()[island].rows.front()] == 0)
      has_converged &= solver_.solve(island, problem, acceleration);
  multipliers_.resize(rows_.size());
  for (int row = 0; row < rows_.size(); ++row) multipliers_[row] = bounded_rows_[row].force;
  rows_.add_forces(multipliers_.data(), context.force);
  if (rule == ActiveSet::shared) share_load(context, multipliers_.data());
  return {multipliers_.data(), bounded_rows_, is_stale_, has_converged};
}

double ConstraintSystem::inverse_mass(int row, const double* mass) const {
  double sum = 0;
  for (const int i : rows_.entries(row))
    if (model().is_free[rows_.coordinates[i]] != 0)
      sum += rows_.jacobian[i] * rows_.jacobian[i] / mass[rows_.coordinates[i]];
  return sum;
}

double ConstraintSystem::slack(int row, const BoundedRow& bounded, const double* acceleration) const {
  double sum = bounded.bias;
  for (const int i : rows_.entries(row))
    if (model().is_free[rows_.coordinates[i]] != 0) sum += rows_.jacobian[i] * acceleration[rows_.coordinates[i]];
  return sum;
}

double ConstraintSystem::unmet_force(int row, const BoundedRow& bounded, const double* mass, const double* x) const {
  const double inverse = inverse_mass(row, mass);
  return inverse > 0 ? -slack(row, bounded, x) / inverse : 0;
}

std::vector<ConstraintSystem::IslandLoad> ConstraintSystem::island_loads(const double* multipliers) {
  solver_.prepare(model(), rows_);
  std::vector<IslandLoad> loads(rows_.size());
  for (int index = 0; const Island& island : solver_.islands()) {
    IslandLoad load{.island = index++};
    for (const int row : island.rows) {
      load.heaviest = std::max(load.heaviest, std::abs(multipliers[row]));
      load.has_redundancy |= redundancy_.is_redundant(row);
    }
    for (const int row : island.rows) loads[row] = load;
  }
  return loads;
}

int ConstraintSystem::island_size(int row) {
  solver_.prepare(model(), rows_);
  for (const int i : rows_.entries(row))
    if (const int island = solver_.island_of(rows_.coordinates[i]); island >= 0)
      return static_cast<int>(solver_.islands()[island].rows.size());
  return 0;
}

Vector<double> ConstraintSystem::last_slip(int row) const {
  if (tangents_of(row).size() == 1) return over_tangents(row, [&](int) { return state_.rows[row].direction(); });
  return direction_of(over_tangents(row, [&](int tangent) { return -state_.rows[tangent].force; }));
}

Vector<double> ConstraintSystem::slip_direction(int row) const {
  const Vector<double> last = last_slip(row), rate = slip(row);
  if (last.size() == 1) return last;
  const double along = dot(rate, last);
  return direction_of(rate + (std::max(std::abs(along), least_slip(row)) - along) * last);
}

double* ConstraintSystem::with_sliding_friction(const double* multipliers) {
  multipliers_.assign(multipliers, multipliers + rows_.size());
  for (int row = 0; row < rows_.size(); ++row) {
    if (is_sliding_contact(row))
      multipliers_[row] = sliding_ratio(row) * multipliers_[rows_[row].normal];
    else if (rows_[row].kind == Constraint::Kind::friction && state_.rows[row].direction() != 0)
      multipliers_[row] = -state_.rows[row].direction() * rows_[row].sliding;
  }
  return multipliers_.data();
}

/// Of all the multipliers with the same resultant, a solve from zero finds the least that keep within their bounds.
void ConstraintSystem::share_load(const EvalContext<double>& context, double* multipliers, bool among_active) {
  constexpr double least_excess = 1e-6;  // of the heaviest load: well above the error of that solve
  if (!redundancy_.exists()) return;
  std::vector<double> load(x_.size()), x(x_.size());
  std::vector<BoundedRow> shares(rows_.size(), BoundedRow::given(0));
  const std::vector<IslandLoad> loads = island_loads(multipliers);
  const auto is_shared = [&](int row) { return loads[row].has_redundancy && is_kept(row, among_active); };
  for (int row = 0; row < rows_.size(); ++row) {
    if (!is_shared(row)) continue;
    rows_[row].is_unbounded() ? void(shares[row] = BoundedRow::equality(0)) : set_bounds(shares[row], row, 1);
    shares[row].force = 0;
    rows_.add_force(row, -multipliers[row], load.data());
  }
  solver_.solve({rows_, shares, context.mass, load.data(), nullptr, tolerance::step_solve}, x.data());
  for (int row = 0; row < rows_.size(); ++row) {
    if (!is_shared(row)) continue;
    // What the bounds leave uncarried is put past them, where the row's zero-crossing function sees it.
    const double unmet = shares[row].bound != 0 ? unmet_force(row, shares[row], context.mass, x.data()) : 0;
    const double share = shares[row].force + (std::abs(unmet) > least_excess * loads[row].heaviest ? unmet : 0);
    rows_.add_force(row, share - multipliers[row], context.force);
    multipliers[row] = share;
  }
}

}  // namespace hooke
