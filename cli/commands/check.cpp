#include <fmt/core.h>

#include <cmath>

#include "command.hpp"
#include "hooke/results.hpp"
#include "hooke/simulation.hpp"
#include "scene_options.hpp"
#include "terminal.hpp"

namespace hooke::cli {
namespace {

std::string time_text(double seconds) { return std::isfinite(seconds) ? fmt::format("{:.4g} s", seconds) : "no limit"; }

Exit check(const Arguments& arguments) {
  const Simulation simulation(read_scene(arguments), {.record = recorded_outputs(arguments)});
  const Scales scales = simulation.scales();
  const Statistics counts = simulation.statistics();
  for (const Diagnostic& warning : simulation.warnings()) warn(warning);

  std::string text = "The scene is valid.\n";
  const auto add = [&](std::string_view name, const auto& value) { text += fmt::format("  {:<20}{}\n", name, value); };
  add("dimensions", scales.dimensions);
  add("size", fmt::format("{:.4g} m", scales.size));
  add("nodes", counts.nodes);
  add("links", counts.links);
  if (constexpr int many_links = 500; counts.links >= many_links) {
    const std::string part = counts.untuned_part.empty() ? "" : fmt::format(" of '{}'", printable(counts.untuned_part));
    add("on the tuned path", fmt::format("{:.4g}% of the links{}", std::floor(1000 * counts.tuned_share()) / 10,
                                         counts.untuned_field.empty() ? ""
                                                                      : fmt::format("; \"{}\"{} keeps the rest off",
                                                                                    counts.untuned_field, part)));
  }
  add("fastest time scale", time_text(scales.fastest_time));
  add("stable step", time_text(scales.stable_step) + " (verlet)");
  if (!scales.limiting_part.empty()) add("limiting part", printable(scales.limiting_part));
  for (const std::string& note : simulation.input_notes()) text += printable(note) + "\n";
  write_file("-", text);
  return Exit::done;
}

}  // namespace

Command check_command() {
  return {"check", "List a scene's problems, or else its size and time scales", scene_options(),
          "  hooke check scene.json\n  hooke check scene.json --set k=1e6", check};
}

}  // namespace hooke::cli
