#include "parts/common.hpp"

namespace hooke {
namespace {

struct Parachute {
  Attachment on;
  double factor;  ///< ½ · density · coefficient · area
  Signal open;
  VectorSignal wind;

  template <class T>
  [[nodiscard]] Vector<T> force(const Pass<T>& pass, const Point<T>& point) const {
    const Vector<T> through_air = point.velocity - wind(pass);
    return (-factor * open(pass) * norm(through_air)) * through_air;
  }
  template <class T>
  void apply(const Pass<T>& pass) const {
    const Point<T> point(pass, on);
    point.push(pass, force(pass, point));
  }
  void tally(const Pass<double>& pass, Power& power) const {
    const Point point(pass, on);
    power.dissipated -= dot(force(pass, point), point.velocity);
  }
  [[nodiscard]] double output(int /*which*/, const Reading& reading) const {
    return norm(force(reading.pass, Point(reading.pass, on)));
  }
};

void build_parachute(PartBuilder& part) {
  const Model& model = part.model();
  part.depend_on(model.wind);
  part.add(Parachute{part.attachment("on"),
                     0.5 * model.air_density * part.number("drag_coefficient") * part.number("area"),
                     part.signal("open"), model.wind});
}

}  // namespace

PartType parachute_type() {
  return device_type(
      "parachute", "Drag that grows with the square of the speed through the air.",
      "`force = −½ · density · drag_coefficient · area · open · |w| · w`, with w the velocity against the wind.",
      {number("area", "m^2", "When fully open.").non_negative().required(),
       number("drag_coefficient", "1", "On that area.").non_negative().otherwise("1.5"),
       number("open", "1", "The share of the area that is open.").non_negative().signal().otherwise("1")},
      {{"force", "N", "Its size."}}, build_parachute);
}

}  // namespace hooke
