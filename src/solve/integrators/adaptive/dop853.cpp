#include "solve/integrators/adaptive/dop853.hpp"

#include <algorithm>
#include <utility>

#include "base/ranges.hpp"
#include "math/lanes.hpp"
#include "numeric/dop853_tableau.hpp"
#include "solve/dynamics/projection.hpp"

namespace hooke {
namespace {

/// Roughly how many radians of an oscillation a step takes at the usual tolerance.
constexpr double explicit_phase = 1;

constexpr std::array error_weights = {dop853::third_order_error, dop853::fifth_order_error};

/// Of the last two stages' values and rates; of the rates at the two ends; and the cubic's terms in the dense output.
enum Difference : std::uint8_t { last_values, last_rates, end_rates, first_bend, second_bend };
constexpr auto differences = [] {
  std::array<TiledStages::Weights, 5> rows{};
  for (int stage = 0; stage < 12; ++stage) {
    rows[last_values][stage] = dop853::weights[12][stage] - dop853::weights[11][stage];
    rows[first_bend][stage] = (stage == 0 ? 1 : 0) - dop853::weights[12][stage];
    rows[second_bend][stage] = 2 * dop853::weights[12][stage] - (stage == 0 ? 1 : 0);
  }
  rows[last_rates][11] = rows[end_rates][0] = rows[second_bend][12] = -1;
  rows[last_rates][12] = rows[end_rates][12] = 1;
  return rows;
}();

/// The stages that a row of weights uses.
template <const auto& Weights, int Row>
constexpr auto used_stages() {
  constexpr auto is_used = [](double weight) { return weight != 0; };
  std::array<int, ranges::count_if(Weights[Row], is_used)> stages{};
  for (int stage = 0, count = 0; count < std::ssize(stages); ++stage)
    if (is_used(Weights[Row][stage])) stages[count++] = stage;
  return stages;
}

Scheme::Estimate estimate_from(double error) {
  return {error, std::clamp(0.85 / std::sqrt(std::sqrt(std::sqrt(error))), 0.2, 6.0)};
}

}  // namespace

Dop853::Dop853(Dynamics& dynamics, ErrorScale& scale, int threads)
    : Scheme(dynamics, scale), threads_(threads), tiled_(TiledStages::create(dynamics, threads)) {
  const std::size_t size = dynamics.state.values.size();
  for (auto& rates : rates_) rates = ZeroArray(size);
  for (ZeroArray* values : {&start_, &stage_, &error_, &third_error_}) *values = ZeroArray(size);
  end.resize(size);
}

template <const auto& Weights, int Row, bool IsIncrement>
void Dop853::combine(std::span<double> values) const {
  if (tiled_) [[unlikely]]
    return tiled_->combine({{Weights[Row], IsIncrement, values}}, step_);
  static constexpr auto stages = used_stages<Weights, Row>();
  [&]<std::size_t... Terms>(std::index_sequence<Terms...>) {
    const std::array rates = {rates_[stages[Terms]].data()...};
    const std::array factors = {step_ * Weights[Row][stages[Terms]]...};
    const double* start = start_.data();
    double* result = values.data();
    for_widest_lanes(0, values.size(), [=](auto at) {
      // The increment is summed first, as the start may be far larger.
      const auto sum = (... + (factors[Terms] * at(rates[Terms])));
      at.set(result, IsIncrement ? sum : at(start) + sum);
    });
  }
  (std::make_index_sequence<stages.size()>());
}

template <int First, int Last>
bool Dop853::find_stages() {
  combine<dop853::weights, First, false>(stage_);
  if (!find_rates(time_ + dop853::nodes[First] * step_, stage_, rates_[First])) return false;
  if constexpr (First + 1 < Last) return find_stages<First + 1, Last>();
  return true;
}

void Dop853::begin(bool is_corrected) {
  time_ = dynamics_.state.time;
  ranges::copy(dynamics_.state.values, start_.begin());
  if (tiled_) tiled_->begin();
  if (has_next_rate_ && !is_corrected)
    tiled_ ? tiled_->swap(0, 12) : std::swap(rates_[0], rates_[12]);
  else
    tiled_ ? tiled_->evaluate(0, 1, 0) : void(find_rates(time_, start_, rates_[0]));
  has_next_rate_ = false;
}

/// The last two stages are at the same time, so their difference shows it.
void Dop853::find_fastest_rate() {
  if (!tiled_) {
    const double apart = measure_difference(end, stage_, error_);
    fastest_rate_ = apart > 0 ? measure_difference(rates_[12], rates_[11], error_) / apart : 0;
  } else if (constexpr int interval = 8; tiled_steps_++ % interval == 0) {
    // That of plain springs changes slowly, and it takes a quarter of a step's time.
    tiled_->combine({{differences[last_values], true, third_error_}, {differences[last_rates], true, error_}}, step_);
    const double apart = scale_.measure(third_error_.data(), false);
    fastest_rate_ = apart > 0 ? scale_.measure(error_.data(), false) / (step_ * apart) : 0;
  }
}

Scheme::Estimate Dop853::attempt(double step) {
  constexpr Estimate failed{INFINITY, 0.2};
  step_ = step;
  has_dense_ = has_next_rate_ = false;
  if (tiled_) {
    // With the step's last stage, in as few passes over memory as can be.
    tiled_->evaluate(1, 13, step);
    tiled_->combine(
        {{dop853::weights[12], false, end}, {error_weights[0], true, third_error_}, {error_weights[1], true, error_}},
        step);
  } else {
    if (!find_stages<1, 12>()) return failed;
    combine<dop853::weights, 12, false>(end);
    combine<error_weights, 0, true>(third_error_);
    combine<error_weights, 1, true>(error_);
  }
  scale_.prepare(end, step, explicit_phase);
  const double third = scale_.greatest_share(third_error_.data(), true), fifth = scale_.measure(error_.data());
  // The squares would underflow in the far tail of a pulse.
  const double ratio = fifth > 0 ? 1 / std::sqrt(1 + (0.1 * third / fifth) * (0.1 * third / fifth)) : 0;
  // Extrapolating to order 8 trusts the force to be mild within the step, which a contact's is not.
  const double error = fifth * (dynamics_.state.compliant.empty() ? ratio : std::max(ratio, 0.2));
  if (!std::isfinite(error)) return failed;
  if (error > 1) return estimate_from(error);
  if (!tiled_ && !find_rates(time_ + step, end, rates_[12])) return failed;
  has_next_rate_ = true;

  find_fastest_rate();
  // Nor does it hold near the limit of stability, where the interpolant magnifies a fast mode a hundredfold and more.
  constexpr double nearly_unstable = 5;
  return estimate_from(step * fastest_rate_ > nearly_unstable ? fifth : error);
}

double Dop853::bend() {
  combine<differences, end_rates, true>(error_);
  std::fill_n(error_.begin(), dynamics_.dofs().count(), 0.0);
  return scale_.tolerance() * scale_.measure(error_.data(), false);
}

void Dop853::interpolate(double share, std::vector<double>& values) {
  const std::size_t size = start_.size();
  if (!has_dense_) {
    for (auto& coefficients : dense_) coefficients.resize(size);
    if (tiled_) tiled_->evaluate(13, 16, step_);
    const bool is_defined = tiled_ || find_stages<13, 16>();
    for (std::size_t i = 0; i < size; ++i) dense_[0][i] = end[i] - start_[i];
    combine<differences, first_bend, true>(dense_[1]);
    combine<differences, second_bend, true>(dense_[2]);
    combine<dop853::dense, 0, true>(dense_[3]);
    combine<dop853::dense, 1, true>(dense_[4]);
    combine<dop853::dense, 2, true>(dense_[5]);
    combine<dop853::dense, 3, true>(dense_[6]);
    for (int row = 3; row < 7 && !is_defined; ++row) dense_[row].assign(size, 0);
    has_dense_ = true;
  }
  values.resize(size);
  const double s = share, r = 1 - share;
  for_lanes(0, size, [&](auto at) {
    const auto term = [&](int power) { return at(dense_[power].data()); };
    const Lanes high = term(3) + s * (term(4) + r * (term(5) + s * term(6)));
    at.set(values.data(), at(start_.data()) + s * (term(0) + r * (term(1) + s * (term(2) + r * high))));
  });
}

void Dop853::correct() { project_onto_active(dynamics_, dynamics_.state.time, dynamics_.state.values.data()); }

}  // namespace hooke
