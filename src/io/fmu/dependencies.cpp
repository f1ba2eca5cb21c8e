#include "io/fmu/dependencies.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/ranges.hpp"
#include "scene/expression/lexer.hpp"

namespace hooke {
namespace {

using expression::Token;

bool has_contact(const Value& value) {
  return (value.key == "type" && value.text == "ground") || (value.key == "solid" && value.flag) ||
         ranges::any_of(value.items, has_contact);
}

/// The parameter or table that a field such as "parameters.k.value" defines; else nothing.
std::string_view name_defined_by(const WrittenExpression& written) {
  const std::string_view field = written.field;
  if (!field.starts_with("parameters.") && !field.starts_with("tables.")) return {};
  const std::string_view rest = field.substr(field.find('.') + 1);
  return rest.substr(0, rest.find('.'));
}

std::vector<Token> names_in(const WrittenExpression& written, const expression::IsParameter& is_parameter) {
  if (expression::whole_quantity(written.value.text, written.unit, is_parameter)) return {};
  try {
    std::vector<Token> tokens = expression::tokenize(written.value.text, is_parameter);
    std::erase_if(tokens, [](const Token& token) { return token.kind != Token::Kind::name; });
    return tokens;
  } catch (const ExpressionError&) {
    return {};  // in a field that nothing reads
  }
}

}  // namespace

Feedthrough::Reach Feedthrough::reach_of(const WrittenExpression& written) {
  const std::string_view field = written.field;
  if (written.declaration == nullptr)  // a change may set anything
    return field == "gravity" || field.starts_with("air.") ? Reach::link_forces : Reach::velocities;
  const std::string &type = written.declaration->type, &group = written.declaration->group;
  if (type == "force" || field == "thrust" || field == "acceleration" || (type == "wheel" && field == "torque"))
    return Reach::accelerations;
  if (type == "motor" || field.ends_with("attached")) return Reach::velocities;
  const bool is_force_or_mass = dimension_of(written.unit).value_or(Dimension{}).mass != 0;
  return is_force_or_mass || group == "Springs" || group == "Devices" ? Reach::link_forces : Reach::velocities;
}

Feedthrough::Feedthrough(const Value& root, const FindDeclaration& find, const Model& model)
    : model_(model), has_impacts_(model.row_count > 0 || has_contact(root)) {
  const UnitInference scene(root.find("parameters"));
  const auto is_parameter = [&](std::string_view name) { return scene.is_parameter(name); };
  std::multimap<std::string, std::string, std::less<>> defined_by;
  std::vector<std::pair<std::string, Reach>> pending;
  const Value* changes = root.find("changes");
  const bool has_assignments = changes != nullptr && ranges::any_of(changes->items, [](const Value& change) {
                                 return change.find("set") != nullptr;
                               });
  for_each_expression(root, find, [&](const WrittenExpression& written) {
    const std::string_view defined = name_defined_by(written);
    const bool only_stops = written.field == "when" && !has_assignments;
    const Reach reach = only_stops ? Reach::nothing : reach_of(written);
    for (const Token& name : names_in(written, is_parameter)) {
      if (!defined.empty())
        defined_by.emplace(defined, name.text);
      else if (name.text.find('.') == std::string_view::npos)
        pending.emplace_back(name.text, reach);
      else if (reads_forces(name.text))
        feedback_ = std::max(feedback_, reach);
    }
  });
  while (!pending.empty()) {
    const auto [name, reach] = pending.back();
    pending.pop_back();
    if (reaches_[name] >= reach) continue;
    reaches_[name] = reach;
    for (auto [entry, end] = defined_by.equal_range(name); entry != end; ++entry)
      pending.emplace_back(entry->second, reach);
  }
}

bool Feedthrough::reads_forces(std::string_view output) const {
  const Output found = find_output(model_, output);
  return found.kind != Output::Kind::node || found.needs_forces || found.probe.kind >= Probe::Kind::mass;
}

Feedthrough::Reach Feedthrough::reach(std::string_view parameter) const {
  const auto found = reaches_.find(parameter);
  return found == reaches_.end() || found->second == Reach::nothing ? Reach::nothing
                                                                    : std::max(found->second, feedback_);
}

bool Feedthrough::in_run(std::string_view output, std::string_view parameter) const {
  const Output found = find_output(model_, output);
  if (found.kind == Output::Kind::expression) return true;
  const Reach reached = reach(parameter);
  if (!reads_forces(output)) {
    const bool is_velocity = found.probe.reads_velocity();
    // A mass's velocity jumps only by an impulse, which takes a joint or a contact.
    return is_velocity && reached == Reach::velocities && (has_impacts_ || !model_.nodes[found.probe.node].has_mass());
  }
  if (found.kind == Output::Kind::element && !found.needs_forces &&
      model_.find_element(output.substr(0, output.rfind('.')))->declaration->group == "Springs")
    return reached >= Reach::link_forces;
  return reached != Reach::nothing;
}

bool Feedthrough::at_start(std::string_view output, std::string_view parameter) const {
  // Masses weigh the projection onto the joints, and gravity lays the chains.
  return reach(parameter) >= Reach::link_forces || in_run(output, parameter);
}

}  // namespace hooke
