#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "solve/tiled/layout.hpp"

namespace hooke::tiled {

/// A vector quantity of the nodes, stored as one array for each axis.
struct Columns {
  double* data = nullptr;
  std::size_t stride = 0;

  [[nodiscard]] double* operator[](int axis) const { return data + static_cast<std::size_t>(axis) * stride; }
  [[nodiscard]] Columns from(std::size_t slot) const { return {data + slot, stride}; }
};

/// Indexed by slot. The symbols are those of `TiledVerlet`.
struct NodeArrays {
  Columns position;
  Columns predicted;               ///< w
  Columns velocity;                ///< v before a drift and u after it
  Columns force;                   ///< a before a drift, zero after it, then the sum of the links' forces
  double* inverse_mass = nullptr;  ///< zero for outside nodes, ghosts and padding too
  double* drag = nullptr;          ///< null if there is none
  double* radius = nullptr;        ///< null if there are no grounds
};

/// Owns the node arrays, which start as zeros.
class NodeStore {
 public:
  NodeStore(std::size_t slots, int dimensions, bool with_drag, bool with_radius) {
    // Arrays a whole number of pages apart would compete for the same cache sets, and the processor would take loads
    // from one as depending on stores to another. An odd number of cache lines more staggers them.
    constexpr std::size_t line = 8, page = 512;
    const std::size_t stride = round_up(slots, page) + 5 * line;
    const std::size_t columns = 4 * dimensions + 1 + (with_drag ? 1 : 0) + (with_radius ? 1 : 0);
    values_.resize(columns * stride + line);
    void* start = values_.data();
    std::size_t room = values_.size() * sizeof(double);
    auto* next = static_cast<double*>(std::align(line * sizeof(double), sizeof(double), start, room));
    const auto take = [&](int count) {
      const Columns taken{next, stride};
      next = taken[count];
      return taken;
    };
    arrays_ = {.position = take(dimensions),
               .predicted = take(dimensions),
               .velocity = take(dimensions),
               .force = take(dimensions),
               .inverse_mass = take(1).data,
               .drag = with_drag ? take(1).data : nullptr,
               .radius = with_radius ? take(1).data : nullptr};
  }
  NodeStore(const NodeStore&) = delete;
  NodeStore& operator=(const NodeStore&) = delete;
  ~NodeStore() = default;

  [[nodiscard]] const NodeArrays& arrays() const { return arrays_; }

 private:
  std::vector<double> values_;
  NodeArrays arrays_;
};

}  // namespace hooke::tiled
