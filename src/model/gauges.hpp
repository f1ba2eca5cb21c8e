#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

// What a signal can read besides the outputs of nodes.

namespace hooke {

/// One of the scene's `states`.
class StateGauge final : public Gauge {
 public:
  StateGauge(const Model& model, int slot) : state_(model.states[slot]), slot_(slot) {}

  [[nodiscard]] double read(const EvalContext<double>& context) const override { return context.internal[slot_]; }
  [[nodiscard]] Dual read(const EvalContext<Dual>& context) const override { return context.internal[slot_]; }
  [[nodiscard]] double rate(const EvalContext<double>& context) const override {
    return context.is_static ? 0 : state_.rate(context);
  }
  [[nodiscard]] Dual rate(const EvalContext<Dual>& context) const override { return state_.rate(context); }
  [[nodiscard]] double curvature(const EvalContext<double>& context) const override;
  [[nodiscard]] bool has_curvature() const override;

 private:
  const StateVariable& state_;
  int slot_;
};

/// How far a point is from the origin, along the unit vector `up`.
class HeightGauge final : public Gauge {
 public:
  /// Without a point, it reads zero.
  HeightGauge(std::optional<Attachment> point, std::vector<double> up) : point_(std::move(point)), up_(std::move(up)) {}

  [[nodiscard]] double read(const EvalContext<double>& context) const override;
  [[nodiscard]] Dual read(const EvalContext<Dual>& context) const override;
  [[nodiscard]] double rate(const EvalContext<double>& context) const override;
  [[nodiscard]] Dual rate(const EvalContext<Dual>& context) const override;

 private:
  template <class T>
  [[nodiscard]] Measure<T> measure(const EvalContext<T>& context) const;

  std::optional<Attachment> point_;
  std::vector<double> up_;
};

/// An output of a part that needs no multiplier. Outputs are plain numbers, so its slopes are central differences.
class PartGauge final : public Gauge {
 public:
  PartGauge(const Model& model, std::string output) : name(std::move(output)), model_(model) {}

  [[nodiscard]] double read(const EvalContext<double>& context) const override;
  [[nodiscard]] Dual read(const EvalContext<Dual>& context) const override;
  [[nodiscard]] double rate(const EvalContext<double>& context) const override;
  [[nodiscard]] Dual rate(const EvalContext<Dual>& context) const override;
  [[nodiscard]] double slope(const EvalContext<double>& context, int coordinate, bool by_velocity) const override;

  const std::string name;
  std::optional<Output> source{};  ///< known once every part is built

 private:
  class Neighbourhood;

  const Model& model_;
};

}  // namespace hooke
