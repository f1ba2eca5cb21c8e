#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "math/xyz.hpp"

// The part of a shape that is under a plane: its volume, that volume's first moment, and its area as seen along a
// direction. In the plane, z is zero and all three are per unit of thickness. Each shape lies about its own centre.

namespace hooke::immersion {

inline constexpr double pi = std::numbers::pi;

/// What has up·r < level is wet.
template <class T>
struct Surface {
  Xyz<T> up;
  T level;

  template <class P>
  [[nodiscard]] T depth(const Xyz<P>& point) const {
    return level - dot(up, point);
  }
};

template <class T>
struct Volume {
  T size = T(0.0);
  Xyz<T> moment = xyz_as<T>(Xyz<>{});

  void add(const T& more, const Xyz<T>& centroid) {
    size += more;
    moment = moment + more * centroid;
  }
};

template <class T>
T greater(const T& a, const T& b) {
  return value_of(a) > value_of(b) ? a : b;
}

template <class T>
T within(const T& x, const T& low, const T& high) {
  return value_of(x) <= value_of(low) ? low : value_of(x) >= value_of(high) ? high : x;
}

/// Zero where its slope would be infinite.
template <class T>
T root(const T& square) {
  using std::sqrt;
  return value_of(square) > 0 ? sqrt(square) : T(0.0);
}

/// A circle that is wet up to `level` above its centre.
template <class T>
struct Segment {
  Segment(const T& radius, const T& level) : half_chord(root(radius * radius - level * level)) {
    using std::atan2;
    dry_angle = value_of(half_chord) > 0 ? atan2(half_chord, level) : T(value_of(level) > 0 ? 0.0 : pi);
  }
  [[nodiscard]] T area(const T& radius, const T& level) const {
    return radius * radius * (pi - dry_angle) + level * half_chord;
  }
  [[nodiscard]] T upward_moment() const { return -2.0 / 3 * half_chord * half_chord * half_chord; }

  T half_chord, dry_angle = T(0.0);
};

/// The wet part of a polygon (Sutherland and Hodgman 1974). `on_edge` is given the wet part of each side.
template <class T, class OnEdge>
void for_each_wet_edge(const std::vector<Xyz<>>& corners, const Surface<T>& surface, const OnEdge& on_edge) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Xyz<>&from = corners[i], &to = corners[(i + 1) % corners.size()];
    const T first = surface.depth(from), last = surface.depth(to);
    if (value_of(first) <= 0 && value_of(last) <= 0) continue;
    const auto end = [&](const Xyz<>& corner, const T& depth) {
      return value_of(depth) > 0 ? xyz_as<T>(corner) : from + first / (first - last) * (to - from);
    };
    on_edge(end(from, first), end(to, last));
  }
}

struct Circle {
  double radius;

  template <class T>
  [[nodiscard]] Volume<T> volume(const Surface<T>& surface) const {
    const Segment<T> wet(radius, surface.level);
    return {wet.area(radius, surface.level), wet.upward_moment() * surface.up};
  }
  template <class T>
  [[nodiscard]] T area(const Surface<T>& surface, const Xyz<T>& way) const {
    using std::abs;
    const T half_chord = Segment<T>(radius, surface.level).half_chord, rise = cross(way, surface.up).z;
    const auto reach = [&](const T& upward) {
      return value_of(radius * upward) <= value_of(surface.level)
                 ? T(radius)
                 : surface.level * upward + half_chord * abs(dot(way, surface.up));
    };
    return reach(rise) + reach(-rise);
  }
};

/// Counter-clockwise. It may be concave.
struct Polygon {
  std::vector<Xyz<>> corners;

  /// The triangles from a point of the surface, so that the waterline itself adds nothing.
  template <class T>
  [[nodiscard]] Volume<T> volume(const Surface<T>& surface) const {
    const Xyz<T> apex = surface.level * surface.up;
    Volume<T> sum;
    for_each_wet_edge(corners, surface, [&](const Xyz<T>& from, const Xyz<T>& to) {
      sum.add(cross(from - apex, to - apex).z / 2, 1.0 / 3 * (apex + from + to));
    });
    return sum;
  }
  /// The union of its wet sides' shadows.
  template <class T>
  [[nodiscard]] T area(const Surface<T>& surface, const Xyz<T>& way) const {
    std::vector<std::pair<T, T>> shadows;
    for_each_wet_edge(corners, surface, [&](const Xyz<T>& from, const Xyz<T>& to) {
      auto& [low, high] = shadows.emplace_back(cross(way, from).z, cross(way, to).z);
      if (value_of(low) > value_of(high)) std::swap(low, high);
    });
    std::sort(shadows.begin(), shadows.end(),
              [](const auto& left, const auto& right) { return value_of(left.first) < value_of(right.first); });
    T sum(0.0), covered(-INFINITY);
    for (const auto& [low, high] : shadows) {
      if (value_of(high) <= value_of(covered)) continue;
      sum += high - greater(low, covered);
      covered = high;
    }
    return sum;
  }
};

/// The shadow of a convex shape is that of the faces which look along a direction, and also of those that look against
/// it. The waterplane makes up whichever falls short.
template <class T>
struct Shadow {
  T along = T(0.0), against = T(0.0);

  void add(const T& projected) { value_of(projected) > 0 ? along += projected : against -= projected; }
  [[nodiscard]] T area() const { return greater(along, against); }
};

/// Convex, with its faces counter-clockwise from outside.
struct Polyhedron {
  std::vector<std::vector<Xyz<>>> faces;

  template <class T, class OnTriangle>
  void for_each_wet_triangle(const Surface<T>& surface, const OnTriangle& on_triangle) const {
    for (const std::vector<Xyz<>>& face : faces) {
      std::array<Xyz<T>, 2> ends;  // NOLINT(cppcoreguidelines-pro-type-member-init): the first corner and the latest
      bool is_started = false;
      for_each_wet_edge(face, surface, [&](const Xyz<T>& from, const Xyz<T>& to) {
        if (std::exchange(is_started, true)) {
          on_triangle(ends[0], ends[1], from);
          on_triangle(ends[0], from, to);
        } else {
          ends[0] = from;
        }
        ends[1] = to;
      });
    }
  }
  template <class T>
  [[nodiscard]] Volume<T> volume(const Surface<T>& surface) const {
    const Xyz<T> apex = surface.level * surface.up;
    Volume<T> sum;
    for_each_wet_triangle(surface, [&](const Xyz<T>& a, const Xyz<T>& b, const Xyz<T>& c) {
      sum.add(dot(a - apex, cross(b - a, c - a)) / 6, 0.25 * (apex + a + b + c));
    });
    return sum;
  }
  template <class T>
  [[nodiscard]] T area(const Surface<T>& surface, const Xyz<T>& way) const {
    Shadow<T> shadow;
    for_each_wet_triangle(surface, [&](const Xyz<T>& a, const Xyz<T>& b, const Xyz<T>& c) {
      shadow.add(dot(way, cross(b - a, c - a)) / 2);
    });
    return shadow.area();
  }
};

/// A cylinder, a capsule or a sphere: a stack of circles, integrated along its axis.
struct Round {
  Xyz<> axis;  ///< zero for a sphere
  double radius, half_length;
  bool has_flat_ends;

  template <class T>
  [[nodiscard]] Volume<T> volume(const Surface<T>& surface) const {
    if (is_under(surface)) return {T(pi * radius * radius * (2 * half_length + (has_flat_ends ? 0 : 4 * radius / 3)))};
    const Tilt<T> tilt = tilt_in(surface);
    Volume<T> sum;
    for_each_slice(tilt, [&](const T& at, const T& length, const T& own_radius, const T& /*lean*/) {
      const T level = tilt.level_at(at);
      const Segment<T> wet(own_radius, level);
      sum.add(length * wet.area(own_radius, level), at * tilt.axis);
      sum.moment = sum.moment + length * wet.upward_moment() * tilt.rising;
    });
    return sum;
  }

  /// A slice's surface has the area radius·dφ·ds, and there n·way = α + β·cos(φ − φ₀).
  template <class T>
  [[nodiscard]] T area(const Surface<T>& surface, const Xyz<T>& way) const {
    using std::abs, std::atan2;
    const Tilt<T> tilt = tilt_in(surface);
    const T along = dot(way, tilt.axis), across = root(1.0 - along * along);
    if (is_under(surface))
      return pi * radius * radius * (has_flat_ends ? abs(along) : T(1.0)) + 4 * radius * half_length * across;
    const T upward = dot(way, tilt.rising), sideways = dot(way, cross(tilt.axis, tilt.rising));
    const T heading = std::hypot(value_of(upward), value_of(sideways)) > 1e-9 ? atan2(sideways, upward) : T(0.0);
    Shadow<T> shadow;
    for_each_slice(tilt, [&](const T& at, const T& length, const T& own_radius, const T& lean) {
      const T dry = Segment<T>(own_radius, tilt.level_at(at)).dry_angle;
      const Wave<T> wave{lean * along, own_radius / radius * across};
      const T from = dry - heading, to = 2 * pi - dry - heading;
      const T positive = wave.positive_integral(to) - wave.positive_integral(from);
      shadow.along += radius * length * positive;
      shadow.against += radius * length * (positive - wave.integral(to) + wave.integral(from));
    });
    for (const double end : {-1.0, 1.0})
      if (const T level = tilt.level_at(T(end * half_length)); has_flat_ends)
        shadow.add(end * along * Segment<T>(radius, level).area(radius, level));
    return shadow.area();
  }

 private:
  /// An upright axis is taken to lean by a microradian, which keeps the slopes by its tilt finite and right.
  template <class T>
  struct Tilt {
    Xyz<T> axis, rising;  ///< the first points upwards, and the second is the steepest way across it
    T cosine, sine, level;

    [[nodiscard]] T level_at(const T& at) const { return (level - at * cosine) / sine; }
  };

  /// α + β·cos ψ
  template <class T>
  struct Wave {
    T mean, swing;

    [[nodiscard]] T integral(const T& angle) const {
      using std::sin;
      return mean * angle + swing * sin(angle);
    }
    [[nodiscard]] T positive_integral(const T& angle) const {
      using std::acos;
      if (value_of(swing) <= std::abs(value_of(mean))) return value_of(mean) > 0 ? integral(angle) : T(0.0);
      const T edge = acos(-mean / swing);
      const double turns = std::round(value_of(angle) / (2 * pi));
      return 2 * turns * integral(edge) + integral(within(angle - 2 * pi * turns, -edge, edge));
    }
  };

  template <class T>
  [[nodiscard]] bool is_under(const Surface<T>& surface) const {
    return value_of(surface.level) >= half_length + radius;
  }

  template <class T>
  [[nodiscard]] Tilt<T> tilt_in(const Surface<T>& surface) const {
    const Xyz<T> own = axis == Xyz<>{} ? surface.up : xyz_as<T>(value_of(dot(surface.up, axis)) < 0 ? -axis : axis);
    const T cosine = dot(surface.up, own);
    const Xyz<T> across = surface.up - cosine * own;
    const T sine = root(dot(across, across) + 1e-12);
    return {own, (1.0 / sine) * across, cosine, sine, surface.level};
  }

  /// Calls `visit(s, ds, radius, n·axis)`. The stretches that the surface cuts are integrated apart, by Gauss's rule in
  /// u with s = 3u² − 2u³, which makes their ends smooth.
  template <class T, class Visit>
  void for_each_slice(const Tilt<T>& tilt, const Visit& visit) const {
    constexpr std::array<std::pair<double, double>, 5> gauss = {{{0.1488743389816312, 0.2955242247147529},
                                                                 {0.4333953941292472, 0.2692667193099964},
                                                                 {0.6794095682990244, 0.2190863625159820},
                                                                 {0.8650633666889845, 0.1494513491505806},
                                                                 {0.9739065285171717, 0.0666713443086881}}};
    for (int end = has_flat_ends ? 0 : -1; end <= (has_flat_ends ? 0 : 1); ++end) {
      const double centre = end * half_length;
      const T low(end == 0 ? -half_length : end < 0 ? centre - radius : centre);
      const T high(end == 0 ? half_length : end < 0 ? centre : centre + radius);
      const T depth = tilt.level - centre * tilt.cosine, cosine = greater(tilt.cosine, T(1e-12));
      const T middle = end == 0 ? depth / cosine : centre + depth * tilt.cosine;
      const T half = tilt.sine * (end == 0 ? radius / cosine : root(radius * radius - depth * depth));
      const std::array<T, 4> cuts = {low, within(middle - half, low, high), within(middle + half, low, high), high};
      for (int stretch = 0; stretch < 3; ++stretch) {
        const T span = cuts[stretch + 1] - cuts[stretch];
        for (int point = 0; point < 10 && value_of(span) > 0; ++point) {
          const auto [offset, weight] = gauss[point / 2];
          const double u = (point % 2 == 0 ? 1 - offset : 1 + offset) / 2;
          const T at = cuts[stretch] + u * u * (3 - 2 * u) * span, lean = end == 0 ? T(0.0) : (at - centre) / radius;
          visit(at, 3 * weight * u * (1 - u) * span, radius * root(1.0 - lean * lean), lean);
        }
      }
    }
  }
};

}  // namespace hooke::immersion
