#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "hooke/simulation.hpp"
#include "hooke/sweep.hpp"

namespace hooke {

/// The numbers that sum up a scene's run, rest or modes, such as "max(m.x)" and "frequency(1)".
class Measures {
 public:
  using KeepGoing = std::function<bool()>;

  /// Throws `InputError`, naming `option`, if `text` is no measure. Whether its output exists is for `unit` to say.
  void add(const std::string& text, const Scene& scene, const std::string& option);
  /// For a name that may hold anything, and so cannot go through `add`.
  void add_last(const std::string& output) { add({.kind = Kind::last}, output); }

  [[nodiscard]] bool needs_run() const;
  /// `options`, set to record and find what these need. If none needs a run, it ends at once.
  [[nodiscard]] RunOptions prepared(RunOptions options) const;
  /// Throws `InputError` if its output does not exist.
  [[nodiscard]] std::string unit(std::size_t measure, const Simulation& simulation) const;
  /// Gives `row` the measures of the scene that `make` gives, or the reason why there are none. `options` have been
  /// prepared. False if `keep_going` interrupts it.
  bool take(const std::function<Scene()>& make, const RunOptions& options, const KeepGoing& keep_going,
            SweepRow& row) const;

 private:
  /// In the order of their names. Those from `at_rest` on need no run.
  enum class Kind : std::uint8_t {
    max,
    min,
    max_abs,
    t_max,
    t_min,
    mean,
    rms,
    last,
    psa,
    at_rest,
    frequency,
    damping_ratio,
    end_time
  };
  struct Measure {
    Kind kind;
    std::size_t place = 0;  ///< among the run's outputs, those at rest, or the modes
    double period = 0;
    double from = 0, to = INFINITY;  ///< its window of time
    std::string output{};
    std::string option{};
  };
  void add(Measure measure, std::string output);
  void take_from_run(const Scene& scene, RunOptions options, const KeepGoing& keep_going, SweepRow& row) const;
  void take_at_rest(const Scene& scene, const KeepGoing& keep_going, SweepRow& row) const;

  std::vector<Measure> measures_;
  std::vector<std::string> outputs_, static_outputs_;
  std::size_t mode_count_ = 0;
};

}  // namespace hooke
