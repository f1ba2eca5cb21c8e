#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hooke/optimise.hpp"
#include "studies/measures.hpp"

namespace hooke::optimising {

/// A point of the unit cube, in which each axis spans one parameter's range.
using Place = std::vector<double>;

struct Sample {
  Place place{};
  SweepRow row{};
  std::vector<double> limits{};  ///< of the conditions

  [[nodiscard]] bool has_failed() const { return !row.failure.empty(); }
};

/// What is free, what is to be least, and what must hold.
class Problem {
 public:
  /// Throws `InputError`.
  Problem(const Scene& scene, const OptimiseOptions& options);

  [[nodiscard]] std::size_t dimensions() const { return blank_.parameters.size(); }
  /// Where the scene's own values are.
  [[nodiscard]] Place given() const;
  /// Makes a run. Nothing if `keep_going` interrupts it. Any thread may call this.
  [[nodiscard]] std::optional<Sample> sample(const Place& place, const Measures::KeepGoing& keep_going) const;

  /// Takes the sizes of the objective and the conditions from samples of the whole cube.
  void find_scales(const std::vector<Sample>& samples);
  /// These are of order 1. The objective is to be least, and each excess at most zero.
  [[nodiscard]] double objective(const Sample& sample) const;
  [[nodiscard]] std::vector<double> excesses(const Sample& sample) const;
  [[nodiscard]] std::size_t inequality_count() const { return inequalities_.size(); }
  [[nodiscard]] double violation(const Sample& sample) const;
  /// Meeting the conditions counts first, and then the objective.
  [[nodiscard]] bool is_better(const Sample& one, const Sample& other) const;

  [[nodiscard]] Optimum result(const Sample& best) const;

 private:
  /// sign·(measure − limit)/scale ≤ allowance. An equality is two of them.
  struct Inequality {
    std::size_t condition;
    double sign, allowance = 0, scale = 1;
  };
  void add_parameter(const std::string& name);
  std::size_t add_measure(const std::string& text, const std::string& option);
  void add_condition(const std::string& text);
  [[nodiscard]] std::vector<double> limits_in(const Scene& scene) const;

  Scene scene_;
  Optimum blank_;
  Measures measures_;
  RunOptions run_;
  std::vector<std::string> names_, limits_;
  std::vector<Inequality> inequalities_;
  double objective_scale_ = 1;
};

}  // namespace hooke::optimising
