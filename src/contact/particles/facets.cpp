#include "contact/particles/facets.hpp"

#include <algorithm>

#include "system/per_thread.hpp"

namespace hooke::particles {
namespace {

Xyz<> nearest_on_segment(const Xyz<>& start, const Xyz<>& end, const Xyz<>& point) {
  const Xyz<> along = end - start;
  const double square = dot(along, along);
  return square > 0 ? start + std::clamp(dot(point - start, along) / square, 0.0, 1.0) * along : start;
}

}  // namespace

Xyz<> Facet::nearest(const Xyz<>& point) const {
  if (kind == Kind::capsule) return nearest_on_segment(corners[0], corners[1], point);
  if (kind == Kind::cylinder) {
    const Xyz<> axis = corners[2], offset = point - corners[0], radial = offset - dot(offset, axis) * axis;
    return nearest_on_segment(corners[0], corners[1], point) +
           (norm(radial) > radius ? radius / norm(radial) : 1.0) * radial;
  }
  Xyz<> best = point - dot(point - corners[0], normal) * normal;
  double least = INFINITY;
  for (int i = 0; i < 3; ++i) {
    const Xyz<>&start = corners[i], &end = corners[(i + 1) % 3];
    if (dot(cross(end - start, point - start), normal) >= 0) continue;
    const Xyz<> on_edge = nearest_on_segment(start, end, point);
    if (const double square = dot(point - on_edge, point - on_edge); square < least) {
      least = square;
      best = on_edge;
    }
  }
  return best;
}

Box Facet::bounds() const {
  Box box{corners[0], corners[0]};
  box.include(corners[1]);
  if (kind == Kind::triangle) box.include(corners[2]);
  return box.swept({}, radius);
}

std::optional<Barrier> barrier_of(const Facet& facet, const Xyz<>& from, const Xyz<>& move, double radius,
                                  double margin, const Xyz<>& up) {
  const double reach = radius + facet.rounding();
  const Xyz<> offset = from - facet.nearest(from);
  const double distance = norm(offset);
  if (distance - reach > margin) return std::nullopt;
  const bool is_in_it = distance < reach / 100;
  Barrier best{is_in_it ? up : (1 / distance) * offset, distance - reach};
  const auto consider = [&](const Barrier& other) {
    if (other.gap > -radius / 2 && other.gap + dot(other.normal, move) > best.gap + dot(best.normal, move))
      best = other;
  };
  Xyz<> front{};
  if (facet.normal != Xyz<>{}) {
    const double height = dot(offset, facet.normal), side = (is_in_it ? dot(up, facet.normal) : height) < 0 ? -1 : 1;
    const Barrier face{side * facet.normal, side * height - reach};
    if (constexpr double squarely = 0.9999; is_in_it || std::abs(height) > squarely * distance) return face;
    consider(face);
    front = face.normal;
  }
  const Xyz<> ahead = facet.nearest(from + move), normal = direction_of(from + move - ahead);
  // A move that dips behind the facet may yet be stopped by its neighbour, and must be free to rise then.
  if (dot(normal, front) >= 0) consider({normal, dot(normal, from - ahead) - reach});
  return best;
}

FacetSet::FacetSet(const Model& model, int node) {
  const Node& own = model.nodes[node];
  if (own.outline >= 0) {
    add(model.surfaces.outlines[own.outline], true, own.material);
  } else if (own.compound < 0) {
    add_ball({}, own.radius, own.material);
  } else if (model.dimensions == 3) {
    add(*model.surfaces.solids[own.compound], own.material);
  } else {
    for (const auto& [outline, radius] : model.surfaces.compounds[own.compound])
      radius > 0 ? add_ball({outline[0][0], outline[0][1], 0}, radius, own.material) : add(outline, true, own.material);
  }
  index(model.size);
}

FacetSet::FacetSet(const Model& model) {
  for (const Surfaces::Terrain& terrain : model.surfaces.terrains)
    terrain.solid ? add(*terrain.solid, terrain.material) : add(terrain.points, false, terrain.material);
  index(model.size);
}

void FacetSet::add_ball(const Xyz<>& centre, double radius, int material) {
  facets_.push_back({.material = material, .corners = {centre, centre}, .radius = radius});
}

void FacetSet::add(const Outline& outline, bool is_closed, int material) {
  for (std::size_t i = is_closed ? 0 : 1; i < outline.size(); ++i) {
    const auto& before = i > 0 ? outline[i - 1] : outline.back();
    const Xyz<> start{before[0], before[1], 0}, end{outline[i][0], outline[i][1], 0};
    facets_.push_back(
        {.material = material, .corners = {start, end}, .normal = direction_of(cross(unit_xyz(2), end - start))});
  }
}

void FacetSet::add(const Solid& solid, int material) {
  for (const Solid::Piece& piece : solid.pieces) {
    const std::span<const Xyz<>> ends = solid.vectors(piece.corners);
    if (piece.form == Solid::Piece::Form::cylinder) {
      facets_.push_back({Facet::Kind::cylinder,
                         material,
                         {ends.front(), ends.back(), solid.vectors(piece.normals).front()},
                         {},
                         piece.radius});
      continue;
    }
    if (ends.size() <= 2)
      facets_.push_back({.material = material, .corners = {ends.front(), ends.back()}, .radius = piece.radius});
    for (const int feature : piece.features) {
      const std::span<const Xyz<>> corners = solid.vectors(solid.features[feature].corners);
      for (std::size_t i = 2; i < corners.size(); ++i)
        if (const Xyz<> normal = direction_of(cross(corners[i - 1] - corners[0], corners[i] - corners[0]));
            normal != Xyz<>{})
          facets_.push_back({Facet::Kind::triangle, material, {corners[0], corners[i - 1], corners[i]}, normal});
    }
  }
}

void FacetSet::index(double size) {
  if (facets_.empty()) return;
  std::vector<Box> boxes;
  bounds_ = facets_.front().bounds();
  for (const Facet& facet : facets_) {
    // The grid's cells are as large as its boxes, so none may be a point.
    const Box& box = boxes.emplace_back(facet.bounds().swept({}, tolerance::exact_solve * size));
    for (const Xyz<>& corner : {box.low, box.high}) bounds_.include(corner);
  }
  grid_.build(boxes);
}

void FacetSet::find(const Xyz<>& point, double reach, std::vector<int>& found) const {
  found.clear();
  const Box box = box_round(point, reach);
  if (!may_reach(box)) return;
  if (facets_.size() == 1) return found.push_back(0);
  auto& room = per_thread<std::vector<int>, struct FacetRoom>();
  for (const int place : grid_.find(box, -1, room)) found.push_back(grid_.order()[place]);
  ranges::sort(found);
}

Quaternion<> orientation_of(const EvalContext<double>& context, int angle) {
  if (context.dimensions == 3 || angle < 0) return orientation_at(context.frames, context.position, angle);
  return rotation_by(context.position[angle] * unit_xyz(2));
}

}  // namespace hooke::particles
