#include "collision/features.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/ranges.hpp"
#include "collision/overlap.hpp"
#include "model/elements/geometry.hpp"

namespace hooke {
namespace {

constexpr double least_bend = 1e-12;  // radians, at a corner

/// 1 if the way through three points turns left, −1 if right, 0 if it goes straight on.
std::int8_t bend_of(const std::array<double, 2>& from, const std::array<double, 2>& at,
                    const std::array<double, 2>& to) {
  const Vector<double> in(at[0] - from[0], at[1] - from[1]), out(to[0] - at[0], to[1] - at[1]);
  if (dot(in, out) > 0 && std::abs(cross(in, out)) <= least_bend * dot(in, out)) return 0;
  return cross(in, out) > 0 ? 1 : -1;
}

/// A seam in a straight line would only be something to catch on.
Outline without_seams(const Outline& points, bool is_closed) {
  Outline kept;
  const std::size_t count = points.size();
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_end = !is_closed && (i == 0 || i + 1 == count);
    if (is_end || bend_of(kept.empty() ? points.back() : kept.back(), points[i], points[(i + 1) % count]) != 0)
      kept.push_back(points[i]);
  }
  return kept;
}

}  // namespace

Features::Features(const Model& of, const std::vector<std::uint8_t>& left_out) : model(of) {
  const Surfaces& surfaces = model.surfaces;
  const bool has_ground = !surfaces.half_spaces.empty() || !surfaces.terrains.empty();
  is_spatial =
      model.dimensions == 3 && !(surfaces.solids.empty() && surfaces.links.empty() && surfaces.terrains.empty());
  for (int index = 0; index < model.node_count(); ++index) {
    const Node& node = model.nodes[index];
    if (node.has_mass() && (has_ground || node.is_solid) && (left_out.empty() || left_out[index] == 0)) add_node(index);
  }
  for (const Surfaces::Link& link : surfaces.links) add_link(link);
  moving_balls_ = balls.size();
  moving_edges_ = edges.size();
  moving_pieces = static_cast<int>(pieces.size());
  for (const Surfaces::Terrain& terrain : surfaces.terrains) {
    shapes.push_back({.kind = Shape::Kind::terrain,
                      .material = terrain.material,
                      .first_ball = static_cast<int>(balls.size()),
                      .first_edge = static_cast<int>(edges.size()),
                      .owner = terrain.owner});
    if (terrain.solid) {
      add_pieces(*terrain.solid, Ball{}.site);
      continue;
    }
    Outline points = terrain.points;
    const bool is_closed = points.size() > 3 && points.front() == points.back();
    if (is_closed) points.pop_back();
    add_outline(without_seams(points, is_closed), Ball{}.site, is_closed);
  }
  if (!is_spatial) locate(model.start->position.data(), drawn);

  for (const Ball& ball : balls) least_size = std::min(least_size, ball.size);
  for (const Shape& shape : shapes) solid_count += shape.is_solid ? 1 : 0;
  if (model.dimensions == 2) find_covers(*this);
}

void Features::find_joins(const std::function<bool(int, int)>& touch_as_drawn) {
  if (solid_count == 0) return;
  std::vector<IndexRange> shapes_of(model.nodes.size());
  for (int index = 0; index < std::ssize(shapes); ++index) {
    if (shapes[index].kind != Shape::Kind::node || !shapes[index].is_solid) continue;
    IndexRange& own = shapes_of[shapes[index].nodes[0]];
    own = {own.size() > 0 ? own.first : index, index + 1};
  }
  const auto nodes_touch = [&](int a, int b) {
    for (const int first : shapes_of[a])
      for (const int second : shapes_of[b])
        if (touch_as_drawn(first, second)) return true;
    return false;
  };
  const auto add = [&](int a, int b, std::optional<bool> collides, int link) {
    if (shapes_of[a].size() == 0 || shapes_of[b].size() == 0 || (collides ? *collides : !nodes_touch(a, b))) return;
    joins_.push_back({std::min(a, b), std::max(a, b), link});
    if (link >= 0) releasable_.push_back(link);
  };
  for (int index = 0; const DrawnLink& link : model.drawn_links) {
    add(link.a, link.b, link.collides, link.is_lasting() ? -1 : index);
    ++index;
  }
  const LinearLinks& links = model.linear->links();
  for (int i = 0; i < std::ssize(links.a); ++i) {
    if (shapes_of[links.a[i]].size() == 0) continue;
    if (const Label label = model.linear->label(i); label.ordinal > 0)
      add(links.a[i], links.b[i],
          ranges::contains(model.surfaces.ghost_generators, label.part) ? std::optional(false) : std::nullopt,
          links.law(i).kind.breaks ? static_cast<int>(model.drawn_links.size()) + i : -1);
  }
  ranges::sort(joins_);
  for (const Surfaces::Link& link : model.surfaces.links) releasable_.push_back(link.link);
  holds_.assign(model.drawn_links.size() + (links.has_laws() ? links.size() : 0), 1);
}

bool Features::update_links(const EvalContext<double>& context) {
  bool has_released = false;
  for (const int link : releasable_) {
    const std::ptrdiff_t linear = link - std::ssize(model.drawn_links);
    const bool holds = linear < 0 ? model.drawn_links[link].holds(context)
                                  : !model.linear->links().is_broken(linear, context.discrete);
    has_released |= std::exchange(holds_[link], holds ? 1 : 0) != 0 && !holds;
  }
  return has_released;
}

const Solid& Features::sphere_of(double radius) {
  const auto [entry, is_new] = spheres_.try_emplace(radius);
  if (is_new) entry->second.add_sphere({}, radius);
  return entry->second;
}

void Features::add_pieces(const Solid& solid, const Attachment& site, const Surfaces::Link* link) {
  const int shape = static_cast<int>(shapes.size()) - 1;
  for (const Solid::Piece& piece : solid.pieces) {
    double size = site.node < 0 ? INFINITY : 2 * piece.reach;
    if (link != nullptr) size = norm(Pair(model.drawn(), link->a, link->b).offset);
    const int first = static_cast<int>(balls.size());
    for (const int number : piece.features)
      balls.push_back({.site = site,
                       .radius = solid.features[number].radius,
                       .size = size > 0 ? size : model.point_size(),
                       .shape = shape,
                       .piece = static_cast<int>(pieces.size()),
                       .feature = &solid.features[number]});
    pieces.push_back({&solid,
                      &piece,
                      shape,
                      {first, static_cast<int>(balls.size())},
                      balls.back().size,
                      link,
                      piece.features.size() == 1 && piece.centre == Xyz<>{}});
  }
}

void Features::add_node(int index) {
  const Node& node = model.nodes[index];
  const Attachment centre = model.centre_of(index);
  const auto add_shape = [&] {
    shapes.push_back({.is_solid = node.is_solid,
                      .material = node.material,
                      .nodes = {index, index},
                      .first_ball = static_cast<int>(balls.size()),
                      .first_edge = static_cast<int>(edges.size()),
                      .owner = {model.directory.part_of(index), 0}});
  };
  const auto add_circle = [&](double radius) {
    balls.push_back({.site = centre,
                     .radius = radius,
                     .size = radius > 0 ? 2 * radius : model.point_size(),
                     .shape = static_cast<int>(shapes.size()) - 1});
  };
  if (node.compound >= 0 && !is_spatial) {
    for (const auto& [outline, radius] : model.surfaces.compounds[node.compound]) {
      add_shape();
      radius > 0 ? add_circle(radius) : add_outline(without_seams(outline, true), centre, true);
      if (radius > 0) balls.back().site.at = {outline[0][0], outline[0][1]};
    }
    return;
  }
  add_shape();
  if (is_spatial)
    return add_pieces(node.compound >= 0 ? *model.surfaces.solids[node.compound] : sphere_of(node.radius), centre);
  if (node.outline >= 0) return add_outline(without_seams(model.surfaces.outlines[node.outline], true), centre, true);
  add_circle(node.radius);
}

void Features::add_link(const Surfaces::Link& link) {
  const int shape = static_cast<int>(shapes.size()), first = static_cast<int>(balls.size());
  shapes.push_back({Shape::Kind::link,
                    true,
                    link.material,
                    {link.a.node, link.b.node},
                    link.link,
                    first,
                    static_cast<int>(edges.size()),
                    link.owner});
  if (is_spatial) {
    static const Solid line = [] {
      Solid solid;
      solid.add_capsule({}, unit_xyz(2), 0);
      return solid;
    }();
    return add_pieces(line, link.a, &link);
  }
  const double length = norm(Pair(model.drawn(), link.a, link.b).offset);
  for (const auto& [site, other] : {std::pair{&link.a, first + 1}, std::pair{&link.b, first}}) {
    const Node& node = model.nodes[site->node];
    const bool is_covered = node.is_solid && site->at.empty() && (node.radius > 0 || node.outline >= 0);
    balls.push_back({.site = *site,
                     .size = length > 0 ? length : model.point_size(),
                     .neighbours = {other, -1},
                     .shape = shape,
                     .is_active = !is_covered});
  }
  edges.push_back({first, first + 1, shape});
}

void Features::add_outline(const Outline& points, const Attachment& frame, bool is_closed) {
  const int shape = static_cast<int>(shapes.size()) - 1, first = static_cast<int>(balls.size()),
            count = static_cast<int>(points.size());
  const auto has = [&](int i) { return is_closed || (i >= 0 && i < count); };
  const auto wrapped = [&](int i) { return (i + count) % count; };
  const auto bend_at = [&](int i) -> std::int8_t {
    if (!has(i - 1) || !has(i + 1)) return 0;
    return bend_of(points[wrapped(i - 1)], points[wrapped(i)], points[wrapped(i + 1)]);
  };
  double size = frame.node < 0 ? INFINITY : 0;
  for (const auto& [x, y] : points) size = std::max(size, 2 * std::hypot(x, y));
  for (int i = 0; i < count; ++i) {
    Ball corner{.site = frame, .size = size, .shape = shape};
    corner.site.at = {points[i][0], points[i][1]};
    corner.neighbours = {has(i - 1) ? first + wrapped(i - 1) : -1, has(i + 1) ? first + wrapped(i + 1) : -1};
    corner.is_active = frame.node < 0 || bend_at(i) > 0;
    balls.push_back(std::move(corner));
    if (has(i + 1)) edges.push_back({first + i, first + wrapped(i + 1), shape, {bend_at(i), bend_at(i + 1)}});
  }
}

bool Features::may_meet(int first, int second) const {
  const Shape &a = shapes[first], &b = shapes[second];
  const auto moves = [&](const Shape& shape) {
    return shape.kind != Shape::Kind::terrain && (model.is_movable(shape.nodes[0]) || model.is_movable(shape.nodes[1]));
  };
  if (first == second || (!moves(a) && !moves(b))) return false;
  if (a.kind == Shape::Kind::terrain || b.kind == Shape::Kind::terrain) return true;
  if (!a.is_solid || !b.is_solid) return false;
  for (const int node : a.nodes)
    if (node == b.nodes[0] || node == b.nodes[1]) return false;
  return a.kind != Shape::Kind::node || b.kind != Shape::Kind::node ||
         !std::binary_search(joins_.begin(), joins_.end(),
                             Join{std::min(a.nodes[0], b.nodes[0]), std::max(a.nodes[0], b.nodes[0]), -1});
}

const Shape* Features::other_shape(const Contact& contact) const {
  if (contact.kind == Contact::Kind::half_space) return nullptr;
  return &shapes[contact.kind == Contact::Kind::edge ? edges[contact.other].shape : balls[contact.other].shape];
}

Material Features::material(const Contact& contact) const {
  const Surfaces& surfaces = model.surfaces;
  const Shape* other = other_shape(contact);
  return surfaces.materials[shapes[balls[contact.ball].shape].material].with(
      surfaces.materials[other != nullptr ? other->material : surfaces.half_spaces[contact.other].material]);
}

bool Features::is_off(const Contact& contact) const {
  if (releasable_.empty() || contact.kind == Contact::Kind::half_space) return false;
  const Shape &own = shapes[balls[contact.ball].shape], &other = *other_shape(contact);
  if (own.link >= 0 || other.link >= 0)
    return (own.link >= 0 && holds_[own.link] == 0) || (other.link >= 0 && holds_[other.link] == 0);
  const auto [a, b] = std::minmax(own.nodes[0], other.nodes[0]);
  for (auto join = ranges::lower_bound(joins_, Join{a, b, 0}); join != joins_.end() && *join < Join{a, b + 1, -1};
       ++join)
    if (holds_[(*join)[2]] != 0) return true;
  return false;
}

Label Features::owner(const Contact& contact) const {
  const Shape& own = shapes[balls[contact.ball].shape];
  return own.kind == Shape::Kind::terrain ? other_shape(contact)->owner : own.owner;
}

void Features::touched(const Contact& contact, std::vector<int>& coordinates) const {
  coordinates.clear();
  const auto add_site = [&](const Attachment& site) {
    if (site.node < 0 || ranges::contains(coordinates, site.first)) return;
    for (const int angle : model.angles_of(site.node)) coordinates.push_back(angle);
    for (int axis = 0; axis < model.dimensions; ++axis) coordinates.push_back(site.first + axis);
  };
  const auto add = [&](int ball) {
    add_site(balls[ball].site);
    if (is_spatial && pieces[balls[ball].piece].link != nullptr) add_site(pieces[balls[ball].piece].link->b);
  };
  add(contact.ball);
  if (contact.kind == Contact::Kind::ball || contact.kind == Contact::Kind::feature) add(contact.other);
  if (contact.kind != Contact::Kind::edge) return;
  add(edges[contact.other].a);
  add(edges[contact.other].b);
}

void Features::locate(const double* position, std::vector<double>& centres) const {
  const int dimensions = model.dimensions;
  const std::span<const Ball> located(balls.data(), centres.empty() ? balls.size() : moving_balls_);
  centres.resize(balls.size() * dimensions);
  double* centre = centres.data();
  int last_angle = -1;
  double cosine = 1, sine = 0;
  for (const Ball& ball : located) {
    const Attachment& site = ball.site;
    if (site.node < 0) {
      centre[0] = site.at[0];
      centre[1] = site.at[1];
    } else if (site.at.empty()) {
      for (int axis = 0; axis < dimensions; ++axis) centre[axis] = position[site.first + axis];
    } else {
      if (site.angle != last_angle) {
        last_angle = site.angle;
        const double angle = site.angle < 0 ? 0 : position[site.angle];
        cosine = std::cos(angle);
        sine = std::sin(angle);
      }
      centre[0] = position[site.first] + (cosine * site.at[0] - sine * site.at[1]);
      centre[1] = position[site.first + 1] + (sine * site.at[0] + cosine * site.at[1]);
    }
    centre += dimensions;
  }
}

void Features::locate(const double* position, Placement& pose) const {
  locate(position, pose.centres);
  const std::size_t count = pose.axes.empty() ? edges.size() : moving_edges_;
  pose.axes.resize(edges.size());
  const auto at = [&](std::size_t ball) { return &pose.centres[2 * ball]; };
  for (std::size_t edge = 0; edge < count; ++edge) {
    const double *a = at(edges[edge].a), *b = at(edges[edge].b);
    const double x = b[0] - a[0], y = b[1] - a[1], length = std::sqrt(x * x + y * y);
    pose.axes[edge] = {x / length, y / length, length};
  }
}

}  // namespace hooke
