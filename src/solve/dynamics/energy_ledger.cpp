#include "solve/dynamics/energy_ledger.hpp"

namespace hooke {

Energy energy_of(const ForceEvaluator& forces, const EvalContext<double>& context, std::vector<StoredEnergy>* stored) {
  const Model& model = forces.model();
  const Vector<double> gravity = model.gravity(context);
  Energy energy;
  for (const int i : model.dofs.all())
    energy.kinetic += 0.5 * context.mass[i] * context.velocity[i] * context.velocity[i];
  for (int node = 0; node < model.node_count(); ++node)
    for (int axis = 0, first = model.dofs.first_of(node); axis < context.dimensions; ++axis)
      energy.gravity -= context.mass[first] * gravity[axis] * context.position[first + axis];
  for (const Batch* batch : forces.batches()) batch->add_energy(context, energy.elastic, stored);
  return energy;
}

Power applied_power(const ForceEvaluator& forces, const EvalContext<double>& context,
                    const std::vector<std::int32_t>* nodes) {
  const Model& model = forces.model();
  Power power;
  for (const Batch* batch : forces.batches())
    if (nodes == nullptr || batch != model.linear) batch->add_power(context, power);
  for (const Drive& drive : model.drives)
    power.supplied -= context.force[drive.coordinate] * context.velocity[drive.coordinate];
  const int count = nodes != nullptr ? static_cast<int>(nodes->size()) : model.node_count();
  const auto node_at = [&](int place) { return nodes != nullptr ? (*nodes)[place] : place; };
  for (int axis = 0; axis < context.dimensions; ++axis) {
    const double rate = model.gravity.components[axis].rate(context);
    for (int place = 0; place < count && rate != 0; ++place) {
      const int i = model.dofs.first_of(node_at(place)) + axis;
      power.supplied -= context.mass[i] * rate * context.position[i];
    }
  }
  if (!forces.has_drag()) return power;
  const Vector<double> wind = model.wind(context);
  for (int place = 0; place < count; ++place) {
    const int node = node_at(place);
    const Vector<double> velocity(context.velocity + model.dofs.first_of(node), context.dimensions);
    power.dissipated += model.nodes[node].drag * dot(velocity - wind, velocity);
  }
  return power;
}

}  // namespace hooke
