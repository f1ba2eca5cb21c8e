#include "scene/unit_inference.hpp"

#include <utility>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "scene/environment.hpp"
#include "scene/expression/lexer.hpp"
#include "scene/expression/parser.hpp"

namespace hooke {
namespace {

using expression::Operation;
using Source = InferredUnit::Source;

InferredUnit written_unit(const Quantity& quantity) {
  InferredUnit unit = InferredUnit::of(Source::written, quantity.dimension);
  unit.is_hertz = quantity.dimension == Dimension{0, 0, -1} && !unit_mismatch(quantity, "rad/s").empty();
  return unit;
}

std::string measure_unit(std::string_view name) {
  return name == "extension" || name == "length" ? "m" : name == "rate" ? "m/s" : "";
}

}  // namespace

/// Runs an expression on units in place of numbers.
class UnitInference::Evaluator final : public expression::Listener {
 public:
  Evaluator(UnitInference& scene, ExpressionKind kind, int depth) : scene_(scene), kind_(kind), depth_(depth) {}

  void push(double constant) override { stack_.push_back({.number = constant}); }

  void push(const Quantity& quantity) override {
    stack_.push_back(written_unit(quantity));
    result_.names_units = true;
    result_.has_grams = result_.has_grams || quantity.unit == "g";
  }

  void push(const Symbol& /*symbol*/, std::string_view name) override {
    if (name == "t") return stack_.push_back(InferredUnit::of(Source::time, {0, 0, 1}));
    if (scene_.is_parameter(name)) return push_parameter(scene_.infer_parameter(name, depth_ + 1));
    const std::string unit = kind_ == ExpressionKind::law                             ? measure_unit(name)
                             : kind_ == ExpressionKind::signal && scene_.output_unit_ ? scene_.output_unit_(name)
                                                                                      : "";
    const std::optional<Dimension> dimension = dimension_of(unit);
    stack_.push_back(dimension ? InferredUnit::of(Source::output, *dimension) : InferredUnit{});
    if (dimension) note(formatted("'{}' is in {}", name, unit));
  }

  void apply(Operation operation, int arity) override {
    const InferredUnit unit = unit_of_result(operation, std::span(stack_).last(arity), result_.clash);
    stack_.resize(stack_.size() - arity);
    stack_.push_back(unit);
  }

  void apply(const std::shared_ptr<const Table>& /*table*/) override {
    stack_.back() = scene_.are_tables_pure_ ? InferredUnit{.source = Source::pure} : InferredUnit{};
  }
  void make_truth() override { stack_.back() = {.source = Source::pure}; }
  void begin_then() override { stack_.pop_back(); }
  void begin_else() override {}
  void end_if() override { apply(Operation::branch, 2); }

  Inferred finish() {
    if (result_.clash.empty()) result_.unit = stack_.back();
    return std::move(result_);
  }

 private:
  void push_parameter(const Inferred& parameter) {
    stack_.push_back(parameter.unit);
    for (const std::string& origin : parameter.origins) note(origin);
    result_.names_units = result_.names_units || parameter.names_units;
    result_.has_grams = result_.has_grams || parameter.has_grams;
  }

  void note(const std::string& origin) {
    constexpr std::size_t most_origins = 12;
    std::vector<std::string>& origins = result_.origins;
    if (origins.size() < most_origins && !ranges::contains(origins, origin)) origins.push_back(origin);
  }

  UnitInference& scene_;
  ExpressionKind kind_;
  int depth_;
  std::vector<InferredUnit> stack_;
  Inferred result_;
};

UnitInference::UnitInference(const Value* parameters, OutputUnit output_unit) : output_unit_(std::move(output_unit)) {
  if (parameters == nullptr || !parameters->is(Value::Type::object)) return;
  for (const Value& entry : parameters->items) parameters_.emplace(entry.key, Parameter{&definition_of(entry)});
}

UnitInference::Inferred UnitInference::infer(std::string_view text, ExpressionKind kind, int depth) {
  if (text.size() > limits::expression_length) return {};
  const auto is_named = [&](std::string_view name) { return is_parameter(name); };
  const auto find = [&](std::string_view name, bool called) -> std::optional<Symbol> {
    if (name == "gn" && !called && !is_parameter(name)) return std::nullopt;
    return Symbol{.kind = called ? Symbol::Kind::table : Symbol::Kind::constant};
  };
  try {
    // Left to the parser, the depths of a chain of parameters and of their brackets would multiply.
    for (const expression::Token& token : expression::tokenize(text, is_named))
      if (is_parameter(token.text)) infer_parameter(token.text, depth + 1);
    Evaluator evaluator(*this, kind, depth);
    expression::parse(text, {.find = find, .names = nullptr, .is_parameter = is_named}, evaluator);
    return evaluator.finish();
  } catch (const ExpressionError&) {
    return {};
  }
}

const UnitInference::Inferred& UnitInference::infer_parameter(std::string_view name, int depth) {
  Parameter& parameter = parameters_.find(name)->second;
  if (parameter.inferred) return *parameter.inferred;
  // Unknown until it is worked out, which ends a loop.
  Inferred& inferred = parameter.inferred.emplace(Inferred{});
  if (!parameter.definition->is(Value::Type::text) || depth > limits::parameter_depth) return inferred;
  const std::string& text = parameter.definition->text;
  const auto is_named = [&](std::string_view other) { return is_parameter(other); };
  if (const std::optional<Quantity> quantity = expression::whole_quantity(text, "any", is_named)) {
    return inferred = {.unit = written_unit(*quantity),
                       .origins = {formatted("parameter '{}' is in {}", name, quantity->unit)},
                       .names_units = true,
                       .has_grams = quantity->unit == "g"};
  }
  Inferred found = infer(text, ExpressionKind::constant, depth);
  // A value without a written unit, such as "sqrt(2)", is a bare number, and may stand for any.
  if (found.unit.source != Source::written) return inferred;
  found.origins.insert(found.origins.begin(), formatted("parameter '{}' is {}", name, found.unit.phrase()));
  return inferred = std::move(found);
}

std::string UnitInference::unit_of_signal(std::string_view text) {
  const InferredUnit unit = infer(text, ExpressionKind::signal, 0).unit;
  return unit.source >= Source::time && dimension_of(unit.text()) ? unit.text() : "";
}

bool UnitInference::has_unit(std::string_view name) {
  return is_parameter(name) && infer_parameter(name, 0).unit.source == Source::written;
}

std::string UnitInference::unit_of(std::string_view parameter) {
  if (!has_unit(parameter)) return "any";
  const InferredUnit& unit = infer_parameter(parameter, 0).unit;
  if (!dimension_of(unit.text())) return "any";
  return unit.is_hertz ? "Hz" : unit.text();
}

std::optional<UnitInference::Fault> UnitInference::fault(std::string_view text, std::string_view unit,
                                                         ExpressionKind kind) {
  const auto is_named = [&](std::string_view name) { return is_parameter(name); };
  if (expression::whole_quantity(text, unit, is_named)) return std::nullopt;
  if (const auto named = parameters_.find(text);
      named != parameters_.end() && expression::whole_quantity(named->second.definition->text, "any", is_named))
    return std::nullopt;

  Inferred found = infer(text, kind, 0);
  const std::optional<Dimension> wanted = dimension_of(unit);
  // A record scaled by "0.3 g" is no acceleration, whatever the table holds.
  if (found.has_grams && found.unit.source < Source::output && wanted == Dimension{1, 0, -2}) {
    are_tables_pure_ = true;
    Inferred scaled = infer(text, kind, 0);
    are_tables_pure_ = false;
    if (scaled.unit.has_powers_of(InferredUnit::of(Source::written, {0, 1, 0}))) found = std::move(scaled);
  }
  std::string cause = found.clash, remedy = "Correct the units; a bare factor, as in 1*x, stands for any unit.";
  if (cause.empty()) {
    if (!wanted || found.unit.source < Source::output) return std::nullopt;
    if (!found.unit.has_powers_of(InferredUnit::of(Source::written, *wanted))) {
      cause = formatted("the expression is {}, and must be {}", found.unit.phrase(),
                        unit == "1" ? "a pure number" : formatted("in {}", unit));
    } else if (found.unit.is_hertz && !unit_mismatch({1, *wanted, "Hz"}, unit).empty()) {
      cause = formatted("the expression counts cycles in Hz, and must be in {}", unit);
      remedy = "Multiply by 2*pi, or use rev/s or rpm.";
    } else {
      return std::nullopt;
    }
  }
  if (found.has_grams) remedy = "g is the gram; standard gravity is gn. " + remedy;
  for (const std::string& origin : found.origins) cause += (&origin == &*found.origins.begin() ? " (" : "; ") + origin;
  if (!found.origins.empty()) cause += ")";
  return Fault{formatted("{}. {}", cause, remedy), found.names_units};
}

}  // namespace hooke
