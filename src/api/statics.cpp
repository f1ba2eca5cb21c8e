#include "hooke/statics.hpp"

#include <fmt/core.h>

#include <cmath>

#include "api/resting_scene.hpp"
#include "model/illustration.hpp"
#include "parts/registry.hpp"
#include "solve/outputs.hpp"

namespace hooke {
namespace {

std::shared_ptr<const Model> compiled(Compiler& compiler, const std::vector<std::string>& record, Settings& settings) {
  std::shared_ptr<const Model> model = compiler.compile(
      [&](ObjectReader& reader, const Model& built) { settings = read_settings(reader, built, {.record = record}); });
  std::erase_if(compiler.warnings(), [](const Diagnostic& warning) { return warning.field.starts_with("run."); });
  return model;
}

}  // namespace

RestingScene::RestingScene(const Scene& scene, const std::vector<std::string>& record, const KeepGoing& progress)
    : compiler(scene.document(), part_types()),
      rest(compiler, compiled(compiler, record, settings), {.is_rigid = true}, progress) {}

void split_by_node(const Model& model, const double* values, std::vector<double>& along_axes,
                   std::vector<double>& angles) {
  along_axes.assign(values + model.angle_count, values + model.coordinate_count());
  angles.clear();
  for (int node = 0; node < model.node_count(); ++node)
    angles.push_back(model.nodes[node].angle >= 0 ? values[model.nodes[node].angle] : 0);
}

Equilibrium RestingScene::equilibrium() {
  const Model& model = rest.dynamics.model();
  const Pass<double> pass = rest.pass();
  Equilibrium found{
      .dimensions = model.dimensions, .warnings = compiler.warnings(), .input_files = compiler.files().paths()};
  split_by_node(model, pass.position, found.positions, found.angles);
  const Illustration illustration(model, true);
  found.layout = illustration.layout(compiler, model);
  Illustration::read_motion(model, pass, found.frame);
  illustration.fill(model, illustration.read_rest(model, {pass, rest.dynamics.row_force.data()}), found.frame);
  OutputReader reader(rest.dynamics, pass);
  for (std::size_t i = 0; i < settings.outputs.size(); ++i) {
    const std::string& name = settings.columns[i];
    found.outputs.push_back({name, output_unit(model, name), reader.read(settings.outputs[i])});
    if (!std::isfinite(found.outputs.back().value))
      throw SolverError(
          0, name.substr(0, name.rfind('.')),
          fmt::format("the output '{}' has no finite value. Check the signals and laws that act on it.", name));
  }
  return found;
}

Equilibrium find_equilibrium(const Scene& scene, const StaticsOptions& options) {
  RestingScene resting(scene, options.record, portion(options.progress, 0, options.redraw ? 0.8 : 1));
  if (!options.redraw) return resting.equilibrium();
  const Scene saved = redrawn(scene, resting, options.folder);
  Equilibrium found = resting.equilibrium();
  found.scene = saved;

  // A scene has no field for a permanent set, or for a generator's broken link.
  double moved = 0;
  try {
    const Equilibrium again = RestingScene(saved, options.record, portion(options.progress, 0.8, 1)).equilibrium();
    for (std::size_t i = 0; i < found.positions.size(); ++i)
      moved = std::max(moved, std::abs(again.positions[i] - found.positions[i]));
  } catch (const SolverError&) {
    moved = INFINITY;
  }
  if (moved > 1e-6 * resting.rest.dynamics.model().size)
    found.warnings.push_back(
        {scene.document()->file, 0, "", "",
         R"(the redrawn scene is not quite at rest, as it cannot hold all that has yielded, broken or jammed on the )"
         R"(way. Run the original with "start": "equilibrium" instead.)"});
  return found;
}

}  // namespace hooke
