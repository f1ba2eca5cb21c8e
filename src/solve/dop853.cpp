#include "solve/dop853.hpp"

#include <algorithm>

#include "numeric/dop853_tableau.hpp"
#include "solve/projection.hpp"

namespace hooke {

Dop853::Dop853(Dynamics& dynamics, ErrorScale& scale) : Scheme(dynamics, scale) {
  const std::size_t size = dynamics.state.values.size();
  for (auto& rates : rates_) rates.resize(size);
  for (auto* values : {&end, &stage_, &error_}) values->resize(size);
}

void Dop853::combine(const double* weights, int count, double factor, const double* base,
                     std::vector<double>& values) const {
  std::array<const double*, 16> rates{};
  std::array<double, 16> used{};
  int terms = 0;
  for (int stage = 0; stage < count; ++stage) {
    if (weights[stage] == 0) continue;
    rates[terms] = rates_[stage].data();
    used[terms++] = factor * weights[stage];
  }
  // Blocks of four keep the sums in registers. The increment is summed first, as the base may be far larger.
  const std::size_t size = values.size();
  std::size_t i = 0;
  for (; i + 4 <= size; i += 4) {
    std::array<double, 4> sum{};
    for (int term = 0; term < terms; ++term)
      for (std::size_t lane = 0; lane < 4; ++lane) sum[lane] += used[term] * rates[term][i + lane];
    for (std::size_t lane = 0; lane < 4; ++lane)
      values[i + lane] = base != nullptr ? base[i + lane] + sum[lane] : sum[lane];
  }
  for (; i < size; ++i) {
    double sum = 0;
    for (int term = 0; term < terms; ++term) sum += used[term] * rates[term][i];
    values[i] = base != nullptr ? base[i] + sum : sum;
  }
}

bool Dop853::find_stage(int stage, std::vector<double>& values) {
  combine(dop853::weights[stage].data(), stage, step_, start_.data(), values);
  return find_rates(time_ + dop853::nodes[stage] * step_, values, rates_[stage]);
}

void Dop853::begin(bool is_corrected) {
  time_ = dynamics_.state.time;
  start_ = dynamics_.state.values;
  if (has_next_rate_ && !is_corrected)
    rates_[0].swap(rates_[12]);
  else
    find_rates(time_, start_, rates_[0]);
  has_next_rate_ = false;
}

Scheme::Verdict Dop853::attempt(double step) {
  constexpr Verdict failed{INFINITY, 0.2};
  step_ = step;
  has_dense_ = has_next_rate_ = false;
  for (int stage = 1; stage < 12; ++stage)
    if (!find_stage(stage, stage_)) return failed;
  combine(dop853::weights[12].data(), 12, step, start_.data(), end);
  scale_.prepare(end, step);
  combine(dop853::third_order_error.data(), 12, step, nullptr, error_);
  const double third = scale_.measure(error_.data());
  combine(dop853::fifth_order_error.data(), 12, step, nullptr, error_);
  const double fifth = scale_.measure(error_.data());
  // The squares would underflow in the far tail of a pulse.
  const double ratio = fifth > 0 ? fifth / std::hypot(fifth, 0.1 * third) : 0;
  // Extrapolating to order 8 trusts the force to be mild within the step, which a contact's is not.
  const double error = fifth * (dynamics_.state.compliant.empty() ? ratio : std::max(ratio, 0.2));
  if (!std::isfinite(error)) return failed;
  const double factor = std::clamp(0.85 * std::pow(error, -1.0 / 8), 0.2, 6.0);
  if (error > 1) return {error, factor};
  if (!find_rates(time_ + step, end, rates_[12])) return failed;
  has_next_rate_ = true;

  // The last two stages are at the same time, so their difference shows the fastest rate.
  for (std::size_t i = 0; i < end.size(); ++i) error_[i] = end[i] - stage_[i];
  const double apart = scale_.measure(error_.data(), false);
  for (std::size_t i = 0; i < end.size(); ++i) error_[i] = rates_[12][i] - rates_[11][i];
  fastest_rate_ = apart > 0 ? scale_.measure(error_.data(), false) / apart : 0;
  return {error, factor};
}

void Dop853::interpolate(double share, std::vector<double>& values) {
  const std::size_t size = start_.size();
  if (!has_dense_) {
    for (auto& coefficients : dense_) coefficients.resize(size);
    bool is_defined = true;
    for (int stage = 13; stage < 16; ++stage) is_defined &= find_stage(stage, stage_);
    for (std::size_t i = 0; i < size; ++i) {
      dense_[0][i] = end[i] - start_[i];
      dense_[1][i] = step_ * rates_[0][i] - dense_[0][i];
      dense_[2][i] = 2 * dense_[0][i] - step_ * (rates_[12][i] + rates_[0][i]);
    }
    for (int row = 0; row < 4; ++row)
      combine(dop853::dense[row].data(), is_defined ? 16 : 0, step_, nullptr, dense_[3 + row]);
    has_dense_ = true;
  }
  values.resize(size);
  const double s = share, r = 1 - share;
  for (std::size_t i = 0; i < size; ++i)
    values[i] =
        start_[i] + s * (dense_[0][i] +
                         r * (dense_[1][i] +
                              s * (dense_[2][i] +
                                   r * (dense_[3][i] + s * (dense_[4][i] + r * (dense_[5][i] + s * dense_[6][i]))))));
}

void Dop853::correct() { hold(dynamics_, dynamics_.state.time, dynamics_.state.values.data()); }

}  // namespace hooke
