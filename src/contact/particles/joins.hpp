#pragma once

#include <cstdint>
#include <vector>

#include "model/model.hpp"

namespace hooke::particles {

/// The solid nodes that a linear link stops from colliding while it holds.
class Joins {
 public:
  explicit Joins(const Model& model);

  /// Without `discrete`, as drawn.
  [[nodiscard]] bool are_joined(int first, int second, const double* discrete) const;

 private:
  const LinearLinks& links_;
  std::vector<std::uint32_t> starts_, by_node_;  ///< the links, by their lesser node; empty if there are none
};

/// Unmarks the particles in `is_marked` that overlap a solid or the terrain as drawn, or may. Only the general contact
/// law remembers such a depth.
void unmark_overlapping(const Model& model, std::vector<std::uint8_t>& is_marked);

}  // namespace hooke::particles
