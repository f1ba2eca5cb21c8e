#pragma once

#include <complex>
#include <span>
#include <string>
#include <vector>

#include "analysis/linear/small_motions.hpp"
#include "hooke/response.hpp"

namespace hooke {

/// How some outputs follow a sinusoid in a parameter.
class HarmonicResponse {
 public:
  using Complex = std::complex<double>;
  /// What an input or a state acts on, per unit, with everything held where it is at rest.
  struct Effects {
    std::vector<double> force, gap, rate, drive, output;

    [[nodiscard]] auto parts() { return std::array{&force, &gap, &rate, &drive, &output}; }
  };

  /// `value` is the input's.
  HarmonicResponse(StaticSolution& equilibrium, ModelSource& source, const std::string& input, double value,
                   std::span<const Output> outputs, std::vector<std::string> names);

  /// Each output's complex amplitude, per unit of the input. Throws `SolverError`.
  std::vector<Complex> at(double frequency);
  /// Adds a warning for each output that has been found to be no sinusoid.
  void warn(std::vector<Diagnostic>& warnings) const;

 private:
  std::vector<Output> outputs_;  ///< those asked for, then the states' rates
  Effects input_;

 public:
  SmallMotions system;

 private:
  std::vector<Complex> solve(const Effects& cause, double frequency);
  std::vector<Complex> swings(const Effects& cause, double frequency);
  [[nodiscard]] Complex integrating(Complex s, Label owner) const;
  [[noreturn]] void refuse(double frequency, const std::vector<Complex>& values) const;

  StaticSolution& equilibrium_;
  std::vector<std::string> names_;
  std::vector<std::pair<int, Effects>> states_;  ///< those that have any effect, by slot
  std::vector<std::uint8_t> has_kink_;
  KktMatrix<Complex> solver_;
};

}  // namespace hooke
