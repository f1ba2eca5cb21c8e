#include "geometry/distance.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/ranges.hpp"
#include "geometry/convex_hull.hpp"

namespace hooke {
namespace {

using Points = std::vector<Xyz<>>;

/// The origin's projection onto the span of up to four points, if that lies within their hull.
std::optional<Xyz<>> projection_within(const Points& simplex) {
  const Xyz<>& a = simplex[0];
  if (simplex.size() == 1) return a;
  const Xyz<> ab = simplex[1] - a;
  if (simplex.size() == 2) {
    const double share = -dot(a, ab) / dot(ab, ab);
    return share > 0 && share < 1 ? std::optional(a + share * ab) : std::nullopt;
  }
  const Xyz<> ac = simplex[2] - a, normal = cross(ab, ac);
  const Xyz<> third = simplex.size() == 3 ? normal : simplex[3] - a;
  const double volume = dot(normal, third);
  const double u = -dot(a, cross(ac, third)) / volume, v = -dot(a, cross(third, ab)) / volume,
               w = -dot(a, normal) / volume;
  if (simplex.size() == 3) return u > 0 && v > 0 && u + v < 1 ? std::optional(-w * normal) : std::nullopt;
  const bool is_flat = !(std::abs(volume) > 1e-12 * norm(ab) * norm(ac) * norm(third));
  return !is_flat && u > 0 && v > 0 && w > 0 && u + v + w < 1 ? std::optional(Xyz<>{}) : std::nullopt;
}

/// The point of a simplex that is nearest to the origin. The simplex keeps only the corners that it needs.
Xyz<> reduce(Points& simplex) {
  Points best{simplex[0]};
  Xyz<> nearest = simplex[0];
  for (unsigned subset = 2; subset < 1U << simplex.size(); ++subset) {
    Points chosen;
    for (std::size_t i = 0; i < simplex.size(); ++i)
      if ((subset >> i & 1U) != 0) chosen.push_back(simplex[i]);
    if (const std::optional<Xyz<>> point = projection_within(chosen);
        point && dot(*point, *point) < dot(nearest, nearest)) {
      nearest = *point;
      best = std::move(chosen);
    }
  }
  simplex = std::move(best);
  return nearest;
}

/// The least of the support function of a set that holds the origin.
template <class Support>
double penetration(const Support& support, Points points, double size) {
  constexpr int most_rounds = 100;
  for (const double x : {-1.0, 1.0})
    for (const Xyz<>& way :
         {Xyz<>{1, 0.3, 0.1}, {0.1, 1, -0.3}, {0.3, -0.1, 1}, {1, 1, 1.1}, {1, -1.1, -1}, {-1.1, 1, -1}})
      points.push_back(support(x * way));
  double least = INFINITY;
  for (int round = 0; round < most_rounds; ++round) {
    const std::optional<ConvexHull> hull = convex_hull(points, points.size());
    if (!hull) return 0;
    double nearest = INFINITY;
    Xyz<> way{};
    for (const std::vector<int>& face : hull->mesh.faces) {
      const Xyz<> normal = direction_of(hull->mesh.area_vector(face));
      if (const double offset = dot(normal, hull->mesh.vertices[face[0]]); offset < nearest)
        std::tie(nearest, way) = std::pair(offset, normal);
    }
    const Xyz<> farthest = support(way);
    least = std::min(least, dot(way, farthest));
    if (least - nearest <= 1e-9 * size || ranges::contains(points, farthest)) break;
    points.push_back(farthest);
  }
  return least;
}

}  // namespace

Xyz<> Convex::support(const Xyz<>& direction) const {
  const Xyz<> corner = *ranges::max_element(
      corners, [&](const Xyz<>& left, const Xyz<>& right) { return dot(left, direction) < dot(right, direction); });
  return corner + norm(axis) * direction_of(cross(cross(axis, direction), axis));
}

double signed_distance(const Convex& a, const Convex& b) {
  constexpr int most_rounds = 200;
  constexpr double precision = 1e-13;
  const auto support = [&](const Xyz<>& way) { return a.support(way) - b.support(-way); };
  Points simplex{support({1, 0, 0})};
  Xyz<> nearest = simplex[0];
  double size = norm(nearest);
  for (int round = 0; round < most_rounds && norm(nearest) > precision * size; ++round) {
    const Xyz<> next = support(-nearest);
    size = std::max(size, norm(next));
    if (dot(nearest, nearest - next) <= precision * size * norm(nearest)) break;
    simplex.push_back(next);
    const Xyz<> nearer = reduce(simplex);
    if (!(norm(nearer) < norm(nearest))) break;
    nearest = nearer;
  }
  const bool is_apart = norm(nearest) > 1e3 * precision * size;
  return (is_apart ? norm(nearest) : -penetration(support, simplex, size)) - a.radius - b.radius;
}

}  // namespace hooke
