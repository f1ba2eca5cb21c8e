#pragma once

// The one interpreter, for any number type. A *driver* decides what the switches do:
//   T input(int index);
//   double state(const Instruction&, const T* operands);               NaN makes the switch's result NaN
//   void enter(const Instruction& branch, const Instruction* end);    an `if` that runs up to `end` is about to choose
//   void touch(const Instruction&, T& result);                        may alter each result

#include <span>

#include "math/interval.hpp"
#include "scene/expression/switches.hpp"

namespace hooke::expression {

template <class T>
T square(const T& x) {
  return x * x;
}

template <class T>
bool is_undefined(const T& x) {
  return std::isnan(value_of(x));
}
inline bool is_undefined(const Interval& x) { return x.empty(); }

/// 3s² − 2s³, or its limit where an end of the ramp is infinitely far off.
template <class T>
T ramp(const T& x, const T& from, const T& to) {
  const bool far_start = std::isinf(value_of(from));
  const bool far_end = std::isinf(value_of(to));
  if (far_start || far_end) return T(far_start ? (far_end ? 0.5 : 1.0) : 0.0);
  const bool overflows = std::isinf(value_of(to) - value_of(from));
  const T s = overflows ? (x * 0.5 - from * 0.5) / (to * 0.5 - from * 0.5) : (x - from) / (to - from);
  return square(s) * (3.0 - 2.0 * s);
}

/// A switch's result in a given state, in which it is smooth.
template <class T>
T in_state(const Instruction& instruction, const T* x, double state) {
  if (std::isnan(state)) return T(undefined);
  switch (instruction.operation) {
    case Operation::less:
    case Operation::greater: return T(1 - state);
    case Operation::equal: return T(state == 0 ? 1.0 : 0.0);
    case Operation::not_equal: return T(state == 0 ? 0.0 : 1.0);
    case Operation::abs: return state == 1 ? x[0] : -x[0];
    case Operation::min: return state == 1 ? x[1] : x[0];
    case Operation::max: return state == 1 ? x[0] : x[1];
    case Operation::mod:
      if (value_of(x[1]) == 0) return T(undefined);
      return state == 0 ? x[0] : x[0] - x[1] * state;
    case Operation::smoothstep: return state == 1 ? ramp(x[0], x[1], x[2]) : T(state / 2);
    case Operation::table: return instruction.table->evaluate(x[0], state);
    default: return T(state);
  }
}

template <class T, class Driver>
T run(std::span<const Instruction> code, const T& time, Driver& driver) {
  std::array<T, stack_size> stack;
  stack[0] = T(undefined);
  T* top = stack.data();  // the first free place
  const Instruction* const end = code.data() + code.size();
  for (const Instruction* at = code.data(); at < end; ++at) {
    T* const x = top - at->arity;
    top = x + 1;
    switch (at->operation) {
      case Operation::constant: *x = T(at->value); break;
      case Operation::time: *x = time; break;
      case Operation::input: *x = driver.input(at->index); break;
      case Operation::branch: {
        const Instruction* const jump = at + at->index;
        const Instruction* const last = jump + jump->index;
        driver.enter(*at, last + 1);
        if (is_undefined(*x)) {
          // The condition stands as the result, as a constant would: neither arm has run.
          at = last;
          driver.touch(Instruction{}, *x);
          continue;
        }
        if (value_of(*x) == 0) at = jump;
        top = x;
        continue;
      }
      case Operation::jump:
        at += at->index;
        top = x;
        continue;
      case Operation::negate: *x = -*x; break;
      case Operation::add: *x = x[0] + x[1]; break;
      case Operation::subtract: *x = x[0] - x[1]; break;
      case Operation::multiply: *x = x[0] * x[1]; break;
      case Operation::divide: *x = x[0] / x[1]; break;
      // The C library's pow(NaN, 0) and pow(1, NaN) are 1.
      case Operation::power: *x = is_undefined(x[0]) || is_undefined(x[1]) ? T(undefined) : pow(x[0], x[1]); break;
      case Operation::raise: *x = is_undefined(*x) ? *x : pow(*x, at->value); break;
      case Operation::square: *x = square(*x); break;
      case Operation::invert_truth: *x = 1.0 - *x; break;
      case Operation::sin: *x = sin(*x); break;
      case Operation::cos: *x = cos(*x); break;
      case Operation::tan: *x = tan(*x); break;
      case Operation::asin: *x = asin(*x); break;
      case Operation::acos: *x = acos(*x); break;
      case Operation::atan: *x = atan(*x); break;
      case Operation::atan2: *x = atan2(x[0], x[1]); break;
      case Operation::sinh: *x = sinh(*x); break;
      case Operation::cosh: *x = cosh(*x); break;
      case Operation::tanh: *x = tanh(*x); break;
      case Operation::exp: *x = exp(*x); break;
      case Operation::log: *x = log(*x); break;
      case Operation::sqrt: *x = sqrt(*x); break;
      default: *x = in_state(*at, x, driver.state(*at, x));
    }
    driver.touch(*at, *x);
  }
  return stack[0];
}

/// What drivers share. Without inputs, those of time alone use zeros, which held states keep from mattering.
template <class T>
struct BasicDriver {
  const T* inputs = nullptr;

  [[nodiscard]] T input(int index) const { return inputs != nullptr ? inputs[index] : T(0.0); }
  static void enter(const Instruction& /*branch*/, const Instruction* /*end*/) {}
  static void touch(const Instruction& /*instruction*/, T& /*result*/) {}
};

/// Every switch follows its arguments.
template <class T>
struct Following : BasicDriver<T> {
  static double state(const Instruction& instruction, const T* operands) {
    return wanted_state(instruction, arguments_of(instruction, operands));
  }
};

/// Every switch keeps its state, and no inputs are needed.
template <class T>
struct Frozen : BasicDriver<T> {
  const double* discrete;

  explicit Frozen(const double* held) : discrete(held) {}
  double state(const Instruction& instruction, const T* operands) const {
    const bool lost = !instruction.uses_inputs &&
                      std::any_of(operands, operands + instruction.arity, [](const T& x) { return is_undefined(x); });
    return lost ? undefined : discrete[instruction.index];
  }
};

}  // namespace hooke::expression
