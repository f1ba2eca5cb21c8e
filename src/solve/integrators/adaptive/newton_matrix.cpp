#include "solve/integrators/adaptive/newton_matrix.hpp"

#include <algorithm>
#include <utility>

#include "model/rotations.hpp"
#include "numeric/band_solver.hpp"
#include "numeric/dense_solver.hpp"

namespace hooke {
namespace {

/// In space, friction turns with the slip u, and so damps across it: C = μ·N/|u|·Gᵀ·(I − û·ûᵀ)·G.
void add_slip_damping(Dynamics& dynamics, const Evaluation& evaluation, std::vector<JacobianEntry>& terms) {
  const Model& model = dynamics.model();
  const ConstraintSystem& constraints = dynamics.constraints();
  const ConstraintRows& rows = dynamics.rows();
  for (int row = model.row_count; row < std::ssize(dynamics.state.rows) && model.dimensions > 2; ++row) {
    if (!constraints.is_sliding_contact(row)) continue;
    const IndexRange tangents = constraints.tangents_of(row);
    const Vector<double> way = constraints.slip_direction(row);
    const double speed = norm(constraints.slip(row));
    const double rate = rows[row].sliding * std::max(0.0, evaluation.multipliers[rows[row].normal]) /
                        std::max(speed, constraints.least_slip(row));
    for (const int other : tangents) {
      const double weight = rate * ((row == other ? 1 : 0) - way[row - tangents.first] * way[other - tangents.first]);
      for (const int i : rows.entries(row))
        for (const int j : rows.entries(other))
          if (model.is_free[rows.coordinates[i]] != 0)
            terms.push_back(
                {rows.coordinates[i], rows.coordinates[j], 0, weight * rows.jacobian[i] * rows.jacobian[j]});
    }
  }
}

}  // namespace

void StageLinearisation::take(Dynamics& dynamics, const Evaluation& evaluation) {
  const Model& model = dynamics.model();
  std::vector<int> active_rows;
  for (int row = 0; row < std::ssize(dynamics.state.rows); ++row)
    if (dynamics.rows()[row].kind != Constraint::Kind::off && dynamics.state.rows[row].is_active() &&
        !dynamics.constraints().redundancy().is_redundant(row))
      active_rows.push_back(row);
  terms_.clear();
  dynamics.differentiator().assemble(evaluation, terms_);
  states.take(dynamics, evaluation.context);
  state_rate = states.fastest_rate(model, evaluation.context.mass);
  add_slip_damping(dynamics, evaluation, terms_);
  add_gyroscopic_damping(model, evaluation.context.velocity, terms_);
  Linearisation::take(model, evaluation.context.mass, terms_, dynamics.rows(), std::move(active_rows));
  // The normal force of a contact that slides brings its friction with it.
  for (int row = model.row_count; row < std::ssize(dynamics.state.rows); ++row) {
    if (!dynamics.constraints().is_sliding_contact(row)) continue;
    const double ratio = dynamics.constraints().sliding_ratio(row);
    for (int at = rows.starts[rows[row].normal]; const int i : rows.entries(row))
      rows.jacobian[at++] += place[rows.coordinates[i]] >= 0 ? ratio * rows.jacobian[i] : 0;
  }

  // What a signal sets outright is exact at every stage, and takes no part in the iteration.
  std::vector<Drive::Kind> kinds(size(), Drive::Kind::displacement);
  for (const Drive& drive : model.drives) kinds[drive.coordinate] = drive.kind;
  std::erase_if(prescribed,
                [&](const JacobianEntry& entry) { return kinds[entry.column] == Drive::Kind::displacement; });
  for (JacobianEntry& entry : prescribed)
    if (kinds[entry.column] != Drive::Kind::acceleration) entry.damping = 0;
  for (std::size_t i = 0; i < rows.jacobian.size(); ++i)
    if (place[rows.coordinates[i]] < 0 && kinds[rows.coordinates[i]] != Drive::Kind::acceleration) rows.jacobian[i] = 0;
}

std::array<double, 2> StageLinearisation::greatest_rates() const {
  std::vector<std::array<double, 2>> sums(size());
  for (const JacobianEntry& entry : entries) {
    const double scale = 1 / std::sqrt(mass[entry.row] * mass[entry.column]);
    sums[entry.row][0] += std::abs(entry.stiffness) * scale;
    sums[entry.row][1] += std::abs(entry.damping) * scale;
  }
  std::array<double, 2> greatest{0, state_rate};
  for (const auto& sum : sums) greatest = {std::max(greatest[0], sum[0]), std::max(greatest[1], sum[1])};
  return greatest;
}

template <class Scalar>
bool NewtonMatrix<Scalar>::factor_states(Scalar eigenvalue) {
  const StageLinearisation& linear = *linear_;
  const int count = static_cast<int>(linear.states.forces.size());
  responses_.assign(count, {});
  std::vector<std::vector<Scalar>> columns(count, std::vector<Scalar>(count));
  for (int slot = 0; slot < count; ++slot) {
    std::vector<Scalar>& response = responses_[slot];
    for (const int i : linear.free) response.push_back(linear.states.forces[slot][i]);
    response.resize(linear.free.size() + linear.active.size());
    kkt_.solve(response);
    for (const auto& [row, i, stiffness, damping] : linear.states.by_motion)
      if (linear.place[i] >= 0) columns[slot][row] += (stiffness * inverse_ + damping) * response[linear.place[i]];
    columns[slot][slot] += eigenvalue;
  }
  return factor_dense(complement_, count,
                      [&](int row, int column) { return columns[column][row] - linear.states.by_states[column][row]; });
}

/// `values` has the changes that there would be if the states acted on nothing and nothing on them.
template <class Scalar>
void NewtonMatrix<Scalar>::solve_states(std::vector<Scalar>& values) {
  const StageLinearisation& linear = *linear_;
  Scalar *position = values.data(), *velocity = position + linear.size();
  const std::span<Scalar> states(velocity + linear.size(), responses_.size());
  for (Scalar& state : states) state /= inverse_;
  for (const auto& [row, i, stiffness, damping] : linear.states.by_motion)
    if (linear.place[i] >= 0) states[row] -= stiffness * position[i] + damping * velocity[i];
  complement_.solve(states);
  for (std::size_t slot = 0; slot < states.size(); ++slot) {
    const Scalar* response = responses_[slot].data();
    for (const int i : linear.free) {
      position[i] += states[slot] * *response * inverse_;
      velocity[i] += states[slot] * *response++;
    }
    for (Scalar& multiplier : std::span(values).last(linear.active.size())) multiplier += states[slot] * *response++;
  }
}

template <class Scalar>
void NewtonMatrix<Scalar>::solve(std::vector<Scalar>& values) {
  const Linearisation& linear = *linear_;
  const std::size_t count = linear.free.size(), first_row = values.size() - linear.active.size();
  Scalar *position = values.data(), *velocity = position + linear.size();
  const Scalar inverse = inverse_;
  reduced_.resize(count + linear.active.size());
  for (std::size_t i = 2 * linear.mass.size(); i < first_row; ++i) values[i] *= inverse;
  for (int i = 0; i < linear.size(); ++i) {
    position[i] = product(position[i], inverse);
    if (linear.place[i] >= 0) continue;
    velocity[i] *= inverse;
    position[i] += velocity[i] * inverse;
  }
  for (std::size_t row = 0; row < count; ++row) {
    Scalar sum = linear.mass[linear.free[row]] * velocity[linear.free[row]];
    for (int i = linear.entry_starts[row]; i < linear.entry_starts[row + 1]; ++i)
      sum -= linear.entries[i].stiffness * position[linear.entries[i].column];
    reduced_[row] = sum;
  }
  for (const JacobianEntry& entry : linear.prescribed)
    reduced_[linear.place[entry.row]] -=
        entry.stiffness * position[entry.column] + entry.damping * velocity[entry.column];
  for (std::size_t index = 0; index < linear.active.size(); ++index) {
    Scalar& residual = reduced_[count + index] = -values[first_row + index];
    for (const int i : linear.rows.entries(linear.active[index]))
      if (linear.place[linear.rows.coordinates[i]] < 0)
        residual -= linear.rows.jacobian[i] * velocity[linear.rows.coordinates[i]];
  }
  kkt_.solve(reduced_);
  for (std::size_t i = 0; i < count; ++i)
    position[linear.free[i]] += product(velocity[linear.free[i]] = reduced_[i], inverse);
  for (std::size_t index = 0; index < linear.active.size(); ++index)
    values[first_row + index] = reduced_[count + index];
  if (!responses_.empty()) solve_states(values);
}

template class NewtonMatrix<double>;
template class NewtonMatrix<std::complex<double>>;

}  // namespace hooke
