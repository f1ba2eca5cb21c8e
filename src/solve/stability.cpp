#include "solve/stability.hpp"

#include <algorithm>
#include <optional>
#include <random>

namespace hooke {
namespace {

double step_for(double stiffness, double damping) { return 2 / (damping + std::sqrt(damping * damping + stiffness)); }

/// The state now, with every part engaged and the rows' forces known.
Pass<double> engaged_pass(Dynamics& dynamics) {
  State& state = dynamics.state;
  Pass<double> pass = dynamics.has_rows() ? dynamics.evaluate(state.time, state.values.data(), Dynamics::Rule::shared)
                                          : dynamics.pass_now();
  pass.engaged = true;
  return pass;
}

/// Calls `visit(batch, element, coordinate, stiffness, damping)` with each term of the row sums of |K| and |C|, scaled
/// by the roots of the masses. With a node `only`, it may leave out the terms of the others.
template <class Visit>
void for_each_term(Dynamics& dynamics, const Pass<double>& pass, std::optional<int> only, Visit visit) {
  const Model& model = dynamics.model();
  const LinearLinks& links = model.linear->links();
  for (int link = 0; link < model.linear->size(); ++link) {
    if (only && links.a[link] != *only && links.b[link] != *only) continue;
    links.fetch_ahead(link, pass.mass + model.angle_count, model.dimensions);
    // A link may turn to any direction, so it counts in full on every axis.
    const int a = model.first_of(links.a[link]), b = model.first_of(links.b[link]);
    const double shared = pass.mass[a] > 0 && pass.mass[b] > 0 ? 1 / std::sqrt(pass.mass[a] * pass.mass[b]) : 0;
    for (const int first : {a, b})
      for (int i = first; i < first + model.dimensions; ++i)
        if (model.is_free[i] != 0)
          visit(*model.linear, link, i, links.stiffness[link] * (1 / pass.mass[i] + shared),
                links.damping[link] * (1 / pass.mass[i] + shared));
  }
  if (std::none_of(dynamics.batches().begin() + 1, dynamics.batches().end(),
                   [](const Batch* batch) { return batch->size() > 0; }))
    return;
  dynamics.differentiator.load(pass, dynamics.coordinates());
  std::vector<Slope> slopes;
  for (std::size_t number = 1; number < dynamics.batches().size(); ++number) {
    const Batch& batch = *dynamics.batches()[number];
    for (int element = 0; element < batch.size(); ++element) {
      slopes.clear();
      dynamics.differentiator.add(model, batch, element, dynamics.row_force.data(), slopes);
      for (const Slope& slope : slopes) {
        if (model.is_free[slope.column] == 0) continue;
        const double scale = 1 / std::sqrt(pass.mass[slope.row] * pass.mass[slope.column]);
        visit(batch, element, slope.row, std::abs(slope.stiffness) * scale, std::abs(slope.damping) * scale);
      }
    }
  }
}

}  // namespace

Stability find_stability(Dynamics& dynamics) {
  const Model& model = dynamics.model();
  const Pass<double> pass = engaged_pass(dynamics);
  std::vector<std::array<double, 2>> sums(dynamics.coordinates());
  std::vector<Slope> drag;
  Differentiator::add_drag(model, drag);
  for (const Slope& slope : drag) sums[slope.row][1] = slope.damping / pass.mass[slope.row];
  for_each_term(dynamics, pass, std::nullopt,
                [&](const Batch& batch, int element, int coordinate, double stiffness, double damping) {
                  if (&batch == model.linear)
                    model.linear->links().fetch_ahead(element, &sums[model.angle_count], model.dimensions);
                  sums[coordinate][0] += stiffness;
                  sums[coordinate][1] += damping;
                });
  Stability stability;
  int worst = -1;
  for (int i = 0; i < dynamics.coordinates(); ++i) {
    const auto [stiffness, damping] = sums[i];
    stability.rate = std::max({stability.rate, std::sqrt(stiffness), damping});
    if (step_for(stiffness, damping) >= stability.step) continue;
    stability.step = step_for(stiffness, damping);
    worst = i;
  }
  if (worst < 0) return stability;
  double least = INFINITY;
  for (const Slope& slope : drag)
    if (slope.row == worst) least = step_for(0, slope.damping / pass.mass[worst]);
  Label culprit;
  for_each_term(dynamics, pass, model.node_of(worst),
                [&](const Batch& batch, int element, int coordinate, double stiffness, double damping) {
                  if (coordinate != worst || step_for(stiffness, damping) >= least) return;
                  least = step_for(stiffness, damping);
                  culprit = batch.label(element);
                });
  stability.part = culprit.part >= 0 ? model.directory.name(culprit) : model.directory.node_name(model.node_of(worst));
  return stability;
}

double growth_measure(Dynamics& dynamics, double step, int iterations, std::vector<double>& mode) {
  const Model& model = dynamics.model();
  const Pass<double> pass = engaged_pass(dynamics);
  const int count = dynamics.coordinates();
  std::minstd_rand noise(1);  // NOLINT(cert-msc51-cpp): runs must repeat
  mode.resize(count);
  for (int i = 0; i < count; ++i)
    if (model.is_free[i] != 0)
      mode[i] +=
          1e-3 * (static_cast<double>(noise()) / std::minstd_rand::max() - 0.5) / std::sqrt(pass.mass[i] * count);
  std::vector<Slope> drag;
  Differentiator::add_drag(model, drag);
  Differentiator& duals = dynamics.differentiator;
  double measure = 0;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Pass<Dual>& probing = duals.load(pass, count);
    for (int i = 0; i < count; ++i) {
      duals.position[i].slope[0] = step * step / 4 * mode[i];
      duals.velocity[i].slope[0] = step * mode[i];
    }
    for (const Batch* batch : dynamics.batches())
      for (int element = 0; element < batch->size(); ++element)
        batch->apply(element, probing, dynamics.row_force.data());
    for (const Slope& slope : drag) duals.force[slope.row].slope[0] -= slope.damping * step * mode[slope.row];
    double along = 0, square = 0, next_square = 0;
    for (int i = 0; i < count; ++i) {
      if (model.is_free[i] == 0) continue;
      const double next = -duals.force[i].slope[0] / pass.mass[i];
      along += pass.mass[i] * mode[i] * next;
      square += pass.mass[i] * mode[i] * mode[i];
      next_square += pass.mass[i] * next * next;
      mode[i] = next;
    }
    if (!(next_square > 0)) return 0;
    for (double& part : mode) part /= std::sqrt(next_square);
    measure = along / square;
  }
  return measure;
}

}  // namespace hooke
