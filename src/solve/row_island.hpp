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
#include "solve/jacobian.hpp"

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
  enum class Outcome : std::uint8_t { converged, failed, to_be_swept };

  std::vector<int> coordinates, rows;

  /// Takes the rows' pattern. `local` numbers the coordinates. The same pattern again keeps the matrix's ordering.
  void analyse(const Rows& all, const std::vector<int>& local, int angle_count);
  /// Takes K and C. Later ones must lie within the pattern of the first, and of the rows.
  void set_slopes(std::span<const Slope> slopes, const std::vector<int>& local);
  /// Writes its coordinates of x, unless it leaves that to a sweep.
  Outcome solve(const RowProblem& problem, double* x);

  [[nodiscard]] bool can_be_swept(const RowProblem& problem) const;
  /// Whether the last answer was left to a sweep.
  [[nodiscard]] bool was_swept() const { return was_swept_; }

  /// What a row that can move nothing does.
  static void answer_idle(Demand& demand);

 private:
  /// How friction's bounds follow the normal forces.
  enum class Relaxation : std::uint8_t { none, half, falling };
  struct Coupling {
    int row = -1, column = -1;  ///< local
    double stiffness = 0, damping = 0;
    int slot = 0;
  };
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
  /// H·vector
  void multiply(const std::vector<double>& vector, std::vector<double>& product) const;
  void find_step(const RowProblem& problem);
  [[nodiscard]] double best_length();
  bool classify(bool is_descending);
  void bound_friction(const RowProblem& problem, Relaxation relaxation);
  void start_over(const RowProblem& problem);

  std::optional<SymmetricSolver> matrix_;
  std::vector<int> analysed_;  ///< the coordinates then
  std::vector<Coupling> couplings_;
  std::vector<Entry> entries_;
  std::vector<Line> lines_;
  std::vector<int> slots_, diagonal_slots_;
  double total_stiffness_ = 0, total_damping_ = 0;  ///< on the diagonal, but for the angles
  int angles_ = 0;                                  ///< the first coordinates are angles
  std::vector<double> slopes_, diagonal_, coupled_, x_, step_, residual_, product_;
  bool is_factored_ = false, is_placed_ = false, was_swept_ = false;
};

}  // namespace hooke
