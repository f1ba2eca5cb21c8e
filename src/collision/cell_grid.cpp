#include "collision/cell_grid.hpp"

#include <bit>
#include <functional>
#include <numeric>

#include "collision/manifold.hpp"
#include "math/xyz.hpp"

namespace hooke {

template <class Linear>
void CellGrid<Linear>::build(std::span<const Bounds<Linear>> boxes) {
  constexpr int most_apart = 8;
  const auto extent = [](const Bounds<Linear>& box) {
    double most = 0;
    for (int axis = 0; axis < dimensions; ++axis) most = std::max(most, box.high[axis] - box.low[axis]);
    return most;
  };
  std::array<double, most_apart + 1> largest{};
  Bounds<Linear> all = boxes.front();
  for (const Bounds<Linear>& box : boxes) {
    all.include(box.low);
    if (extent(box) <= largest.back()) continue;
    largest.back() = extent(box);
    std::sort(largest.begin(), largest.end(), std::greater());
  }
  constexpr double little_more = 1.25;
  const auto count = static_cast<int>(boxes.size());
  cell_ = count <= most_apart || largest.front() <= little_more * largest.back() ? largest.front() : largest.back();
  per_length_ = 1 / cell_;
  origin_ = all.low;
  for (int axis = 0; axis < dimensions; ++axis)
    counts_[axis] = static_cast<int>(
        std::bit_ceil(static_cast<unsigned>(std::min<double>(count, (all.high[axis] - all.low[axis]) / cell_) + 3)));
  const auto all_cells = [&] { return std::accumulate(counts_.begin(), counts_.end(), 1.0, std::multiplies()); };
  while (all_cells() > 8.0 * count) *std::max_element(counts_.rbegin(), counts_.rend()) /= 2;

  const auto apart = static_cast<int>(all_cells());
  starts_.assign(apart + 2, 0);
  cells_.resize(count);
  for (int i = 0; i < count; ++i) {
    int cell = 0;
    for (int axis = 0; axis < dimensions; ++axis)
      cell = cell * counts_[axis] + static_cast<int>(cell_of(boxes[i].low[axis], axis) & (counts_[axis] - 1));
    ++starts_[cells_[i] = extent(boxes[i]) > cell_ ? apart : cell];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  order_.resize(count);
  sorted_.resize(count);
  for (int i = count - 1; i >= 0; --i) {
    const int place = --starts_[cells_[i]];
    order_[place] = i;
    sorted_[place] = boxes[i];
  }
}

template class CellGrid<Xy>;
template class CellGrid<Xyz<>>;

}  // namespace hooke
