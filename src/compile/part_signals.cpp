// How a part's builder reads signals and laws.

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "compile/faults.hpp"
#include "compile/part_builder.hpp"
#include "model/gauges.hpp"

namespace hooke {
namespace {

/// The kind of gauge for an output of a part that the scene lists; or `observed` if that takes a whole evaluation.
Probe::Kind kind_of_reading(const Model& model, std::string_view owner, std::string_view word) {
  const std::optional<int> part = model.directory.find_part(owner);
  if (!part) return Probe::Kind::observed;
  const PartDeclaration& type = *model.directory[*part].declaration;
  const auto output = ranges::find_if(type.outputs, [&](const OutputDeclaration& each) { return each.name == word; });
  if (output == type.outputs.end() || type.type == "ground" || type.group == "Generators" || type.group == "Nodes")
    return Probe::Kind::observed;
  if (output->unit == "m" || output->unit == "rad") return Probe::Kind::part_position;
  const bool has_constraints = type.group == "Joints" || type.type == "motor";
  return has_constraints && !is_kinematic(*output) ? Probe::Kind::observed : Probe::Kind::part_velocity;
}

}  // namespace

Signal PartBuilder::noted(std::string_view name, int axis, const Signal& signal) {
  if (label_.part >= 0 && label_.ordinal == 0 && !entry().node_with)
    model().signals.push_back({label_.part, axis, &declaration(name), signal});
  return signal;
}

Formula& PartBuilder::add_formula(Expression expression, const Field& declared, int at_line) {
  std::vector<double>& discrete = model().starting_discrete;
  const int first_discrete = static_cast<int>(discrete.size());
  discrete.resize(discrete.size() + expression.switch_count());
  return model().formulas.emplace_back(Formula{.expression = std::move(expression),
                                               .first_discrete = first_discrete,
                                               .owner = label_,
                                               .field = declared.name,
                                               .line = at_line,
                                               .minimum = declared.minimum,
                                               .maximum = declared.maximum});
}

Probe PartBuilder::height_probe(std::optional<Attachment> point) {
  const int node = point ? point->node : -1;
  Gauge& gauge = *model().gauges.emplace_back(std::make_unique<HeightGauge>(std::move(point), build_->up()));
  return {.kind = Probe::Kind::height, .node = node, .gauge = &gauge};
}

/// Throws `ExpressionError`.
Probe PartBuilder::probe_of(const Field& declared, std::string_view name, int at_line) {
  Model& built = model();
  if (const auto state = ranges::find_if(built.states, [&](const StateVariable& each) { return each.name == name; });
      state != built.states.end()) {
    const int slot = static_cast<int>(state - built.states.begin());
    return {.kind = Probe::Kind::state, .node = -1, .coordinate = slot, .gauge = built.gauges[slot].get()};
  }
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return {};  // a faulty state
  const std::string_view owner = name.substr(0, dot);
  if (built.directory.find_node(owner))
    if (const Probe probe = find_plain_output(built, context(), name).probe;
        !probe.follows_forces() || declared.name != "rate")
      return probe;

  const Probe::Kind kind = kind_of_reading(built, owner, name.substr(dot + 1));
  const auto [entry, is_new] = build_->late_outputs.try_emplace(std::string(name));
  BuildContext::LateOutput& late = entry->second;
  if (is_new) late = {entry->first, place_of(declared.name, at_line)};
  if (is_new && kind == Probe::Kind::observed) {
    late.slot = static_cast<int>(built.observed.size());
    built.observed.emplace_back();
  } else if (is_new) {
    auto gauge = std::make_unique<PartGauge>(built, late.name);
    late.gauge = gauge.get();
    built.gauges.push_back(std::move(gauge));
  }
  return {.kind = kind, .node = -1, .coordinate = late.slot, .gauge = late.gauge};
}

Signal PartBuilder::add_signal(Expression expression, std::vector<Probe> probes, const Field& declared, int at_line) {
  for (const Probe& probe : probes) model().has_feedback |= probe.follows_forces();
  Formula& formula = add_formula(std::move(expression), declared, at_line);
  formula.probes = std::move(probes);
  depend_on(Signal(&formula));
  return Signal(&formula);
}

Signal PartBuilder::signal_from(const Field& declared, const Value& value) {
  if (value.is(Value::Type::flag) && declared.maximum == 1) return value.flag ? 1 : 0;
  if (!value.is(Value::Type::text)) return checked(declared, value);
  Environment& environment = context().current;
  std::vector<Probe> probes;
  const auto find = [&](std::string_view name, bool /*called*/) -> std::optional<Symbol> {
    if (name == "t") return Symbol{.kind = Symbol::Kind::time};
    if (name.find('.') != std::string_view::npos || environment.has_state(name))
      probes.push_back(probe_of(declared, name, value.line));
    else if (name == "height" && height_ && !environment.has_parameter(name))
      probes.push_back(*height_);
    else
      return std::nullopt;
    return Symbol{.kind = Symbol::Kind::input, .input = static_cast<int>(probes.size()) - 1};
  };
  try {
    if (environment.measured(value.text, declared.unit)) return checked(declared, value);
    Expression expression = environment.compile(value.text, {find, [] { return std::vector<std::string>{"t"}; }});
    if (expression.is_constant()) return bounded(declared, expression.evaluate<double>(0.0, nullptr), value.line);
    return add_signal(std::move(expression), std::move(probes), declared, value.line);
  } catch (const ExpressionError& error) {
    report(declared.name, error.what(), value.line);
    return 1;
  }
}

bool PartBuilder::varies(std::string_view name) {
  const Value* value = raw(name);
  if (value == nullptr || !value->is(Value::Type::text) ||
      context().current.quantity_in(value->text, declaration(name).unit))
    return false;
  const auto find = [&](std::string_view word, bool /*called*/) {
    const bool is_changing =
        word == "t" || word.find('.') != std::string_view::npos || context().current.has_state(word);
    return is_changing ? std::optional(Symbol{.kind = Symbol::Kind::time}) : std::nullopt;
  };
  try {
    return !context().current.compile(value->text, {find, nullptr}).is_constant();
  } catch (const ExpressionError&) {
    return true;  // reading it as a signal reports the fault
  }
}

double PartBuilder::at_start(const Signal& signal) const {
  const Formula* formula = signal.formula();
  if (formula == nullptr) return signal.constant();
  const EvalContext<double> drawn = build_->drawn();
  return formula->with_inputs<double>(
      [&](const Probe& probe) { return probe.follows_forces() ? 0 : probe.read(drawn); },
      [&](const double* inputs) { return formula->expression.evaluate(0.0, inputs); });
}

Signal PartBuilder::signal(std::string_view name) {
  const Value* value = raw(name);
  return noted(name, 0, value != nullptr ? signal_from(declaration(name), *value) : Signal(number(name)));
}

Signal PartBuilder::signal_in(std::string_view name, const std::string& text) {
  return signal_from(declaration(name), {.type = Value::Type::text, .line = raw(name)->line, .text = text});
}

VectorSignal PartBuilder::vector_signal(std::string_view name) {
  VectorSignal signal{std::vector<Signal>(dimensions())};
  const Value* value = raw(name);
  if (value != nullptr && expect_vector(name, *value))
    for (int axis = 0; axis < dimensions(); ++axis)
      signal.components[axis] = noted(name, axis, signal_from(declaration(name), value->items[axis]));
  return signal;
}

VectorSignal PartBuilder::axial_signal(std::string_view name) {
  return dimensions() == 3 ? vector_signal(name) : VectorSignal{{signal(name)}};
}

void PartBuilder::depend_on(const Signal& signal) {
  if (signal.formula() == nullptr) return;
  for (const Probe& probe : signal.formula()->probes) {
    if (probe.node >= 0) touch(probe.node);
    if (probe.gauge != nullptr && probe.kind > Probe::Kind::height) gauges_.push_back(probe.gauge);
  }
}

void PartBuilder::depend_on(const VectorSignal& signal) {
  for (const Signal& component : signal.components) depend_on(component);
}

const Formula* PartBuilder::law(std::string_view name, const std::vector<std::string>& inputs, bool has_time) {
  const Value* value = raw(name);
  if (value == nullptr) return nullptr;
  const auto find = [&](std::string_view word, bool /*called*/) -> std::optional<Symbol> {
    if (word == "t" && !has_time) throw ExpressionError(formatted("this law cannot use t. Use {}.", listed(inputs)));
    if (word == "t") return Symbol{.kind = Symbol::Kind::time};
    const auto found = ranges::find(inputs, word);
    if (word.find('.') != std::string_view::npos || context().current.has_state(word))
      throw ExpressionError(
          formatted("a law cannot use '{}'. Use t, {}; or a `force` part, which can.", word, listed(inputs)));
    if (found == inputs.end()) return std::nullopt;
    if (context().current.has_parameter(word))
      throw ExpressionError(
          formatted("'{}' is both the link's own measure and a parameter. Rename the parameter.", word));
    return Symbol{.kind = Symbol::Kind::input, .input = static_cast<int>(found - inputs.begin())};
  };
  try {
    const Field& declared = declaration(name);
    const bool is_formula = value->is(Value::Type::text) && !context().current.measured(value->text, declared.unit);
    const std::string source = is_formula ? value->text : formatted("{}", checked(declared, *value));
    Formula& formula =
        add_formula(context().current.compile(source, {find, [&] { return inputs; }}), declared, value->line);
    formula.is_signal = false;
    return &formula;
  } catch (const ExpressionError& error) {
    report(name, error.what(), value->line);
    return nullptr;
  }
}

}  // namespace hooke
