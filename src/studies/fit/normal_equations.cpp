#include "studies/fit/normal_equations.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <utility>

#include "numeric/inner_product.hpp"

namespace hooke::fitting {

NormalEquations::NormalEquations(const std::vector<Numbers>& columns, std::vector<std::size_t> chosen)
    : columns_(columns), chosen_(std::move(chosen)) {
  const auto size = std::ssize(chosen_);
  if (size == 0) return;
  for (const std::size_t column : chosen_) lengths_.push_back(std::sqrt(inner(columns[column], columns[column])));
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(size, size);
  for (int i = 0; i < size; ++i)
    for (int j = 0; j <= i; ++j)
      matrix(i, j) = inner(columns[chosen_[i]], columns[chosen_[j]]) / lengths_[i] / lengths_[j];
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  for (int k = 0; k < size; ++k) {
    eigenvalues_.push_back(solver.eigenvalues()[k]);
    const double* vector = solver.eigenvectors().data() + k * size;
    eigenvectors_.emplace_back(vector, vector + size);
  }
}

Numbers NormalEquations::step(const Numbers& residuals, double damping) const {
  Numbers gradient, step(chosen_.size());
  for (std::size_t i = 0; i < chosen_.size(); ++i)
    gradient.push_back(inner(columns_[chosen_[i]], residuals) / lengths_[i]);
  for (std::size_t k = 0; k < eigenvalues_.size(); ++k) {
    if (eigenvalues_[k] < null) continue;
    const double amount = -inner(eigenvectors_[k], gradient) / (eigenvalues_[k] + damping);
    for (std::size_t i = 0; i < step.size(); ++i) step[i] += amount * eigenvectors_[k][i] / lengths_[i];
  }
  return step;
}

double NormalEquations::inverse(std::size_t row, std::size_t column) const {
  double sum = 0;
  for (std::size_t k = 0; k < eigenvalues_.size(); ++k)
    if (eigenvalues_[k] >= null) sum += eigenvectors_[k][row] * eigenvectors_[k][column] / eigenvalues_[k];
  return sum / lengths_[row] / lengths_[column];
}

double NormalEquations::null_projection(std::size_t row, std::size_t column) const {
  double sum = 0;
  for (std::size_t k = 0; k < eigenvalues_.size(); ++k)
    if (eigenvalues_[k] < null) sum += eigenvectors_[k][row] * eigenvectors_[k][column];
  return sum;
}

}  // namespace hooke::fitting
