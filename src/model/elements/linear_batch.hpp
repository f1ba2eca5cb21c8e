#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "model/elements/batch.hpp"
#include "model/elements/linear_links.hpp"
#include "model/elements/signal.hpp"

namespace hooke {

/// The outputs of every spring, in the order declared.
enum class SpringOutput : std::uint8_t { length, extension, rate, force, energy };

/// The plain springs, which pay nothing for the features that they do not use; and for the tuned path, large
/// generators' other piecewise linear links. Only that path's kernel breaks those.
class LinearBatch final : public Batch {
 public:
  /// A node's first coordinate is `first_position` + node·`dimensions`.
  void lay_out(int dimensions, int first_position);
  void reserve(std::size_t more);
  void add(Label label, int a, int b, double stiffness, double damping, double rest_length, const LinkLaw& law = {},
           int slot = -1);
  /// Begins a muscle with the next link, and gives its number.
  int add_muscle(const std::vector<Signal>& waves);
  [[nodiscard]] Muscle& last_muscle() { return links_.muscles.back(); }
  /// Of all the muscles, one after another.
  [[nodiscard]] const std::vector<Signal>& waves() const { return waves_; }
  /// How many of a part's links have broken.
  [[nodiscard]] int count_broken(int part, const double* discrete) const;
  /// See `LinearLinks`. `position` is per coordinate.
  void derive_rest_lengths(const double* position);
  [[nodiscard]] const LinearLinks& links() const { return links_; }

  [[nodiscard]] int size() const override { return static_cast<int>(links_.size()); }
  [[nodiscard]] Label label(int element) const override;
  void touched(int element, std::vector<int>& coordinates) const override;
  [[nodiscard]] bool has_forces() const override { return true; }
  void apply(const EvalContext<double>& context) const override;
  void apply(int element, const EvalContext<Dual>& context, const double* multipliers) const override;
  void add_energy(const EvalContext<double>& context, double& energy,
                  std::vector<StoredEnergy>* activations) const override;
  void add_power(const EvalContext<double>& context, Power& power) const override;
  void check_events(EventContext& events) const override;
  void find_inversions(const EvalContext<double>& before, const EvalContext<double>& after, double miss,
                       std::vector<Inversion>& found) const override;
  [[nodiscard]] double output(int element, int which, const Evaluation& evaluation) const override;

 private:
  template <int FixedDimensions, class T>
  struct Link;
  template <int FixedDimensions, class T>
  struct LawLink;
  [[nodiscard]] std::vector<Measure<double>> waves_at(const EvalContext<double>& context) const;
  template <class Visit>
  void for_each_with_law(const EvalContext<double>& context, Visit visit) const;
  void pull_with_laws(const EvalContext<double>& context) const;
  void pull_many(const EvalContext<double>& context) const;
  template <class Visit>
  void for_each(const EvalContext<double>& context, Visit visit) const;

  /// Links of one part with consecutive ordinals.
  struct Run {
    int first;
    Label label;
  };

  LinearLinks links_;
  std::vector<Run> runs_;
  std::vector<Signal> waves_;
  /// Long stretches of links whose ends both count up by one, each from its first to past its last.
  std::vector<std::pair<std::size_t, std::size_t>> ropes_;
  std::size_t rope_start_ = 0;
  int dimensions_ = 0, first_position_ = 0;
};

}  // namespace hooke
