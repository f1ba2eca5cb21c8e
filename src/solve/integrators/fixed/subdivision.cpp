#include "solve/integrators/fixed/subdivision.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/ranges.hpp"
#include "model/islands.hpp"

namespace hooke {
namespace {

/// Along each axis and for the angle, the first of `touched` and the last, which is −1 if there is only one.
std::vector<std::pair<int, int>> relative_coordinates(const DofLayout& dofs, const std::vector<int>& touched) {
  std::map<int, std::pair<int, int>> ends;
  for (const int i : touched) {
    // In space, each body's spin is about axes of its own.
    const int axis = !dofs.is_angle(i) ? dofs.axis_of(i) : dofs.turns_in_space() ? -1 - i : -1;
    auto& [first, last] = ends.try_emplace(axis, i, -1).first->second;
    if (i != first) last = i;
  }
  std::vector<std::pair<int, int>> pairs;
  pairs.reserve(ends.size());
  for (const auto& [axis, pair] : ends) pairs.push_back(pair);
  return pairs;
}

}  // namespace

int Subdivision::most_halvings(bool is_strict) const {
  // Coordinates, links and rows that are stepped in each whole step: about what a browser does in real time.
  constexpr double work = 2048;
  constexpr int most = 6;
  const auto size = static_cast<double>(dynamics_.dofs().count() + dynamics_.model().link_count +
                                        std::ssize(dynamics_.state.rows) + 1);
  return std::clamp(std::ilogb((is_strict ? 4 : 1) * work / size), 0, most);
}

void Subdivision::find_machines() {
  model_ = dynamics_.shared_model();
  const Model& model = *model_;
  const std::vector<double> sizes = machine_sizes(model);
  size_ = sizes.empty() ? model.size : *ranges::max_element(sizes);
  DisjointSets groups = node_islands(model, false);
  machines_.assign(model.nodes.size(), {{}, std::vector<int>(model.dimensions, -1)});
  for (int node = 0; node < model.node_count(); ++node)
    if (model.nodes[node].has_mass()) machines_[groups.find(node)].nodes.push_back(node);
  std::vector<int> touched;
  elements_.clear();
  for (const auto& batch : model.batches) {
    for (int element = 0; element < batch->size(); ++element) {
      batch->touched(element, touched);
      const auto free = ranges::find_if(touched, [&](int i) { return model.is_free[i] != 0; });
      if (free == touched.end()) continue;
      elements_.push_back(relative_coordinates(model.dofs, touched));
      for (const int i : touched)
        if (!model.dofs.is_angle(i) && model.is_free[i] == 0)
          machines_[groups.find(model.dofs.node_of(*free))].supports[model.dofs.axis_of(i)] = i;
    }
  }
  std::erase_if(machines_, [](const Machine& machine) { return machine.nodes.empty(); });
}

double Subdivision::loss(const Stages& stages, double whole_step, const std::function<bool(int)>& has_impact_at) {
  constexpr double loss_coefficient = 0.0074;
  constexpr double machine_allowance = 5e-4, element_allowance = 4e-3;  // shares of the energy, per second
  if (model_ != dynamics_.shared_model()) find_machines();
  const Model& model = *model_;
  const double* mass = model.mass.data();
  using Velocities = std::array<double, 3>;
  const auto velocities_of = [&](int i) { return Velocities{stages.start[i], stages.middle[i], stages.end[i]}; };
  // Motion slower than this holds no energy worth keeping.
  const double faint = 0.1 * dynamics_.loads().load_acceleration * whole_step + 1e-7 * size_ / whole_step;

  double worst = 0, lost = 0, held = 0;
  bool has_impact = false;
  const auto add = [&](int i, const Velocities& frame, double weight, double least_speed) {
    has_impact |= model.is_free[i] != 0 && has_impact_at(i);
    const double start = stages.start[i] - frame[0], rise = stages.end[i] - frame[2] - start;
    const double bend =
        2 * (rise - (stages.middle[i] - frame[1] - start) / stages.middle_share) / (1 - stages.middle_share);
    lost += loss_coefficient * weight * bend * bend;
    // At a turning point the energy is not in the speed, and the next few steps' gain of speed stands for it.
    held += weight * (start * start + 16 * rise * rise + least_speed * least_speed);
  };
  const auto judge = [&](double allowed_per_second) {
    if (!has_impact && lost > 0) worst = std::max(worst, lost / (allowed_per_second * stages.step * held));
    lost = held = 0;
    has_impact = false;
  };
  const auto weight_of = [&](int i) { return model.is_free[i] != 0 ? mass[i] : 0; };

  for (const Machine& machine : machines_) {
    for (int axis = 0; axis < model.dimensions; ++axis) {
      Velocities frame{};
      double total = 0;
      for (const int node : machine.nodes) {
        const int i = model.dofs.first_of(node) + axis;
        total += mass[i];
        for (int stage = 0; stage < 3; ++stage)
          frame[stage] += mass[i] / total * (velocities_of(i)[stage] - frame[stage]);
      }
      if (machine.supports[axis] >= 0) frame = velocities_of(machine.supports[axis]);
      for (const int node : machine.nodes) {
        const int i = model.dofs.first_of(node) + axis;
        add(i, frame, weight_of(i), faint);
      }
    }
    for (const int node : machine.nodes)
      for (const int angle : model.angles_of(node)) add(angle, {}, weight_of(angle), 0);
    judge(machine_allowance);
  }
  for (const auto& pairs : elements_) {
    for (const auto& [first, last] : pairs) {
      const double lever = model.dofs.is_angle(first) ? size_ : 1;
      has_impact |= last >= 0 && model.is_free[last] != 0 && has_impact_at(last);
      add(first, last >= 0 ? velocities_of(last) : Velocities{}, lever * lever, faint / lever);
    }
    judge(element_allowance);
  }
  return worst;
}

}  // namespace hooke
