#include "solve/dynamics/projection.hpp"

#include <algorithm>

#include "model/rotations.hpp"
#include "system/per_thread.hpp"

namespace hooke {
namespace {

void add(const ConstraintSolution& change, double* values) {
  for (const int coordinate : change.coordinates) values[coordinate] += change.x[coordinate];
}

/// Newton's method on the positions. `bounds_of(row)` gives each row's bounds, with the gap that it is to close.
template <class BoundsOf>
EvalContext<double> close_gaps(Dynamics& dynamics, double time, double* values, int most_rounds, BoundsOf bounds_of) {
  std::vector<BoundedRow> bounded_rows(dynamics.state.rows.size());
  for (int round = 0;; ++round) {
    const EvalContext<double> context = dynamics.context_at(time, values);
    const ConstraintRows& rows = dynamics.constraints().update(context);
    double worst = 0;
    for (int row = 0; row < rows.size(); ++row) {
      const BoundedRow& bounded = bounded_rows[row] = bounds_of(row);
      const double gap = bounded.low == 0 ? std::min(0.0, bounded.bias) : bounded.bias;
      if (!bounded.is_given()) worst = std::max(worst, std::abs(gap) / gap_noise(rows, context, row));
    }
    if (!(worst > 1) || round == most_rounds) return context;
    const ConstraintSolution change =
        dynamics.constraints().solve(bounded_rows, context.mass, nullptr, tolerance::projection_solve);
    for (const int coordinate : change.coordinates) displace(dynamics.dofs(), coordinate, change.x, 1, values);
  }
}

}  // namespace

double gap_noise(const ConstraintRows& rows, const EvalContext<double>& context, int row) {
  constexpr double of_size = 1e-14, of_terms = 1e-15;
  return of_size * rows[row].scale() + of_terms * rows.magnitude(row, context.position);
}

double rate_noise(const ConstraintRows& rows, const EvalContext<double>& context, int row) {
  constexpr double sizes_per_second = 1e-13, of_terms = 1e-12;
  return sizes_per_second * rows[row].scale() + of_terms * rows.magnitude(row, context.velocity);
}

std::vector<double> allowed_gaps_for(const ConstraintRows& rows, double share) {
  std::vector<double> gaps;
  gaps.reserve(rows.size());
  for (const Constraint& row : rows.rows) {
    const bool is_violated = row.kind == Constraint::Kind::bilateral || (row.gap < 0 && row.compliance == 0);
    gaps.push_back(is_violated ? row.gap * std::max(0.0, 1 - share) : 0);
  }
  return gaps;
}

Violation worst_violation(const Dynamics& dynamics) {
  Violation worst;
  for (int index = 0; index < dynamics.model().row_count; ++index) {
    const Constraint& row = dynamics.rows()[index];
    const double gap = (row.kind == Constraint::Kind::unilateral ? -row.gap : std::abs(row.gap)) / row.scale();
    if (row.kind != Constraint::Kind::off && gap > worst.size) worst = {gap, index};
  }
  return worst;
}

void project_onto_active(Dynamics& dynamics, double time, double* values) {
  const ConstraintRows& rows = dynamics.rows();
  const auto bounds_of = [&](int row, double bias) {
    const bool is_active = rows[row].kind != Constraint::Kind::off && dynamics.state.rows[row].is_active() &&
                           !dynamics.constraints().redundancy().is_redundant(row);
    return is_active ? BoundedRow::equality(bias) : BoundedRow::given(0);
  };
  const EvalContext<double> context =
      close_gaps(dynamics, time, values, 4, [&](int row) { return bounds_of(row, rows[row].gap); });
  std::vector<BoundedRow> bounded_rows(rows.size());
  bool is_needed = false;
  for (int row = 0; row < rows.size(); ++row)
    is_needed |= (bounded_rows[row] = bounds_of(row, rows[row].rate)).bias != 0;
  if (is_needed)
    add(dynamics.constraints().solve(bounded_rows, context.mass, nullptr, tolerance::projection_solve),
        dynamics.dofs().velocities(values));
}

void project_positions(Dynamics& dynamics, double time, double* values) {
  constexpr double longest_move = 0.1;  // of a driven joint in one iteration, which keeps a linkage on its branch
  close_gaps(dynamics, time, values, dynamics.constraints().prefers_gauss_seidel() ? 2 : 8, [&](int index) {
    const Constraint& row = dynamics.rows()[index];
    if (row.kind == Constraint::Kind::bilateral && !dynamics.constraints().redundancy().is_redundant(index))
      return BoundedRow::equality(
          row.is_motor ? std::clamp(row.gap, -longest_move * row.scale(), longest_move * row.scale()) : row.gap);
    if (row.kind != Constraint::Kind::unilateral || row.compliance > 0) return BoundedRow::given(0);
    const double allowance = index < dynamics.model().row_count ? 0 : tolerance::contact_gap * row.length;
    return BoundedRow::unilateral(row.gap + (row.gap > -allowance ? allowance : 0), row.gap < 0);
  });
}

VelocityProjection project_velocities(Dynamics& dynamics, double step, std::span<const BoundedRow> applied,
                                      bool keeps_bounded) {
  ConstraintSystem& constraints = dynamics.constraints();
  const EvalContext<double> context = dynamics.context_now();
  const ConstraintRows& rows = constraints.update(context);
  assert(std::ssize(applied) == rows.size());
  // Only the rows' coordinates count, which in a large scene are few.
  auto& load = per_thread<std::vector<double>, struct ProjectedLoad>();
  load.resize(dynamics.dofs().count());
  for (const int i : rows.coordinates) load[i] = 0;
  std::vector<BoundedRow> impulses(rows.size());
  for (int index = 0; index < rows.size(); ++index) {
    const Constraint& row = rows[index];
    BoundedRow& bounded = impulses[index];
    constraints.set_bounds(bounded, index, step);
    if (row.kind == Constraint::Kind::unilateral && applied[index].force <= 0 &&
        (row.gap > closed_gap(rows, context, index) || (row.restitution > 0 && row.rate < 0)))
      bounded = BoundedRow::given(0);
    if (row.compliance > 0) bounded.low = bounded.high = applied[index].force;
    if (!bounded.is_given() || row.compliance > 0) {
      bounded.force = applied[index].force;
      bounded.bound = row.compliance > 0 ? std::int8_t{-1} : applied[index].bound;
    }
    if (keeps_bounded && !row.is_unbounded()) bounded = BoundedRow::given(applied[index].force);
    bounded.bias = row.rate;
    rows.add_force(index, -applied[index].force, load.data());
  }
  const ConstraintSolution change =
      constraints.solve(impulses, context.mass, load.data(), constraints.tolerance(tolerance::impulse_solve));
  add(change, dynamics.dofs().velocities(dynamics.state.values));
  for (int index = 0; index < rows.size(); ++index) {
    if (keeps_bounded && !rows[index].is_unbounded()) impulses[index] = applied[index];
    if (rows[index].compliance > 0 && applied[index].force > 0) impulses[index].bound = 0;
  }
  constraints.adopt(impulses, step);
  return {std::move(impulses), change};
}

}  // namespace hooke
