#include "io/fmu/description.hpp"

#include <cmath>
#include <set>

#include "base/format.hpp"
#include "hooke/version.hpp"
#include "scene/text/text_scan.hpp"
#include "scene/units/units.hpp"

namespace hooke {
namespace {

/// For an attribute. What XML cannot hold, and the line ends that FMI forbids in a name, become spaces.
std::string escaped(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (text.substr(at, 3) == "\xEF\xBF\xBE" || text.substr(at, 3) == "\xEF\xBF\xBF") {
      out += ' ';
      at += 2;
    } else if (text_scan::contains("<>&\"", {&letter, 1})) {
      out += formatted("&#{};", static_cast<int>(letter));
    } else {
      out += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return out;
}

std::string attribute(const char* name, std::string_view value) {
  return value.empty() ? "" : formatted(" {}=\"{}\"", name, escaped(value));
}

/// As Modelica's tools write it: N.s/m, m/s2. Empty for a pure number.
std::string unit_name(std::string unit) {
  if (unit == "1" || !parse_quantity("1 " + unit)) return "";
  for (const std::string_view times : {"·", "*"})
    for (std::size_t at = 0; (at = unit.find(times)) != std::string::npos;) unit.replace(at, times.size(), ".");
  std::erase(unit, '^');
  return unit;
}

std::string unit_definition(const std::string& unit) {
  const Dimension powers = parse_quantity("1 " + unit).value_or(Quantity{}).dimension;
  const std::size_t radian = unit.find("rad");
  const int radians = radian == std::string::npos ? 0 : unit.find('/') < radian ? -1 : 1;
  std::string base;
  for (const auto& [name, power] :
       {std::pair{"kg", powers.mass}, {"m", powers.length}, {"s", powers.time}, {"rad", radians}})
    if (power != 0) base += attribute(name, std::to_string(power));
  return formatted("    <Unit{}><BaseUnit{}/></Unit>\n", attribute("name", unit_name(unit)), base);
}

std::string number_text(double number) {
  return std::isinf(number) ? (number > 0 ? "INF" : "-INF") : formatted("{}", number);
}

std::string element(const char* name, const std::string& content, const char* indent) {
  return content.empty() ? "" : formatted("{0}<{1}>\n{2}{0}</{1}>\n", indent, name, content);
}

/// Indices count from 1. An empty list says that it depends on nothing, and none at all would say on everything.
std::string unknown(std::size_t index, const std::vector<std::size_t>& references) {
  std::string list;
  for (const std::size_t reference : references) list += (list.empty() ? "" : " ") + std::to_string(reference + 1);
  return formatted("      <Unknown index=\"{}\" dependencies=\"{}\"/>\n", index, list);
}

const char* role_name(FmuDescription::Parameter::Role role) {
  using enum FmuDescription::Parameter::Role;
  return role == input ? "input" : role == tunable ? "tunable" : "fixed";
}

}  // namespace

std::string FmuDescription::xml() const {
  std::string variables, units, unknowns, initial_unknowns;
  std::set<std::string> names, unit_names{""};
  const auto add = [&](std::string variable, const std::string& unit, const std::string& facts,
                       const std::string& start) {
    while (!names.insert(escaped(variable)).second) variable += '_';
    if (unit_names.insert(unit_name(unit)).second) units += unit_definition(unit);
    variables += formatted("    <ScalarVariable{} valueReference=\"{}\"{}><Real{}{}/></ScalarVariable>\n",
                           attribute("name", variable), names.size() - 1, facts, attribute("unit", unit_name(unit)),
                           attribute("start", start));
  };
  for (const Parameter& parameter : parameters) {
    const std::string kind =
        parameter.role == Parameter::Role::input
            ? R"( causality="input" variability="continuous")"
            : formatted(R"( causality="parameter" variability="{}" initial="exact")", role_name(parameter.role));
    add(parameter.name, parameter.unit, kind + attribute("description", parameter.description),
        number_text(parameter.start));
  }
  for (const Output& output : outputs) {
    add(output.name, output.unit, R"( causality="output" variability="continuous" initial="calculated")", "");
    unknowns += unknown(names.size(), output.dependencies);
    initial_unknowns += unknown(names.size(), output.initial_dependencies);
  }
  const std::string about = attribute("modelName", name) + attribute("description", description) +
                            attribute("guid", guid) + attribute("generationTool", formatted("Hooke {}", version()));
  const std::string experiment = attribute("stopTime", number_text(until)) +
                                 attribute("tolerance", tolerance ? number_text(*tolerance) : "") +
                                 attribute("stepSize", number_text(sample));
  return formatted(R"(<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0"{} variableNamingConvention="flat">
  <CoSimulation modelIdentifier="{}" canHandleVariableCommunicationStepSize="true" canGetAndSetFMUstate="true"
    canSerializeFMUstate="true" canNotUseMemoryManagementFunctions="true"/>
{}  <LogCategories>
    <Category name="logStatusWarning"/>
    <Category name="logStatusError"/>
    <Category name="logEvents"/>
  </LogCategories>
  <DefaultExperiment startTime="0"{}/>
{}  <ModelStructure>
{}{}  </ModelStructure>
</fmiModelDescription>
)",
                   about, identifier, element("UnitDefinitions", units, "  "), experiment,
                   element("ModelVariables", variables, "  "), element("Outputs", unknowns, "    "),
                   element("InitialUnknowns", initial_unknowns, "    "));
}

std::string FmuDescription::manifest() const {
  std::string text = guid + "\n";
  for (const Parameter& parameter : parameters)
    text += formatted("{} {} {}\n", parameter.name, parameter.start, role_name(parameter.role));
  return text;
}

}  // namespace hooke
