// Highway includes this file once for each instruction set, and `usable_kernels` picks among the results.

#include "solve/integrators/tiled/kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "solve/integrators/tiled/small_vector.hpp"

#if defined(__EMSCRIPTEN__)
// Highway 1.0 has no lanes of doubles for WebAssembly, but Clang makes them of the emulated ones.
#define HWY_COMPILE_ONLY_EMU128 1
#elif !defined(__x86_64__)
#define HWY_COMPILE_ONLY_STATIC
#endif
// Other targets add compile time and no speed, or have vectors without operators. The bit after NEON is NEON without
// AES, which only later versions of Highway name.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | (HWY_NEON << 1) | HWY_EMU128 | HWY_SCALAR))
// Only Highway's headers are used: loading its library calibrates a timer, which takes longer than a small run. So its
// assertions, which live there, are off, and the compiler's built-ins say what the processor has.
#define HWY_IS_DEBUG_BUILD 0

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solve/integrators/tiled/kernel/kernel.cpp"
#include <hwy/foreach_target.h>
// These must come after foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hooke::tiled::HWY_NAMESPACE {
namespace {

// Each of these builds on those before it.
// clang-format off
#include "solve/integrators/tiled/kernel/lanes.inc"
#include "model/elements/linear_law.inc"
#include "solve/integrators/tiled/kernel/prefetch.inc"
#include "solve/integrators/tiled/kernel/law.inc"
#include "solve/integrators/tiled/kernel/bands.inc"
#include "solve/integrators/tiled/kernel/window.inc"
#include "solve/integrators/tiled/kernel/packs.inc"
#include "solve/integrators/tiled/kernel/law_groups.inc"
#include "solve/integrators/tiled/kernel/nodes.inc"
#include "solve/integrators/tiled/kernel/state.inc"
#include "solve/integrators/tiled/kernel/stages.inc"
// clang-format on

template <int Dimensions>
void add_link_forces(const Sweep& sweep, const Slab& slab, const Window& window, const Tile& tile, Losses& losses) {
  Prefetcher<Dimensions> prefetcher(sweep, slab, tile);
  Doubles power = zero();
  if (tile.end_band > tile.first_band) add_bands<Dimensions>(sweep, slab, tile, prefetcher, power);
  for (std::size_t index = tile.first_pack; index < tile.end_pack; ++index) {
    const Pack& pack = slab.packs[index];
    (pack.is_in_strips ? add_pack<Dimensions, true> : add_pack<Dimensions, false>)(sweep, slab, window, tile, pack,
                                                                                   prefetcher, power);
  }
  if (tile.end_law > tile.first_law) add_law_groups<Dimensions>(sweep, slab, window, tile, prefetcher, losses);
  prefetcher.fetch_the_rest();
  losses.dissipation += sum_of(power);
}

template <int Dimensions>
void start_tile(const Sweep& sweep, const Tile& tile) {
  if (sweep.stage != nullptr) return form_stage<Dimensions>(sweep, *sweep.stage, tile);
  if (!sweep.state.is_as_left) load_tile<Dimensions>(sweep, tile);
  if (sweep.grounds != nullptr)
    contact_of(sweep, tile) = {.is_supported = !sweep.state.is_as_left || contact_of(sweep, tile).is_supported};
  drift<Dimensions>(sweep, tile);
}

/// Ends this step for a tile whose forces are complete, and begins the next.
template <int Dimensions>
void finish_tile(const Sweep& sweep, const Tile& tile, Losses& losses) {
  if (sweep.nodes.drag != nullptr) losses.dissipation += add_drag<Dimensions>(sweep, tile);
  if (!sweep.gravity_rate.empty()) losses.supply += gravity_power(sweep, tile);
  if (sweep.stage != nullptr) return finish_stage<Dimensions>(sweep, tile);
  if (sweep.grounds == nullptr && !sweep.last) return integrate<Dimensions, true, true>(sweep, tile);
  integrate<Dimensions, true, false>(sweep, tile);
  if (sweep.last && (sweep.grounds == nullptr ||
                     std::exchange(contact_of(sweep, tile).is_supported, touched_nodes(sweep, tile) != 0)))
    clear_support(sweep, tile);
  if (touched_nodes(sweep, tile) != 0) {
    TileContact& contact = contact_of(sweep, tile);
    sweep.grounds->kick(tile, sweep.step, contact, sweep.last ? &sweep.state : nullptr);
    losses.impact += contact.loss;
  }
  if (sweep.last) {
    if (sweep.state.is_written) store_tile<Dimensions>(sweep, tile);
    losses.has_diverged |= !is_finite<Dimensions>(sweep, tile);
  } else {
    drift<Dimensions>(sweep, tile);
  }
}

void refresh_ghosts(const Sweep& sweep, const Slab& slab) {
  const NodeArrays& nodes = sweep.nodes;
  for (const GhostRun& run : slab.borrowed) {
    for (int axis = 0; axis < sweep.dimensions; ++axis) {
      std::copy_n(nodes.position[axis] + run.owner_slot, run.count, nodes.position[axis] + run.ghost_slot);
      std::copy_n(nodes.predicted[axis] + run.owner_slot, run.count, nodes.predicted[axis] + run.ghost_slot);
      std::fill_n(nodes.force[axis] + run.ghost_slot, run.count, 0.0);
    }
  }
}

void collect_ghost_forces(const Sweep& sweep, const Slab& slab) {
  for (const GhostRun& run : slab.lent) {
    for (int axis = 0; axis < sweep.dimensions; ++axis) {
      double* owner = sweep.nodes.force[axis] + run.owner_slot;
      const double* ghost = sweep.nodes.force[axis] + run.ghost_slot;
      std::size_t index = 0;
      for (; index + lanes <= run.count; index += lanes)
        store(load(owner + index) + load(ghost + index), owner + index);
      for (; index < run.count; ++index) owner[index] += ghost[index];
    }
  }
}

template <int Dimensions>
void load_slab(const Sweep& sweep, const Slab& slab) {
  for (const Tile& tile : slab.tiles) load_tile<Dimensions>(sweep, tile);
}

template <int Dimensions>
void store_slab(const Sweep& sweep, const Slab& slab) {
  for (const Tile& tile : slab.tiles) store_tile<Dimensions>(sweep, tile);
}

template <int Dimensions>
void open_slab(const Sweep& sweep, const Slab& slab, bool is_whole) {
  for (const Tile& tile : std::span(slab.tiles).first(is_whole ? slab.tiles.size() : slab.end_shared)) {
    if (tile.shared || is_whole) start_tile<Dimensions>(sweep, tile);
  }
}

template <int Dimensions>
void sweep_slab(const Sweep& sweep, const Slab& slab, const Window& window, std::size_t end, SlabProgress& progress) {
  Losses losses = std::move(progress.sweep);
  std::size_t reached = progress.reached;
  for (std::size_t index = progress.swept; index < end; ++index) {
    const Tile& tile = slab.tiles[index];
    if (index == slab.first_borrower) {
      refresh_ghosts(sweep, slab);
      enter_window<Dimensions>(sweep, window, slab.first_ghost(), slab.ring_size, slab.gathered_ghosts);
    }
    // Starting just ahead of the links makes a single step one pass over memory.
    for (; reached < tile.reach; ++reached) {
      const Tile& front = slab.tiles[reached];
      if (sweep.first && !front.shared) start_tile<Dimensions>(sweep, front);
      if (front.is_gathered) enter_window<Dimensions>(sweep, window, front.slot, front.place, tile_size);
    }
    add_link_forces<Dimensions>(sweep, slab, window, tile, losses);
    if (tile.is_gathered) leave_window<Dimensions>(sweep, window, tile.slot, tile.place, tile_size);
    if (!tile.shared) finish_tile<Dimensions>(sweep, tile, losses);
  }
  if (end == slab.tiles.size())
    leave_window<Dimensions>(sweep, window, slab.first_ghost(), slab.ring_size, slab.gathered_ghosts);
  progress.swept = end;
  progress.reached = reached;
  progress.sweep = std::move(losses);
}

template <int Dimensions>
Losses close_slab(const Sweep& sweep, const Slab& slab) {
  collect_ghost_forces(sweep, slab);
  for (const OutsideNode& node : slab.outside) {
    for (int axis = 0; axis < sweep.dimensions; ++axis) {
      sweep.outside_force[node.index * sweep.dimensions + axis] = sweep.nodes.force[axis][node.slot];
    }
  }
  Losses losses;
  for (const Tile& tile : std::span(slab.tiles).first(slab.end_shared)) {
    if (tile.shared) finish_tile<Dimensions>(sweep, tile, losses);
  }
  return losses;
}

template <int Dimensions>
Kernel kernel_for() {
  return {load_slab<Dimensions>,  store_slab<Dimensions>,   open_slab<Dimensions>,       sweep_slab<Dimensions>,
          close_slab<Dimensions>, store_stages<Dimensions>, hwy::TargetName(HWY_TARGET), lanes};
}

Kernel target_kernel(int dimensions) {
  switch (dimensions) {
    case 1: return kernel_for<1>();
    case 2: return kernel_for<2>();
    case 3: return kernel_for<3>();
    default: return kernel_for<any_dimensions>();
  }
}

}  // namespace
}  // namespace hooke::tiled::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hooke::tiled {

std::vector<Kernel> usable_kernels(int dimensions) {
  std::vector<Kernel> kernels;
#if (HWY_TARGETS & HWY_AVX3) && HWY_STATIC_TARGET != HWY_AVX3
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw"))
    kernels.push_back(N_AVX3::target_kernel(dimensions));
#endif
#if (HWY_TARGETS & HWY_AVX2) && HWY_STATIC_TARGET != HWY_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
    kernels.push_back(N_AVX2::target_kernel(dimensions));
#endif
  kernels.push_back(HWY_STATIC_DISPATCH(target_kernel)(dimensions));
  return kernels;
}

}  // namespace hooke::tiled
#endif
