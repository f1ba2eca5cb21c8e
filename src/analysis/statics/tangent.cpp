#include "analysis/statics/tangent.hpp"

#include <cmath>

#include "base/ranges.hpp"
#include "numeric/eigenproblem.hpp"

namespace hooke {
namespace {

/// The share of the diagonal that is added so that rounding cannot make a free motion look unstable.
constexpr double regularisation = 2e-15;

}  // namespace

void Tangent::order() {
  const ConstraintRows& rows = dynamics_.rows();
  const std::vector<std::uint8_t>& is_free = dynamics_.model().is_free;
  std::vector<std::pair<int, int>> pairs;
  for (const JacobianEntry& entry : jacobian_.entries)
    if (is_free[entry.column] != 0 && entry.row > entry.column) pairs.emplace_back(entry.row, entry.column);
  symmetric_.reset();
  const SymmetricSolver& matrix = symmetric_.emplace(dynamics_.dofs().count(), pairs);
  slots_.clear();
  for (const JacobianEntry& entry : jacobian_.entries)
    slots_.push_back(is_free[entry.column] != 0 ? matrix.slot(entry.row, entry.column) : -1);
  ordered_for_ = rows.coordinates;
}

void Tangent::take(const EvalContext<double>& context, bool with_contacts) {
  jacobian_.take(dynamics_, context, with_contacts, states_);
  if (!symmetric_ || !states_.times.empty() || slots_.size() != jacobian_.entries.size() ||
      ordered_for_ != dynamics_.rows().coordinates)
    order();
  mass_.assign(context.mass, context.mass + dynamics_.dofs().count());
  stiffness_.assign(symmetric_->values().size(), 0);
  scale_.assign(mass_.size(), 0);
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i] < 0) continue;
    JacobianEntry& entry = jacobian_.entries[i];
    // A law such as a square root has an infinite slope at zero, and is left to the next iterate.
    if (!std::isfinite(entry.stiffness)) entry.stiffness = 0;
    stiffness_[slots_[i]] += entry.row == entry.column ? entry.stiffness : entry.stiffness / 2;
    if (entry.row == entry.column) scale_[entry.row] += std::abs(entry.stiffness);
  }
  scale_ = by_node(dynamics_.model(), scale_);
  is_factored_ = false;
}

/// Calls `add(row, column, value)` for all but K.
template <class Add>
void Tangent::for_each_addition(Add add) const {
  const ConstraintRows& rows = dynamics_.rows();
  const std::vector<std::uint8_t>& is_free = dynamics_.model().is_free;
  for (int i = 0; i < std::ssize(mass_); ++i)
    add(i, i, is_free[i] != 0 ? shift_ * mass_[i] + regularisation * scale_[i] : 1);
  for (const auto& [first, second, value] : weights_) {
    for (const int i : rows.entries(first)) {
      for (int j = rows.starts[second]; j < rows.starts[second + 1]; ++j) {
        const int row = rows.coordinates[i], column = rows.coordinates[j];
        if (is_free[row] != 0 && is_free[column] != 0)
          add(row, column, value * rows.jacobian[i] * rows.jacobian[j] * (i == j ? 1 + regularisation : 1));
      }
    }
  }
}

bool Tangent::factor(double shift, const std::vector<Weight>& weights) {
  if (is_factored_ && shift == shift_ && weights == weights_) return is_stable_;
  if (!symmetric_) return false;
  shift_ = shift;
  weights_ = weights;
  SymmetricSolver& matrix = *symmetric_;
  const std::span<double> values = matrix.values();
  ranges::copy(stiffness_, values.begin());
  for_each_addition([&](int row, int column, double value) {
    if (row >= column) values[matrix.slot(row, column)] += value;
  });
  is_stable_ = matrix.factor();
  if (jacobian_.is_skew) is_stable_ = factor_skew(is_stable_);
  is_factored_ = true;
  return is_stable_;
}

bool Tangent::factor_skew(bool is_definite) {
  const std::vector<std::uint8_t>& is_free = dynamics_.model().is_free;
  const int size = dynamics_.dofs().count();
  std::vector<std::pair<int, int>> places;
  std::vector<double> values;
  const auto add = [&](int row, int column, double value) {
    places.emplace_back(row, column);
    values.push_back(value);
  };
  for_each_addition(add);
  for (const JacobianEntry& entry : jacobian_.entries)
    if (is_free[entry.column] != 0) add(entry.row, entry.column, entry.stiffness);
  general_.set_pattern(size, places);
  // A controller can be stable though the symmetric part of its K is not.
  return (is_definite || !has_growing_motion(places, values)) && general_.factor(values);
}

bool Tangent::has_growing_motion(const std::vector<std::pair<int, int>>& places, const std::vector<double>& values) {
  constexpr int most_dense = 120, count = 6;
  constexpr double spacing = 8, least_growth = 1e-2;  // as a share of σ
  const std::vector<std::uint8_t>& is_free = dynamics_.model().is_free;
  const int size = dynamics_.dofs().count();
  const auto scaled = [&](std::size_t i) {
    const auto [row, column] = places[i];
    return is_free[row] != 0 ? values[i] / std::sqrt(mass_[row] * mass_[column]) : shift_;
  };
  if (size <= most_dense) {
    Columns matrix(size, std::vector<double>(size));
    for (std::size_t i = 0; i < places.size(); ++i) matrix[places[i].second][places[i].first] += scaled(i);
    const std::vector<std::complex<double>> rates = general_eigenpairs(matrix).values;
    return rates.empty() || ranges::any_of(rates, [](auto rate) { return !(rate.real() > 0); });
  }
  // σ·(A + σ)⁻¹ has the eigenvalues σ/(λ + σ), which exceed 1 only for a λ near −σ. So Arnoldi's method looks there,
  // at one σ after another, up to K's bound by Gershgorin's circles.
  std::vector<double> sums(size);
  for (const JacobianEntry& entry : jacobian_.entries)
    if (is_free[entry.column] != 0 && is_free[entry.row] != 0)
      sums[entry.row] += std::abs(entry.stiffness) / std::sqrt(mass_[entry.row] * mass_[entry.column]);
  const double bound = *ranges::max_element(sums);
  for (double sigma = std::max(shift_ / spacing, tolerance::exact_solve * bound); sigma < spacing * bound;
       sigma *= spacing) {
    std::vector<double> shifted = values;
    for (int i = 0; i < size; ++i) shifted[i] += sigma * mass_[i];  // the diagonal comes first
    if (!general_.factor(shifted)) return true;
    const auto apply = [&](std::vector<double>& x) {
      for (int i = 0; i < size; ++i) x[i] *= is_free[i] != 0 ? sigma * std::sqrt(mass_[i]) : 0;
      general_.solve(x);
      for (int i = 0; i < size; ++i) x[i] *= std::sqrt(mass_[i]);
    };
    for (const std::complex<double> value : dominant_eigenvalues(size, count, apply))
      if ((1.0 / value).real() < 1 - least_growth) return true;
  }
  return false;
}

void Tangent::solve(std::vector<double>& values) {
  const std::vector<std::uint8_t>& is_free = dynamics_.model().is_free;
  for (std::size_t i = 0; i < values.size(); ++i)
    if (is_free[i] == 0) values[i] = 0;
  if (jacobian_.is_skew)
    general_.solve(values);
  else if (symmetric_)
    symmetric_->solve(values);
}

void Tangent::multiply(double shift, const std::vector<double>& x, std::vector<double>& product) const {
  product.resize(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) product[i] = shift * mass_[i] * x[i];
  for (const auto& [row, column, stiffness, damping] : jacobian_.entries) {
    product[row] += (jacobian_.is_skew ? 1 : 0.5) * stiffness * x[column];
    if (!jacobian_.is_skew) product[column] += 0.5 * stiffness * x[row];
  }
}

}  // namespace hooke
