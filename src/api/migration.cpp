// Format 1 converted no unit in a delimited file, and took its first two columns by default.

#include "api/migration.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "parts/registry.hpp"
#include "scene/definitions.hpp"
#include "scene/expression_migration.hpp"
#include "scene/files/delimited_layout.hpp"
#include "scene/files/delimited_series.hpp"
#include "scene/files/record_file.hpp"
#include "scene/json/value_builder.hpp"
#include "scene/table_uses.hpp"
#include "scene/text/text_file.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {
namespace {

using namespace text_scan;
using Type = Value::Type;

/// Adds a member unless it is there, and tells whether it did.
bool give(Value& object, const char* key, Value member) {
  if (object.find(key) != nullptr) return false;
  member.line = object.line;
  add_member(object, key, std::move(member));
  return true;
}

/// The start of a file that a scene names: as much as shows its form.
struct FileHead {
  FileHead(const Document& document, const Value& name) : path(path_in(document.folder, name.text)) {
    constexpr int enough_rows = 5000;
    try {
      const std::string whole = read_text_file(path);
      std::string_view rest = whole;
      for (int rows = 0; rows < enough_rows && !rest.empty();)
        if (const std::string_view line = trimmed(take_line(rest));
            !line.empty() && !contains("#%/", line.substr(0, 1)))
          ++rows;
      text = whole.substr(0, whole.size() - rest.size());
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the compiler reports it
    }
  }

  /// None if the file is missing or faulty.
  [[nodiscard]] std::optional<DelimitedFile> delimited(const std::vector<std::string>& expected_headers = {}) const {
    try {
      return DelimitedFile::parse(text, path.string(), expected_headers);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  std::filesystem::path path;
  std::string text;
};

/// Whether a header names a unit that would change its numbers.
bool names_other_unit(const Heading& heading, std::string_view wanted) {
  const UnitReading reading = read_unit(heading, wanted);
  return reading.conversion ? reading.conversion->factor != 1
                            : !reading.problem.empty() && is_known_unit(heading.unit, true);
}

/// `setting` is what the migration has added.
Diagnostic unconverted(const DelimitedFile& delimited, std::size_t column, const std::string& part,
                       const std::string& setting) {
  return {delimited.file(), delimited.header_line(), part, "",
          formatted(R"({} is in {}, but a scene of format 1 takes the numbers as written. With "hooke": 2 they are )"
                    R"(converted to SI, unless {} is "1".)",
                    excerpt(delimited.headers()[column]), excerpt(delimited.heading(column).unit), setting)};
}

/// The first or second `place` among the columns that are in use, from 1.
std::size_t default_column(const std::optional<DelimitedFile>& delimited, std::size_t place) {
  std::size_t passed = 0;
  for (std::size_t column = 0; delimited && column < delimited->columns(); ++column)
    if (is_in_use(*delimited, column) && passed++ == place) return column + 1;
  return place + 1;
}

std::optional<std::size_t> column_in(const DelimitedFile& delimited, const Value* choice) {
  if (choice == nullptr || !(choice->is(Type::text) || (choice->number >= 1 && choice->number <= 1e6))) return {};
  try {
    return chosen_column(delimited,
                         choice->is(Type::text) ? ColumnChoice(choice->text) : static_cast<int>(choice->number));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void migrate_delimited(Document& document, Value& table, const FileHead& head) {
  const std::optional<DelimitedFile> delimited = head.delimited();
  // Format 1 refused to guess at a first column without a header, as pandas writes one.
  const bool had_no_defaults =
      delimited && !delimited->headers().empty() && delimited->headers()[0].empty() && is_in_use(*delimited, 0);
  if (table.find("dt") == nullptr && !had_no_defaults) {
    give(table, "x", json_of(default_column(delimited, 0)));
    give(table, "y", json_of(default_column(delimited, 1)));
  }
  for (const auto& [axis, key] : {std::pair{"x", "x_unit"}, {"y", "y_unit"}}) {
    if (!give(table, key, json_of("1")) || !delimited) continue;
    const std::optional<std::size_t> column = column_in(*delimited, table.find(axis));
    if (column && names_other_unit(delimited->heading(*column), ""))
      document.warnings.push_back(
          unconverted(*delimited, *column, "", formatted(R"(the "{}" of the table '{}')", key, table.key)));
  }
}

/// A PEER record was in g unless it said "units of" another, and no use of it or of a thrust curve was checked. A bare
/// factor as the unit converts, and is not checked.
void migrate_record(Document& document, Value& table, const FileHead& head, const TableUse& use) {
  const bool is_peer = table_format(head.path, head.text) == TableFormat::peer;
  const AxisSource source = is_peer ? peer_quantity(head.text, head.path.string()) : AxisSource{.heading = {"", "N"}};
  if (!use.x_unit.empty() && use.x_unit != "s") give(table, "x_unit", json_of("1"));
  const bool is_relabelled = is_peer && source.heading.unit != "g";
  if (is_relabelled && (head.text.empty() || contains(lower_case(head.text.substr(0, 4000)), "units of"))) return;
  if (!is_relabelled && read_unit(is_peer ? "m/s^2" : "N", use.y_unit).conversion) return;
  if (give(table, "y_unit", json_of(is_peer ? "9.80665" : "1")) && is_relabelled)
    document.warnings.push_back(
        {head.path.string(), source.line, "", "",
         formatted(R"(the record is in {}, but a scene of format 1 takes it to be in g. With "hooke": 2 it is )"
                   R"(converted to SI, unless the table has a "y_unit".)",
                   excerpt(source.heading.unit))});
}

void migrate_tables(Document& document, Value& tables) {
  std::optional<std::map<std::string, TableUse>> uses;
  for (Value& table : tables.items) {
    const Value* file = table.find("file");
    if (file == nullptr || !file->is(Type::text)) continue;
    const FileHead head(document, *file);
    const TableFormat format = table_format(head.path, head.text);
    if (format == TableFormat::esm) continue;  // format 1 could not read these, so they have one meaning
    if (format == TableFormat::delimited) {
      migrate_delimited(document, table, head);
      continue;
    }
    if (!uses) uses = table_uses(document.root, fields_in(part_declarations()));
    migrate_record(document, table, head, (*uses)[table.key]);
  }
}

/// A mesh knew a column only by its bare name or with a unit in brackets after that: "mass in g" was not read.
void migrate_mesh(Document& document, Value& mesh) {
  if (mesh.find("nodes") == nullptr || !give(mesh, "unit", json_of("1"))) return;
  const std::string id = mesh.find("id") != nullptr ? mesh.find("id")->text : "mesh";
  std::vector<std::string> unread;
  using Names = std::vector<std::string>;
  for (const auto& [key, names] : {std::pair{"nodes", Names{"id", "x", "y", "z"}}, {"links", Names{"a", "b"}}}) {
    const Value* file = mesh.find(key);
    const std::optional<DelimitedFile> delimited =
        file != nullptr ? FileHead(document, *file).delimited(names) : std::nullopt;
    for (std::size_t column = 0; delimited && column < delimited->headers().size(); ++column) {
      const std::string header = tidy_header(delimited->headers()[column]);
      const Heading heading = delimited->heading(column);
      if (heading.name != header && heading.name != without_label(header)) {
        unread.push_back(header);
        document.warnings.push_back(
            {delimited->file(), delimited->header_line(), id, header,
             R"(a scene of format 1 does not read this column. With "hooke": 2 it is read, unless it is in "ignore".)"});
      } else if (names_other_unit(heading, "")) {
        document.warnings.push_back(unconverted(*delimited, column, id, R"(the mesh's "unit")"));
      }
    }
  }
  if (!unread.empty()) give(mesh, "ignore", json_of(unread));
}

/// In format 1, every link stopped its ends from colliding.
void migrate_links(const Document& document, Value& parts) {
  const auto is_solid = [&](const Value& part) {
    const Value *solid = part.find("solid"), *nodes = part.find("nodes");
    return (solid != nullptr && solid->flag) || (nodes != nullptr && nodes->is(Type::text) &&
                                                 contains(lower_case(FileHead(document, *nodes).text), "solid"));
  };
  std::map<std::string, bool> solids;
  bool has_solid_generator = false;
  for (Value& part : parts.items) {
    const bool solid = is_solid(part);
    if (const Value* id = part.find("id")) solids[id->text] = solid;
    Value* link = part.find("link");
    has_solid_generator |= solid && (link != nullptr || part.find("nodes") != nullptr);
    if (solid && link != nullptr && link->is(Type::object)) give(*link, "collide", json_of(false));
  }
  const auto may_be_solid = [&](const Value* end) {
    if (end != nullptr && end->is(Type::object)) end = end->find("node");
    if (end == nullptr || !end->is(Type::text)) return false;
    return solids.contains(end->text) ? solids.at(end->text) : has_solid_generator;
  };
  for (Value& part : parts.items) {
    const Value* type = part.find("type");
    if (type == nullptr || contains(" pin weld slider ", " " + type->text + " ") || !may_be_solid(part.find("a")) ||
        !may_be_solid(part.find("b")))
      continue;
    if (Value* link = type->text == "chain" ? part.find("link") : &part; link != nullptr && link->is(Type::object))
      give(*link, "collide", json_of(false));
  }
}

/// Like any number in a scene, the version could be written as text.
bool is_format_1(const Value& root) {
  const Value* version = root.find("hooke");
  if (version == nullptr) return false;
  return version->is(Type::text) ? parse_number(trimmed(version->text)) == 1 : version->number == 1;
}

void set_version(Value& root, int number) {
  Value& version = *root.find("hooke");
  version = {.type = Type::number, .line = version.line, .number = static_cast<double>(number), .key = version.key};
}

bool is_same(const Value* first, const Value* second) {
  if (first == nullptr || second == nullptr) return first == second;
  return write_compact_json(*first) == write_compact_json(*second);
}

}  // namespace

bool migrate(Document& document) {
  Value& root = document.root;
  if (!is_format_1(root)) return false;
  set_version(root, 2);
  if (Value* tables = root.find("tables")) migrate_tables(document, *tables);
  if (Value* parts = root.find("parts")) {
    for (Value& part : parts->items)
      if (const Value* type = part.find("type"); type != nullptr && type->text == "mesh") migrate_mesh(document, part);
    migrate_links(document, *parts);
  }
  for (Diagnostic& warning : migrate_expressions(root, document.file, part_declarations()))
    document.warnings.push_back(std::move(warning));
  return true;
}

std::optional<Document> in_format_1(const Document& document) {
  Document old{document.format_1 ? parse_json(*document.format_1, document.file) : document.root, document.file,
               document.folder};
  set_version(old.root, 1);
  Document migrated = old;
  migrate(migrated);
  for (const char* key : {"gravity", "air", "impact_time", "tables", "parts", "changes"})
    if (!is_same(migrated.root.find(key), document.root.find(key))) return std::nullopt;
  // Those that differ have been set since the scene was read.
  const Value *now = document.root.find("parameters"), *read = migrated.root.find("parameters");
  for (std::size_t i = 0; now != nullptr && read != nullptr && i < std::min(now->items.size(), read->items.size()); ++i)
    if (!is_same(&now->items[i], &read->items[i])) old.root.find("parameters")->items[i] = now->items[i];
  return old;
}

}  // namespace hooke
