#pragma once

// Points, pairs and paths turn attachments into the lengths and rates that force laws use, and a law's force back into
// generalised forces.

#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hooke/error.hpp"
#include "model/elements/body_frame.hpp"

namespace hooke {

template <int Dimensions, class T, class Work>
[[gnu::flatten, gnu::noinline]] void work_in(const EvalContext<T>& context, const Work& work) {
  EvalContext<T> known = context;
  known.dimensions = Dimensions;
  work(known);
}

/// Calls `work(context)`. For the plane it is compiled once more, whole, so that its vectors fit in registers.
template <class T, class Work>
void favouring_plane(const EvalContext<T>& context, const Work& work) {
  context.dimensions == 2 ? work_in<2>(context, work) : work(context);
}

/// An attachment's motion, and a force there.
template <class T>
class Point {
 public:
  Point(const EvalContext<T>& context, const Attachment& site)
      : frame(context, site), position(frame.origin()), velocity(frame.velocity()) {
    if (site.at.empty()) return;
    const Vector<T> arm = frame.in_world(site.at);
    position = position + arm;
    has_arm_ = frame.turns();
    if (!has_arm_) return;
    arm_ = {arm[0], arm[1], arm[context.dimensions - 1]};
    velocity = frame.velocity_at(arm);
  }

  void add_force(const Vector<T>& direction, const T& amount = T(1.0)) const {
    if (!has_arm_) return frame.add_force(direction, amount);
    frame.add_force(direction, amount, direction.size() == 2 ? Vector<T>(arm_[0], arm_[1]) : Vector<T>(arm_.data(), 3));
  }

  BodyFrame<T> frame;
  Vector<T> position, velocity;

 private:
  bool has_arm_ = false;
  std::array<T, 3> arm_{T(0.0), T(0.0), T(0.0)};
};

/// Two attachments, with p = b − a and its rate.
template <class T>
struct Pair {
  Pair(const EvalContext<T>& context, const Attachment& from, const Attachment& to)
      : a(context, from), b(context, to), offset(b.position - a.position), velocity(b.velocity - a.velocity) {}

  /// Puts +amount·direction on `a` and the opposite on `b`.
  void pull(const Vector<T>& direction, const T& amount = T(1.0)) const {
    a.add_force(direction, amount);
    b.add_force(direction, -amount);
  }

  /// Along p. Coincident ends are about to lie along their velocity.
  [[nodiscard]] Vector<T> direction() const {
    if (value_of(dot(offset, offset)) > 0) return direction_of(offset);
    Vector<T> along = direction_of(velocity);
    for (int axis = 0; axis < along.size(); ++axis) along[axis] = T(value_of(along[axis]));
    return along;
  }

  /// How fast p turns: an axial vector.
  [[nodiscard]] Vector<T> turning_rate() const {
    const T square = dot(offset, offset);
    return (value_of(square) > 0 ? 1.0 / square : T(0.0)) * moment(offset, velocity);
  }
  /// Puts a torque on the line from `a` to `b`, as a couple across them. What is along that line is lost.
  void add_couple(const Vector<T>& torque) const {
    const T square = dot(offset, offset);
    if (value_of(square) > 0) pull(about(torque, offset), -1.0 / square);
  }

  Point<T> a, b;
  Vector<T> offset, velocity;
};

/// A force at some point, and an axial torque.
template <class T>
struct Wrench {
  explicit Wrench(int dimensions) : force(dimensions), torque(axial_size(dimensions)) {}
  Wrench(const Vector<T>& linear, const Vector<T>& axial) : force(linear), torque(axial) {}

  void add(const T& amount, const Wrench& unit) {
    force = force + amount * unit.force;
    torque = torque + amount * unit.torque;
  }
  /// Puts it on `b` at b's point, and the opposite on `a` at the same point.
  void act_between(const Pair<T>& ends) const {
    ends.pull(force, T(-1.0));
    ends.b.frame.add_torque(torque);
    if (ends.a.frame.turns()) ends.a.frame.add_torque(T(-1.0) * (torque + moment(ends.offset, force)));
  }

  Vector<T> force, torque;
};

/// If a link's p = b − a comes within `miss` of zero on the straight way from `before` to `after`: how far along that
/// is.
inline std::optional<double> passes_zero(const Vector<double>& before, const Vector<double>& after, double miss) {
  if (dot(before, after) > 0 || dot(before, before) == 0 || !(miss > 0)) return std::nullopt;
  const Vector<double> change = after - before;
  const double share = -dot(before, change) / dot(change, change);
  return norm(before + share * change) <= miss ? std::optional(share) : std::nullopt;
}

class EventContext;

/// The axial geometry: a length through two or more attachments, or a signed one along a fixed axis.
///
/// In the plane it may wrap the rims of wheels, of radius ρ > 0 counter-clockwise and ρ < 0 clockwise. A leg is then
/// the tangent u at the angle φ, with p = ℓ·u + Δρ·u⊥ between the centres. The arcs are ρ·(φ_out − φ_in), so a leg's
/// share of the length is ℓ − Δρ·φ, whose rate is u·p′. Once an arc has shrunk to nothing the link lifts off, and its
/// leg passes that wheel by until they touch again.
struct Path {
  struct Rim {
    double radius = 0;
    double heading = 0;  ///< φ of the leg that ends here, as drawn
    int near = -1;       ///< a discrete state, about which that is unwrapped
    int lift = -1;       ///< a discrete state: 0 on the rim, 1 clear of it, 2 passing on the wheel's other side
  };
  std::vector<Attachment> points;
  std::vector<double> axis{};
  std::vector<Rim> rims{};  ///< per point, if it wraps any

  template <class T>
  [[nodiscard]] bool is_lifted(const EvalContext<T>& context, std::size_t point) const {
    return !rims.empty() && rims[point].lift >= 0 && context.discrete != nullptr &&
           context.discrete[rims[point].lift] != 0;
  }
  /// The nearest point before or after this one that the link goes through.
  template <class T>
  [[nodiscard]] std::size_t neighbour(const EvalContext<T>& context, std::size_t point, int way) const {
    do point += way;
    while (is_lifted(context, point));
    return point;
  }

  /// Of the leg that ends at a point, which is nothing if the link has lifted off there.
  ///@{
  template <class T>
  [[nodiscard]] Measure<T> measure(const EvalContext<T>& context, std::size_t end) const {
    return is_lifted(context, end) ? Measure<T>{T(0.0), T(0.0)} : Leg<T>(context, *this, end).length;
  }
  template <class T>
  void pull(const EvalContext<T>& context, const T& tension, std::size_t end) const {
    if (is_lifted(context, end)) return;
    const Leg<T> leg(context, *this, end);
    leg.ends.pull(leg.direction, tension);
  }
  ///@}
  /// Of the tangent from one point to another, within half a turn of zero.
  [[nodiscard]] double heading(const EvalContext<double>& context, std::size_t start, std::size_t end) const {
    const Vector<double> way = Leg<double>(context, *this, start, end).direction;
    return std::atan2(way[1], way[0]);
  }

  /// Keeps count of the turns round its rims, and lifts off them and lands again. Returns the point at which it has
  /// just landed, or 0.
  std::size_t follow_rims(EventContext& events) const;

  template <class T>
  [[nodiscard]] Measure<T> measure(const EvalContext<T>& context) const {
    Measure<T> total{T(0.0), T(0.0)};
    for (std::size_t i = 1; i < points.size(); ++i) {
      const Measure<T> leg = measure(context, i);
      total = {total.value + leg.value, total.rate + leg.rate};
    }
    return total;
  }

  template <class T>
  void pull(const EvalContext<T>& context, const T& tension) const {
    for (std::size_t i = 1; i < points.size(); ++i) pull(context, tension, i);
  }

  /// What that does to the last point.
  [[nodiscard]] Wrench<double> reaction(const EvalContext<double>& context, double tension) const {
    return {-tension * Leg<double>(context, *this, points.size() - 1).direction,
            Vector<double>(axial_size(context.dimensions))};
  }
  /// Pulls with the tension that `law` gives for the path's measure.
  template <class T, class Law>
  void act(const EvalContext<T>& context, Law law) const {
    if (points.size() > 2) return pull(context, law(measure(context)));
    const Leg<T> leg(context, *this, 1);
    leg.ends.pull(leg.direction, law(leg.length));
  }

 private:
  template <class T>
  struct Leg {
    Leg(const EvalContext<T>& context, const Path& path, std::size_t end)
        : Leg(context, path, path.neighbour(context, end, -1), end) {}
    Leg(const EvalContext<T>& context, const Path& path, std::size_t start, std::size_t end)
        : ends(context, path.points[start], path.points[end]),
          direction(path.axis.empty() ? ends.direction() : Vector<T>(path.axis.data(), context.dimensions)),
          length{dot(direction, ends.offset), dot(direction, ends.velocity)} {
      if (!path.rims.empty()) [[unlikely]]
        make_tangent(context, path.rims[end].radius - path.rims[start].radius, path.rims[end]);
    }

    [[gnu::noinline]] void make_tangent(const EvalContext<T>& context, double step, const Rim& rim) {
      using std::atan2, std::sqrt;
      constexpr double whole = 2 * std::numbers::pi;
      if (step == 0) return;
      const T square = dot(ends.offset, ends.offset) - step * step;
      const T free = value_of(square) > 0 ? sqrt(square) : T(0.0);
      direction = direction_of(free * ends.offset - T(step) * perpendicular(ends.offset));
      const T angle = atan2(direction[1], direction[0]);
      const double near = context.discrete != nullptr ? context.discrete[rim.near] : rim.heading;
      length = {free - step * (angle + whole * std::round((near - value_of(angle)) / whole)),
                dot(direction, ends.velocity)};
    }

    Pair<T> ends;
    Vector<T> direction;
    Measure<T> length;
  };
};

}  // namespace hooke
