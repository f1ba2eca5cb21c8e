#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "scene/expression/table.hpp"

namespace hooke {

/// What a name in an expression stands for.
struct Symbol {
  enum class Kind : std::uint8_t { constant, time, input, table, definition };
  Kind kind = Kind::constant;
  double value = 0;
  int input = 0;  ///< its place in the `inputs` of an evaluation
  std::shared_ptr<const Table> table{};
  std::string_view text{};  ///< of a definition, which is read in the name's place
};

struct Scope {
  /// Asked for every name but the built-in ones; `called` tells whether brackets follow. May throw `ExpressionError`.
  std::function<std::optional<Symbol>(std::string_view name, bool called)> find;
  /// The names to suggest from when `find` has nothing.
  std::function<std::vector<std::string>()> names;
  /// Tells a parameter from a unit of the same name, as in "2 kg*g".
  std::function<bool(std::string_view name)> is_parameter{};
};

/// Says what is wrong and what to do; the caller adds where.
class ExpressionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The kinks and jumps of an expression (comparisons, step, abs, floor, a table's segments…) are its switches. While
/// their states are held the expression is smooth, and each switch has a zero-crossing function that is negative once
/// its state is out of date.
struct Switches {
  const double* discrete = nullptr;  ///< null: every switch follows its argument
  double* crossings =
      nullptr;  ///< if not null, receives every switch's zero-crossing function; infinity in a branch not taken
  bool follows_kinks = false;  ///< switches that depend on inputs follow their arguments; those of time alone hold
};

/// An expression's arguments along part of a path: at its start, just after that, just before its end, and at its end.
struct Span {
  static constexpr double inset = 0x1p-14;  ///< of the inner two, as a share of the span

  std::array<double, 4> times{};
  std::array<const double*, 4> inputs{};

  static std::array<double, 4> instants(double from, double to) {
    return {from, from + inset * (to - from), to - inset * (to - from), to};
  }
  /// Whether rounding leaves the inner instants in their places.
  static bool is_measurable(double from, double to) {
    return to - from > 0x1p-32 * std::max(std::abs(from), std::abs(to)) && std::isfinite(to - from);
  }
};
/// Gives the span between two places on a path. Its inputs last until the next call.
using SpanReader = std::function<Span(double from, double to)>;

/// What an expression can do over a span, with its states held. Only the switches that depend on inputs count.
struct Survey {
  static constexpr double most_resolved_phase = 0.75;

  bool has_switched = false;     ///< one is out of date at the end
  bool may_hide_switch = false;  ///< one may cross its threshold and come back
  bool is_rough = false;         ///< that doubt is from a function that the span does not resolve
  bool hides_pulse = false;      ///< a function has a peak or a step that the ends give no sign of
  double phase = 0;  ///< the most that a function's argument moves, in radians of a sine or e-folds of an exponential
};

class Expression {
 public:
  /// Throws `ExpressionError`. The number of switches depends on the text and the kinds of its names, never on values.
  static Expression compile(std::string_view text, const Scope& scope);
  /// Whether a user's name would be hidden by a function, constant or keyword.
  static bool is_built_in(std::string_view name);

  /// Uses neither time nor inputs.
  [[nodiscard]] bool is_constant() const;
  [[nodiscard]] int switch_count() const;
  /// Whether any switch depends on inputs, so that only its zero-crossing function can find its breakpoint.
  [[nodiscard]] bool has_input_switches() const;
  /// Whether it tests a moving input for equality. That is exact, so the input can pass the value without making it
  /// true.
  [[nodiscard]] bool has_momentary_equality() const;
  /// Whether it is more than a polynomial while its states are held, so that a survey can find a phase.
  [[nodiscard]] bool is_nonlinear() const;
  [[nodiscard]] bool can_hide_pulse() const;
  /// Whether it can have a slope in that input, as it cannot in one that only throws its switches.
  [[nodiscard]] bool has_slope_in(int input) const;

  /// T is double, Dual or Jet. Where held states give no finite value (a root past its kink), that of the states which
  /// the arguments call for is given.
  template <class T>
  [[nodiscard]] T evaluate(const T& time, const T* inputs, const Switches& switches = {}) const;

  /// Brings `discrete` up to date, so that no zero-crossing function is negative, and tells whether any changed.
  bool update_switches(double time, const double* inputs, double* discrete) const;

  /// The first time in (from, to] at which a switch of time alone is out of date, exact to the last bit; else infinity.
  /// Flips that are mere rounding noise, as between 0.3*t and 0.1*t*3, are passed over.
  [[nodiscard]] double first_breakpoint(double from, double to, const double* discrete) const;
  /// A time in (from, to) inside a smooth pulse that a step over that span could miss; else infinity.
  /// One that has inputs needs them `read`.
  [[nodiscard]] double hidden_pulse(double from, double to, const double* discrete, const SpanReader& read = {}) const;
  [[nodiscard]] Survey survey(const Span& span, const double* discrete) const;

  struct Program;

 private:
  std::shared_ptr<const Program> program_;
};

}  // namespace hooke
