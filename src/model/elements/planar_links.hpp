#pragma once

// The forces of many plain links in the plane, a link to a lane. Each function gives up, having done nothing, if the
// ends of any link coincide.

#include <array>
#include <cmath>

#include "math/lanes.hpp"
#include "model/elements/linear_batch.hpp"
#include "model/elements/link_law.hpp"

namespace hooke::planar {

/// The most links in one call.
inline constexpr std::size_t block = 128;

/// The nodes' numbers, x and y side by side.
struct Nodes {
  const double *position, *velocity;
  double* force;
};

/// From p·p and p·v, of the links at `place`, counted from `first`.
template <class Wide, class Place>
[[gnu::always_inline]] inline auto tension_per_length(const LinearLinks& links, std::size_t first, Place place,
                                                      typename Wide::Lanes square, typename Wide::Lanes closing) {
  const auto of = [&](const LinkValues& values) {
    return values.is_shared() ? OnePlace<Wide>{0}(values.data()) : place(values.data() + first);
  };
  const auto length = Wide::each([&](int lane) { return std::sqrt(square[lane]); }), inverse_length = 1 / length;
  return link_law::linear_tension(of(links.stiffness), of(links.damping), length - of(links.stored_rest_lengths()),
                                  closing * inverse_length) *
         inverse_length;
}

/// Any links. It goes in short passes: one long one would wait on its roots, and on the node that each link shares
/// with the next.
template <class Wide>
[[gnu::always_inline]] inline bool pull(Wide width, const LinearLinks& links, std::size_t first, std::size_t count,
                                        Nodes nodes) {
  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): only `count` places are used
  std::array<Lanes, block> offsets;
  std::array<double, block> squares, closings, per_length;
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  const std::int32_t *a = links.a.data() + first, *b = links.b.data() + first;
  const auto at = [](std::int32_t node) { return TwoPlaces{2 * static_cast<std::size_t>(node)}; };
  Lanes least = {1, 1};
  for_lanes(0, count, [&](auto place) {
    const std::size_t i = place.of_lane(0), j = place.of_lane(1);
    const auto apart = [&](const double* values, std::size_t link) {
      return at(b[link])(values) - at(a[link])(values);
    };
    const Lanes one = offsets[i] = apart(nodes.position, i), other = offsets[j] = apart(nodes.position, j);
    const Lanes square = Width<2>::pair_sums(one * one, other * other);
    least = square < least ? square : least;
    place.set(squares.data(), square);
    place.set(closings.data(), Width<2>::pair_sums(one * apart(nodes.velocity, i), other * apart(nodes.velocity, j)));
  });
  if (least[0] == 0 || least[1] == 0) return false;
  for_lanes(width, 0, count, [&](auto place) {
    place.set(per_length.data(),
              tension_per_length<Wide>(links, first, place, place(squares.data()), place(closings.data())));
  });
  double* force = nodes.force;
  for (std::size_t i = 0; i < count; ++i) at(a[i]).set(force, at(a[i])(force) + (offsets[i] *= per_length[i]));
  for (std::size_t i = 0; i < count; ++i) at(b[i]).set(force, at(b[i])(force) - offsets[i]);
  return true;
}

/// Links whose ends both count up by one, as along a rope, and so load as whole vectors. There are at least four.
template <class Wide>
bool pull_rope(Wide width, const LinearLinks& links, std::size_t first, std::size_t count, Nodes nodes) {
  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): likewise
  std::array<double, 2 * block> offsets, pulls;
  std::array<double, block> squares, closings;
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  const std::ptrdiff_t a = 2 * std::ptrdiff_t{links.a[first]}, b = 2 * std::ptrdiff_t{links.b[first]};
  auto least = Wide::each([](int) { return 1.0; });
  // The last vector overlaps the one before it.
  for (std::size_t next = 0; next < count; next += Wide::count) {
    const std::size_t link = std::min(next, count - Wide::count);
    const Places<Wide> place{link}, low{2 * link}, high{2 * link + Wide::count};
    const auto apart = [&](Places<Wide> at, const double* values) { return at(values + b) - at(values + a); };
    const auto one = apart(low, nodes.position), other = apart(high, nodes.position);
    const auto square = Wide::pair_sums(one * one, other * other);
    least = square < least ? square : least;
    place.set(closings.data(), Wide::pair_sums(one * apart(low, nodes.velocity), other * apart(high, nodes.velocity)));
    place.set(squares.data(), square);
    low.set(offsets.data(), one);
    high.set(offsets.data(), other);
  }
  if (greatest_lane(-least) == 0) return false;
  for (std::size_t next = 0; next < count; next += Wide::count) {
    const std::size_t link = std::min(next, count - Wide::count);
    const Places<Wide> place{link};
    const auto per_length =
        tension_per_length<Wide>(links, first, place, place(squares.data()), place(closings.data()));
    const auto scale = [&](int half) {
      const Places<Wide> at{2 * link + half * Wide::count};
      at.set(pulls.data(),
             at(offsets.data()) * Wide::each([&](int lane) { return per_length[(half * Wide::count + lane) / 2]; }));
    };
    scale(0);
    scale(1);
  }
  double* force = nodes.force;
  for_lanes(width, 0, 2 * count, [&](auto at) { at.set(force + a, at(force + a) + at(pulls.data())); });
  for_lanes(width, 0, 2 * count, [&](auto at) { at.set(force + b, at(force + b) - at(pulls.data())); });
  return true;
}

}  // namespace hooke::planar
