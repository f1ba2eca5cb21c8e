#include "solve/run/sampler.hpp"

#include <algorithm>
#include <numbers>
#include <tuple>

#include "base/ranges.hpp"
#include "numeric/dip.hpp"
#include "numeric/root.hpp"
#include "solve/dynamics/outputs.hpp"
#include "solve/dynamics/projection.hpp"

namespace hooke {

std::vector<double>& Sampler::values_at(double time) {
  if (time == dynamics_.state.time) return dynamics_.state.values;
  stepper_.interpolate(time, values_);
  if (dynamics_.has_constraints())
    (dynamics_.policy().is_time_stepping ? project_positions : project_onto_active)(dynamics_, time, values_.data());
  return values_;
}

template <class Read>
std::vector<double> Sampler::blend_ends(double time, const Read& read_end) {
  const double start = stepper_.start_time(), end = dynamics_.state.time;
  const std::vector<double> last = read_end(end, dynamics_.state.values);
  stepper_.interpolate(start, values_);
  std::vector<double> results = read_end(start, values_);
  for (std::size_t i = 0; i < results.size(); ++i)
    results[i] = std::lerp(results[i], last[i], (time - start) / (end - start));
  return results;
}

void Sampler::read(double time, std::span<const Output> outputs, std::span<double> results) {
  read_within(time, outputs, results);
  if (!stepper_.balances_only_at_ends() || time == dynamics_.state.time) return;
  for (std::size_t i = 0; i < outputs.size(); ++i)
    if (outputs[i].uses([](const Output& input) { return input.kind == Output::Kind::error; }))
      read_within(dynamics_.state.time, outputs.subspan(i, 1), results.subspan(i, 1));
}

void Sampler::read_within(double time, std::span<const Output> outputs, std::span<double> results) {
  const double end = dynamics_.state.time;
  if (!stepper_.is_coarse() && time != end && !dynamics_.has_constraints())
    return read_at(time, stepper_.interpolate_for(outputs, time, values_), outputs, results);
  if (!stepper_.is_coarse() || time == end) return read_at(time, values_at(time).data(), outputs, results);
  // Only the motion is read from between the ends of a coarse step. All else is the blend of its values at those.
  const auto is_motion = [](const Output& output) {
    return !output.needs_forces && !output.uses([](const Output& input) { return input.kind != Output::Kind::node; });
  };
  if (!ranges::all_of(outputs, is_motion)) {
    const std::vector<double> blend = blend_ends(time, [&](double instant, std::vector<double>& values) {
      std::vector<double> at_end(outputs.size());
      read_at(instant, values.data(), outputs, at_end);
      return at_end;
    });
    ranges::copy(blend, results.begin());
  }
  if (ranges::none_of(outputs, is_motion)) return;
  OutputReader reader(dynamics_, {dynamics_.context_at(time, values_at(time).data())});
  for (std::size_t i = 0; i < outputs.size(); ++i)
    if (is_motion(outputs[i])) results[i] = reader.read(outputs[i]);
}

std::vector<double> Sampler::read(double time, const std::function<std::vector<double>(const Evaluation&)>& numbers) {
  const auto read_from = [&](double instant, std::vector<double>& values) {
    return numbers(dynamics_.evaluate(instant, values.data(), ActiveSet::shared));
  };
  if (!stepper_.is_coarse() || time == dynamics_.state.time) return read_from(time, values_at(time));
  return blend_ends(time, read_from);
}

void Sampler::read_at(double time, double* values, std::span<const Output> outputs, std::span<double> results) {
  const bool needs_forces = dynamics_.model().has_feedback ||
                            ranges::any_of(outputs, [](const Output& output) { return output.needs_forces; });
  OutputReader reader(dynamics_, needs_forces ? Evaluation(dynamics_.evaluate(time, values, ActiveSet::shared))
                                              : dynamics_.without_forces(dynamics_.context_at(time, values)));
  for (std::size_t i = 0; i < outputs.size(); ++i) results[i] = reader.read(outputs[i]);
}

/// Halves the span until the expression has no switch in it and moves by under a radian, or the budget is spent.
void Sampler::split(const Output& output, double from, double to, int& budget, std::vector<double>& cuts) {
  if (--budget < 0 || !Span::is_measurable(from, to)) return;
  const Expression& expression = dynamics_.expression_of(output);
  Span span{Span::instants(from, to)};
  std::array<std::vector<double>, 4> inputs;
  for (int i = 0; i < 4; ++i) {
    inputs[i].resize(output.formula->inputs.size());
    read(span.times[i], output.formula->inputs, inputs[i]);
    span.inputs[i] = inputs[i].data();
  }
  std::vector<double> discrete(expression.switch_count());
  expression.update_switches(from, span.inputs[0], discrete.data());
  double cut = expression.first_breakpoint(from, to, discrete.data());
  if (!(cut < to)) {
    const Survey survey = expression.survey(span, discrete.data());
    if (!survey.has_switched && !survey.may_hide_switch && !survey.hides_pulse &&
        survey.phase <= Survey::most_resolved_phase)
      return;
    cut = from + (to - from) / 2;
  }
  split(output, from, cut, budget, cuts);
  cuts.push_back(cut);
  split(output, cut, to, budget, cuts);
}

/// Roll and yaw jump by a whole turn. No step turns a body by half of one.
void Sampler::cut_at_wrap(const Output& output, double from, double to, std::vector<double>& cuts) {
  const auto value_at = [&](double time) {
    double value = 0;
    read(time, {&output, 1}, {&value, 1});
    return value;
  };
  const double first = value_at(from);
  const auto has_wrapped = [&](double time) { return std::abs(value_at(time) - first) > std::numbers::pi; };
  if (!has_wrapped(to)) return;
  while (Span::is_measurable(from, to)) {
    const double middle = from + (to - from) / 2;
    (has_wrapped(middle) ? to : from) = middle;
  }
  cuts.insert(cuts.end(), {from, to});
}

/// `split` has halved down to nothing at each jump and each pole. A pole has the same power law at every distance.
void Sampler::find_poles(std::span<const Output> outputs, std::size_t output, double from, double to, Pieces& pieces) {
  constexpr double ratio = 4, least_order = 0.1;
  const std::vector<double>& cuts = pieces.cuts;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    if (Span::is_measurable(cuts[i - 1], cuts[i]) || cuts[i] == cuts[i - 1]) continue;
    const double time = (cuts[i - 1] + cuts[i]) / 2;
    for (const double way : {-1.0, 1.0}) {
      std::array<double, 5> values{};
      for (double apart = way * ratio * (cuts[i] - cuts[i - 1]); double& value : values)
        read(std::clamp(time + (apart *= ratio), from, to), outputs.subspan(output, 1), {&value, 1});
      const auto order_at = [&](int k) {
        return std::log((values[k] - values[k + 1]) / (values[k + 1] - values[k + 2])) / std::log(ratio);
      };
      // A logarithm's order is zero, and a smooth function's negative. Rounding noise has no one order.
      const double order = order_at(2);
      const auto agrees = [&](int k) { return std::abs(order_at(k) - order) < least_order * (1 + order); };
      if (order > -least_order && agrees(0) && agrees(1) &&
          std::abs(values[0] - values[1]) > 0.01 * std::abs(values[0]))
        pieces.poles.push_back({output, time, std::copysign(1.0, values[0] - values[1]), order});
    }
  }
}

Sampler::Pieces Sampler::smooth_pieces(std::span<const Output> outputs, double from, double to) {
  constexpr int most_cuts = 100'000;
  Pieces pieces{{from, to}};
  std::vector<double>& cuts = pieces.cuts;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Output& output = outputs[i];
    if (!output.formula ||
        !(output.formula->expression.is_nonlinear() || output.formula->expression.switch_count() > 0))
      continue;
    Pieces own{{from}, std::move(pieces.poles)};
    int budget = most_cuts;
    split(output, from, to, budget, own.cuts);
    cuts.insert(cuts.end(), own.cuts.begin() + 1, own.cuts.end());
    own.cuts.push_back(to);
    if (output.formula->expression.is_nonlinear()) find_poles(outputs, i, from, to, own);
    pieces.poles = std::move(own.poles);
  }
  for (const Output& output : outputs)
    for (const Output& input : output.formula ? std::span<const Output>(output.formula->inputs) : std::span(&output, 1))
      if (input.kind == Output::Kind::node && input.probe.kind == Probe::Kind::orientation)
        cut_at_wrap(input, from, to, cuts);
  ranges::sort(cuts);
  return pieces;
}

/// The line through a piece's two Gauss points has its integral and its first moment, to fourth order.
void Sampler::trace(std::span<const Output> outputs, double from, double to, int pieces, const Tracer& tracer) {
  const double length = (to - from) / pieces;
  std::vector<double> first(outputs.size()), last(outputs.size());
  for (int piece = 0; piece < pieces && length > 0; ++piece) {
    read(from + (piece + 0.5 - std::numbers::inv_sqrt3 / 2) * length, outputs, first);
    read(from + (piece + 0.5 + std::numbers::inv_sqrt3 / 2) * length, outputs, last);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const double beyond = (last[i] - first[i]) * (std::numbers::sqrt3 - 1) / 2;
      first[i] -= beyond;
      last[i] += beyond;
    }
    tracer(length, first, last);
  }
}

PeakFinder::PeakFinder(Sampler& sampler, std::vector<Output> outputs, const std::vector<std::string>& names)
    : sampler_(sampler), outputs_(std::move(outputs)), values_(outputs_.size()) {
  for (const std::string& name : names) peaks_.push_back({name, INFINITY, 0, -INFINITY, 0});
}

void PeakFinder::recall(const std::vector<Peak>& peaks) {
  for (std::size_t i = 0; i < peaks_.size(); ++i) {
    std::string output = std::move(peaks_[i].output);
    peaks_[i] = peaks[i];
    peaks_[i].output = std::move(output);
  }
}

const std::vector<double>& PeakFinder::look(double time) {
  sampler_.read(time, outputs_, values_);
  for (std::size_t i = 0; i < values_.size(); ++i) count(i, values_[i], time, false);
  return values_;
}

void PeakFinder::count(std::size_t output, double value, double time, bool is_nominal) {
  Peak& peak = peaks_[output];
  if (!std::isfinite(value)) return;
  if (value < peak.min) std::tie(peak.min, peak.time_of_min, peak.is_min_nominal) = std::tuple(value, time, is_nominal);
  if (value > peak.max) std::tie(peak.max, peak.time_of_max, peak.is_max_nominal) = std::tuple(value, time, is_nominal);
}

void PeakFinder::count(const Sampler::Pole& pole) {
  Peak& peak = peaks_[pole.output];
  if (pole.sign < 0 && peak.min != -INFINITY) std::tie(peak.min, peak.time_of_min) = std::pair(-INFINITY, pole.time);
  if (pole.sign > 0 && peak.max != INFINITY) std::tie(peak.max, peak.time_of_max) = std::pair(INFINITY, pole.time);
}

void PeakFinder::search(double start, double end, int pieces) {
  constexpr double rounding = 1e-13, precision = 1e-7;  // of the peak, and of the spacing
  const double spacing = (end - start) / pieces;
  std::vector<std::vector<double>> samples;
  for (int piece = 0; piece <= pieces; ++piece)
    samples.push_back(look(piece == pieces ? end : start + piece * spacing));
  for (int piece = 1; piece < pieces && spacing > 0; ++piece) {
    const double middle = start + piece * spacing;
    for (std::size_t i = 0; i < peaks_.size(); ++i) {
      for (const double sign : {1.0, -1.0}) {
        const auto dip = dip_among(sign * samples[piece - 1][i], sign * samples[piece][i], sign * samples[piece + 1][i],
                                   piece == 1, piece + 1 == pieces);
        const double best = sign > 0 ? peaks_[i].min : -peaks_[i].max;
        if (!dip || dip->lowest >= best - rounding * std::abs(best)) continue;
        const auto value = [&](double time) { return sign * look(time)[i]; };
        const double guess = middle + dip->at * spacing;
        find_minimum(value, middle - spacing, guess, value(guess), std::min(end, middle + spacing),
                     precision * spacing);
      }
    }
  }
}

}  // namespace hooke
