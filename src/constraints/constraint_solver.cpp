#include "constraints/constraint_solver.hpp"

#include <cmath>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "numeric/broyden.hpp"
#include "numeric/inner_product.hpp"

namespace hooke {

void ConstraintSolver::prepare(const Model& model, const ConstraintRows& rows, const Couplings* couplings) {
  if (couplings != nullptr && *couplings != couplings_) {
    couplings_ = *couplings;
    islands_.clear();
  } else if (!local_.empty() && rows.starts == row_starts_ && rows.coordinates == row_coordinates_) {
    return;
  }
  row_starts_ = rows.starts;
  row_coordinates_ = rows.coordinates;
  find_islands(model, rows, couplings != nullptr);
  for (Island& island : islands_) island.analyse(rows, local_, model.dofs);
}

void ConstraintSolver::find_islands(const Model& model, const ConstraintRows& rows, bool covers_all) {
  const int count = model.dofs.count();
  DisjointSets groups(count);
  std::vector<std::uint8_t> is_covered = covers_all ? model.is_free : std::vector<std::uint8_t>(count);
  // Gives one of the free coordinates that it joins, or −1.
  const auto join = [&](const auto& lists, int list) {
    int first = -1;
    for (int i = lists.starts[list]; i < lists.starts[list + 1]; ++i) {
      const int coordinate = lists.coordinates[i];
      if (model.is_free[coordinate] == 0) continue;
      is_covered[coordinate] = 1;
      first < 0 ? void(first = coordinate) : groups.join(first, coordinate);
    }
    return first;
  };
  std::vector<int> first_free(rows.size());
  for (int row = 0; row < rows.size(); ++row)
    first_free[row] = rows[row].normal >= 0 ? first_free[rows[row].normal] : join(rows, row);
  for (int tie = 0; tie + 1 < std::ssize(couplings_.starts); ++tie) join(couplings_, tie);

  // An island takes over from the one that began at the same coordinate, which is mostly the same machine.
  former_islands_.swap(islands_);
  islands_.clear();
  auto former = former_islands_.begin();
  const auto begin_island = [&](int coordinate) {
    while (former != former_islands_.end() && former->coordinates[0] < coordinate) ++former;
    const bool takes_over = former != former_islands_.end() && former->coordinates[0] == coordinate;
    Island& island = takes_over ? islands_.emplace_back(std::move(*former++)) : islands_.emplace_back();
    island.coordinates.clear();
    island.rows.clear();
    return static_cast<int>(islands_.size()) - 1;
  };
  covered_.clear();
  idle_rows_.clear();
  local_.assign(count, -1);
  island_of_.assign(count, -1);
  for (int coordinate = 0; coordinate < count; ++coordinate) {
    if (is_covered[coordinate] == 0) continue;
    const int first = groups.find(coordinate);
    island_of_[coordinate] = first == coordinate ? begin_island(coordinate) : island_of_[first];
    std::vector<int>& members = islands_[island_of_[coordinate]].coordinates;
    local_[coordinate] = static_cast<int>(members.size());
    members.push_back(coordinate);
    covered_.push_back(coordinate);
  }
  former_islands_.clear();
  for (int row = 0; row < rows.size(); ++row)
    (first_free[row] < 0 ? idle_rows_ : islands_[island_of_[first_free[row]]].rows).push_back(row);
}

void ConstraintSolver::solve_idle(std::span<BoundedRow> bounded_rows) const {
  for (const int row : idle_rows_) bounded_rows[row].solve_alone();
}

bool ConstraintSolver::solve(int island, const ConstraintProblem& problem, double* x) {
  return problem.has_followers ? solve_with_followers(island, problem, x) : solve_with_gains(island, problem, x);
}

/// Sliding friction pushes along the tangent in proportion to the normal force, which makes the system unsymmetric. So
/// it is given from a guess u at the normal forces, and u = λ(u) is solved.
bool ConstraintSolver::solve_with_followers(int island, const ConstraintProblem& problem, double* x) {
  std::vector<int> followers;
  std::vector<double> normals;
  for (const int row : islands_[island].rows) {
    if (problem.bounded_rows[row].follows < 0) continue;
    followers.push_back(row);
    normals.push_back(problem.bounded_rows[problem.bounded_rows[row].follows].force);
  }
  if (followers.empty()) return solve_with_gains(island, problem, x);
  bool has_converged = false;
  double last_size = INFINITY;
  return find_fixed_point(normals,
                          [&](const std::vector<double>& guess, std::vector<double>& residual) {
                            for (std::size_t i = 0; i < followers.size(); ++i) {
                              BoundedRow& friction = problem.bounded_rows[followers[i]];
                              friction.low = friction.high = friction.force = friction.ratio * guess[i];
                            }
                            has_converged = solve_with_gains(island, problem, x);
                            double heaviest = 0;
                            for (const int row : islands_[island].rows)
                              heaviest = std::max(heaviest, std::abs(problem.bounded_rows[row].force));
                            for (std::size_t i = 0; i < followers.size(); ++i)
                              residual[i] =
                                  guess[i] - problem.bounded_rows[problem.bounded_rows[followers[i]].follows].force;
                            // Once it stops falling, what is left is the rounding of the inner solve.
                            const double size = largest(residual);
                            return heaviest * (size > std::exchange(last_size, size) / 2 ? tolerance::step_solve
                                                                                         : 10 * problem.tolerance);
                          }) &&
         has_converged;
}

/// Gains S make the system unsymmetric in a few rows. Those get the further bias u, and u = S·x(u) is solved.
bool ConstraintSolver::solve_with_gains(int island, const ConstraintProblem& problem, double* x) {
  if (problem.rows.gains.empty()) return solve_without_gains(island, problem, x);
  std::vector<int> rows;
  std::vector<ConstraintRows::Gain> gains;  // with `row` as a place in `rows`
  for (const auto& [row, coordinate, slope] : problem.rows.gains) {
    if (island_of_[coordinate] != island || problem.bounded_rows[row].is_given()) continue;
    if (rows.empty() || rows.back() != row) rows.push_back(row);
    gains.push_back({static_cast<int>(rows.size()) - 1, coordinate, slope});
  }
  std::vector<double> biases, extra(rows.size());
  biases.reserve(rows.size());
  for (const int row : rows) biases.push_back(problem.bounded_rows[row].bias);
  bool has_converged = false;
  const bool is_found = find_fixed_point(extra, [&](const std::vector<double>& guess, std::vector<double>& residual) {
    for (std::size_t i = 0; i < rows.size(); ++i) problem.bounded_rows[rows[i]].bias = biases[i] + guess[i];
    has_converged = solve_without_gains(island, problem, x);
    residual = guess;
    double size = 0;
    for (const auto& [row, coordinate, slope] : gains) {
      residual[row] -= slope * x[coordinate];
      size += std::abs(slope * x[coordinate]) + std::abs(biases[row]);
    }
    return 10 * problem.tolerance * size;
  });
  for (std::size_t i = 0; i < rows.size(); ++i) problem.bounded_rows[rows[i]].bias = biases[i];
  return is_found && has_converged;
}

bool ConstraintSolver::solve_without_gains(int island, const ConstraintProblem& problem, double* x) {
  const Island::Result outcome = islands_[island].solve(problem, x);
  if (outcome != Island::Result::needs_gauss_seidel) return outcome == Island::Result::converged;
  if (!gauss_seidel_) gauss_seidel_ = std::make_unique<GaussSeidel>();
  gauss_seidel_->solve(problem, islands_[island], local_, x);
  return true;
}

bool ConstraintSolver::solve(const ConstraintProblem& problem, double* x) {
  solve_idle(problem.bounded_rows);
  bool has_converged = true;
  for (int island = 0; island < std::ssize(islands_); ++island) has_converged &= solve(island, problem, x);
  return has_converged;
}

}  // namespace hooke
