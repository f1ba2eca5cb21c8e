#include "solve/outputs.hpp"

namespace hooke {

OutputReader::OutputReader(const Dynamics& dynamics, const Pass<double>& pass) : dynamics_(dynamics), pass_(pass) {
  pass_.net_force = dynamics.force.data();
}

const Energy& OutputReader::energy() { return energy_ ? *energy_ : energy_.emplace(dynamics_.energy(pass_)); }

/// Counter-clockwise in the plane; in more dimensions, the size of the bivector Σ m·x ∧ v.
double OutputReader::angular_momentum() const {
  const Model& model = dynamics_.model();
  double square = 0;
  for (int first = 0; first < model.dimensions; ++first) {
    for (int second = first + 1; second < model.dimensions; ++second) {
      double sum = 0;
      for (int i = 0; i < model.angle_count; ++i) sum += pass_.mass[i] * pass_.velocity[i];
      for (int i = model.angle_count; i < model.coordinate_count(); i += model.dimensions)
        sum += pass_.mass[i] * (pass_.position[i + first] * pass_.velocity[i + second] -
                                pass_.position[i + second] * pass_.velocity[i + first]);
      if (model.dimensions == 2) return sum;
      square += sum * sum;
    }
  }
  return std::sqrt(square);
}

double OutputReader::read(const Output& output) {
  const Model& model = dynamics_.model();
  const double* ledger = pass_.internal + model.starting_internals.size();
  switch (output.kind) {
    case Output::Kind::node: return output.probe.read(pass_);
    case Output::Kind::element:
      return model.batches[output.batch]->output(output.element, output.which, {pass_, dynamics_.row_force.data()});
    case Output::Kind::momentum: {
      double sum = 0;
      for (int i = model.angle_count + output.which; i < model.coordinate_count(); i += model.dimensions)
        sum += pass_.mass[i] * pass_.velocity[i];
      return sum;
    }
    case Output::Kind::angular_momentum: return angular_momentum();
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
