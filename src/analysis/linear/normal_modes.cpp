// The equations are projected onto a few shapes that the constraints allow, and solved there. In a small scene those
// are all the shapes that there are. In a large one they are the lowest undamped modes, by Lanczos's method on (K +
// shift·M)⁻¹, and then whatever the damped modes still lack: that inverse times their residuals.

#include "analysis/linear/normal_modes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "analysis/linear/quadratic_eigenproblem.hpp"
#include "analysis/linear/state_loop.hpp"
#include "analysis/statics/static_forces.hpp"
#include "base/ranges.hpp"
#include "numeric/inner_product.hpp"
#include "numeric/symmetric_solver.hpp"

namespace hooke {
namespace {

/// Relative differences: between shapes that count as one, between equal entries or dependent rows, and between rates.
constexpr double same_shape = 1e-5, same_entry = 1e-7, same_rate = 1e-9;
/// An eigenvalue below this share of the typical one is that of a free motion.
constexpr double free_motion = 1e-10;

using Complex = std::complex<double>;

[[noreturn]] void give_up() {
  throw SolverError(0, "",
                    "the modes could not be found. Ask for fewer, or bring the stiffest and the softest parts closer "
                    "together: use rods for springs that are all but rigid.");
}

/// Shapes of unit modal mass that are at right angles to each other, with K and C among them.
class Subspace {
 public:
  explicit Subspace(const SmallMotions& system) : system_(system) {}

  /// Adds what is new in the shape, if that is more than `least`.
  bool add(std::vector<double> shape, double least) {
    for (int round = 0; round < 2; ++round) {
      for (const std::vector<double>& other : shapes_) {
        const double overlap = weighed(shape, other);
        for (std::size_t i = 0; i < shape.size(); ++i) shape[i] -= overlap * other[i];
      }
      if (!(weighed(shape, shape) > least * least)) return false;
    }
    const double length = std::sqrt(weighed(shape, shape));
    for (double& entry : shape) entry /= length;
    shapes_.push_back(std::move(shape));
    border(stiffness_, &JacobianEntry::stiffness);
    border(damping_, &JacobianEntry::damping);
    return true;
  }

  [[nodiscard]] std::vector<QuadraticMode> modes() const {
    std::vector<QuadraticMode> found = quadratic_modes(stiffness_, damping_, system_.is_skew);
    if (found.size() != shapes_.size()) give_up();
    return found;
  }

  [[nodiscard]] std::vector<QuadraticMode> modes(const StateLoop& loop) const {
    std::vector<QuadraticMode> found = loop.modes(shapes_, stiffness_, damping_);
    if (found.empty()) give_up();
    return found;
  }

  [[nodiscard]] std::vector<Complex> expanded(const std::vector<Complex>& weights) const {
    std::vector<Complex> sum(system_.size());
    for (std::size_t shape = 0; shape < weights.size(); ++shape)
      for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weights[shape] * shapes_[shape][i];
    return sum;
  }

 private:
  [[nodiscard]] double weighed(const std::vector<double>& left, const std::vector<double>& right) const {
    double sum = 0;
    for (std::size_t i = 0; i < left.size(); ++i) sum += system_.mass[i] * left[i] * right[i];
    return sum;
  }

  /// Gives the matrix the last shape's row and column.
  void border(Columns& matrix, double JacobianEntry::*part) const {
    const std::vector<double>& last = shapes_.back();
    std::vector<double> product(last.size()), transposed(last.size());
    for (const JacobianEntry& entry : system_.entries) {
      product[entry.row] += entry.*part * last[entry.column];
      transposed[entry.column] += entry.*part * last[entry.row];
    }
    matrix.emplace_back();
    for (std::size_t shape = 0; shape < shapes_.size(); ++shape) {
      double in_column = 0, in_row = 0;
      for (std::size_t i = 0; i < last.size(); ++i) {
        in_column += shapes_[shape][i] * product[i];
        in_row += shapes_[shape][i] * transposed[i];
      }
      matrix.back().push_back(in_column);
      if (shape + 1 < shapes_.size()) matrix[shape].push_back(in_row);
    }
  }

  const SmallMotions& system_;
  Columns shapes_, stiffness_, damping_;
};

/// (K + shift·M)⁻¹ within the constraints, with K made symmetric and the shift just enough to hold what is free.
class Flexibility {
 public:
  explicit Flexibility(const SmallMotions& system) : symmetric_(system) {
    double stiffness = 0, mass = 0;
    for (const int i : system.free) {
      stiffness += system.stiffness[i];
      mass += system.mass[i];
    }
    shift = stiffness > 0 ? free_motion * stiffness / mass + same_entry * system.load_rate : 1;
    if (system.active.empty()) {
      factor_freely();
      return;
    }
    std::vector<JacobianEntry> halves;
    for (const auto& [row, column, value, damping] : system.entries)
      halves.insert(halves.end(), {{row, column, value / 2, 0}, {column, row, value / 2, 0}});
    symmetric_.take(system.model, system.mass.data(), halves, system.rows, system.active);
    symmetric_.stiffness = system.stiffness;
    if (!symmetric_.factor(shift, 0.0, kkt_)) give_up();
  }

  void apply(std::vector<double>& values) {
    if (free_) return free_->solve(values);
    values.resize(values.size() + symmetric_.active.size());
    kkt_.solve_refined(values);
    values.resize(symmetric_.size());
  }

  double shift = 0;

 private:
  void factor_freely() {
    const SmallMotions& system = symmetric_;
    const std::vector<std::uint8_t>& is_free = system.model.is_free;
    std::vector<std::pair<int, int>> pairs;
    for (const JacobianEntry& entry : system.entries)
      if (entry.row > entry.column) pairs.emplace_back(entry.row, entry.column);
    SymmetricSolver& matrix = free_.emplace(system.size(), pairs);
    const std::span<double> values = matrix.values();
    for (int tries = 0; tries < 20; ++tries, shift *= 10) {
      ranges::fill(values, 0.0);
      for (int i = 0; i < system.size(); ++i) values[matrix.slot(i, i)] = is_free[i] != 0 ? shift * system.mass[i] : 1;
      for (const auto& [row, column, value, damping] : system.entries)
        values[matrix.slot(row, column)] += row == column ? value : value / 2;
      if (matrix.factor()) return;
    }
    give_up();
  }

  SmallMotions symmetric_;
  KktMatrix<double> kkt_;
  std::optional<SymmetricSolver> free_;
};

void add_every_shape(const SmallMotions& system, Subspace& subspace, const KeepGoing& progress) {
  const int size = static_cast<int>(system.free.size());
  const ConstraintRows& rows = system.rows;
  Columns gradients;
  for (const int row : system.active) {
    std::vector<double> whole(system.size());
    rows.add_force(row, 1, whole.data());
    double length = 0;
    for (const int i : system.free) length = std::hypot(length, whole[i] /= system.model.lever_of(i));
    gradients.emplace_back();
    for (const int i : system.free) gradients.back().push_back(whole[i] / length);
  }
  for (const std::vector<double>& allowed : orthogonal_complement(gradients, size, same_entry)) {
    report_progress(progress, 0.5);
    std::vector<double> shape(system.size());
    for (int i = 0; i < size; ++i) shape[system.free[i]] = allowed[i] / system.model.lever_of(system.free[i]);
    subspace.add(std::move(shape), 0);
  }
}

bool keeps_rows(const SmallMotions& system, const std::vector<double>& shape) {
  double broken = 0, whole = 0;
  for (const int row : system.active) {
    broken += std::abs(system.rows.times(row, shape.data()));
    whole += system.rows.magnitude(row, shape.data());
  }
  const auto is_smaller = [](double left, double right) { return std::abs(left) < std::abs(right); };
  return broken <= same_shape * (whole + std::abs(*ranges::max_element(shape, is_smaller)));
}

void add_lowest_shapes(const SmallMotions& system, int count, Flexibility& flexibility, Subspace& subspace,
                       const KeepGoing& progress) {
  std::vector<double> roots(system.size());
  for (const int i : system.free) roots[i] = std::sqrt(system.mass[i]);
  double solves = 0;
  const auto apply = [&](std::vector<double>& values) {
    ++solves;
    report_progress(progress, 0.8 * solves / (solves + 3 * count + 20));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] *= roots[i];
    flexibility.apply(values);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] *= roots[i];
  };
  Eigenpairs<double> found = largest_eigenpairs(system.size(), count, apply);
  if (found.values.empty() && system.active.size() < system.free.size()) give_up();
  for (std::vector<double>& shape : found.vectors) {
    for (std::size_t i = 0; i < shape.size(); ++i) shape[i] = roots[i] > 0 ? shape[i] / roots[i] : 0;
    if (keeps_rows(system, shape)) subspace.add(std::move(shape), 0.5);
  }
}

/// Adds what a motion `weights`·e^(s·t) lacks, with `square` for s², and tells whether that was anything.
bool add_lack(const SmallMotions& system, Flexibility& flexibility, Subspace& subspace, Complex square, Complex s,
              const std::vector<Complex>& weights) {
  double length = 0;
  for (const Complex weight : weights) length = std::hypot(length, std::abs(weight));
  if (length < 1e-12) return false;
  const std::vector<Complex> shape = subspace.expanded(weights);
  std::vector<Complex> residual(shape.size());
  for (const int i : system.free) residual[i] = square * system.mass[i] * shape[i];
  system.add_product<Complex>(1, s, shape, residual);
  bool has_grown = false;
  for (const Complex part : {Complex(1), Complex(0, 1)}) {
    std::vector<double> lack(shape.size());
    for (std::size_t i = 0; i < lack.size(); ++i) lack[i] = (part * residual[i]).real() / length;
    flexibility.apply(lack);
    has_grown |= subspace.add(std::move(lack), same_shape);
  }
  return has_grown;
}

std::vector<QuadraticMode> lowest_modes(const SmallMotions& system, const StateLoop& loop, int count,
                                        Subspace& subspace, const KeepGoing& progress) {
  constexpr int most_rounds = 10;
  const bool is_damped = ranges::any_of(system.damping, [](double c) { return c > 0; });
  Flexibility flexibility(system);
  add_lowest_shapes(system, count + (is_damped || system.is_skew ? 2 : 0), flexibility, subspace, progress);
  std::vector<QuadraticMode> modes = subspace.modes();
  bool has_grown = is_damped || system.is_skew;
  for (int round = 0; round < most_rounds && has_grown && std::ssize(modes) < 400 + count; ++round) {
    has_grown = false;
    for (int i = 0; i < std::min<int>(count, static_cast<int>(modes.size())); ++i) {
      report_progress(progress, 0.8 + 0.2 * round / most_rounds);
      const QuadraticMode& mode = modes[i];
      if (system.is_skew) has_grown |= add_lack(system, flexibility, subspace, -mode.square, 0, mode.shape);
      for (int which = 0; which < 2 && std::abs(mode.square) > 1e-3 * flexibility.shift; ++which)
        has_grown |= add_lack(system, flexibility, subspace, mode.roots[which] * mode.roots[which], mode.roots[which],
                              mode.damped_shapes[which]);
    }
    if (has_grown) modes = subspace.modes();
  }
  // What the states' forces deflect, and what that deflection's inertia does in turn.
  for (std::vector<double> load : loop.forces()) {
    for (int order = 0; order < most_rounds; ++order) {
      for (int i = 0; i < system.size(); ++i) load[i] *= system.place[i] < 0 ? 0 : order > 0 ? system.mass[i] : 1;
      flexibility.apply(load);
      const double length = std::sqrt(inner(load, load, system.mass.data()));
      for (double& entry : load) entry /= length;
      if (!subspace.add(load, same_entry)) break;
    }
  }
  return modes;
}

NormalMode described(const SmallMotions& system, const QuadraticMode& small, const std::vector<Complex>& motion,
                     bool is_skew) {
  int largest = system.free.front();
  for (const int i : system.free)
    if (std::abs(motion[i]) * system.model.lever_of(i) >
        (1 + same_entry) * std::abs(motion[largest]) * system.model.lever_of(largest))
      largest = i;
  NormalMode found{{}, std::vector<double>(motion.size())};
  Mode& mode = found.mode;
  double stiffness = 0, gross = 0;
  for (const int i : system.free) {
    const double entry =
        motion[largest] == 0.0 ? 0 : (motion[i] / (motion[largest] * system.model.lever_of(largest))).real();
    found.shape[i] = std::abs(entry) * system.model.lever_of(i) > tolerance::exact_solve ? entry : 0;
    mode.modal_mass += system.mass[i] * entry * entry;
    gross += system.stiffness[i] * entry * entry;
  }
  // Rayleigh's quotient is spared the rounding of the stiffest modes.
  for (const JacobianEntry& entry : system.entries)
    stiffness += entry.stiffness * found.shape[entry.row] * found.shape[entry.column];
  const Complex square = is_skew ? small.square : stiffness / mode.modal_mass;
  const double rounding = tolerance::sum_rounding * gross / mode.modal_mass + free_motion * system.load_rate;
  if (std::abs(square) <= rounding) return found;
  if (square.real() < 0 && square.imag() == 0) {
    found.is_unstable = -square.real() > 1e3 * rounding;
    return found;
  }
  found.rate = std::sqrt(std::abs(square));
  const double rate = std::sqrt(std::abs(small.roots[0] * small.roots[1]));
  const double decay = -(small.roots[0] + small.roots[1]).real() / 2;
  mode.frequency_hz = found.rate / (2 * std::numbers::pi);
  mode.damping_ratio = std::abs(decay) > tolerance::exact_solve * rate && rate > 0 ? decay / rate : 0;
  mode.damped_hz =
      std::abs(small.roots[0].imag()) * (found.rate / std::sqrt(std::abs(small.square))) / (2 * std::numbers::pi);
  if (!std::isfinite(mode.damped_hz)) mode.damped_hz = mode.frequency_hz;
  if (const double lost = system.hysteresis(found.shape); lost > 0) {
    const double viscous = mode.damping_ratio, ratio = viscous + lost / (2 * mode.modal_mass * std::abs(square));
    mode.damping_ratio = ratio;
    if (std::abs(viscous) < 1) mode.damped_hz *= std::sqrt(std::max(0.0, 1 - ratio * ratio) / (1 - viscous * viscous));
  }
  found.is_unstable = mode.damping_ratio < -same_rate;
  return found;
}

}  // namespace

std::vector<NormalMode> find_normal_modes(StaticSolution& equilibrium, const SmallMotions& system, int count,
                                          const KeepGoing& progress) {
  constexpr int most_dense = 150;
  Subspace subspace(system);
  const bool is_small = std::ssize(system.free) <= most_dense + 3 * count;
  if (is_small) add_every_shape(system, subspace, progress);
  const StateLoop loop(equilibrium, system);
  std::vector<QuadraticMode> modes =
      is_small ? subspace.modes() : lowest_modes(system, loop, count, subspace, progress);
  if (loop.exists()) modes = subspace.modes(loop);
  std::vector<NormalMode> found;
  for (std::size_t i = 0; i < std::min<std::size_t>(count, modes.size()); ++i)
    found.push_back(described(system, modes[i], subspace.expanded(modes[i].shape), system.is_skew || loop.exists()));
  if (loop.exists()) return found;
  ranges::stable_sort(
      found, [](const NormalMode& left, const NormalMode& right) { return left.rate < (1 - same_rate) * right.rate; });
  return found;
}

std::vector<double> modal_multipliers(const SmallMotions& system, const NormalMode& normal_mode) {
  // With this shift of the mass the matrix is regular, and the load that gives the mode is known.
  const double square = normal_mode.rate * normal_mode.rate, shift = square + system.load_rate + 1e-30;
  KktMatrix<double> solver;
  std::vector<double> values(system.size() + system.active.size());
  for (const int i : system.free) values[i] = (square + shift) * system.mass[i] * normal_mode.shape[i];
  if (system.active.empty() || square == 0 || !system.factor(shift, 0.0, solver) || !solver.solve_refined(values))
    return std::vector<double>(system.active.size());
  return {values.begin() + system.size(), values.end()};
}

}  // namespace hooke
