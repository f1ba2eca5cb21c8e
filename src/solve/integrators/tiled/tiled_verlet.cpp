#include "solve/integrators/tiled/tiled_verlet.hpp"

#include <stdexcept>

#include "base/ranges.hpp"
#include "solve/integrators/tiled/tile_set.hpp"

namespace hooke {

TiledVerlet::TiledVerlet(const TiledProblem& problem) : tiles_(std::make_unique<tiled::TileSet>(problem)) {}

TiledVerlet::~TiledVerlet() = default;

void TiledVerlet::load(const TiledState& state) {
  tiled::TileSet& self = *tiles_;
  const tiled::Sweep sweep = self.sweep_of(state);
  for (const tiled::Slab& slab : self.layout.slabs) self.kernel.load(sweep, slab);
  self.load_links(state.discrete);
  ranges::fill(self.contacts, tiled::TileContact{});
}

void TiledVerlet::store(const TiledState& state) {
  const tiled::Sweep sweep = tiles_->sweep_of(state);
  for (const tiled::Slab& slab : tiles_->layout.slabs) tiles_->kernel.store(sweep, slab);
}

bool TiledVerlet::advance(const TiledState& state, std::int64_t steps, double step, TiledSurroundings& surroundings) {
  tiled::TileSet& self = *tiles_;
  tiled::Sweep sweep = self.sweep_of(state);
  if (steps > 0 && !(step > 0)) throw std::invalid_argument("TiledVerlet needs a positive step");
  sweep.step = step;
  const TiledSurroundings::Ahead ahead{
      self.outside_position, self.outside_velocity, self.gravity, self.wind, self.gravity_rate, self.waves,
      self.wave_rates};
  if (!state.is_as_left) self.load_links(state.discrete);
  bool is_finite = true;
  for (std::int64_t number = 0; number < steps;) {
    const std::size_t together = self.wavefront.steps_together(steps - number);
    sweep.first = number == 0;
    sweep.last = number + static_cast<std::int64_t>(together) == steps;
    for (std::size_t taken = 0; taken < together; ++taken, ++number) {
      surroundings.begin_step(number, ahead);
      if (self.has_contacts) {
        if (sweep.first) self.open(sweep, true);
        sweep.first = false;
        surroundings.correct_drift(number, sweep.nodes, ahead);
      }
      if (taken == 0) self.take_steps(sweep, together);
      tiled::Losses& lost = self.losses[taken];
      is_finite = !lost.has_diverged;
      ranges::sort(lost.events);
      surroundings.end_step(
          number, {self.outside_force, lost.dissipation, lost.impact, lost.in_links, lost.supply, lost.events});
    }
  }
  return is_finite;
}

std::vector<std::int32_t> TiledVerlet::nodes_by_slot() const {
  const tiled::Layout& layout = tiles_->layout;
  std::vector<std::int32_t> nodes(layout.slot_count, -1);
  for (const tiled::Slab& slab : layout.slabs)
    for (const tiled::Tile& tile : slab.tiles)
      for (std::size_t lane = 0; lane < tile.count; ++lane)
        if (tiles_->store.arrays().inverse_mass[tile.slot + lane] > 0)
          nodes[tile.slot + lane] = static_cast<std::int32_t>(layout.numbering.node(tile.rank + lane));
  return nodes;
}

ThreadTeam& TiledVerlet::team() { return tiles_->team; }

int TiledVerlet::steps_per_pass() const { return static_cast<int>(tiles_->wavefront.depth()); }

int TiledVerlet::threads() const { return tiles_->team.size(); }

std::string TiledVerlet::simd() const { return tiles_->kernel.instruction_set; }

std::vector<std::string> TiledVerlet::instruction_sets() {
  std::vector<std::string> names;
  for (const tiled::Kernel& kernel : tiled::usable_kernels(1)) names.emplace_back(kernel.instruction_set);
  return names;
}

}  // namespace hooke
