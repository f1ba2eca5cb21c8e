#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"

namespace hooke {

/// Every shape is made of balls and edges. A ball is a round node, or a corner of no radius; only balls do the
/// touching. Among solids in space, there is instead one for each of their features.
struct Ball {
  Attachment site{.node = -1, .first = -1};  ///< with no node, `at` is a point of the world
  double radius = 0;
  double size = INFINITY;                 ///< of its shape; a terrain has none
  std::array<int, 2> neighbours{-1, -1};  ///< of a corner, along its edges
  int shape = 0;
  IndexRange covers{};    ///< in `Features::covers`
  bool is_active = true;  ///< false where it only marks an edge's end

  int piece = -1;                           ///< in `Features::pieces`
  const Solid::Feature* feature = nullptr;  ///< in that piece's solid

  [[nodiscard]] bool is_corner() const { return neighbours[0] >= 0 || neighbours[1] >= 0; }
};

struct Edge {
  int a = 0, b = 0;  ///< balls
  int shape = 0;
  std::array<std::int8_t, 2> bends{};  ///< at each end, 1 if the outline turns left there, −1 if right
  std::int8_t hidden = 0;              ///< the side, if any, that lies against a larger fixed surface
};

struct Shape {
  enum class Kind : std::uint8_t { node, link, terrain };

  Kind kind = Kind::node;
  bool is_solid = false;
  int material = 0;
  std::array<int, 2> nodes{-1, -1};  ///< that carry it
  int link = -1;                     ///< as `Surfaces::Link::link`
  int first_ball = 0, first_edge = 0;
  Label owner{};
};

/// A convex part of a shape in space.
struct ConvexPiece {
  const Solid* solid;
  const Solid::Piece* piece;
  int shape;
  IndexRange balls;
  double size;
  const Surfaces::Link* link =
      nullptr;            ///< its solid is then the line from the origin to z = 1, stretched between those ends
  bool is_round = false;  ///< turning about its node's centre does not change it
};

/// Where the features are.
struct Placement {
  /// An edge's direction, unless it has no length.
  struct Axis {
    double x = 0, y = 0, length = 0;
  };
  std::vector<double> centres;  ///< of the balls, one after another
  std::vector<Axis> axes;
};

/// The model's surfaces, taken apart.
class Features {
 public:
  /// How far behind a face a corner is still in contact with it when they begin so, in the smaller shape's size.
  static constexpr double deepest_burial = 0.5;

  /// Nodes marked in `left_out`, if that is not empty, are someone else's to handle.
  Features(const Model& model, const std::vector<std::uint8_t>& left_out);

  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;
  ~Features() = default;

  /// Whether two shapes can touch, now or after a link has let go.
  [[nodiscard]] bool may_meet(int first, int second) const;
  [[nodiscard]] IndexRange balls_of(int shape) const {
    return {shapes[shape].first_ball,
            shape + 1 < std::ssize(shapes) ? shapes[shape + 1].first_ball : static_cast<int>(balls.size())};
  }
  [[nodiscard]] IndexRange edges_of(int shape) const {
    return {shapes[shape].first_edge,
            shape + 1 < std::ssize(shapes) ? shapes[shape + 1].first_edge : static_cast<int>(edges.size())};
  }
  /// The shape that a contact's ball meets; null for a half-space.
  [[nodiscard]] const Shape* other_shape(const Contact& contact) const;
  [[nodiscard]] Material material(const Contact& contact) const;
  /// Whether a corner is no corner in that direction, as another surface goes on from it that way.
  [[nodiscard]] bool is_covered(int ball, double x, double y) const {
    constexpr double least_lean = 1e-6;
    for (const int i : balls[ball].covers)
      if (covers[i][0] * x + covers[i][1] * y > least_lean * std::hypot(x, y)) return true;
    return false;
  }
  /// Has the links between two nodes stop them from colliding where they should. `touch_as_drawn` takes two shapes.
  void find_joins(const std::function<bool(int, int)>& touch_as_drawn);
  /// Notes which links hold, and tells whether any has let go.
  bool update_links(const EvalContext<double>& context);
  /// Whether it is with a link that has let go, or between the ends of one that holds and stops them from colliding.
  [[nodiscard]] bool is_off(const Contact& contact) const;
  /// The size of the smaller of its two shapes, of which its tolerances are shares.
  [[nodiscard]] double length(const Contact& contact) const {
    if (contact.kind == Contact::Kind::half_space) return balls[contact.ball].size;
    return std::min(balls[contact.ball].size,
                    balls[contact.kind == Contact::Kind::edge ? edges[contact.other].a : contact.other].size);
  }
  /// How far apart two balls' centres are when they touch. Two points could never meet, so they are given a little.
  [[nodiscard]] double reach(const Contact& contact) const {
    constexpr double of_points = 1e-5;
    const double radii = balls[contact.ball].radius + balls[contact.other].radius;
    return radii > 0 ? radii : of_points * length(contact);
  }
  /// Whether its gap is a distance, which opens again once the two have passed through each other.
  [[nodiscard]] bool is_round(const Contact& contact) const {
    if (contact.kind != Contact::Kind::feature) return contact.kind == Contact::Kind::ball;
    const Ball &first = balls[contact.ball], &second = balls[contact.other];
    const auto [lesser, greater] = std::minmax(first.feature->kind, second.feature->kind);
    return greater != PrimitiveKind::plane && (lesser == PrimitiveKind::point || first.radius + second.radius > 0);
  }
  /// Whose name a message should give.
  [[nodiscard]] Label owner(const Contact& contact) const;
  /// Replaces `coordinates` with those that a contact reads or pushes.
  void touched(const Contact& contact, std::vector<int>& coordinates) const;
  /// The balls' centres, one after another. The terrain's are written only into an empty vector.
  void locate(const double* position, std::vector<double>& centres) const;
  /// The edges' axes too.
  void locate(const double* position, Placement& pose) const;

  const Model& model;
  std::vector<Ball> balls;
  std::vector<Edge> edges;
  std::vector<Shape> shapes;
  bool is_spatial = false;  ///< the shapes are convex pieces, and there are no edges
  std::vector<ConvexPiece> pieces;
  int moving_pieces = 0;      ///< the terrain's come after them
  std::vector<double> drawn;  ///< the balls' centres at the start
  /// The directions in which other fixed surfaces go on from a fixed corner that lies on them.
  std::vector<std::array<double, 2>> covers;
  int solid_count = 0;           ///< of the shapes
  double least_size = INFINITY;  ///< of any shape

 private:
  void add_node(int index);
  void add_link(const Surfaces::Link& link);
  void add_outline(const Outline& points, const Attachment& frame, bool is_closed);

  void add_pieces(const Solid& solid, const Attachment& site, const Surfaces::Link* link = nullptr);
  const Solid& sphere_of(double radius);

  /// Two nodes, the lesser first, that a link stops from colliding: one of `Model::drawn_links`, a linear link counted
  /// on from those, or −1 for ever.
  using Join = std::array<int, 3>;
  std::map<double, Solid> spheres_;                  ///< by radius
  std::vector<Join> joins_;                          ///< sorted
  std::vector<int> releasable_;                      ///< the links that matter here and may let go
  std::vector<std::uint8_t> holds_;                  ///< per link, as a `Join` counts them
  std::size_t moving_balls_ = 0, moving_edges_ = 0;  ///< the terrain's come after them
};

}  // namespace hooke
