#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/elements/signal.hpp"
#include "scene/environment.hpp"
#include "scene/field.hpp"

namespace hooke {

struct Definitions;
struct Model;
struct OutputFormula;

/// Where a named output comes from. It holds for every compilation of one scene.
struct Output {
  enum class Kind : std::uint8_t {
    node,
    element,
    ground,
    state,
    centre,  ///< of a generator's mass, or its velocity
    broken,
    expression,
    momentum,
    angular_momentum,
    kinetic,
    gravity,
    elastic,
    total,
    supplied,
    dissipated,
    error,
  };
  Kind kind = Kind::node;
  Probe probe{};
  int batch = 0, element = 0,
      which = 0;      ///< a ground's or a generator's `element` is its part, and `which` is also an axis, or −1
  int reaction = -1;  ///< as `OutputDeclaration::reaction`
  bool needs_forces = false;

  std::shared_ptr<const OutputFormula> formula{};  ///< of an expression

  /// Whether `test` holds for it or, if it is an expression, for any of its inputs.
  [[nodiscard]] bool uses(const std::function<bool(const Output&)>& test) const;
  [[nodiscard]] bool needs_ledger() const {
    return uses([](const Output& input) { return input.kind >= Kind::supplied; });
  }
};

/// An expression of outputs. Its parameters and tables are those of `definitions`.
struct OutputFormula {
  std::string text;
  std::shared_ptr<const Definitions> definitions;
  Expression expression{};
  std::vector<Output> inputs{};
};

/// The value of an output of the kind `element`.
double element_value(const Model& model, const Output& output, const Evaluation& evaluation);

/// Whether an output of a part with constraints can be read without their forces: it is a length, an angle or a rate.
bool is_kinematic(const OutputDeclaration& output);

/// Finds an output that is no expression: "cart.x", or a state. Throws `ExpressionError` if there is none of that name.
Output find_plain_output(const Model& model, std::string_view name);
using OutputFinder = std::function<Output(std::string_view name)>;

/// Compiles an expression of `t`, parameters, signals and outputs, and adds those to `inputs`.
Expression compile_query(Environment& environment, std::string_view text, const OutputFinder& find,
                         std::vector<Output>& inputs);

/// An output, or an expression of outputs. Throws `ExpressionError`.
Output find_output(const Model& model, std::string_view text, const OutputFinder& find_plain = {});

/// Its SI unit, or nothing if that cannot be told. Throws as `find_output` does.
std::string output_unit(const Model& model, std::string_view name);

/// The rates of all the scene's states.
std::vector<Output> rate_outputs(const Model& model);

/// What is recorded when the scene does not say.
std::vector<std::string> default_outputs(const Model& model);

/// An axis's name in outputs and locks: x, y and z, or x1… above three dimensions.
std::string axis_name(int axis, int dimensions);
/// The axis that `name` means: `prefix` and x, y or z; or `numbered` and 1….
std::optional<int> axis_named(std::string_view name, std::string_view prefix, std::string_view numbered,
                              int dimensions);

}  // namespace hooke
