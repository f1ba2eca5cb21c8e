#include "scene/table_uses.hpp"

#include <set>
#include <span>

#include "scene/text/text_scan.hpp"

namespace hooke {
namespace {

using namespace text_scan;

bool is_in_name(char letter) { return is_letter(letter) || is_digit(letter) || letter == '_' || (letter & 0x80) != 0; }

/// Whether the bracket that `text` starts with closes at its end.
bool is_one_bracket(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at)
    if ((depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0) == 0) return at + 1 == text.size();
  return false;
}

/// The unit of an argument that is the time, a link's measure or a node's position; else empty.
std::string_view argument_unit(std::string_view argument, bool is_law) {
  if (argument == "t") return "s";
  if (is_law) return argument == "extension" || argument == "length" ? "m" : argument == "rate" ? "m/s" : "";
  const std::size_t dot = argument.find('.');
  const bool is_output =
      dot != std::string_view::npos && std::all_of(argument.begin(), argument.begin() + dot, is_in_name);
  return is_output && (argument.substr(dot) == ".x" || argument.substr(dot) == ".y" || argument.substr(dot) == ".z")
             ? "m"
             : "";
}

class UseFinder {
 public:
  explicit UseFinder(const FieldsOfType& fields_of) : fields_of_(fields_of) {}

  void visit_object(const Value& object, const Fields& fields) {
    for (const Field& declared : fields)
      if (const Value* value = object.find(declared.name)) visit(*value, declared);
  }

  [[nodiscard]] std::map<std::string, TableUse> uses() const {
    std::map<std::string, TableUse> found;
    for (const auto& [name, units] : argument_units_)
      if (units.size() == 1 || units.contains("s")) found[name].x_unit = units.size() == 1 ? *units.begin() : "s";
    for (const auto& [name, units] : value_units_)
      if (units.size() == 1) found[name].y_unit = *units.begin();
    return found;
  }

 private:
  void visit(const Value& value, const Field& declared) {
    if (value.is(Value::Type::list))
      for (const Value& item : value.items) visit(item, declared);
    if (value.is(Value::Type::text) && !declared.unit.empty() && contains(value.text, "("))
      note_calls(value.text, declared.unit, declared.kind == Field::Kind::law);
    for (const Value& entry :
         declared.name == "signals" || declared.name == "states" ? std::span(value.items) : std::span<const Value>())
      entry.is(Value::Type::text) ? note_calls(entry.text, "any", false) : visit_object(entry, declared.members);
    if (!value.is(Value::Type::object) || declared.kind == Field::Kind::map) return;
    const Value* type = value.find("type");
    const Fields* fields = declared.kind == Field::Kind::parts || declared.kind == Field::Kind::link
                               ? fields_of_(type != nullptr ? type->text : "spring")
                               : &declared.members;
    if (fields != nullptr) visit_object(value, *fields);
  }

  void note_calls(std::string text, const std::string& unit, bool is_law) {
    std::erase_if(text, is_blank);
    for (std::size_t open = 0; (open = text.find('(', open)) != std::string::npos; ++open) {
      std::size_t start = open;
      while (start > 0 && is_in_name(text[start - 1])) --start;
      const std::string name = text.substr(start, open - start);
      const std::string_view call = std::string_view(text).substr(open);
      if (const std::string_view argument = argument_unit(call.substr(1, call.find(')') - 1), is_law);
          !argument.empty())
        argument_units_[name].emplace(argument);
      if (start == (text[0] == '-' ? 1U : 0U) && unit != "any" && is_one_bracket(call)) value_units_[name].insert(unit);
    }
  }

  const FieldsOfType& fields_of_;
  std::map<std::string, std::set<std::string>> argument_units_, value_units_;
};

}  // namespace

FieldsOfType fields_in(const std::vector<PartDeclaration>& types) {
  return [&types](std::string_view name) -> const Fields* {
    for (const PartDeclaration& type : types)
      if (type.type == name) return &type.fields;
    return nullptr;
  };
}

std::map<std::string, TableUse> table_uses(const Value& scene, const FieldsOfType& fields_of) {
  UseFinder finder(fields_of);
  finder.visit_object(scene, scene_fields());
  return finder.uses();
}

}  // namespace hooke
