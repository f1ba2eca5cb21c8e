#include "solve/redundancy.hpp"

#include <algorithm>
#include <cmath>

namespace hooke {

void Redundancy::analyse(const Model& model, const Rows& rows) {
  // An angle counts as the distance that it moves the body's mass.
  weights_.assign(model.angle_count, 1 / model.size);
  for (int node = 0; node < model.node_count(); ++node)
    if (const int angle = model.nodes[node].angle; angle >= 0 && model.nodes[node].has_mass())
      weights_[angle] = 1 / std::clamp(std::sqrt(model.mass[model.first_of(node)] > 0
                                                     ? model.mass[angle] / model.mass[model.first_of(node)]
                                                     : 1),
                                       1e-2 * model.size, model.size);

  std::vector<std::array<int, 3>> entries;
  for (int row = 0; row < model.row_count; ++row)
    for (int i = rows.starts[row]; i < rows.starts[row + 1]; ++i)
      if (model.is_free[rows.coordinates[i]] != 0) entries.push_back({rows.coordinates[i], row, i});
  std::sort(entries.begin(), entries.end());
  std::vector<std::pair<int, int>> pairs;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    for (std::size_t j = i; j < entries.size() && entries[j][0] == entries[i][0]; ++j) {
      products_.push_back({entries[i][1], entries[j][1], entries[i][2], entries[j][2], 0});
      pairs.emplace_back(entries[i][1], entries[j][1]);
    }
  }
  const SymmetricSolver& gram = gram_.emplace(model.row_count, pairs);
  for (Product& product : products_) product.slot = gram.slot(product.first_row, product.second_row);
}

void Redundancy::find(const Model& model, const Rows& rows, const std::vector<std::uint8_t>& is_in) {
  // The square of the angle between a row and the span of those before it.
  constexpr double least_pivot = 1e-10, floor = 1e-14;
  if (model.row_count == 0) return;
  if (!gram_) analyse(model, rows);
  scaled_.resize(rows.starts[model.row_count]);
  for (int row = 0; row < model.row_count; ++row) {
    double square = 0;
    for (int i = rows.starts[row]; i < rows.starts[row + 1]; ++i) {
      scaled_[i] = rows.slopes[i] * (rows.coordinates[i] < model.angle_count ? weights_[rows.coordinates[i]] : 1);
      square += scaled_[i] * scaled_[i];
    }
    const double factor = is_in[row] != 0 && square > 0 ? 1 / std::sqrt(square) : 0;
    for (int i = rows.starts[row]; i < rows.starts[row + 1]; ++i) scaled_[i] *= factor;
  }
  if (!gram_) return;
  const std::span<double> values = gram_->values();
  std::fill(values.begin(), values.end(), 0.0);
  for (int row = 0; row < model.row_count; ++row) values[gram_->slot(row, row)] = floor;
  for (const Product& product : products_) values[product.slot] += scaled_[product.first] * scaled_[product.second];
  gram_->factor();
  gram_->pivots(pivots_);
  is_spare_.resize(model.row_count);
  for (int row = 0; row < model.row_count; ++row)
    is_spare_[row] = is_in[row] != 0 && !(pivots_[row] > least_pivot) ? 1 : 0;
  exists_ = std::count(is_spare_.begin(), is_spare_.end(), 1) > 0;
}

}  // namespace hooke
