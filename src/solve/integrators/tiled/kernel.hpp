#pragma once

#include <span>
#include <vector>

#include "solve/integrators/tiled/grounds.hpp"
#include "solve/integrators/tiled/layout.hpp"
#include "solve/integrators/tiled/node_arrays.hpp"
#include "solve/integrators/tiled/tiled_verlet.hpp"

namespace hooke::tiled {

/// About as many as a second-level cache holds.
constexpr std::size_t cached_nodes = 8192;

/// A stage of a Runge-Kutta method, in terms of the earlier stages' accelerations. The start's velocity is in
/// `NodeArrays::velocity`.
///
///     x = x₀ + drift·v₀ + Σ position_weight·a          w = v₀ + Σ velocity_weight·a
struct Stage {
  struct Term {
    Columns acceleration;
    double position_weight, velocity_weight;
  };
  Columns start{};
  double drift = 0;
  std::vector<Term> terms{};
  bool is_increment = false;  ///< it leaves out x₀, and v₀ from w
  Columns result{};           ///< receives the accelerations
  TiledState sum{};           ///< or else this receives x and w
};

/// What every slab needs to know of one step.
struct Sweep {
  int dimensions = 0;
  NodeArrays nodes{};
  const Numbering* numbering = nullptr;
  Grounds* grounds = nullptr;
  std::span<TileContact> contacts{};  ///< by tile, if there are grounds
  const LinearLinks* links = nullptr;
  std::span<const double> gravity{}, wind{}, waves{}, wave_rates{};
  std::span<const double> gravity_rate{};  ///< empty unless its work is wanted
  std::span<double> outside_force{};
  bool prefetch = false;  ///< the nodes will not be in the nearest caches

  TiledState state{};
  /// If there is one, it takes the place of the drift and the kick. Unless it is the last, the next follows it in
  /// memory.
  const Stage* stage = nullptr;
  double step = 0;
  bool first = false;  ///< the nodes have yet to drift, and unless it `is_as_left` come from `state`
  bool last = false;   ///< they go back to it, and do not drift on into the next step
};

struct Losses {
  double dissipation = 0, supply = 0;  ///< W
  double impact = 0, in_links = 0;     ///< J
  bool has_diverged = false;
  std::vector<LinkEvent> events{};

  void add(const Losses& more) {
    dissipation += more.dissipation;
    supply += more.supply;
    impact += more.impact;
    in_links += more.in_links;
    events.insert(events.end(), more.events.begin(), more.events.end());
    has_diverged |= more.has_diverged;
  }
};

/// How far a step has come in a slab.
struct SlabProgress {
  std::size_t swept = 0;    ///< tiles whose links are done
  std::size_t reached = 0;  ///< tiles that are ready for links to touch them
  Losses sweep, close;

  /// The slabs' are added in order, so that the sums do not depend on which thread took which slab, or when.
  void add_to(Losses& total) const {
    total.add(sweep);
    total.add(close);
  }
};

/// The phases of a step. All slabs are opened before any is swept. A slab is closed when those before it are swept, and
/// its own shared tiles are.
struct Kernel {
  /// Apart from any step: loads all the tiles.
  void (*load)(const Sweep& sweep, const Slab& slab) = nullptr;
  /// Likewise stores them.
  void (*store)(const Sweep& sweep, const Slab& slab) = nullptr;
  /// Before the first step only: loads and drifts the shared tiles, or all of them.
  void (*open)(const Sweep& sweep, const Slab& slab, bool is_whole) = nullptr;
  /// Goes on up to tile `end`. Sums the links' forces, and integrates each tile that is not shared while it is still in
  /// the cache.
  void (*sweep)(const Sweep& sweep, const Slab& slab, const Window& window, std::size_t end,
                SlabProgress& progress) = nullptr;
  /// Collects the forces on the slab's nodes from their ghosts, and integrates the shared tiles.
  Losses (*close)(const Sweep& sweep, const Slab& slab) = nullptr;
  /// Writes each one's `sum`.
  void (*store_stages)(const Sweep& sweep, const Slab& slab, std::span<const Stage> stages) = nullptr;
  const char* instruction_set = "";
  std::size_t lanes = 1;
};

/// One for each instruction set that is compiled in and that this processor has, the best first.
std::vector<Kernel> usable_kernels(int dimensions);

}  // namespace hooke::tiled
