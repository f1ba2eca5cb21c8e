#include "hooke/modes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/output_slopes.hpp"
#include "analysis/vibration.hpp"
#include "api/resting_scene.hpp"
#include "base/limits.hpp"

namespace hooke {
namespace {

/// Names the free coordinates, node by node, and gives them in that order.
std::vector<int> list_coordinates(const Model& model, std::vector<std::string>& names) {
  std::vector<int> coordinates;
  for (int node = 0; node < model.named_nodes; ++node) {
    const std::string owner = model.directory.node_name(node) + ".";
    for (int axis = 0; axis <= model.dimensions; ++axis) {
      const int i = axis < model.dimensions ? model.first_of(node) + axis : model.nodes[node].angle;
      if (i < 0 || model.is_free[i] == 0) continue;
      coordinates.push_back(i);
      names.push_back(owner + (axis < model.dimensions ? axis_name(axis, model.dimensions) : "angle"));
    }
  }
  return coordinates;
}

/// At the instant when the mode is at its farthest.
std::vector<double> modal_outputs(RestingScene& resting, const Linearised& system, const Vibration& vibration) {
  Departure departure{vibration.shape, std::vector<double>(system.size()), vibration.shape,
                      std::vector<double>(system.rows.size())};
  for (double& entry : departure.acceleration) entry *= -vibration.rate * vibration.rate;
  const std::vector<double> forces = modal_row_forces(system, vibration);
  for (std::size_t i = 0; i < forces.size(); ++i) departure.row_force[system.held[i]] = forces[i];
  std::vector<double> values;
  for (const OutputSlope& slope : output_slopes(resting.rest, system, resting.settings.outputs, departure))
    values.push_back(slope.value);
  return values;
}

}  // namespace

Modes find_modes(const Scene& scene, const ModesOptions& options) {
  constexpr int most_by_default = 50, usual = 10;
  if (options.count && (*options.count < 1 || *options.count > limits::modes))
    throw InputError(Diagnostic{"", 0, "", "",
                                fmt::format("cannot give {} modes. Ask for 1 to {}.", *options.count, limits::modes)});
  RestingScene resting(scene, options.record, portion(options.progress, 0, 0.4));
  const Linearised system(resting.rest);
  const Model& model = system.model;
  const bool has_few = std::ssize(system.free) - std::ssize(system.held) <= most_by_default;
  const int count = options.count.value_or(has_few ? most_by_default : usual);

  Modes found{.equilibrium = resting.equilibrium()};
  const auto warn = [&](const std::string& message) {
    found.equilibrium.warnings.push_back({model.file, 0, "", "", message});
  };
  std::vector<int> coordinates;
  if (options.record.empty())
    coordinates = list_coordinates(model, found.shape_outputs);
  else
    found.shape_outputs = options.record;
  for (const Vibration& vibration : find_vibrations(system, count, portion(options.progress, 0.4, 1))) {
    Mode& mode = found.modes.emplace_back(vibration.mode);
    split_by_node(model, vibration.shape.data(), mode.displacements, mode.angles);
    for (const int i : coordinates) mode.outputs.push_back(vibration.shape[i]);
    if (!options.record.empty()) mode.outputs = modal_outputs(resting, system, vibration);
    if (vibration.is_unstable)
      warn(fmt::format("mode {} grows instead of dying away, so a run will leave this equilibrium.",
                       found.modes.size()));
  }
  if (found.modes.empty())
    warn("nothing is free to move at the equilibrium, so there are no modes.");
  else if (options.count && std::ssize(found.modes) < count)
    warn(fmt::format("the scene has only {} mode{}.", found.modes.size(), found.modes.size() == 1 ? "" : "s"));
  return found;
}

}  // namespace hooke
