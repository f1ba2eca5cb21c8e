#include "io/parameter_facts.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "hooke/error.hpp"
#include "parts/registry.hpp"
#include "scene/environment.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {
namespace {

using namespace text_scan;

bool mentions(const Value& value, std::string_view name) {
  if (value.key == "description" || value.key == "view" || value.key == "id" || value.key == "type") return false;
  return find_name(value.text, name) != std::string_view::npos ||
         ranges::any_of(value.items, [&](const Value& item) { return mentions(item, name); });
}

/// The unit of the first field in `value` that holds the parameter alone.
std::string unit_of_use(const Value& value, const Fields* fields, const std::string& unit, std::string_view name) {
  if (value.is(Value::Type::text)) return trimmed(value.text) == name && unit != "any" ? unit : "";
  if (const Value* type = value.find("type"))
    for (const PartDeclaration& declaration : part_declarations())
      if (declaration.type == type->text) fields = &declaration.fields;
  for (const Value& item : value.items) {
    const auto field =
        std::find_if(fields->begin(), fields->end(), [&](const Field& known) { return known.name == item.key; });
    std::string found = value.is(Value::Type::list) ? unit_of_use(item, fields, unit, name)
                        : field != fields->end()    ? unit_of_use(item, &field->members, field->unit, name)
                                                    : "";
    if (!found.empty()) return found;
  }
  return {};
}

std::string si_unit(const std::string& written) {
  const std::optional<Quantity> quantity = parse_quantity("1 " + written);
  if (!quantity) return {};
  if (quantity->value == 1) return written;
  for (const char* unit : {"m", "kg", "s", "N", "N/m", "N·s/m", "m/s", "m/s^2", "N·m", "kg·m^2", "m^2", "m^3", "rad",
                           "rad/s", "Hz", "W", "Pa"})
    if (unit_mismatch(*quantity, unit).empty()) return unit;
  return {};
}

}  // namespace

std::size_t find_name(std::string_view text, std::string_view name) {
  const auto joins = [&](std::size_t at) {
    return at < text.size() && (is_letter(text[at]) || is_digit(text[at]) || text[at] == '_' || text[at] == '.');
  };
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1))
    if (!joins(at - 1) && !joins(at + name.size())) return at;
  return std::string_view::npos;
}

ParameterFacts parameter_facts(const Document& document, const std::string& name, const std::string& option) {
  const Value* parameters = document.root.find("parameters");
  Environment environment(parameters, {}, nullptr);
  if (!environment.has_parameter(name)) {
    const std::vector<std::string> names = environment.parameter_names();
    refuse(document.file, (parameters != nullptr ? parameters : &document.root)->line,
           formatted("{}: there is no parameter {}.{} {}", option, excerpt(name), did_you_mean(name, names),
                     names.empty() ? "Add \"parameters\" to the scene, and use them in its parts."
                                   : "The scene has " + listed(names, "and") + "."));
  }
  const Value& entry = *parameters->find(name);
  ParameterFacts facts = {.unit = unit_of_use(document.root, &scene_fields(), "", name),
                          .checked_unit = environment.unit_of(name),
                          .is_mentioned = mentions(document.root, name),
                          .line = entry.line};
  if (facts.unit.empty()) facts.unit = si_unit(facts.checked_unit);
  if (facts.checked_unit == "any" && !facts.unit.empty()) facts.checked_unit = facts.unit;
  if (facts.unit == "1") facts.unit.clear();
  try {
    facts.value = environment.parameter(name).value_or(0);
    if (const Value* minimum = entry.find("min")) facts.minimum = environment.evaluate(*minimum, "any");
    if (const Value* maximum = entry.find("max")) facts.maximum = environment.evaluate(*maximum, "any");
  } catch (const ExpressionError& error) {
    throw InputError(Diagnostic{document.file, entry.line, "", "parameters." + name, error.what()});
  }
  return facts;
}

}  // namespace hooke
