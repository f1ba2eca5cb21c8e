#include <cmath>

#include "base/ranges.hpp"
#include "compile/frame_extractor.hpp"
#include "scene/json/value_builder.hpp"

namespace hooke {
namespace {

using Type = Value::Type;

/// Reads any object by its declarations alone, and leaves out what is faulty.
class Resolver {
 public:
  Resolver(ReadingContext& context, const Model& model, const PartDeclaration* link)
      : context_(context), model_(model), link_(link) {}

  Value object(const Value& written, const Fields& fields) {
    ObjectReader reader(context_, written, fields);
    Value resolved = json_object({});
    for (const Field& declared : fields) {
      if (declared.dimensions != 0 && declared.dimensions != model_.dimensions) continue;
      if (declared.spatial_kind && model_.dimensions == 3 && !reader.has(declared.name)) continue;
      if (declared.is_signal || (!reader.has(declared.name) && declared.fallback.empty())) continue;
      context_.problems.clear();
      Value value = reader.has(declared.name) ? field(reader, declared) : parse_json(declared.fallback, "");
      const bool is_infinite = value.text == "inf" || std::isinf(value.number);
      if (context_.problems.empty() && !value.is(Type::null) && !is_infinite)
        add_member(resolved, declared.name, std::move(value));
    }
    return resolved;
  }

 private:
  Value field(ObjectReader& reader, const Field& declared) {
    const std::string& name = declared.name;
    const Value& written = *reader.raw(name);
    switch (declared.kind_in(model_.dimensions)) {
      case Field::Kind::number:
      case Field::Kind::integer:
        return ranges::count(declared.choices, written.text) > 0 ? written : json_of(reader.number(name));
      case Field::Kind::flag: return json_of(reader.flag(name));
      case Field::Kind::text:
      case Field::Kind::choice: return json_of(reader.text(name));
      case Field::Kind::vector:
      case Field::Kind::spacing: return json_of(reader.vector(name));
      case Field::Kind::numbers: return json_of(reader.numbers(name));
      case Field::Kind::points: return json_of(reader.points(name));
      case Field::Kind::color: return written.is(Type::text) ? written : json_of(reader.numbers(name));
      case Field::Kind::node:
      case Field::Kind::attachment: return attachment(written);
      case Field::Kind::names:
      case Field::Kind::attachments: return name == "lock" ? json_of(reader.names(name)) : attachments(written);
      case Field::Kind::object: {
        if (!written.is(Type::list)) return object(written, declared.members);
        Value list{.type = Type::list};
        for (const Value& item : written.items) list.items.push_back(object(item, declared.members));
        return list;
      }
      case Field::Kind::link: return link(written);
      default: return {};
    }
  }

  Value link(const Value& written) {
    if (link_ == nullptr) return {};
    Value resolved = object(written, link_->fields);
    add_member(resolved, "type", json_of(link_->type));
    context_.problems.clear();
    return resolved;
  }

  Value attachment(const Value& written) {
    const bool is_position = written.is(Type::list);
    const Value* id = written.is(Type::object) ? written.find("node") : &written;
    const std::optional<int> node = is_position     ? -1
                                    : id != nullptr ? model_.directory.find_node(id->text)
                                                    : std::nullopt;
    if (!node) return {};
    Value resolved = json_object({{"node", json_of(*node)}});
    if (const Value* at = is_position ? &written : written.find("at")) {
      static const Fields fields = {hooke::field("at", Field::Kind::vector, "m", "").starting()};
      const Value holder = json_object({{"at", *at}});
      add_member(resolved, "at", json_of(ObjectReader(context_, holder, fields).vector("at")));
    }
    return resolved;
  }

  Value attachments(const Value& written) {
    Value list{.type = Type::list};
    for (const Value& item : written.items) {
      const Value *wheel = item.find("round"), *way = item.find("clockwise");
      Value& resolved = list.items.emplace_back(attachment(wheel != nullptr ? *wheel : item));
      if (resolved.is(Type::null)) return {};
      if (wheel == nullptr || !wheel->is(Type::text)) continue;
      const double radius = model_.nodes[model_.directory.find_node(wheel->text).value_or(0)].radius;
      add_member(resolved, "rim", json_of(way != nullptr && way->flag ? -radius : radius));
    }
    return list;
  }

  ReadingContext& context_;
  const Model& model_;
  const PartDeclaration* link_;
};

}  // namespace

Value resolved_fields(ReadingContext& context, const Model& model, int part, const Value& written) {
  const Directory::Part& entry = model.directory[part];
  Value fields = Resolver(context, model, entry.link_declaration).object(written, entry.declaration->fields);
  for (const Surfaces::HalfSpace& ground : model.surfaces.half_spaces) {
    if (ground.owner.part != part) continue;
    std::erase_if(fields.items, [](const Value& item) { return item.key == "point" || item.key == "normal"; });
    add_member(fields, "point", json_of(ground.point));
    add_member(fields, "normal", json_of(ground.normal));
  }
  if (const auto ends = model.found_ends.find(part); ends != model.found_ends.end()) {
    std::erase_if(fields.items, [](const Value& item) { return item.key == "a" || item.key == "b"; });
    for (const auto& [name, end] : {std::pair{"a", ends->second.first}, {"b", ends->second.second}}) {
      const bool is_world = model.nodes[end.node].kind == Node::Kind::point;
      const double* position = &model.start->position[end.first];
      Value resolved = json_object({{"node", json_of(is_world ? -1 : end.node)}});
      if (is_world || !end.at.empty())
        add_member(resolved, "at", json_of(is_world ? std::vector(position, position + model.dimensions) : end.at));
      add_member(fields, name, std::move(resolved));
    }
  }
  return fields;
}

}  // namespace hooke
