#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hooke/simulation.hpp"
#include "model/model.hpp"

namespace hooke {

/// The scene's `run` and `record`, with the options laid over them.
struct Settings {
  /// In the order of the choices of `method`.
  enum class Method : std::uint8_t { automatic, dop853, radau, verlet, realtime, rk4, euler };

  Method method = Method::automatic;
  std::string method_name;
  double until = 0, sample = 0, tolerance = 0;
  /// The length of run that the solver suits itself to: `until`, but a resumed run keeps the old up to a restart point.
  double span = 0;
  std::optional<double> step;
  bool is_step_given = false, is_tolerance_given = false;
  int threads = 1;
  bool wants_peaks = false, wants_averages = false, wants_ledger = false;
  bool starts_at_equilibrium = false;
  std::vector<std::string> columns;
  std::vector<Output> outputs;
  Tracer trace;

  [[nodiscard]] bool is_fixed_step() const { return method >= Method::verlet; }
};

}  // namespace hooke
