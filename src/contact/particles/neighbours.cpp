#include "contact/particles/neighbours.hpp"

#include <algorithm>
#include <bit>

#include "math/lanes.hpp"
#include "system/per_thread.hpp"

namespace hooke::particles {
namespace {

constexpr std::int32_t none = -1, unlisted = -2;

/// The square of the distance between two vectors of points, each an array per axis.
template <class At, class First, class Second>
[[gnu::always_inline]] inline auto square_between(At at, int dimensions, const First& first, const Second& second) {
  const auto x = at(first(0)) - at(second(0)), y = at(first(1)) - at(second(1));
  if (dimensions == 2) return x * x + y * y;
  const auto z = at(first(2)) - at(second(2));
  return x * x + y * y + z * z;
}

}  // namespace

Neighbours::Neighbours(std::size_t slots, double skin)
    : blocks((slots + block_size - 1) / block_size), skin_(skin), radii_(blocks.size() * block_size) {
  for (std::vector<double>& axis : listed_) axis.resize(radii_.size());
}

void Neighbours::add(std::size_t slot, double radius, bool is_solid) {
  Block& block = blocks[slot / block_size];
  radii_[slot] = radius;
  greatest_radius_ = std::max(greatest_radius_, radius);
  block.present |= std::uint64_t{1} << slot % block_size;
  if (!is_solid) return;
  block.solid |= std::uint64_t{1} << slot % block_size;
  heads_.resize(std::bit_ceil(radii_.size()), none);
  next_.resize(radii_.size(), unlisted);
}

/// A cell is twice as wide as a list reaches, so that two along each axis hold all of a particle's neighbours.
std::int64_t Neighbours::cell_of(double place) const {
  constexpr double far = 0x1p40 + 0.5;  // counted from far below, so that truncation rounds to the nearest
  const double cell = place / (4 * greatest_radius_ + 2 * skin_);
  return static_cast<std::int64_t>((std::abs(cell) < far ? cell : 0) + far);
}

std::size_t Neighbours::bucket_of(std::int64_t x, std::int64_t y, std::int64_t z) const {
  return static_cast<std::size_t>(x + 1559 * y + 130'003 * z) & (heads_.size() - 1);
}

void Neighbours::measure(const Arrays& arrays, std::size_t index, double step) {
  Block& block = blocks[index];
  if (block.present == 0) return;
  static constexpr std::array<double, block_size> still{};
  const std::size_t first = index * block_size;
  const auto [moved, speed] = in_widest_lanes(block_size, [&]<class Wide>(Wide width) {
    typename Wide::Lanes distance{}, fastest{};
    for_lanes(width, 0, block_size, [&](auto at) {
      distance = greater(distance, square_between(
                                       at, arrays.dimensions, [&](int axis) { return arrays.position[axis] + first; },
                                       [&](int axis) { return &listed_[axis][first]; }));
      fastest = greater(fastest, square_between(
                                     at, arrays.dimensions, [&](int axis) { return arrays.velocity[axis] + first; },
                                     [&](int /*axis*/) { return still.data(); }));
    });
    return std::pair(greatest_lane(distance), greatest_lane(fastest));
  });
  block.travel = step * std::sqrt(speed);
  if (std::sqrt(moved) + 3 * block.travel + 2 * slop * greatest_radius_ > skin_ / 2) block.listed_at = -1;
}

void Neighbours::move_stale_blocks(const Arrays& arrays) {
  ++round_;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    Block& block = blocks[index];
    if (block.listed_at >= 0 || block.present == 0) continue;
    block.listed_at = round_;
    const Xyz<> some = arrays.read(arrays.position, index * block_size + std::countr_zero(block.present));
    block.bounds = {some, some};
    for (std::size_t lane = 0, slot = index * block_size; lane < block_size; ++lane, ++slot) {
      const Xyz<> was = listed(slot), now = arrays.read(arrays.position, slot);
      for (int axis = 0; axis < 3; ++axis) listed_[axis][slot] = now[axis];
      if ((block.present >> lane & 1U) != 0) block.bounds.include(now);
      if ((block.solid >> lane & 1U) == 0) continue;
      const std::size_t from = bucket_of(was), to = bucket_of(now);
      if (next_[slot] != unlisted) {
        if (from == to) continue;
        std::int32_t* link = &heads_[from];
        while (*link != static_cast<std::int32_t>(slot)) link = &next_[*link];
        *link = next_[slot];
      }
      next_[slot] = std::exchange(heads_[to], static_cast<std::int32_t>(slot));
    }
    block.bounds = block.bounds.swept({}, greatest_radius_ + skin_ / 2 + 3 * block.travel);
  }
}

void Neighbours::list(std::size_t index, const IsJoined& is_joined) {
  Block& block = blocks[index];
  // A pair's key has the distance between its slots, and then its lane, so that runs sort together.
  auto& keys = per_thread<std::vector<std::int64_t>, struct PairKeys>();
  keys.clear();
  const double range = 2 * greatest_radius_ + skin_;
  for (std::uint64_t left = block.solid; left != 0; left &= left - 1) {
    const std::int64_t lane = std::countr_zero(left);
    const auto own = static_cast<std::uint32_t>(index * block_size + lane);
    const Xyz<> place = listed(own);
    const std::int64_t x = cell_of(place.x - range), y = cell_of(place.y - range), z = cell_of(place.z - range);
    for (unsigned corner = 0; corner < 8; ++corner) {
      for (std::int32_t other = heads_[bucket_of(x + (corner & 1U), y + (corner >> 1U & 1U), z + (corner >> 2U))];
           other != none; other = next_[other]) {
        const Xyz<> offset = listed(other) - place;
        const double reach = radii_[own] + radii_[other] + skin_;
        if (dot(offset, offset) >= reach * reach) continue;
        const std::int64_t apart = std::int64_t{other} - own;
        if ((apart > 0 || !is_fresh(other / block_size)) && !is_joined(own, other))
          keys.push_back(apart * std::int64_t{block_size} + lane);
      }
    }
  }
  ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  block.runs.clear();
  for (const std::int64_t key : keys) {
    const std::int64_t lane = key & std::int64_t{block_size - 1};
    const auto own = static_cast<std::uint32_t>(index * block_size + lane);
    const auto other = static_cast<std::uint32_t>(own + (key - lane) / std::int64_t{block_size});
    if (const Block::Run* last = block.runs.empty() ? nullptr : &block.runs.back();
        last == nullptr || last->own + last->count != own || last->other + last->count != other ||
        other % block_size == 0)
      block.runs.push_back({own, other, 0, 0});
    Block::Run& run = block.runs.back();
    ++run.count;
    run.reach = std::max(run.reach, radii_[own] + radii_[other]);
  }
}

void Neighbours::find_near(const Arrays& arrays, std::size_t index, std::vector<Pair>& near) const {
  const Block& block = blocks[index];
  if (block.runs.empty()) return;
  in_widest_lanes(block_size, [&]<class Wide>(Wide width) {
    for (const Block::Run& run : block.runs) {
      const Block& partner = blocks[run.other / block_size];
      if (partner.listed_at > block.listed_at) continue;
      const double reach = (1 + slop) * run.reach + block.travel + partner.travel;
      typename Wide::Lanes inside{};
      for_lanes(width, 0, run.count, [&](auto at) {
        inside = greater(inside, reach * reach - square_between(
                                                     at, arrays.dimensions,
                                                     [&](int axis) { return arrays.position[axis] + run.own; },
                                                     [&](int axis) { return arrays.position[axis] + run.other; }));
      });
      if (!(greatest_lane(inside) > 0)) continue;
      for (std::uint32_t own = run.own, other = run.other; own < run.own + run.count; ++own, ++other)
        if (const Xyz<> offset = arrays.read(arrays.position, own) - arrays.read(arrays.position, other);
            dot(offset, offset) < reach * reach)
          near.push_back({std::min(own, other), std::max(own, other)});
    }
  });
}

}  // namespace hooke::particles
