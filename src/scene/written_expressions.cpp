#include "scene/written_expressions.hpp"

#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"

namespace hooke {
namespace {

using Kind = Field::Kind;
using Type = Value::Type;

class Walker {
 public:
  Walker(const FindDeclaration& find, const std::function<void(const WrittenExpression&)>& visit)
      : find_(find), visit_(visit) {}

  void object(const Value& value, const Fields& fields, const std::string& prefix) {
    if (!value.is(Type::object)) return;
    for (const Value& member : value.items) {
      if (member.is(Type::number) || member.is(Type::flag)) continue;
      const auto declared = ranges::find_if(fields, [&](const Field& known) { return known.name == member.key; });
      if (declared != fields.end()) field(member, *declared, prefix + member.key);
    }
  }

 private:
  void field(const Value& value, const Field& declared, const std::string& path) {
    const ExpressionKind kind = declared.is_signal ? ExpressionKind::signal : ExpressionKind::constant;
    switch (declared.kind) {
      case Kind::number:
      case Kind::integer:
      case Kind::numbers:
      case Kind::spacing:
      case Kind::points: return texts(value, declared.unit, kind, path);
      // A direction is scaled to length one, so it may be a difference of positions.
      case Kind::vector:
        return texts(value, declared.unit == "1" ? "any" : std::string_view(declared.unit), kind, path);
      case Kind::array:
        if (!declared.may_be_file || !value.is(Type::text)) texts(value, declared.unit, kind, path);
        return;
      case Kind::law: return texts(value, declared.unit, ExpressionKind::law, path);
      case Kind::text:
        if (declared.name == "when") texts(value, "any", ExpressionKind::signal, path);
        return;
      case Kind::attachment: return attachment(value, path);
      case Kind::attachments:
        for (const Value& item : value.items) attachment(item, path);
        return;
      case Kind::object:
        for (const Value& item : value.is(Type::list) ? std::span(value.items) : std::span(&value, 1))
          object(item, declared.members, path + ".");
        return;
      case Kind::objects: return changes(value, declared);
      case Kind::map: return map(value, declared, path);
      case Kind::link: return part(value, "spring", path + ".");
      case Kind::parts: return parts(value);
      default: return;
    }
  }

  void texts(const Value& value, std::string_view unit, ExpressionKind kind, std::string_view path,
             std::string_view assigns = {}) {
    if (value.is(Type::text)) visit_({value, unit, kind, assigns, part_, path, declaration_});
    if (value.is(Type::list))
      for (const Value& item : value.items) texts(item, unit, kind, path);
  }

  void attachment(const Value& value, const std::string& path) {
    const Value* position = value.is(Type::list) ? &value : value.find("at");
    if (position != nullptr) texts(*position, "m", ExpressionKind::constant, path);
  }

  void map(const Value& value, const Field& declared, const std::string& path) {
    for (const Value& entry : value.items) {
      const std::string entry_path = path + "." + entry.key;
      if (declared.name == "set")
        texts(entry, "any", ExpressionKind::signal, entry_path, entry.key);
      else if (entry.is(Type::text) && !declared.unit.empty())
        texts(entry, declared.unit, declared.is_signal ? ExpressionKind::signal : ExpressionKind::constant, entry_path);
      else
        object(entry, declared.members, entry_path + ".");
    }
  }

  void part(const Value& value, std::string_view default_type, const std::string& prefix) {
    const Value* type = value.find("type");
    const PartDeclaration* declaration = find_(type != nullptr ? type->text : default_type);
    if (declaration == nullptr) return;
    const PartDeclaration* outer = std::exchange(declaration_, declaration);
    object(value, declaration->fields, prefix);
    declaration_ = outer;
  }

  void parts(const Value& list) {
    for (const Value& item : list.items) {
      const Value *id = item.find("id"), *type = item.find("type");
      part_ = id != nullptr ? id->text : type != nullptr ? type->text : "";
      part(item, "", "");
    }
    part_.clear();
  }

  void changes(const Value& list, const Field& declared) {
    for (std::size_t index = 0; index < list.items.size(); ++index) {
      const Value* id = list.items[index].find("id");
      part_ = id != nullptr ? id->text : formatted("change_{}", index + 1);
      object(list.items[index], declared.members, "");
    }
    part_.clear();
  }

  const FindDeclaration& find_;
  const std::function<void(const WrittenExpression&)>& visit_;
  std::string part_;
  const PartDeclaration* declaration_ = nullptr;
};

}  // namespace

FindDeclaration declarations_in(const std::vector<PartDeclaration>& types) {
  return [&types](std::string_view type) {
    const auto found = ranges::find_if(types, [&](const auto& known) { return known.type == type; });
    return found == types.end() ? nullptr : &*found;
  };
}

void for_each_expression(const Value& root, const FindDeclaration& find,
                         const std::function<void(const WrittenExpression&)>& visit) {
  Walker(find, visit).object(root, scene_fields(), "");
}

}  // namespace hooke
