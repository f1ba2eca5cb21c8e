#include "base/dual.hpp"
#include "base/jet.hpp"
#include "scene/expression_machine.hpp"

namespace hooke {
namespace expression {
namespace {

/// Holds modes and writes guards as `Switches` asks.
template <class T>
class Holding : public BasicDriver<T> {
 public:
  Holding(const T* inputs, const Switches& switches, const Instruction* start)
      : BasicDriver<T>{inputs}, switches_(switches), free_until_(start) {}

  double mode(const Instruction& instruction, const T* operands) {
    const Arguments x = arguments_of(instruction, operands);
    const double held = switches_.modes != nullptr ? switches_.modes[instruction.index] : wanted_mode(instruction, x);
    if (switches_.guards != nullptr) switches_.guards[instruction.index] = guard(instruction, x, held);
    if (switches_.live && (instruction.uses_inputs || &instruction < free_until_)) {
      const double wanted = wanted_mode(instruction, x);
      strayed_ = strayed_ || wanted != held;
      return wanted;
    }
    return any_undefined(x) ? undefined : held;
  }

  /// A live condition may lead into a branch whose modes nobody has kept up, so there even time's switches follow.
  void enter(const Instruction& branch, const Instruction* end) {
    if (strayed_ && branch.uses_inputs) free_until_ = std::max(free_until_, end);
  }

 private:
  Switches switches_;
  const Instruction* free_until_;
  bool strayed_ = false;
};

class Settling : public BasicDriver<double> {
 public:
  Settling(const double* values, double* modes) : BasicDriver{values}, modes_(modes) {}

  double mode(const Instruction& instruction, const double* operands) {
    const Arguments x = arguments_of(instruction, operands);
    const double wanted = wanted_mode(instruction, x);
    double& held = modes_[instruction.index];
    if (!std::isnan(wanted) && wanted != held) {
      held = wanted;
      changed_ = true;
    }
    return any_undefined(x) ? undefined : held;
  }

  [[nodiscard]] bool changed() const { return changed_; }

 private:
  double* modes_;
  bool changed_ = false;
};

}  // namespace
}  // namespace expression

bool Expression::is_constant() const { return program_->constant; }
int Expression::switch_count() const { return program_->switch_count; }
bool Expression::has_input_switches() const { return program_->has_input_switches; }
bool Expression::has_fleeting_equality() const { return program_->has_fleeting_equality; }

template <class T>
T Expression::evaluate(const T& time, const T* inputs, const Switches& switches) const {
  const Program& program = *program_;
  if (program.constant) return T(program.code.front().value);
  if (program.switch_count > 0 && (switches.modes != nullptr || switches.guards != nullptr)) {
    if (switches.guards != nullptr) std::fill_n(switches.guards, program.switch_count, expression::infinity);
    expression::Holding<T> holding(inputs, switches, program.code.data());
    const T result = expression::run(program.code, time, holding);
    if (std::isfinite(value_of(result))) return result;
  }
  expression::Following<T> following{{inputs}};
  return expression::run(program.code, time, following);
}

template double Expression::evaluate(const double&, const double*, const Switches&) const;
template Dual Expression::evaluate(const Dual&, const Dual*, const Switches&) const;
template Jet Expression::evaluate(const Jet&, const Jet*, const Switches&) const;

bool Expression::settle(double time, const double* inputs, double* modes) const {
  if (program_->switch_count == 0) return false;
  expression::Settling settling(inputs, modes);
  expression::run(program_->code, time, settling);
  return settling.changed();
}

}  // namespace hooke
