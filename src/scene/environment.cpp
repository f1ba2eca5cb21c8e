#include "scene/environment.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/limits.hpp"
#include "scene/expression_lexer.hpp"

namespace hooke {

std::string described(const Value& value) {
  switch (value.type) {
    case Value::Type::null: return "null";
    case Value::Type::flag: return value.flag ? "true" : "false";
    case Value::Type::number: return fmt::format("{}", value.number);
    case Value::Type::text: return fmt::format("the text \"{:.60}\"", value.text);
    case Value::Type::list: return fmt::format("a list of {}", value.items.size());
    case Value::Type::object: break;
  }
  return "an object";
}

Environment::Environment(const Value* parameters, ParameterValues changed, const Tables* tables)
    : changed_(std::move(changed)), tables_(tables) {
  if (parameters == nullptr || !parameters->is(Value::Type::object)) return;
  for (const Value& entry : parameters->items) {
    Parameter parameter{.definition = &definition_of(entry)};
    if (parameter.definition->is(Value::Type::text)) parameter.quantity = parse_quantity(parameter.definition->text);
    parameters_.emplace(entry.key, std::move(parameter));
  }
}

/// Left to the parser, the depths of a chain of parameters and of their brackets would multiply and overflow the stack.
void Environment::evaluate_names_in(const Parameter& parameter) {
  const std::string& text = parameter.definition->text;
  if (parameter.quantity || text.size() > limits::expression_length) return;
  std::vector<expression::Token> tokens;
  try {
    tokens = expression::tokenize(text);
  } catch (const ExpressionError&) {
    return;  // compiling it reports the fault
  }
  for (const expression::Token& token : tokens)
    if (token.kind == expression::Token::Kind::name) this->parameter(token.text);
}

std::optional<double> Environment::parameter(std::string_view name) {
  const auto found = parameters_.find(name);
  if (found == parameters_.end()) return std::nullopt;
  Parameter& parameter = found->second;
  ++uses_;
  if (parameter.value) return parameter.value;
  if (const auto change = changed_.find(name); change != changed_.end()) return parameter.value = change->second;
  if (parameter.is_pending)
    throw ExpressionError(fmt::format("parameter '{}' depends on itself. Give one in the loop a number.", name));
  if (depth_ >= limits::parameter_depth)
    throw ExpressionError(
        fmt::format("parameters are defined by one another over {} deep. Shorten the chain.", limits::parameter_depth));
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
  std::optional<Quantity> quantity = parse_quantity(text);
  const auto named = parameters_.find(text);
  if (!quantity && named != parameters_.end()) quantity = named->second.quantity;
  if (!quantity) return std::nullopt;
  const std::string mismatch = unit_mismatch(*quantity, unit);
  if (!mismatch.empty())
    throw ExpressionError(named == parameters_.end() ? mismatch : fmt::format("parameter '{}': {}", text, mismatch));
  return named == parameters_.end() ? quantity->value : parameter(text);
}

Expression Environment::compile(std::string_view text, const Scope& more) {
  const auto find = [&](std::string_view name, bool called) -> std::optional<Symbol> {
    if (tables_ != nullptr)
      if (const auto table = tables_->find(name); table != tables_->end())
        return Symbol{.kind = Symbol::Kind::table, .table = table->second};
    if (more.find)
      if (std::optional<Symbol> symbol = more.find(name, called)) return symbol;
    if (const std::optional<double> value = parameter(name)) return Symbol{.value = *value};
    if (!more.find && (name == "t" || name.find('.') != std::string_view::npos))
      throw ExpressionError(fmt::format(
          "this field is not a signal, so it cannot use '{}'. Use a parameter, and set it in \"changes\".", name));
    return std::nullopt;
  };
  const auto names = [&] {
    std::vector<std::string> known = more.names ? more.names() : std::vector<std::string>{};
    if (++suggestions_ > limits::suggestions) return known;
    for (const auto& entry : parameters_) known.push_back(entry.first);
    if (tables_ != nullptr)
      for (const auto& entry : *tables_) known.push_back(entry.first);
    return known;
  };
  try {
    return Expression::compile(text, {find, names});
  } catch (const ExpressionError&) {
    if (const std::string hint = unit_hint(text); !hint.empty()) throw ExpressionError(hint);
    throw;
  }
}

double Environment::evaluate(const Value& value, std::string_view unit) {
  if (value.is(Value::Type::number)) return value.number;
  if (!value.is(Value::Type::text))
    throw ExpressionError(
        fmt::format("it is {}. Give a number, or a string with a unit or an expression.", described(value)));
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
