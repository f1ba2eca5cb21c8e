#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/expression/expression.hpp"
#include "scene/json/value.hpp"
#include "scene/units/units.hpp"

namespace hooke {

using ParameterValues = std::map<std::string, double, std::less<>>;
using Tables = std::map<std::string, std::shared_ptr<const Table>, std::less<>>;

/// The parameters and tables that a scene's expressions can name.
class Environment {
 public:
  Environment() = default;
  /// `parameters` is the scene's object of that name, or null. `changed` overrides it.
  Environment(const Value* parameters, ParameterValues changed, const Tables* tables);

  /// Makes the names in the scene's `signals` and `states` known. Either may be null.
  void add_signals(const Value* signals, const Value* states);
  /// Has a signal stand for nothing in particular, so that its fault is reported once.
  void mark_faulty(std::string_view signal) { signals_.find(signal)->second = nullptr; }
  [[nodiscard]] bool has_signal(std::string_view name) const { return signals_.contains(name); }
  [[nodiscard]] bool has_state(std::string_view name) const { return states_.contains(name); }

  /// What a generator's link may know of its place: its midpoint and its length, as drawn. Another link has
  /// only the length, and NaN for the rest.
  static constexpr std::array<std::string_view, 4> place_names = {"x0", "y0", "z0", "length0"};
  std::optional<std::array<double, 4>> place{};
  /// Whether any text in `value` has this name, and the scene gives it no meaning of its own.
  [[nodiscard]] bool uses_undeclared(const Value& value, std::string_view name) const;

  /// A JSON number, a number with a unit or an expression of the parameters. Throws `ExpressionError`.
  double evaluate(const Value& value, std::string_view unit);
  /// The value of `text` if it is a number with a unit, or a parameter that was given one, checked against `unit`.
  std::optional<double> measured(std::string_view text, std::string_view unit);
  /// `text` as one number with a unit, unless it is a formula, as "2 m/s*t" is in a field in m.
  [[nodiscard]] std::optional<Quantity> quantity_in(std::string_view text, std::string_view unit) const;
  /// Compiles `text`, looking in `more` for the names that are not parameters or tables.
  Expression compile(std::string_view text, const Scope& more);

  /// Throws `ExpressionError` if its definition is faulty.
  std::optional<double> parameter(std::string_view name);
  [[nodiscard]] bool has_parameter(std::string_view name) const { return parameters_.contains(name); }
  [[nodiscard]] std::vector<std::string> parameter_names() const;
  /// The unit that a parameter was written with, or "any".
  [[nodiscard]] std::string unit_of(std::string_view name) const;
  /// Whether anything has asked for the parameter's value.
  [[nodiscard]] bool is_used(std::string_view name) const;
  /// How often any parameter's value has been asked for.
  [[nodiscard]] std::size_t uses() const { return uses_; }

 private:
  struct Parameter {
    const Value* definition = nullptr;
    std::optional<double> value{};
    std::optional<Quantity> quantity{};
    bool is_pending = false;
  };

  [[nodiscard]] std::function<bool(std::string_view)> is_parameter() const;
  void evaluate_names_in(const Parameter& parameter);

  std::map<std::string, Parameter, std::less<>> parameters_;
  std::map<std::string_view, const Value*> signals_, states_;
  ParameterValues changed_;
  const Tables* tables_ = nullptr;
  int depth_ = 0;
  std::size_t suggestions_ = 0, uses_ = 0;
};

/// What gives an entry of `parameters` its value: the entry itself, or a slider's "value".
template <class Entry>
Entry& definition_of(Entry& parameter) {
  for (Entry& member : parameter.items)
    if (member.key == "value") return member;
  return parameter;
}

/// How a value is described in a message: `a list`, `the text "x"`.
std::string described(const Value& value);

}  // namespace hooke
