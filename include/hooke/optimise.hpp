#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "hooke/simulation.hpp"
#include "hooke/statics.hpp"

namespace hooke {

struct OptimiseOptions {
  std::vector<std::string> free{};  ///< parameters, each with a `min` and a `max` in the scene
  /// One of the two: a measure, as a sweep takes it.
  std::string minimise{}, maximise{};
  /// "max_abs(m.x) <= 5 mm", or with ">=" or "=". The limit may use the scene's parameters.
  std::vector<std::string> subject_to{};
  RunOptions run{};  ///< its `threads` is how many runs go at once; the result does not depend on it
  /// Called often, with a rough share that is done. Returning false interrupts, and keeps the best point so far.
  std::function<bool(double)> progress{};
};

struct FreeParameter {
  std::string name{}, unit{};  ///< the unit is SI, and empty if it is not known
  double given = 0, min = 0, max = 0;
  double value = 0;
};

struct Requirement {
  std::string text{};
  std::size_t measure = 0;  ///< its place in `Optimum::measures`
  double limit = 0;
  bool is_met = false;
};

/// One run of the search.
struct Trial {
  std::vector<double> parameters{};
  std::vector<double> measures{};  ///< empty if the run failed
  bool is_feasible = false;
};

/// The best point that meets every condition; or if none does, the one that comes nearest.
struct Optimum {
  std::vector<FreeParameter> parameters{};
  std::vector<OutputValue> measures{};  ///< the objective, then those of the conditions
  std::vector<Requirement> conditions{};
  bool is_maximum = false, is_feasible = false, interrupted = false;
  std::vector<Trial> trials{};
  /// The best run's, and in words what rests on a bound and what failed.
  std::vector<Diagnostic> warnings{};
  std::vector<std::filesystem::path> input_files{};  ///< the tables and meshes that were read

  /// In words, which conditions the nearest point misses. Empty if it `is_feasible`.
  [[nodiscard]] std::string shortfall() const;
};

/// Throws `InputError`, `SolverError` if every run fails, and `Interrupted` if none had ended.
Optimum optimise(const Scene& scene, const OptimiseOptions& options);

/// `name,value`: the free parameters, then the measures.
std::string to_csv(const Optimum& optimum);

}  // namespace hooke
