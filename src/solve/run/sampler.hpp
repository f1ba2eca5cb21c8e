#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "hooke/simulation.hpp"
#include "solve/integrators/stepper.hpp"

namespace hooke {

/// Reads outputs at any instant of the last step, and leaves the solution as it is.
class Sampler {
 public:
  Sampler(Dynamics& dynamics, Stepper& stepper) : dynamics_(dynamics), stepper_(stepper) {}

  /// The values at that instant, on the joints.
  std::vector<double>& values_at(double time);
  void read(double time, std::span<const Output> outputs, std::span<double> results);
  /// Numbers that follow from the forces, by the rule that outputs are read by.
  std::vector<double> read(double time, const std::function<std::vector<double>(const Evaluation&)>& numbers);

  /// Where an output grows without bound, as `sign`·|t − time|^−order.
  struct Pole {
    std::size_t output;
    double time, sign, order;
  };
  struct Pieces {
    std::vector<double> cuts;  ///< times between which the outputs are as smooth as the motion
    std::vector<Pole> poles{};
  };
  /// From `from` to `to`, in the last step.
  Pieces smooth_pieces(std::span<const Output> outputs, double from, double to);
  /// Gives `tracer` that span as so many straight pieces.
  void trace(std::span<const Output> outputs, double from, double to, int pieces, const Tracer& tracer);

 private:
  void read_within(double time, std::span<const Output> outputs, std::span<double> results);
  void cut_at_wrap(const Output& output, double from, double to, std::vector<double>& cuts);
  void split(const Output& output, double from, double to, int& budget, std::vector<double>& cuts);
  void find_poles(std::span<const Output> outputs, std::size_t output, double from, double to, Pieces& pieces);
  /// Blends what `read_end(time, values)` gives at the two ends of a coarse step.
  template <class Read>
  std::vector<double> blend_ends(double time, const Read& read_end);
  void read_at(double time, double* values, std::span<const Output> outputs, std::span<double> results);

  Dynamics& dynamics_;
  Stepper& stepper_;
  std::vector<double> values_;
};

/// The extremes of some outputs, between the samples too.
class PeakFinder {
 public:
  PeakFinder(Sampler& sampler, std::vector<Output> outputs, const std::vector<std::string>& names);

  /// Goes on from these, one for each output.
  void recall(const std::vector<Peak>& peaks);
  /// Looks from `start` to `end`, which lie in the last step, cut into `pieces`.
  void search(double start, double end, int pieces);
  /// Counts the outputs at one instant.
  const std::vector<double>& look(double time);
  void count(std::size_t output, double value, double time, bool is_nominal);
  void count(const Sampler::Pole& pole);
  [[nodiscard]] const std::vector<Peak>& peaks() const { return peaks_; }

 private:
  Sampler& sampler_;
  std::vector<Output> outputs_;
  std::vector<Peak> peaks_;
  std::vector<double> values_;
};

}  // namespace hooke
