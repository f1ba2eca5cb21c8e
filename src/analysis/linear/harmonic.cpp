// The response to a parameter u that goes as e^(s·t), with s = iω:
//
//     (s²·M + s·C + K)·x − Gᵀ·λ = ∂f/∂u          G·x = −∂g/∂u
//
// where x includes the anchors that u moves. The slopes by u are differences between two compilations of the scene.
// Each of the scene's states is a further input, whose amplitude then follows from s·z = r.

#include "analysis/linear/harmonic.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "analysis/linear/output_derivatives.hpp"
#include "analysis/linear/state_loop.hpp"
#include "analysis/statics/static_forces.hpp"
#include "base/format.hpp"
#include "base/ranges.hpp"
#include "numeric/dense_solver.hpp"
#include "numeric/inner_product.hpp"
#include "solve/dynamics/outputs.hpp"

namespace hooke {
namespace {

/// The input's relative step in a central difference, and the least change of force, per load, that it resolves.
constexpr double input_step = 1e-5, least_effect = 1e-8;

using Complex = std::complex<double>;

using Effects = HarmonicResponse::Effects;

Effects effects_now(StaticSolution& equilibrium, std::span<const Output> outputs) {
  Dynamics& dynamics = equilibrium.dynamics;
  const std::vector<double> values = equilibrium.state.values;
  const EvalContext<double> context = static_context(dynamics);
  ranges::copy(values, equilibrium.state.values.begin());
  static_forces(dynamics, {context, equilibrium.multipliers.data()});
  Effects effects{{context.force, context.force + dynamics.dofs().count()}, {}, {}, {}, {}};
  for (const Constraint& row : dynamics.rows().rows) {
    effects.gap.push_back(row.gap);
    effects.rate.push_back(row.rate);
  }
  for (const Drive& drive : dynamics.model().drives) effects.drive.push_back(drive.signal(context));
  OutputReader reader(dynamics, {context, equilibrium.multipliers.data()});
  for (const Output& output : outputs) effects.output.push_back(output.needs_ledger() ? 0 : reader.read(output));
  return effects;
}

/// The slopes by something that has `value`, and that `set` changes.
Effects effect_slopes(StaticSolution& equilibrium, const std::function<void(double)>& set, double value,
                      std::span<const Output> outputs) {
  const auto effects_at = [&](double changed) {
    const std::vector<double> values = equilibrium.state.values;
    set(changed);
    std::copy_n(values.begin(), 2 * equilibrium.dynamics.dofs().count(), equilibrium.state.values.begin());
    return effects_now(equilibrium, outputs);
  };
  const auto difference = [&](double step) {
    // At the end of its range, a parameter can go only one way.
    double span = 0;
    const auto beside = [&](double way) {
      try {
        Effects effects = effects_at(value + way * step);
        span += std::abs((value + way * step) - value);
        return effects;
      } catch (const InputError&) {
        if (way < 0 && span == 0) throw;
        return effects_at(value);
      }
    };
    Effects above = beside(1), below = beside(-1);
    for (std::size_t part = 0; part < above.parts().size(); ++part)
      for (std::size_t i = 0; i < above.parts()[part]->size(); ++i)
        (*above.parts()[part])[i] = ((*above.parts()[part])[i] - (*below.parts()[part])[i]) / span;
    effects_at(value);
    return above;
  };
  const double load = largest(gross_forces(equilibrium.dynamics, equilibrium.evaluate().context));
  const double least = std::min(1.0, equilibrium.dynamics.model().size);
  const bool is_zero = std::abs(value) < tolerance::exact_solve * least;
  const double step = input_step * (is_zero ? least : std::abs(value));
  const Effects slopes = difference(step);
  // A slight force is lost in the rounding of the loads that it is added to.
  const bool is_lost = step * largest(slopes.force) < least_effect * load && largest(slopes.drive) == 0;
  return is_lost ? difference(step * (is_zero ? 1e3 : 1e2)) : slopes;
}

bool is_idle(Effects& effects) {
  return ranges::all_of(effects.parts(), [](const auto* part) { return largest(*part) == 0; });
}

Effects input_slopes(StaticSolution& equilibrium, ModelSource& source, const std::string& input, double value,
                     std::span<const Output> outputs) {
  const auto set = [&](double changed) { equilibrium.dynamics.set_model(source.recompile({{input, changed}})); };
  Effects slopes = effect_slopes(equilibrium, set, value, outputs);
  if (is_idle(slopes))
    throw InputError(Diagnostic{
        equilibrium.dynamics.model().file, 0, "", "",
        formatted("the parameter '{0}' moves nothing at the equilibrium, at t = 0. Use it by itself in a force or in "
                  "an anchor's motion, as in \"displacement\": [\"{0}\"]; the sinusoid is supplied.",
                  input)});
  return slopes;
}

std::vector<Output> with_rates(std::span<const Output> outputs, const Model& model) {
  std::vector<Output> all = rate_outputs(model);
  all.insert(all.begin(), outputs.begin(), outputs.end());
  return all;
}

/// The real part of `factor` times the answer.
Perturbation perturbation_of(const std::vector<Complex>& answer, int coordinates, double rate, Complex factor) {
  Perturbation perturbation{{}, {}, {}, {}, rate > 0 ? rate : 1};
  for (int i = 0; i < std::ssize(answer); ++i) {
    const Complex value = factor * answer[i];
    (i < coordinates ? perturbation.position : perturbation.multipliers).push_back(value.real());
    if (i >= coordinates) continue;
    perturbation.velocity.push_back(-rate * value.imag());
    perturbation.acceleration.push_back(-rate * rate * value.real());
  }
  return perturbation;
}

}  // namespace

HarmonicResponse::HarmonicResponse(StaticSolution& equilibrium, ModelSource& source, const std::string& input,
                                   double value, std::span<const Output> outputs, std::vector<std::string> names)
    : outputs_(with_rates(outputs, equilibrium.dynamics.model())),
      input_(input_slopes(equilibrium, source, input, value, outputs_)),
      system(equilibrium),
      equilibrium_(equilibrium),
      names_(std::move(names)),
      has_kink_(outputs_.size()) {
  for (int slot = 0; slot < std::ssize(system.model.states); ++slot) {
    const auto state = [&]() -> double& { return system.model.dofs.internals(equilibrium.state.values)[slot]; };
    Effects slopes = effect_slopes(
        equilibrium, [&](double changed) { state() = changed; }, state(), outputs_);
    if (!is_idle(slopes)) states_.emplace_back(slot, std::move(slopes));
  }
}

Complex HarmonicResponse::integrating(Complex s, Label owner) const {
  if (s == 0.0)
    throw InputError(system.model.about(
        owner, "", "at 0 Hz a steady speed or acceleration moves it without end. Give frequencies above zero."));
  return s;
}

void HarmonicResponse::refuse(double frequency, const std::vector<Complex>& values) const {
  const auto most = ranges::max_element(
      system.free, [&](int left, int right) { return std::abs(values[left]) < std::abs(values[right]); });
  throw SolverError(0,
                    most == system.free.end() ? "" : system.model.directory.node_name(system.model.dofs.node_of(*most)),
                    formatted("at {} Hz its response has no bound: {}", frequency,
                              frequency == 0 ? "it is free to move. Give frequencies above zero."
                                             : "that is a resonance with no damping, or the joints lock it against "
                                               "the input. Add damping, or give another frequency."));
}

/// x per coordinate, then λ per row.
std::vector<Complex> HarmonicResponse::solve(const Effects& cause, double frequency) {
  const Complex s(0, 2 * std::numbers::pi * frequency);
  const ConstraintRows& rows = system.rows;
  std::vector<Complex> driven(system.size()), values(cause.force.begin(), cause.force.end());
  for (std::size_t i = 0; i < cause.drive.size(); ++i) {
    const Drive& drive = system.model.drives[i];
    driven[drive.coordinate] = cause.drive[i];
    for (int order = 0; order < static_cast<int>(drive.kind) && cause.drive[i] != 0; ++order)
      driven[drive.coordinate] /= integrating(s, drive.owner);
  }
  system.add_product<Complex>(-1, -s, driven, values);
  for (const int row : system.active) {
    Complex gap = cause.gap[row];
    if (rows[row].kind == Constraint::Kind::friction && cause.rate[row] != 0)
      gap += cause.rate[row] / integrating(s, rows[row].owner);
    for (const int i : rows.entries(row)) gap += rows.jacobian[i] * driven[rows.coordinates[i]];
    values.push_back(-gap);
  }
  if (!system.free.empty() &&
      ((&cause == &input_ && !system.factor(s * s, s, solver_)) || !solver_.solve_refined(values)))
    refuse(frequency, values);
  driven.resize(system.size() + rows.size());
  for (const int i : system.free) driven[i] = values[i];
  for (std::size_t i = 0; i < system.active.size(); ++i)
    driven[system.size() + system.active[i]] = values[system.size() + i];
  return driven;
}

std::vector<Complex> HarmonicResponse::swings(const Effects& cause, double frequency) {
  const std::vector<Complex> answer = solve(cause, frequency);
  const auto slopes = [&](Complex factor) {
    return output_derivatives(equilibrium_, system, outputs_,
                              perturbation_of(answer, system.size(), 2 * std::numbers::pi * frequency, factor));
  };
  const std::vector<OutputDerivative> real = slopes(1), imaginary = slopes({0, -1});
  std::vector<Complex> found;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Complex swing(real[i].value + cause.output[i], imaginary[i].value);
    const bool is_size = real[i].has_kink || imaginary[i].has_kink;
    found.push_back(is_size ? std::abs(swing) : swing);
    has_kink_[i] |= is_size ? 1 : 0;
  }
  return found;
}

std::vector<Complex> HarmonicResponse::at(double frequency) {
  const Complex s(0, 2 * std::numbers::pi * frequency);
  const double loss_time = frequency > 0 ? 1 / s.imag() : 0;
  system.set_loss_time(loss_time);
  equilibrium_.dynamics.forces().set_loss_time(loss_time);
  std::vector<Complex> total = swings(input_, frequency), states;
  std::vector<std::vector<Complex>> each;
  const auto rate_of = [&](std::size_t state) { return names_.size() + states_[state].first; };
  for (const auto& [slot, effects] : states_) {
    states.push_back(total[rate_of(each.size())]);
    each.push_back(swings(effects, frequency));
  }
  if (GeneralSolver<Complex> solver; !states.empty()) {
    if (!factor_dense(solver, static_cast<int>(states.size()),
                      [&](int row, int column) { return (row == column ? s : 0) - each[column][rate_of(row)]; }))
      throw SolverError(
          0, "", formatted("at {} Hz the response of the states has no bound. Give another frequency.", frequency));
    solver.solve(states);
  }
  total.resize(names_.size());
  for (std::size_t i = 0; i < total.size(); ++i) {
    for (std::size_t state = 0; state < states.size(); ++state) total[i] += each[state][i] * states[state];
    if (!std::isfinite(std::abs(total[i])))
      throw SolverError(0, names_[i],
                        formatted("its response at {} Hz has no finite value. Give another frequency.", frequency));
  }
  return total;
}

void HarmonicResponse::warn(std::vector<Diagnostic>& warnings) const {
  for (std::size_t i = 0; i < names_.size(); ++i)
    if (has_kink_[i] != 0)
      warnings.push_back(
          {system.model.file, 0, "", "",
           formatted("'{}' is zero at rest and cannot change sign, so it is no sinusoid. Its magnitude is its swing, "
                     "and its phase is given as 0.",
                     names_[i])});
}

}  // namespace hooke
