#pragma once

#include <complex>
#include <functional>
#include <vector>

namespace hooke {

/// A dense matrix, or a list of vectors.
using Columns = std::vector<std::vector<double>>;

/// The vectors have unit length.
template <class Scalar>
struct Eigenpairs {
  std::vector<Scalar> values;
  std::vector<std::vector<Scalar>> vectors;
};

/// Of the matrix's symmetric part, from the lowest up.
Eigenpairs<double> symmetric_eigenpairs(const Columns& matrix);

/// In no order; a complex value is beside its conjugate. Empty if the iteration fails.
Eigenpairs<std::complex<double>> general_eigenpairs(const Columns& matrix);

/// An orthonormal basis of what is at right angles to unit vectors of `size` entries. One that is within `tolerance` of
/// the others' span adds nothing.
Columns orthogonal_complement(const Columns& vectors, int size, double tolerance);

/// The `count` largest of a symmetric positive operator, largest first, and repeated as often as they occur. `apply`
/// works in place. There are fewer if the rest are zero, and none if the iteration fails.
Eigenpairs<double> largest_eigenpairs(int size, int count, const std::function<void(std::vector<double>&)>& apply);

/// Those of the `count` of greatest magnitude that Arnoldi's method finds, of any operator.
std::vector<std::complex<double>> dominant_eigenvalues(int size, int count,
                                                       const std::function<void(std::vector<double>&)>& apply);

}  // namespace hooke
