#pragma once

// One implicit stage of a time-stepping method. Newton's method solves, island by island,
//
//     q = q̂ + β·v          M·(v − v̂) = β·(f(q, v) + Gᵀ·λ)
//
// with every constraint's gap, or rate, as its bounds allow. Each island has its own β.

#include <cstdint>
#include <vector>

#include "solve/dynamics/dynamics.hpp"

namespace hooke {

class ImplicitStage {
 public:
  explicit ImplicitStage(Dynamics& dynamics) : dynamics_(dynamics) {}

  /// Finds the islands. `start` is the evaluation of the state.
  void prepare(const ForwardDynamics& start);
  /// Per row, the gap that counts as closed.
  std::vector<double> allowed_gaps;
  [[nodiscard]] const std::vector<Island>& islands() const { return solver_.islands(); }

  [[nodiscard]] int island_of(int coordinate) const { return solver_.island_of(coordinate); }

  /// `base` is laid out as `State::values`, and `weight` is β per coordinate and then for the internal states. `values`
  /// has the first guess at the velocities, and receives the answer for the islands marked in `is_active`. On success
  /// the evaluator's forces are those of the answer.
  bool solve(double time, const std::vector<double>& base, const std::vector<double>& weight,
             std::vector<std::uint8_t> is_active, std::vector<double>& values);

  /// Of the last solve.
  [[nodiscard]] const std::vector<double>& multipliers() const { return forces_; }
  /// Whether the row is in a heap, whose forces were not found at the start.
  [[nodiscard]] bool is_stale(int row) const { return is_stale_[row] != 0; }
  /// Each row's answer, with its force as an impulse over `duration`.
  [[nodiscard]] std::vector<BoundedRow> impulses(double duration) const;
  /// The island that failed last.
  [[nodiscard]] int failed_island() const { return failed_island_; }

 private:
  struct Element {
    const Batch* batch;
    int number, coordinate, size;  ///< one of its free coordinates, and their number
  };
  /// What gives an island its K and C.
  struct Members {
    std::vector<Element> elements;
    std::vector<JacobianEntry> drag;
    int entries = 0;  ///< in the elements' own matrices, which measures their cost
    bool is_linearised = false;
  };

  void find_islands();
  void linearise(const EvalContext<double>& context, const std::vector<std::uint8_t>& is_active, int iteration);
  EvalContext<double> move(double time, const std::vector<double>& base, const std::vector<double>& weight,
                           std::vector<double>& values);
  void bound_rows(const Island& island, double weight, bool is_late);

  Dynamics& dynamics_;
  ConstraintSolver solver_;
  Couplings couplings_;
  std::vector<Element> elements_;
  std::vector<Members> members_;  ///< per island
  std::vector<int> touched_;
  std::vector<JacobianEntry> entries_;
  std::vector<BoundedRow> bounded_rows_;
  std::vector<std::uint8_t> is_unmoved_, is_stale_;  ///< per row
  std::vector<double> forces_, load_, change_;
  std::vector<double> levers_;  ///< per angle: its body's radius of gyration
  int failed_island_ = 0;
};

}  // namespace hooke
