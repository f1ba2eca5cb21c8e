#include "api/run/run_facts.hpp"

#include <fstream>

#include "api/migration.hpp"
#include "base/crc32.hpp"
#include "base/format.hpp"
#include "base/ranges.hpp"
#include "hooke/scene_files.hpp"
#include "scene/text/text_scan.hpp"
#include "scene/units/units.hpp"

namespace hooke {
namespace {

using Facts = std::map<std::string, std::string>;

/// Members count in the order of their keys.
std::uint32_t checksum_of(const Value& value, std::uint32_t crc) {
  switch (value.type) {
    case Value::Type::null: return crc32_of("null;", crc);
    case Value::Type::flag: return crc32_of(value.flag ? "true;" : "false;", crc);
    case Value::Type::number: return crc32_of({reinterpret_cast<const char*>(&value.number), sizeof(double)}, crc);
    case Value::Type::text: return crc32_of("\"", crc32_of(value.text, crc32_of("\"", crc)));
    default: break;
  }
  std::vector<const Value*> items;
  items.reserve(value.items.size());
  for (const Value& item : value.items) items.push_back(&item);
  ranges::stable_sort(items, [](const Value* a, const Value* b) { return a->key < b->key; });
  crc = crc32_of("[", crc);
  for (const Value* item : items) crc = checksum_of(*item, crc32_of(item->key, crc));
  return crc32_of("]", crc);
}

std::uint32_t checksum_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string block(1 << 16, '\0');
  std::uint32_t crc = 0;
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0)
    crc = crc32_of(std::string_view(block).substr(0, stream.gcount()), crc);
  return crc;
}

std::string number_text(double number) { return formatted("{}", number); }

/// Its value, however that is written; but an expression is not the same as its value once a change sets what it uses.
std::string definition_text(const Value& parameter) {
  const Value& definition = definition_of(parameter);
  if (definition.is(Value::Type::number)) return number_text(definition.number);
  if (const std::optional<double> number = text_scan::parse_number(definition.text)) return number_text(*number);
  if (const std::optional<Quantity> measured = parse_quantity(definition.text)) return number_text(measured->value);
  return definition.text;
}

std::string fact_of(const Facts& facts, const std::string& name) {
  return facts.contains(name) ? text_scan::excerpt(facts.at(name)) : "not given";
}

}  // namespace

Facts run_facts(const Scene& scene, const Compiler& compiler, const Settings& settings) {
  Facts facts = {{"format", number_text(format_version)}};
  // A file counts by its content, so that it may move.
  std::map<std::string, std::string> contents;
  for (const auto& [written, path] : compiler.files().names())
    facts["file " + written] = contents[written] = formatted("{:08x}", checksum_of(path));
  const Scene renamed = with_files_renamed(scene, contents);
  const Value& root = renamed.document()->root;
  for (const char* key : {"dimensions", "gravity", "air", "tables", "parts", "changes"})
    if (const Value* member = root.find(key))
      facts[std::string("scene ") + key] = formatted("{:08x}", checksum_of(*member, 0));
  if (const Value* parameters = root.find("parameters"))
    for (const Value& parameter : parameters->items) facts["parameter " + parameter.key] = definition_text(parameter);
  // It decides how a large generator's states are laid out.
  if (compiler.is_tuned()) facts["tuned"] = "yes";
  facts["setting method"] = settings.method_name;
  if (!settings.is_fixed_step()) facts["setting tolerance"] = number_text(settings.tolerance);
  if (settings.is_fixed_step() && settings.step) facts["setting step"] = number_text(*settings.step);
  facts["setting start"] = settings.starts_at_equilibrium ? "equilibrium" : "as_drawn";
  facts["setting sample"] = number_text(settings.sample);
  std::string& record = facts["setting record"];
  for (const std::string& column : settings.columns) record += (record.empty() ? "" : ",") + column;
  return facts;
}

Facts run_facts_for(const CheckpointContent& checkpoint, const Scene& scene, const Compiler& compiler,
                    const Settings& settings) {
  if (checkpoint.facts.contains("format")) return run_facts(scene, compiler, settings);
  std::optional<Document> old = in_format_1(*scene.document());
  if (!old)
    checkpoint.refuse(R"(the checkpoint is of a scene in format 1, where this one would mean something else. Give )"
                      R"(the scene as it was, with "hooke": 1, or start the run again.)");
  return run_facts(Scene(std::make_shared<Document>(std::move(old).value())), compiler, settings);
}

void require_same_facts(const CheckpointContent& checkpoint, const Facts& facts) {
  const auto differs = [&](const std::string& name) {
    if (!facts.contains(name) || !checkpoint.facts.contains(name)) return !name.starts_with("file ");
    return facts.at(name) != checkpoint.facts.at(name);
  };
  // The first kinds of difference explain the later ones.
  for (const std::string kind : {"file ", "scene ", "parameter ", "setting "}) {
    for (const Facts* list : {&facts, &checkpoint.facts}) {
      for (const auto& entry : *list) {
        const std::string& name = entry.first;
        if (!name.starts_with(kind) || !differs(name)) continue;
        const std::string subject = text_scan::excerpt(name.substr(kind.size()));
        const std::string cause =
            kind == "scene "  ? formatted("another scene: its {} is not this one's. Give the scene as it was", subject)
            : kind == "file " ? formatted("a run in which the file {} held something else. Put that back", subject)
                              : formatted("a run in which the {}{} was {}, and now it is {}. Give it as it was", kind,
                                          subject, fact_of(checkpoint.facts, name), fact_of(facts, name));
        checkpoint.refuse(formatted("the checkpoint is of {}, or start the run again.", cause));
      }
    }
  }
}

}  // namespace hooke
