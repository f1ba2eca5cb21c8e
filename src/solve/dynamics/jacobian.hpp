#pragma once

// K = −∂f/∂q and C = −∂f/∂v, exactly, by forward-mode automatic differentiation: each element's own code is
// run on dual numbers. With the multipliers, f includes Gᵀ·λ, and K the constraints' geometric stiffness.

#include <vector>

#include "solve/dynamics/force_evaluator.hpp"

namespace hooke {

class Differentiator {
 public:
  explicit Differentiator(const ForceEvaluator& forces) : forces_(forces) {}

  /// Takes the state to differentiate at, with every derivative zero. The context lasts until the next call.
  EvalContext<Dual>& load(const EvalContext<double>& context);
  /// Sets the direction of the first derivative, in one coordinate.
  void seed(int coordinate, double position, double velocity) {
    position_[coordinate].slope[0] = position;
    velocity_[coordinate].slope[0] = velocity;
  }
  void seed_internal(int slot, double rate) { internal_[slot].slope[0] = rate; }
  /// The derivative of all the forces along the seeded direction, per coordinate.
  std::vector<double> directional(const double* multipliers);

  /// Appends an element's entries in the rows of free coordinates. Its constraints count unless `multipliers` is null.
  void add(const Batch& batch, int element, const double* multipliers, std::vector<JacobianEntry>& entries);
  void add_drag(std::vector<JacobianEntry>& entries) const;
  enum class Terms : std::uint8_t {
    all,
    applied,
    others
  };  ///< the applied forces are those of parts without constraints
  /// Appends the entries of the whole model.
  void assemble(const Evaluation& evaluation, std::vector<JacobianEntry>& entries, Terms terms = Terms::all);

  /// Calls `visit(batch, element, coordinate, force)` with each element's own forces.
  template <class Visit>
  void for_each_force(const Evaluation& evaluation, Visit visit) {
    load(evaluation.context);
    for (const Batch* batch : forces_.batches()) {
      for (int element = 0; element < batch->size(); ++element) {
        batch->apply(element, context_, evaluation.multipliers);
        batch->touched(element, touched_);
        for (const int i : touched_) visit(*batch, element, i, std::exchange(force_[i], 0.0).value);
      }
    }
  }

 private:
  const ForceEvaluator& forces_;
  EvalContext<Dual> context_;
  std::vector<Dual> position_, velocity_, internal_, force_;
  std::vector<int> touched_, columns_;
};

}  // namespace hooke
