#include "analysis/statics/static_forces.hpp"

#include <algorithm>
#include <cmath>

namespace hooke {
namespace {

/// Whether K·v differs from Kᵀ·v for a vector v that is nothing special.
bool is_unsymmetric(const Model& model, std::span<const JacobianEntry> entries) {
  constexpr double rounding = 1e-10;
  const auto any = [](int coordinate) { return 1 + std::fmod(0.6180339887 * coordinate, 1.0); };
  std::vector<double> probe(model.dofs.count()), difference(probe.size()), size(probe.size());
  for (int i = 0; i < std::ssize(probe); ++i) probe[i] = any(i);
  for (const auto& [row, column, stiffness, damping] : entries) {
    if (model.is_free[column] == 0) continue;
    difference[row] += stiffness * probe[column];
    difference[column] -= stiffness * probe[row];
    size[row] += std::abs(stiffness);
  }
  size = by_node(model, size);
  for (std::size_t i = 0; i < size.size(); ++i)
    if (std::abs(difference[i]) > rounding * size[i]) return true;
  return false;
}

}  // namespace

void static_forces(Dynamics& dynamics, const Evaluation& evaluation) {
  dynamics.forces().apply(evaluation.context);
  dynamics.constraints().update(evaluation.context).add_forces(evaluation.multipliers, evaluation.context.force);
  dynamics.forces().sum_contact_forces(evaluation);
  if (!dynamics.model().observed.empty()) dynamics.observe(evaluation);
}

std::vector<double> shared_static_forces(Dynamics& dynamics, const EvalContext<double>& context) {
  const double* own = dynamics.constraints().state_multipliers();
  std::vector<double> multipliers(own, own + dynamics.state.rows.size());
  static_forces(dynamics, {context, multipliers.data()});
  // Contacts have shared theirs already, and so then have the strings and friction that they may be redundant with.
  const bool among_active = dynamics.state.rigid.empty();
  dynamics.constraints().find_redundancy(among_active);
  dynamics.constraints().share_load(context, multipliers.data(), among_active);
  return multipliers;
}

void StaticJacobian::take(Dynamics& dynamics, const EvalContext<double>& context, bool with_contacts,
                          const RelaxedStates& states) {
  double* multipliers = dynamics.constraints().state_multipliers();
  if (!with_contacts)
    std::fill(multipliers + dynamics.model().row_count, multipliers + dynamics.state.rows.size(), 0.0);
  entries.clear();
  dynamics.differentiator().assemble({context}, entries, Differentiator::Terms::applied);
  states.add_stiffness(dynamics, context, entries);
  is_skew = is_unsymmetric(dynamics.model(), entries);
  dynamics.differentiator().assemble({context, multipliers}, entries, Differentiator::Terms::others);
}

std::vector<double> gross_forces(Dynamics& dynamics, const EvalContext<double>& context) {
  const Model& model = dynamics.model();
  std::vector<double> gross(dynamics.dofs().count());
  const Vector<double> gravity = model.gravity(context), wind = model.wind(context);
  for (int node = 0; node < model.node_count(); ++node)
    for (int axis = 0, first = model.dofs.first_of(node); axis < model.dimensions; ++axis)
      gross[first + axis] =
          std::abs(context.mass[first] * gravity[axis]) + std::abs(model.nodes[node].drag * wind[axis]);
  dynamics.differentiator().for_each_force(
      {context, dynamics.constraints().state_multipliers()},
      [&](const Batch&, int, int i, double force) { gross[i] += std::abs(force); });
  return gross;
}

double relative_size(const Model& model, const std::vector<double>& move) {
  double most = 0;
  for (const int i : model.dofs.all()) most = std::max(most, std::abs(move[i]) / model.scale_of(i));
  return most;
}

std::vector<double> by_node(const Model& model, const std::vector<double>& stiffness) {
  std::vector<double> shared(stiffness.size());
  for (int node = 0; node < model.node_count(); ++node) {
    const int first = model.dofs.first_of(node);
    const auto lever_square = [&](int angle) { return model.lever_of(angle) * model.lever_of(angle); };
    double most = *std::max_element(&stiffness[first], &stiffness[first] + model.dimensions);
    for (const int angle : model.angles_of(node)) most = std::max(most, stiffness[angle] / lever_square(angle));
    for (const int angle : model.angles_of(node)) shared[angle] = most * lever_square(angle);
    std::fill_n(&shared[first], model.dimensions, most);
  }
  return shared;
}

double load_rate(const Model& model, const EvalContext<double>& context, const std::vector<double>& gross) {
  double force = 0, mass = 0;
  for (int i = 0; i < model.dofs.count(); ++i) {
    if (model.is_free[i] == 0) continue;
    force += gross[i] / (model.dofs.is_angle(i) ? model.size : 1);
    mass += context.mass[i] / (model.dofs.is_angle(i) ? model.size * model.size : 1);
  }
  return mass > 0 ? force / mass / model.size : 0;
}

}  // namespace hooke
