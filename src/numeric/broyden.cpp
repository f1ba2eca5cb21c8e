#include "numeric/broyden.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/inner_product.hpp"

namespace hooke {

bool find_fixed_point(std::vector<double>& u,
                      const std::function<double(const std::vector<double>&, std::vector<double>&)>& residual_at) {
  constexpr double least_divisor = 1e-9;
  const std::size_t count = u.size(), most_rounds = std::min<std::size_t>(2 * count + 40, 100);
  std::vector<double> residual(count), step(count);
  // The inverse Jacobian of the residual is H = I + Σ column·rowᵀ.
  std::vector<std::vector<double>> columns, rows;
  const auto times = [&](const auto& left, const auto& right, std::vector<double> vector) {
    const std::vector<double> given = vector;
    for (std::size_t term = 0; term < left.size(); ++term) {
      const double weight = inner(right[term], given);
      for (std::size_t i = 0; i < count; ++i) vector[i] += weight * left[term][i];
    }
    return vector;
  };
  for (std::size_t round = 0;; ++round) {
    const double allowed = residual_at(u, residual);
    if (std::sqrt(inner(residual, residual)) <= allowed) return true;
    if (round == most_rounds) return false;
    std::vector<double> next = times(columns, rows, residual);
    for (double& entry : next) entry = -entry;
    // Sherman and Morrison's form of the update, in which H·Δr = step − next.
    const double square = inner(step, step), divisor = square - inner(step, next);
    const bool can_update = std::abs(divisor) > least_divisor * square;
    if (can_update) {
      std::vector<double> row = times(rows, columns, step);
      for (double& entry : row) entry /= divisor;
      rows.push_back(std::move(row));
      columns.push_back(next);
    }
    const double factor = can_update ? square / divisor : round > 0 ? 2 * std::sqrt(square / inner(next, next)) : 1;
    for (std::size_t i = 0; i < count; ++i) u[i] += step[i] = factor * next[i];
  }
}

}  // namespace hooke
