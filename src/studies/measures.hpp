#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hooke/simulation.hpp"

namespace hooke {

/// The numbers that sum up a run, such as "max(m.x)".
class Measures {
 public:
  /// Throws `InputError` if `text` is no measure. Whether its output exists is for the simulation to say.
  void add(const std::string& text);
  /// For a name that may hold commas or brackets, and so cannot go through `add`.
  void add_last(const std::string& output) { add(Kind::last, output); }

  /// `options`, set to record and find what these need.
  [[nodiscard]] RunOptions prepared(RunOptions options) const;
  [[nodiscard]] std::string unit(std::size_t measure, const Simulation& simulation) const;
  /// Runs a simulation that has those options. Nothing if `keep_going` interrupts it.
  std::optional<std::vector<double>> take(Simulation& simulation, const std::function<bool()>& keep_going) const;

 private:
  /// In the order of their names.
  enum class Kind : std::uint8_t { max, min, max_abs, t_max, t_min, mean, rms, last, end_time };
  struct Measure {
    Kind kind;
    std::size_t output;
  };

  void add(Kind kind, const std::string& output);

  std::vector<Measure> measures_;
  std::vector<std::string> outputs_;
};

}  // namespace hooke
