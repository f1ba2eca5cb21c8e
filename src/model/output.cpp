#include "model/output.hpp"

#include <map>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "model/model.hpp"
#include "scene/unit_inference.hpp"

namespace hooke {
namespace {

using Kind = Output::Kind;

[[noreturn]] void refuse(std::string_view owner, std::string_view name, const std::vector<std::string>& known) {
  if (known.empty()) throw ExpressionError(formatted("'{}' has no outputs. Name a node or a link.", owner));
  throw ExpressionError(
      formatted("'{}' has no output '{}'.{} It has {}.", owner, name, did_you_mean(name, known), listed(known, "and")));
}

Output energy_output(std::string_view name) {
  const std::vector<std::string> known = {"kinetic", "gravity", "elastic", "total", "supplied", "dissipated", "error"};
  const auto found = ranges::find(known, name);
  if (found == known.end()) refuse("energy", name, known);
  return {.kind = static_cast<Kind>(static_cast<int>(Kind::kinetic) + (found - known.begin()))};
}

Output momentum_output(std::string_view name, int dimensions) {
  if (const std::optional<int> axis = axis_named(name, "", "x", dimensions))
    return {.kind = Kind::momentum, .which = *axis};
  if (name == "angular") return {.kind = Kind::angular_momentum, .which = -1};
  std::vector<std::string> known{"angular"};
  for (int axis = 0; axis < 3 && dimensions == 3; ++axis)
    if (known.emplace_back("angular_" + axis_name(axis, 3)) == name)
      return {.kind = Kind::angular_momentum, .which = axis};
  for (int axis = 0; axis < dimensions; ++axis) known.push_back(axis_name(axis, dimensions));
  refuse("momentum", name, known);
}

Output node_output(const Model& model, int index, std::string_view owner, std::string_view name) {
  using enum Probe::Kind;
  const Node& node = model.nodes[index];
  const int first = model.dofs.first_of(index), dimensions = model.dimensions;
  const auto make = [&](Probe::Kind kind, int coordinate) {
    const Probe probe{coordinate < 0 ? zero : kind, index, coordinate};
    return Output{.probe = probe, .needs_forces = probe.follows_forces()};
  };
  std::vector<std::string> known;
  const std::array<std::pair<Probe::Kind, std::string>, 4> vectors = {
      {{position, ""}, {velocity, "v"}, {acceleration, "a"}, {net_force, "f"}}};
  for (const auto& [kind, prefix] : vectors) {
    if (kind == net_force && node.has_mass()) continue;
    if (const auto axis = axis_named(name, prefix, prefix.empty() ? "x" : prefix, dimensions))
      return make(kind, first + *axis);
    for (int axis = 0; axis < dimensions; ++axis)
      known.push_back(dimensions <= 3 || prefix.empty() ? prefix + axis_name(axis, dimensions)
                                                        : prefix + std::to_string(axis + 1));
  }
  std::vector<std::pair<std::string, Output>> scalars = {
      {"speed", make(speed, first)}, {"contact_force", make(contact_force, first)}, {"impulse", make(impulse, index)}};
  if (node.has_mass()) scalars.emplace_back("mass", make(mass, first));
  if (dimensions == 2) {
    scalars.emplace_back("angle", make(position, node.angle));
    scalars.emplace_back("angular_velocity", make(velocity, node.angle));
    scalars.emplace_back("angular_acceleration", make(acceleration, node.angle));
  }
  if (dimensions == 3 && node.kind != Node::Kind::particle) {
    for (int which = 0; const char* word : {"qw", "qx", "qy", "qz", "roll", "pitch", "yaw"})
      scalars.emplace_back(word, Output{.probe = {orientation, index, node.angle, which++}});
    for (int which = 0; const char* word : {"wx", "wy", "wz", "wx_body", "wy_body", "wz_body"})
      scalars.emplace_back(word, Output{.probe = {spin, index, node.angle, which++}});
  }
  for (const auto& [word, output] : scalars) {
    if (word == name) return output;
    known.push_back(word);
  }
  refuse(owner, name, known);
}

Output element_output(const Model& model, const ElementPlace& place, std::string_view owner, std::string_view name) {
  std::vector<std::string> known;
  for (int which = -1; const OutputDeclaration& declared : place.declaration->outputs) {
    ++which;
    if (model.dimensions < declared.fewest_dimensions) continue;
    if (declared.name == name && name == "impulse")
      return {.probe = {Probe::Kind::impulse, 0,
                        model.node_count() + model.batches[place.batch]->first_row(place.element)}};
    if (declared.name == name)
      return {.kind = Kind::element,
              .batch = place.batch,
              .element = place.element,
              .which = which,
              .reaction = declared.reaction,
              .needs_forces = model.batches[place.batch]->row_count() > 0 && !is_kinematic(declared)};
    known.push_back(declared.name);
  }
  refuse(owner, name, known);
}

Output ground_output(int dimensions, int part, std::string_view owner, std::string_view name) {
  std::vector<std::string> known;
  for (int axis = -1; axis < std::min(dimensions, 3); ++axis)
    if (known.emplace_back(axis < 0 ? "force" : "f" + axis_name(axis, 3)) == name)
      return {.kind = Kind::ground, .element = part, .which = axis, .needs_forces = true};
  refuse(owner, name, known);
}

Output generator_output(const Model& model, int part, std::string_view owner, std::string_view name) {
  if (name == "broken") return {.kind = Kind::broken, .element = part};
  std::vector<std::string> known;
  for (const auto& [kind, prefix] : {std::pair{Probe::Kind::position, ""}, std::pair{Probe::Kind::velocity, "v"}}) {
    if (const auto axis = axis_named(name, prefix, *prefix == 0 ? "x" : prefix, model.dimensions))
      return {.kind = Kind::centre, .probe = {kind, -1}, .element = part, .which = *axis};
    for (int axis = 0; axis < std::min(model.dimensions, 3); ++axis) known.push_back(prefix + axis_name(axis, 3));
  }
  known.emplace_back("broken");
  refuse(owner, name, known);
}

/// An id may hold any character, so a text that starts with one and a dot is an output before it is an expression.
bool is_plain(const Model& model, std::string_view text) {
  constexpr std::string_view marks = "+-*/^()<>=!, ";
  if (ranges::any_of(model.states, [&](const StateVariable& state) { return state.name == text; })) return true;
  const std::size_t dot = text.rfind('.');
  if (dot == std::string_view::npos) {
    const Environment environment = model.definitions->environment();
    return model.directory.find_part(text) && !environment.has_signal(text) && !environment.has_parameter(text);
  }
  const std::string_view owner = text.substr(0, dot);
  return text.find_first_of(marks, dot) == std::string_view::npos &&
         (model.directory.find_part(owner) || model.directory.find_node(owner) || model.directory.find_link(owner) ||
          (owner.find_first_of(marks) == std::string_view::npos &&
           owner.find_first_not_of("0123456789") != std::string_view::npos));
}

/// Names that stand for expressions are looked into once each.
class UnitFinder {
 public:
  explicit UnitFinder(const Model& model) : model_(model), root_(model.definitions->document->root) {}

  std::string of_expression(std::string_view text) {
    return UnitInference(root_.find("parameters"), [&](std::string_view name) { return of_name(name); })
        .unit_of_signal(text);
  }

 private:
  std::string of_name(std::string_view name) {
    if (name.find('.') != std::string_view::npos) return output_unit(model_, name);
    const auto [known, is_new] = units_.try_emplace(std::string(name));
    if (!is_new) return known->second;
    if (const Value* signals = root_.find("signals"); signals != nullptr && signals->find(name) != nullptr)
      known->second = of_expression(signals->find(name)->text);
    for (const StateVariable& state : model_.states)
      if (state.name == name) known->second = of_expression("(" + state.rate_text + ")*t");
    return known->second;
  }

  const Model& model_;
  const Value& root_;
  std::map<std::string, std::string> units_;
};

}  // namespace

bool Output::uses(const std::function<bool(const Output&)>& test) const {
  return formula ? ranges::any_of(formula->inputs, test) : test(*this);
}

bool is_kinematic(const OutputDeclaration& output) {
  return output.unit == "m" || output.unit == "rad" || output.unit == "m/s" || output.unit == "rad/s";
}

double element_value(const Model& model, const Output& output, const Evaluation& evaluation) {
  const Batch& batch = *model.batches[output.batch];
  if (output.reaction < 0) return batch.output(output.element, output.which, evaluation);
  const auto [force, torque] = batch.reaction(output.element, evaluation);
  return output.reaction < 3 ? force[output.reaction] : torque[torque.size() == 3 ? output.reaction - 3 : 0];
}

std::string axis_name(int axis, int dimensions) {
  return dimensions <= 3 ? std::string(1, "xyz"[axis]) : formatted("x{}", axis + 1);
}

std::optional<int> axis_named(std::string_view name, std::string_view prefix, std::string_view numbered,
                              int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis)
    if ((axis < 3 && name == std::string(prefix) + "xyz"[axis]) ||
        name == std::string(numbered) + std::to_string(axis + 1))
      return axis;
  return std::nullopt;
}

Output find_plain_output(const Model& model, std::string_view name) {
  for (int slot = 0; slot < std::ssize(model.states); ++slot)
    if (model.states[slot].name == name) return {.kind = Kind::state, .which = slot};
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos)
    throw ExpressionError(formatted("'{0}' is not an output. Write PART.OUTPUT, such as '{0}.x'.", name));
  const std::string_view owner = name.substr(0, dot), word = name.substr(dot + 1);
  if (owner == "energy") return energy_output(word);
  if (owner == "momentum") return momentum_output(word, model.dimensions);
  if (const std::optional<int> node = model.directory.find_node(owner)) return node_output(model, *node, owner, word);
  if (const std::optional<ElementPlace> place = model.find_element(owner))
    return element_output(model, *place, owner, word);
  if (const std::optional<int> part = model.directory.find_part(owner); part && model.surfaces.is_ground(*part))
    return ground_output(model.dimensions, *part, owner, word);
  if (const std::optional<int> part = model.directory.find_part(owner); part && model.directory[*part].node_with)
    return generator_output(model, *part, owner, word);
  throw ExpressionError(model.directory.unknown(owner, "node or link"));
}

Expression compile_query(Environment& environment, std::string_view text, const OutputFinder& find,
                         std::vector<Output>& inputs) {
  std::map<std::string, int, std::less<>> places;
  const auto find_symbol = [&](std::string_view name, bool /*called*/) -> std::optional<Symbol> {
    if (name == "t") return Symbol{.kind = Symbol::Kind::time};
    if (name.find('.') == std::string_view::npos && !environment.has_state(name)) return std::nullopt;
    const auto [place, is_new] = places.try_emplace(std::string(name), inputs.size());
    if (is_new) inputs.push_back(find(name));
    return Symbol{.kind = Symbol::Kind::input, .input = place->second};
  };
  return environment.compile(text, {find_symbol, [] { return std::vector<std::string>{"t"}; }});
}

Output find_output(const Model& model, std::string_view text, const OutputFinder& find_plain) {
  const auto find = [&](std::string_view name) {
    return find_plain ? find_plain(name) : find_plain_output(model, name);
  };
  if (is_plain(model, text)) return find(text);
  auto formula = std::make_shared<OutputFormula>(OutputFormula{std::string(text), model.definitions});
  Environment environment = model.definitions->environment();
  formula->expression = compile_query(environment, text, find, formula->inputs);
  const bool needs_forces = ranges::any_of(formula->inputs, [](const Output& input) { return input.needs_forces; });
  return {.kind = Kind::expression, .needs_forces = needs_forces, .formula = std::move(formula)};
}

std::string output_unit(const Model& model, std::string_view name) {
  const Output output = find_output(model, name);
  if (output.kind == Kind::expression || output.kind == Kind::state) return UnitFinder(model).of_expression(name);
  if (output.kind == Kind::broken) return "1";
  if (output.kind == Kind::centre) return output.probe.kind == Probe::Kind::position ? "m" : "m/s";
  const std::size_t dot = name.rfind('.');
  if (output.kind == Kind::element)
    return model.find_element(name.substr(0, dot))->declaration->outputs[output.which].unit;
  if (output.kind == Kind::ground) return "N";
  if (output.kind == Kind::momentum) return "kg·m/s";
  if (output.kind == Kind::angular_momentum) return "kg·m^2/s";
  if (output.kind != Kind::node) return "J";
  const std::string_view word = name.substr(dot + 1);
  if (word.starts_with("ang")) return word == "angle" ? "rad" : word == "angular_velocity" ? "rad/s" : "rad/s^2";
  switch (output.probe.kind) {
    case Probe::Kind::position: return "m";
    case Probe::Kind::velocity:
    case Probe::Kind::speed: return "m/s";
    case Probe::Kind::acceleration: return "m/s^2";
    case Probe::Kind::orientation: return output.probe.component < 4 ? "1" : "rad";
    case Probe::Kind::spin: return "rad/s";
    case Probe::Kind::mass: return "kg";
    case Probe::Kind::impulse: return "N·s";
    default: return "N";
  }
}

std::vector<Output> rate_outputs(const Model& model) {
  std::vector<Output> rates;
  rates.reserve(model.states.size());
  for (const StateVariable& state : model.states) rates.push_back(find_output(model, "(" + state.rate_text + ")"));
  return rates;
}

std::vector<std::string> default_outputs(const Model& model) {
  constexpr int most_listed = 100;
  std::vector<std::string> names;
  for (int node = 0; node < model.node_count() && model.named_nodes <= most_listed; ++node) {
    const std::string name = model.directory.node_name(node);
    if (!(model.nodes[node].has_mass() || model.nodes[node].is_driven) || !model.directory.find_node(name)) continue;
    for (int axis = 0; axis < model.dimensions; ++axis) names.push_back(name + "." + axis_name(axis, model.dimensions));
  }
  if (!names.empty()) return names;
  return {"energy.kinetic",  "energy.gravity",    "energy.elastic", "energy.total",
          "energy.supplied", "energy.dissipated", "energy.error"};
}

}  // namespace hooke
