// The least distance between two sets of convex pieces. Shapes of the plane are drawn out along z, so far that they
// never part that way. A concave polygon is its sides, together with a test of what lies inside it.

#include <algorithm>
#include <cmath>

#include "geometry/distance.hpp"
#include "parts/common.hpp"

namespace hooke {
namespace {

struct Outside {
  std::vector<Convex> pieces{};
  std::vector<std::vector<Xyz<>>> concave{};
  std::optional<std::pair<Xyz<>, Xyz<>>> half_space{};  ///< a point and the normal

  void add_outline(const Outline& outline, double radius, bool is_closed) {
    std::vector<Xyz<>> corners;
    for (const auto& [x, y] : outline) corners.push_back({x, y, 0});
    const std::size_t count = corners.size();
    bool is_convex = is_closed;
    for (std::size_t i = 0; i < count; ++i)
      is_convex &= cross(corners[(i + 1) % count] - corners[i], corners[(i + 2) % count] - corners[i]).z >= 0;
    if (is_convex) return pieces.push_back({corners, radius});
    for (std::size_t i = 0; i + (is_closed ? 0 : 1) < count; ++i)
      pieces.push_back({{corners[i], corners[(i + 1) % count]}});
    if (is_closed) concave.push_back(corners);
  }

  void add_solid(const Solid& solid) {
    for (const Solid::Piece& piece : solid.pieces) {
      const std::span corners = solid.vectors(piece.corners);
      const bool is_cylinder = piece.form == Solid::Piece::Form::cylinder;
      pieces.push_back({{corners.begin(), corners.end()},
                        is_cylinder ? 0 : piece.radius,
                        is_cylinder ? piece.radius * solid.vectors(piece.normals)[0] : Xyz<>{}});
    }
  }

  /// Minus the depth of the deepest of `other`'s corners that is inside a concave polygon; else infinity.
  [[nodiscard]] double depth_of(const Outside& other) const {
    double least = INFINITY;
    for (const std::vector<Xyz<>>& polygon : concave) {
      for (const Convex& piece : other.pieces) {
        for (const Xyz<>& point : piece.corners) {
          bool is_inside = false;
          double nearest = INFINITY;
          for (std::size_t i = 0; i < polygon.size(); ++i) {
            const Xyz<> from = polygon[i] - point, along = polygon[(i + 1) % polygon.size()] - polygon[i];
            is_inside ^= (from.y > 0) != (from.y + along.y > 0) && cross(from, along).z * along.y > 0;
            nearest =
                std::min(nearest, norm(from + std::clamp(-dot(from, along) / dot(along, along), 0.0, 1.0) * along));
          }
          if (is_inside) least = std::min(least, -nearest - piece.radius);
        }
      }
    }
    return least;
  }
};

/// The centre and the radius of a ball round a piece.
std::pair<Xyz<>, double> ball_round(const Convex& piece) {
  double reach = 0;
  for (const Xyz<>& corner : piece.corners) reach = std::max(reach, norm(corner - piece.corners[0]));
  return {piece.corners[0], reach + piece.radius + norm(piece.axis)};
}

Convex drawn_out(Convex piece, double depth) {
  for (std::size_t i = 0, count = piece.corners.size(); i < count; ++i)
    piece.corners.push_back(piece.corners[i] + depth * unit_xyz(2));
  return piece;
}

double least_distance(const Outside& a, const Outside& b, bool is_spatial) {
  double least = std::min(a.depth_of(b), b.depth_of(a));
  for (const Convex& first : a.pieces) {
    if (b.half_space) {
      const auto& [point, normal] = *b.half_space;
      least = std::min(least, dot(normal, first.support(-normal) - point) - first.radius);
    }
    const auto [centre, reach] = ball_round(first);
    // Any two corners give a bound, by which most pairs can be passed over.
    for (const Convex& second : b.pieces) least = std::min(least, norm(second.corners[0] - centre));
    for (const Convex& second : b.pieces) {
      const auto [other, other_reach] = ball_round(second);
      if (norm(other - centre) - reach - other_reach >= least) continue;
      const double depth = 2 * (reach + other_reach);
      least = std::min(least, is_spatial ? signed_distance(first, second)
                                         : signed_distance(drawn_out(first, depth), drawn_out(second, depth)));
    }
  }
  return least;
}

/// A node's shapes, a point or a ground.
struct ClearanceEnd {
  std::optional<Attachment> site;  ///< none for a ground
  Outside own{};

  [[nodiscard]] Outside in_world(const EvalContext<double>& context) const {
    const Point point(context, site.value_or(Attachment{}));
    Xyz<> origin{};
    for (int axis = 0; axis < context.dimensions; ++axis) origin[axis] = point.position[axis];
    const Quaternion<> turn = context.dimensions == 3
                                  ? orientation_at(context.frames, context.position, site.value_or(Attachment{}).angle)
                                  : rotation_by({0, 0, point.frame.rotation().value});
    Outside placed = own;
    const auto place = [&](std::vector<Xyz<>>& corners) {
      for (Xyz<>& corner : corners) corner = origin + turn * corner;
    };
    for (Convex& piece : placed.pieces) {
      place(piece.corners);
      piece.axis = turn * piece.axis;
    }
    for (std::vector<Xyz<>>& polygon : placed.concave) place(polygon);
    return placed;
  }
};

struct Clearance {
  ClearanceEnd a, b;  ///< only `b` may be a ground

  [[nodiscard]] double output(int /*which*/, const Evaluation& evaluation) const {
    const EvalContext<double>& context = evaluation.context;
    if (!b.site) return least_distance(a.in_world(context), b.own, context.dimensions == 3);
    return least_distance(a.in_world(context), b.in_world(context), context.dimensions == 3);
  }
};

Outside outside_of_ground(const Surfaces& surfaces, int part) {
  Outside outside;
  for (Surfaces::HalfSpace ground : surfaces.half_spaces) {
    for (std::vector<double>* vector : {&ground.point, &ground.normal}) vector->resize(3);
    if (ground.owner.part == part) outside.half_space = {xyz_of(ground.point), xyz_of(ground.normal)};
  }
  for (const Surfaces::Terrain& ground : surfaces.terrains)
    if (ground.owner.part == part)
      ground.solid ? outside.add_solid(*ground.solid) : outside.add_outline(ground.points, 0, false);
  return outside;
}

ClearanceEnd read_clearance_end(PartBuilder& part, const char* name) {
  const Model& model = part.model();
  const Value& written = *part.raw(name);
  if (const std::optional<int> ground = model.directory.find_part(written.text);
      ground && model.surfaces.is_ground(*ground))
    return {std::nullopt, outside_of_ground(model.surfaces, *ground)};
  ClearanceEnd end{part.attachment(name)};
  const Attachment site = end.site.value_or(Attachment{});
  const Node& node = part.node_of(site);
  if (written.find("at") != nullptr)
    end.own.pieces = {{{{}}}};
  else if (model.dimensions == 3 && node.compound >= 0)
    end.own.add_solid(*model.surfaces.solids[node.compound]);
  else
    for (const auto& [outline, radius] : planar_pieces(model, site.node)) end.own.add_outline(outline, radius, true);
  return end;
}

void build_clearance(PartBuilder& part) {
  if (part.dimensions() > 3)
    part.fail("type", "shapes have at most three dimensions. Record a `spring`'s length instead.");
  Clearance clearance{read_clearance_end(part, "a"), read_clearance_end(part, "b")};
  if (!clearance.a.site) std::swap(clearance.a, clearance.b);
  if (!clearance.a.site) part.fail("b", "both ends are grounds, which never move. Name a node.");
  if (clearance.b.site && clearance.a.site && clearance.a.site->node == clearance.b.site->node)
    part.fail("b", "both ends are on the same node. Name another.");
  part.add(std::move(clearance));
}

}  // namespace

PartType clearance_type() {
  const Fields ends = {field("a", Kind::attachment, "", "A node, for its shapes; a point; or a ground.").required(),
                       field("b", Kind::attachment, "", "Another.").required()};
  return {
      .declaration = {.type = "clearance",
                      .group = "Contact",
                      .summary = "Measures the least distance between two shapes, and puts no force on them.",
                      .details = "While they overlap, it is minus the shortest move that parts their deepest convex "
                                 "pieces. They need not be solid.",
                      .fields = ends + drawing_fields(),
                      .outputs = {{"distance", "m", "Negative if they overlap."}}},
      .build = build_clearance,
      .stage = PartType::Stage::couplings};
}

}  // namespace hooke
