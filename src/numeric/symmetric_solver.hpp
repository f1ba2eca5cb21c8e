#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace hooke {

/// A sparse symmetric matrix that is ordered once and factored as L·D·Lᵀ many times.
class SymmetricSolver {
 public:
  /// `pairs` are the entries off the diagonal, in any order and with repeats.
  SymmetricSolver(int size, const std::vector<std::pair<int, int>>& pairs);
  SymmetricSolver(SymmetricSolver&&) noexcept;
  SymmetricSolver& operator=(SymmetricSolver&&) noexcept;
  ~SymmetricSolver();

  /// Where entry (row, column), which is also (column, row), is among the values.
  [[nodiscard]] int slot(int row, int column) const;
  [[nodiscard]] std::span<double> values();
  /// Whether the matrix is positive definite.
  bool factor();
  /// D, by row.
  void pivots(std::vector<double>& into) const;
  void solve(std::span<double> values);

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace hooke
