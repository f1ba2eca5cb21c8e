#include "hooke/fmu.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "api/installed.hpp"
#include "api/read_settings.hpp"
#include "base/crc32.hpp"
#include "base/format.hpp"
#include "base/ranges.hpp"
#include "compile/compiler.hpp"
#include "hooke/scene_files.hpp"
#include "io/fmu/dependencies.hpp"
#include "io/fmu/description.hpp"
#include "io/fmu/zip.hpp"
#include "io/parameter_facts.hpp"
#include "parts/registry.hpp"
#include "scene/json/value_builder.hpp"
#include "scene/text/text_file.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {
namespace {

namespace fs = std::filesystem;
using namespace text_scan;

/// A system's folder among a unit's binaries, and the extension of its libraries.
struct Platform {
  std::string_view folder, extension;

  [[nodiscard]] std::string runtime() const { return formatted("hooke-fmu{}", extension); }
};
constexpr std::array<Platform, 3> platforms = {{{"linux64", ".so"}, {"win64", ".dll"}, {"darwin64", ".dylib"}}};
#if defined(_WIN32)
constexpr Platform own_platform = platforms[1];
#elif defined(__APPLE__)
constexpr Platform own_platform = platforms[2];
#else
constexpr Platform own_platform = platforms[0];
#endif

/// This system's. Those of the others are beside it, if anywhere.
fs::path find_runtime() {
  const std::string name = own_platform.runtime();
  const char* given = std::getenv("HOOKE_FMU_RUNTIME");  // NOLINT(concurrency-mt-unsafe): nothing here sets it
  const fs::path& home = program_folder();
  const std::vector<fs::path> places = given != nullptr
                                           ? std::vector<fs::path>{given}
                                           : std::vector{home / name, home.parent_path() / "share/hooke" / name};
  std::error_code ignored;
  for (const fs::path& place : places)
    if (fs::is_regular_file(place, ignored)) return place;
  refuse(
      "", 0,
      formatted("the engine for units is not at '{}'. Run `./dev build`, or set HOOKE_FMU_RUNTIME to the path of {}.",
                places.front().string(), name));
}

void replace_member(Value& object, const char* key, Value member) {
  std::erase_if(object.items, [&](const Value& item) { return item.key == key; });
  add_member(object, key, std::move(member));
}

/// A name that C and any file system would take.
std::string plain_name(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char letter) { return !is_letter(letter) && !is_digit(letter); }, '_');
  return (name.empty() || !is_letter(name[0]) ? "scene" : "") + name.substr(0, 100);
}

/// It keeps every extension, since one such as the .VT2 of "x.VT2.txt" tells the format.
std::string plain_file_name(const fs::path& file) {
  constexpr std::size_t longest = 100;
  std::string name = file.filename().string();
  std::replace_if(
      name.begin(), name.end(), [](char letter) { return !is_letter(letter) && !is_digit(letter) && letter != '.'; },
      '_');
  return name.substr(name.size() - std::min(name.size(), longest));
}

using Role = FmuDescription::Parameter::Role;

bool is_formula(const Environment& environment, const Value& entry) {
  const std::string& definition = definition_of(entry).text;
  return !definition.empty() && definition != "inf" && !parse_number(definition) &&
         !environment.quantity_in(definition, "any");
}

/// An input's value is the host's alone, so it cannot go on following other parameters.
Scene with_independent_inputs(const Scene& scene, const std::vector<std::string>& inputs) {
  const Value* parameters = scene.document()->root.find("parameters");
  Scene independent = scene;
  for (const std::string& name : inputs) {
    const double value = parameter_facts(*scene.document(), name, "--input").value;
    if (is_formula(Environment(parameters, {}, nullptr), *parameters->find(name))) independent.set(name, value);
  }
  return independent;
}

/// `written` is the scene as its author gave it, and `running` has been asked for what the run uses.
std::vector<FmuDescription::Parameter> parameters_of(const Document& written, const Environment& running,
                                                     const std::vector<std::string>& inputs) {
  std::vector<FmuDescription::Parameter> described;
  const Value* parameters = written.root.find("parameters");
  if (parameters == nullptr) return described;
  UnitInference units(parameters);
  for (const Value& entry : parameters->items) {
    const ParameterFacts facts = parameter_facts(written, entry.key, "");
    FmuDescription::Parameter parameter{entry.key, facts.unit.empty() ? units.unit_of(entry.key) : facts.unit, "",
                                        facts.value, running.is_used(entry.key) ? Role::tunable : Role::fixed};
    if (ranges::contains(inputs, entry.key)) {
      if (parameter.role == Role::fixed)
        refuse(written.file, entry.line,
               formatted("--input: nothing uses '{}' during the run, so it cannot be an input. Leave it a parameter, "
                         "or use it in a field that is not a starting value.",
                         entry.key));
      parameter.role = Role::input;
    } else if (is_formula(running, entry)) {
      parameter.description = formatted("It is {} until it is given another value.", definition_of(entry).text);
    }
    described.push_back(std::move(parameter));
  }
  return described;
}

void declare_dependencies(FmuDescription& description, const Feedthrough& feedthrough, bool starts_at_equilibrium) {
  for (FmuDescription::Output& output : description.outputs) {
    for (std::size_t reference = 0; reference < description.parameters.size(); ++reference) {
      const FmuDescription::Parameter& known = description.parameters[reference];
      const bool is_input = known.role == Role::input;
      // At a communication point, FMI 2.0 counts only inputs as knowns.
      if (is_input && feedthrough.in_run(output.name, known.name)) output.dependencies.push_back(reference);
      // Initialisation runs the scene up to the host's start time, by when any parameter may have had an effect.
      if (!is_input || starts_at_equilibrium || feedthrough.at_start(output.name, known.name))
        output.initial_dependencies.push_back(reference);
    }
  }
}

void warn_of_assigned_inputs(const Model& model, const std::vector<std::string>& inputs,
                             std::vector<Diagnostic>& warnings) {
  model.for_each_change([&](const Change& change) {
    for (const Change::Assignment& assignment : change.assignments)
      if (ranges::contains(inputs, assignment.parameter))
        warnings.push_back({model.file, change.line, change.name, "set." + assignment.parameter,
                            "it overrides an input, until the host gives that another value."});
  });
}

std::string text_of(const Value& root, const char* key) {
  return root.find(key) != nullptr ? root.find(key)->text : "";
}

}  // namespace

Fmu export_fmu(const Scene& written, const RunOptions& options, const std::vector<std::string>& inputs) {
  const fs::path runtime = find_runtime();
  const Scene scene = with_independent_inputs(written, inputs);
  const Document& document = *scene.document();
  Simulation simulation(scene, options);
  simulation.values(simulation.columns());
  Fmu fmu{.warnings = simulation.warnings(), .files = simulation.input_files()};

  FmuDescription description{.name = text_of(document.root, "name"),
                             .description = text_of(document.root, "description"),
                             .identifier = plain_name(fs::path(document.file).stem().string()),
                             .until = simulation.until(),
                             .sample = simulation.sample()};
  if (description.name.empty()) description.name = description.identifier;
  Compiler compiler(scene.document(), part_types());
  std::vector<Diagnostic> unread;
  const auto describe = [&](ObjectReader& reader, const Model& /*model*/) {
    description.parameters = parameters_of(*written.document(), reader.context().current, inputs);
  };
  const std::shared_ptr<const Model> model = compiler.draft(describe, unread);
  for (const FmuDescription::Parameter& parameter : description.parameters)
    (parameter.role == Role::input ? fmu.inputs : fmu.parameters).push_back(parameter.name);
  warn_of_assigned_inputs(*model, inputs, fmu.warnings);
  std::set<std::string> seen;
  for (const std::string& column : simulation.columns()) {
    if (!seen.insert(column).second) continue;
    fmu.outputs.push_back(column);
    description.outputs.push_back({column, simulation.unit(column)});
  }
  if (fmu.outputs.empty())
    refuse(document.file, document.root.line, "the unit would have no outputs. Name some in \"record\".");

  std::vector<ZipEntry> entries;
  std::map<std::string, std::string> copies;
  for (const auto& [written, path] : compiler.files().names()) {
    copies[written] = formatted("{}-{}", copies.size() + 1, plain_file_name(path));
    entries.push_back({"resources/" + copies[written], bytes_of(path)});
  }
  Value root = with_files_renamed(scene, copies).document()->root;
  const Value run = merged_run(root.find("run"), options);
  if (const Value* tolerance = run.find("tolerance"))
    description.tolerance =
        tolerance->is(Value::Type::number) ? tolerance->number : scene.evaluate(tolerance->text, "1");
  declare_dependencies(description, Feedthrough(document.root, declarations_in(part_declarations()), *model),
                       text_of(run, "start") == "equilibrium");
  replace_member(root, "run", run);
  replace_member(root, "record", json_of(fmu.outputs));
  entries.push_back({"resources/scene.json", write_json(root)});

  std::uint32_t checksum = 0;
  for (const ZipEntry& entry : entries) checksum = checksum * 31 + crc32_of(entry.content);
  description.guid = formatted("hooke-{:08x}-{:08x}", checksum, crc32_of(description.xml()));
  entries.push_back({"resources/parameters.txt", description.manifest()});
  for (const Platform& platform : platforms) {
    const bool is_own = platform.folder == own_platform.folder;
    if (std::string engine = bytes_of(is_own ? runtime : runtime.parent_path() / platform.runtime()); !engine.empty())
      entries.push_back({formatted("binaries/{}/{}{}", platform.folder, description.identifier, platform.extension),
                         std::move(engine)});
  }
  for (const std::string name : {"LICENSE", "NOTICES.txt"})
    if (std::string text = bytes_of(runtime.parent_path() / name); !text.empty())
      entries.push_back({"documentation/licenses/" + name, std::move(text)});
  entries.insert(entries.begin(), {"modelDescription.xml", description.xml()});
  fmu.bytes = zip(entries);
  return fmu;
}

}  // namespace hooke
