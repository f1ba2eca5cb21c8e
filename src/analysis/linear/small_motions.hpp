#pragma once

// Small motions x about an equilibrium, with the constraints that are active there:
//
//     M·x″ + C·x′ + K·x = f + Gᵀ·λ          G·x = g

#include <vector>

#include "analysis/statics/static_solution.hpp"
#include "constraints/kkt_matrix.hpp"

namespace hooke {

/// Whether a joint or a motor follows it.
bool drives_constraint(const Formula& formula);

struct SmallMotions : Linearisation {
  /// Throws `InputError` for a signal that has no place in these equations.
  explicit SmallMotions(StaticSolution& equilibrium);

  /// Makes C hold the loss factors, as dampers at ω = 1/time. At first it has none of them.
  void set_loss_time(double time);
  /// xᵀ·H·x, with H the sum of η·k.
  [[nodiscard]] double hysteresis(const std::vector<double>& x) const;

  /// Adds (k·K + c·C)·x to the free coordinates of `sum`. x may move the anchors too.
  template <class Scalar>
  void add_product(Scalar k, Scalar c, const std::vector<Scalar>& x, std::vector<Scalar>& sum) const {
    for (const std::vector<JacobianEntry>* list : {&entries, &prescribed})
      for (const JacobianEntry& entry : *list)
        sum[entry.row] += (k * entry.stiffness + c * entry.damping) * x[entry.column];
  }
  /// Factors the KKT matrix of m·M + c·C + K, for `solve_refined`; false if it is singular.
  template <class Scalar>
  bool factor(Scalar m, Scalar c, KktMatrix<Scalar>& matrix) const {
    constexpr double on_coordinates = 1e-15, on_redundant_rows = 1e-9, on_rows = 1e-18;
    return matrix.factor(*this, {m, c, 1, on_coordinates, may_be_redundant ? on_redundant_rows : on_rows});
  }

  const Model& model;
  std::vector<double> gross;  ///< per coordinate, the size of the forces on it
  double load_rate = 0;       ///< as the function of that name gives it
  bool is_skew = false, may_be_redundant = false;

 private:
  std::vector<double> viscous_, hysteretic_;  ///< C and H, as `entries` and then `prescribed` are laid out
};

}  // namespace hooke
