#pragma once

#include <span>
#include <vector>

#include "solve/jacobian.hpp"
#include "solve/row_island.hpp"

namespace hooke {

/// Solves a `RowProblem` island by island, so that one machine's trouble costs the others nothing.
class RowSolver {
 public:
  /// Takes the rows' pattern. The islands then cover the free coordinates that they touch.
  void prepare(const Model& model, const Rows& rows) { prepare(model, rows, {}, 0, false); }
  /// Takes K and C too, and covers every free coordinate. Slopes past the first `patterned` lie within the rows'
  /// pattern.
  void prepare(const Model& model, const Rows& rows, std::span<const Slope> slopes, std::size_t patterned,
               bool covers_all = true);

  /// Writes the covered coordinates of x, and tells whether every island converged.
  bool solve(const RowProblem& problem, double* x);
  /// The same for one island.
  bool solve(int island, const RowProblem& problem, double* x) { return islands_[island].solve(problem, x); }
  /// Answers the rows that are in no island.
  void answer_idle(std::span<Demand> demands) const;

  [[nodiscard]] const std::vector<RowIsland>& islands() const { return islands_; }
  [[nodiscard]] const std::vector<int>& coordinates() const { return covered_; }

 private:
  void find_islands(const Model& model, const Rows& rows, std::span<const Slope> slopes, bool covers_all);
  void share_out(std::span<const Slope> slopes);

  std::vector<int> row_starts_, row_coordinates_;
  std::vector<std::pair<int, int>> slope_places_;
  std::vector<RowIsland> islands_;
  std::vector<int> covered_, idle_rows_;
  std::vector<int> local_, island_of_;  ///< per coordinate; −1 if it is not covered
};

}  // namespace hooke
