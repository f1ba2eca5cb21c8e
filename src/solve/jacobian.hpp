#pragma once

#include <vector>

#include "model/batch.hpp"
#include "model/model.hpp"

namespace hooke {

/// One entry of K = −∂f/∂q and C = −∂f/∂v. Repeats add up.
struct Slope {
  int row, column;
  double stiffness, damping;
};

/// Exact derivatives of the forces, by running each element's own code on dual numbers.
class Differentiator {
 public:
  /// Takes the state to differentiate at, with every slope zero. The pass that it gives lasts until the next call.
  Pass<Dual>& load(const Pass<double>& pass, int coordinate_count);

  /// Appends the entries in the rows of free coordinates. The rows' forces count unless `row_force` is null.
  void add(const Model& model, const Batch& batch, const double* row_force, std::vector<Slope>& slopes);
  void add(const Model& model, const Batch& batch, int element, const double* row_force, std::vector<Slope>& slopes);
  static void add_drag(const Model& model, std::vector<Slope>& slopes);

  std::vector<Dual> position, velocity, force;

 private:
  Pass<Dual> pass_;
  std::vector<int> touched_, columns_;
};

}  // namespace hooke
