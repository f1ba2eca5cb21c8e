#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "solve/integrators/tiled/layout.hpp"
#include "solve/integrators/tiled/node_arrays.hpp"
#include "solve/integrators/tiled/tiled_verlet.hpp"

namespace hooke::tiled {

/// How one tile stands with the grounds, from a drift to the kick that follows.
struct TileContact {
  double clearance = 0;      ///< no moving node is nearer to a ground than this
  TileMask touched = 0;      ///< the nodes that the grounds drift and kick, in place of the kernel
  double loss = 0;           ///< J, in this step
  bool is_supported = true;  ///< the caller's arrays may hold some force of the grounds on it
};

/// Drifts and kicks the nodes that meet a ground. Different tiles may be handled by different threads at once.
class Grounds {
 public:
  /// The half-space normal·x ≥ level, with a normal of unit length.
  struct Surface {
    std::vector<double> normal;
    double level = 0;
  };

  /// Null if the problem has no grounds.
  static std::unique_ptr<Grounds> create(const TiledProblem& problem, const Layout& layout, const NodeArrays& nodes);

  Grounds() = default;
  Grounds(const Grounds&) = delete;
  Grounds& operator=(const Grounds&) = delete;
  virtual ~Grounds() = default;

  [[nodiscard]] virtual std::span<const Surface> surfaces() const = 0;

  /// Drifts those of the `near` nodes that meet a ground in this step, and leaves the others as they are.
  virtual void drift(const Tile& tile, TileMask near, double step, TileContact& contact) = 0;

  /// Kicks the touched nodes, given their new accelerations. If there is a `report`, writes their support to it.
  virtual void kick(const Tile& tile, double step, TileContact& contact, const TiledState* report) = 0;
};

}  // namespace hooke::tiled
