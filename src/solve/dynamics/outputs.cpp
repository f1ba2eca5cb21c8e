#include "solve/dynamics/outputs.hpp"
#include "model/rotations.hpp"

namespace hooke {

OutputReader::OutputReader(const Dynamics& dynamics, const Evaluation& evaluation)
    : dynamics_(dynamics), context_(evaluation.context), multipliers_(evaluation.multipliers) {
  context_.net_force = context_.force;
}

const Energy& OutputReader::energy() { return energy_ ? *energy_ : energy_.emplace(dynamics_.energy(context_)); }

/// Counter-clockwise in the plane; in more dimensions, unless an `axis` is given, the size of the bivector Σ m·x ∧ v.
double OutputReader::angular_momentum(int axis) const {
  const Model& model = dynamics_.model();
  if (model.dimensions == 3) {
    Xyz<> sum{};
    for (int i = model.dofs.first_of(0); i < model.dofs.count(); i += 3)
      sum = sum + context_.mass[i] * cross(xyz_of(context_.position + i), xyz_of(context_.velocity + i));
    model.dofs.for_each_rotation([&](int angle) {
      Xyz<> own = xyz_of(context_.velocity + angle);
      for (int about = 0; about < 3; ++about) own[about] *= context_.mass[angle + about];
      sum = sum + principal_orientation(context_, angle) * own;
    });
    return axis < 0 ? norm(sum) : sum[axis];
  }
  double square = 0;
  for (int first = 0; first < model.dimensions; ++first) {
    for (int second = first + 1; second < model.dimensions; ++second) {
      double sum = 0;
      for (const int i : model.dofs.angles()) sum += context_.mass[i] * context_.velocity[i];
      for (int i = model.dofs.first_of(0); i < model.dofs.count(); i += model.dimensions)
        sum += context_.mass[i] * (context_.position[i + first] * context_.velocity[i + second] -
                                   context_.position[i + second] * context_.velocity[i + first]);
      if (model.dimensions == 2) return sum;
      square += sum * sum;
    }
  }
  return std::sqrt(square);
}

/// Fixed nodes have no mass. A generator that has no others gives their mean.
double OutputReader::centre_of_mass(const Output& output) const {
  const Model& model = dynamics_.model();
  const Directory::Part& part = model.directory[output.element];
  const double* values = output.probe.kind == Probe::Kind::position ? context_.position : context_.velocity;
  double mass = 0, moment = 0, mean = 0;
  for (int node = part.first_node; node < part.first_node + part.node_count; ++node) {
    const int i = model.dofs.first_of(node) + output.which;
    mass += context_.mass[i];
    moment += context_.mass[i] * values[i];
    mean += values[i] / part.node_count;
  }
  return mass > 0 ? moment / mass : mean;
}

std::vector<double> OutputReader::read(std::span<const Output> outputs) {
  std::vector<double> values;
  values.reserve(outputs.size());
  for (const Output& output : outputs) values.push_back(read(output));
  return values;
}

double OutputReader::read(const Output& output) {
  const Model& model = dynamics_.model();
  const double* ledger = context_.internal + model.starting_internals.size();
  switch (output.kind) {
    case Output::Kind::node: return output.probe.read(context_);
    case Output::Kind::ground: {
      const Vector<double> force = dynamics_.ground_force({context_, multipliers_}, output.element);
      return output.which < 0 ? norm(force) : force[output.which];
    }
    case Output::Kind::element: return element_value(model, output, {context_, multipliers_});
    case Output::Kind::state: return context_.internal[output.which];
    case Output::Kind::centre: return centre_of_mass(output);
    case Output::Kind::broken:
      return model.linear->count_broken(output.element, context_.discrete) +
             static_cast<double>(ranges::count_if(model.drawn_links, [&](const DrawnLink& link) {
               return link.label.part == output.element && link.broken >= 0 && context_.discrete[link.broken] != 0;
             }));
    case Output::Kind::expression:
      return dynamics_.expression_of(output).evaluate(context_.time, read(output.formula->inputs).data());
    case Output::Kind::momentum: {
      double sum = 0;
      for (int i = model.dofs.first_of(0) + output.which; i < model.dofs.count(); i += model.dimensions)
        sum += context_.mass[i] * context_.velocity[i];
      return sum;
    }
    case Output::Kind::angular_momentum: return angular_momentum(output.which);
    case Output::Kind::kinetic: return energy().kinetic;
    case Output::Kind::gravity: return energy().gravity;
    case Output::Kind::elastic: return energy().elastic;
    case Output::Kind::total: return energy().total();
    case Output::Kind::supplied: return ledger[0];
    case Output::Kind::dissipated: return ledger[1];
    case Output::Kind::error: break;
  }
  return energy().total() - dynamics_.state.starting_energy - ledger[0] + ledger[1];
}

}  // namespace hooke
