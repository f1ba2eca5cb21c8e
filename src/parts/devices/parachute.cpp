#include "parts/fluid.hpp"

namespace hooke {
namespace {

struct Parachute {
  Attachment on;
  double drag_coefficient, area;
  Signal open;
  Fluid fluid;

  template <class T>
  [[nodiscard]] Vector<T> force(const EvalContext<T>& context, const Point<T>& point) const {
    const Vector<T> through_air = point.velocity - fluid.velocity(context);
    return (-0.5 * fluid.density(context) * drag_coefficient * area * open(context) * norm(through_air)) * through_air;
  }
  template <class T>
  void apply(const EvalContext<T>& context) const {
    const Point<T> point(context, on);
    point.add_force(force(context, point));
  }
  void add_power(const EvalContext<double>& context, Power& power) const {
    const Point point(context, on);
    power.dissipated -= dot(force(context, point), point.velocity);
  }
  [[nodiscard]] double output(int /*which*/, const Evaluation& evaluation) const {
    return norm(force(evaluation.context, Point(evaluation.context, on)));
  }
};

void build_parachute(PartBuilder& part) {
  const Attachment on = part.attachment("on");
  const double area = part.number("area");
  part.add(
      Parachute{on, part.number("drag_coefficient"), area, part.signal("open"), Fluid::at(part, on, std::sqrt(area))});
}

}  // namespace

PartType parachute_type() {
  return device_type(
      "parachute", "Drag that grows with the square of the speed through the air.",
      "`force = −½ · density · drag_coefficient · area · open · |w| · w`, with w the velocity against the wind. Under "
      "`water`, it has the density and the current of that.",
      {number("area", "m^2", "When fully open.").non_negative().required(),
       number("drag_coefficient", "1", "On that area.").non_negative().otherwise("1.5"),
       number("open", "1", "The share of the area that is open.").non_negative().signal().otherwise("1")},
      {{"force", "N", "Its size."}}, build_parachute);
}

}  // namespace hooke
