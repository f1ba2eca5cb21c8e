#include "contact/heap/planar_heap.hpp"

#include <tuple>

namespace hooke {
namespace {

Convex::Face face_between(Xy start, Xy end) {
  const Xy along = end - start;
  return {start, (1 / std::sqrt(dot(along, along))) * Xy{along.y, -along.x}};
}

std::pair<Xy, Xy> ends_of(const Features& features, int edge) {
  return {PlanarHeap::read(features.balls[features.edges[edge].a].site.at.data()),
          PlanarHeap::read(features.balls[features.edges[edge].b].site.at.data())};
}

}  // namespace

bool PlanarHeap::takes(const Features& features, int shape) {
  for (const int index : features.balls_of(shape))
    if (const Ball& ball = features.balls[index]; !ball.is_active ||
                                                  features.model.nodes[ball.site.node].compound >= 0 ||
                                                  (ball.radius == 0 && !ball.is_corner()))
      return false;
  return true;
}

PlanarHeap::PlanarHeap(const Features& features)
    : faces_(features.edges.size()), half_spaces_(static_cast<int>(features.model.surfaces.half_spaces.size())) {
  for (const Surfaces::HalfSpace& plane : features.model.surfaces.half_spaces)
    grounds_.push_back({{{{read(plane.point.data()), read(plane.normal.data())}}}, plane.material});
  std::vector<BoxTree::Item> items;
  for (int shape = 0; shape < std::ssize(features.shapes); ++shape) {
    if (features.shapes[shape].kind != Shape::Kind::terrain) continue;
    for (const int edge : features.edges_of(shape)) {
      const auto [a, b] = ends_of(features, edge);
      if (dot(b - a, b - a) == 0) continue;
      items.push_back({{{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}},
                       static_cast<int>(grounds_.size())});
      grounds_.push_back({{face_between(a, b), face_between(b, a)}, features.shapes[shape].material});
    }
  }
  edges_.build(std::move(items));
}

PlanarHeap::Body PlanarHeap::add_body(const Features& features, int shape) {
  const std::size_t first_face = own_faces_.size();
  for (const int edge : features.edges_of(shape))
    own_faces_.push_back(std::apply(face_between, ends_of(features, edge)));
  const Ball& ball = features.balls[features.shapes[shape].first_ball];
  const int angle = ball.site.angle;
  const double inertia = angle >= 0 && features.model.is_free[angle] != 0 ? features.model.mass[angle] : 0;
  return {{.radius = ball.radius, .faces = std::span(faces_).subspan(first_face, own_faces_.size() - first_face)},
          angle,
          inertia,
          inertia > 0 ? 1 / inertia : 0};
}

Bounds<Xy> PlanarHeap::place(Body& body, const EvalContext<double>& context) {
  Bounds<Xy> box{body.centre - Xy{body.radius, body.radius}, body.centre + Xy{body.radius, body.radius}};
  if (body.faces.empty()) return box;
  const double angle = body.read_axial(context.position), cosine = std::cos(angle), sine = std::sin(angle);
  const auto turned = [&](Xy own) { return Xy{cosine * own.x - sine * own.y, sine * own.x + cosine * own.y}; };
  const std::size_t first = body.faces.data() - faces_.data();
  for (std::size_t face = first; face < first + body.faces.size(); ++face) {
    faces_[face] = {body.centre + turned(own_faces_[face].corner), turned(own_faces_[face].normal)};
    box.include(faces_[face].corner);
  }
  return box;
}

}  // namespace hooke
