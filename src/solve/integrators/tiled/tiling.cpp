#include "solve/integrators/tiled/tiling.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/ranges.hpp"
#include "contact/particles/joins.hpp"
#include "solve/integrators/tiled/aligned_array.hpp"

namespace hooke {
namespace {

void leave_out_touched(const Model& model, std::vector<std::uint8_t>& is_tiled) {
  std::vector<int> coordinates;
  for (std::size_t batch = 1; batch < model.batches.size(); ++batch) {
    for (int element = 0; element < model.batches[batch]->size(); ++element) {
      model.batches[batch]->touched(element, coordinates);
      for (const int coordinate : coordinates)
        if (!model.dofs.is_angle(coordinate)) is_tiled[model.dofs.node_of(coordinate)] = 0;
    }
  }
  for (const Formula& formula : model.formulas)
    for (const Probe& probe : formula.probes)
      if (probe.node >= 0) is_tiled[probe.node] = 0;
  for (const auto& gauge : model.gauges)
    for (const int coordinate : gauge->coordinates) is_tiled[model.dofs.node_of(coordinate)] = 0;
  for (const Surfaces::Link& link : model.surfaces.links) is_tiled[link.a.node] = is_tiled[link.b.node] = 0;
}

/// The tiles know one material, and rigid surfaces only. Solids and terrain are for a large generator's particles.
void leave_out_other_surfaces(const Model& model, std::span<const Output> outputs,
                              std::vector<std::uint8_t>& is_tiled) {
  constexpr int most_bodies = 256;
  const Surfaces& surfaces = model.surfaces;
  if (!ContactSystem::are_possible(model)) return;
  const bool has_ground = !surfaces.half_spaces.empty() || !surfaces.terrains.empty();
  const auto leave_out = [&](const auto& is_left_out) {
    for (int node = 0; node < model.node_count(); ++node)
      if (const Node& own = model.nodes[node];
          is_tiled[node] != 0 && own.has_mass() && (has_ground || own.is_solid) && is_left_out(own, node))
        is_tiled[node] = 0;
  };
  const bool may_collide = model.is_tuned && (model.dimensions == 2 || model.dimensions == 3);
  leave_out([&](const Node& own, int node) {
    if (!own.is_solid && surfaces.terrains.empty()) return false;
    return !may_collide || (own.is_solid && own.radius == 0) ||
           !model.directory[model.directory.part_of(node)].is_large();
  });
  std::vector<int> counts(surfaces.materials.size());
  for (int node = 0; node < model.node_count(); ++node)
    if (const Node& own = model.nodes[node]; own.has_mass() && (has_ground || own.is_solid))
      counts[own.material] += is_tiled[node];
  const auto commonest = ranges::max_element(counts) - counts.begin();
  const auto gives = [&](const auto& surface) { return surfaces.materials[surface.material].stiffness > 0; };
  const bool is_general = surfaces.materials[commonest].stiffness > 0 || ranges::any_of(surfaces.half_spaces, gives) ||
                          ranges::any_of(surfaces.terrains, gives) || model.tells_grounds_apart(outputs);
  leave_out([&](const Node& own, int /*node*/) { return is_general || own.material != commonest; });
  if (!has_particle_contacts(model, is_tiled)) return;
  particles::unmark_overlapping(model, is_tiled);
  int bodies = 0;
  for (int node = 0; node < model.node_count(); ++node)
    bodies += model.nodes[node].is_solid && is_tiled[node] == 0 ? 1 : 0;
  // Nor do the particles meet solid links, or add to a body's count of impacts.
  const auto counts_impacts = [&](const Output& output) {
    return output.uses([&](const Output& input) {
      return input.probe.kind == Probe::Kind::impulse && model.nodes[input.probe.node].is_solid;
    });
  };
  if (bodies > most_bodies || !surfaces.links.empty() || ranges::any_of(outputs, counts_impacts) ||
      model.nodes.any([&](const Node& node) { return node.is_solid && gives(node); }))
    leave_out([](const Node& own, int /*node*/) { return own.is_solid; });
}

}  // namespace

std::vector<std::uint8_t> find_tiled_nodes(const Model& model, std::span<const Output> outputs) {
  constexpr int fewest_links = 32;
  if (!model.linear->links().has_laws() && (model.linear->size() < fewest_links || model.tells_grounds_apart(outputs)))
    return {};
  std::vector<std::uint8_t> is_tiled(model.nodes.size());
  for (int index = 0; index < model.node_count(); ++index) {
    const Node& node = model.nodes[index];
    const auto first = model.is_free.begin() + model.dofs.first_of(index);
    const bool is_partly_locked = node.has_mass() && std::count(first, first + model.dimensions, 0) > 0;
    is_tiled[index] = node.angle < 0 && !node.is_driven && !is_partly_locked ? 1 : 0;
  }
  leave_out_touched(model, is_tiled);
  // The tiles keep no count of impacts.
  for (const Output& output : outputs)
    for (const Output& input : output.formula ? std::span(output.formula->inputs) : std::span(&output, 1))
      if (input.probe.kind == Probe::Kind::impulse) is_tiled[input.probe.node] = 0;
  leave_out_other_surfaces(model, outputs, is_tiled);
  return is_tiled;
}

bool fits_tiles_whole(const Model& model) {
  if (!model.is_large() || model.batches.size() > 1 || !model.starting_internals.empty() ||
      ContactSystem::are_possible(model))
    return false;
  const std::vector<std::uint8_t> is_tiled = find_tiled_nodes(model);
  return !is_tiled.empty() && !ranges::contains(is_tiled, 0);
}

bool has_particle_contacts(const Model& model, const std::vector<std::uint8_t>& is_tiled) {
  if (!ContactSystem::are_possible(model)) return false;
  for (int node = 0; node < std::ssize(is_tiled); ++node)
    if (const Node& own = model.nodes[node];
        is_tiled[node] != 0 && own.has_mass() && (own.is_solid || !model.surfaces.terrains.empty()))
      return true;
  return false;
}

std::optional<ContactSystem::Overlap> lift_tiled_nodes(const Model& model, const std::vector<std::uint8_t>& is_tiled,
                                                       double* position) {
  constexpr int most_rounds = 1000;
  const std::vector<Surfaces::HalfSpace>& grounds = model.surfaces.half_spaces;
  std::optional<ContactSystem::Overlap> deepest;
  std::vector<double> lifts(grounds.size());
  for (int node = 0; node < std::ssize(is_tiled) && !grounds.empty(); ++node) {
    if (is_tiled[node] == 0 || !model.nodes[node].has_mass()) continue;
    double* place = position + model.dofs.first_of(node);
    const auto depth_in = [&](const Surfaces::HalfSpace& ground) {
      double depth = model.nodes[node].radius;
      for (int axis = 0; axis < model.dimensions; ++axis)
        depth -= (place[axis] - ground.point[axis]) * ground.normal[axis];
      return depth;
    };
    bool is_moving = false;
    for (const Surfaces::HalfSpace& ground : grounds) {
      const double depth = depth_in(ground);
      is_moving |= depth > tolerance::contact_gap * model.size;
      if (depth > (deepest ? deepest->depth : 0))
        deepest = {{}, depth, true, {model.directory.part_of(node), 0}, ground.owner};
    }
    // Hildreth's method: in a corner, a ground takes back the lift that another has made needless.
    ranges::fill(lifts, 0.0);
    for (int round = 0; round < most_rounds && std::exchange(is_moving, false); ++round) {
      for (std::size_t index = 0; index < grounds.size(); ++index) {
        const double more = std::max(depth_in(grounds[index]), -lifts[index]);
        lifts[index] += more;
        for (int axis = 0; axis < model.dimensions; ++axis) place[axis] += more * grounds[index].normal[axis];
        is_moving |= std::abs(more) > tolerance::exact_solve * model.size;
      }
    }
  }
  return deepest;
}

std::unique_ptr<TiledVerlet> make_tiles(const Model& model, const std::vector<std::uint8_t>& is_tiled,
                                        const std::vector<std::int32_t>& outside, int threads, bool keeps_ledger,
                                        bool has_stages) {
  const auto per_node = [&](double Node::*property) {
    std::vector<double> values;
    if (model.nodes.any([&](const Node& node) { return node.*property > 0; }))
      for (int node = 0; node < model.node_count(); ++node) values.push_back(model.nodes[node].*property);
    return values;
  };
  const std::vector<double> drag = per_node(&Node::drag), radius = per_node(&Node::radius);
  std::vector<double> inverse_mass(model.nodes.size());
  int material = 0;
  for (int node = 0; node < model.node_count(); ++node) {
    if (!model.nodes[node].has_mass() || is_tiled[node] == 0) continue;
    inverse_mass[node] = 1 / model.mass_of(node);
    material = model.nodes[node].material;
  }
  TiledProblem problem{model.dimensions, &model.linear->links(), inverse_mass, outside, drag, radius, {}, threads};
  problem.is_steady = model.gravity.is_constant() && model.wind.is_constant();
  problem.wave_count = model.linear->waves().size();
  problem.has_contacts = has_particle_contacts(model, is_tiled);
  problem.has_stages = has_stages;
  problem.weighs = keeps_ledger && !model.gravity.is_constant();
  for (const Surfaces::HalfSpace& ground : model.surfaces.half_spaces) {
    if (problem.has_contacts) break;
    const Material pair = model.surfaces.materials[ground.material].with(model.surfaces.materials[material]);
    problem.grounds.push_back({ground.point, ground.normal, pair.friction, pair.static_friction, pair.restitution});
  }
  auto tiles = std::make_unique<TiledVerlet>(problem);
  inverse_mass = std::vector<double>();
  if (constexpr int many_nodes = 100'000; model.node_count() >= many_nodes) tiled::release_free_pages();
  return tiles;
}

}  // namespace hooke
