#pragma once

#include <optional>
#include <vector>

#include "analysis/statics/static_forces.hpp"
#include "numeric/general_solver.hpp"
#include "numeric/symmetric_solver.hpp"

namespace hooke {

/// The tangent stiffness matrix K + shift·M + Gᵀ·W·G on the free coordinates. Factoring it tells whether the pose is
/// stable at that shift.
class Tangent {
 public:
  /// An entry of W. Its two rows are the same, or touch the same coordinates.
  struct Weight {
    int first, second;
    double value;
    bool operator==(const Weight&) const = default;
  };

  Tangent(Dynamics& dynamics, const RelaxedStates& states) : dynamics_(dynamics), states_(states) {}

  /// Takes K, as `StaticJacobian` does. The rows have been updated at `context`.
  void take(const EvalContext<double>& context, bool with_contacts);
  /// Whether every eigenvalue is positive. It costs nothing if nothing has changed.
  bool factor(double shift, const std::vector<Weight>& weights);
  void solve(std::vector<double>& values);
  /// (K + shift·M)·x
  void multiply(double shift, const std::vector<double>& x, std::vector<double>& product) const;

  /// Per coordinate, the size of K at its node.
  [[nodiscard]] const std::vector<double>& scale() const { return scale_; }
  /// The shift in the factors; zero if there are none.
  [[nodiscard]] double shift() const { return is_factored_ && is_stable_ ? shift_ : 0; }

 private:
  void order();
  template <class Add>
  void for_each_addition(Add add) const;
  bool factor_skew(bool is_definite);
  /// Whether M⁻¹ times the matrix that `general_` has the pattern of has an eigenvalue in the left half-plane.
  bool has_growing_motion(const std::vector<std::pair<int, int>>& places, const std::vector<double>& values);

  Dynamics& dynamics_;
  const RelaxedStates& states_;
  StaticJacobian jacobian_;
  std::optional<SymmetricSolver> symmetric_;
  GeneralSolver<double> general_;
  std::vector<int> slots_, ordered_for_;  ///< per entry; and the rows' coordinates
  std::vector<double> stiffness_, scale_, mass_;
  std::vector<Weight> weights_;
  double shift_ = 0;
  bool is_factored_ = false, is_stable_ = false;
};

}  // namespace hooke
