#include "solve/dynamics/stability.hpp"

#include <algorithm>
#include <optional>
#include <random>

#include "solve/dynamics/states.hpp"

namespace hooke {
namespace {

double step_for(double stiffness, double damping) { return 2 / (damping + std::sqrt(damping * damping + stiffness)); }

/// The state now, with every part as stiff as it can get and the multipliers known.
Evaluation stiffest(Dynamics& dynamics) {
  Evaluation now =
      dynamics.has_constraints() ? dynamics.evaluate_now(ActiveSet::shared) : Evaluation{dynamics.context_now()};
  now.context.is_stiffest = true;
  return now;
}

/// Calls `visit(batch, element, coordinate, stiffness, damping)` with each term of the row sums of |K| and |C|, scaled
/// by the roots of the masses. With a node `only`, it may leave out the terms of the others.
template <class Visit>
void for_each_term(Dynamics& dynamics, const Evaluation& now, std::optional<int> only, Visit visit) {
  const EvalContext<double>& context = now.context;
  const Model& model = dynamics.model();
  const LinearLinks& links = model.linear->links();
  for (int link = 0; link < model.linear->size(); ++link) {
    if (only && links.a[link] != *only && links.b[link] != *only) continue;
    links.fetch_ahead(link, context.mass + model.dofs.first_of(0), model.dimensions);
    // A link may turn to any direction, so it counts in full on every axis.
    const int a = model.dofs.first_of(links.a[link]), b = model.dofs.first_of(links.b[link]);
    const double shared =
        context.mass[a] > 0 && context.mass[b] > 0 ? 1 / std::sqrt(context.mass[a] * context.mass[b]) : 0;
    for (const int first : {a, b})
      for (int i = first; i < first + model.dimensions; ++i)
        if (model.is_free[i] != 0)
          visit(*model.linear, link, i, links.greatest_stiffness(link) * (1 / context.mass[i] + shared),
                links.damping[link] * (1 / context.mass[i] + shared));
  }
  bool is_loaded = false;
  std::vector<JacobianEntry> entries;
  for (const Batch* other : dynamics.forces().batches()) {
    const Batch& batch = *other;
    for (int element = 0; element < batch.size() && other != model.linear; ++element) {
      if (!std::exchange(is_loaded, true)) dynamics.differentiator().load(context);
      entries.clear();
      dynamics.differentiator().add(batch, element, now.multipliers, entries);
      for (const JacobianEntry& entry : entries) {
        if (model.is_free[entry.column] == 0) continue;
        const double scale = 1 / std::sqrt(context.mass[entry.row] * context.mass[entry.column]);
        visit(batch, element, entry.row, std::abs(entry.stiffness) * scale, std::abs(entry.damping) * scale);
      }
    }
  }
}

}  // namespace

Stability find_stability(Dynamics& dynamics) {
  const Model& model = dynamics.model();
  const Evaluation now = stiffest(dynamics);
  const EvalContext<double>& context = now.context;
  std::vector<std::array<double, 2>> sums(dynamics.dofs().count());
  std::vector<JacobianEntry> drag;
  dynamics.differentiator().add_drag(drag);
  for (const JacobianEntry& entry : drag) sums[entry.row][1] = entry.damping / context.mass[entry.row];
  for_each_term(dynamics, now, std::nullopt,
                [&](const Batch& batch, int element, int coordinate, double stiffness, double damping) {
                  if (&batch == model.linear)
                    model.linear->links().fetch_ahead(element, &sums[model.dofs.first_of(0)], model.dimensions);
                  sums[coordinate][0] += stiffness;
                  sums[coordinate][1] += damping;
                });
  Stability stability;
  int worst = -1;
  for (int i = 0; i < dynamics.dofs().count(); ++i) {
    const auto [stiffness, damping] = sums[i];
    stability.rate = std::max({stability.rate, std::sqrt(stiffness), damping});
    if (step_for(stiffness, damping) >= stability.step) continue;
    stability.step = step_for(stiffness, damping);
    worst = i;
  }
  StateCoupling coupling;
  coupling.take(dynamics, context);
  const double state_rate = coupling.fastest_rate(model, context.mass);
  stability.rate = std::max(stability.rate, state_rate);
  stability.state_step = 1 / state_rate;
  if (stability.state_step < stability.step)
    return {stability.state_step, stability.rate, stability.state_step, "states"};
  if (worst < 0) return stability;
  double least = INFINITY;
  for (const JacobianEntry& entry : drag)
    if (entry.row == worst) least = step_for(0, entry.damping / context.mass[worst]);
  Label culprit;
  for_each_term(dynamics, now, model.dofs.node_of(worst),
                [&](const Batch& batch, int element, int coordinate, double stiffness, double damping) {
                  if (coordinate != worst || step_for(stiffness, damping) >= least) return;
                  least = step_for(stiffness, damping);
                  culprit = batch.label(element);
                });
  stability.part =
      culprit.part >= 0 ? model.directory.name(culprit) : model.directory.node_name(model.dofs.node_of(worst));
  return stability;
}

double growth_measure(Dynamics& dynamics, double step, int iterations, std::vector<double>& mode) {
  const Model& model = dynamics.model();
  const Evaluation now = stiffest(dynamics);
  const EvalContext<double>& context = now.context;
  const int count = dynamics.dofs().count();
  std::minstd_rand noise(1);  // NOLINT(cert-msc51-cpp): runs must repeat
  mode.resize(count);
  for (int i = 0; i < count; ++i)
    if (model.is_free[i] != 0)
      mode[i] +=
          1e-3 * (static_cast<double>(noise()) / std::minstd_rand::max() - 0.5) / std::sqrt(context.mass[i] * count);
  double measure = 0;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    dynamics.differentiator().load(context);
    for (int i = 0; i < count; ++i) dynamics.differentiator().seed(i, step * step / 4 * mode[i], step * mode[i]);
    const std::vector<double> force = dynamics.differentiator().directional(now.multipliers);
    double along = 0, square = 0, next_square = 0;
    for (int i = 0; i < count; ++i) {
      if (model.is_free[i] == 0) continue;
      const double next = -force[i] / context.mass[i];
      along += context.mass[i] * mode[i] * next;
      square += context.mass[i] * mode[i] * mode[i];
      next_square += context.mass[i] * next * next;
      mode[i] = next;
    }
    if (!(next_square > 0)) return 0;
    for (double& part : mode) part /= std::sqrt(next_square);
    measure = along / square;
  }
  return measure;
}

}  // namespace hooke
