// torque = attached · (stiffness · (angle − rest_angle) + damping · rate), for two kinds of angle.

#include <numbers>

#include "parts/common.hpp"

namespace hooke {
namespace {

/// From one frame to another.
struct FrameAngle {
  Attachment a, b;

  template <class T>
  [[nodiscard]] Measure<T> measure(const Pass<T>& pass) const {
    const Measure<T> from = angle_of(pass, a), to = angle_of(pass, b);
    return {to.value - from.value, to.rate - from.rate};
  }
  template <class T>
  void resist(const Pass<T>& pass, const T& torque) const {
    twist(pass, a, torque);
    twist(pass, b, -torque);
  }
  void review(Review& /*review*/) const {}
};

/// The turn from (at − a) to (b − at), unwrapped about a remembered value that follows it.
struct KneeAngle {
  Attachment a, at, b;
  int near = 0;

  template <class T>
  [[nodiscard]] Measure<T> measure(const Pass<T>& pass) const {
    using std::atan2;
    const Pair<T> thigh(pass, a, at), shin(pass, at, b);
    const T wrapped = atan2(cross(thigh.offset, shin.offset), dot(thigh.offset, shin.offset));
    const double turns =
        pass.modes != nullptr ? std::round((pass.modes[near] - value_of(wrapped)) / (2 * std::numbers::pi)) : 0;
    return {wrapped + 2 * std::numbers::pi * turns, shin.turning_rate() - thigh.turning_rate()};
  }
  template <class T>
  void resist(const Pass<T>& pass, const T& torque) const {
    Pair<T>(pass, a, at).twist(pass, torque);
    Pair<T>(pass, at, b).twist(pass, -torque);
  }
  void review(Review& review) const {
    const double angle = measure(review.pass).value;
    if (review.crossed(1 - std::abs(angle - review.mode(near)))) review.set_mode(near, angle);
  }
};

template <class Angle>
struct Torsion {
  Angle angle;
  double stiffness, damping;
  Signal rest_angle;
  Gate gate;

  template <class T>
  [[nodiscard]] T torque(const Pass<T>& pass) const {
    const Measure<T> now = angle.measure(pass);
    return gate.share(pass) * linear_tension(stiffness, damping, now.value - rest_angle(pass), now.rate);
  }
  template <class T>
  void apply(const Pass<T>& pass) const {
    angle.resist(pass, torque(pass));
  }
  [[nodiscard]] Stored stored(const Pass<double>& pass) const {
    const double wound = angle.measure(pass).value - rest_angle(pass);
    return {0.5 * stiffness * wound * wound, gate.share(pass)};
  }
  void tally(const Pass<double>& pass, Power& power) const {
    const Measure<double> now = angle.measure(pass);
    power.dissipated += gate.share(pass) * damping * now.rate * now.rate;
    power.supplied -= gate.share(pass) * stiffness * (now.value - rest_angle(pass)) * rest_angle.rate(pass);
    gate.tally(pass, stored(pass).energy, power);
  }
  void review(Review& review) const { angle.review(review); }
  [[nodiscard]] double output(int which, const Reading& reading) const {
    const Measure<double> now = angle.measure(reading.pass);
    const Stored held = stored(reading.pass);
    return std::array{now.value, now.rate, torque(reading.pass), held.share * held.energy}[which];
  }
};

template <class Angle>
void add_torsion(PartBuilder& part, const Angle& angle) {
  if (!part.has("stiffness") && !part.has("damping"))
    part.fail("stiffness", R"(it gives no torque. Add "stiffness" or "damping".)");
  const double drawn = angle.measure(part.shop().drawn()).value;
  part.add(Torsion<Angle>{angle, part.number("stiffness"), part.number("damping"),
                          part.has("rest_angle") ? part.signal("rest_angle") : drawn, Gate::read(part, false)});
}

void build_torsion_spring(PartBuilder& part) {
  const auto [a, b] = part.ends_or_world();
  if (part.has("a")) require_frame(part, "a", a);
  require_frame(part, "b", b);
  add_torsion(part, FrameAngle{a, b});
}

void build_bend(PartBuilder& part) {
  KneeAngle angle{part.attachment("a"), part.attachment("at"), part.attachment("b")};
  const Pass<double> drawn = part.shop().drawn();
  if (norm(Pair(drawn, angle.a, angle.at).offset) == 0 || norm(Pair(drawn, angle.at, angle.b).offset) == 0)
    part.fail("at", "it coincides with an end, so there is no angle. Move the three apart.");
  ++part.model().link_count;
  angle.near = part.add_modes({angle.measure(drawn).value});
  add_torsion(part, angle);
}

PartType torsion_type(const char* name, const char* summary, const char* details, const Fields& ends,
                      void (*build)(PartBuilder&)) {
  const Fields fields = {
      number("stiffness", "N·m/rad", "Torque per radian.").non_negative().otherwise("0"),
      number("damping", "N·m·s/rad", "Torque per radian per second.").non_negative().otherwise("0"),
      number("rest_angle", "rad", "Where it gives no torque.").signal().otherwise_as("as drawn"),
      attached_field(),
  };
  return {.declaration = {.type = name,
                          .group = "Springs",
                          .summary = summary,
                          .details = details,
                          .fields = ends + fields + coil_fields(true),
                          .outputs = {{"angle", "rad", "Not wrapped."},
                                      {"rate", "rad/s", "Of the angle."},
                                      {"torque", "N·m", "On `a`; `b` takes the opposite."},
                                      {"energy", "J", "Stored."}},
                          .planar = true},
          .build = build};
}

}  // namespace

PartType torsion_spring_type() {
  return torsion_type("torsion_spring", "A rotary spring and damper between two frames.",
                      "`torque = stiffness · (angle_b − angle_a − rest_angle) + damping · rate`.",
                      {field("a", Kind::attachment, "", "A body or an anchor.").otherwise_as("the world"),
                       field("b", Kind::attachment, "", "Another.").required()},
                      build_torsion_spring);
}

PartType bend_type() {
  return torsion_type("bend", "A rotary spring and damper at the knee of three points.",
                      "Its angle is the turn from (at − a) to (b − at), zero when they are in line.",
                      end_fields() + Fields{field("at", Kind::attachment, "", "The knee.").required()}, build_bend);
}

}  // namespace hooke
