#pragma once

#include <array>
#include <cmath>
#include <span>

#include "base/dual.hpp"

namespace hooke {

inline constexpr int most_dimensions = 16;

/// A vector in the scene's space. It lives on the stack and touches only the components in use.
template <class T>
class Vector {
 public:
  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): clearing unused components would cost more than the work
  explicit Vector(int size) : size_(size) {
    for (int i = 0; i < size_; ++i) items_[i] = T(0.0);
  }
  template <class Other>
  Vector(const Other* first, int size) : size_(size) {
    for (int i = 0; i < size_; ++i) items_[i] = first[i];
  }
  explicit Vector(std::span<const double> values) : Vector(values.data(), static_cast<int>(values.size())) {}
  Vector(const T& x, const T& y) : size_(2) {
    items_[0] = x;
    items_[1] = y;
  }
  Vector(const Vector& other) : Vector(other.items_.data(), other.size_) {}
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  Vector& operator=(const Vector& other) {
    if (this == &other) return *this;
    size_ = other.size_;
    for (int i = 0; i < size_; ++i) items_[i] = other.items_[i];
    return *this;
  }
  ~Vector() = default;

  [[nodiscard]] int size() const { return size_; }
  T& operator[](int i) { return items_[i]; }
  const T& operator[](int i) const { return items_[i]; }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return items_.data() + size_; }

  friend Vector operator+(const Vector& left, const Vector& right) {
    Vector sum(left);
    for (int i = 0; i < sum.size_; ++i) sum[i] += right[i];
    return sum;
  }
  friend Vector operator-(const Vector& left, const Vector& right) {
    Vector difference(left);
    for (int i = 0; i < difference.size_; ++i) difference[i] -= right[i];
    return difference;
  }
  friend Vector operator*(const T& factor, const Vector& vector) {
    Vector product(vector);
    for (int i = 0; i < product.size_; ++i) product[i] *= factor;
    return product;
  }
  friend T dot(const Vector& left, const Vector& right) {
    T sum(0.0);
    for (int i = 0; i < left.size_; ++i) sum += left[i] * right[i];
    return sum;
  }
  friend T norm(const Vector& vector) {
    using std::sqrt;
    return sqrt(dot(vector, vector));
  }
  /// The unit vector; zero for a zero vector.
  friend Vector direction_of(const Vector& vector) {
    const T length = norm(vector);
    return value_of(length) > 0 ? (1.0 / length) * vector : Vector(vector.size_);
  }

  // In two dimensions only.
  friend T cross(const Vector& left, const Vector& right) { return left[0] * right[1] - left[1] * right[0]; }
  friend Vector perpendicular(const Vector& vector) { return {-vector[1], vector[0]}; }
  friend Vector turned(const Vector& vector, const T& angle) {
    using std::cos, std::sin;
    const T cosine = cos(angle), sine = sin(angle);
    return {cosine * vector[0] - sine * vector[1], sine * vector[0] + cosine * vector[1]};
  }

 private:
  int size_;
  std::array<T, most_dimensions> items_;
};

/// Number `index` (from 0) of the size − 1 unit vectors that complete an orthonormal basis with the unit `axis`:
/// a column of the reflection that takes the first coordinate axis onto it.
template <class T>
Vector<T> across(const Vector<T>& axis, int index) {
  Vector<T> mirror = axis;
  mirror[0] += value_of(axis[0]) < 0 ? -1.0 : 1.0;
  Vector<T> column = (-2.0 * mirror[index + 1] / dot(mirror, mirror)) * mirror;
  column[index + 1] += 1.0;
  return column;
}

}  // namespace hooke
