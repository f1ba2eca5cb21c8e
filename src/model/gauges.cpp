#include "model/gauges.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "hooke/error.hpp"
#include "model/elements/geometry.hpp"
#include "system/per_thread.hpp"

namespace hooke {

double StateGauge::curvature(const EvalContext<double>& context) const {
  const Formula* formula = state_.rate.formula();
  if (formula == nullptr || context.is_static) return 0;
  return formula->with_inputs<Jet>([&](const Probe& probe) { return Jet(probe.read(context), probe.rate(context), 0); },
                                   [&](const Jet* inputs) {
                                     return formula->expression
                                         .evaluate(Jet(context.time, 1, 0), inputs,
                                                   {.discrete = context.discrete + formula->first_discrete})
                                         .first;
                                   });
}

bool StateGauge::has_curvature() const {
  const Formula* formula = state_.rate.formula();
  return formula == nullptr ||
         !formula->has_slope_in([](const Probe& probe) { return probe.follows_forces() || probe.reads_velocity(); });
}

template <class T>
Measure<T> HeightGauge::measure(const EvalContext<T>& context) const {
  if (!point_) return {T(0.0), T(0.0)};
  const Point<T> point(context, *point_);
  const Vector<T> up(up_.data(), context.dimensions);
  return {dot(up, point.position), dot(up, point.velocity)};
}

double HeightGauge::read(const EvalContext<double>& context) const { return measure(context).value; }
Dual HeightGauge::read(const EvalContext<Dual>& context) const { return measure(context).value; }
double HeightGauge::rate(const EvalContext<double>& context) const { return measure(context).rate; }
Dual HeightGauge::rate(const EvalContext<Dual>& context) const { return measure(context).rate; }

/// A copy of as much of a state as the gauge reads, which can be moved a little.
class PartGauge::Neighbourhood {
 public:
  /// A way to move: per entry of the gauge's coordinates, and per internal state.
  struct Direction {
    double time = 0;
    std::vector<double> position{}, velocity{}, internal{};
  };

  template <class T>
  Neighbourhood(const PartGauge& gauge, const EvalContext<T>& from)
      : gauge_(gauge),
        count_(gauge.model_.dofs.count()),
        values_(new double[2 * count_ + gauge.model_.starting_internals.size()]),
        centre_{value_of(from.time)},
        context_(same_but_for_motion<double>(from)) {
    for (const int i : gauge.coordinates) {
      centre_.position.push_back(value_of(from.position[i]));
      centre_.velocity.push_back(value_of(from.velocity[i]));
    }
    for (std::size_t i = 0; i < gauge.model_.starting_internals.size(); ++i)
      centre_.internal.push_back(value_of(from.internal[i]));
    context_.position = values_.get();
    context_.velocity = values_.get() + count_;
    context_.internal = values_.get() + 2 * count_;
  }

  [[nodiscard]] Direction none() const {
    const std::vector<double> zeros(centre_.position.size());
    return {0, zeros, zeros, std::vector<double>(centre_.internal.size())};
  }

  const EvalContext<double>& moved(const Direction& way, double step) {
    const std::vector<int>& coordinates = gauge_.coordinates;
    const DofLayout& dofs = gauge_.model_.dofs;
    context_.time = centre_.time + step * way.time;
    for (std::size_t k = 0; k < coordinates.size(); ++k) {
      const int i = coordinates[k], axis = i % 3;
      const double rate = dofs.turns_in_space() && dofs.is_angle(i)
                              ? turn_rate(xyz_of(&centre_.position[k - axis]), xyz_of(&way.position[k - axis]))[axis]
                              : way.position[k];
      values_[i] = centre_.position[k] + step * rate;
      values_[count_ + i] = centre_.velocity[k] + step * way.velocity[k];
    }
    for (std::size_t i = 0; i < centre_.internal.size(); ++i)
      values_[2 * count_ + i] = centre_.internal[i] + step * way.internal[i];
    return context_;
  }

  double slope(const Direction& way) {
    constexpr double share = 1e-5;  // of a point's size, a radian, a second, or the value itself
    const Model& model = gauge_.model_;
    double speed = std::abs(way.time);
    for (std::size_t k = 0; k < way.position.size(); ++k) {
      const double scale = model.dofs.is_angle(gauge_.coordinates[k]) ? 1 : model.point_size();
      speed = std::max({speed, std::abs(way.position[k]) / scale,
                        std::abs(way.velocity[k]) / (scale + std::abs(centre_.velocity[k]))});
    }
    for (std::size_t i = 0; i < way.internal.size(); ++i)
      speed = std::max(speed, std::abs(way.internal[i]) / (model.point_size() + std::abs(centre_.internal[i])));
    if (speed == 0) return 0;
    const double step = share / speed, above = gauge_.read(moved(way, step));
    return (above - gauge_.read(moved(way, -step))) / (2 * step);
  }

 private:
  const PartGauge& gauge_;
  std::size_t count_;
  std::unique_ptr<double[]> values_;  // NOLINT(modernize-avoid-c-arrays): a large scene's would be dear to clear
  Direction centre_;
  EvalContext<double> context_;
};

double PartGauge::read(const EvalContext<double>& context) const {
  if (!source) return 0;
  auto& open = per_thread<std::vector<const PartGauge*>, struct OpenGauges>();
  if (ranges::contains(open, this)) {
    open.clear();
    throw InputError(
        model_.about(model_.batches[source->batch]->label(source->element), "",
                     "'" + name + "' depends on itself, through a signal. Put one of the \"states\" in the loop."));
  }
  open.push_back(this);
  const double value = element_value(model_, *source, {context});
  open.pop_back();
  return value;
}

Dual PartGauge::read(const EvalContext<Dual>& context) const {
  Neighbourhood near(*this, context);
  Neighbourhood::Direction way = near.none();
  Dual result = read(near.moved(way, 0));
  for (int lane = 0; lane < Dual::lanes; ++lane) {
    way.time = context.time.slope[lane];
    for (std::size_t k = 0; k < coordinates.size(); ++k) {
      way.position[k] = context.position[coordinates[k]].slope[lane];
      way.velocity[k] = context.velocity[coordinates[k]].slope[lane];
    }
    for (std::size_t i = 0; i < way.internal.size(); ++i) way.internal[i] = context.internal[i].slope[lane];
    result.slope[lane] = near.slope(way);
  }
  return result;
}

double PartGauge::rate(const EvalContext<double>& context) const {
  Neighbourhood near(*this, context);
  Neighbourhood::Direction way = near.none();
  way.time = context.is_static ? 0 : 1;
  for (std::size_t k = 0; k < coordinates.size(); ++k) {
    way.position[k] = context.velocity[coordinates[k]];
    way.velocity[k] = context.acceleration[coordinates[k]];
  }
  for (std::size_t i = 0; i < model_.states.size(); ++i) way.internal[i] = way.time * model_.states[i].rate(context);
  return near.slope(way);
}

Dual PartGauge::rate(const EvalContext<Dual>& context) const {
  Neighbourhood near(*this, context);
  Neighbourhood::Direction way = near.none();
  Dual result = rate(near.moved(way, 0));
  for (int lane = 0; lane < Dual::lanes; ++lane) {
    for (std::size_t k = 0; k < coordinates.size(); ++k) way.position[k] = context.velocity[coordinates[k]].slope[lane];
    result.slope[lane] = near.slope(way);
  }
  return result;
}

double PartGauge::slope(const EvalContext<double>& context, int coordinate, bool by_velocity) const {
  Neighbourhood near(*this, context);
  Neighbourhood::Direction way = near.none();
  (by_velocity ? way.velocity : way.position)[ranges::find(coordinates, coordinate) - coordinates.begin()] = 1;
  return near.slope(way);
}

}  // namespace hooke
