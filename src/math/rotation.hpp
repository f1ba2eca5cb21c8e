#pragma once

// Rotations in space: unit quaternions, and rotation vectors θ with R = exp([θ]×). After Solà, Quaternion kinematics
// for the error-state Kalman filter (2017).

#include <algorithm>
#include <array>
#include <cmath>

#include "math/xyz.hpp"

namespace hooke {

template <class T = double>
struct Quaternion {
  T w = T(1.0);
  Xyz<T> v{T(0.0), T(0.0), T(0.0)};

  [[nodiscard]] Quaternion inverse() const { return {w, -v}; }
  bool operator==(const Quaternion&) const = default;
};

/// From w, x, y and z.
inline Quaternion<> quaternion_at(const double* values) { return {values[0], xyz_of(values + 1)}; }
inline void store(const Quaternion<>& q, double* values) {
  values[0] = q.w;
  store(q.v, values + 1);
}
inline Quaternion<> normalised(const Quaternion<>& q) {
  const double factor = 1 / std::sqrt(q.w * q.w + dot(q.v, q.v));
  return {factor * q.w, factor * q.v};
}

template <class A, class B>
auto operator*(const Quaternion<A>& a, const Quaternion<B>& b) {
  return Quaternion<decltype(a.w * b.w)>{a.w * b.w - dot(a.v, b.v), a.w * b.v + b.w * a.v + cross(a.v, b.v)};
}
template <class A, class B>
auto operator*(const Quaternion<A>& q, const Xyz<B>& a) {
  const auto twice = 2.0 * cross(q.v, a);
  return a + q.w * twice + cross(q.v, twice);
}

/// exp(θ)
inline Quaternion<> rotation_by(const Xyz<>& turn) {
  const double square = dot(turn, turn);
  if (square < 1e-5) return {1 - square / 8 * (1 - square / 48), 0.5 * (1 - square / 24 * (1 - square / 80)) * turn};
  const double angle = std::sqrt(square);
  return {std::cos(angle / 2), std::sin(angle / 2) / angle * turn};
}
/// log(q), of at most half a turn.
inline Xyz<> rotation_vector(const Quaternion<>& q) {
  const double sine = norm(q.v);
  return sine > 0 ? std::copysign(2 * std::atan2(sine, std::abs(q.w)) / sine, q.w) * q.v : Xyz<>{};
}
/// About the fixed x, then y, then z.
inline Quaternion<> rotation_of_rpy(const Xyz<>& rpy) {
  return rotation_by({0, 0, rpy.z}) * rotation_by({0, rpy.y, 0}) * rotation_by({rpy.x, 0, 0});
}
/// By columns, which for a rotation are the turned axes.
template <class T = double>
struct Matrix3 {
  std::array<Xyz<T>, 3> columns;

  template <class B>
  auto operator*(const Xyz<B>& a) const {
    return a.x * columns[0] + a.y * columns[1] + a.z * columns[2];
  }
  /// The transpose's product.
  template <class B>
  [[nodiscard]] auto into(const Xyz<B>& a) const {
    return Xyz{dot(columns[0], a), dot(columns[1], a), dot(columns[2], a)};
  }
};

template <class T>
Matrix3<T> matrix_of(const Quaternion<T>& q) {
  const Xyz<T> twice = 2.0 * q.v, by_w = q.w * twice;
  const T xx = twice.x * q.v.x, yy = twice.y * q.v.y, zz = twice.z * q.v.z;
  const T xy = twice.x * q.v.y, xz = twice.x * q.v.z, yz = twice.y * q.v.z;
  return {{{{1.0 - yy - zz, xy + by_w.z, xz - by_w.y},
            {xy - by_w.z, 1.0 - xx - zz, yz + by_w.x},
            {xz + by_w.y, yz - by_w.x, 1.0 - xx - yy}}}};
}

/// Roll, pitch and yaw. Pointing straight up or down, where the other two are one turn, the roll is zero.
template <class T>
Xyz<T> rpy_of(const Quaternion<T>& q) {
  using std::atan2, std::sqrt;
  const auto [x, y, z] = matrix_of(q).columns;
  const T level = sqrt(x.x * x.x + x.y * x.y), pitch = atan2(0.0 - x.z, level);
  if (value_of(level) < 1e-10) return {T(0.0), pitch, atan2(0.0 - y.x, y.y)};
  return {atan2(y.z, z.z), pitch, atan2(x.y, x.x)};
}

/// θ′ for the angular velocity ω in the turned axes: ω + θ × ω/2 + c·θ × (θ × ω). It is singular at a whole turn.
template <class T>
Xyz<T> turn_rate(const Xyz<T>& turn, const Xyz<T>& spin) {
  using std::sqrt, std::tan;
  const T square = dot(turn, turn);
  const T factor = value_of(square) < 1e-3 ? 1.0 / 12 + square * (1.0 / 720 + square * (1.0 / 30240))
                                           : (1.0 - 0.5 * sqrt(square) / tan(0.5 * sqrt(square))) / square;
  const Xyz<T> once = cross(turn, spin);
  return spin + 0.5 * once + factor * cross(turn, once);
}

/// Its inverse: ω for θ′.
template <class T>
Xyz<T> spin_of(const Xyz<T>& turn, const Xyz<T>& rate) {
  using std::cos, std::sin, std::sqrt;
  const T square = dot(turn, turn);
  const Xyz<T> once = cross(turn, rate), twice = cross(turn, once);
  if (value_of(square) < 1e-3)
    return rate - (0.5 - square * (1.0 / 24 - square * (1.0 / 720 - square * (1.0 / 40320)))) * once +
           (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040))) * twice;
  const T angle = sqrt(square);
  return rate - ((1.0 - cos(angle)) / square) * once + ((angle - sin(angle)) / (square * angle)) * twice;
}

}  // namespace hooke
