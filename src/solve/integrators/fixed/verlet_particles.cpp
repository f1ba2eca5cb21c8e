// How `VerletStepper` couples the tiled particles' contacts with the bodies that it moves itself.

#include "base/ranges.hpp"
#include "solve/integrators/fixed/verlet_stepper.hpp"
#include "solve/integrators/tiled/node_arrays.hpp"

namespace hooke {

void VerletStepper::correct_drift(std::int64_t number, const tiled::NodeArrays& nodes, const Ahead& ahead) {
  const DofLayout& dofs = dynamics_.dofs();
  const int dimensions = dynamics_.model().dimensions;
  const auto axes_of = [&](const tiled::Columns& columns) {
    return std::array{columns[0], columns[1], columns[dimensions - 1]};
  };
  const auto half_of = [&](int coordinate) -> double& {
    return half_[ranges::lower_bound(moved_, coordinate) - moved_.begin()];
  };
  const EvalContext<double> context = dynamics_.context_now();
  particles_->solve(
      {dimensions, axes_of(nodes.position), axes_of(nodes.velocity), axes_of(nodes.predicted), nodes.inverse_mass},
      context, half_of, length_, number + 1 == count_);
  has_touched_ = true;
  state_.dissipated() += particles_->outcome().loss;
  std::vector<int> held;
  for (const int coordinate : dynamics_.rows().coordinates) held.push_back(dofs.node_of(coordinate));
  ranges::sort(held);
  late_pushes_.clear();
  for (const auto& [coordinate, change, force, lasting_force] : particles_->pushes()) {
    const double impulse = context.mass[coordinate] * change, predicted = context.velocity[coordinate];
    // Its constraints have placed a body that has any, so it takes the impulse at the step's end, where they answer it.
    if (std::binary_search(held.begin(), held.end(), dofs.node_of(coordinate))) {
      state_.dissipated() -= impulse * predicted / 2;
      late_pushes_.emplace_back(coordinate, impulse);
    } else {
      state_.dissipated() -= impulse * (2 * half_of(coordinate) - predicted + change / 2);
      state_.values[coordinate] += length_ * change;
      dofs.velocities(state_.values)[coordinate] += change;
    }
    half_of(coordinate) += change;
  }
  show_outside(ahead);
}

double VerletStepper::add_lasting_forces(const EvalContext<double>& context) const {
  double power = 0;
  for (const particles::ParticleContacts::Push& push : particles_->pushes()) {
    context.force[push.coordinate] += push.lasting_force;
    power += push.lasting_force * context.velocity[push.coordinate];
  }
  return power;
}

void VerletStepper::book_late_pushes() {
  for (const auto& [coordinate, impulse] : late_pushes_)
    state_.dissipated() -= impulse * dynamics_.dofs().velocities(state_.values)[coordinate] / 2;
}

void VerletStepper::report_particles() {
  if (!has_touched_) return;
  double* velocity = dynamics_.dofs().velocities(state_.values);
  for (const auto& [node, force, normal_force, stopped] : particles_->outcome().reactions) {
    reactions_.normal[node] = normal_force;
    for (int axis = 0, first = dynamics_.dofs().first_of(node); axis < dynamics_.model().dimensions; ++axis) {
      reactions_.force[first + axis] = force[axis];
      velocity[first + axis] -= stopped[axis];
    }
  }
  for (const particles::ParticleContacts::Push& push : particles_->pushes())
    reactions_.force[push.coordinate] = push.force;
  particles_->write_normal_forces(reactions_.normal);
}

}  // namespace hooke
