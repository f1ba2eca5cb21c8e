#pragma once

// The links' law for doubles and dual numbers.

#include "math/dual.hpp"
#include "model/elements/linear_links.hpp"

namespace hooke::link_law {

template <class T>
T larger(const T& first, const T& second) {
  return value_of(second) > value_of(first) ? second : first;
}

template <class T>
T smaller(const T& first, const T& second) {
  return value_of(second) < value_of(first) ? second : first;
}

/// `value` where `test` has that sign, and else zero.
template <class T>
T where_signed(int sign, const T& test, const T& value) {
  return sign * value_of(test) > 0 ? value : T(0.0);
}

template <class T>
T positive_part(const T& value) {
  return where_signed(1, value, value);
}

#include "model/elements/linear_law.inc"

}  // namespace hooke::link_law
