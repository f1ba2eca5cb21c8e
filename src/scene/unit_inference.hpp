#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/expression/expression.hpp"
#include "scene/json/value.hpp"
#include "scene/unit_algebra.hpp"

namespace hooke {

/// What an expression may name besides parameters and tables.
enum class ExpressionKind : std::uint8_t {
  constant,
  signal,  ///< time and outputs
  law,     ///< time and a link's own measures
};

/// Works out the units of a scene's expressions from their text. Values play no part, so no change can alter a verdict.
class UnitInference {
 public:
  /// An output's unit, or nothing if it cannot be told.
  using OutputUnit = std::function<std::string(std::string_view output)>;

  struct Fault {
    std::string message;
    bool names_units = false;  ///< the scene wrote a unit that is involved
  };

  /// `parameters` is the scene's object of that name, or null.
  explicit UnitInference(const Value* parameters, OutputUnit output_unit = {});

  /// What is wrong with the units of `text` in a field in `unit`. Other faults are left to whoever compiles it, and so
  /// is a number with a unit, or the name of a parameter that is one.
  std::optional<Fault> fault(std::string_view text, std::string_view unit,
                             ExpressionKind kind = ExpressionKind::constant);
  /// The unit that a new value for the parameter must have, or "any".
  std::string unit_of(std::string_view parameter);
  /// The SI unit of an expression of time and outputs; empty if it cannot be told.
  std::string unit_of_signal(std::string_view text);
  /// Whether `name` is a parameter whose unit can be told.
  bool has_unit(std::string_view name);
  [[nodiscard]] bool is_parameter(std::string_view name) const { return parameters_.contains(name); }

 private:
  class Evaluator;

  /// An expression's unit, and where that came from, as in "parameter 'k' is in N/m".
  struct Inferred {
    InferredUnit unit{};
    std::vector<std::string> origins{};
    std::string clash{};  ///< two terms that cannot be added or compared
    bool names_units = false, has_grams = false;
  };

  bool are_tables_pure_ = false;  ///< a table's value is taken as a pure number, not as unknown

  struct Parameter {
    const Value* definition = nullptr;
    std::optional<Inferred> inferred{};
  };

  const Inferred& infer_parameter(std::string_view name, int depth);
  Inferred infer(std::string_view text, ExpressionKind kind, int depth);

  std::map<std::string, Parameter, std::less<>> parameters_;
  OutputUnit output_unit_;
};

}  // namespace hooke
