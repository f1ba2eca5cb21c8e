// The nodes are put in order and cut into slabs, the unit of work for a thread, and each slab into tiles. A link
// belongs to the tile of its lower node, so a tile's forces are complete as soon as its own links are done. A slab
// keeps ghosts, private copies of the later slabs' nodes that its links reach. Nothing here depends on the number of
// threads.
//
// A *slot* is an index into the node arrays, where each slab has its tiles, then its ghosts, then padding. A *place* is
// an index into a slab's window, which has a ring of tiles as long as its links' reach, then its ghosts.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/elements/linear_links.hpp"
#include "solve/integrators/tiled/renumbering.hpp"

namespace hooke::tiled {

/// One bit for each node of a tile.
using TileMask = std::uint64_t;
constexpr std::size_t tile_size = 64;
/// Doubles in the widest vector.
constexpr std::size_t max_lanes = 8;

/// How many entries ahead a slab's parameters and ends are prefetched. The lists are padded by as much.
constexpr std::size_t read_ahead = 384;
/// The same for its bands and packs.
constexpr std::size_t groups_ahead = 16;

constexpr std::size_t round_up(std::size_t value, std::size_t unit) { return (value + unit - 1) / unit * unit; }

/// Stiffness, damping and rest length of a group of links, in `Slab::parameters`. First come those that the whole group
/// shares, once each. The others follow by turns, a vector at a time.
struct GroupParameters {
  std::size_t first = 0;
  bool stiffness_varies = false, damping_varies = false, rest_length_varies = false;

  [[nodiscard]] std::size_t varying() const {
    return (stiffness_varies ? 1 : 0) + (damping_varies ? 1 : 0) + (rest_length_varies ? 1 : 0);
  }
};

/// Links from a tile's nodes to the nodes `span` slots further on: both ends load as whole vectors.
struct Band {
  TileMask present = 0;
  std::size_t span = 0;
  GroupParameters parameters;

  [[nodiscard]] bool is_uniform() const { return parameters.varying() == 0; }
};

/// With this factor, an instruction can address a node's entries in the window with no arithmetic of its own.
constexpr std::uint32_t end_scale = 4;

/// Links with no pattern, padded to whole vectors by links from a node to itself.
struct Pack {
  std::uint32_t first_near = 0, first_far = 0, count = 0;
  /// Each vector has one link from each of as many consecutive nodes, so only far ends are gathered.
  bool is_in_strips = false;
  GroupParameters parameters;
};

/// A band or a pack of links that have one kind of law.
struct LawGroup {
  /// Its constants. A muscle's amplitudes follow.
  enum Constant : std::uint8_t {
    stiffness,
    damping,
    rest_length,
    limit,
    beyond,
    band,
    hardening,
    break_force,
    break_extension,
    break_strain,
    amplitudes
  };

  LawKind kind;
  TileMask present = 0;  ///< of a band
  std::size_t span = 0;
  Pack pack{};  ///< its `count` is zero for a band
  /// In `Slab::parameters`, laid out as `GroupParameters` are. A bit for each constant tells which it has.
  std::size_t first_parameter = 0;
  std::uint32_t shared = 0, varying = 0;
  std::size_t first_vector = 0, first_plastic = 0;  ///< in `LinkStates`
};

/// What the links of a slab's law groups remember, by lane.
struct LinkStates {
  static constexpr std::uint32_t absent = ~std::uint32_t{0};
  struct Flags {
    std::uint8_t off = 0;  ///< a bit for each lane that is broken or has no link
    bool has_flowed = false;
  };

  std::vector<Flags> vectors;
  std::vector<std::uint32_t> links;  ///< in `LinearLinks`
  std::vector<double> plastic;       ///< only of the groups that yield
};

struct Tile {
  std::size_t slot = 0, rank = 0;  ///< of the first node
  std::size_t count = 0;
  std::size_t first_band = 0, end_band = 0, first_pack = 0, end_pack = 0;
  std::uint32_t first_law = 0, end_law = 0;
  std::size_t reach = 0;  ///< its links touch only ghosts and the slab's tiles below this number
  /// A step may add its links once the step before has passed so many tiles, counted over all slabs.
  std::size_t awaits = 0;
  TileMask outside = 0;
  std::size_t place = 0;     ///< of the first node
  bool is_gathered = false;  ///< a pack uses it, so it passes through the window
  /// Another slab or the caller uses some of its nodes, so it is integrated only when all links are done.
  bool shared = false;
};

/// Consecutive ghosts of consecutive nodes.
struct GhostRun {
  std::size_t ghost_slot = 0, owner_slot = 0, count = 0;
};

struct OutsideNode {
  std::size_t slot = 0;
  std::size_t index = 0;  ///< in the caller's list
};

struct Slab {
  std::size_t slot = 0;
  std::size_t first_tile = 0;      ///< counted over all slabs
  std::size_t longest_reach = 0;   ///< from a tile to the last that its links touch, in tiles
  std::size_t first_borrower = 0;  ///< no tile before this one touches the ghosts
  std::size_t end_shared = 0;      ///< no tile from this one on is shared
  std::vector<Tile> tiles;
  std::vector<Band> bands;
  std::vector<Pack> packs;
  std::vector<LawGroup> law_groups;
  mutable LinkStates states;
  /// Per link of the packs, `end_scale` times the lane of its end in its own tile, and the place of its other end.
  /// A strip lists only its first near end.
  std::vector<std::uint8_t> near_ends;
  std::vector<std::uint32_t> far_ends;
  std::size_t ring_size = 0;        ///< in places
  std::size_t gathered_ghosts = 0;  ///< as many as packs reach, in whole vectors
  std::vector<double> parameters;
  std::vector<GhostRun> borrowed;  ///< its ghosts
  std::vector<GhostRun> lent;      ///< other slabs' ghosts of its nodes
  std::vector<OutsideNode> outside;

  [[nodiscard]] std::size_t first_ghost() const { return slot + tiles.size() * tile_size; }
  [[nodiscard]] std::size_t window_size() const { return ring_size + gathered_ghosts; }
};

struct Layout {
  Numbering numbering;
  std::vector<Slab> slabs;
  std::size_t slot_count = 0, tile_count = 0;
  std::size_t lag = 0;  ///< the most tiles by which a step must trail the one before
};

/// `lanes` is how many doubles the kernel's vectors hold.
Layout lay_out(std::size_t node_count, const LinearLinks& links, std::span<const std::int32_t> outside,
               std::size_t lanes);

}  // namespace hooke::tiled
