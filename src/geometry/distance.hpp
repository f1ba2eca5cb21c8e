#pragma once

#include <vector>

#include "math/xyz.hpp"

// The signed distance between convex shapes, from their support functions: by Gilbert, Johnson and Keerthi (1988) while
// they are apart, and by expanding a polytope (van den Bergen 2001) while they overlap.

namespace hooke {

/// The hull of some corners, swept over a disc and then over a ball.
struct Convex {
  std::vector<Xyz<>> corners;
  double radius = 0;  ///< of the ball
  Xyz<> axis{};       ///< of the disc, whose radius is its length

  /// Its farthest point along a direction, without the ball.
  [[nodiscard]] Xyz<> support(const Xyz<>& direction) const;
};

/// While they overlap, it is minus the shortest move that parts them.
double signed_distance(const Convex& a, const Convex& b);

}  // namespace hooke
