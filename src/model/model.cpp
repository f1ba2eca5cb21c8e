#include "model/model.hpp"

#include <numeric>
#include <utility>

#include "model/rotations.hpp"
#include "model/state.hpp"

namespace hooke {

Environment Definitions::environment() const {
  const Value& root = document->root;
  Environment made(root.find("parameters"), changed, &tables);
  made.add_signals(root.find("signals"), root.find("states"));
  return made;
}

State initial_state(const Model& model) {
  State state{.discrete = model.starting_discrete};
  state.values.reserve(2 * model.start->position.size() + model.starting_internals.size() + 2);
  for (const auto part :
       std::array<std::span<const double>, 3>{model.start->position, model.start->velocity, model.starting_internals})
    state.values.insert(state.values.end(), part.begin(), part.end());
  state.values.insert(state.values.end(), {0, 0});
  state.rows.resize(model.row_count);
  state.impact_times.assign(model.row_count, -INFINITY);
  fold_rotations(model, state);
  return state;
}

std::vector<double> Model::angles_by_node(const double* values) const {
  std::vector<double> angles(nodes.size());
  for (const int i : dimensions == 2 ? dofs.angles() : IndexRange{}) angles[dofs.node_of(i)] = values[i];
  return angles;
}

std::vector<double> Model::rotations_by_node(const EvalContext<double>& context) const {
  std::vector<double> angles(dofs.turns_in_space() ? 3 * nodes.size() : 0);
  dofs.for_each_rotation([&](int angle) {
    store(rotation_vector(orientation_at(context.frames, context.position, angle)),
          &angles[std::size_t{3} * dofs.node_of(angle)]);
  });
  return angles;
}

std::vector<double> Model::turns_by_node(const EvalContext<double>& context, const double* change) const {
  std::vector<double> turns(dofs.turns_in_space() ? 3 * nodes.size() : 0);
  dofs.for_each_rotation([&](int angle) {
    store(principal_orientation(context, angle) * xyz_of(change + angle), &turns[std::size_t{3} * dofs.node_of(angle)]);
  });
  return turns;
}

bool Model::has_sole_ground() const {
  for (int node = 0; node < node_count(); ++node)
    if (nodes[node].is_solid && !is_movable(node)) return false;
  return surfaces.half_spaces.size() + surfaces.terrains.size() == 1;
}

bool Model::tells_grounds_apart(std::span<const Output> outputs) const {
  const auto is_ground = [](const Output& output) {
    return output.uses([](const Output& input) { return input.kind == Output::Kind::ground; });
  };
  bool is_read = ranges::any_of(outputs, is_ground) || ranges::any_of(observed, is_ground);
  for (const Change& change : changes) {
    is_read |= change.when && ranges::any_of(change.when->inputs, is_ground);
    for (const Change::Assignment& assignment : change.assignments)
      is_read |= ranges::any_of(assignment.value.inputs, is_ground);
  }
  return is_read && !has_sole_ground();
}

double Model::reach_of(int index) const {
  const Node& node = nodes[index];
  const auto farthest = [](const Outline& outline) {
    double reach = 0;
    for (const auto& [x, y] : outline) reach = std::max(reach, std::hypot(x, y));
    return reach;
  };
  double reach = std::max(node.radius, node.outline < 0 ? 0 : farthest(surfaces.outlines[node.outline]));
  if (node.compound < 0) return reach;
  if (dimensions == 3) return surfaces.solids[node.compound]->reach();
  for (const auto& [outline, radius] : surfaces.compounds[node.compound])
    reach = std::max(reach, farthest(outline) + radius);
  return reach;
}

std::optional<ElementPlace> Model::find_element(std::string_view name) const {
  std::optional<Label> label = directory.find_link(name);
  if (const std::optional<int> part = directory.find_part(name)) label = Label{*part, 0};
  if (!label) return std::nullopt;
  const Directory::Part& part = directory[label->part];
  const PartDeclaration* declaration = label->ordinal > 0 ? part.link_declaration : part.declaration;
  for (const auto& [batch, first, end] : part.elements) {
    if (batch == pulley_stops) continue;
    int low = first;
    for (int high = end; low < high;) {
      const int middle = std::midpoint(low, high);
      if (batches[batch]->label(middle).ordinal < label->ordinal)
        low = middle + 1;
      else
        high = middle;
    }
    if (low < end && batches[batch]->label(low) == *label) return ElementPlace{batch, low, declaration};
  }
  return std::nullopt;
}

Diagnostic Model::about(Label label, std::string field, std::string message) const {
  return {file, label.part < 0 ? 0 : directory[label.part].line, directory.name(label), std::move(field),
          std::move(message)};
}

}  // namespace hooke
