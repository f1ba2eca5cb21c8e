#include "scene/environment.hpp"

#include <utility>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "scene/expression/lexer.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {
namespace {

using expression::Token;

/// Advice for a text that did not compile, if it looks more like a number with a misspelt unit than like a formula.
std::string misspelt_unit(std::string_view text, const expression::IsParameter& is_parameter) {
  std::string hint = unit_hint(text);
  if (hint.empty()) return hint;
  try {
    const std::vector<Token> tokens = expression::tokenize(text);
    const std::size_t first = tokens[0].kind == Token::Kind::mark ? 1 : 0;
    if (tokens[first].kind != Token::Kind::quantity || tokens[first + 1].kind != Token::Kind::mark) return hint;
    const Token& next = tokens[first + 2];
    const bool is_stray = next.kind == Token::Kind::name && next.text != "t" && !is_parameter(next.text) &&
                          !Expression::is_built_in(next.text) && !text_scan::contains(next.text, ".") &&
                          tokens[first + 3].text != "(";
    return is_stray && (tokens[first + 1].text == "/" || text_scan::contains(hint, "Did you mean")) ? hint : "";
  } catch (const ExpressionError&) {
    return hint;
  }
}

}  // namespace

std::string described(const Value& value) {
  switch (value.type) {
    case Value::Type::null: return "null";
    case Value::Type::flag: return value.flag ? "true" : "false";
    case Value::Type::number: return formatted("{}", value.number);
    case Value::Type::text: return formatted("the text \"{:.60}\"", value.text);
    case Value::Type::list: return formatted("a list of {}", value.items.size());
    case Value::Type::object: break;
  }
  return "an object";
}

Environment::Environment(const Value* parameters, ParameterValues changed, const Tables* tables)
    : changed_(std::move(changed)), tables_(tables) {
  if (parameters == nullptr || !parameters->is(Value::Type::object)) return;
  for (const Value& entry : parameters->items) parameters_.emplace(entry.key, Parameter{&definition_of(entry)});
  for (auto& entry : parameters_) entry.second.quantity = quantity_in(entry.second.definition->text, "any");
}

void Environment::add_signals(const Value* signals, const Value* states) {
  for (const auto& [written, known] : {std::pair{signals, &signals_}, std::pair{states, &states_}})
    if (written != nullptr && written->is(Value::Type::object))
      for (const Value& entry : written->items) known->emplace(entry.key, &entry);
}

std::function<bool(std::string_view)> Environment::is_parameter() const {
  return [this](std::string_view name) { return has_parameter(name) || has_signal(name) || has_state(name); };
}

bool Environment::uses_undeclared(const Value& value, std::string_view name) const {
  if (is_parameter()(name)) return false;
  if (!text_scan::contains(value.text, name))
    return ranges::any_of(value.items, [&](const Value& item) { return uses_undeclared(item, name); });
  try {
    return ranges::any_of(expression::tokenize(value.text, is_parameter()),
                          [&](const Token& token) { return token.text == name; });
  } catch (const ExpressionError&) {
    return false;  // compiling it reports the fault
  }
}

std::optional<Quantity> Environment::quantity_in(std::string_view text, std::string_view unit) const {
  return expression::whole_quantity(text, unit, is_parameter());
}

/// Left to the parser, the depths of a chain of parameters and of their brackets would multiply and overflow the stack.
void Environment::evaluate_names_in(const Parameter& parameter) {
  const std::string& text = parameter.definition->text;
  if (parameter.quantity || text.size() > limits::expression_length) return;
  std::vector<Token> tokens;
  try {
    tokens = expression::tokenize(text, is_parameter());
  } catch (const ExpressionError&) {
    return;  // compiling it reports the fault
  }
  for (const Token& token : tokens)
    if (token.kind == Token::Kind::name) this->parameter(token.text);
}

std::optional<double> Environment::parameter(std::string_view name) {
  const auto found = parameters_.find(name);
  if (found == parameters_.end()) return std::nullopt;
  Parameter& parameter = found->second;
  ++uses_;
  if (parameter.value) return parameter.value;
  if (const auto change = changed_.find(name); change != changed_.end()) return parameter.value = change->second;
  if (parameter.is_pending)
    throw ExpressionError(formatted("parameter '{}' depends on itself. Give one in the loop a number.", name));
  if (depth_ >= limits::parameter_depth)
    throw ExpressionError(
        formatted("parameters are defined by one another over {} deep. Shorten the chain.", limits::parameter_depth));
  parameter.is_pending = true;
  ++depth_;
  try {
    evaluate_names_in(parameter);
    parameter.value = evaluate(*parameter.definition, "any");
  } catch (const ExpressionError&) {
    // A stand-in, so that the fault is reported once and not by every field that uses the parameter.
    parameter.value = 1;
    --depth_;
    throw;
  }
  --depth_;
  return parameter.value;
}

std::optional<double> Environment::measured(std::string_view text, std::string_view unit) {
  std::optional<Quantity> quantity = quantity_in(text, unit);
  const auto named = parameters_.find(text);
  if (!quantity && named != parameters_.end()) quantity = named->second.quantity;
  if (!quantity) return std::nullopt;
  const std::string mismatch = unit_mismatch(*quantity, unit);
  if (!mismatch.empty())
    throw ExpressionError(named == parameters_.end() ? mismatch : formatted("parameter '{}': {}", text, mismatch));
  return named == parameters_.end() ? quantity->value : parameter(text);
}

Expression Environment::compile(std::string_view text, const Scope& more) {
  const auto find = [&](std::string_view name, bool called) -> std::optional<Symbol> {
    if (tables_ != nullptr)
      if (const auto table = tables_->find(name); table != tables_->end())
        return Symbol{.kind = Symbol::Kind::table, .table = table->second};
    if (const auto signal = signals_.find(name); signal != signals_.end() && more.find) {
      const Value* definition = signal->second;
      if (definition == nullptr) return Symbol{.kind = Symbol::Kind::time};
      if (!definition->is(Value::Type::text)) return Symbol{.value = definition->number};
      return Symbol{.kind = Symbol::Kind::definition, .text = definition->text};
    }
    if (more.find)
      if (std::optional<Symbol> symbol = more.find(name, called)) return symbol;
    if (const std::optional<double> value = parameter(name)) return Symbol{.value = *value};
    if (const auto* const own = ranges::find(place_names, name);
        place && own != place_names.end() && !std::isnan((*place)[own - place_names.begin()]))
      return Symbol{.value = (*place)[own - place_names.begin()]};
    if (!more.find && (name == "t" || name.find('.') != std::string_view::npos || has_signal(name) || has_state(name)))
      throw ExpressionError(formatted(
          "this field is not a signal, so it cannot use '{}'. Use a parameter, and set it in \"changes\".", name));
    return std::nullopt;
  };
  const auto names = [&] {
    std::vector<std::string> known = more.names ? more.names() : std::vector<std::string>{};
    if (++suggestions_ > limits::suggestions) return known;
    for (const auto& entry : parameters_) known.push_back(entry.first);
    for (const auto* named : {&signals_, &states_})
      for (const auto& entry : *named) known.emplace_back(entry.first);
    if (tables_ != nullptr)
      for (const auto& entry : *tables_) known.push_back(entry.first);
    return known;
  };
  try {
    return Expression::compile(text, {find, names, is_parameter()});
  } catch (const ExpressionError&) {
    if (const std::string hint = misspelt_unit(text, is_parameter()); !hint.empty()) throw ExpressionError(hint);
    throw;
  }
}

double Environment::evaluate(const Value& value, std::string_view unit) {
  if (value.is(Value::Type::number)) return value.number;
  if (!value.is(Value::Type::text))
    throw ExpressionError(
        formatted("it is {}. Give a number, or a string with a unit or an expression.", described(value)));
  if (const std::optional<double> quantity = measured(value.text, unit)) return *quantity;
  return compile(value.text, {}).evaluate<double>(0.0, nullptr);
}

std::vector<std::string> Environment::parameter_names() const {
  std::vector<std::string> names;
  names.reserve(parameters_.size());
  for (const auto& entry : parameters_) names.push_back(entry.first);
  return names;
}

std::string Environment::unit_of(std::string_view name) const {
  const auto found = parameters_.find(name);
  return found != parameters_.end() && found->second.quantity ? found->second.quantity->unit : "any";
}

bool Environment::is_used(std::string_view name) const {
  const auto found = parameters_.find(name);
  return found != parameters_.end() && found->second.value.has_value();
}

}  // namespace hooke
