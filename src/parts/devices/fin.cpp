// A flat plate with the unit normal n, whose point moves at w against the fluid:
//
//     force = −½·density·area·|w|·(lift_slope·(w·n)·n + drag_coefficient·w)

#include <cmath>

#include "base/tolerances.hpp"
#include "parts/fluid.hpp"

namespace hooke {
namespace {

struct Fin {
  Attachment on;
  std::vector<double> normal;
  double area, lift_slope, drag_coefficient;
  Signal deflection;
  std::vector<double> turned_normal;  ///< where a quarter turn of deflection takes the normal
  Fluid fluid;

  template <class T>
  [[nodiscard]] Vector<T> force(const EvalContext<T>& context, const Point<T>& point) const {
    using std::cos, std::sin;
    const Vector<T> w = point.velocity - fluid.velocity(context);
    Vector<T> n = point.frame.in_world(normal);
    if (!turned_normal.empty()) {
      const T angle = deflection(context);
      n = cos(angle) * n + sin(angle) * point.frame.in_world(turned_normal);
    }
    return (-0.5 * area * fluid.density(context) * norm(w)) * (lift_slope * dot(w, n) * n + T(drag_coefficient) * w);
  }
  template <class T>
  void apply(const EvalContext<T>& context) const {
    const Point<T> point(context, on);
    point.add_force(force(context, point));
  }
  void add_power(const EvalContext<double>& context, Power& power) const {
    const Point point(context, on);
    const Vector<double> push = force(context, point), flow = fluid.velocity(context);
    power.supplied += dot(push, flow);
    power.dissipated -= dot(push, point.velocity - flow);
  }
  [[nodiscard]] double output(int /*which*/, const Evaluation& evaluation) const {
    return norm(force(evaluation.context, Point(evaluation.context, on)));
  }
};

void build_fin(PartBuilder& part) {
  const Attachment on = part.attachment("on");
  const std::vector<double> normal = part.direction("normal");
  Vector<double> turned(0);
  if (part.has("deflection")) {
    const std::vector<double> axis = part.dimensions() == 3 ? read_turning_axis(part) : std::vector{1.0};
    if (part.dimensions() == 3 && std::abs(dot(xyz_of(axis), xyz_of(normal))) > tolerance::closable_gap)
      part.fail("axis", R"(it does not lie in the fin. Make it square to "normal".)");
    turned = direction_of(about(Vector<double>(axis), Vector<double>(normal)));
  }
  const double area = part.number("area");
  part.add(Fin{on,
               normal,
               area,
               part.number("lift_slope"),
               part.number("drag_coefficient"),
               part.signal("deflection"),
               {turned.begin(), turned.end()},
               Fluid::at(part, on, std::sqrt(area))});
}

}  // namespace

PartType fin_type() {
  PartType type = device_type(
      "fin", "A flat surface in the air or the water: a fin, a wing, a sail, a keel or a rudder.",
      "`force = −½ · density · area · |w| · (lift_slope · (w·n) · n + drag_coefficient · w)`, with w its point's "
      "velocity "
      "against the fluid and n its normal. It does not stall. Its weight goes in the body's mass.",
      {field("normal", Kind::vector, "1", "In the body's own axes.").as(Role::local).required(),
       number("area", "m^2", "Of one side.").non_negative().required(),
       number("lift_slope", "1", "The coefficient of the normal force, per radian of attack.")
           .non_negative()
           .otherwise("6.283185307179586"),
       number("drag_coefficient", "1", "On that area, whatever the angle.").non_negative().otherwise("0"),
       number("deflection", "rad", "Turns it on the body, as a rudder.").as(Role::handed).signal().otherwise("0"),
       field("axis", Kind::vector, "1", "That it is deflected about, in the body's axes.")
           .as(Role::local)
           .needs({"deflection"})
           .spatial()
           .starting()},
      {{"force", "N", "Its size."}}, build_fin);
  type.declaration.dimensions = {2, 3};
  return type;
}

}  // namespace hooke
