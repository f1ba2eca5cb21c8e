#include "analysis/linear/state_loop.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/linear/output_derivatives.hpp"
#include "analysis/statics/static_forces.hpp"
#include "numeric/inner_product.hpp"

namespace hooke {
namespace {

/// Scales rows and columns to like sizes, which keeps the eigenvalues (Osborne 1960). Gives the factors that turn the
/// new eigenvectors into the old.
std::vector<double> balance(Columns& matrix) {
  constexpr int sweeps = 20;
  std::vector<double> factors(matrix.size(), 1);
  for (std::size_t step = 0; step < sweeps * matrix.size(); ++step) {
    const std::size_t i = step % matrix.size();
    double column = 0, row = 0;
    for (std::size_t j = 0; j < matrix.size(); ++j) {
      column += j == i ? 0 : std::abs(matrix[i][j]);
      row += j == i ? 0 : std::abs(matrix[j][i]);
    }
    if (column == 0 || row == 0) continue;
    const double factor = std::exp2(std::round(std::log2(row / column) / 2));
    for (std::size_t j = 0; j < matrix.size(); ++j) {
      matrix[i][j] *= factor;
      matrix[j][i] /= factor;
    }
    factors[i] *= factor;
  }
  return factors;
}

}  // namespace

StateLoop::StateLoop(StaticSolution& equilibrium, const SmallMotions& system)
    : equilibrium_(equilibrium), system_(system) {
  const Model& model = system.model;
  const int count = static_cast<int>(model.states.size());
  coupling_.take(equilibrium.dynamics, equilibrium.evaluate().context);
  std::vector<Output> rates = rate_outputs(model);
  std::vector<bool> acts(count), drives(count), follows(count);
  for (const Formula& formula : model.formulas) {
    const auto is_driven_by = [&](const Drive& drive) { return drive.signal.formula() == &formula; };
    for (const Probe& probe : formula.probes)
      if (probe.kind == Probe::Kind::state &&
          (drives_constraint(formula) || ranges::any_of(model.drives, is_driven_by)))
        drives[probe.coordinate] = true;
  }
  for (int slot = 0; slot < count; ++slot) {
    acts[slot] = drives[slot] || ranges::any_of(system.free, [&](int i) { return coupling_.forces[slot][i] != 0; });
    follows[slot] = rates[slot].uses([](const Output& input) { return input.kind != Output::Kind::state; });
  }
  for (int round = 0; round < count; ++round) {
    for (int from = 0; from < count; ++from) {
      for (int to = 0; to < count; ++to) {
        if (coupling_.by_states[from][to] == 0) continue;
        acts[from] = acts[from] || acts[to];
        follows[to] = follows[to] || follows[from];
      }
    }
  }
  for (int slot = 0; slot < count; ++slot) {
    if (!acts[slot] || !follows[slot]) continue;
    const bool reads_multipliers = rates[slot].uses(
        [](const Output& input) { return input.needs_forces && input.probe.kind != Probe::Kind::acceleration; });
    if (drives[slot] || reads_multipliers)
      throw InputError(
          Diagnostic{model.file, model.states[slot].line, "", "states." + model.states[slot].name,
                     "modes cannot be found for a loop through a joint's force or a prescribed motion. Use "
                     "`hooke response`, or close the loop with a `force`."});
    slots_.push_back(slot);
    rates_.push_back(rates[slot]);
  }
}

std::vector<std::complex<double>> StateLoop::other_roots() const {
  Columns own;
  const int count = static_cast<int>(coupling_.by_states.size());
  for (int column = 0; column < count; ++column) {
    if (ranges::contains(slots_, column)) continue;
    own.emplace_back();
    for (int row = 0; row < count; ++row)
      if (!ranges::contains(slots_, row)) own.back().push_back(coupling_.by_states[column][row]);
  }
  if (own.empty()) return {};
  balance(own);
  return general_eigenpairs(own).values;
}

Columns StateLoop::forces() const {
  Columns own;
  for (const int slot : slots_) own.push_back(coupling_.forces[slot]);
  return own;
}

Columns StateLoop::first_order(const Columns& shapes, const Columns& stiffness, const Columns& damping) const {
  const std::size_t size = shapes.size(), first = 2 * size, count = slots_.size();
  Columns matrix(first + count, std::vector<double>(first + count));
  for (std::size_t state = 0; state < count; ++state) {
    for (std::size_t row = 0; row < size; ++row)
      matrix[first + state][size + row] = inner(shapes[row], coupling_.forces[slots_[state]]);
    for (std::size_t row = 0; row < count; ++row)
      matrix[first + state][first + row] = coupling_.by_states[slots_[state]][slots_[row]];
  }
  for (std::size_t shape = 0; shape < size; ++shape) {
    matrix[size + shape][shape] = 1;
    for (std::size_t row = 0; row < size; ++row) {
      matrix[shape][size + row] = -stiffness[shape][row];
      matrix[size + shape][size + row] = -damping[shape][row];
    }
  }
  const std::vector<double> zeros(system_.size());
  for (std::size_t shape = 0; shape < size; ++shape) {
    const auto rates_along = [&](std::vector<double> Perturbation::*moved) {
      Perturbation perturbation{zeros, zeros, zeros, std::vector<double>(system_.rows.size())};
      perturbation.*moved = shapes[shape];
      return output_derivatives(equilibrium_, system_, rates_, perturbation);
    };
    const auto by_position = rates_along(&Perturbation::position), by_velocity = rates_along(&Perturbation::velocity),
               by_acceleration = rates_along(&Perturbation::acceleration);
    for (std::size_t row = 0; row < count; ++row) {
      matrix[shape][first + row] += by_position[row].value;
      matrix[size + shape][first + row] += by_velocity[row].value;
      for (std::vector<double>& column : matrix)
        column[first + row] += by_acceleration[row].value * column[size + shape];
    }
  }
  return matrix;
}

std::vector<QuadraticMode> StateLoop::modes(const Columns& shapes, const Columns& stiffness,
                                            const Columns& damping) const {
  // A free motion's double root splits by about the root of the rounding.
  constexpr double zero_root = 2e-7;
  Columns matrix = first_order(shapes, stiffness, damping);
  const std::vector<double> factors = balance(matrix);
  const auto [roots, vectors] = general_eigenpairs(matrix);
  double fastest = 0;
  for (const std::complex<double> root : roots) fastest = std::max(fastest, std::abs(root));
  std::vector<QuadraticMode> modes;
  int zeros = 0;
  for (std::size_t i = 0; i < roots.size(); ++i) {
    const std::complex<double> root = std::abs(roots[i]) > zero_root * fastest ? roots[i] : 0;
    if (root.imag() < 0 || (root == 0.0 && zeros++ % 2 == 1)) continue;
    QuadraticMode& mode = modes.emplace_back(QuadraticMode{std::norm(root), {}, {root, std::conj(root)}});
    for (std::size_t shape = 0; shape < shapes.size(); ++shape)
      mode.shape.push_back(factors[shape] * vectors[i][shape]);
  }
  const auto rank = [](const QuadraticMode& mode) {
    return std::pair(mode.roots[0].imag() == 0 && mode.square != 0.0, mode.square.real());
  };
  ranges::sort(modes, [&](const QuadraticMode& left, const QuadraticMode& right) { return rank(left) < rank(right); });
  return modes;
}

}  // namespace hooke
