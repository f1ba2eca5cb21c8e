#pragma once

// Finds x and the rows' forces λ with
//
//     H·x = load + Gᵀ·λ          slack = G·x + bias + compliance·λ
//
// where each λ keeps within its bounds, and its slack is zero unless it is at one.
//
// It is the method of multipliers: λ = λ̄ − ρ·slack with a penalty ρ far above the masses, and λ̄ then takes λ's value.
// The matrix H + Gᵀ·ρ·G is positive definite however redundant the rows are, and they share their load evenly. Which
// rows are at their bounds is found by switching them all at once, or, should that not settle, by descent.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/rows.hpp"
#include "numeric/symmetric_solver.hpp"

namespace hooke {

/// What is asked of one row, and the answer.
struct Demand {
  double low = 0, high = 0;  ///< equal for a given force, infinite for an equality
  double bias = 0, compliance = 0;
  int normal = -1;  ///< friction: the bounds are at most `coefficient` times that row's force
  double coefficient = 0;
  double former = 0, reverse_coefficient = 0;  ///< the coefficient for a force against the former one
  bool is_pinned = false;                      ///< it stays at the bound that it starts at

  double force = 0;       ///< the first guess, then the answer
  std::int8_t bound = 0;  ///< likewise: −1 at `low`, 1 at `high`

  static Demand given(double force) { return {.low = force, .high = force, .force = force, .bound = -1}; }
  static Demand equality(double bias) { return {.low = -INFINITY, .high = INFINITY, .bias = bias}; }
};

/// In a heap of hundreds of touches, many change at every step, and each change costs a factorisation. A method that
/// steps may let such islands be swept by Gauss-Seidel instead, from the last step's forces: cheap, and approximate.
struct Crowding {
  bool is_crowded = false;     ///< sweep them without trying the exact way
  bool has_struggled = false;  ///< set when the exact way has been given up
};

struct RowProblem {
  const Rows& rows;
  std::span<Demand> demands;
  const double* mass;
  const double* load = nullptr;    ///< per coordinate; null for none
  const double* weight = nullptr;  ///< β per coordinate, for H = M + β·C + β²·K; null for H = M
  double tolerance = 1e-13;
  Crowding* crowding = nullptr;  ///< null if it must be exact
};

/// Coordinates and rows that are coupled to each other and to nothing else.
class RowIsland {
 public:
  struct Coupling {
    int row, column;  ///< local
    double stiffness, damping;
    int slot = 0;
  };

  std::vector<int> coordinates, rows;
  std::vector<Coupling> couplings;

  /// Fixes the matrix's pattern: the rows', and the couplings' as they are now. `local` numbers the coordinates.
  void analyse(const Rows& all, const std::vector<int>& local, int angle_count);
  /// To be called when the couplings have been replaced by others within the pattern.
  void place_couplings();
  /// Writes its coordinates of x, and tells whether it converged.
  bool solve(const RowProblem& problem, double* x);

  /// Whether the last answer was swept.
  [[nodiscard]] bool was_swept() const { return was_swept_; }

  /// What a row that can move nothing does.
  static void answer_idle(Demand& demand);

 private:
  /// How friction's bounds follow the normal forces.
  enum class Relaxation : std::uint8_t { none, half, falling };
  struct Entry {
    int source, local;  ///< in `Rows::slopes`, and among the coordinates
  };
  struct Line {
    Demand* demand = nullptr;
    int first = 0, last = 0, first_slot = 0;
    double mass = 0, penalty = 0, stiffness = 0, low = 0, high = 0, first_force = 0;
    double slack = 0, change = 0;  ///< G·x + bias, and G·step
    bool is_factored = false;      ///< its penalty is in the factors

    [[nodiscard]] double trial(double along = 0) const {
      return (demand->force - penalty * (slack + along * change)) / (1 + penalty * demand->compliance);
    }
    [[nodiscard]] bool is_fixed() const { return demand->low == demand->high || demand->is_pinned || penalty == 0; }
    [[nodiscard]] bool is_inside() const { return demand->bound == 0 && penalty > 0; }
    [[nodiscard]] double force() const { return demand->bound < 0 ? low : demand->bound > 0 ? high : trial(); }
  };

  void load_matrix(const RowProblem& problem);
  void load_rows(const RowProblem& problem);
  /// One past the last friction row of the contact that `first` begins; for any other row, the next.
  [[nodiscard]] std::size_t group_end(std::size_t first) const {
    const int normal = lines_[first].demand->normal;
    std::size_t last = first + 1;
    while (normal >= 0 && last < lines_.size() && lines_[last].demand->normal == normal) ++last;
    return last;
  }
  void order_matrix();
  bool factor();
  bool iterate(const RowProblem& problem, int most_steps);
  [[nodiscard]] bool can_be_swept(const RowProblem& problem) const;
  void sweep(const RowProblem& problem);
  double sweep_friction(const RowProblem& problem, std::size_t first, std::size_t last);
  [[nodiscard]] double swept_slack(const Line& line) const;
  double set_force(Line& line, double force);
  /// H·vector
  void multiply(const std::vector<double>& vector, std::vector<double>& product) const;
  void find_step(const RowProblem& problem);
  [[nodiscard]] double best_length();
  bool classify(bool is_descending);
  void bound_friction(const RowProblem& problem, Relaxation relaxation);
  void start_over(const RowProblem& problem);

  std::optional<SymmetricSolver> matrix_;
  std::vector<Entry> entries_;
  std::vector<Line> lines_;
  std::vector<int> slots_, diagonal_slots_;
  int angles_ = 0;  ///< the first coordinates are angles
  std::vector<double> slopes_, diagonal_, coupled_, x_, step_, residual_, product_;
  bool is_factored_ = false, is_placed_ = false, was_swept_ = false;
};

}  // namespace hooke
