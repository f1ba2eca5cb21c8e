#include <algorithm>

#include "base/ranges.hpp"
#include "compile/part_builder.hpp"

namespace hooke {

void BuildContext::reserve_nodes(std::size_t more) {
  constexpr std::size_t spare = 1024;  // for the angles, and the scene's other nodes
  if (more < std::max(spare, model.nodes.size())) return;
  const std::size_t total = model.nodes.size() + more + spare;
  model.nodes.reserve(total);
  model.is_free.reserve(total * model.dimensions);
  for (auto* values : {&model.mass, &start.position, &start.velocity}) values->reserve(total * model.dimensions);
}

int BuildContext::add_node(const NodeDraft& draft) {
  Node node = draft.node;
  if (draft.turns) {
    node.angle = static_cast<int>(angles.size()) * model.dofs.angles_each();
    angles.push_back(draft);
    turning_nodes.push_back(model.node_count());
  }
  for (int axis = 0; axis < model.dimensions; ++axis) {
    const bool is_free = node.has_mass() && (draft.locks >> axis & 1U) == 0;
    model.mass.push_back(draft.mass);
    model.is_free.push_back(is_free ? 1 : 0);
    start.position.push_back(draft.position.empty() ? 0 : draft.position[axis]);
    start.velocity.push_back(draft.velocity.empty() || !is_free ? 0 : draft.velocity[axis]);
  }
  model.nodes.push_back(node);
  model.dofs.add_node();
  return model.node_count() - 1;
}

void BuildContext::lay_out() {
  model.named_nodes = model.node_count();
  model.dofs.set_turning_nodes(std::move(turning_nodes));
  const int count = model.dofs.angles().size(), each = model.dofs.angles_each();
  for (auto* values : {&model.mass, &start.position, &start.velocity}) values->insert(values->begin(), count, 0);
  model.is_free.insert(model.is_free.begin(), count, 0);
  for (int i = 0; i < count; ++i) {
    const NodeDraft& draft = angles[i / each];
    model.mass[i] = draft.inertia[i % each];
    model.is_free[i] = draft.node.has_mass() && (draft.locks >> model.dimensions & 1U) == 0 ? 1 : 0;
    start.position[i] = draft.angle[i % each];
    start.velocity[i] = draft.angular_velocity[i % each];
  }
  model.first_frame = static_cast<int>(model.starting_discrete.size());
  model.dofs.for_each_rotation([&](int angle) {
    const int slot = ReferenceFrame::slot(angle);
    frames.resize(slot + ReferenceFrame::frame_size);
    store(Quaternion<>{}, &frames[slot]);
    store(angles[angle / 3].to_principal, &frames[slot + 4]);
    model.reservations.push_back({{model.directory.part_of(model.dofs.node_of(angle)), 0},
                                  model.first_frame + slot,
                                  ReferenceFrame::frame_size});
  });
  model.starting_discrete.insert(model.starting_discrete.end(), frames.begin(), frames.end());
  if (first != nullptr) std::copy_n(first->drawn().frames, frames.size(), frames.begin());
  model.linear->lay_out(model.dimensions, model.dofs.first_of(0));
}

EvalContext<double> BuildContext::drawn() {
  const std::vector<double>& position = first != nullptr ? first->start->position : start.position;
  const Pose* birth = building < 0 ? nullptr : (*identities)[building].birth.get();
  if (birth != nullptr) identities->impose(*birth, model, frames.data(), birth_position = position);
  return {.dimensions = model.dimensions,
          .position = birth != nullptr ? birth_position.data() : position.data(),
          .velocity = first != nullptr ? first->start->velocity.data() : start.velocity.data(),
          .mass = model.mass.data(),
          .internal = model.starting_internals.data(),
          .frames = frames.data()};
}

std::vector<double> BuildContext::up() const {
  Vector<double> way = -1.0 * direction_of(Vector<double>((first != nullptr ? *first : model).starting_gravity));
  if (norm(way) == 0) way[model.dimensions - 1] = 1;
  return {way.begin(), way.end()};
}

Vector<double> BuildContext::laid_offset(int from, int to) {
  const double* position = drawn().position;
  const auto laid = [&](int i) {
    return position[model.dofs.first_of(0) + i] - (i < std::ssize(deflection) ? deflection[i] : 0);
  };
  Vector<double> offset(model.dimensions);
  for (int axis = 0; axis < model.dimensions; ++axis)
    offset[axis] = laid(to * model.dimensions + axis) - laid(from * model.dimensions + axis);
  return offset;
}

const PartType* BuildContext::find_type(std::string_view name) const {
  const auto found = ranges::find_if(types, [&](const PartType& type) { return type.declaration.type == name; });
  return found == types.end() ? nullptr : &*found;
}

}  // namespace hooke
