#include "solve/integrators/tiled/layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/ranges.hpp"
#include "solve/integrators/tiled/link_groups.hpp"

namespace hooke::tiled {
namespace {

/// Links and nodes that make a slab worth handing to another thread.
constexpr std::size_t least_slab_work = 16384;
constexpr std::size_t most_slabs = 256;

/// Marks what the packs use, and turns their far ends from slots, counted from the slab's first, into places.
void plan_window(Slab& slab) {
  const std::size_t own = slab.tiles.size() * tile_size;
  slab.ring_size = (slab.longest_reach + 1) * tile_size;
  for (Tile& tile : slab.tiles) tile.place = (tile.slot - slab.slot) % slab.ring_size;
  for (std::uint32_t& far : slab.far_ends) {
    if (far < own) {
      Tile& tile = slab.tiles[far / tile_size];
      tile.is_gathered = true;
      far = static_cast<std::uint32_t>(tile.place + far % tile_size) * end_scale;
    } else {
      slab.gathered_ghosts = std::max(slab.gathered_ghosts, round_up(far - own + 1, max_lanes));
      far = static_cast<std::uint32_t>(slab.ring_size + far - own) * end_scale;
    }
  }
}

class Builder {
 public:
  Builder(std::size_t node_count, const LinearLinks& links, std::size_t lanes)
      : node_count_(node_count), links_(links), lanes_(lanes) {
    layout_.numbering = renumber(node_count, links);
    layout_.tile_count = round_up(node_count, tile_size) / tile_size;
  }

  Layout build(std::span<const std::int32_t> outside) {
    const std::size_t slab_count = choose_slab_count();
    sort_links_by_tile();
    if (is_irregular()) sort_nodes_in_tiles();
    std::vector<std::vector<std::size_t>> ghosts;
    for (std::size_t slab = 1, begin = 0; slab <= slab_count; ++slab) {
      std::size_t end = begin;
      const std::uint64_t goal = work_before(layout_.tile_count) * slab / slab_count;
      while (work_before(end) < goal) ++end;
      if (end == begin) continue;
      ghosts.push_back(find_ghosts(begin, end));
      add_slab(begin, end, ghosts.back());
      begin = end;
    }
    for (std::size_t slab = 0; slab < ghosts.size(); ++slab) connect_ghosts(layout_.slabs[slab], ghosts[slab]);
    for (std::size_t index = 0; index < outside.size(); ++index) mark_outside(outside[index], index);
    for (std::size_t slab = 0; slab < ghosts.size(); ++slab) plan_trailing(layout_.slabs[slab], ghosts[slab]);
    layout_.numbering.ranks = std::vector<std::int32_t>();
    return std::move(layout_);
  }

 private:
  /// Each cut costs a front of ghosts. Taking the root lets bigger scenes use more threads while the ghosts' share of
  /// the work still falls. A power of two divides evenly among the usual numbers of cores.
  [[nodiscard]] std::size_t choose_slab_count() const {
    const std::size_t by_work = (links_.size() + node_count_) / least_slab_work;
    if (by_work < 2) return 1;
    const double front = std::max(1.0, front_width(node_count_, links_, layout_.numbering));
    const auto by_ghosts = static_cast<std::size_t>(1.5 * std::sqrt(static_cast<double>(node_count_) / front));
    return std::bit_floor(std::clamp<std::size_t>(std::min(by_work, by_ghosts), 2, most_slabs));
  }

  /// Of the end where it starts, which is in the lower tile, and of the other.
  [[nodiscard]] std::pair<std::size_t, std::size_t> ranks_of(std::size_t link) const {
    const std::size_t a = layout_.numbering.rank(links_.a[link]), b = layout_.numbering.rank(links_.b[link]);
    return starts_at_b_[link] ? std::pair(b, a) : std::pair(a, b);
  }

  void sort_links_by_tile() {
    tile_start_.assign(layout_.tile_count + 1, 0);
    starts_at_b_.resize(links_.size());
    for (std::size_t link = 0; link < links_.size(); ++link) {
      const std::size_t a = layout_.numbering.rank(links_.a[link]), b = layout_.numbering.rank(links_.b[link]);
      starts_at_b_[link] = b < a;
      ++tile_start_[std::min(a, b) / tile_size];
    }
    std::partial_sum(tile_start_.begin(), tile_start_.end(), tile_start_.begin());
    by_tile_.resize(links_.size());
    for (std::size_t link = links_.size(); link-- > 0;) {
      by_tile_[--tile_start_[ranks_of(link).first / tile_size]] = static_cast<std::uint32_t>(link);
    }
  }

  /// Whether most links fit no band, by a sample of the tiles.
  [[nodiscard]] bool is_irregular() const {
    constexpr std::size_t samples = 101;
    std::size_t banded = 0, total = 0;
    for (std::size_t tile = 0; tile < layout_.tile_count; tile += 1 + layout_.tile_count / samples) {
      std::vector<PlacedLink> placed;
      for_each_link(tile, tile + 1, [&](std::uint32_t link, std::size_t near, std::size_t far) {
        placed.push_back({{static_cast<std::uint32_t>(near), static_cast<std::uint32_t>(far)}, link});
      });
      banded += sort_and_count_banded(placed);
      total += placed.size();
    }
    return 2 * banded < total;
  }

  /// Puts side by side the nodes at which equally many links start, which fills the strips and breaks up any bands.
  void sort_nodes_in_tiles() {
    for (std::size_t tile = 0; tile < node_count_ / tile_size; ++tile) {
      std::array<std::size_t, tile_size> counts{}, order{};
      for_each_link(tile, tile + 1, [&](std::uint32_t, std::size_t near, std::size_t) { ++counts[near % tile_size]; });
      std::iota(order.begin(), order.end(), 0);
      ranges::stable_sort(order, [&](auto left, auto right) { return counts[left] > counts[right]; });
      layout_.numbering.reorder(node_count_, tile * tile_size, order);
    }
  }

  /// Calls `visit(link, near rank, far rank)` for the links of some tiles, which may lie anywhere in the model's lists.
  template <class Visit>
  void for_each_link(std::size_t begin_tile, std::size_t end_tile, const Visit& visit) const {
    constexpr std::size_t ahead = 24;
    for (std::size_t index = tile_start_[begin_tile]; index < tile_start_[end_tile]; ++index) {
      const std::uint32_t later = by_tile_[std::min(index + ahead, by_tile_.size() - 1)];
      __builtin_prefetch(&links_.a[later]);
      __builtin_prefetch(&links_.b[later]);
      const auto [near, far] = ranks_of(by_tile_[index]);
      visit(by_tile_[index], near, far);
    }
  }

  [[nodiscard]] std::uint64_t work_before(std::size_t tile) const { return tile_start_[tile] + tile * tile_size; }

  /// Their ranks, rising.
  [[nodiscard]] std::vector<std::size_t> find_ghosts(std::size_t begin_tile, std::size_t end_tile) const {
    std::vector<std::size_t> ghosts;
    for_each_link(begin_tile, end_tile, [&](std::uint32_t, std::size_t, std::size_t far) {
      if (far >= end_tile * tile_size) ghosts.push_back(far);
    });
    ranges::sort(ghosts);
    return {ghosts.begin(), std::unique(ghosts.begin(), ghosts.end())};
  }

  void add_slab(std::size_t begin_tile, std::size_t end_tile, const std::vector<std::size_t>& ghosts) {
    Slab& slab = layout_.slabs.emplace_back();
    slab.slot = layout_.slot_count;
    slab.first_tile = begin_tile;
    slab.tiles.resize(end_tile - begin_tile);
    slab.first_borrower = slab.tiles.size();
    const std::size_t first_rank = begin_tile * tile_size, own = slab.tiles.size() * tile_size;
    // The absent lanes of a band may lie up to a tile beyond the last ghost.
    layout_.slot_count += own + round_up(ghosts.size(), max_lanes) + tile_size;

    std::vector<PlacedLink> placed;
    for (std::size_t index = 0; index < slab.tiles.size(); ++index) {
      Tile& tile = slab.tiles[index];
      tile.slot = slab.slot + index * tile_size;
      tile.rank = first_rank + index * tile_size;
      tile.count = std::min(tile_size, node_count_ - tile.rank);
      tile.reach = index + 1;
      placed.clear();
      for_each_link(
          begin_tile + index, begin_tile + index + 1, [&](std::uint32_t link, std::size_t low, std::size_t high) {
            links_.fetch_parameters(link);
            std::size_t far = high - first_rank;
            if (far < own) {
              tile.reach = std::max(tile.reach, far / tile_size + 1);
            } else {
              slab.first_borrower = std::min(slab.first_borrower, index);
              far = own + (ranges::lower_bound(ghosts, high) - ghosts.begin());
            }
            placed.push_back({{static_cast<std::uint32_t>(low - first_rank), static_cast<std::uint32_t>(far)}, link});
          });
      if (tile.reach == slab.tiles.size()) slab.first_borrower = std::min(slab.first_borrower, index);
      slab.longest_reach = std::max(slab.longest_reach, tile.reach - 1 - index);
      group_links(links_, lanes_, placed, tile, slab);
    }
    if (!slab.far_ends.empty()) plan_window(slab);
    slab.near_ends.resize(slab.near_ends.size() + read_ahead);
    slab.far_ends.resize(slab.far_ends.size() + read_ahead);
    slab.parameters.resize(slab.parameters.size() + read_ahead);
    slab.bands.resize(slab.bands.size() + groups_ahead);
    slab.bands.shrink_to_fit();
    slab.packs.resize(slab.packs.size() + groups_ahead);
    slab.packs.shrink_to_fit();
    slab.near_ends.shrink_to_fit();
    slab.far_ends.shrink_to_fit();
    slab.parameters.shrink_to_fit();
    slab.law_groups.shrink_to_fit();
    slab.states.links.shrink_to_fit();
    slab.states.plastic.shrink_to_fit();
  }

  struct Home {
    Slab& slab;
    Tile& tile;
    std::size_t slot;

    void share() const {
      tile.shared = true;
      slab.end_shared = std::max<std::size_t>(slab.end_shared, &tile - slab.tiles.data() + 1);
    }
  };

  Home home_of(std::size_t rank) {
    const std::size_t number = rank / tile_size;
    Slab& slab = *std::prev(std::partition_point(layout_.slabs.begin(), layout_.slabs.end(),
                                                 [&](const Slab& other) { return other.first_tile <= number; }));
    Tile& tile = slab.tiles[number - slab.first_tile];
    return {slab, tile, tile.slot + rank % tile_size};
  }

  void connect_ghosts(Slab& slab, const std::vector<std::size_t>& ghosts) {
    std::size_t slot = slab.first_ghost();
    for (const std::size_t rank : ghosts) {
      const Home home = home_of(rank);
      home.share();
      if (!slab.borrowed.empty() && slab.borrowed.back().owner_slot + slab.borrowed.back().count == home.slot) {
        ++slab.borrowed.back().count;
        ++home.slab.lent.back().count;
      } else {
        slab.borrowed.push_back({slot, home.slot, 1});
        home.slab.lent.push_back(slab.borrowed.back());
      }
      ++slot;
    }
  }

  void mark_outside(std::size_t node, std::size_t index) {
    const Home home = home_of(layout_.numbering.rank(node));
    home.share();
    home.tile.outside |= TileMask{1} << (home.slot - home.tile.slot);
    home.slab.outside.push_back({home.slot, index});
  }

  /// A tile ends a step when its own links are done, or if it is shared, when those of the slab's last shared tile are.
  void plan_trailing(Slab& slab, const std::vector<std::size_t>& ghosts) {
    const Slab& last_owner = ghosts.empty() ? slab : home_of(ghosts.back()).slab;
    const std::size_t for_ghosts =
        std::max(slab.first_tile + slab.tiles.size(), last_owner.first_tile + last_owner.end_shared);
    for (std::size_t index = 0; index < slab.tiles.size(); ++index) {
      Tile& tile = slab.tiles[index];
      // The absent lanes of a band may lie in the tile after its reach.
      tile.awaits =
          index < slab.first_borrower ? slab.first_tile + std::max(tile.reach + 1, slab.end_shared) : for_ghosts;
      layout_.lag = std::max(layout_.lag, tile.awaits - slab.first_tile - index);
    }
  }

  std::size_t node_count_;
  const LinearLinks& links_;
  std::size_t lanes_;
  Layout layout_;
  std::vector<std::size_t> tile_start_;
  std::vector<std::uint32_t> by_tile_;
  std::vector<bool> starts_at_b_;  ///< per link
};

}  // namespace

Layout lay_out(std::size_t node_count, const LinearLinks& links, std::span<const std::int32_t> outside,
               std::size_t lanes) {
  return Builder(node_count, links, lanes).build(outside);
}

}  // namespace hooke::tiled
