#include "analysis/linear/small_motions.hpp"

#include <cmath>

#include "analysis/statics/static_forces.hpp"
#include "base/ranges.hpp"

namespace hooke {
namespace {

void refuse_feedback(const Model& model) {
  const auto is_motion = [](const Probe& probe) { return probe.kind != Probe::Kind::state; };
  for (const Formula& formula : model.formulas)
    if (drives_constraint(formula) && formula.has_slope_in(is_motion))
      throw InputError(Diagnostic{model.file, formula.line, model.directory.name(formula.owner), formula.field,
                                  "a motor or a joint that follows a node cannot be analysed for small motions. Use a "
                                  "`force` with a torque."});
  for (const Formula& formula : model.formulas) {
    const auto is_driven_by = [&](const Drive& drive) { return drive.signal.formula() == &formula; };
    const bool moves_anchor = ranges::any_of(formula.probes, is_motion) && ranges::any_of(model.drives, is_driven_by);
    if (formula.is_rate() ||
        (!moves_anchor && ranges::none_of(formula.probes, [](const Probe& probe) { return probe.follows_forces(); })))
      continue;
    throw InputError(Diagnostic{
        model.file, formula.line, model.directory.name(formula.owner), formula.field,
        moves_anchor ? "an anchor that follows a node cannot be analysed for small motions. Use a `force` or a spring."
                     : "a signal that uses an acceleration or a force cannot be analysed for small motions. Use "
                       "positions and velocities, or filter it through one of the \"states\"."});
  }
}

/// The constraints that carry a force, or are always active, and can move something.
std::vector<int> loaded_rows(const Model& model, const ConstraintRows& rows, const double* multipliers,
                             const double* gross) {
  constexpr double least_load = 1e-10, least_reach = 1e-12;  // of the forces on its nodes, and of its row of G
  const auto carries = [&](int row) { return multipliers[row] > least_load * rows.magnitude(row, gross); };
  std::vector<int> active;
  for (int index = 0; index < rows.size(); ++index) {
    const Constraint& row = rows[index];
    double moving = 0, whole = 0;
    for (const int i : rows.entries(index)) {
      const double entry = std::abs(rows.jacobian[i]) / (model.dofs.is_angle(rows.coordinates[i]) ? model.size : 1);
      whole += entry;
      moving += model.is_free[rows.coordinates[i]] != 0 ? entry : 0;
    }
    const bool is_active =
        row.kind == Constraint::Kind::friction
            ? row.sticking > 0 && (row.normal < 0 || carries(row.normal))
            : row.kind == Constraint::Kind::bilateral || (row.kind == Constraint::Kind::unilateral && carries(index));
    if (is_active && moving > least_reach * whole) active.push_back(index);
  }
  return active;
}

}  // namespace

bool drives_constraint(const Formula& formula) {
  return formula.field == "speed" || formula.field == "motion" || formula.field == "length";
}

void SmallMotions::set_loss_time(double time) {
  for (std::size_t i = 0; i < viscous_.size(); ++i)
    (i < entries.size() ? entries[i] : prescribed[i - entries.size()]).damping = viscous_[i] + time * hysteretic_[i];
}

double SmallMotions::hysteresis(const std::vector<double>& x) const {
  double sum = 0;
  for (std::size_t i = 0; i < entries.size() && !hysteretic_.empty(); ++i)
    sum += hysteretic_[i] * x[entries[i].row] * x[entries[i].column];
  return sum;
}

SmallMotions::SmallMotions(StaticSolution& equilibrium) : model(equilibrium.dynamics.model()) {
  refuse_feedback(model);
  Dynamics& dynamics = equilibrium.dynamics;
  dynamics.forces().set_loss_time(0);
  const auto [context, multipliers] = equilibrium.evaluate();
  gross = gross_forces(dynamics, context);
  load_rate = hooke::load_rate(model, context, gross);
  StaticJacobian jacobian;
  const std::vector<int> loaded = loaded_rows(model, dynamics.rows(), multipliers, gross.data());
  const auto linearise = [&](EvalContext<double> at, double loss_time, std::vector<double>& dampers) {
    at.loss_time = loss_time;
    jacobian.take(dynamics, at);
    take(model, at.mass, jacobian.entries, dynamics.rows(), loaded);
    for (const std::vector<JacobianEntry>* list : {&entries, &prescribed})
      for (std::size_t i = 0; i < list->size() && model.has_loss_factors; ++i) dampers.push_back((*list)[i].damping);
  };
  if (model.has_loss_factors) linearise(context, 1, hysteretic_);
  linearise(context, 0, viscous_);
  for (std::size_t i = 0; i < viscous_.size(); ++i) hysteretic_[i] -= viscous_[i];
  is_skew = jacobian.is_skew;
  // Terms that cancel still bring their rounding, and a node's stiffness may turn to any of its coordinates.
  for (auto* sizes : {&stiffness, &damping}) sizes->assign(size(), 0);
  for (const JacobianEntry& entry : jacobian.entries) {
    if (!std::isfinite(entry.stiffness + entry.damping))
      throw SolverError(0, model.directory.node_name(model.dofs.node_of(entry.row)),
                        "a force on it has an infinite slope at the equilibrium. Smooth the law there, or preload it.");
    if (entry.row != entry.column) continue;
    stiffness[entry.row] += std::abs(entry.stiffness);
    damping[entry.row] += std::abs(entry.damping);
  }
  for (auto* sizes : {&stiffness, &damping}) *sizes = by_node(model, *sizes);

  std::vector<std::uint8_t> is_in(model.row_count);
  for (const int row : active)
    if (row < model.row_count) is_in[row] = 1;
  Redundancy redundancy;
  redundancy.find(model, rows, is_in);
  may_be_redundant = redundancy.exists() || (!active.empty() && active.back() >= model.row_count);
}

}  // namespace hooke
