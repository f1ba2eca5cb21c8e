#pragma once

#include <cmath>

namespace hooke {

/// The greatest whole n with origin + n·period ≤ x, for a positive period. That sum is judged as it rounds, so that
/// what is left of x is never negative.
inline double whole_periods(double x, double origin, double period) {
  const double count = std::floor((x - origin) / period);
  if (origin + count * period > x) return count - 1;
  return origin + (count + 1) * period <= x ? count + 1 : count;
}

}  // namespace hooke
