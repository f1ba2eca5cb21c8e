#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace hooke {

struct Bracket {
  double before, after;
};

struct Extreme {
  double at, value;
};

namespace root_detail {

struct Sample {
  double at = std::numeric_limits<double>::quiet_NaN();
  double value = std::numeric_limits<double>::quiet_NaN();
};

/// Where the line through two samples is zero; NaN if they do not tell.
inline double secant(const Sample& a, const Sample& b) {
  if (!std::isfinite(a.value) || !std::isfinite(b.value)) return std::numeric_limits<double>::quiet_NaN();
  const Sample& nearer = std::abs(a.value) < std::abs(b.value) ? a : b;
  return nearer.value == 0 ? nearer.at : nearer.at - nearer.value / (b.value - a.value) * (b.at - a.at);
}

/// One end of a bracket, and the sample that it replaced.
struct End {
  Sample now, former;
};

/// The best guess at the root between the end that moved last and the other; NaN if there is none.
inline double estimate(const End& moved, const End& other) {
  const Sample& a = moved.now;
  const Sample& b = other.now;
  const Sample& c = moved.former;
  if (std::isnan(c.at)) return secant(a, b);

  // Inverse quadratic interpolation, where Chandrupatla's test finds that parabola monotonic.
  const double place = (a.at - b.at) / (c.at - b.at);
  const double height = (a.value - b.value) / (c.value - b.value);
  if (height * height < place && (1 - height) * (1 - height) < 1 - place) {
    return a.at + (b.at - a.at) * (a.value / (b.value - a.value)) * (c.value / (b.value - c.value)) +
           (c.at - a.at) * (a.value / (c.value - a.value)) * (b.value / (c.value - b.value));
  }
  // There may be a kink between the ends, which a line through two samples on one side does not feel.
  for (const End* end : {&moved, &other}) {
    const double guess = secant(end->now, end->former);
    if (guess >= std::min(a.at, b.at) && guess <= std::max(a.at, b.at)) {
      const End* opposite = end == &moved ? &other : &moved;
      if (guess != opposite->now.at || opposite->now.value == 0) return guess;
    }
  }
  return std::numeric_limits<double>::quiet_NaN();
}

}  // namespace root_detail

/// Narrows before < after, with f(before) ≥ 0 > f(after), to `width` or to adjacent doubles, keeping those signs.
/// Superlinear where f is smooth on either side of the root; at worst 1.5 times bisection's evaluations, plus a dozen.
template <class F>
Bracket find_crossing(F&& f, double before, double f_before, double after, double f_after, double width) {
  root_detail::End low{{before, f_before}, {}};
  root_detail::End high{{after, f_after}, {}};
  bool low_moved = true;
  double allowed = after / 2 - before / 2;  // the half-width beyond which interpolation has fallen behind
  double boldness = 1;                      // grows while guesses cling to an end, to cross a plateau of rounding
  for (int count = 0; after - before > width; ++count) {
    const double inner_before = std::nextafter(before, after);
    if (!(inner_before < after)) break;
    const double half = after / 2 - before / 2;
    if (count >= 10) allowed *= 0.63;  // 2^(−2/3)

    double at = low_moved ? estimate(low, high) : estimate(high, low);
    if (std::isnan(at) || half > allowed) {
      at = before + half;
    } else {
      // Stepping just past a root that is known well closes the bracket from its far side.
      const bool near_before = at - before < after - at;
      const double spacing = near_before ? inner_before - before : after - std::nextafter(after, before);
      const double least = std::min(half, boldness * std::max(0.9 * width, spacing));
      const bool clings = (near_before ? at - before : after - at) < least;
      if (clings) at = near_before ? before + least : after - least;
      boldness = clings ? 2 * boldness * boldness : 1;
    }
    if (!(at > before && at < after)) at = inner_before;

    const double value = f(at);
    low_moved = !(value < 0);
    root_detail::End& end = low_moved ? low : high;
    end = {{at, value}, end.now};
    (low_moved ? before : after) = at;
  }
  return {before, after};
}

/// Brent's search for a minimum of f in [low, high], from a point `middle` inside, to within `width`.
template <class F>
Extreme find_minimum(F&& f, double low, double middle, double f_middle, double high, double width) {
  constexpr double golden = 0.3819660112501051;  // (3 − √5)/2
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  const double finest = epsilon * (high - low);
  Extreme best{middle, f_middle};
  Extreme second = best;
  Extreme third = best;
  double step = 0;
  double earlier_step = 0;
  for (int count = 0; count < 200; ++count) {
    const double least = std::max({width / 2, finest, 2 * epsilon * std::abs(best.at)});
    const double longer_side = best.at - low > high - best.at ? low - best.at : high - best.at;
    if (!(std::abs(longer_side) > 2 * least)) break;

    // The vertex of the parabola through the three best points, trusted while its steps keep shrinking.
    const double r = (best.at - second.at) * (best.value - third.value);
    const double q = (best.at - third.at) * (best.value - second.value);
    const double vertex = ((best.at - second.at) * r - (best.at - third.at) * q) / (2 * (q - r));
    if (std::abs(earlier_step) > least && std::abs(vertex) < std::abs(earlier_step) / 2 && best.at + vertex > low &&
        best.at + vertex < high) {
      earlier_step = step;
      const bool near_end = std::min(best.at + vertex - low, high - best.at - vertex) < 2 * least;
      step = near_end ? std::copysign(least, longer_side) : vertex;
    } else {
      earlier_step = longer_side;
      step = golden * longer_side;
    }

    const double at = best.at + std::copysign(std::max(std::abs(step), least), step);
    const Extreme trial{at, f(at)};
    if (trial.value < best.value) {
      (at < best.at ? high : low) = best.at;
      third = second;
      second = best;
      best = trial;
      continue;
    }
    (at < best.at ? low : high) = at;
    if (trial.value <= second.value || second.at == best.at) {
      third = second;
      second = trial;
    } else if (trial.value <= third.value || third.at == best.at || third.at == second.at) {
      third = trial;
    }
  }
  return best;
}

}  // namespace hooke
