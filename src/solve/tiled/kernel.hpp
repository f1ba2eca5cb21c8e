#pragma once

#include <span>
#include <vector>

#include "solve/tiled/grounds.hpp"
#include "solve/tiled/layout.hpp"
#include "solve/tiled/node_arrays.hpp"
#include "solve/tiled/tiled_verlet.hpp"

namespace hooke::tiled {

/// What every slab needs to know of one step.
struct Sweep {
  int dimensions = 0;
  NodeArrays nodes{};
  const Numbering* numbering = nullptr;
  Grounds* grounds = nullptr;
  std::span<TileContact> contacts{};  ///< by tile, if there are grounds
  std::span<const double> gravity{}, wind{};
  std::span<double> outside_force{};
  bool prefetch = false;  ///< the scene is too big for the nearest caches

  TiledState state{};
  double step = 0;
  bool first = false;  ///< the nodes have yet to drift, and unless it `is_as_left` come from `state`
  bool last = false;   ///< they go back to it, and do not drift on into the next step
};

struct Losses {
  double dissipation = 0;  ///< W
  double impact = 0;       ///< J
  bool has_diverged = false;
};

/// The phases of a step. All slabs must finish one phase before any starts the next.
struct Kernel {
  /// Apart from any step: loads all the tiles.
  void (*load)(const Sweep& sweep, const Slab& slab) = nullptr;
  /// Before the first step only: loads and drifts the shared tiles.
  void (*open)(const Sweep& sweep, const Slab& slab) = nullptr;
  /// Sums the links' forces, and integrates each tile that is not shared while it is still in the cache.
  Losses (*sweep)(const Sweep& sweep, const Slab& slab, const Window& window) = nullptr;
  /// Collects the forces on the slab's nodes from their ghosts, and integrates the shared tiles.
  Losses (*close)(const Sweep& sweep, const Slab& slab) = nullptr;
  const char* instruction_set = "";
  std::size_t lanes = 1;
};

/// One for each instruction set that is compiled in and that this processor has, the best first.
std::vector<Kernel> usable_kernels(int dimensions);

}  // namespace hooke::tiled
