#pragma once

// Three-stage Radau IIA, of order 5. The inverse of its matrix has one real eigenvalue and a complex pair, which split
// the Newton system in two.

#include <array>
#include <complex>

namespace hooke::radau {

inline constexpr std::array<double, 3> nodes = {0.15505102572168222, 0.6449489742783178, 1.0};
inline constexpr double real_eigenvalue = 3.637834252744496;
inline constexpr std::complex<double> complex_eigenvalue(2.6810828736277523, -3.050430199247411);

/// From the eigenvectors' coordinates to the stages, and back.
inline constexpr std::array<std::array<double, 3>, 3> to_stages = {{
    {0.09443876248897524, -0.1412552950209542, 0.03002919410514742},
    {0.2502131229653333, 0.20412935229379994, -0.3829421127572619},
    {1.0, 1.0},
}};
inline constexpr std::array<std::array<double, 3>, 3> from_stages = {{
    {4.178718591551904, 0.32768282076106237, 0.5233764454994495},
    {-4.178718591551904, -0.32768282076106237, 0.47662355450055044},
    {0.5028726349457868, -2.571926949855605, 0.5960392048282249},
}};

/// The stages' weights in the error estimate.
inline constexpr std::array<double, 3> error_weights = {-10.048809399827414, 1.382142733160748, -0.3333333333333333};

/// Each stage's share of the coefficients of s, s² and s³ in the collocation polynomial.
inline constexpr std::array<std::array<double, 3>, 3> dense = {{
    {10.048809399827414, -25.62959144707664, 15.580782047249224},
    {-1.382142733160748, 10.296258113743303, -8.914115380582556},
    {0.3333333333333333, -2.6666666666666665, 3.3333333333333335},
}};

}  // namespace hooke::radau
