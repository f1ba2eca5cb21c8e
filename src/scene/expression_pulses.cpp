// Finds smooth pulses that a step would pass unseen: a few samples stand for what the solver sees, and branch and bound
// looks for the instant that lies farthest outside their range.

#include "scene/expression_machine.hpp"

namespace hooke {
namespace expression {
namespace {

constexpr int sample_count = 5;
constexpr std::size_t most_splits = 100;

class PulseSearch {
 public:
  PulseSearch(std::span<const Instruction> code, const double* modes) : code_(code), modes_(modes) {}

  double find(double from, double to) {
    if (!sample(from, to)) return infinity;
    add(from, to);
    double best_time = infinity;
    double best_excess = 0;
    // Going on to near the peak matters: a step that ends there sees the pulse, and so does the one that starts there.
    for (std::size_t splits = 0; count_ > 0 && best_excess < 0.75 * spans_[0].excess; ++splits) {
      const Span span = spans_[0];
      const double middle = span.from + (span.to - span.from) / 2;
      if (splits == most_splits || span.to - middle <= 1e-12 * std::abs(middle)) {
        if (best_excess < 0.01 * span.excess) return infinity;  // rounding noise, under bounds that are merely loose
        break;
      }
      std::pop_heap(spans_.begin(), spans_.begin() + count_--);
      const double found = excess_of(evaluate(middle));
      if (found > best_excess) {
        best_excess = found;
        best_time = middle;
      }
      add(span.from, middle);
      add(middle, span.to);
    }
    return best_time;
  }

 private:
  struct Span {
    double from, to;
    double excess;  ///< how far its bounds reach beyond what is expected

    /// Among equals the narrowest goes first, which reaches a peak without visiting them all.
    bool operator<(const Span& other) const {
      return excess != other.excess ? excess < other.excess : to - from > other.to - other.from;
    }
  };

  template <class T>
  [[nodiscard]] T evaluate(const T& time) const {
    Frozen<T> frozen(modes_);
    return run(code_, time, frozen);
  }

  /// Expects the samples' range, widened by as much again on each side. False if a sample is not finite.
  bool sample(double from, double to) {
    Interval seen{infinity, -infinity};
    for (int i = 0; i < sample_count; ++i) {
      const double value = evaluate(std::lerp(from, to, i / (sample_count - 1.0)));
      if (!std::isfinite(value)) return false;
      seen = {std::min(seen.low, value), std::max(seen.high, value)};
    }
    const double slack = seen.high - seen.low + 1e-9 * abs(seen).high;
    expected_ = {seen.low - slack, seen.high + slack};
    return true;
  }

  [[nodiscard]] double excess_of(Interval range) const {
    return std::max(expected_.low - range.low, range.high - expected_.high);
  }

  void add(double from, double to) {
    const double excess = excess_of(evaluate(Interval{from, to}));
    if (!(excess > 0)) return;
    spans_[count_++] = {from, to, excess};
    std::push_heap(spans_.begin(), spans_.begin() + count_);
  }

  std::span<const Instruction> code_;
  const double* modes_;
  Interval expected_{};
  std::array<Span, most_splits + 1> spans_{};  // a heap
  int count_ = 0;
};

}  // namespace
}  // namespace expression

double Expression::hidden_pulse(double from, double to, const double* modes) const {
  if (!program_->can_hide_pulse || !(from < to) || std::isinf(to - from)) return expression::infinity;
  return expression::PulseSearch(program_->code, modes).find(from, to);
}

}  // namespace hooke
