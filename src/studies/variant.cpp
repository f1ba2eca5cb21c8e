#include "studies/variant.hpp"
#include "base/ranges.hpp"
#include "io/parameter_facts.hpp"
#include "scene/text/text_file.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {

Scene with_values(Scene scene, std::span<const std::string> names, std::span<const double> values) {
  for (std::size_t i = 0; i < names.size(); ++i) scene.set(names[i], values[i]);
  return scene;
}

bool is_used(const Scene& scene, const std::string& parameter, std::span<const std::string> expressions,
             std::span<const std::filesystem::path> files) {
  const auto uses = [&](std::string_view text) { return find_name(text, parameter) != std::string_view::npos; };
  return parameter_facts(*scene.document(), parameter, "").is_mentioned || ranges::any_of(expressions, uses) ||
         ranges::any_of(files, [&](const std::filesystem::path& file) {
           return text_scan::lower_case(file.extension().string()) != ".stl" && uses(read_text_file(file));
         });
}

Simulation simulation_for(const Scene& scene, const RunOptions& options, const std::string& option) {
  try {
    return Simulation(scene, options);
  } catch (const InputError& error) {
    std::vector<Diagnostic> problems = error.problems();
    for (Diagnostic& problem : problems)
      if (problem.file == "--record") problem.file = option;
    throw InputError(std::move(problems));
  }
}

RunOptions without_rows(RunOptions options, const Simulation& model) {
  // The teaching methods take their step from the sample time.
  const std::string method = model.statistics().method;
  if (method != "rk4" && method != "euler") options.sample = 1e300;
  return options;
}

}  // namespace hooke
