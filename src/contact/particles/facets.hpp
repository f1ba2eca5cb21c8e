#pragma once

// Surfaces as a particle meets them: convex facets, each of which it can be kept from by one separating plane.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "collision/cell_grid.hpp"
#include "model/model.hpp"

namespace hooke::particles {

/// In the plane, z is zero.
using Box = Bounds<Xyz<>>;

struct Facet {
  /// A capsule is within `radius` of the line between its first two corners, which may be the same.
  enum class Kind : std::uint8_t { capsule, cylinder, triangle };

  Kind kind = Kind::capsule;
  int material = 0;
  std::array<Xyz<>, 3> corners{};
  Xyz<> normal{};  ///< of a triangle, or of an edge in the plane; else zero
  double radius = 0;

  /// Its point nearest to another, without a capsule's radius.
  [[nodiscard]] Xyz<> nearest(const Xyz<>& point) const;
  [[nodiscard]] double rounding() const { return kind == Kind::capsule ? radius : 0; }
  [[nodiscard]] double distance(const Xyz<>& point) const { return norm(point - nearest(point)) - rounding(); }
  [[nodiscard]] Box bounds() const;
};

/// A particle is clear of a facet while gap + normal·move ≥ 0.
struct Barrier {
  Xyz<> normal;
  double gap;
};

/// Of the planes that separate a facet from a ball at `from`, the one that least hinders its move; so a seam hinders
/// nothing. A point that lies in the facet is on the side of `up`. Nothing if the gap is over `margin`.
std::optional<Barrier> barrier_of(const Facet& facet, const Xyz<>& from, const Xyz<>& move, double radius,
                                  double margin, const Xyz<>& up);

/// The facets of one node, in its own axes, or of all the terrain.
class FacetSet {
 public:
  FacetSet(const Model& model, int node);
  explicit FacetSet(const Model& model);

  [[nodiscard]] const Facet& operator[](int facet) const { return facets_[facet]; }
  [[nodiscard]] bool may_reach(const Box& box) const { return !facets_.empty() && bounds_.overlaps(box); }
  /// Replaces `found` with those whose boxes come within `reach` of a point, in rising order.
  void find(const Xyz<>& point, double reach, std::vector<int>& found) const;

 private:
  void add(const Outline& outline, bool is_closed, int material);
  void add(const Solid& solid, int material);
  void add_ball(const Xyz<>& centre, double radius, int material);
  void index(double size);

  std::vector<Facet> facets_;
  CellGrid<Xyz<>> grid_;
  Box bounds_{};
};

inline Box box_round(const Xyz<>& point, double reach) { return Box{point, point}.swept({}, reach); }

/// Of two or three coordinates.
inline Xyz<> point_at(const double* values, int dimensions) {
  return {values[0], values[1], dimensions == 3 ? values[2] : 0};
}

/// Of a node, in the plane too.
Quaternion<> orientation_of(const EvalContext<double>& context, int angle);

}  // namespace hooke::particles
