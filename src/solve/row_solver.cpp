#include "solve/row_solver.hpp"

#include <algorithm>

#include "base/disjoint_sets.hpp"

namespace hooke {

void RowSolver::prepare(const Model& model, const Rows& rows, std::span<const Slope> slopes, std::size_t patterned,
                        bool covers_all) {
  const std::span<const Slope> pattern = slopes.first(patterned);
  const auto is_at = [](const Slope& slope, const std::pair<int, int>& place) {
    return slope.row == place.first && slope.column == place.second;
  };
  if (local_.empty() || rows.starts != row_starts_ || rows.coordinates != row_coordinates_ ||
      !std::equal(pattern.begin(), pattern.end(), slope_places_.begin(), slope_places_.end(), is_at)) {
    row_starts_ = rows.starts;
    row_coordinates_ = rows.coordinates;
    slope_places_.clear();
    for (const Slope& slope : pattern) slope_places_.emplace_back(slope.row, slope.column);
    find_islands(model, rows, pattern, covers_all);
    share_out(pattern);
    for (RowIsland& island : islands_) island.analyse(rows, local_, model.angle_count);
  }
  if (!covers_all) return;
  share_out(slopes);
  for (RowIsland& island : islands_) island.place_couplings();
}

void RowSolver::find_islands(const Model& model, const Rows& rows, std::span<const Slope> slopes, bool covers_all) {
  const int count = model.coordinate_count();
  DisjointSets groups(count);
  std::vector<std::uint8_t> is_covered = covers_all ? model.is_free : std::vector<std::uint8_t>(count);
  std::vector<int> first_free(rows.size(), -1);
  for (int row = 0; row < rows.size(); ++row) {
    for (int i = rows.starts[row]; i < rows.starts[row + 1]; ++i) {
      const int coordinate = rows.coordinates[i];
      if (model.is_free[coordinate] == 0) continue;
      is_covered[coordinate] = 1;
      if (first_free[row] < 0) first_free[row] = coordinate;
      groups.join(first_free[row], coordinate);
    }
  }
  for (const Slope& slope : slopes)
    if (model.is_free[slope.column] != 0) groups.join(slope.row, slope.column);

  islands_.clear();
  covered_.clear();
  idle_rows_.clear();
  local_.assign(count, -1);
  island_of_.assign(count, -1);
  for (int coordinate = 0; coordinate < count; ++coordinate) {
    if (is_covered[coordinate] == 0) continue;
    const int first = groups.find(coordinate);
    if (first == coordinate) islands_.emplace_back();
    island_of_[coordinate] = first == coordinate ? static_cast<int>(islands_.size()) - 1 : island_of_[first];
    std::vector<int>& members = islands_[island_of_[coordinate]].coordinates;
    local_[coordinate] = static_cast<int>(members.size());
    members.push_back(coordinate);
    covered_.push_back(coordinate);
  }
  for (int row = 0; row < rows.size(); ++row)
    (first_free[row] < 0 ? idle_rows_ : islands_[island_of_[first_free[row]]].rows).push_back(row);
}

void RowSolver::share_out(std::span<const Slope> slopes) {
  for (RowIsland& island : islands_) island.couplings.clear();
  for (const Slope& slope : slopes)
    if (local_[slope.column] >= 0)
      islands_[island_of_[slope.row]].couplings.push_back(
          {local_[slope.row], local_[slope.column], slope.stiffness, slope.damping});
}

void RowSolver::answer_idle(std::span<Demand> demands) const {
  for (const int row : idle_rows_) RowIsland::answer_idle(demands[row]);
}

bool RowSolver::solve(const RowProblem& problem, double* x) {
  answer_idle(problem.demands);
  bool has_converged = true;
  for (RowIsland& island : islands_) has_converged &= island.solve(problem, x);
  return has_converged;
}

}  // namespace hooke
