#pragma once

// The linear system of an implicit Runge-Kutta stage, for an eigenvalue s of the method over the step:
//
//     s·Δq − Δv = r_q          M·(s·Δv − r_v) = −K·Δq − C·Δv + Gᵀ·Δλ          G·Δv = −r_λ
//
// Without Δq it is the KKT matrix of s·M + C + K/s. The scene's states border that, and are found from their Schur
// complement.

#include <array>
#include <vector>

#include "constraints/kkt_matrix.hpp"
#include "solve/dynamics/dynamics.hpp"
#include "solve/dynamics/states.hpp"

namespace hooke {

/// The dynamics at one state, as Newton's iteration sees them.
struct StageLinearisation : Linearisation {
  /// The rows have been updated at the evaluation.
  void take(Dynamics& dynamics, const Evaluation& evaluation);
  /// Bounds on the stiffness and the damping per unit mass, by Gershgorin's circles.
  [[nodiscard]] std::array<double, 2> greatest_rates() const;

  StateCoupling states;
  double state_rate = 0;

 private:
  std::vector<JacobianEntry> terms_;
};

template <class Scalar>
class NewtonMatrix {
 public:
  /// False if it is singular.
  bool factor(const StageLinearisation& linear, Scalar eigenvalue) {
    linear_ = &linear;
    inverse_ = 1.0 / eigenvalue;
    return kkt_.factor(linear, {eigenvalue, 1, inverse_}) &&
           (linear.states.forces.empty() || factor_states(eigenvalue));
  }
  /// Turns the residuals, laid out as `State::values` and then one per active row, into the changes.
  void solve(std::vector<Scalar>& values);
  [[nodiscard]] double fill() const { return kkt_.fill(); }

 private:
  bool factor_states(Scalar eigenvalue);
  void solve_states(std::vector<Scalar>& values);

  const StageLinearisation* linear_ = nullptr;
  Scalar inverse_ = 0;
  KktMatrix<Scalar> kkt_;
  std::vector<Scalar> reduced_;
  std::vector<std::vector<Scalar>> responses_;  ///< Δv and Δλ, for a unit of each state
  GeneralSolver<Scalar> complement_;
};

}  // namespace hooke
