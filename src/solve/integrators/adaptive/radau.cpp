#include "solve/integrators/adaptive/radau.hpp"

#include <algorithm>

#include "base/ranges.hpp"
#include "math/lanes.hpp"
#include "model/rotations.hpp"
#include "numeric/radau_tableau.hpp"
#include "solve/dynamics/projection.hpp"

namespace hooke {
namespace {

/// An iteration that changes less than this share of what matters is stuck, or done.
constexpr double negligible = 1e-2;

/// While Newton's iteration contracts by this factor, the Jacobian and its factors are kept.
constexpr double quick_contraction = 1e-3;
/// The least error that the step's controller counts, as a share of what is allowed.
constexpr double least_error = 1e-2;
/// Roughly how many radians of an oscillation a step takes at the usual tolerance. The error estimate goes as h⁴.
constexpr double implicit_phase = 0.1, usual_tolerance = 1e-6;

using Stages = std::array<std::vector<double>, 3>;

void add(const std::vector<double>& first, const std::vector<double>& second, std::vector<double>& sum) {
  for_lanes(0, sum.size(), [&](auto at) { at.set(sum.data(), at(first.data()) + at(second.data())); });
}

/// Σ weights·stages, at one place of a loop.
template <class At>
Lanes mixed(const std::array<double, 3>& weights, const Stages& stages, At at) {
  return weights[0] * at(stages[0].data()) + weights[1] * at(stages[1].data()) + weights[2] * at(stages[2].data());
}

bool has_narrow_forces(const Model& model) {
  return ranges::any_of(model.formulas, [](const Formula& formula) {
    return formula.expression.can_hide_pulse() && (!formula.is_signal || !formula.probes.empty());
  });
}

}  // namespace

Radau::Radau(Dynamics& dynamics, ErrorScale& scale) : Scheme(dynamics, scale) {
  const std::size_t size = dynamics.state.values.size();
  for (auto* values : {&end, &stage_, &start_rates_, &change_}) values->resize(size);
  for (auto& rates : rates_) rates.resize(size);
  for (auto& coefficients : dense_) coefficients.resize(size);
}

void Radau::restart() {
  is_linearised_ = false;
  last_step_ = factored_step_ = 0;
}

void Radau::linearise() {
  linear_.take(dynamics_, {dynamics_.context_now(), start_forces_.data()});
  const auto [stiffness, damping] = linear_.greatest_rates();
  fastest_rate_ = std::max(std::sqrt(stiffness), damping);
  stiffness_ = stiffness;
  is_linearised_ = is_fresh_ = true;
  factored_step_ = 0;
}

void Radau::begin(bool /*is_corrected*/) {
  time_ = dynamics_.state.time;
  start_ = dynamics_.state.values;
  find_rates(time_, start_, start_rates_);
  start_forces_.assign(multipliers_, multipliers_ + dynamics_.state.rows.size());
  is_fresh_ = false;
  // The rows turn with the machine, and which of them are redundant may change.
  if (!is_linearised_ || contraction_ > quick_contraction || dynamics_.has_constraints()) linearise();
}

void Radau::predict(double step) {
  const std::size_t size = start_.size();
  for (int stage = 0; stage < 3; ++stage) {
    increments_[stage].assign(size + linear_.active.size(), 0);
    if (last_step_ == 0) continue;
    const double s = 1 + radau::nodes[stage] * step / last_step_;
    for_lanes(0, size, [&](auto at) {
      at.set(increments_[stage].data(), (s - 1) * at(dense_[0].data()) + (s * s - 1) * at(dense_[1].data()) +
                                            (s * s * s - 1) * at(dense_[2].data()));
    });
  }
}

bool Radau::find_residuals(double step) {
  const std::size_t size = start_.size(), total = size + linear_.active.size();
  const auto& from = radau::from_stages;
  for (int stage = 0; stage < 3; ++stage) {
    const double time = time_ + radau::nodes[stage] * step;
    add(start_, increments_[stage], stage_);
    forces_ = start_forces_;
    for (std::size_t i = size; i < total; ++i) forces_[linear_.active[i - size]] += increments_[stage][i];
    rates_[stage].resize(size);
    if (!find_rates(time, stage_, rates_[stage], forces_.data())) return false;
    for (const int row : linear_.active) rates_[stage].push_back(dynamics_.rows()[row].rate);
  }
  real_.resize(total);
  complex_.resize(total);
  const double real_rate = radau::real_eigenvalue / step;
  const double along = radau::complex_eigenvalue.real() / step, across = radau::complex_eigenvalue.imag() / step;
  const auto set = [&](auto at, Lanes real, Lanes first, Lanes second) {
    at.set(real_.data(), real);
    complex_[at.index] = {first[0], second[0]};
    complex_[at.of_lane(1)] = {first[1], second[1]};
  };
  for_lanes(0, size, [&](auto at) {
    const Lanes first = mixed(from[1], increments_, at), second = mixed(from[2], increments_, at);
    set(at, mixed(from[0], rates_, at) - real_rate * mixed(from[0], increments_, at),
        mixed(from[1], rates_, at) - (along * first - across * second),
        mixed(from[2], rates_, at) - (along * second + across * first));
  });
  for_lanes(size, total, [&](auto at) {
    set(at, mixed(from[0], rates_, at), mixed(from[1], rates_, at), mixed(from[2], rates_, at));
  });
  return true;
}

void Radau::apply_changes() {
  const auto apply = [&](auto at) {
    const std::complex<double> low = complex_[at.index], high = complex_[at.of_lane(1)];
    const Lanes real = at(real_.data()), first = {low.real(), high.real()}, second = {low.imag(), high.imag()};
    const auto change_stage = [&](int stage) {
      const auto& to = radau::to_stages[stage];
      const Lanes change = to[0] * real + to[1] * first + to[2] * second;
      at.set(increments_[stage].data(), at(increments_[stage].data()) + change);
      return magnitude(change);
    };
    return (change_stage(0) + change_stage(1) + change_stage(2)) * (1.0 / 3);
  };
  for_lanes(0, change_.size(), [&](auto at) { at.set(change_.data(), apply(at)); });
  for_lanes(change_.size(), real_.size(), apply);
}

int Radau::solve_stages(double step) {
  constexpr double enough = 0.01;
  const bool can_reuse = std::abs(step - factored_step_) <= tolerance::same_time * step;
  factored_step_ = can_reuse || (real_matrix_.factor(linear_, radau::real_eigenvalue / step) &&
                                 complex_matrix_.factor(linear_, radau::complex_eigenvalue / step))
                       ? step
                       : 0;
  if (factored_step_ == 0) return 0;
  predict(step);
  const auto& formulas = dynamics_.model().formulas;
  const bool has_laws = ranges::any_of(formulas, [](const Formula& formula) { return !formula.is_signal; });
  double last_change = 0;
  for (int iteration = 1; iteration <= most_iterations; ++iteration) {
    if (!find_residuals(step)) return 0;
    const double residual = iteration > 1 ? step * scale_.measure(real_.data(), false) : 0;
    const double progress = iteration > 1 ? step * measure_difference(real_, last_residuals_, change_) : 0;
    last_residuals_ = real_;
    real_matrix_.solve(real_);
    complex_matrix_.solve(complex_);
    apply_changes();
    add(start_, increments_[2], end);
    if (iteration <= 2)
      scale_.prepare(end, step, implicit_phase,
                     std::max(1.0, std::sqrt(std::sqrt(usual_tolerance / scale_.tolerance()))));
    // A motor's work goes by its multiplier, which converges after the motion.
    const double change = scale_.measure(change_.data(), !linear_.active.empty());
    if (!std::isfinite(change)) return 0;
    if (iteration > 1) {
      // Where a law's slope is all but infinite, the changes are tiny because the iteration is stuck, not done.
      if ((has_laws || change > 0.5 * last_change) && residual > 10 * (1 + step * step * stiffness_) &&
          progress < negligible * residual)
        return 0;
      // Below this the changes are rounding, and their ratio means nothing.
      contraction_ = change < negligible * enough ? 0 : change / last_change;
      if (contraction_ < 1 && contraction_ / (1 - contraction_) * change < enough) return iteration;
      if (iteration > 2 && change < 0.1) return iteration;
      if (iteration > 2 &&
          (contraction_ >= 1 ||
           std::pow(contraction_, most_iterations - iteration + 1) / (1 - contraction_) * change > enough))
        return 0;
    }
    last_change = change;
  }
  return 0;
}

bool Radau::factor_at_end(double step) {
  end_linear_.take(dynamics_, dynamics_.evaluate(time_ + step, end.data(), ActiveSet::frozen, forces_.data()));
  return end_linear_.active == linear_.active && end_matrix_.factor(end_linear_, radau::real_eigenvalue / step);
}

double Radau::estimate_error(double step) {
  const std::size_t size = start_.size();
  const auto filter = [&](const std::vector<double>& rates, NewtonMatrix<double>& matrix) {
    for_lanes(0, size, [&, rate = 1 / step](auto at) {
      at.set(real_.data(), at(rates.data()) + rate * mixed(radau::error_weights, increments_, at));
    });
    std::fill(real_.begin() + std::ssize(start_), real_.end(), 0.0);
    matrix.solve(real_);
    return scale_.measure(real_.data());
  };
  const double error = filter(start_rates_, real_matrix_);
  // The filter assumes that what is stiff at the start stays so. A step that leaves a narrow pulse would hide the rest
  // of that pulse in it, so the Jacobian at the end must agree.
  if (error <= 1 && step * fastest_rate_ > 1 && has_narrow_forces(dynamics_.model()) && factor_at_end(step))
    return std::max(error, filter(start_rates_, end_matrix_));
  constexpr double clock_resolution = 1e-12;
  if (error <= 1 || step > clock_resolution * time_) return error;
  // Filtered once more, the estimate lets a transient be stepped over. That would swallow a bounce or a topple, so it
  // is kept for those too fast for the clock.
  for (std::size_t i = 0; i < size; ++i) stage_[i] = start_[i] + real_[i];
  return find_rates(time_, stage_, change_, start_forces_.data()) ? filter(change_, real_matrix_) : error;
}

Scheme::Estimate Radau::take(double step, bool is_forced) {
  int iterations = solve_stages(step);
  if (iterations == 0 && !is_fresh_) {
    find_rates(time_, start_, start_rates_);
    linearise();
    iterations = solve_stages(step);
  }
  if (iterations == 0) return {INFINITY, 0.3};
  const double error = is_forced ? std::min(0.5, estimate_error(step)) : estimate_error(step);
  double factor = 0.9 * (2 * most_iterations + 1) / (2 * most_iterations + iterations) * std::pow(error, -0.25);
  if (error > 1) return {error, std::max(0.1, factor)};
  // Gustafsson's controller looks at the trend of the errors too.
  if (last_step_ > 0)
    factor *= std::min(1.0, step / last_step_ * std::pow(last_error_ / std::max(error, least_error), 0.25));
  factor = std::clamp(factor, 0.2, 8.0);
  if (factor >= 0.98 && factor < 1.2 && contraction_ <= quick_contraction) factor = 1;  // to keep the factors
  for (int power = 0; power < 3; ++power) {
    const std::array weights = {radau::dense[0][power], radau::dense[1][power], radau::dense[2][power]};
    for_lanes(0, start_.size(), [&](auto at) { at.set(dense_[power].data(), mixed(weights, increments_, at)); });
  }
  dynamics_.context_at(time_ + step, end.data());
  last_step_ = step;
  last_error_ = std::max(error, least_error);
  return {error, factor};
}

void Radau::interpolate(double share, std::vector<double>& values) {
  values.resize(start_.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = start_[i] + share * (dense_[0][i] + share * (dense_[1][i] + share * dense_[2][i]));
  if (share > 0 && share < 1 && factored_step_ * fastest_rate_ > 3) relax_stiff(share, values);
}

/// Between its nodes the cubic leaves a curved path by about the tolerance, which in a stiff link is a great force.
/// Filtering the defect f(y) − y′ through the Newton matrix takes that strain out, and moves all else by less.
void Radau::relax_stiff(double share, std::vector<double>& values) {
  constexpr int most_rounds = 4;
  const std::size_t size = values.size();
  // The start is exact, though it has a defect.
  const double weight = std::min(1.0, 1e4 * share), rate = radau::real_eigenvalue / factored_step_;
  std::vector<double> moved(size);
  for (int round = 0; round < most_rounds; ++round) {
    real_.assign(size + linear_.active.size(), 0);
    if (!dynamics_.derivative(
            dynamics_.evaluate(time_ + share * factored_step_, values.data(), ActiveSet::frozen, start_forces_.data()),
            real_.data()))
      return;
    for (std::size_t i = 0; i < size; ++i)
      real_[i] -=
          (dense_[0][i] + share * (2 * dense_[1][i] + 3 * share * dense_[2][i])) / factored_step_ + rate * moved[i];
    if (round > 0 && scale_.measure(real_.data(), false) < rate) return;
    real_matrix_.solve(real_);
    for (const int coordinate : linear_.free) {
      for (const int i : {coordinate, linear_.size() + coordinate}) {
        values[i] += weight * real_[i];
        moved[i] += weight * real_[i];
      }
    }
    if (weight < 1) return;
  }
}

void Radau::correct() {
  // In the Newton matrix's metric, the correction goes where it strains nothing stiff.
  State& state = dynamics_.state;
  const int count = dynamics_.dofs().count();
  for (int round = 0; round < 8 && factored_step_ > 0; ++round) {
    const bool is_position = round % 2 == 0;
    const EvalContext<double> context = dynamics_.context_now();
    dynamics_.constraints().update(context);
    real_.assign(start_.size(), 0);
    bool is_needed = false;
    for (const int row : linear_.active) {
      real_.push_back(is_position ? dynamics_.rows()[row].gap : dynamics_.rows()[row].rate);
      is_needed |= std::abs(dynamics_.rows()[row].gap) > gap_noise(dynamics_.rows(), context, row) ||
                   std::abs(dynamics_.rows()[row].rate) > negligible * rate_noise(dynamics_.rows(), context, row);
    }
    if (!is_needed) return;
    real_matrix_.solve(real_);
    for (const int i : linear_.free)
      is_position ? displace(dynamics_.dofs(), i, &real_[count], 1, state.values.data())
                  : void(state.values[count + i] += real_[count + i]);
  }
  project_onto_active(dynamics_, state.time, state.values.data());
}

double Radau::relative_cost() const {
  const double fill = real_matrix_.fill(), size = static_cast<double>(linear_.free.size() + linear_.active.size()) + 1;
  // Each explicit stage solves for the multipliers.
  const double multipliers = linear_.active.empty() ? 0 : 3 * fill + fill * fill / (8 * size);
  const double evaluation = static_cast<double>(linear_.term_count) + 10 * size + multipliers;
  return 1 + (20 * fill + fill * fill / size) / (12 * evaluation);
}

}  // namespace hooke
