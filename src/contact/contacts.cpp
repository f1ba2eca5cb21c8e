// What the compliant and the rigid touches share, and the choice of the law's constants.

#include "contact/contacts.hpp"

#include <algorithm>

#include "base/disjoint_sets.hpp"
#include "model/islands.hpp"

namespace hooke {
namespace {

/// δ₀, as a share of the scene's size. A thousand times the expected load sinks a node ten times as deep.
constexpr double resting_depth = 1e-6;

/// Per node, the mass of the group that it is in.
std::vector<double> group_masses(const Model& model, DisjointSets& groups) {
  std::vector<double> masses(model.nodes.size());
  for (int node = 0; node < model.node_count(); ++node) masses[groups.find(node)] += model.mass[model.first_of(node)];
  for (const Tank& tank : model.tanks) masses[groups.find(tank.node)] += model.starting_internals[tank.slot];
  for (int node = 0; node < model.node_count(); ++node) masses[node] = masses[groups.find(node)];
  return masses;
}

/// All that joints tie to a shape strikes with it. What rests on it through springs or other solids only sinks it.
std::vector<double> backing_masses(const Features& features) {
  const Model& model = features.model;
  DisjointSets jointed = node_islands(model, true), loaded = node_islands(model, false);
  int a_solid = -1;
  for (const Shape& shape : features.shapes)
    for (const int node : shape.nodes)
      if (shape.is_solid && model.nodes[node].has_mass()) loaded.join(node, a_solid = a_solid < 0 ? node : a_solid);
  const std::vector<double> striking = group_masses(model, jointed), resting = group_masses(model, loaded);
  std::vector<double> backing;
  for (const Shape& shape : features.shapes) {
    double mass = 0;
    for (const int node : shape.nodes)
      if (node >= 0) mass = std::max({mass, striking[node], 2e-3 * resting[node]});
    backing.push_back(mass > 0 ? mass : INFINITY);
  }
  return backing;
}

}  // namespace

Contacts::Contacts(const Model& model, State& state, const ContactPolicy& policy, double acceleration,
                   const Vector<double>& up)
    : features_(model, policy.left_out),
      state_(state),
      policy_{policy.is_rigid, policy.fastest_resolved},
      broad_(features_),
      acceleration_(acceleration),
      up_(up),
      can_be_compliant_(!policy.is_rigid),
      backing_(backing_masses(features_)) {
  for (const Material& material : model.surfaces.materials) {
    can_be_compliant_ |= material.stiffness > 0;
    if (!impact_factors_.contains(material.restitution))
      impact_factors_[material.restitution] = ContactLaw::impact_factor_for(material.restitution);
  }
}

bool Contacts::are_possible(const Model& model) {
  const Surfaces& surfaces = model.surfaces;
  return !surfaces.half_spaces.empty() || !surfaces.terrains.empty() || !surfaces.links.empty() ||
         model.nodes.any([](const Node& node) { return node.is_solid; });
}

double Contacts::slow_speed(const Model& model, double acceleration) {
  return 2 * std::sqrt(acceleration * resting_depth * model.size);
}

const Touch& Contacts::touch_of(int element) const {
  const int compliant = static_cast<int>(state_.compliant.size());
  return element < compliant ? state_.compliant[element] : state_.rigid[element - compliant];
}

ContactLaw Contacts::law_of(const Touch& touch) const {
  const Shape* other = features_.other_shape(touch);
  const double mass = 1 / (1 / backing_[features_.balls[touch.ball].shape] +
                           (other != nullptr ? 1 / backing_[other - features_.shapes.data()] : 0));
  const double depth = resting_depth * features_.model.size;
  ContactLaw law{.material = features_.material(touch), .slow_speed = slow_speed(features_.model, acceleration_)};
  const bool is_chosen = law.material.stiffness == 0;
  law.stiffness = is_chosen ? mass * acceleration_ / depth : law.material.stiffness;
  if (is_chosen) law.stiffening_depth = depth;
  // A damping ratio ζ leaves a restitution of about 1/(4ζ²).
  const bool bounces = law.material.restitution >= ContactLaw::least_restitution;
  const double critical = 2 * std::sqrt(law.stiffness * mass);
  law.weight = mass * acceleration_;
  law.damping = critical * (bounces ? 2 : is_chosen ? 12 : 1);
  law.landing_damping = bounces || is_chosen ? 0 : 7 * critical;
  if (law.landing_damping > 0) law.slow_speed = 2 * law.weight / critical;
  law.load_damping = is_chosen ? 2 / law.slow_speed : 0;
  law.impact_factor = impact_factors_.at(law.material.restitution);
  const Attachment& site = features_.balls[touch.ball].site;
  double reach = features_.model.size;
  for (int axis = 0; axis < features_.model.dimensions && site.node >= 0; ++axis)
    reach += std::abs(state_.values[site.first + axis]);
  law.least_force = std::scalbn(1e-14, std::ilogb(reach)) * law.stiffness + 1e-8 * law.weight;
  return law;
}

bool Contacts::is_rigid(const Touch& touch) const {
  if (!can_be_compliant_) return true;
  if (!policy_.is_rigid) return false;
  const double stiffness = features_.material(touch).stiffness;
  if (stiffness == 0) return true;
  double mobility = 0;
  for (const Shape* shape : {&features_.shapes[features_.balls[touch.ball].shape], features_.other_shape(touch)})
    for (int end = 0; end < 2 && shape != nullptr; ++end)
      if (const int node = shape->nodes[end]; node >= 0 && features_.model.nodes[node].has_mass())
        mobility += 0.5 / features_.model.mass[features_.model.first_of(node)];
  return std::sqrt(stiffness * mobility) > policy_.fastest_resolved;
}

void Contacts::refuse_crushing(const Touch& touch, double depth) const {
  const Model& model = features_.model;
  if (depth < 0.02 * model.size || features_.material(touch).stiffness > 0) return;
  const Shape *own = &features_.shapes[features_.balls[touch.ball].shape], *other = features_.other_shape(touch);
  if (own->kind == Shape::Kind::terrain) std::swap(own, other);
  throw SolverError(
      state_.time, model.directory.name(own->owner),
      "it is being crushed into '" +
          model.directory.name(other != nullptr ? other->owner : model.surfaces.half_spaces[touch.other].owner) +
          "' by joints or anchors that cannot give way. Give it room, or drive it through a spring.");
}

NarrowPhase Contacts::look(const double* from, const double* to) {
  features_.locate(from, from_);
  features_.locate(to, to_);
  const NarrowPhase narrow(features_, from_, to_, known_, up_);
  auto& known = known_.all;
  known.resize(size());
  for (int element = 0; element < std::ssize(known); ++element)
    known[element] = {touch_of(element), -narrow.starting_gap(touch_of(element))};
  std::inplace_merge(known.begin(), known.begin() + std::ssize(state_.compliant), known.end(),
                     [](const auto& left, const auto& right) { return left.touch < right.touch; });
  known_.index(features_.balls.size());
  return narrow;
}

const std::vector<Touch>& Contacts::new_pairs(const NarrowPhase& narrow, double listed_margin, double margin) {
  narrow.sift(broad_.pairs(from_.centres, to_.centres, listed_margin), margin, near_);
  std::erase_if(near_, [&](const Touch& pair) { return features_.is_gone(pair, state_.modes.data()); });
  return near_;
}

void Contacts::sum_normal_forces(const Pass<double>& pass, const double* row_force, double* totals) const {
  const auto add = [&](const TouchFrame<double>& frame, double force) {
    frame.for_each_node([&](int node, double share) { totals[node] += share * std::max(0.0, force); });
  };
  for (const CompliantTouch& touch : state_.compliant) {
    const ContactLaw law = law_of(touch);
    const Pressed<double> now(features_, touch, law, pass);
    add(now.frame, now.normal_force());
  }
  for (std::size_t i = 0; i < state_.rigid.size(); ++i)
    add({features_, state_.rigid[i], pass}, row_force[features_.model.row_count + i * pass.dimensions]);
}

std::vector<Contacts::Overlap> Contacts::overlaps(const double* position) {
  const NarrowPhase narrow = look(position, position);
  std::vector<Overlap> found;
  for (Touch pair : broad_.pairs(from_.centres, to_.centres, 0)) {
    const NarrowPhase::Approach approach = narrow.approach(pair);
    if (approach.clearance() >= -narrow.noise(pair.ball) || features_.material(pair).stiffness > 0) continue;
    const Shape *own = &features_.shapes[features_.balls[pair.ball].shape], *other = features_.other_shape(pair);
    if (own->kind == Shape::Kind::terrain) std::swap(own, other);
    found.push_back({pair, -approach.gap, other == nullptr || other->kind == Shape::Kind::terrain, own->owner,
                     other != nullptr ? other->owner : features_.model.surfaces.half_spaces[pair.other].owner});
  }
  return found;
}

}  // namespace hooke
