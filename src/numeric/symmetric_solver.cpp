#include "numeric/symmetric_solver.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <numeric>

namespace hooke {
namespace {

using Matrix = Eigen::SparseMatrix<double>;

/// The upper triangle's pattern, with rows and columns moved to `place`.
Matrix upper_pattern(const std::vector<int>& place, const std::vector<std::pair<int, int>>& pairs) {
  const int size = static_cast<int>(place.size());
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(pairs.size() + size);
  for (int i = 0; i < size; ++i) entries.emplace_back(i, i, 0);
  for (const auto& [first, second] : pairs)
    entries.emplace_back(std::min(place[first], place[second]), std::max(place[first], place[second]), 0);
  Matrix matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

/// The matrix is stored in its final order, so Eigen's own copying and permuting can be left out.
struct Factors : Eigen::SimplicialLDLT<Matrix, Eigen::Upper, Eigen::NaturalOrdering<int>> {
  void analyse(const Matrix& matrix) { analyzePattern_preordered(matrix, true); }
  void refactor(const Matrix& matrix) { factorize_preordered<true>(matrix); }
  [[nodiscard]] const Eigen::VectorXd& diagonal() const { return m_diag; }
};

}  // namespace

struct SymmetricSolver::Implementation {
  std::vector<int> place;
  Matrix matrix;
  Factors factors;
  Eigen::VectorXd work;
};

SymmetricSolver::SymmetricSolver(int size, const std::vector<std::pair<int, int>>& pairs)
    : implementation_(std::make_unique<Implementation>()) {
  constexpr int worth_ordering = 12;
  auto& [place, matrix, factors, work] = *implementation_;
  place.resize(size);
  std::iota(place.begin(), place.end(), 0);
  matrix = upper_pattern(place, pairs);
  if (size > worth_ordering) {
    Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> order;
    Eigen::AMDOrdering<int>()(matrix.selfadjointView<Eigen::Upper>(), order);
    for (int i = 0; i < size; ++i) place[order.indices()[i]] = i;
    std::vector<std::pair<int, int>> distinct;
    distinct.reserve(matrix.nonZeros());
    for (int column = 0; column < size; ++column)
      for (Matrix::InnerIterator entry(matrix, column); entry; ++entry) distinct.emplace_back(entry.row(), column);
    matrix = upper_pattern(place, distinct);
  }
  factors.analyse(matrix);
  work.resize(size);
}

SymmetricSolver::SymmetricSolver(SymmetricSolver&&) noexcept = default;
SymmetricSolver& SymmetricSolver::operator=(SymmetricSolver&&) noexcept = default;
SymmetricSolver::~SymmetricSolver() = default;

int SymmetricSolver::slot(int row, int column) const {
  const Matrix& matrix = implementation_->matrix;
  const auto [low, high] = std::minmax(implementation_->place[row], implementation_->place[column]);
  const int* rows = matrix.innerIndexPtr();
  return static_cast<int>(
      std::lower_bound(rows + matrix.outerIndexPtr()[high], rows + matrix.outerIndexPtr()[high + 1], low) - rows);
}

std::span<double> SymmetricSolver::values() {
  return {implementation_->matrix.valuePtr(), static_cast<std::size_t>(implementation_->matrix.nonZeros())};
}

bool SymmetricSolver::factor() {
  Factors& factors = implementation_->factors;
  factors.refactor(implementation_->matrix);
  return factors.info() == Eigen::Success && (factors.diagonal().array() > 0).all();
}

void SymmetricSolver::pivots(std::vector<double>& into) const {
  into.clear();
  for (const int place : implementation_->place) into.push_back(implementation_->factors.diagonal()[place]);
}

void SymmetricSolver::solve(std::span<double> values) {
  auto& [place, matrix, factors, work] = *implementation_;
  for (std::size_t i = 0; i < values.size(); ++i) work[place[i]] = values[i];
  factors.matrixL().solveInPlace(work);
  work.array() /= factors.diagonal().array();
  factors.matrixU().solveInPlace(work);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = work[place[i]];
}

}  // namespace hooke
