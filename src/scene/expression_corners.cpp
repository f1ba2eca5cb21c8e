// Finds the first corner in time. Interval arithmetic clears whole spans at once; a span that it cannot clear is split
// until some real instant is out of date, and the root finder takes over from there.

#include "numeric/root.hpp"
#include "scene/expression_machine.hpp"

namespace hooke {
namespace expression {
namespace {

/// Whether no arguments within these bounds call for another mode.
bool keeps_mode(const Instruction& instruction, const Interval* x, double mode) {
  const Interval a = x[0];
  const Interval b = instruction.arity > 1 ? x[1] : 0;
  const Interval c = instruction.arity > 2 ? x[2] : 0;
  const auto keeps = [&](double first, double second, double third) {
    return wanted_mode(instruction, {first, second, third}) == mode;
  };
  // Modes are monotonic in each argument, so the extremes decide.
  switch (instruction.operation) {
    case Operation::mod:
      if (b.contains(0)) return b.low == b.high;
      return keeps(a.low, b.low, 0) && keeps(a.low, b.high, 0) && keeps(a.high, b.low, 0) && keeps(a.high, b.high, 0);
    case Operation::smoothstep:
      if (c.low >= b.high || c.high < b.low) return keeps(a.low, b.high, c.high) && keeps(a.high, b.low, c.low);
      // The ramp may turn round, which swaps its two ends.
      return false;
    default: return keeps(a.low, b.high, 0) && keeps(a.high, b.low, 0);
  }
}

/// Finds the first switch, from number `first` on, that may go out of date.
struct Doubting : Frozen<Interval> {
  int first;
  const Instruction* doubtful = nullptr;

  Doubting(const double* held, int first_index) : Frozen(held), first(first_index) {}
  double mode(const Instruction& instruction, const Interval* operands) {
    const double held = Frozen::mode(instruction, operands);
    if (doubtful == nullptr && !instruction.uses_inputs && instruction.index >= first && !std::isnan(held) &&
        !keeps_mode(instruction, operands, held)) {
      doubtful = &instruction;
    }
    return held;
  }
};

/// Reads one switch's guard.
struct Watching : Frozen<double> {
  const Instruction* watched;
  double reading = infinity;

  Watching(const double* held, const Instruction* target) : Frozen(held), watched(target) {}
  double mode(const Instruction& instruction, const double* operands) {
    if (&instruction == watched)
      reading = guard(instruction, arguments_of(instruction, operands), modes[instruction.index]);
    return Frozen::mode(instruction, operands);
  }
};

/// The search for one switch's first corner.
class CornerSearch {
 public:
  CornerSearch(std::span<const Instruction> code, const Instruction* target, const double* modes)
      : code_(code), target_(target), modes_(modes) {}

  /// The bracket of adjacent doubles round the first corner in (from, to]; `after` is infinite if there is none.
  [[nodiscard]] Bracket first(double from, double to) const {
    Bracket corner{to, infinity};
    double width = to - from;
    // Bounds can stay loose however narrow the span (t − t is the plainest case). Spans under `grain` are therefore
    // judged by their ends alone, and it coarsens as such spans follow one another or the work mounts.
    double least_grain = std::min(width, 1.0) * 0x1p-60;
    double grain = least_grain;
    const double start = from;
    for (int passed = 0; from < corner.before;) {
      const double next = std::nextafter(from, infinity);
      const double end = std::clamp(from + width, next, corner.before);
      width = end - from;
      if (is_clear({next, end})) {
        grain = std::max(least_grain, grain / 2);
      } else if (const double reading = guard_at(end); reading < 0) {
        corner = narrow(from, end, reading);
        continue;
      } else if (width > grain && std::nextafter(next, infinity) < end) {
        width /= 2;
        continue;
      } else {
        grain = std::max(least_grain, std::min(2 * width, (corner.before - start) / coarsest_spans));
      }
      from = end;
      width = std::max(2 * width, grain);
      if (++passed % spans_per_coarsening == 0) {
        least_grain = std::max(least_grain, std::ldexp(corner.before - start, passed / spans_per_coarsening - 40));
      }
    }
    return corner;
  }

 private:
  static constexpr int coarsest_spans = 256;
  static constexpr int spans_per_coarsening = 2048;

  [[nodiscard]] bool is_clear(Interval span) const {
    Doubting doubting(modes_, target_->index);
    run(code_, span, doubting);
    return doubting.doubtful != target_;
  }

  [[nodiscard]] double guard_at(double time) const {
    Watching watching(modes_, target_);
    run(code_, time, watching);
    return watching.reading;
  }

  /// Some corner in (from, end], though not always the first.
  [[nodiscard]] Bracket narrow(double from, double end, double guard_at_end) const {
    // Taking a switch that is already out of date at `from` as on its edge tries the next instant first.
    return find_crossing([&](double time) { return guard_at(time); }, from, std::max(0.0, guard_at(from)), end,
                         guard_at_end, 0);
  }

  std::span<const Instruction> code_;
  const Instruction* target_;
  const double* modes_;
};

}  // namespace
}  // namespace expression

double Expression::first_corner(double from, double to, const double* modes) const {
  using expression::infinity;
  const Program& program = *program_;
  if (!program.has_time_switches) return infinity;
  constexpr double far = std::numeric_limits<double>::max() / 4;
  from = std::max(from, -far);
  to = std::min(to, far);

  // Each doubtful switch is searched on its own, so that one with loose bounds cannot blunt the search for the others.
  double corner = infinity;
  for (int first = 0; first < program.switch_count && from < to;) {
    expression::Doubting doubting(modes, first);
    expression::run(program.code, Interval{from, to}, doubting);
    if (doubting.doubtful == nullptr) break;
    const Bracket found = expression::CornerSearch(program.code, doubting.doubtful, modes).first(from, to);
    corner = std::min(corner, found.after);
    to = found.before;
    first = doubting.doubtful->index + 1;
  }
  return corner;
}

}  // namespace hooke
