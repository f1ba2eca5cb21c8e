#include "solve/integrators/tiled/tile_set.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/ranges.hpp"
#include "solve/integrators/tiled/small_vector.hpp"

namespace hooke::tiled {
namespace {

void require(bool condition, const char* what) {
  if (!condition) throw std::invalid_argument(std::string("TiledVerlet needs ") + what);
}

bool is_nonzero(double value) { return value != 0; }

const TiledProblem& checked(const TiledProblem& problem) {
  const std::size_t nodes = problem.inverse_mass.size();
  const auto dimensions = static_cast<std::size_t>(problem.dimensions);
  const auto are_nodes = [&](std::span<const std::int32_t> list) {
    return ranges::all_of(list, [&](std::size_t node) { return node < nodes; });
  };
  require(problem.dimensions >= 1 && problem.dimensions <= max_dimensions, "1 to 16 dimensions");
  require(problem.links != nullptr, "a list of links");
  require(are_nodes(problem.links->a) && are_nodes(problem.links->b) && are_nodes(problem.outside),
          "an inverse mass for every node");
  require(problem.drag.empty() || problem.drag.size() == nodes, "a drag for every node or for none");
  require(problem.radius.empty() || problem.radius.size() == nodes, "a radius for every node or for none");
  for (const TiledGround& ground : problem.grounds) {
    require(ground.point.size() == dimensions && ground.normal.size() == dimensions &&
                ranges::any_of(ground.normal, is_nonzero),
            "a point and a normal for every ground");
  }
  return problem;
}

Kernel kernel_for(const TiledProblem& problem) {
  const std::vector<Kernel> kernels = usable_kernels(problem.dimensions);
  const auto found = ranges::find_if(kernels, [&](const Kernel& kernel) {
    return problem.instruction_set.empty() || problem.instruction_set == kernel.instruction_set;
  });
  require(found != kernels.end(), "an instruction set that the processor has");
  return *found;
}

/// One for each slab, of which the first `for_any_slab` also serve the wavefront.
std::vector<Window> make_windows(const Layout& layout, int dimensions, std::size_t for_any_slab) {
  std::size_t most = 0;
  for (const Slab& slab : layout.slabs) most = std::max(most, slab.window_size());
  std::vector<Window> windows;
  for (std::size_t index = 0; index < std::max(for_any_slab, layout.slabs.size()); ++index)
    windows.emplace_back(index < for_any_slab ? most : layout.slabs[index].window_size(), dimensions);
  return windows;
}

}  // namespace

TileSet::TileSet(const TiledProblem& problem)
    : dimensions(checked(problem).dimensions),
      node_count(problem.inverse_mass.size()),
      links(*problem.links),
      has_contacts(problem.has_contacts),
      kernel(kernel_for(problem)),
      layout(lay_out(node_count, *problem.links, problem.outside, kernel.lanes)),
      store(layout.slot_count, dimensions, ranges::any_of(problem.drag, is_nonzero), !problem.grounds.empty()),
      grounds(Grounds::create(problem, layout, store.arrays())),
      contacts(grounds ? layout.tile_count : 0),
      team(std::min(problem.threads, static_cast<int>(layout.slabs.size()))),
      wavefront(kernel, layout, team, problem),
      windows(make_windows(layout, dimensions, wavefront.window_count())),
      progress(layout.slabs.size()),
      gravity(dimensions),
      wind(dimensions),
      gravity_rate(problem.weighs ? dimensions : 0),
      waves(problem.wave_count),
      wave_rates(waves.size()),
      outside_position(problem.outside.size() * dimensions),
      outside_velocity(outside_position.size()),
      outside_force(outside_position.size()) {
  for (const Slab& slab : layout.slabs) {
    for (const Tile& tile : slab.tiles) {
      copy_properties(problem, tile);
      shares_tiles = shares_tiles || tile.shared;
    }
  }
}

void TileSet::copy_properties(const TiledProblem& problem, const Tile& tile) const {
  const NodeArrays& nodes = store.arrays();
  for (std::size_t lane = 0; lane < tile.count; ++lane) {
    if ((tile.outside >> lane & 1U) != 0) continue;
    const std::size_t node = layout.numbering.node(tile.rank + lane), slot = tile.slot + lane;
    nodes.inverse_mass[slot] = problem.inverse_mass[node];
    if (nodes.drag != nullptr) nodes.drag[slot] = problem.drag[node];
    if (nodes.radius != nullptr && !problem.radius.empty()) nodes.radius[slot] = problem.radius[node];
  }
}

Sweep TileSet::sweep_of(const TiledState& state) {
  const std::size_t coordinates = node_count * dimensions;
  require(state.position.size() >= coordinates && state.velocity.size() >= coordinates &&
              state.acceleration.size() >= coordinates &&
              (state.support.empty() || state.support.size() >= coordinates) &&
              (state.pressure.empty() || state.pressure.size() >= node_count),
          "a state that covers every node");
  return {.dimensions = dimensions,
          .nodes = store.arrays(),
          .numbering = &layout.numbering,
          .grounds = grounds.get(),
          .contacts = contacts,
          .links = &links,
          .gravity = gravity,
          .wind = wind,
          .waves = waves,
          .wave_rates = wave_rates,
          .gravity_rate = gravity_rate,
          .outside_force = outside_force,
          .prefetch = node_count > cached_nodes,
          .state = state};
}

void TileSet::load_links(const double* discrete) const {
  for (const Slab& slab : layout.slabs) {
    LinkStates& states = slab.states;
    for (const LawGroup& group : slab.law_groups) {
      for (std::size_t lane = 0; lane < (group.pack.count > 0 ? group.pack.count : tile_size) && group.kind.has_state();
           ++lane) {
        const std::uint32_t link = states.links[group.first_vector * kernel.lanes + lane];
        const double state = link == LinkStates::absent ? LinearLinks::broken : discrete[links.slot(link)];
        LinkStates::Flags& flags = states.vectors[group.first_vector + lane / kernel.lanes];
        if (lane % kernel.lanes == 0) flags = {};
        if (state == LinearLinks::broken) flags.off |= 1U << lane % kernel.lanes;
        if (group.kind.yields) states.plastic[group.first_plastic + lane] = state == LinearLinks::broken ? 0 : state;
      }
    }
  }
}

void TileSet::open(const Sweep& sweep, bool is_whole) {
  team.for_each(layout.slabs.size(), [&](std::size_t slab) { kernel.open(sweep, layout.slabs[slab], is_whole); });
}

void TileSet::place_outside_nodes() {
  if (outside_position.empty()) return;
  const NodeArrays& nodes = store.arrays();
  for (const Slab& slab : layout.slabs) {
    for (const OutsideNode& node : slab.outside) {
      for (int axis = 0; axis < dimensions; ++axis) {
        nodes.position[axis][node.slot] = outside_position[node.index * dimensions + axis];
        nodes.predicted[axis][node.slot] = outside_velocity[node.index * dimensions + axis];
      }
    }
  }
}

void TileSet::take_steps(const Sweep& sweep, std::size_t steps) {
  const std::vector<Slab>& slabs = layout.slabs;
  if (sweep.first && shares_tiles) open(sweep, false);
  losses.assign(steps, {});
  if (steps > 1) return wavefront.take_steps(sweep, windows, losses);
  place_outside_nodes();
  team.for_each(slabs.size(), [&](std::size_t slab) {
    progress[slab] = {};
    kernel.sweep(sweep, slabs[slab], windows[slab], slabs[slab].tiles.size(), progress[slab]);
  });
  if (shares_tiles)
    team.for_each(slabs.size(), [&](std::size_t slab) { progress[slab].close = kernel.close(sweep, slabs[slab]); });
  for (const SlabProgress& slab : progress) slab.add_to(losses[0]);
}

}  // namespace hooke::tiled
