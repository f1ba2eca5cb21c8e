#include "collision/overlap.hpp"

#include <algorithm>
#include <utility>

#include "base/ranges.hpp"
#include "collision/broad_phase.hpp"

namespace hooke {
namespace {

/// A gap that may be a slip of the hand or a rounded number, as a share of the smaller shape.
constexpr double touching_share = 1e-4;

Vector<double> drawn_centre(const Features& features, int ball) {
  const int dimensions = features.model.dimensions;
  return {&features.drawn[static_cast<std::size_t>(ball) * dimensions], dimensions};
}

/// Whether a ball of `first` is within `gap` of `second`, or inside it, or an edge of one crosses an edge of the other.
bool reaches(const Features& features, int first, int second, double gap) {
  for (const int index : features.balls_of(first)) {
    const Ball& ball = features.balls[index];
    const Vector<double> centre = drawn_centre(features, index);
    for (const int other : features.balls_of(second))
      if (norm(centre - drawn_centre(features, other)) <= ball.radius + features.balls[other].radius + gap) return true;
    bool is_inside = false;
    for (const int edge : features.edges_of(second)) {
      const Vector<double> a = drawn_centre(features, features.edges[edge].a) - centre,
                           b = drawn_centre(features, features.edges[edge].b) - centre, along = b - a;
      if (norm(a + std::clamp(-dot(a, along) / dot(along, along), 0.0, 1.0) * along) <= ball.radius + gap) return true;
      is_inside ^= (a[1] > 0) != (b[1] > 0) && cross(a, b) * along[1] > 0;
      if (ball.neighbours[1] < 0) continue;
      const Vector<double> arm = drawn_centre(features, ball.neighbours[1]) - centre;
      if (cross(arm, a) * cross(arm, b) < 0 && cross(along, a) * cross(along, a - arm) < 0) return true;
    }
    if (is_inside) return true;
  }
  return false;
}

/// A corner through which the surface goes straight on is covered every way. Else a face that lands flat could strike
/// it an instant before its own corners land, and rock on it.
void cover_seam(Features& features, int index) {
  constexpr double straight = 1e-9;  // radians
  Ball& ball = features.balls[index];
  std::vector<Vector<double>> ways;
  for (const int neighbour : ball.neighbours)
    if (neighbour >= 0) ways.push_back(direction_of(drawn_centre(features, neighbour) - drawn_centre(features, index)));
  for (const int cover : ball.covers) {
    const Vector<double> way(features.covers[cover]);
    if (ranges::any_of(ways, [&](const Vector<double>& other) { return norm(way + other) < straight; })) {
      features.covers.insert(features.covers.end(), {{1, 0}, {-1, 0}, {0, 1}, {0, -1}});
      ball.covers.last = static_cast<int>(features.covers.size());
      return;
    }
    ways.push_back(way);
  }
}

}  // namespace

void find_covers(Features& features) {
  const Model& model = features.model;
  const auto is_fixed = [&](int index) {
    const Shape& shape = features.shapes[index];
    if (shape.kind == Shape::Kind::terrain) return true;
    const auto moves = [&](int node) { return model.is_movable(node) || model.nodes[node].is_driven; };
    return shape.is_solid && !moves(shape.nodes[0]) && !moves(shape.nodes[1]) &&
           (shape.link < 0 || model.drawn_links[shape.link].is_lasting());
  };
  const double gap = touching_share * features.least_size / 10;
  std::vector<BoxTree::Item> items;
  for (int index = 0; const Edge& edge : features.edges) {
    const Vector<double> a = drawn_centre(features, edge.a), b = drawn_centre(features, edge.b);
    if (is_fixed(edge.shape))
      items.push_back({{{std::min(a[0], b[0]) - gap, std::min(a[1], b[1]) - gap},
                        {std::max(a[0], b[0]) + gap, std::max(a[1], b[1]) + gap}},
                       index});
    ++index;
  }
  BoxTree edges;
  edges.build(std::move(items));
  std::vector<int> near;
  for (int index = 0; index < std::ssize(features.balls); ++index) {
    Ball& ball = features.balls[index];
    if (!ball.is_corner() || !is_fixed(ball.shape)) continue;
    const Vector<double> corner = drawn_centre(features, index);
    const auto add = [&](const Vector<double>& way) { features.covers.push_back({way[0], way[1]}); };
    ball.covers.first = static_cast<int>(features.covers.size());
    for (const Surfaces::HalfSpace& plane : model.surfaces.half_spaces)
      if (const Vector<double> normal(plane.normal); dot(normal, corner - Vector<double>(plane.point)) <= gap)
        for (const Vector<double>& way : {perpendicular(normal), -1.0 * perpendicular(normal), -1.0 * normal}) add(way);
    near.clear();
    edges.find({{corner[0], corner[1]}, {corner[0], corner[1]}}, near);
    for (const int number : near) {
      const Edge& edge = features.edges[number];
      const Vector<double> a = drawn_centre(features, edge.a) - corner, b = drawn_centre(features, edge.b) - corner,
                           along = direction_of(b - a);
      if (edge.shape == ball.shape || std::abs(cross(along, a)) > gap || dot(along, a) > gap || dot(along, b) < -gap)
        continue;
      if (dot(along, b) > gap) add(along);
      if (dot(along, a) < -gap) add(-1.0 * along);
    }
    ball.covers.last = static_cast<int>(features.covers.size());
    cover_seam(features, index);
  }
  // The underside of a ramp that stands on the floor would pin down whatever slides onto it.
  for (Edge& edge : features.edges) {
    if (!is_fixed(edge.shape)) continue;
    const Vector<double> a = drawn_centre(features, edge.a), b = drawn_centre(features, edge.b);
    const auto hide_under = [&](const Vector<double>& up) { edge.hidden = cross(b - a, up) > 0 ? -1 : 1; };
    for (const Surfaces::HalfSpace& plane : model.surfaces.half_spaces)
      if (const Vector<double> normal(plane.normal), point(plane.point);
          std::max(dot(normal, a - point), dot(normal, b - point)) <= gap)
        hide_under(normal);
    near.clear();
    edges.find({{a[0], a[1]}, {a[0], a[1]}}, near);
    for (const int number : near) {
      const Edge& floor = features.edges[number];
      const Vector<double> start = drawn_centre(features, floor.a), span = drawn_centre(features, floor.b) - start,
                           along = direction_of(span);
      const auto is_on = [&](const Vector<double>& end) {
        return std::abs(cross(along, end - start)) <= gap &&
               std::abs(dot(along, end - start) - norm(span) / 2) <= norm(span) / 2 + gap;
      };
      if (features.shapes[floor.shape].kind != Shape::Kind::node && norm(span) > norm(b - a) + gap && is_on(a) &&
          is_on(b))
        hide_under(Vector<double>(std::array{0.0, 1.0}));
    }
  }
}

bool touch_as_drawn(const Features& features, int first, int second) {
  const double gap = touching_share * std::min(features.balls[features.shapes[first].first_ball].size,
                                               features.balls[features.shapes[second].first_ball].size);
  return reaches(features, first, second, gap) || reaches(features, second, first, gap);
}

}  // namespace hooke
