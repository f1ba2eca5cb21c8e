#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hooke/statics.hpp"

namespace hooke {

/// How one output follows the input: for input = sin(2π·f·t), it swings by magnitude·sin(2π·f·t + phase).
struct ResponseCurve {
  std::string output;
  std::string unit;                              ///< the output's; the magnitude is that per SI unit of the input
  std::vector<double> magnitude{}, phase_deg{};  ///< per frequency; the phase is above −180 and at most 180
};

/// The steady response to a small sinusoid in a parameter, about the equilibrium.
struct Response {
  Equilibrium equilibrium{};
  std::string input{};
  std::string input_unit{};  ///< SI; empty if the scene does not tell
  std::vector<double> frequencies_hz{};
  std::vector<ResponseCurve> curves{};  ///< one per recorded output
};

struct ResponseOptions {
  std::string input{};  ///< a parameter
  std::vector<double> frequencies_hz{};
  std::vector<std::string> record{};
  KeepGoing progress{};
};

/// Throws as `find_equilibrium` does. Warnings are the equilibrium's.
Response find_response(const Scene& scene, const ResponseOptions& options);

/// Frequencies in equal ratios; or in equal steps, if `is_linear` or `from` is zero. Throws `InputError`.
std::vector<double> frequency_range(double from, double to, int points, bool is_linear = false);

/// `frequency_hz`, then `OUTPUT.magnitude` and `OUTPUT.phase_deg`
std::string to_csv(const Response& response);

/// A one-sided power spectral density. It is straight between its points on log-log axes, or on linear ones beside a
/// zero, and zero outside them.
struct Psd {
  std::string name{};
  std::vector<double> frequencies_hz{};  ///< never falling; the same one twice is a jump
  std::vector<double> density{};         ///< in SI, squared and per Hz
  std::string unit{};                    ///< of what is squared, if that is known; it converts nothing
  std::string description{};             ///< the file's columns and units, in words

  /// Reads a delimited file. A column is a header or a number from 1. `unit`, such as "g^2/Hz", overrides the file's.
  /// Throws `InputError`.
  static Psd load(const std::filesystem::path& file, const std::string& column = {}, const std::string& unit = {});

  [[nodiscard]] double at(double frequency_hz) const;
  [[nodiscard]] double rms() const;
};

struct RandomCurve {
  std::string output, unit;
  double rms = 0;                 ///< about its value at the equilibrium
  std::vector<double> density{};  ///< per frequency, in its unit squared and per Hz
};

/// The steady response to a small random input in a parameter, about the equilibrium.
struct RandomResponse {
  Equilibrium equilibrium{};
  std::string input{}, input_unit{};
  Psd psd{};
  std::vector<double> frequencies_hz{};  ///< they crowd round each resonance
  std::vector<RandomCurve> curves{};     ///< one per recorded output
};

struct RandomOptions {
  std::string input{};  ///< a parameter
  Psd psd{};
  std::vector<std::string> record{};
  KeepGoing progress{};
};

/// Throws as `find_equilibrium` does. Warnings are the equilibrium's.
RandomResponse find_random_response(const Scene& scene, const RandomOptions& options);

/// `output,rms,three_sigma`
std::string to_csv(const RandomResponse& response);

}  // namespace hooke
