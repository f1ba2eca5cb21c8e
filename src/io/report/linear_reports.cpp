// The pages of an equilibrium, and of the modes and the response about it.

#include <algorithm>

#include "base/format.hpp"
#include "hooke/report.hpp"
#include "io/report/decimated_geometry.hpp"
#include "io/report/trace.hpp"

namespace hooke {

using namespace report;

namespace {

constexpr std::size_t most_listed = 3000;

Page page_about(const char* kind, const Scene& scene, const Equilibrium& equilibrium, const std::string& command) {
  Page page(kind, command);
  page.set_scene(scene);
  page.add_warnings(equilibrium.warnings);
  page.add_inputs(equilibrium.input_files);
  return page;
}

DecimatedGeometry add_rest_pose(Page& page, const Equilibrium& equilibrium) {
  DecimatedGeometry geometry(equilibrium.layout, equilibrium.frame);
  geometry.add_to(page);
  page.set("frames", json_of(std::vector{geometry.frame_json(equilibrium.frame)}));
  return geometry;
}

}  // namespace

std::string report_page(const Scene& scene, const Equilibrium& equilibrium, const std::string& command) {
  Page page = page_about("statics", scene, equilibrium, command);
  const Sketch drawn = sketch(scene);
  const DecimatedGeometry geometry(drawn.layout, drawn.frame);
  geometry.add_to(page);
  page.set("frames", json_of(std::vector{geometry.frame_json(drawn.frame), geometry.frame_json(equilibrium.frame)}));
  std::vector<Value> outputs;
  for (const OutputValue& output : equilibrium.outputs)
    if (outputs.size() < most_listed)
      outputs.push_back(json_object({{"name", json_of(shortened(output.name, 100))},
                                     {"unit", json_of(output.unit)},
                                     {"value", json_of(output.value)}}));
  page.set("outputs", json_of(outputs));
  if (outputs.size() < equilibrium.outputs.size())
    page.add_note(formatted("These are the first {} of the {} outputs.", outputs.size(), equilibrium.outputs.size()));
  return page.finish();
}

std::string report_page(const Scene& scene, const Modes& modes, const std::string& command) {
  constexpr std::size_t most_shape_bytes = 4'500'000;
  Page page = page_about("modes", scene, modes.equilibrium, command);
  const DecimatedGeometry geometry = add_rest_pose(page, modes.equilibrium);
  std::vector<Value> listed;
  std::size_t bytes = 0, shapes = 0;
  for (const Mode& mode : modes.modes) {
    if (listed.size() == most_listed) break;
    Value& entry = listed.emplace_back(json_object({{"frequency", json_of(mode.frequency_hz)},
                                                    {"damped", json_of(mode.damped_hz)},
                                                    {"ratio", json_of(mode.damping_ratio)},
                                                    {"mass", json_of(mode.modal_mass)}}));
    if (bytes > most_shape_bytes) continue;
    add_member(entry, "moves",
               packed(geometry.of_nodes(mode.displacements, modes.equilibrium.dimensions), Precision::fair));
    add_member(entry, "turns", packed(geometry.of_nodes(mode.angles, 1), Precision::fair));
    if (!mode.rotations.empty())
      add_member(entry, "rotations", packed(geometry.of_nodes(mode.rotations, 3), Precision::fair));
    bytes += write_compact_json(entry).size();
    ++shapes;
  }
  page.set("modes", json_of(listed));
  if (shapes < modes.modes.size())
    page.add_note(formatted("Of the {} modes, this page lists {} and has the shapes of {}.", modes.modes.size(),
                            listed.size(), shapes));
  return page.finish();
}

std::string report_page(const Scene& scene, const Response& response, const std::string& command) {
  constexpr std::size_t most_curves = 48;
  Page page = page_about("response", scene, response.equilibrium, command);
  add_rest_pose(page, response.equilibrium);
  page.set("input", json_of(response.input));
  page.set("inputUnit", json_of(response.input_unit));
  std::vector<Value> curves;
  for (const ResponseCurve& curve : response.curves) {
    if (curves.size() == most_curves) break;
    const std::size_t most_points = 140'000 / std::clamp<std::size_t>(response.curves.size(), 5, most_curves);
    curves.push_back(json_object({{"output", json_of(shortened(curve.output, 100))},
                                  {"unit", json_of(curve.unit)},
                                  {"magnitude", trace_json(response.frequencies_hz, curve.magnitude, most_points)},
                                  {"phase", trace_json(response.frequencies_hz, curve.phase_deg, most_points)}}));
  }
  page.set("curves", json_of(curves));
  if (curves.size() < response.curves.size())
    page.add_note(formatted("These are the first {} of the {} outputs.", curves.size(), response.curves.size()));
  page.add_setting("Input", response.input);
  page.add_setting("Frequencies", formatted("{}", response.frequencies_hz.size()));
  return page.finish();
}

std::string report_page(const Scene& scene, const RandomResponse& response, const std::string& command) {
  constexpr std::size_t most_curves = 48, most_points = 4000;
  Page page = page_about("random", scene, response.equilibrium, command);
  add_rest_pose(page, response.equilibrium);
  const auto curve_json = [&](const RandomCurve& curve) {
    return json_object({{"name", json_of(shortened(curve.output, 100))},
                        {"unit", json_of(curve.unit)},
                        {"rms", json_of(curve.rms)},
                        {"density", trace_json(response.frequencies_hz, curve.density, most_points)}});
  };
  const Psd& psd = response.psd;
  RandomCurve input = {response.input, response.input_unit.empty() ? psd.unit : response.input_unit, psd.rms()};
  for (const double frequency : response.frequencies_hz) input.density.push_back(psd.at(frequency));
  page.set("input", curve_json(input));
  std::vector<Value> curves;
  for (const RandomCurve& curve : response.curves)
    if (curves.size() < most_curves) curves.push_back(curve_json(curve));
  page.set("curves", json_of(curves));
  if (curves.size() < response.curves.size())
    page.add_note(formatted("These are the first {} of the {} outputs.", curves.size(), response.curves.size()));
  page.add_setting("Input", response.input);
  page.add_setting("Density", shortened(psd.description.empty() ? psd.name : psd.name + ": " + psd.description, 300));
  return page.finish();
}

}  // namespace hooke
