#include "numeric/eigenproblem.hpp"

#include <Spectra/SymEigsSolver.h>

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <random>

#include <Spectra/GenEigsSolver.h>
#include "base/ranges.hpp"

namespace hooke {
namespace {

/// Lanczos's relative tolerances: for a pair, and for showing that no copy was missed. Then that of equal values.
constexpr double exact = 1e-10, rough = 1e-4, same_value = 1e-9;

using View = Eigen::Map<const Eigen::VectorXd>;

Eigen::MatrixXd matrix_of(const Columns& columns, Eigen::Index rows) {
  Eigen::MatrixXd matrix(rows, std::ssize(columns));
  for (Eigen::Index column = 0; column < matrix.cols(); ++column)
    matrix.col(column) = View(columns[column].data(), rows);
  return matrix;
}

template <class Matrix>
std::vector<std::vector<typename Matrix::Scalar>> columns_of(const Matrix& matrix) {
  std::vector<std::vector<typename Matrix::Scalar>> columns;
  for (Eigen::Index column = 0; column < matrix.cols(); ++column)
    columns.emplace_back(&matrix(0, column), &matrix(0, column) + matrix.rows());
  return columns;
}

/// The operator without the eigenvectors found so far, scaled because Spectra's thresholds are absolute.
struct Deflated {
  using Scalar = double;

  [[nodiscard]] Eigen::Index rows() const { return size; }
  [[nodiscard]] Eigen::Index cols() const { return size; }
  void deflate(std::vector<double>& values) const {
    Eigen::Map<Eigen::VectorXd> vector(values.data(), size);
    for (const std::vector<double>& known : found)
      vector -= vector.dot(View(known.data(), size)) * View(known.data(), size);
  }
  void perform_op(const double* in, double* out) const {
    std::vector<double> values(in, in + size);
    deflate(values);
    apply(values);
    deflate(values);
    for (const double value : values) *out++ = value / scale;
  }

  Eigen::Index size;
  const std::function<void(std::vector<double>&)>& apply;
  const Columns& found;
  double scale = 1;
};

}  // namespace

Eigenpairs<double> symmetric_eigenpairs(const Columns& matrix) {
  if (matrix.empty()) return {};
  const Eigen::MatrixXd whole = matrix_of(matrix, std::ssize(matrix)), symmetric = (whole + whole.transpose()) / 2;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  return {columns_of(solver.eigenvalues()).front(), columns_of(solver.eigenvectors())};
}

Eigenpairs<std::complex<double>> general_eigenpairs(const Columns& matrix) {
  if (matrix.empty()) return {};
  const Eigen::EigenSolver<Eigen::MatrixXd> solver(matrix_of(matrix, std::ssize(matrix)));
  if (solver.info() != Eigen::Success) return {};
  return {columns_of(solver.eigenvalues()).front(), columns_of(solver.eigenvectors())};
}

Columns orthogonal_complement(const Columns& vectors, int size, double tolerance) {
  Eigen::MatrixXd basis = Eigen::MatrixXd::Identity(size, size);
  if (vectors.empty() || size == 0) return columns_of(basis);
  Eigen::ColPivHouseholderQR<Eigen::MatrixXd> factors(matrix_of(vectors, size));
  factors.setThreshold(tolerance);
  basis = factors.householderQ();
  Columns columns = columns_of(basis);
  columns.erase(columns.begin(), columns.begin() + factors.rank());
  return columns;
}

Eigenpairs<double> largest_eigenpairs(int size, int count, const std::function<void(std::vector<double>&)>& apply) {
  constexpr double negligible = 1e-14;
  Eigenpairs<double> found;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the answer must repeat
  // Lanczos's method can miss the copies of a repeated value, so it is run on what is left until that has none.
  for (int wanted = count, round = 0; std::ssize(found.values) + wanted < size; ++round) {
    Deflated rest{size, apply, found.vectors};
    Eigen::VectorXd start(size);
    for (double& value : start) value = static_cast<double>(random()) / 4294967296.0 - 0.5;
    for (int power = 0; power < 2; ++power) {
      start.normalize();
      rest.perform_op(start.data(), start.data());
    }
    rest.scale = start.norm();
    if (!(rest.scale > (round == 0 ? 0 : negligible * found.values.front()))) break;
    start /= rest.scale;
    Spectra::SymEigsSolver<Deflated> solver(rest, wanted, std::min(size, 2 * wanted + 12));
    solver.init(start.data());
    // The search for a missed copy need only show that there is none.
    const bool is_check = round > 0 && wanted == 1;
    solver.compute(Spectra::SortRule::LargestAlge, 300, is_check ? rough : exact);
    const Eigen::VectorXd values = solver.eigenvalues() * rest.scale;
    if (values.size() == 0) return {};
    if (std::ssize(found.values) >= count && values[0] <= found.values[count - 1] * (1 + same_value)) break;
    wanted = is_check ? std::max(2, count / 2) : 1;
    if (is_check) continue;
    Columns vectors = columns_of(solver.eigenvectors());
    for (Eigen::Index i = 0; i < values.size(); ++i) {
      rest.deflate(vectors[i]);
      Eigen::Map<Eigen::VectorXd>(vectors[i].data(), size).normalize();
      const auto place = ranges::upper_bound(found.values, values[i], std::greater<>());
      found.vectors.insert(found.vectors.begin() + (place - found.values.begin()), std::move(vectors[i]));
      found.values.insert(place, values[i]);
    }
  }
  while (std::ssize(found.values) > count ||
         (!found.values.empty() && !(found.values.back() > negligible * found.values.front()))) {
    found.values.pop_back();
    found.vectors.pop_back();
  }
  return found;
}

std::vector<std::complex<double>> dominant_eigenvalues(int size, int count,
                                                       const std::function<void(std::vector<double>&)>& apply) {
  const Columns none;
  Deflated whole{size, apply, none};
  Spectra::GenEigsSolver<Deflated> solver(whole, count, std::min(size, 2 * count + 20));
  solver.init();
  solver.compute(Spectra::SortRule::LargestMagn, 20, rough);
  const Eigen::VectorXcd values = solver.eigenvalues();
  return {values.begin(), values.end()};
}

}  // namespace hooke
