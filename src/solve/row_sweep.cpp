// Projected Gauss-Seidel, for an island that is a crowd. See `Crowding`.

#include <algorithm>
#include <cmath>

#include "solve/row_island.hpp"

namespace hooke {

bool RowIsland::can_be_swept(const RowProblem& problem) const {
  constexpr std::size_t fewest_rows = 120;
  constexpr double greatest_mass_ratio = 300;
  if (problem.crowding == nullptr || rows.size() < fewest_rows) return false;
  const auto is_touch = [&](int row) { return problem.rows[row].kind == Row::Kind::limit; };
  if (4 * static_cast<std::size_t>(std::count_if(rows.begin(), rows.end(), is_touch)) < fewest_rows) return false;
  // A sweep knows the masses only: it cannot feel stiff springs, or carry a heavy part through a light one.
  double mass = 0, diagonal = 0, lightest = INFINITY, heaviest = 0;
  for (std::size_t i = angles_; i < coordinates.size(); ++i) {
    const double own = problem.mass[coordinates[i]];
    mass += own;
    diagonal += diagonal_[i];
    lightest = std::min(lightest, own);
    heaviest = std::max(heaviest, own);
  }
  return diagonal < 1.2 * mass && heaviest < greatest_mass_ratio * lightest;
}

inline double RowIsland::swept_slack(const Line& line) const {
  double slack = line.demand->bias;
  for (int i = line.first; i < line.last; ++i) slack += slopes_[i] * x_[entries_[i].local];
  return slack;
}

/// Gives how much that changes the row's slack. `product_` holds the inverse masses.
inline double RowIsland::set_force(Line& line, double force) {
  const double change = force - line.demand->force;
  if (change == 0) return 0;
  line.demand->force = force;
  for (int i = line.first; i < line.last; ++i)
    x_[entries_[i].local] += slopes_[i] * product_[entries_[i].local] * change;
  return std::abs(change) / line.mass;
}

double RowIsland::sweep_friction(const RowProblem& problem, std::size_t first, std::size_t last) {
  const Demand& leader = *lines_[first].demand;
  const double normal = problem.demands[leader.normal].force;
  if (normal <= 0 && leader.force == 0 && last == first + 1) return 0;
  double square = 0, along = 0, most = 0;
  for (std::size_t i = first; i < last; ++i) {
    Line& line = lines_[i];
    const Demand& demand = *line.demand;
    line.change = demand.is_pinned ? demand.bound * demand.high : demand.force - line.mass * swept_slack(line);
    square += line.change * line.change;
    along += line.change * demand.former;
  }
  const double limit = (along < 0 ? leader.reverse_coefficient : leader.coefficient) * std::max(0.0, normal);
  const double share = square > limit * limit ? limit / std::sqrt(square) : 1;
  for (std::size_t i = first; i < last; ++i) {
    Line& line = lines_[i];
    if (line.mass == 0) continue;
    if (!line.demand->is_pinned)
      line.demand->bound = static_cast<std::int8_t>(share == 1 ? 0 : line.change > 0 ? 1 : -1);
    most = std::max(most, set_force(line, share * line.change));
  }
  return most;
}

void RowIsland::sweep(const RowProblem& problem) {
  // The solve that moves the positions gets the most.
  const int most_sweeps = problem.weight != nullptr ? 20 : 8, joint_sweeps = 3;
  for (std::size_t i = 0; i < x_.size(); ++i) {
    diagonal_[i] = problem.mass[coordinates[i]];
    product_[i] = 1 / diagonal_[i];
    x_[i] = problem.load != nullptr ? problem.load[coordinates[i]] * product_[i] : 0;
  }
  is_factored_ = false;
  load_rows(problem);
  double scale = 0;
  for (const double part : x_) scale = std::max(scale, std::abs(part));
  for (Line& line : lines_) {
    if (line.mass == 0) continue;
    const double force = std::clamp(line.demand->force, line.low, line.high);
    line.demand->force = 0;
    set_force(line, force);
  }
  const auto relax = [&](Line& line) {
    Demand& demand = *line.demand;
    if (line.is_fixed()) return 0.0;
    const double trial = (demand.force - line.mass * swept_slack(line)) / (1 + line.mass * demand.compliance);
    demand.bound = static_cast<std::int8_t>(trial <= line.low ? -1 : trial >= line.high ? 1 : 0);
    return set_force(line, std::clamp(trial, line.low, line.high));
  };
  double most = INFINITY;
  for (int round = 0; round < most_sweeps && most > problem.tolerance * scale; ++round) {
    most = 0;
    for (std::size_t first = 0, last = 0; first < lines_.size(); first = last) {
      const int normal = lines_[first].demand->normal;
      last = group_end(first);
      most = std::max(most, normal < 0 ? relax(lines_[first]) : sweep_friction(problem, first, last));
    }
  }
  // What error is left goes to the touches, not the joints.
  for (int round = 0; round < joint_sweeps; ++round)
    for (Line& line : lines_)
      if (std::isinf(line.low) && line.demand->normal < 0) relax(line);
}

}  // namespace hooke
