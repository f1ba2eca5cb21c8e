#include "hooke/modes.hpp"

#include "analysis/linear/normal_modes.hpp"
#include "analysis/linear/output_derivatives.hpp"
#include "api/analysis/static_scene.hpp"
#include "base/format.hpp"
#include "base/limits.hpp"

namespace hooke {
namespace {

/// A mode's entry for a free coordinate, node by node. In space, an angle is about one of the world's axes.
struct ShapeEntry {
  std::vector<double> Mode::*values;
  std::size_t place;
};

std::vector<ShapeEntry> list_coordinates(const Model& model, std::vector<std::string>& names) {
  std::vector<ShapeEntry> entries;
  for (int node = 0; node < model.named_nodes; ++node) {
    const std::string owner = model.directory.node_name(node) + ".";
    for (const int i : model.dofs.position_of(node)) {
      if (model.is_free[i] == 0) continue;
      entries.push_back({&Mode::displacements, static_cast<std::size_t>(i - model.dofs.first_of(0))});
      names.push_back(owner + axis_name(model.dofs.axis_of(i), model.dimensions));
    }
    for (const int i : model.angles_of(node)) {
      if (model.is_free[i] == 0) continue;
      const int axis = i - model.nodes[node].angle;
      entries.push_back({model.dimensions == 3 ? &Mode::rotations : &Mode::angles,
                         static_cast<std::size_t>(node) * model.dofs.angles_each() + axis});
      names.push_back(owner + (model.dimensions == 3 ? "r" + axis_name(axis, 3) : "angle"));
    }
  }
  return entries;
}

/// At the instant when the mode is at its farthest.
std::vector<double> modal_outputs(StaticScene& statics, const SmallMotions& system, const NormalMode& normal_mode) {
  Perturbation perturbation{normal_mode.shape, std::vector<double>(system.size()), normal_mode.shape,
                            std::vector<double>(system.rows.size())};
  for (double& entry : perturbation.acceleration) entry *= -normal_mode.rate * normal_mode.rate;
  const std::vector<double> forces = modal_multipliers(system, normal_mode);
  for (std::size_t i = 0; i < forces.size(); ++i) perturbation.multipliers[system.active[i]] = forces[i];
  std::vector<double> values;
  for (const OutputDerivative& slope :
       output_derivatives(statics.solution, system, statics.settings.outputs, perturbation))
    values.push_back(slope.value);
  return values;
}

}  // namespace

Modes find_modes(const Scene& scene, const ModesOptions& options) {
  constexpr int most_by_default = 50, usual = 10;
  if (options.count && (*options.count < 1 || *options.count > limits::modes))
    throw InputError(
        Diagnostic{"", 0, "", "", formatted("cannot give {} modes. Ask for 1 to {}.", *options.count, limits::modes)});
  StaticScene statics(scene, options.record, portion(options.progress, 0, 0.4));
  const SmallMotions system(statics.solution);
  const Model& model = system.model;
  const bool has_few = std::ssize(system.free) - std::ssize(system.active) <= most_by_default;
  const int count = options.count.value_or(has_few ? most_by_default : usual);

  Modes found{.equilibrium = statics.equilibrium()};
  const auto warn = [&](const std::string& message) {
    found.equilibrium.warnings.push_back({model.file, 0, "", "", message});
  };
  std::vector<ShapeEntry> coordinates;
  if (options.record.empty())
    coordinates = list_coordinates(model, found.shape_outputs);
  else
    found.shape_outputs = options.record;
  for (const NormalMode& normal_mode :
       find_normal_modes(statics.solution, system, count, portion(options.progress, 0.4, 1))) {
    Mode& mode = found.modes.emplace_back(normal_mode.mode);
    const std::span translations = model.dofs.translations(normal_mode.shape.data());
    mode.displacements.assign(translations.begin(), translations.end());
    mode.angles = model.angles_by_node(normal_mode.shape.data());
    mode.rotations = model.turns_by_node(statics.solution.dynamics.context_now(), normal_mode.shape.data());
    for (const auto& [values, place] : coordinates) mode.outputs.push_back((mode.*values)[place]);
    if (!options.record.empty()) mode.outputs = modal_outputs(statics, system, normal_mode);
    if (normal_mode.is_unstable)
      warn(formatted("mode {} grows instead of dying away, so a run will leave this equilibrium.", found.modes.size()));
  }
  if (found.modes.empty())
    warn("nothing is free to move at the equilibrium, so there are no modes.");
  else if (options.count && std::ssize(found.modes) < count)
    warn(formatted("the scene has only {} mode{}.", found.modes.size(), found.modes.size() == 1 ? "" : "s"));
  return found;
}

}  // namespace hooke
