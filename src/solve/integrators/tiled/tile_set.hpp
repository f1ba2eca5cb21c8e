#pragma once

#include <memory>
#include <vector>

#include "base/thread_team.hpp"
#include "solve/integrators/tiled/kernel.hpp"
#include "solve/integrators/tiled/wavefront.hpp"

namespace hooke::tiled {

/// A problem's nodes and links as the kernel has them, with the threads that sweep them.
struct TileSet {
  /// Throws `std::invalid_argument`.
  explicit TileSet(const TiledProblem& problem);

  [[nodiscard]] Sweep sweep_of(const TiledState& state);
  void load_links(const double* discrete) const;
  /// Loads and drifts the shared tiles, or all of them.
  void open(const Sweep& sweep, bool is_whole);
  /// Takes one step, or several that the surroundings do not affect, and leaves what each has lost in `losses`.
  void take_steps(const Sweep& sweep, std::size_t steps);

  int dimensions;
  std::size_t node_count;
  const LinearLinks& links;
  bool has_contacts;
  Kernel kernel;
  Layout layout;
  NodeStore store;
  std::unique_ptr<Grounds> grounds;
  std::vector<TileContact> contacts;
  ThreadTeam team;
  Wavefront wavefront;
  std::vector<Window> windows;
  std::vector<SlabProgress> progress;  ///< by slab
  std::vector<Losses> losses;          ///< by step
  std::vector<double> gravity, wind, gravity_rate, waves, wave_rates, outside_position, outside_velocity, outside_force;
  bool shares_tiles = false;

 private:
  void copy_properties(const TiledProblem& problem, const Tile& tile) const;
  void place_outside_nodes();
};

}  // namespace hooke::tiled
