#include "hooke/import.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "hooke/simulation.hpp"
#include "io/import/structure_tables.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {
namespace {

using importing::Draft, importing::Paths, importing::Place, importing::put, importing::rounded;
using importing::draft_jbeam, importing::draft_obj, importing::draft_structure, importing::draft_urdf,
    importing::has_structure;

enum class Format : std::uint8_t { obj, jbeam, urdf, tables };

Format format_of(const std::filesystem::path& file) {
  const std::string ending = text_scan::lower_case(file.extension().string());
  if (ending == ".urdf" || ending == ".xacro") return Format::urdf;
  return ending == ".obj" ? Format::obj : ending == ".jbeam" || ending == ".pc" ? Format::jbeam : Format::tables;
}

/// A folder stands for the JBeam files in it, at any depth: a vehicle has hundreds.
Paths with_folders_opened(const Paths& given) {
  namespace fs = std::filesystem;
  Paths files;
  for (const fs::path& path : given) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    Paths found;
    for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
      if (text_scan::lower_case(entry->path().extension().string()) == ".jbeam") found.push_back(entry->path());
    if (error) Place{path.string()}.refuse(formatted("the folder cannot be read: {}.", error.message()));
    if (found.empty())
      Place{path.string()}.refuse("this is a folder, and it has no .jbeam file. Name the model's files.");
    ranges::sort(found);
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

void check_options(const ImportOptions& options, Format format) {
  const auto require = [](bool is_sound, const char* option, const char* message) {
    if (!is_sound) Place{option}.refuse(message);
  };
  require(options.up.empty() || options.up == "x" || options.up == "y" || options.up == "z", "--up", "give x, y or z.");
  require(options.as.empty() || options.as == "cloth" || options.as == "shell", "--as", "give cloth or shell.");
  require(options.as.empty() || format == Format::obj, "--as", "it is for OBJ meshes only. Remove it.");
  require(options.pin.empty() || format == Format::obj, "--pin", "it is for OBJ meshes only. Remove it.");
  require(options.parts.empty() || format == Format::jbeam, "--part", "it is for JBeam files only. Remove it.");
  require(options.base.empty() || options.base == "fixed" || options.base == "free", "--base", "give fixed or free.");
  for (const auto& [name, is_given] :
       {std::pair{"--base", !options.base.empty()}, {"--pose", !options.pose.empty()}, {"--hold", options.hold}})
    require(!is_given || format == Format::urdf, name, "it is for URDF files only. Remove it.");
  require(options.velocity.empty() || format != Format::urdf || options.base == "free", "--velocity",
          "a robot whose base is fixed cannot travel. Add --base free.");
  require(options.up.empty() || format != Format::urdf, "--up", "in a URDF file, z is up. Remove it.");
  for (const auto& [name, value] :
       {std::pair{"--scale", options.scale}, {"--mass", options.mass}, {"--stiffness", options.stiffness}}) {
    require(!value || format != Format::jbeam, name, "a JBeam file has its own. Remove it.");
    require(!value || format != Format::urdf, name, "a URDF file has its own. Remove it.");
    require(!value || (*value > 0 && std::isfinite(*value)), name, "give a number above zero.");
  }
}

/// Whether it starts with a node a tenth of the scene's size from where that is drawn.
bool has_folded(const Scene& scene, Simulation& settled) {
  const std::vector<double> drawn = sketch(scene).frame.positions, rest = settled.frame().positions;
  const double far = settled.scales().size / 10;
  return !std::equal(drawn.begin(), drawn.end(), rest.begin(), rest.end(),
                     [&](double a, double b) { return std::abs(a - b) < far; });
}

/// Builds the scene, so that none is handed over that cannot start.
Imported proved(Draft& draft, const Paths& files) {
  const Place place{files.front().string(), 1};
  Imported imported = draft.finish(files);
  try {
    const Scene scene = Scene::parse(imported.json);
    Simulation simulation(scene);
    if (draft.starts_at_equilibrium && has_folded(scene, simulation)) {
      draft.assumed.add(
          {place.file},
          "it comes to rest far from its drawn shape. If it should not, check its units, supports and bracing");
      return draft.finish(files);
    }
    if (simulation.statistics().method == "verlet") {
      // Left to itself the method would resolve every spring's own ringing, which is of no interest here.
      const double step = rounded(std::min(0.4 * simulation.scales().stable_step, 1e-3));
      put(draft.run, "step", formatted("{}{}", step, draft.step_factor));
      return draft.finish(files);
    }
  } catch (const InputError& error) {
    Diagnostic problem = error.problems().front();
    problem.file.clear();
    problem.line = 0;
    place.refuse("its numbers make no sound scene: " + problem.text());
  } catch (const SolverError& error) {
    if (!draft.starts_at_equilibrium)
      place.refuse(formatted("its numbers make a scene that cannot start: {}", error.what()));
    draft.starts_at_equilibrium = false;
    draft.assumed.add({place.file},
                      "it starts as drawn, since it finds no rest under its loads. Check its supports and bracing");
    return proved(draft, files);
  }
  return imported;
}

}  // namespace

Imported import_model(const Paths& given, const ImportOptions& options) {
  const Paths files = with_folders_opened(given);
  if (files.empty()) Place{}.refuse("there is nothing to import. Give a file.");
  const Format format = format_of(files.front());
  for (std::size_t other = 1; other < files.size(); ++other)
    if (format == Format::obj || format == Format::urdf || format_of(files[other]) != format)
      Place{files[other].string()}.refuse(formatted(
          "it does not go with {}. Import one mesh, one robot, JBeam files, or tables.", files.front().string()));
  check_options(options, format);
  Draft draft = format == Format::obj     ? draft_obj(files.front(), options)
                : format == Format::urdf  ? draft_urdf(files.front(), options)
                : format == Format::jbeam ? draft_jbeam(files, options)
                                          : draft_structure(files, options);
  if (!options.velocity.empty()) draft.set_velocity(options.velocity);
  return proved(draft, files);
}

bool is_model(const Paths& files) {
  return ranges::any_of(files, [](const std::filesystem::path& file) {
    return format_of(file) != Format::tables || has_structure(file);
  });
}

}  // namespace hooke
