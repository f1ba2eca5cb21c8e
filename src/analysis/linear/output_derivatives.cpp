// Motions and the anchors' forces are exact. The rest are central differences, each on the coordinates that it reads.

#include "analysis/linear/output_derivatives.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/statics/static_forces.hpp"
#include "solve/dynamics/outputs.hpp"

namespace hooke {
namespace {

/// The step of a central difference, in the scene's size; and the relative bend over it that counts as smooth.
constexpr double difference_step = 1e-6, smooth_bend = 1e-4;

std::vector<double> force_slopes(Dynamics& dynamics, const Evaluation& at, const Perturbation& perturbation) {
  dynamics.differentiator().load(at.context);
  for (const int i : dynamics.dofs().all())
    dynamics.differentiator().seed(i, perturbation.position[i], perturbation.velocity[i]);
  std::vector<double> slopes = dynamics.differentiator().directional(at.multipliers);
  dynamics.rows().add_forces(perturbation.multipliers.data(), slopes.data());
  return slopes;
}

/// The slope of `value` at zero. A step that straddles a kink nearby is shortened until it does not.
template <class Value>
OutputDerivative central_slope(Value value, double step) {
  const double middle = value(0);
  double first_slope = 0, first_bend = 0;
  for (int round = 0; round < 4; ++round, step /= 30) {
    const double above = value(step), below = value(-step);
    const double slope = (above - below) / (2 * step), bend = std::abs(above + below - 2 * middle) / (2 * step);
    if (bend <= smooth_bend * std::abs(slope) + tolerance::last_digit * std::abs(middle) / step) return {slope};
    if (round == 0) {
      first_slope = slope;
      first_bend = bend;
    } else if (round == 1 && (bend < 0.1 * first_bend || bend > 2 * first_bend)) {
      return {first_slope};  // curvature or rounding, neither of which keeps its size as the step falls
    }
  }
  return {first_bend + std::abs(first_slope), true};
}

OutputDerivative differenced(Dynamics& dynamics, const Evaluation& at, const SmallMotions& system, const Output& output,
                             const Perturbation& perturbation) {
  const Model& model = dynamics.model();
  const int count = dynamics.dofs().count();
  std::vector<int> touched;
  if (output.kind == Output::Kind::element) {
    model.batches[output.batch]->touched(output.element, touched);
  } else {
    touched.resize(count);
    std::iota(touched.begin(), touched.end(), 0);
  }
  double* values = dynamics.state.values.data();
  std::vector<double> at_rest;
  double speed = 0, heaviest = 0;
  for (const int i : touched) {
    at_rest.push_back(values[i]);
    speed =
        std::max(speed, (std::abs(perturbation.position[i]) + std::abs(perturbation.velocity[i]) / perturbation.rate) /
                            model.scale_of(i));
    heaviest = std::max(heaviest, system.gross[i]);
  }
  std::vector<double> forces(at.multipliers, at.multipliers + (output.needs_forces ? dynamics.state.rows.size() : 0));
  const Evaluation moved{at.context, output.needs_forces ? forces.data() : at.multipliers};
  for (std::size_t row = 0; row < forces.size(); ++row)
    speed = std::max(speed, std::abs(perturbation.multipliers[row]) / (heaviest > 0 ? heaviest : 1));
  if (speed == 0) return {};

  const auto value = [&](double step) {
    for (std::size_t place = 0; place < touched.size(); ++place) {
      const int i = touched[place];
      values[i] = at_rest[place] + step * perturbation.position[i];
      values[count + i] = step * perturbation.velocity[i];
    }
    for (std::size_t row = 0; row < forces.size(); ++row)
      forces[row] = at.multipliers[row] + step * perturbation.multipliers[row];
    if (output.probe.kind == Probe::Kind::contact_force) dynamics.forces().sum_contact_forces(moved);
    return OutputReader(dynamics, moved).read(output);
  };
  const OutputDerivative slope = central_slope(value, difference_step / speed);
  value(0);
  return slope;
}

/// An expression's slope, from those of its inputs.
OutputDerivative chained(Dynamics& dynamics, const Evaluation& at, const Output& output,
                         const std::vector<OutputDerivative>& slopes) {
  const Expression& expression = dynamics.expression_of(output);
  const std::vector<double> values = OutputReader(dynamics, at).read(output.formula->inputs);
  const auto slope_along = [&](double way) {
    // A hair from the equilibrium, so that a kink there is on one side.
    const double hair = expression.has_input_switches() ? way * 1e-100 : 0;
    std::vector<Dual> inputs;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double slope = (slopes[i].has_kink ? way : 1) * slopes[i].value;
      inputs.push_back({values[i] + hair * slope, {slope}});
    }
    return expression.evaluate(Dual(at.context.time), inputs.data()).slope[0];
  };
  const double ahead = slope_along(1), behind = slope_along(-1);
  return ahead == behind ? OutputDerivative{ahead}
                         : OutputDerivative{std::max(std::abs(ahead), std::abs(behind)), true};
}

}  // namespace

std::vector<OutputDerivative> output_derivatives(StaticSolution& equilibrium, const SmallMotions& system,
                                                 std::span<const Output> outputs, const Perturbation& perturbation) {
  const Evaluation at{static_context(equilibrium.dynamics), equilibrium.multipliers.data()};
  std::vector<double> forces;
  std::vector<OutputDerivative> slopes;
  for (const Output& output : outputs) {
    OutputDerivative& slope = slopes.emplace_back();
    const int i = output.probe.coordinate;
    if (output.kind == Output::Kind::expression) {
      slope = chained(equilibrium.dynamics, at, output,
                      output_derivatives(equilibrium, system, output.formula->inputs, perturbation));
      continue;
    }
    if (output.kind == Output::Kind::state) continue;
    if (output.kind != Output::Kind::node) {
      if (!output.needs_ledger()) slope = differenced(equilibrium.dynamics, at, system, output, perturbation);
      continue;
    }
    switch (output.probe.kind) {
      case Probe::Kind::position: slope.value = perturbation.position[i]; break;
      case Probe::Kind::velocity: slope.value = perturbation.velocity[i]; break;
      case Probe::Kind::acceleration: slope.value = perturbation.acceleration[i]; break;
      case Probe::Kind::net_force:
        if (forces.empty()) forces = force_slopes(equilibrium.dynamics, at, perturbation);
        slope.value = forces[i];
        break;
      case Probe::Kind::speed:
      case Probe::Kind::orientation:
      case Probe::Kind::spin:
      case Probe::Kind::contact_force:
        slope = differenced(equilibrium.dynamics, at, system, output, perturbation);
        break;
      default: break;
    }
  }
  return slopes;
}

}  // namespace hooke
