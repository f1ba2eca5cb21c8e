#include "contact/particles/particle_contacts.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/disjoint_sets.hpp"
#include "collision/encounter.hpp"
#include "model/rotations.hpp"

namespace hooke::particles {
namespace {

constexpr std::size_t block_size = Neighbours::block_size, blocks_in_a_task = 32;
/// In `places_`, of a particle that is coupled.
constexpr std::int32_t unplaced = 1 << 30;

/// A wider skin lists more pairs, and a narrower one lists them more often.
double list_skin(const Model& model, const std::vector<std::int32_t>& nodes) {
  const LinearLinks& links = model.linear->links();
  double radius = 0, length = 0;
  for (const std::int32_t node : nodes) radius = std::max(radius, node >= 0 ? model.nodes[node].radius : 0);
  const auto drawn = [&](int node) {
    return point_at(&model.start->position[model.dofs.first_of(node)], model.dimensions);
  };
  for (std::size_t link = 0; link < links.size(); ++link) length += norm(drawn(links.a[link]) - drawn(links.b[link]));
  return std::max({radius, 0.5 * length / static_cast<double>(links.size()), 1e-6 * model.size});
}

Xyz<> up_in(const Model& model) {
  const Xyz<> up = direction_of(-point_at(model.starting_gravity.data(), model.dimensions));
  return up != Xyz<>{} ? up : unit_xyz(model.dimensions - 1);
}

enum class Partner : std::uint8_t { particle, body, half_space, terrain };

std::uint64_t key_of(std::uint64_t slot, Partner kind, std::uint64_t number) {
  return slot << 34U | static_cast<std::uint64_t>(kind) << 32U | number;
}

Particle particle_in(const Arrays& arrays, std::size_t slot) {
  const Xyz<> velocity = arrays.read(arrays.velocity, slot);
  return {slot, arrays.inverse_mass[slot], velocity, arrays.read(arrays.predicted, slot) - velocity};
}

}  // namespace

ParticleContacts::ParticleContacts(const Model& model, std::vector<std::int32_t> nodes, ThreadTeam& team)
    : model_(model),
      team_(team),
      nodes_(std::move(nodes)),
      slots_(model.nodes.size(), -1),
      skin_(1e-9 * model.size),
      up_(up_in(model)),
      joins_(model),
      neighbours_(nodes_.size(), list_skin(model, nodes_)),
      terrain_(model),
      near_terrain_(neighbours_.blocks.size()),
      shares_((neighbours_.blocks.size() + blocks_in_a_task - 1) / blocks_in_a_task),
      places_(nodes_.size(), -1) {
  for (std::size_t slot = 0; slot < nodes_.size(); ++slot) {
    if (nodes_[slot] < 0) continue;
    const Node& node = model.nodes[nodes_[slot]];
    slots_[nodes_[slot]] = static_cast<std::int32_t>(slot);
    neighbours_.add(slot, node.radius, node.is_solid);
    material_ = node.material;
  }
  for (const Material& other : model.surfaces.materials)
    materials_.push_back(other.with(model.surfaces.materials[material_]));
  for (int node = 0; node < model.node_count(); ++node) {
    if (!model.nodes[node].is_solid || !model.nodes[node].has_mass() || slots_[node] >= 0) continue;
    bodies_.push_back({node, FacetSet(model, node), model.reach_of(node)});
    for (const IndexRange coordinates : {model.dofs.position_of(node), model.angles_of(node)})
      for (const int coordinate : coordinates) pushes_.push_back({coordinate});
  }
}

std::vector<double> ParticleContacts::save() const {
  std::vector<double> saved{last_step_};
  for (const Push& push : pushes_) saved.push_back(push.lasting_force);
  for (const auto& [key, impulse] : remembered_)
    saved.insert(saved.end(), {static_cast<double>(key >> 32U), static_cast<double>(key & 0xFFFF'FFFFU), impulse.x,
                               impulse.y, impulse.z});
  return saved;
}

void ParticleContacts::load(std::span<const double> saved) {
  if (saved.size() <= pushes_.size()) return;
  last_step_ = saved[0];
  for (std::size_t i = 0; i < pushes_.size(); ++i) pushes_[i].lasting_force = saved[1 + i];
  const auto half_at = [&](std::size_t i) { return static_cast<std::uint64_t>(std::clamp(saved[i], 0.0, 0x1p32 - 1)); };
  for (std::size_t i = 1 + pushes_.size(); i + 5 <= saved.size(); i += 5)
    remembered_.push_back({half_at(i) << 32U | half_at(i + 1), xyz_of(&saved[i + 2])});
}

void ParticleContacts::write_normal_forces(std::span<double> forces) const {
  for (std::size_t i = 0; i < coupled_.bodies.size(); ++i)
    forces[bodies_[i].node] = coupled_.bodies[i].impulse / last_step_;
}

void ParticleContacts::release(std::size_t link) {
  const LinearLinks& links = model_.linear->links();
  if (const int slot = slots_[links.a[link]]; slot >= 0 && joins_.are_joined(links.a[link], links.b[link], nullptr))
    neighbours_.blocks[slot / block_size].listed_at = -1;
}

template <class Visit>
void ParticleContacts::for_each_block(const Visit& visit) {
  team_.for_each(shares_.size(), [&](std::size_t task) {
    const std::size_t end = std::min((task + 1) * blocks_in_a_task, neighbours_.blocks.size());
    for (std::size_t block = task * blocks_in_a_task; block < end; ++block)
      if (neighbours_.blocks[block].present != 0) visit(block, shares_[task]);
  });
}

void ParticleContacts::read_bodies(const EvalContext<double>& now, const std::function<double(int)>& drift_velocity,
                                   double step) {
  coupled_.bodies.clear();
  for (const Push* push = pushes_.data(); SolidBody & solid : bodies_) {
    const int first = model_.dofs.first_of(solid.node), angle = model_.nodes[solid.node].angle;
    const auto inverse = [&](int coordinate) { return model_.is_free[coordinate] != 0 ? 1 / now.mass[coordinate] : 0; };
    solid.centre = point_at(now.position + first, now.dimensions);
    solid.orientation = orientation_of(now, angle);
    if (now.dimensions == 3 && angle >= 0) solid.principal = principal_orientation(now, angle);
    Body body;
    Xyz<> lent{}, lent_spin{};  // by the lasting force, over the two half steps
    for (int axis = 0; axis < now.dimensions; ++axis, ++push) {
      body.inverse_mass[axis] = inverse(first + axis);
      body.velocity[axis] = drift_velocity(first + axis);
      lent[axis] = (last_step_ + step) / 2 * push->lasting_force * body.inverse_mass[axis];
      body.lead[axis] = now.velocity[first + axis] - body.velocity[axis] - lent[axis] / 2;
    }
    for (const int coordinate : model_.angles_of(solid.node)) {
      const Xyz<> axis = solid.principal * unit_xyz(now.dimensions == 3 ? coordinate - angle : 2);
      body.spin = body.spin + drift_velocity(coordinate) * axis;
      lent_spin = lent_spin + ((last_step_ + step) / 2 * push++->lasting_force * inverse(coordinate)) * axis;
      for (int row = 0; row < 3; ++row)
        body.inverse_inertia.columns[row] =
            body.inverse_inertia.columns[row] + (inverse(coordinate) * axis[row]) * axis;
    }
    solid.drifting = body;
    body.velocity = body.velocity - lent;
    body.spin = body.spin - lent_spin;
    coupled_.bodies.push_back(solid.before = body);
  }
}

void ParticleContacts::write_bodies(const EvalContext<double>& now, double step) {
  Push* push = pushes_.data();
  const auto write = [&](double change, double gain, double lasting) {
    *push = {push->coordinate, change, now.mass[push->coordinate] * gain / step, lasting / step};
    ++push;
  };
  for (const Body* body = coupled_.bodies.data(); const SolidBody& solid : bodies_) {
    for (int axis = 0; axis < now.dimensions; ++axis)
      write(body->velocity[axis] - solid.drifting.velocity[axis], body->velocity[axis] - solid.before.velocity[axis],
            body->lasting_impulse[axis]);
    for (const int coordinate : model_.angles_of(solid.node)) {
      const Xyz<> axis =
          solid.principal * unit_xyz(now.dimensions == 3 ? coordinate - model_.nodes[solid.node].angle : 2);
      write(dot(axis, body->spin - solid.drifting.spin), dot(axis, body->spin - solid.before.spin),
            dot(axis, body->lasting_moment));
    }
    ++body;
  }
}

void ParticleContacts::list(const Step& step, std::size_t index, Share& share) {
  neighbours_.list(index, [&](std::uint32_t first, std::uint32_t second) {
    return joins_.are_joined(nodes_[first], nodes_[second], step.discrete);
  });
  const Neighbours::Block& block = neighbours_.blocks[index];
  near_terrain_[index].clear();
  for (std::uint64_t left = terrain_.may_reach(block.bounds) ? block.present : 0; left != 0; left &= left - 1) {
    const auto slot = static_cast<std::uint32_t>(index * block_size + std::countr_zero(left));
    const Xyz<> place = step.arrays.read(step.arrays.position, slot);
    const double reach = neighbours_.radius(slot) + neighbours_.skin() / 2 + 3 * block.travel;
    terrain_.find(place, reach, share.facets);
    for (const int facet : share.facets)
      if (terrain_[facet].distance(place) <= reach)
        near_terrain_[index].push_back({slot, static_cast<std::uint32_t>(facet)});
  }
}

void ParticleContacts::meet_particles(const Step& step, std::size_t block, Share& share) const {
  const Arrays& arrays = step.arrays;
  share.near.clear();
  neighbours_.find_near(arrays, block, share.near);
  for (const auto& [own, other] : share.near) {
    const Xyz<> move = step.length * (arrays.read(arrays.velocity, own) - arrays.read(arrays.velocity, other));
    const Xyz<> offset = arrays.read(arrays.position, own) - arrays.read(arrays.position, other) - move;
    const double reach = neighbours_.radius(own) + neighbours_.radius(other);
    const Xyz<> normal = meeting_normal(offset, move, reach, 0);
    if (const double gap = dot(normal, offset) - reach; gap + dot(normal, move) < Neighbours::slop * reach)
      share.found.push_back({.key = key_of(own, Partner::particle, other),
                             .particle = static_cast<int>(own),
                             .other = static_cast<int>(other),
                             .keeps_overlap = gap < 0 && joins_.are_joined(nodes_[own], nodes_[other], nullptr),
                             .normal = normal,
                             .gap = gap,
                             .reach = reach,
                             .material = material_with(material_)});
  }
}

void ParticleContacts::meet_bodies(const Step& step, std::size_t index, Share& share) const {
  const Neighbours::Block& block = neighbours_.blocks[index];
  for (int number = 0; number < std::ssize(bodies_) && block.solid != 0; ++number) {
    const SolidBody& solid = bodies_[number];
    const Body& body = solid.drifting;
    const double travel = step.length * (norm(body.velocity) + norm(body.spin) * solid.reach);
    if (!block.bounds.overlaps(box_round(solid.centre, solid.reach + 2 * travel))) continue;
    const Quaternion<> to_local = solid.orientation.inverse();
    for (std::uint64_t left = block.solid; left != 0; left &= left - 1) {
      const std::size_t slot = index * block_size + std::countr_zero(left);
      const Xyz<> offset = step.arrays.read(step.arrays.position, slot) - solid.centre;
      const double radius = neighbours_.radius(slot), far = solid.reach + 1.1 * radius + 2 * (travel + block.travel);
      if (dot(offset, offset) > far * far || joins_.are_joined(nodes_[slot], solid.node, step.discrete)) continue;
      // In the body's axes. A ball's turning does not move its surface.
      const Node& node = model_.nodes[solid.node];
      const Xyz<> turning = node.outline < 0 && node.compound < 0 ? Xyz<>{} : cross(body.spin, offset);
      const Xyz<> move =
          to_local * (step.length * (step.arrays.read(step.arrays.velocity, slot) - body.velocity - turning));
      const Xyz<> from = to_local * offset - move;
      const double margin = norm(move) + Neighbours::slop * radius;
      solid.facets.find(from, radius + margin, share.facets);
      for (const int facet : share.facets) {
        const std::optional<Barrier> barrier = barrier_of(solid.facets[facet], from, move, radius, margin, up_);
        if (!barrier) continue;
        const Xyz<> normal = solid.orientation * barrier->normal;
        share.found.push_back({.key = key_of(slot, Partner::body, std::uint64_t{1 << 22} * number + facet),
                               .particle = static_cast<int>(slot),
                               .body = number,
                               .keeps_overlap = joins_.are_joined(nodes_[slot], solid.node, nullptr),
                               .normal = normal,
                               .arm = solid.orientation * from - radius * normal,
                               .gap = barrier->gap,
                               .reach = radius,
                               .material = material_with(node.material)});
      }
    }
  }
}

/// A particle that touches nothing else is solved at once.
void ParticleContacts::meet_ground(const Step& step, std::size_t index, Share& share) const {
  const Arrays& arrays = step.arrays;
  const Neighbours::Block& block = neighbours_.blocks[index];
  const std::vector<Pair>& near = near_terrain_[index];
  const std::vector<Surfaces::HalfSpace>& grounds = model_.surfaces.half_spaces;
  const auto height = [&](const Surfaces::HalfSpace& ground, const Xyz<>& point) {
    return dot(point_at(ground.normal.data(), arrays.dimensions),
               point - point_at(ground.point.data(), arrays.dimensions));
  };
  const bool is_low = ranges::any_of(grounds, [&](const Surfaces::HalfSpace& ground) {
    Xyz<> lowest = block.bounds.low;
    for (int axis = 0; axis < arrays.dimensions; ++axis)
      lowest[axis] = (ground.normal[axis] > 0 ? block.bounds.low : block.bounds.high)[axis];
    return height(ground, lowest) <= 0;
  });
  std::uint64_t left = is_low ? block.present : 0;
  for (const auto& [slot, facet] : near) left |= std::uint64_t{1} << slot % block_size;
  for (auto pair = near.begin(); left != 0; left &= left - 1) {
    const std::size_t slot = index * block_size + std::countr_zero(left);
    const Xyz<> move = step.length * arrays.read(arrays.velocity, slot),
                from = arrays.read(arrays.position, slot) - move;
    // One surface may turn its move towards another.
    const double radius = neighbours_.radius(slot), margin = 1.5 * norm(move) + Neighbours::slop * radius + skin_;
    const bool is_coupled = places_[slot] >= 0;
    std::vector<Touching>& found = is_coupled ? share.found : share.of_one;
    if (!is_coupled) found.clear();
    const auto add = [&](Partner kind, std::size_t number, const Barrier& barrier, int material) {
      found.push_back({.key = key_of(slot, kind, number),
                       .particle = is_coupled ? static_cast<int>(slot) : 0,
                       .normal = barrier.normal,
                       .gap = barrier.gap,
                       .reach = std::max(radius, skin_),
                       .material = material_with(material)});
    };
    for (std::size_t i = 0; i < grounds.size(); ++i)
      if (const double gap = height(grounds[i], from) - radius; gap <= margin)
        add(Partner::half_space, i, {point_at(grounds[i].normal.data(), arrays.dimensions), gap}, grounds[i].material);
    for (; pair != near.end() && (*pair)[0] == slot; ++pair) {
      const Facet& facet = terrain_[static_cast<int>((*pair)[1])];
      if (const std::optional<Barrier> barrier = barrier_of(facet, from, move, std::max(radius, skin_), margin, up_))
        add(Partner::terrain, (*pair)[1], *barrier, facet.material);
    }
    if (is_coupled || found.empty()) continue;
    share.alone.particles.assign(1, particle_in(arrays, slot));
    share.alone.solve_alone(found);
    write_back(step, share.alone, share.outcome);
  }
}

std::vector<int> ParticleContacts::gather_coupled(const Step& step) {
  // Which block has found a pair depends on the lists.
  std::vector<std::pair<std::uint64_t, Touching*>> order;
  for (Share& share : shares_)
    for (Touching& contact : share.found) order.emplace_back(contact.key, &contact);
  ranges::stable_sort(order, [](const auto& left, const auto& right) { return left.first < right.first; });
  in_order_.clear();
  for (auto last = remembered_.begin(); const auto& [key, contact] : order) {
    while (last != remembered_.end() && last->key < key) ++last;
    if (last != remembered_.end() && last->key == key && last_step_ > 0)
      contact->impulse = (step.length / last_step_) * last->impulse;
    for (int* slot : {&contact->particle, &contact->other}) {
      if (*slot < 0) continue;
      if (places_[*slot] == unplaced) {
        places_[*slot] = static_cast<int>(coupled_.particles.size());
        coupled_.particles.push_back(particle_in(step.arrays, *slot));
      }
      *slot = places_[*slot];
    }
    in_order_.push_back(contact);
  }
  const int count = static_cast<int>(coupled_.particles.size());
  DisjointSets sets(count + bodies_.size());
  for (const Touching* contact : in_order_)
    if (contact->other >= 0 || contact->body >= 0)
      sets.join(contact->particle, contact->other >= 0 ? contact->other : count + contact->body);
  std::vector<int> islands;
  islands.reserve(in_order_.size());
  for (const Touching* contact : in_order_) islands.push_back(sets.find(contact->particle));
  return islands;
}

void ParticleContacts::solve_coupled(const Step& step) {
  constexpr std::size_t islands_in_a_task = 256;
  std::vector<int> places = gather_coupled(step);
  // A counting sort by island, each of which goes by its first particle.
  std::vector<int> ends(coupled_.particles.size() + 1);
  for (const int island : places) ++ends[island + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  contacts_.resize(in_order_.size());
  for (std::size_t i = 0; i < places.size(); ++i) contacts_[places[i] = ends[places[i]]++] = *in_order_[i];
  team_.for_each((coupled_.particles.size() + islands_in_a_task - 1) / islands_in_a_task, [&](std::size_t task) {
    const std::size_t end = std::min((task + 1) * islands_in_a_task, coupled_.particles.size());
    for (std::size_t island = task * islands_in_a_task; island < end; ++island)
      if (const int first = island > 0 ? ends[island - 1] : 0; first < ends[island])
        coupled_.solve(std::span(contacts_).subspan(first, ends[island] - first));
  });
  remembered_.clear();
  for (const int place : places)
    if (const Touching& contact = contacts_[place]; contact.impulse != Xyz<>{})
      remembered_.push_back({contact.key, contact.impulse});
  write_back(step, coupled_, outcome_);
}

void ParticleContacts::write_back(const Step& step, const Impulses& solved, Outcome& outcome) const {
  const Arrays& arrays = step.arrays;
  for (const Particle& now : solved.particles) {
    const Particle before = particle_in(arrays, now.slot);
    const Xyz<> change = now.velocity - before.velocity;
    if (now.impulse == 0 && change == Xyz<>{} && now.shift == Xyz<>{}) continue;
    const double mass = 1 / now.inverse_mass;
    outcome.loss -= mass * dot(change, before.velocity - before.lead + 0.5 * change);
    arrays.write(arrays.read(arrays.position, now.slot) + step.length * change + now.shift, arrays.position, now.slot);
    arrays.write(now.velocity, arrays.velocity, now.slot);
    arrays.write(now.velocity + now.lead, arrays.predicted, now.slot);
    if (step.reports)
      outcome.reactions.push_back(
          {nodes_[now.slot], (mass / step.length) * change, now.impulse / step.length, before.lead - now.lead});
  }
}

void ParticleContacts::solve(const Arrays& arrays, const EvalContext<double>& now,
                             const std::function<double(int)>& drift_velocity, double length, bool reports) {
  const Step step{arrays, now.discrete, length, reports};
  const auto clear = [&](Outcome& outcome, Impulses& solver) {
    outcome.loss = 0;
    outcome.reactions.clear();
    solver.set_step(length, skin_);
  };
  clear(outcome_, coupled_);
  for (Share& share : shares_) {
    share.found.clear();
    clear(share.outcome, share.alone);
  }
  for (const Particle& particle : coupled_.particles) places_[particle.slot] = -1;
  coupled_.particles.clear();
  read_bodies(now, drift_velocity, length);
  for_each_block([&](std::size_t block, Share& /*share*/) { neighbours_.measure(arrays, block, length); });
  neighbours_.move_stale_blocks(arrays);
  for_each_block([&](std::size_t block, Share& share) {
    if (neighbours_.is_fresh(block)) list(step, block, share);
    meet_particles(step, block, share);
    meet_bodies(step, block, share);
  });
  for (const Share& share : shares_)
    for (const Touching& contact : share.found)
      places_[contact.particle] = places_[std::max(contact.particle, contact.other)] = unplaced;
  if (!model_.surfaces.half_spaces.empty() || !model_.surfaces.terrains.empty())
    for_each_block([&](std::size_t block, Share& share) { meet_ground(step, block, share); });
  for (const Share& share : shares_) {
    outcome_.loss += share.outcome.loss;
    outcome_.reactions.insert(outcome_.reactions.end(), share.outcome.reactions.begin(), share.outcome.reactions.end());
  }
  solve_coupled(step);
  write_bodies(now, length);
  last_step_ = length;
}

}  // namespace hooke::particles
