// Bounds what an expression does over a span in which its inputs are smooth, though it need not be.
//
// A subexpression f that the span resolves lies within the hull of f₀, f₀ + f₀′/2, f₁ − f₁′/2 and f₁, with the slopes
// taken per span. That holds the Bézier points of its Hermite cubic, and the tip of a V such as a norm near zero. The
// hull is taken of each intermediate result, so that a.x − b.x is bounded tightly however far the two travel together.
// What the span does not resolve is bounded by interval arithmetic instead.

#include "scene/expression/machine.hpp"
#include "system/per_thread.hpp"

namespace hooke {
namespace expression {
namespace {

/// A value at the four instants of a `Span`.
using Samples = std::array<double, 4>;

/// Beyond this exponent, exp is as good as zero or infinite beside numbers near one.
constexpr double saturating_exponent = 16;

template <class Function>
Samples each(const Function& function) {
  return {function(0), function(1), function(2), function(3)};
}

bool are_finite(const Samples& f) { return std::isfinite(f[0] + f[1] + f[2] + f[3]); }
double width(Interval x) { return x.high - x.low; }
Interval ends_of(const Samples& f) { return {std::min(f[0], f[3]), std::max(f[0], f[3])}; }
double excess(Interval x, Interval bounds) { return std::max(bounds.low - x.low, x.high - bounds.high); }

/// What the finite differences of its slopes make of rounding.
double noise_of(const Samples& f) { return 1e-11 * std::max(std::abs(f[0]), std::abs(f[3])); }

/// The part of `range` within the hull of the samples.
Interval narrowed(Interval range, const Samples& f) {
  if (!are_finite(f) || range.empty()) return range;
  const auto [low, high] =
      std::minmax({f[0], f[0] + (f[1] - f[0]) / (2 * Span::inset), f[3] - (f[3] - f[2]) / (2 * Span::inset), f[3]});
  return {std::max(range.low, low), std::min(range.high, high)};
}

/// Notes each result at one of the four instants.
struct Recording : Frozen<double> {
  std::vector<Samples>& trace;
  int instant;
  std::size_t count = 0;

  Recording(const double* held, const Span& span, int which, std::vector<Samples>& into)
      : Frozen(held), trace(into), instant(which) {
    inputs = span.inputs[which];
  }
  /// Even where an operand has no value, so that every instant takes the same branches.
  [[nodiscard]] double state(const Instruction& instruction, const double* /*operands*/) const {
    return discrete[instruction.index];
  }
  void touch(const Instruction& /*instruction*/, const double& result) { trace[count++][instant] = result; }
};

struct Bounded {
  Samples samples;
  Interval range;
  bool is_rough;      ///< the span does not resolve it
  bool is_saturated;  ///< it comes from an exp that is all but infinite
};

/// Whether a product or a power may have more turning points than a cubic, though its operands do not.
bool outgrows_cubic(const Instruction& instruction, const Bounded* x) {
  constexpr double notable = 0.25;  // of an operand's size
  const auto varies = [](const Bounded& operand) { return width(operand.range) > notable * abs(operand.range).high; };
  const auto is_bent = [](const Bounded& operand) {
    const Samples& f = operand.samples;
    const double rise = f[3] - f[0], first = (f[1] - f[0]) / Span::inset, last = (f[3] - f[2]) / Span::inset;
    return std::max(std::abs(first - rise), std::abs(last - rise)) > notable * abs(operand.range).high;
  };
  switch (instruction.operation) {
    case Operation::multiply: return varies(x[0]) && varies(x[1]) && (is_bent(x[0]) || is_bent(x[1]));
    case Operation::square: return is_bent(x[0]);
    case Operation::raise: return instruction.value > 3 ? varies(x[0]) : instruction.value > 1 && is_bent(x[0]);
    default: return false;
  }
}

class Surveying : public Frozen<Interval> {
 public:
  Surveying(const double* held, const std::vector<Samples>& trace, std::vector<Bounded>& stack,
            const Instruction* watched)
      : Frozen(held), next_(trace.data()), top_(stack.data()), watched_(watched) {}

  static Interval input(int /*index*/) { return Interval::everything(); }
  void enter(const Instruction& /*branch*/, const Instruction* /*end*/) { --top_; }
  [[nodiscard]] double state(const Instruction& instruction, const Interval* /*operands*/) const {
    return discrete[instruction.index];
  }

  void touch(const Instruction& instruction, Interval& result) {
    Bounded* const x = top_ - instruction.arity;
    Bounded value{*next_++, result, outgrows_cubic(instruction, x), false};
    for (const Bounded& operand : std::span(x, instruction.arity)) {
      value.is_rough |= operand.is_rough;
      value.is_saturated |= operand.is_saturated;
    }
    if (is_switch(instruction.operation) && instruction.uses_inputs) judge_switch(instruction, x);
    if (instruction.is_nonlinear) judge_function(instruction, x, value);
    const bool is_tight = instruction.is_nonlinear && instruction.arity == 1;
    if (!value.is_rough && !is_tight) result = value.range = narrowed(result, value.samples);
    if (result.low == result.high) value.is_rough = false;
    *x = value;
    top_ = x + 1;
  }

  Survey survey;
  const Instruction* pulse = nullptr;  ///< the first that hides one
  /// Of the watched instruction: how much of it lies unseen between the ends, and its size at those.
  double unseen = 0, size = 0;

 private:
  void judge_switch(const Instruction& instruction, const Bounded* x) {
    const auto wanted_at = [&](int instant) {
      const auto operand = [&](int i) { return i < instruction.arity ? x[i].samples[instant] : 0; };
      return wanted_state(instruction, {operand(0), operand(1), operand(2)});
    };
    const double held = discrete[instruction.index], at_end = wanted_at(3);
    if (wanted_at(0) != held) return;
    std::array<Interval, 3> ranges = {0.0, 0.0, 0.0};
    bool is_rough = false;
    for (int i = 0; i < instruction.arity; ++i) {
      if (x[i].range.empty()) return;
      ranges[i] = x[i].range;
      is_rough |= x[i].is_rough;
    }
    Samples argument = x[0].samples;
    if (instruction.arity == 2 && instruction.operation != Operation::mod) {
      argument = each([&](int i) { return x[0].samples[i] - x[1].samples[i]; });
      ranges = {is_rough ? ranges[0] - ranges[1] : narrowed(ranges[0] - ranges[1], argument), 0.0, 0.0};
    }
    const bool has_switched = at_end != held && !std::isnan(at_end);
    survey.has_switched |= has_switched;
    const bool is_monotonic = !is_rough && !(excess(ranges[0], ends_of(argument)) > noise_of(argument));
    if (has_switched ? is_monotonic : keeps_state(instruction, ranges.data(), held)) return;
    survey.may_hide_switch = true;
    survey.is_rough |= is_rough;
  }

  void judge_function(const Instruction& instruction, const Bounded* x, Bounded& value) {
    const Operation operation = instruction.operation;
    value.is_saturated |= operation == Operation::exp && x[0].range.low > saturating_exponent;
    const double phase = phase_of(instruction, x, value);
    if (phase > survey.phase) survey.phase = phase;
    value.is_rough |= phase > Survey::most_resolved_phase;
    if (!can_make_pulse(operation)) return;

    // Of a quotient it is 1/divisor that can be sharp.
    const bool is_quotient = operation == Operation::divide;
    const Samples f = is_quotient ? each([&](int i) { return 1 / x[1].samples[i]; }) : value.samples;
    const Interval range = is_quotient ? 1.0 / x[1].range : value.range;
    if (!are_finite(f)) return;
    const Interval hull = narrowed(Interval::everything(), f);
    const double rise = std::abs(f[3] - f[0]);
    const double slope = std::max(std::abs(f[1] - f[0]), std::abs(f[3] - f[2])) / Span::inset;
    // Two such steps can make a pulse between them. A gentler one shows in the solver's stages.
    const bool is_step = operation != Operation::exp && rise > 1e6 * slope && rise > 100 * noise_of(f);
    const bool has_peak = operation == Operation::atan2 ? phase > 2 : excess(range, hull) > width(hull) + noise_of(f);
    if (&instruction == watched_) {
      unseen = std::max(excess(range, ends_of(f)), operation != Operation::exp && rise > slope ? rise : 0);
      size = abs(ends_of(f)).high;
    }
    if (!has_peak && !is_step) return;
    value.is_rough = true;
    if (pulse == nullptr) pulse = &instruction;
  }

  /// How far the function's argument moves, in units over which the function changes shape.
  static double phase_of(const Instruction& instruction, const Bounded* x, const Bounded& value) {
    const auto relative = [](const Bounded& divisor) {
      return divisor.is_saturated ? 0 : std::min(width(divisor.range) / abs(divisor.range).high, 2.0);
    };
    const auto within_saturation = [](Interval exponent) {
      return std::min(exponent.high, saturating_exponent) - std::max(exponent.low, -saturating_exponent);
    };
    switch (instruction.operation) {
      case Operation::sin:
      case Operation::cos:
      case Operation::tan: return width(x[0].range);
      case Operation::exp:
      case Operation::sinh:
      case Operation::cosh: return within_saturation(x[0].range);
      case Operation::power: return within_saturation(log(abs(value.range)));
      case Operation::tanh:
      case Operation::atan: return width(value.range);
      // Along its cut it is constant, though its bounds are as wide as can be.
      case Operation::atan2: return abs(x[0].range).high == 0 && !x[1].range.contains(0) ? 0 : width(value.range);
      case Operation::smoothstep: return width(narrowed(value.range, value.samples));
      case Operation::divide: return relative(x[1]);
      case Operation::raise: return instruction.value < 0 ? relative(x[0]) : 0;
      default: return 0;
    }
  }

  const Samples* next_;
  Bounded* top_;
  const Instruction* watched_;
};

Surveying survey(std::span<const Instruction> code, const Span& span, const double* discrete,
                 const Instruction* watched = nullptr) {
  auto& trace = per_thread<std::vector<Samples>, struct SurveyTrace>();
  auto& stack = per_thread<std::vector<Bounded>, struct SurveyStack>();
  trace.resize(std::max(trace.size(), code.size()));
  stack.resize(trace.size());
  Surveying surveying(discrete, trace, stack, watched);
  for (int instant = 0; instant < 4; ++instant) {
    Recording recording(discrete, span, instant, trace);
    run(code, span.times[instant], recording);
  }
  run(code, Interval{span.times[0], span.times[3]}, surveying);
  return surveying;
}

}  // namespace
}  // namespace expression

Survey Expression::survey(const Span& span, const double* discrete) const {
  const expression::Surveying found = expression::survey(program_->code, span, discrete);
  Survey survey = found.survey;
  survey.hides_pulse = found.pulse != nullptr;
  return survey;
}

double Expression::hidden_pulse(double from, double to, const double* discrete, const SpanReader& read) const {
  using expression::infinity;
  if (!program_->can_hide_pulse || (program_->uses_inputs && !read) || !Span::is_measurable(from, to)) return infinity;
  const auto look = [&](double start, double end, const expression::Instruction* watched) {
    return expression::survey(program_->code, read ? read(start, end) : Span{Span::instants(start, end)}, discrete,
                              watched);
  };
  const expression::Instruction* pulse = look(from, to, nullptr).pulse;
  if (pulse == nullptr) return infinity;

  // Going on to near the peak matters: a step that ends there sees the pulse, and so does the one that starts there.
  const double earliest = from + 1e-9 * (to - from);
  for (;;) {
    const double middle = from + (to - from) / 2;
    if (middle <= earliest) return infinity;
    if (!Span::is_measurable(from, middle)) return middle;
    const expression::Surveying early = look(from, middle, pulse), late = look(middle, to, pulse);
    const expression::Surveying& deeper = late.unseen > early.unseen ? late : early;
    if (!(deeper.unseen > 0.25 * deeper.size)) return middle;
    (&deeper == &early ? to : from) = middle;
  }
}

}  // namespace hooke
