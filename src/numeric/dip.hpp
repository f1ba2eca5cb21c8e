#pragma once

#include <algorithm>
#include <optional>

namespace hooke {

/// Where a function may have a minimum between its samples.
struct Dip {
  double at;      ///< in sample spacings from the middle one
  double lowest;  ///< a cautious guess at its value
};

/// Looks at three evenly spaced samples for a minimum near the middle one, or anywhere towards an open end.
inline std::optional<Dip> dip_among(double before, double middle, double after, bool is_first, bool is_last) {
  const double curvature = before - 2 * middle + after;
  if (!(curvature > 0)) return std::nullopt;
  const double at = (before - after) / (2 * curvature);
  if (!(at > (is_first ? -1.3 : -0.6) && at < (is_last ? 1.3 : 0.6))) return std::nullopt;
  return Dip{std::clamp(at, -0.97, 0.97), middle - curvature * (at * at / 2 + 0.25)};
}

}  // namespace hooke
