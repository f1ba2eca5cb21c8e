#include "solve/integrators/adaptive/tiled_stages.hpp"

#include <numeric>

#include "base/ranges.hpp"
#include "numeric/dop853_tableau.hpp"
#include "solve/integrators/tiled/tiling.hpp"

namespace hooke {

std::unique_ptr<TiledStages> TiledStages::create(Dynamics& dynamics, int threads) {
  const Model& model = dynamics.model();
  if (!fits_tiles_whole(model)) return nullptr;
  return std::make_unique<TiledStages>(dynamics, make_tiles(model, std::vector<std::uint8_t>(model.nodes.size(), 1), {},
                                                            threads, dynamics.policy().keeps_ledger, true));
}

TiledStages::TiledStages(Dynamics& dynamics, std::unique_ptr<TiledVerlet> tiles)
    : dynamics_(dynamics),
      tiles_(std::move(tiles)),
      set_(tiles_->tile_set()),
      memory_(set_.store.arrays().position.stride * set_.dimensions * (stage_count + 1)) {
  for (int stage = 0; stage < stage_count; ++stage) accelerations_[stage] = columns(stage + 1);
}

tiled::Columns TiledStages::columns(int index) const {
  return {tiled::Columns{memory_.data(), set_.store.arrays().position.stride}[index * set_.dimensions],
          set_.store.arrays().position.stride};
}

tiled::Sweep TiledStages::sweep_of(std::span<double> values) const {
  const DofLayout& dofs = dynamics_.dofs();
  const std::span velocity = dofs.translations(dofs.velocities(values.data()));
  // Any array will do for the accelerations, which no stage reads.
  tiled::Sweep sweep = set_.sweep_of({dofs.translations(values.data()), velocity, velocity});
  sweep.prefetch = false;
  sweep.first = true;
  return sweep;
}

void TiledStages::begin() {
  State& state = dynamics_.state;
  time_ = state.time;
  ledger_ = {state.supplied(), state.dissipated()};
  tiled::Sweep sweep = sweep_of(state.values);
  sweep.nodes.position = columns(0);
  set_.team.for_each(set_.layout.slabs.size(),
                     [&](std::size_t slab) { set_.kernel.load(sweep, set_.layout.slabs[slab]); });
}

void TiledStages::swap(int first, int second) {
  std::swap(accelerations_[first], accelerations_[second]);
  std::swap(powers_[first], powers_[second]);
}

tiled::Stage TiledStages::stage_of(std::span<const double> weights, double step) const {
  tiled::Stage stage{.start = columns(0), .drift = step * std::accumulate(weights.begin(), weights.end(), 0.0)};
  for (std::size_t j = 0; j < weights.size(); ++j) {
    double twice = 0;
    for (std::size_t i = j + 1; i < weights.size(); ++i) twice += weights[i] * dop853::weights[i][j];
    // The tableau's simplifying conditions make some of these zero, but for rounding.
    if (constexpr double rounding = 1e-15; weights[j] != 0 || std::abs(twice) > rounding)
      stage.terms.push_back({accelerations_[j], step * step * twice, step * weights[j]});
  }
  return stage;
}

void TiledStages::evaluate(int first, int end, double step) {
  const Model& model = dynamics_.model();
  std::vector<tiled::Stage> stages;
  for (int number = first; number < end; ++number)
    stages.emplace_back(stage_of(dop853::weights[number], step)).result = accelerations_[number];
  tiled::Sweep sweep = sweep_of(dynamics_.state.values);
  for (int number = first; number < end; sweep.first = false) {
    const EvalContext<double> context =
        dynamics_.context_at(time_ + dop853::nodes[number] * step, dynamics_.state.values.data());
    for (int axis = 0; axis < model.dimensions; ++axis) {
      set_.gravity[axis] = model.gravity.components[axis](context);
      set_.wind[axis] = model.wind.components[axis](context);
      if (!set_.gravity_rate.empty()) set_.gravity_rate[axis] = model.gravity.components[axis].rate(context);
    }
    const std::size_t together = set_.wavefront.steps_together(end - number);
    sweep.stage = &stages[number - first];
    sweep.last = number + static_cast<int>(together) == end;
    set_.take_steps(sweep, together);
    for (const tiled::Losses& lost : set_.losses)
      powers_[number++] = dynamics_.policy().keeps_ledger ? Power{lost.supply, lost.dissipation} : Power{};
  }
  dynamics_.forces().count_from(dynamics_.forces().evaluations() + end - first);
}

void TiledStages::combine(std::initializer_list<Sum> sums, double step) {
  std::vector<tiled::Stage> stages;
  for (const auto& [weights, is_increment, values] : sums) {
    tiled::Stage& stage = stages.emplace_back(stage_of(weights, step));
    stage.is_increment = is_increment;
    stage.sum = sweep_of(values).state;
    Power sum = is_increment ? Power{} : ledger_;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] == 0) continue;
      sum.supplied += step * weights[i] * powers_[i].supplied;
      sum.dissipated += step * weights[i] * powers_[i].dissipated;
    }
    values[values.size() - 2] = sum.supplied;
    values.back() = sum.dissipated;
  }
  const tiled::Sweep sweep = sweep_of(dynamics_.state.values);
  set_.team.for_each(set_.layout.slabs.size(),
                     [&](std::size_t slab) { set_.kernel.store_stages(sweep, set_.layout.slabs[slab], stages); });
}

}  // namespace hooke
