// The schema checks a scene's shape. What needs evaluation (units, expressions, ids, vector lengths) is left to
// `Simulation`.

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/ranges.hpp"
#include "hooke/reference.hpp"
#include "parts/registry.hpp"
#include "scene/field.hpp"

namespace hooke {
namespace {

using Json = nlohmann::ordered_json;
using Kind = Field::Kind;

Json keyed(const char* key, Json value) {
  Json object = Json::object();
  object[key] = std::move(value);
  return object;
}

Json of_type(const char* type) { return keyed("type", type); }
Json definition(const std::string& name) { return keyed("$ref", "#/definitions/" + name); }
Json either(const std::vector<Json>& choices) { return keyed("anyOf", choices); }
Json requiring(const std::string& name) { return keyed("required", Json::array({name})); }

Json list_of(Json item) {
  Json list = of_type("array");
  list["items"] = std::move(item);
  return list;
}

Json list_of(Json item, int fewest, int most) {
  Json list = list_of(std::move(item));
  list["minItems"] = fewest;
  list["maxItems"] = most;
  return list;
}

/// A string is a number with a unit, or an expression. The bounds apply only to bare numbers.
Json number_schema(const Field& field) {
  Json number = keyed("type", Json::array({field.kind == Kind::integer ? "integer" : "number", "string"}));
  if (std::isfinite(field.minimum)) number[field.above_minimum ? "exclusiveMinimum" : "minimum"] = field.minimum;
  if (std::isfinite(field.maximum)) number["maximum"] = field.maximum;
  if (!field.choices.empty()) number["examples"] = field.choices;
  return number;
}

Json field_schema(const Field& field);

Json object_schema(const Fields& fields) {
  Json object = of_type("object");
  object["additionalProperties"] = false;
  for (const Field& field : fields) {
    object["properties"][field.name] = field_schema(field);
    if (field.is_required) object["required"].push_back(field.name);
    std::vector<Json> rules;
    for (const std::string& other : field.needed) rules.push_back(requiring(other));
    for (const std::string& other : field.excluded) rules.push_back(keyed("not", requiring(other)));
    if (!rules.empty()) object["dependencies"][field.name] = keyed("allOf", rules);
  }
  return object;
}

/// Chooses among definitions by `type`, which gives an editor better messages than trying each in turn.
Json typed_schema(const std::vector<std::string>& types, const std::string& suffix) {
  Json object = of_type("object");
  object["required"] = Json::array({"type"});
  object["properties"]["type"]["enum"] = types;
  for (const std::string& type : types) {
    Json branch = keyed("if", requiring("type"));
    branch["if"]["properties"]["type"]["const"] = type;
    branch["then"] = definition(type + suffix);
    object["allOf"].push_back(std::move(branch));
  }
  return object;
}

Json map_schema(const Field& field) {
  std::vector<Json> entries;
  if (!field.unit.empty()) entries.push_back(number_schema(field));
  if (!field.members.empty()) entries.push_back(object_schema(field.members));
  Json map = of_type("object");
  map["additionalProperties"] = entries.size() == 1 ? entries.front() : either(entries);
  return map;
}

Json value_schema(const Field& field) {
  switch (field.kind) {
    case Kind::number:
    case Kind::integer:
    case Kind::law:
    case Kind::column: return number_schema(field);
    case Kind::flag: return of_type("boolean");
    case Kind::text:
    case Kind::node: return of_type("string");
    case Kind::choice: return keyed("enum", field.choices);
    case Kind::vector:
    case Kind::numbers: return list_of(number_schema(field));
    case Kind::spacing: return either({number_schema(field), list_of(number_schema(field))});
    case Kind::points: return list_of(list_of(number_schema(field), 2, 2));
    case Kind::array:
      return either({number_schema(field), list_of(either({number_schema(field), list_of(number_schema(field))}))});
    case Kind::names: return list_of(of_type("string"));
    case Kind::attachment: return keyed("allOf", Json::array({definition("attachment")}));
    case Kind::attachments: return list_of(either({definition("attachment"), object_schema(field.members)}));
    case Kind::color: return either({of_type("string"), list_of(number_schema(field), 3, 4)});
    case Kind::object:
      return field.may_be_list ? either({object_schema(field.members), list_of(object_schema(field.members))})
                               : object_schema(field.members);
    case Kind::objects: return list_of(object_schema(field.members));
    case Kind::map: return map_schema(field);
    case Kind::link: return typed_schema(field.choices, "-link");
    case Kind::parts: return list_of(definition("part"));
    case Kind::anything: break;
  }
  return Json::object();
}

Json field_schema(const Field& field) {
  Json schema = value_schema(field);
  if (field.spatial_kind) {
    Field spatial = field;
    spatial.kind = *field.spatial_kind;
    schema = either({schema, value_schema(spatial)});
  }
  const bool has_unit = !field.unit.empty() && field.unit != "1" && field.unit != "any";
  schema["description"] = field.help + (has_unit ? " [" + field.unit + "]" : "");
  if (!field.fallback.empty()) schema["default"] = Json::parse(field.fallback);
  return schema;
}

Json part_schema(const PartDeclaration& part, const Fields& fields) {
  Json schema = object_schema(fields);
  schema["description"] = part.summary;
  schema["properties"]["type"]["const"] = part.type;
  schema["properties"]["type"]["description"] = part.summary;
  return schema;
}

Json attachment_schema() {
  const Field at = field("at", Kind::vector, "m", "A point in that node's frame.");
  const Field node = field("node", Kind::node, "", "A node's id.").required();
  return either({of_type("string"), object_schema({node, at}), value_schema(at)});
}

/// Whether some generator can repeat parts of this type.
bool serves_as_link(const std::string& type) {
  for (const PartDeclaration& part : part_declarations())
    for (const Field& field : part.fields)
      if (field.kind == Kind::link && ranges::count(field.choices, type) > 0) return true;
  return false;
}

}  // namespace

std::string scene_schema() {
  Json schema = keyed("$schema", "http://json-schema.org/draft-07/schema#");
  schema["title"] = "Hooke scene";
  // Read by editors based on VS Code's JSON service.
  schema["allowComments"] = true;
  schema["allowTrailingCommas"] = true;
  schema.update(object_schema(scene_fields()));

  Json definitions = keyed("attachment", attachment_schema());
  std::vector<std::string> types;
  const Fields id = {field("id", Kind::text, "", "The name by which other parts and outputs refer to it.")};
  for (const PartDeclaration& part : part_declarations()) {
    types.push_back(part.type);
    definitions[part.type] = part_schema(part, id + part.fields);
    if (!serves_as_link(part.type)) continue;
    Fields fields = part.fields;
    std::erase_if(fields, [](const Field& end) {
      return end.name == "a" || end.name == "b" || end.name == "via" || end.name == "at";
    });
    definitions[part.type + "-link"] = part_schema(part, fields);
  }
  definitions["part"] = typed_schema(types, "");
  schema["definitions"] = std::move(definitions);
  return schema.dump(2) + '\n';
}

}  // namespace hooke
