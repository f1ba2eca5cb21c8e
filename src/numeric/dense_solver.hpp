#pragma once

#include <utility>
#include <vector>

#include "numeric/general_solver.hpp"

namespace hooke {

/// Factors a small square matrix whose entries are `entry(row, column)`. False if it is singular.
template <class Scalar, class Entry>
bool factor_dense(GeneralSolver<Scalar>& solver, int size, const Entry& entry) {
  std::vector<std::pair<int, int>> places;
  std::vector<Scalar> values;
  for (int column = 0; column < size; ++column) {
    for (int row = 0; row < size; ++row) {
      places.emplace_back(row, column);
      values.push_back(entry(row, column));
    }
  }
  solver.set_pattern(size, places);
  return solver.factor(values);
}

}  // namespace hooke
