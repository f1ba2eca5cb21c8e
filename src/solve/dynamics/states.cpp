#include "solve/dynamics/states.hpp"

#include <algorithm>
#include <cmath>

#include "base/tolerances.hpp"
#include "numeric/dense_solver.hpp"

namespace hooke {

Columns state_slopes(const Model& model, const EvalContext<double>& context) {
  Columns slopes(model.states.size(), std::vector<double>(model.states.size()));
  for (std::size_t row = 0; row < slopes.size(); ++row)
    if (const Formula* rate = model.states[row].rate.formula())
      for (const Probe& probe : rate->probes)
        if (probe.kind == Probe::Kind::state)
          slopes[probe.coordinate][row] += finite_or_zero(rate->slope_in(probe, context));
  return slopes;
}

void solve_states(const Model& model, const EvalContext<double>& context, double* states, const double* base,
                  std::span<const double> times) {
  constexpr int most_iterations = 30;
  const int count = static_cast<int>(model.states.size());
  GeneralSolver<double> solver;
  std::vector<double> change(count);
  for (int iteration = 0; iteration < most_iterations && count > 0; ++iteration) {
    for (int i = 0; i < count; ++i) change[i] = base[i] + times[i] * model.states[i].rate(context) - states[i];
    const Columns slopes = state_slopes(model, context);
    const bool is_explicit = ranges::all_of(slopes, [](const std::vector<double>& column) {
      return ranges::all_of(column, [](double slope) { return slope == 0; });
    });
    const auto entry = [&](int row, int column) { return (row == column ? 1 : 0) - times[row] * slopes[column][row]; };
    if (!is_explicit && factor_dense(solver, count, entry)) solver.solve(change);
    bool is_done = true;
    for (int i = 0; i < count; ++i) {
      states[i] += change[i];
      is_done &= !(std::abs(change[i]) > tolerance::exact_solve * (std::abs(states[i]) + std::abs(base[i])));
    }
    if (is_done) return;
  }
}

double rate_noise(const Dynamics& dynamics, const EvalContext<double>& context, int slot) {
  const Formula* rate = dynamics.model().states[slot].rate.formula();
  if (rate == nullptr) return 0;
  double noise = 0;
  for (const Probe& probe : rate->probes) {
    const double size = std::abs(probe.read(context));
    const LoadScales& loads = dynamics.loads();
    noise +=
        std::abs(finite_or_zero(rate->slope_in(probe, context))) *
        (probe.follows_forces() ? tolerance::exact_solve * (size + loads.typical_force + loads.typical_acceleration)
         : probe.kind == Probe::Kind::state ? tolerance::few_roundings * size
                                            : tolerance::few_roundings * (size + dynamics.model().size));
  }
  return noise;
}

void StateCoupling::take(Dynamics& dynamics, const EvalContext<double>& context) {
  const Model& model = dynamics.model();
  const int count = static_cast<int>(model.states.size());
  Differentiator& differentiator = dynamics.differentiator();
  by_states.assign(count, {});
  forces.clear();
  by_motion.clear();
  for (int slot = 0; slot < count; ++slot) {
    const EvalContext<Dual>& seeded = differentiator.load(context);
    differentiator.seed_internal(slot, 1);
    for (const StateVariable& state : model.states)
      by_states[slot].push_back(finite_or_zero(state.rate(seeded).slope[0]));
    forces.push_back(differentiator.directional(nullptr));
  }
  if (model.state_inputs.empty()) return;
  const EvalContext<Dual>& seeded = differentiator.load(context);
  for (const int i : model.state_inputs) {
    for (int slot = 0; slot < count; ++slot) {
      const auto slope = [&](double position, double velocity) {
        differentiator.seed(i, position, velocity);
        return -finite_or_zero(model.states[slot].rate(seeded).slope[0]);
      };
      if (const JacobianEntry entry{slot, i, slope(1, 0), slope(0, 1)}; entry.stiffness != 0 || entry.damping != 0)
        by_motion.push_back(entry);
    }
    differentiator.seed(i, 0, 0);
  }
}

/// A state that integrates a velocity and gives a force is a stiffness, and one that integrates a position is of third
/// order.
double StateCoupling::fastest_rate(const Model& model, const double* mass) const {
  if (by_states.empty()) return 0;
  double fastest = 0, square = 0, cube = 0;
  for (const std::complex<double> root : general_eigenpairs(by_states).values)
    fastest = std::max(fastest, std::abs(root));
  std::vector<double> pushes(forces.size());
  for (std::size_t slot = 0; slot < forces.size(); ++slot)
    for (const int i : model.dofs.all())
      if (model.is_free[i] != 0) pushes[slot] += std::abs(forces[slot][i]) / std::sqrt(mass[i]);
  for (const auto& [slot, i, stiffness, damping] : by_motion) {
    if (model.is_free[i] == 0) continue;
    square += pushes[slot] * std::abs(damping) / std::sqrt(mass[i]);
    cube += pushes[slot] * std::abs(stiffness) / std::sqrt(mass[i]);
  }
  return std::max({fastest, std::sqrt(square), std::cbrt(cube)});
}

}  // namespace hooke
