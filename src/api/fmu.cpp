#include "hooke/fmu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "analysis/parameter.hpp"
#include "api/installed.hpp"
#include "base/crc32.hpp"
#include "hooke/scene_files.hpp"
#include "io/fmu/description.hpp"
#include "io/fmu/zip.hpp"
#include "model/compiler.hpp"
#include "parts/registry.hpp"
#include "scene/text_file.hpp"
#include "scene/text_scan.hpp"
#include "scene/value_builder.hpp"
#include "solve/settings.hpp"

namespace hooke {
namespace {

namespace fs = std::filesystem;
using namespace text_scan;

fs::path find_runtime() {
  const char* given = std::getenv("HOOKE_FMU_RUNTIME");  // NOLINT(concurrency-mt-unsafe): nothing here sets it
  const fs::path& home = program_folder();
  const std::vector<fs::path> places =
      given != nullptr ? std::vector<fs::path>{given}
                       : std::vector{home / "hooke-fmu.so", home.parent_path() / "share/hooke/hooke-fmu.so"};
  std::error_code ignored;
  for (const fs::path& place : places)
    if (fs::is_regular_file(place, ignored)) return place;
  refuse("", 0,
         fmt::format("the engine for units is not at '{}'. Run `./dev build`, or set HOOKE_FMU_RUNTIME to the path of "
                     "hooke-fmu.so.",
                     places.front().string()));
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

std::vector<FmuDescription::Input> inputs_of(const Document& document, const Environment& running) {
  std::vector<FmuDescription::Input> inputs;
  const Value* parameters = document.root.find("parameters");
  if (parameters == nullptr) return inputs;
  for (const Value& entry : parameters->items) {
    const ParameterFacts facts = parameter_facts(document, entry.key, "");
    const std::string& definition = definition_of(entry).text;
    const bool acts_in_run = running.is_used(entry.key);
    std::string description = acts_in_run ? "" : "Read only at the start. ";
    if (!definition.empty() && !parse_number(definition) && !parse_quantity(definition))
      description += fmt::format("It is {} until it is given another value.", definition);
    inputs.push_back({entry.key, facts.unit, std::string(trimmed(description)), facts.value, acts_in_run});
  }
  return inputs;
}

std::string text_of(const Value& root, const char* key) {
  return root.find(key) != nullptr ? root.find(key)->text : "";
}

}  // namespace

Fmu export_fmu(const Scene& scene, const RunOptions& options) {
  const fs::path runtime = find_runtime();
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
  compiler.draft([&](ObjectReader& reader,
                     const Model& /*model*/) { description.inputs = inputs_of(document, reader.context().current); },
                 unread);
  for (const FmuDescription::Input& input : description.inputs) fmu.inputs.push_back(input.name);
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
    const std::string ending = path.extension().string();
    copies[written] = fmt::format("{}-{}.{}", copies.size() + 1, plain_name(path.stem().string()),
                                  plain_name(ending.substr(ending.empty() ? 0 : 1)));
    entries.push_back({"resources/" + copies[written], bytes_of(path)});
  }
  Value root = with_files_renamed(scene, copies).document()->root;
  const Value run = merged_run(root.find("run"), options);
  if (const Value* tolerance = run.find("tolerance"))
    description.tolerance =
        tolerance->is(Value::Type::number) ? tolerance->number : scene.evaluate(tolerance->text, "1");
  replace_member(root, "run", run);
  replace_member(root, "record", json_of(fmu.outputs));
  entries.push_back({"resources/scene.json", write_json(root)});

  std::uint32_t checksum = 0;
  for (const ZipEntry& entry : entries) checksum = checksum * 31 + crc32_of(entry.content);
  description.guid = fmt::format("hooke-{:08x}-{:08x}", checksum, crc32_of(description.xml()));
  entries.push_back({"resources/inputs.txt", description.manifest()});
  entries.push_back({"binaries/linux64/" + description.identifier + ".so", bytes_of(runtime)});
  for (const std::string name : {"LICENSE", "NOTICES.txt"})
    if (std::string text = bytes_of(runtime.parent_path() / name); !text.empty())
      entries.push_back({"documentation/licenses/" + name, std::move(text)});
  entries.insert(entries.begin(), {"modelDescription.xml", description.xml()});
  fmu.bytes = zip(entries);
  return fmu;
}

}  // namespace hooke
