#include "scene/definitions.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "scene/files/delimited_file.hpp"
#include "scene/files/table_file.hpp"

namespace hooke {
namespace {

using Type = Value::Type;

ColumnChoice column_choice(ObjectReader& table, std::string_view name) {
  const Value* value = table.raw(name);
  if (value == nullptr) return {};
  if (value->is(Type::text)) return value->text;
  if (!value->is(Type::number) || value->number < 1 || value->number > 1e6 ||
      value->number != std::floor(value->number))
    table.fail(name, formatted("it is {}. Give a header, or a column's number from 1.", described(*value)));
  return static_cast<int>(value->number);
}

TablePoints inline_points(ObjectReader& table) {
  TablePoints points;
  for (const auto& [x, y] : table.points("points")) {
    const std::size_t count = points.x.size();
    if (count > 0 && (x < points.x.back() || (count > 1 && x == points.x[count - 2])))
      table.fail("points", formatted("point {} has x = {} after x = {}. Put the points in rising order.", count + 1, x,
                                     points.x.back()));
    points.x.push_back(x);
    points.y.push_back(y);
  }
  if (points.x.empty()) table.fail("points", "the table is empty. Give \"points\" or a \"file\".");
  return points;
}

ObjectReader table_reader(ReadingContext& context, const Value& entry) {
  const Fields& fields = scene_fields();
  const auto tables = ranges::find_if(fields, [](const Field& declared) { return declared.name == "tables"; });
  return {context, entry, tables->members, "", "tables." + entry.key + "."};
}

TablePoints points_of(ObjectReader& table, SceneFiles& files, const TableUse& use) {
  if (!table.has("file")) {
    TablePoints points = inline_points(table);
    table.require_sound();
    return points;
  }
  const TableRequest request{.x = {column_choice(table, "x"), table.text("x_unit"), use.x_unit},
                             .y = {column_choice(table, "y"), table.text("y_unit"), use.y_unit},
                             .dt = table.has("dt") ? std::optional(table.number("dt")) : std::nullopt,
                             .motor = table.text("motor")};
  const std::filesystem::path path = files.find(table, "file");
  table.require_sound();
  return read_table_file(path, request);
}

std::shared_ptr<const Table> read_table(ReadingContext& context, const Value& entry, SceneFiles& files,
                                        const TableUse& use) {
  ObjectReader table = table_reader(context, entry);
  const auto place_of = [&](std::string_view name) {
    const std::vector<std::string>& choices = table.declaration(name).choices;
    return ranges::find(choices, table.text(name)) - choices.begin();
  };
  const auto interpolate = static_cast<Table::Interpolate>(place_of("interpolate"));
  const auto outside = static_cast<Table::Outside>(place_of("outside"));
  TablePoints points = points_of(table, files, use);
  if (table.has("file"))
    files.note(formatted("Table '{}', from {}", entry.key, table.text("file")), points.description());
  if (!points.motors.empty()) files.motors[entry.key] = {points.propellant_mass, points.loaded_mass};
  context.warnings.insert(context.warnings.end(), points.warnings.begin(), points.warnings.end());
  return std::make_shared<Table>(std::move(points.x), std::move(points.y), interpolate, outside);
}

}  // namespace

std::vector<const Value*> named_entries(ObjectReader& scene, const std::string& key) {
  std::vector<const Value*> entries;
  const Value* map = scene.raw(key);
  if (map == nullptr) return entries;
  if (!map->is(Type::object)) {
    scene.report(key, formatted("it is {}. Give an object of names, {{\"name\": …}}.", described(*map)));
    return entries;
  }
  const auto is_letter = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter > 127;
  };
  for (const Value& entry : map->items) {
    const std::string& name = entry.key;
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 || !ranges::all_of(name, is_letter))
      scene.report(key + "." + name, "an expression cannot use this name. Use letters, digits and _, a letter first.",
                   entry.line);
    else if (name == "t" || Expression::is_built_in(name))
      scene.report(key + "." + name, "expressions already use this name. Choose another.", entry.line);
    else
      entries.push_back(&entry);
  }
  return entries;
}

std::filesystem::path path_in(const std::filesystem::path& folder, std::string written) {
  std::replace(written.begin(), written.end(), '\\', '/');
  return folder == "." ? std::filesystem::path(written) : folder / written;
}

std::filesystem::path SceneFiles::find(ObjectReader& reader, std::string_view name) {
  const std::string written = reader.text(name);
  if (const auto known = names_.find(written); known != names_.end()) return known->second;
  std::filesystem::path path = path_in(folder_, written);
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) {
    const bool has_escape = written.find_first_of("\b\f\n\r\t") != std::string::npos;
    reader.fail(
        name,
        formatted("there is no file '{}'. {}", path.string(),
                  has_escape ? R"(JSON reads \b, \f, \n, \r and \t as control characters: write / between folders.)"
                             : "Give a path relative to the scene's folder."));
  }
  if (!std::filesystem::is_regular_file(path, ignored))
    reader.fail(name, formatted("'{}' is {}. Name an ordinary file.", path.string(),
                                std::filesystem::is_directory(path, ignored) ? "a folder" : "a device or a pipe"));
  paths_.push_back(path);
  names_.emplace(reader.text(name), path);
  return path;
}

std::shared_ptr<const DelimitedFile> SceneFiles::delimited(ObjectReader& reader, std::string_view name,
                                                           const std::vector<std::string>& headers) {
  const std::filesystem::path path = find(reader, name);
  if (const auto found = delimited_.find(path); found != delimited_.end()) return found->second;
  auto read = std::make_shared<const DelimitedFile>(DelimitedFile::read(path, headers));
  if (may_change_) delimited_.emplace(path, read);
  return read;
}

const ObjMesh& SceneFiles::mesh(ObjectReader& reader, std::string_view name) {
  const std::filesystem::path path = find(reader, name);
  if (!meshes_.contains(path)) meshes_.emplace(path, std::make_shared<ObjMesh>(read_obj_file(path)));
  return *meshes_.at(path);
}

std::vector<std::string> SceneFiles::notes() const {
  std::vector<std::string> lines;
  lines.reserve(notes_.size());
  for (const auto& [subject, text] : notes_) lines.push_back(formatted("{}: {}.", subject, text));
  return lines;
}

TablePoints read_table_points(ReadingContext& context, const Value& entry, SceneFiles& files, const TableUse& use) {
  ObjectReader table = table_reader(context, entry);
  return points_of(table, files, use);
}

void read_tables(ObjectReader& scene, const Value& root, SceneFiles& files, Tables& tables,
                 const FieldsOfType& fields_of) {
  ReadingContext& context = scene.context();
  std::optional<std::map<std::string, TableUse>> uses;
  for (const Value* entry : named_entries(scene, "tables")) {
    const bool has_file = entry->find("file") != nullptr;
    if (has_file && tables.contains(entry->key)) continue;
    if (has_file && !uses) uses = table_uses(root, fields_of);
    // The stand-in keeps a faulty table from being reported again as an unknown name.
    auto read = std::make_shared<const Table>(std::vector{0.0}, std::vector{1.0}, Table::Interpolate::linear,
                                              Table::Outside::hold);
    try {
      read = read_table(context, *entry, files, has_file ? (*uses)[entry->key] : TableUse());
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the problem is noted
    } catch (const InputError& error) {
      context.problems.insert(context.problems.end(), error.problems().begin(), error.problems().end());
    }
    tables[entry->key] = read;
  }
}

void check_parameters(ObjectReader& scene, const Tables& tables) {
  ReadingContext& context = scene.context();
  Fields fields = scene.declaration("parameters").members;
  for (Field& declared : fields) declared.is_starting = true;
  for (const Value* entry : named_entries(scene, "parameters")) {
    const std::string path = "parameters." + entry->key;
    if (tables.contains(entry->key)) scene.report(path, "a table has this name too. Rename one of them.", entry->line);
    try {
      if (entry->is(Type::object) && entry->find("value") == nullptr)
        throw ExpressionError("it has no \"value\". Add one.");
      if (std::isnan(context.starting.parameter(entry->key).value_or(0)))
        throw ExpressionError("it has no value. Look for 0/0, or the root or logarithm of a negative number.");
    } catch (const ExpressionError& error) {
      scene.report(path, error.what(), entry->line);
      continue;
    }
    if (!entry->is(Type::object)) continue;
    ObjectReader slider(context, *entry, fields, "", path + ".");
    if (slider.has("min") && slider.has("max") && slider.number("min") > slider.number("max"))
      slider.report("min", "it is above \"max\". Swap the two.");
    slider.check_rest();
  }
}

}  // namespace hooke
