#include "io/import/draft.hpp"

#include <cmath>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "scene/text/text_file.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke::importing {

using namespace text_scan;

double distance(const Point& a, const Point& b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

double rounded(double value) { return parse_number(formatted("{:.3g}", value)).value_or(value); }

int up_axis(const ImportOptions& options, int otherwise) {
  return options.up.empty() ? otherwise : options.up[0] - 'x';
}

void Place::refuse(std::string message) const { text_scan::refuse(file, line, std::move(message)); }

void Remarks::add(const Place& place, const std::string& message) {
  const auto [entry, is_new] = numbers_.emplace(place.file + message, remarks_.size());
  if (is_new) remarks_.emplace_back(Diagnostic{place.file, place.line, "", "", message}, 0);
  ++remarks_[entry->second].second;
}

std::vector<Diagnostic> Remarks::list() const {
  std::vector<Diagnostic> all;
  for (const auto& [remark, count] : remarks_) {
    all.push_back(remark);
    if (count > 1) all.back().message += formatted(" ({} times)", count);
  }
  return all;
}

std::string Draft::new_id(std::string_view wanted, std::string_view prefix) {
  std::string stem(wanted.empty() || is_digit(wanted[0]) ? prefix : "");
  for (const char letter : wanted)
    stem += is_letter(letter) || is_digit(letter) || static_cast<unsigned char>(letter) > 127 ? letter : '_';
  std::string id = stem;
  while (!ids_.emplace(id, 1).second) id = formatted("{}_{}", stem, ++ids_[stem]);
  return id;
}

Value Draft::vector(const Point& point) const {
  return json_of(std::vector(point.begin(), point.begin() + dimensions));
}

void Draft::add_part(const Value& part) { parts_ += (parts_.empty() ? "    " : ",\n    ") + write_compact_json(part); }

void Draft::add_node(const Value& part) {
  add_part(part);
  ++nodes_;
  if (part.find("type")->text == "anchor") return;
  MovingNode& node = moving_.emplace_back(MovingNode{parts_.size() - 1, ""});
  if (const Value* lock = part.find("lock"))
    for (const Value& axis : lock->items) node.locked_axes += axis.text;
}

void Draft::set_velocity(const std::vector<double>& velocity) {
  if (std::ssize(velocity) != dimensions || !ranges::all_of(velocity, [](double one) { return std::isfinite(one); }))
    Place{"--velocity"}.refuse(
        formatted("the scene has {0} dimensions. Give {0} numbers, with commas between them.", dimensions));
  std::vector<std::string> names;
  for (int axis = 0; axis < dimensions; ++axis) {
    std::string name = formatted("start_v{}", "xyz"[axis]);
    while (parameters.find(name) != nullptr) name += '_';
    put(parameters, names.emplace_back(name).c_str(), velocity[axis]);
  }
  std::string parts;
  std::size_t from = 0;
  for (const auto& [end, locked_axes] : moving_) {
    std::vector<Value> components;
    components.reserve(dimensions);
    for (int axis = 0; axis < dimensions; ++axis)
      components.push_back(locked_axes.find("xyz"[axis]) == std::string::npos ? json_of(names[axis]) : json_of(0));
    parts.append(parts_, from, end - from).append(", \"velocity\": ").append(write_compact_json(json_of(components)));
    from = end;
  }
  parts_ = parts.append(parts_, from);
  moving_.clear();
}

void Draft::add_link(const Value& part) {
  add_part(part);
  ++links_;
}

void Draft::add_ground(double height, double friction) {
  Point point{};
  point.at(up_) = height;
  Value ground = new_part("ground");
  put(ground, "point", vector(point));
  put(ground, "contact", json_object({{"friction", json_of(friction)}}));
  add_part(ground);
}

Imported Draft::finish(const Paths& files) const {
  std::vector<std::string> names;
  for (const std::filesystem::path& file : files) names.push_back(decode_text(file.filename().string()));
  std::string json = "{\n  \"hooke\": 2";
  const auto add = [&](const char* key, const Value& value) {
    json += formatted(",\n  \"{}\": {}", key, write_compact_json(value));
  };
  const bool is_named_by_part = files.size() > 1 && !parts.empty();
  add("name", json_of(is_named_by_part ? parts.front().name : decode_text(files.front().stem().string())));
  if (constexpr std::size_t most_names = 10; names.size() > most_names) {
    names.resize(most_names);
    names.back() = formatted("{} more files", files.size() - most_names + 1);
  }
  add("description", json_of("Imported from " + listed(names, "and") + "."));
  add("dimensions", json_of(dimensions));
  if (up_ >= 0) {
    Point gravity{};
    gravity.at(up_) = -9.81;
    add("gravity", vector(gravity));
  }
  if (!parameters.items.empty()) add("parameters", parameters);
  Value settings = run;
  if (starts_at_equilibrium) put(settings, "start", "equilibrium");
  add("run", settings);
  if (!record.empty()) add("record", json_of(record));
  json.append(",\n  \"parts\": [\n").append(parts_).append("\n  ]\n}\n");
  Paths read = files;
  read.insert(read.end(), more_files.begin(), more_files.end());
  return {std::move(json), nodes_, links_, left_out.list(), assumed.list(), warnings.list(), parts, std::move(read)};
}

Value new_part(const char* type, const std::string& id) {
  Value part = json_object({{"type", json_of(type)}});
  if (!id.empty()) put(part, "id", id);
  return part;
}

Value new_spring(const std::string& id, const std::string& a, const std::string& b) {
  Value spring = new_part("spring", id);
  put(spring, "a", a);
  put(spring, "b", b);
  put(spring, "num_windings", 0);
  return spring;
}

}  // namespace hooke::importing
