#include "solve/integrators/tiled/link_groups.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "base/ranges.hpp"

namespace hooke::tiled {
namespace {

/// A band costs the same however many of its links are present. With fewer than this, a pack is faster.
constexpr int least_band = 32, least_band_among_strips = 52;

/// The `link` of a lane that has none.
constexpr std::uint32_t absent = LinkStates::absent;

std::uint32_t bits(unsigned first, std::size_t count) { return ((1U << count) - 1) << first; }

/// Negative for a link that runs back within its tile.
std::int64_t span_of(const PlacedLink& placed) { return std::int64_t{placed.ends.far} - placed.ends.near; }

void sort_by_span(std::span<PlacedLink> placed) {
  ranges::sort(placed, [](const PlacedLink& left, const PlacedLink& right) {
    return std::pair(span_of(left), left.link) < std::pair(span_of(right), right.link);
  });
}

/// Makes the groups of one tile and one kind of law. Bands and strips take the links that they use out of `placed`.
class Grouper {
 public:
  Grouper(const LinearLinks& links, std::size_t lanes, std::uint32_t tile_slot, const LawKind& kind, Slab& slab)
      : links_(links), lanes_(lanes), tile_slot_(tile_slot), kind_(kind), slab_(slab) {}

  /// Leaves the rest sorted by span.
  void append_bands(std::vector<PlacedLink>& placed) {
    // In a tile that needs strips anyway, a thin band would only leave those thinner.
    const int least = placed.size() - sort_and_count_banded(placed) < tile_size ? least_band : least_band_among_strips;
    for (auto begin = placed.begin(), end = begin; begin != placed.end(); begin = end) {
      const std::int64_t span = span_of(*begin);
      end = std::find_if(begin, placed.end(), [&](const PlacedLink& link) { return span_of(link) != span; });
      const std::span<PlacedLink> alike(&*begin, end - begin);
      TileMask present = 0;
      for (const PlacedLink& link : alike) present |= TileMask{1} << lane_of(link);
      if (span < 0 || std::popcount(present) < least) continue;
      group_.assign(tile_size, padding(0));
      // Of several links between the same two nodes, the band holds one.
      for (PlacedLink& link : alike)
        if (group_[lane_of(link)].link == absent) group_[lane_of(link)] = take(link);
      if (kind_ == LawKind{})
        slab_.bands.push_back({present, static_cast<std::size_t>(span), append_parameters()});
      else
        append_law({.kind = kind_, .present = present, .span = static_cast<std::size_t>(span)});
    }
    drop_taken(placed);
  }

  /// A strip costs about half as much as a vector whose ends are both gathered, so it should be half full.
  void append_strips(std::vector<PlacedLink>& placed) {
    ranges::stable_sort(
        placed, [](const PlacedLink& left, const PlacedLink& right) { return left.ends.near < right.ends.near; });
    ByLane left;
    for (PlacedLink& link : placed) {
      std::span<PlacedLink>& own = left[lane_of(link)];
      own = {&link - own.size(), own.size() + 1};
    }
    group_.clear();
    take_strips(left, (lanes_ + 1) / 2);
    if (!group_.empty() && are_thin_strips_cheaper(left)) take_strips(left, 1);
    append_pack(true);
    drop_taken(placed);
  }

  void append_rest(std::span<PlacedLink> placed) {
    sort_by_span(placed);  // so that neighbours in the pack seldom share a node
    group_.assign(placed.begin(), placed.end());
    while (group_.size() % lanes_ != 0) group_.push_back(padding(group_.size() % lanes_));
    append_pack(false);
  }

 private:
  using ByLane = std::array<std::span<PlacedLink>, tile_size>;

  /// Goes over the tile layer by layer, for as long as it finds strips of at least `fewest` links.
  void take_strips(ByLane& left, std::size_t fewest) {
    for (bool has_found = true; std::exchange(has_found, false);) {
      for (std::size_t first = 0; first < tile_size; first += lanes_) {
        const auto nodes = std::span(left).subspan(first, lanes_);
        const std::size_t count = ranges::count_if(nodes, [](auto own) { return !own.empty(); });
        if (count < fewest) continue;
        has_found = true;
        for (std::size_t lane = first; lane < first + lanes_; ++lane) group_.push_back(take_next(left[lane], lane));
      }
    }
  }

  /// Than another pack for the links that are left, which takes two strips' time to start.
  [[nodiscard]] bool are_thin_strips_cheaper(const ByLane& left) const {
    std::size_t strips = 0, links = 0;
    for (std::size_t first = 0; first < tile_size; first += lanes_) {
      std::size_t most = 0;
      for (const auto own : std::span(left).subspan(first, lanes_)) {
        most = std::max(most, own.size());
        links += own.size();
      }
      strips += most;
    }
    return strips <= 2 + 2 * round_up(links, lanes_) / lanes_;
  }

  [[nodiscard]] std::size_t lane_of(const PlacedLink& link) const { return link.ends.near - tile_slot_; }
  [[nodiscard]] PlacedLink padding(std::size_t lane) const {
    const auto slot = static_cast<std::uint32_t>(tile_slot_ + lane);
    return {{slot, slot}, absent};
  }

  static PlacedLink take(PlacedLink& link) { return {link.ends, std::exchange(link.link, absent)}; }
  static void drop_taken(std::vector<PlacedLink>& placed) {
    std::erase_if(placed, [](const PlacedLink& link) { return link.link == absent; });
  }

  /// Nodes take their shortest and their longest links by turns. Otherwise neighbours would often have the same far
  /// end, and wait for each other's sums.
  PlacedLink take_next(std::span<PlacedLink>& own, std::size_t lane) const {
    if (own.empty()) return padding(lane);
    PlacedLink& link = lane % 2 == 0 ? own.front() : own.back();
    own = own.subspan(lane % 2 == 0 ? 1 : 0, own.size() - 1);
    return take(link);
  }

  [[nodiscard]] double constant(unsigned which, std::size_t link) const {
    constexpr double never = 1e200;  // an infinite one, times zero, would be no number
    const LinkLaw& law = links_.law(link);
    switch (which) {
      case LawGroup::stiffness: return links_.stiffness[link];
      case LawGroup::damping: return links_.damping[link];
      case LawGroup::rest_length: return links_.rest_length(link);
      case LawGroup::limit: return std::min(never, law.elastic_limit);
      case LawGroup::beyond: return law.stiffness_beyond;
      case LawGroup::band: return std::min(never, links_.band(link));
      case LawGroup::hardening: return law.hardening;
      case LawGroup::break_force: return law.break_force;
      case LawGroup::break_extension: return law.break_extension;
      case LawGroup::break_strain: return std::min(never, law.break_strain);
      default: break;
    }
    const Muscle& muscle = links_.muscles[kind_.muscle];
    return muscle.amplitudes[which - LawGroup::amplitudes][link - muscle.first_link];
  }

  /// Appends the constants whose bits are in `used`, and gives the bits of those that vary.
  std::uint32_t append_constants(std::uint32_t used) {
    const auto is_present = [](const PlacedLink& link) { return link.link != absent; };
    std::uint32_t varying = 0;
    for (std::uint32_t left = used; left != 0; left &= left - 1) {
      const unsigned which = std::countr_zero(left);
      const double first = constant(which, ranges::find_if(group_, is_present)->link);
      if (ranges::any_of(
              group_, [&](const PlacedLink& link) { return is_present(link) && constant(which, link.link) != first; }))
        varying |= 1U << which;
      else
        slab_.parameters.push_back(first);
    }
    for (std::size_t first = 0; first < group_.size(); first += lanes_)
      for (std::uint32_t left = varying; left != 0; left &= left - 1)
        for (const PlacedLink& link : std::span(group_).subspan(first, lanes_))
          slab_.parameters.push_back(is_present(link) ? constant(std::countr_zero(left), link.link) : 0.0);
    return varying;
  }

  GroupParameters append_parameters() {
    const std::size_t first = slab_.parameters.size();
    const std::uint32_t varying = append_constants(bits(LawGroup::stiffness, 3));
    return {first, (varying & 1U) != 0, (varying & 2U) != 0, (varying & 4U) != 0};
  }

  void append_law(LawGroup group) {
    const std::uint32_t used =
        bits(LawGroup::stiffness, 3) | bits(LawGroup::limit, kind_.has_limit ? 2 : 0) |
        bits(LawGroup::band, kind_.yields ? 2 : 0) | bits(LawGroup::break_force, kind_.breaks ? 3 : 0) |
        bits(LawGroup::amplitudes, kind_.muscle >= 0 ? links_.muscles[kind_.muscle].amplitudes.size() : 0);
    group.first_parameter = slab_.parameters.size();
    group.varying = append_constants(used);
    group.shared = used & ~group.varying;
    LinkStates& states = slab_.states;
    group.first_vector = states.vectors.size();
    group.first_plastic = states.plastic.size();
    for (std::size_t lane = 0; lane < group_.size() && kind_.has_state(); ++lane) {
      if (lane % lanes_ == 0) states.vectors.emplace_back();
      states.links.push_back(group_[lane].link);
      if (kind_.yields) states.plastic.push_back(0);
    }
    slab_.law_groups.push_back(group);
  }

  void append_pack(bool is_in_strips) {
    if (group_.empty()) return;
    const Pack pack{.first_near = static_cast<std::uint32_t>(slab_.near_ends.size()),
                    .first_far = static_cast<std::uint32_t>(slab_.far_ends.size()),
                    .count = static_cast<std::uint32_t>(group_.size()),
                    .is_in_strips = is_in_strips,
                    .parameters = kind_ == LawKind{} ? append_parameters() : GroupParameters{}};
    kind_ == LawKind{} ? slab_.packs.push_back(pack) : append_law({.kind = kind_, .pack = pack});
    for (std::size_t index = 0; index < group_.size(); index += is_in_strips ? lanes_ : 1)
      slab_.near_ends.push_back(lane_of(group_[index]) * end_scale);
    for (const PlacedLink& link : group_) slab_.far_ends.push_back(link.ends.far);
  }

  const LinearLinks& links_;
  std::size_t lanes_;
  std::uint32_t tile_slot_;
  LawKind kind_;
  Slab& slab_;
  std::vector<PlacedLink> group_;  ///< the one being made, lane by lane
};

}  // namespace

std::size_t sort_and_count_banded(std::span<PlacedLink> placed) {
  sort_by_span(placed);
  std::size_t banded = 0;
  for (std::size_t begin = 0, end = 0; begin < placed.size(); begin = end) {
    while (end < placed.size() && span_of(placed[end]) == span_of(placed[begin])) ++end;
    if (end - begin >= least_band) banded += end - begin;
  }
  return banded;
}

void group_links(const LinearLinks& links, std::size_t lanes, std::vector<PlacedLink>& placed, Tile& tile, Slab& slab) {
  tile.first_band = slab.bands.size();
  tile.first_pack = slab.packs.size();
  tile.first_law = static_cast<std::uint32_t>(slab.law_groups.size());
  std::vector<PlacedLink> others;
  while (!placed.empty()) {
    const LawKind kind = links.law(placed.front().link).kind;
    if (links.has_laws()) {
      const auto end = std::stable_partition(placed.begin(), placed.end(),
                                             [&](const PlacedLink& link) { return links.law(link.link).kind == kind; });
      others.assign(end, placed.end());
      placed.erase(end, placed.end());
    }
    Grouper grouper(links, lanes, static_cast<std::uint32_t>(tile.slot - slab.slot), kind, slab);
    grouper.append_bands(placed);
    tile.is_gathered |= !placed.empty();
    if (!placed.empty()) grouper.append_strips(placed);
    if (!placed.empty()) grouper.append_rest(placed);
    placed.assign(others.begin(), others.end());
  }
  tile.end_band = slab.bands.size();
  tile.end_pack = slab.packs.size();
  tile.end_law = static_cast<std::uint32_t>(slab.law_groups.size());
}

}  // namespace hooke::tiled
