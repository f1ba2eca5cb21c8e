// Moving a node would change whatever is "as drawn", so those values are written out.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "api/analysis/static_scene.hpp"
#include "base/format.hpp"
#include "base/ranges.hpp"
#include "io/parameter_facts.hpp"
#include "parts/registry.hpp"
#include "scene/json/value_builder.hpp"
#include "scene/named_files.hpp"

namespace hooke {
namespace {

using Type = Value::Type;

void put(Value& object, const char* key, Value value) {
  value.key = key;
  value.line = object.line;
  Value* earlier = object.find(key);
  (earlier != nullptr ? *earlier : object.items.emplace_back()) = std::move(value);
}

Value number_value(double number) { return {.type = Type::number, .number = number}; }

Value list_value(std::span<const double> numbers) {
  Value list{.type = Type::list};
  for (const double number : numbers) list.items.push_back(number_value(number));
  return list;
}

/// To a field that is a number, an expression or absent.
void add_to(Value& object, const char* key, double more) {
  const Value* value = object.find(key);
  if (value != nullptr && value->is(Type::text))
    return put(object, key, json_of(formatted("({}) + {}", value->text, more)));
  put(object, key, number_value((value != nullptr ? value->number : 0) + more));
}

bool declares(const PartDeclaration& type, std::string_view name) {
  return ranges::any_of(type.fields, [&](const Field& field) { return field.name == name; });
}

class Redrawing {
 public:
  Redrawing(const Scene& scene, StaticScene& statics)
      : document(*scene.document()),
        model_(statics.solution.dynamics.model()),
        statics_(statics),
        now_(statics.solution.evaluate().context),
        drawn_(now_) {
    drawn_.position = model_.start->position.data();
    drawn_.discrete = model_.starting_discrete.data();
    drawn_.frames = model_.drawn().frames;
  }

  Value& part(int index) { return document.root.find("parts")->items[index]; }

  void move_nodes(int index) {
    const Directory::Part& entry = model_.directory[index];
    if (entry.node_count == 0 || declares(*entry.declaration, "displacement")) return;
    Value& written = part(index);
    const int first = model_.dofs.first_of(entry.first_node), angle = model_.nodes[entry.first_node].angle;
    const auto is_start = [](const Value& item) {
      return item.key == "velocity" || item.key == "angular_velocity" || item.key == "deflection";
    };
    std::erase_if(written.items, is_start);
    if (!declares(*entry.declaration, "position")) return;
    // A coordinate that has not moved keeps its unit or its expression.
    Value position = list_value({now_.position + first, now_.position + first + model_.dimensions});
    for (int axis = 0; axis < model_.dimensions && written.find("position") != nullptr; ++axis)
      if (!has_moved(first + axis)) position.items[axis] = written.find("position")->items[axis];
    put(written, "position", std::move(position));
    if (angle >= 0 && model_.dimensions == 2 && has_moved(angle))
      put(written, "angle", number_value(now_.position[angle]));
    if (angle < 0 || model_.dimensions != 3) return;
    const Quaternion<> turn = orientation_at(now_.frames, now_.position, angle);
    if (norm(rotation_vector(turn * orientation_at(drawn_.frames, drawn_.position, angle).inverse())) > 1e-15)
      put(written, "orientation",
          json_object({{"quaternion", list_value(std::array{turn.w, turn.v.x, turn.v.y, turn.v.z})}}));
  }

  /// Ends that were found from the drawing are given outright.
  void write_ends(int index, const std::pair<Attachment, Attachment>& ends) {
    std::erase_if(part(index).items, [](const Value& item) { return item.key == "at"; });
    for (const auto& [name, end] : {std::pair{"a", ends.first}, {"b", ends.second}}) {
      if (model_.nodes[end.node].kind == Node::Kind::point)
        put(part(index), name,
            list_value({drawn_.position + end.first, drawn_.position + end.first + model_.dimensions}));
      else if (!end.at.empty())
        put(part(index), name,
            json_object({{"node", json_of(model_.directory.node_name(end.node))}, {"at", list_value(end.at)}}));
    }
  }

  /// An output of a part at the equilibrium, or as drawn.
  [[nodiscard]] double output_of(std::string_view owner, std::string_view name, bool as_drawn = false) const {
    const Output output = find_output(model_, formatted("{}.{}", owner, name));
    return model_.batches[output.batch]->output(output.element, output.which,
                                                {as_drawn ? drawn_ : now_, statics_.solution.multipliers.data()});
  }

  [[nodiscard]] bool is_defined(std::string_view name) const {
    return ranges::any_of(std::array{"parameters", "signals", "states"}, [&](const char* section) {
      const Value* names = document.root.find(section);
      return names != nullptr && names->find(name) != nullptr;
    });
  }

  void keep_as_drawn(const Batch& batch, int element) {
    const Label label = batch.label(element);
    const Directory::Part& entry = model_.directory[label.part];
    // A chain's links share the distance between its ends, unless it has a length. Other generators have no ends.
    const bool is_chained = label.ordinal == 1 && declares(*entry.declaration, "length");
    if (label.ordinal > 0 && (!is_chained || part(label.part).find("length") != nullptr)) return;
    const PartDeclaration& type = is_chained ? *entry.link_declaration : *entry.declaration;
    Value& written = is_chained ? *part(label.part).find("link") : part(label.part);
    const auto output = [&](std::string_view name, const EvalContext<double>& context) {
      const auto is_named = [&](const OutputDeclaration& declared) { return declared.name == name; };
      const auto which = ranges::find_if(type.outputs, is_named) - type.outputs.begin();
      return batch.output(element, static_cast<int>(which), {context, statics_.solution.multipliers.data()});
    };
    for (const auto& [field, measure] :
         {std::pair{"rest_length", "length"}, {"length", "length"}, {"rest_angle", "angle"}}) {
      if (Value* given = written.find(field); given != nullptr && !is_chained && !is_defined("length0"))
        for (std::size_t at = 0; (at = find_name(given->text, "length0")) != std::string::npos;)
          given->text.replace(at, std::strlen("length0"), formatted("({})", output(measure, drawn_)));
      if (!declares(type, field) || written.find(field) != nullptr) continue;
      const double drawn = output(measure, drawn_);
      if (is_chained || std::abs(output(measure, now_) - drawn) > 1e-15 * std::abs(drawn))
        put(written, field, number_value(drawn));
    }
    // A bend is read within half a turn of straight, however far it has been wound.
    if (Value* rest = written.find("rest_angle"); rest != nullptr && rest->is(Type::number)) {
      const double angle = output("angle", now_);
      if (declares(type, "at") && model_.dimensions == 2)
        rest->number += std::remainder(angle, 2 * std::numbers::pi) - angle;
    }
    if (model_.dimensions == 3 && declares(type, "rest_angle") && declares(type, "axis"))
      add_to(written, "rest_angle", -output("angle", now_));
    for (const char* name : {"angle", "travel"}) {
      if (!declares(type, "rest") || !declares(type, name)) continue;
      if (written.find("stiffness") != nullptr && written.find("rest") == nullptr)
        put(written, "rest", number_value(output(name, drawn_)));
      if (output(name, now_) != output(name, drawn_)) put(written, name, number_value(output(name, now_)));
    }
    if (declares(type, "twist")) {
      std::vector<double> shift, turn;
      for (int axis = 0; axis < 3; ++axis) {
        if (axis < model_.dimensions) shift.push_back(output("d" + axis_name(axis, 3), now_));
        turn.push_back(output("r" + axis_name(axis, 3), now_));
      }
      put(written, "deflection", list_value(shift));
      put(written, "twist", model_.dimensions == 3 ? list_value(turn) : number_value(turn[2]));
    }
    if (declares(type, "start") && written.find("law") != nullptr) {
      const std::string& joint = written.find("a")->text;
      const char* name =
          declares(*model_.directory[model_.directory.find_part(joint).value_or(0)].declaration, "travel") ? "travel"
                                                                                                           : "angle";
      add_to(written, "start", output_of(joint, name) - output_of(joint, name, true));
    }
    if (declares(type, "pressure")) put(written, "pressure", number_value(output("pressure", now_)));
  }

  /// A generator lays its nodes by itself, and is told how far each is from there.
  void deflect_generators(bool with_ends) {
    for (int index = 0; index < model_.directory.size(); ++index) {
      const PartDeclaration& type = *model_.directory[index].declaration;
      if (!declares(type, "deflection") || declares(type, "a") != with_ends) continue;
      const std::shared_ptr<const Model> laid =
          Compiler(std::make_shared<Document>(document), part_types()).compile([](ObjectReader&, const Model&) {});
      const Directory::Part& entry = model_.directory[index];
      std::vector<double> deflection;
      for (int i = model_.dofs.first_of(entry.first_node);
           i < model_.dofs.first_of(entry.first_node + entry.node_count); ++i)
        deflection.push_back(now_.position[i] - laid->start->position[i]);
      if (ranges::any_of(deflection, [](double entry) { return entry != 0; }))
        put(part(index), "deflection", list_value(deflection));
    }
  }

  void move_to(const std::filesystem::path& folder) {
    for_each_file(document.root, [&](std::string& name) {
      if (std::filesystem::path(name).is_relative())
        name = std::filesystem::proximate(document.folder / name, folder).generic_string();
    });
    document.folder = folder;
  }

  Document document;

 private:
  [[nodiscard]] bool has_moved(int i) const {
    return std::abs(now_.position[i] - drawn_.position[i]) > 1e-15 * model_.scale_of(i);
  }

  const Model& model_;
  StaticScene& statics_;
  EvalContext<double> now_, drawn_;
};

}  // namespace

Scene redrawn(const Scene& scene, StaticScene& statics, const std::filesystem::path& folder) {
  const Model& model = statics.solution.dynamics.model();
  Redrawing redrawing(scene, statics);
  for (int index = 0; index < model.directory.size(); ++index) redrawing.move_nodes(index);
  for (const auto& batch : model.batches)
    for (int element = 0; element < batch->size(); ++element) redrawing.keep_as_drawn(*batch, element);
  for (const auto& [index, ends] : model.found_ends) redrawing.write_ends(index, ends);
  for (std::size_t slot = 0; slot < model.states.size(); ++slot)
    put(*redrawing.document.root.find("states")->find(model.states[slot].name), "start",
        number_value(model.dofs.internals(statics.solution.state.values)[slot]));
  for (const Label& label : statics.solution.broken)
    if (label.ordinal == 0) put(redrawing.part(label.part), "attached", number_value(0));
  // A chain is laid between its ends, which may be on other generators.
  for (const bool with_ends : {false, true}) redrawing.deflect_generators(with_ends);
  for (int i = 0; i < model.dofs.count(); ++i) {
    if (model.is_free[i] == 0 || model.start->velocity[i] == 0) continue;
    statics.compiler.warnings().push_back(
        {model.file, 0, "", "",
         R"(the redrawn scene is at rest, without the starting velocities. To keep them, run the original with )"
         R"("start": "equilibrium".)"});
    break;
  }
  if (!folder.empty()) redrawing.move_to(folder);
  const Document& document = redrawing.document;
  return Scene::parse(write_json(document.root), document.file, document.folder);
}

}  // namespace hooke
