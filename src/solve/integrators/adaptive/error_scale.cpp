#include "solve/integrators/adaptive/error_scale.hpp"

#include <algorithm>
#include <limits>

#include "base/ranges.hpp"
#include "math/lanes.hpp"
#include "model/islands.hpp"
#include "solve/dynamics/states.hpp"

namespace hooke {

ErrorScale::ErrorScale(Dynamics& dynamics, double tolerance, Memory memory)
    : dynamics_(dynamics),
      tolerance_(tolerance),
      trial_extents_(dynamics.state.values.size() + dynamics.dofs().count()),
      weights_(dynamics.state.values.size()) {
  const Model& model = dynamics.model();
  DisjointSets groups = node_islands(model, false);
  std::vector<int> island_of(model.node_count());
  std::vector<Run> turns;
  for (int node = 0; node < model.node_count(); ++node) {
    const int first = model.dofs.first_of(node), leader = groups.find(node);
    if (leader == node) islands_.emplace_back();
    const int island = island_of[node] = leader == node ? static_cast<int>(islands_.size()) - 1 : island_of[leader];
    if (runs_.empty() || runs_.back().island != island) runs_.push_back({first, first, island, 1});
    runs_.back().last += model.dimensions;
    for (const int angle : model.angles_of(node)) turns.push_back({angle, angle + 1, island, model.lever_of(angle)});
  }
  runs_.insert(runs_.end(), turns.begin(), turns.end());
  recall(std::move(memory));
}

void ErrorScale::recall(Memory memory) {
  origin_ = memory.origin.empty() ? dynamics_.state.values : std::move(memory.origin);
  extents_ = std::move(memory.extents);
  extents_.resize(trial_extents_.size());
  if (origin_.size() == extents_.size()) return;
  std::vector<double> values = dynamics_.state.values;
  const Evaluation now = dynamics_.evaluate(dynamics_.state.time, values.data(), ActiveSet::frozen);
  for (const double acceleration : std::span(now.context.acceleration, dynamics_.dofs().count()))
    origin_.push_back(std::isfinite(acceleration) ? acceleration : 0);
}

void ErrorScale::prepare(std::span<const double> end, double step, double phase, double shortening) {
  // With these the accelerations' rule is idle wherever the step follows the motion that sets the velocities' scale.
  constexpr double velocity_slack = 3, position_slack = 10, steady_share = 1e-4;
  constexpr double island_share = 1e-2, rounding = 16 * std::numeric_limits<double>::epsilon(), ledger_slack = 10;
  const Model& model = dynamics_.model();
  const double *start = dynamics_.state.values.data(), *origin = origin_.data();
  const std::size_t count = dynamics_.dofs().count();
  double *travels = trial_extents_.data(), *speeds = travels + count, *allowed = weights_.data();
  for_widest_lanes(0, end.size(), [=, extents = extents_.data()](auto at) {
    at.set(travels,
           greater(at(extents), greater(magnitude(at(start) - at(origin)), magnitude(at(end.data()) - at(origin)))));
  });
  double* accelerations = travels + end.size();
  for_widest_lanes(0, count, [=, extents = extents_.data() + end.size(), rate = 1 / step](auto at) {
    const auto last = at(end.data() + count), mean = rate * (last - at(start + count));
    const auto change = magnitude(mean - at(origin + end.size())) - rounding * rate * magnitude(last);
    at.set(accelerations, greater(at(extents), greater(change, steady_share * magnitude(at(origin + end.size())))));
  });

  ranges::fill(islands_, Island{});
  for (const Run& run : runs_) {
    Lanes travel{}, speed{}, acceleration{}, reach{};
    for_lanes(run.first, run.last, [&](auto at) {
      travel = greater(travel, at(travels));
      speed = greater(speed, at(speeds));
      acceleration = greater(acceleration, at(accelerations));
      reach = greater(reach, magnitude(at(end.data())));
    });
    Island& island = islands_[run.island];
    island = {std::max(island.travel, run.lever * greatest_lane(travel)),
              std::max(island.speed, run.lever * greatest_lane(speed)),
              std::max(island.acceleration, run.lever * greatest_lane(acceleration)),
              std::max(island.reach, run.lever * greatest_lane(reach))};
  }
  constexpr double least_travel = 1e-12;  // of the scene's size
  const double least = least_travel * model.size * tolerance_;
  const double usual_step = shortening * step;
  const double gravity_noise = rounding * step * dynamics_.loads().load_acceleration;
  for (const Run& run : runs_) {
    const Island& island = islands_[run.island];
    const double floor = (least + rounding * island.reach) / run.lever, speed_floor = floor / step;
    const Lanes travel = Lanes{} + island_share * island.travel / run.lever,
                speed = Lanes{} + island_share * island.speed / run.lever,
                acceleration = Lanes{} + island_share * island.acceleration / run.lever;
    for_lanes(run.first, run.last, [&, tolerance = tolerance_](auto at) {
      const Lanes gain = velocity_slack * usual_step / phase * greater(at(accelerations), acceleration);
      const Lanes noise = rounding * magnitude(at(end.data() + count));
      at.set(allowed, tolerance * lesser(greater(at(travels), travel), position_slack * usual_step * gain) + floor +
                          4 * step * noise);
      at.set(allowed + count,
             tolerance * lesser(greater(at(speeds), speed), gain) + speed_floor + noise + gravity_noise);
    });
  }
  const std::size_t ledger = end.size() - 2;
  for (std::size_t i = 2 * count; i < ledger; ++i)
    allowed[i] = tolerance_ * std::max(travels[i], std::abs(origin[i])) + 1e-300;
  // A state that starts from zero has no size of its own yet.
  constexpr double least_state = 1e-30;
  for (int slot = 0; slot < std::ssize(model.states); ++slot)
    allowed[2 * count + slot] = tolerance_ * travels[2 * count + slot] + rounding * std::abs(end[2 * count + slot]) +
                                4 * step * rate_noise(dynamics_, dynamics_.context_now(), slot) + least_state;
  // The ledger follows the motion, and limits a step only where nothing else would; so recording it seldom changes a
  // result.
  double energy = travels[ledger] + travels[ledger + 1] + std::abs(dynamics_.state.starting_energy);
  for (std::size_t i = 0; i < count && dynamics_.policy().ledger_limits_steps; ++i) {
    const double speed = speeds[i] + std::abs(origin[count + i]);
    energy += model.mass[i] * speed * speed;
  }
  allowed[ledger] = allowed[ledger + 1] = ledger_slack * tolerance_ * energy + least_travel * least_travel;
  if (const ContactSystem* contacts = dynamics_.contacts(); contacts != nullptr && contacts->size() > 0)
    contacts->tighten(dynamics_.context_now(), allowed + count);
  for_widest_lanes(0, end.size(), [=](auto at) { at.set(allowed, 1 / at(allowed)); });
}

double ErrorScale::greatest_share(const double* errors, bool with_ledger) const {
  const std::size_t count = weights_.size() - (with_ledger && dynamics_.policy().ledger_limits_steps ? 0 : 2);
  return in_widest_lanes(count, [=, weights = weights_.data()]<class Wide>(Wide width) -> double {
    // The sum is there to catch a NaN, which a comparison would lose.
    typename Wide::Lanes greatest{}, sum{};
    for_lanes(width, 0, count, [&](auto at) {
      const auto share = magnitude(at(errors) * at(weights));
      greatest = greater(greatest, share);
      sum += share;
    });
    return std::isnan(sum_of_lanes(sum)) ? INFINITY : greatest_lane(greatest);
  });
}

double ErrorScale::measure(const double* errors, bool with_ledger) const {
  const double most = greatest_share(errors, with_ledger);
  if (most <= 1 || (!with_ledger && std::isfinite(most))) return most;
  for (worst_ = 0; std::abs(errors[worst_] * weights_[worst_]) < most;) ++worst_;
  return most;
}

}  // namespace hooke
