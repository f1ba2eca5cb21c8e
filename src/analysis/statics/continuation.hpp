#pragma once

// Pseudo-transient continuation (Kelley and Keyes 1998). One step is backward
// Euler's on M·q′ = f(q) + Gᵀ·λ,
//
//     drag·M·(q − centre) = f(q) + Gᵀ·λ
//
// by Newton's method, with the centre at the step's start. A step counts only if K + drag·M is positive where it ends,
// so the steps lead downhill and never to an unstable equilibrium; and as the drag falls, they become Newton's own.

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "analysis/statics/static_step.hpp"

namespace hooke {

class Continuation {
 public:
  /// `tick` is called at each iteration.
  Continuation(Dynamics& dynamics, const RelaxedStates& states, std::function<void()> tick);

  enum class Verdict : std::uint8_t { done, too_far, unstable, failed };
  struct Attempt {
    Verdict verdict = Verdict::failed;
    double move = 0;  ///< as a share of the reach
    int iterations = 0;
    double better_drag = 0;  ///< for a step that went too far
  };

  /// Starts a step from the state. The rigid contacts have been gathered.
  void begin();
  /// Tries it. `reach` is how far each coordinate may go, and `kick` is added to the centre unless it is empty.
  Attempt attempt(double drag, const std::vector<double>& reach, const std::vector<double>& kick);
  /// Undoes an attempt.
  void go_back();
  /// Keeps it: notes which friction has broken away.
  void accept();

  /// The way in which the state falls fastest, with its largest entry 1 in the scene's size or in radians; empty if
  /// it is stable with `least_drag`. Raises `drag` to what stops the fall.
  std::vector<double> unstable_way(double least_drag, double& drag);

  /// The positions at the start of the step.
  [[nodiscard]] const std::vector<double>& origin() const { return origin_; }
  /// As `gross_forces` gave them there.
  [[nodiscard]] const std::vector<double>& gross() const { return gross_; }
  /// The context of the state as it is, with the signals' switches brought up to date.
  EvalContext<double> look();

  /// Friction is bounded by the normal forces at the start of the step. In a jam the two can chase each other for ever.
  bool lags_friction = false;

 private:
  /// Of Newton's method in one attempt.
  struct Progress {
    int iteration = 0, shifts = 0, unsettled = 0;
    double shift = 0, last_shift = 0;  ///< in the matrix: the drag, or more
    bool is_stale = false;             ///< the matrix is an earlier one
    bool is_flat = false;              ///< it leaves out the rigid contacts' geometric stiffness
  };

  void evaluate(double drag);
  std::vector<double> slips();
  std::vector<double> bound_rows();
  bool add_missed(bool is_thorough);
  void return_from_beyond();
  StaticStep::Outcome solve_linear(double drag, Progress& progress);
  void adopt_forces();
  [[nodiscard]] bool have_rows_swung() const;
  [[nodiscard]] bool has_redundant_opened() const;
  double shorten(double drag);

  Dynamics& dynamics_;
  State& state_;
  const RelaxedStates& states_;
  std::function<void()> tick_;
  Tangent tangent_;
  StaticStep solver_;
  State start_;
  ConstraintRows start_rows_;
  std::vector<double> origin_, centre_, gross_, loading_, net_force_, load_, step_, moved_;
  std::map<Contact, std::vector<double>> approaches_;  ///< per row of a contact that has closed in this step
  double least_compliance_ = 0;
  bool is_first_ = true, drops_redundant_ = true, reuses_factors_ = true;
};

}  // namespace hooke
