// torque = attached · (stiffness · (angle − rest_angle) + damping · rate), for two kinds of angle.

#include <numbers>

#include "model/elements/link_law.hpp"
#include "parts/common.hpp"
#include "parts/twist.hpp"

namespace hooke {
namespace {

/// From one frame to another.
struct FrameAngle {
  Attachment a, b;

  Twist twist;

  template <class T>
  [[nodiscard]] Measure<T> measure(const EvalContext<T>& context) const {
    return twist.measure(context, BodyFrame(context, a), BodyFrame(context, b));
  }
  template <class T>
  void resist(const EvalContext<T>& context, const T& torque) const {
    const BodyFrame from(context, a), to(context, b);
    add_relative_torque(to, from, twist.measure(context, from, to).axis, torque);
  }
  template <class T>
  bool resist_straight(const EvalContext<T>& /*context*/, const T& /*stiffness*/, const T& /*damping*/) const {
    return false;
  }
  void count_turns(const EvalContext<double>& context, double* discrete) const {
    twist.count_turns(context, a, b, discrete);
  }
  template <class T>
  [[nodiscard]] T presence(const EvalContext<T>& /*context*/) const {
    return T(1.0);
  }
  template <class T>
  void give_way(const EvalContext<T>& /*context*/, const T& /*energy*/) const {}
  void check_events(EventContext& /*events*/) const {}
};

/// The turn from (at − a) to (b − at), unwrapped about a remembered value that follows it. In space it has no sign.
///
/// A leg of no length has no direction, and a couple across it would be infinite. So the bend fades out as a leg falls
/// below a small length, and the energy that it gives up pulls along that leg.
struct KneeAngle {
  Attachment a, at, b;
  int near = 0;
  double short_leg = 0;

  /// 3s² − 2s³ of the leg's share of `short_leg`, and its slope by the length.
  template <class T>
  [[nodiscard]] std::pair<T, T> fade(const Pair<T>& leg) const {
    const T share = norm(leg.offset) / short_leg;
    if (value_of(share) >= 1) return {T(1.0), T(0.0)};
    return {share * share * (3.0 - 2.0 * share), 6 / short_leg * share * (1.0 - share)};
  }
  template <class T>
  [[nodiscard]] T presence(const EvalContext<T>& context) const {
    return fade(Pair<T>(context, a, at)).first * fade(Pair<T>(context, at, b)).first;
  }
  template <class T>
  void give_way(const EvalContext<T>& context, const T& energy) const {
    const Pair<T> thigh(context, a, at), shin(context, at, b);
    thigh.pull(direction_of(thigh.offset), energy * fade(thigh).second * fade(shin).first);
    shin.pull(direction_of(shin.offset), energy * fade(shin).second * fade(thigh).first);
  }

  template <class T>
  [[nodiscard]] Measure<T> measure(const EvalContext<T>& context) const {
    using std::atan2;
    const Pair<T> thigh(context, a, at), shin(context, at, b);
    const Vector<T> axis = axis_of(thigh, shin);
    const T wrapped = atan2(dot(axis, moment(thigh.offset, shin.offset)), dot(thigh.offset, shin.offset));
    const double turns = context.discrete != nullptr && context.dimensions == 2
                             ? std::round((context.discrete[near] - value_of(wrapped)) / (2 * std::numbers::pi))
                             : 0;
    return {wrapped + 2 * std::numbers::pi * turns, dot(axis, shin.turning_rate() - thigh.turning_rate())};
  }
  template <class T>
  static Vector<T> axis_of(const Pair<T>& thigh, const Pair<T>& shin) {
    return thigh.offset.size() == 2 ? out_of_plane<T>() : direction_of(moment(thigh.offset, shin.offset));
  }
  template <class T>
  void resist(const EvalContext<T>& context, const T& torque) const {
    const Pair<T> thigh(context, a, at), shin(context, at, b);
    thigh.add_couple(torque * axis_of(thigh, shin));
    shin.add_couple(-torque * axis_of(thigh, shin));
  }
  /// A knee in space that is straight has no axis, and resists alike every way. Tells whether it is one.
  template <class T>
  bool resist_straight(const EvalContext<T>& context, const T& stiffness, const T& damping) const {
    constexpr double straight = 1e-9;  // radians
    if (context.dimensions == 2) return false;
    const Pair<T> thigh(context, a, at), shin(context, at, b);
    const Vector<T> turn = moment(direction_of(thigh.offset), direction_of(shin.offset));
    if (value_of(dot(turn, turn)) > straight * straight || value_of(dot(thigh.offset, shin.offset)) < 0) return false;
    const Vector<T> torque = stiffness * turn + damping * (shin.turning_rate() - thigh.turning_rate());
    thigh.add_couple(torque);
    shin.add_couple(T(-1.0) * torque);
    return true;
  }
  void count_turns(const EvalContext<double>& /*context*/, double* /*discrete*/) const {}
  void check_events(EventContext& events) const {
    if (events.context.dimensions == 3) return;
    const double angle = measure(events.context).value;
    if (events.crossed(1 - std::abs(angle - events.state(near)))) events.set_state(near, angle);
  }
};

template <class Angle>
struct Torsion {
  Angle angle;
  double stiffness, damping;
  Signal rest_angle;
  Activation activation;

  template <class T>
  [[nodiscard]] T torque(const EvalContext<T>& context) const {
    const Measure<T> now = angle.measure(context);
    return activation.value(context) * angle.presence(context) *
           link_law::linear_tension(stiffness, damping, now.value - rest_angle(context), now.rate);
  }
  template <class T>
  void apply(const EvalContext<T>& context) const {
    const T share = activation.value(context);
    if (!angle.resist_straight(context, share * stiffness, share * damping)) angle.resist(context, torque(context));
    if (value_of(angle.presence(context)) < 1)
      angle.give_way(context, activation.value(context) * full_energy(context));
  }
  template <class T>
  [[nodiscard]] T full_energy(const EvalContext<T>& context) const {
    const T wound = angle.measure(context).value - rest_angle(context);
    return 0.5 * link_law::elastic_force(stiffness, wound) * wound;
  }
  [[nodiscard]] StoredEnergy stored(const EvalContext<double>& context) const {
    return {angle.presence(context) * full_energy(context), activation.value(context)};
  }
  void add_power(const EvalContext<double>& context, Power& power) const {
    const Measure<double> now = angle.measure(context);
    const double share = activation.value(context) * angle.presence(context);
    power.dissipated += share * link_law::damping_force(damping, now.rate) * now.rate;
    power.supplied -=
        share * link_law::elastic_force(stiffness, now.value - rest_angle(context)) * rest_angle.rate(context);
    activation.add_power(context, stored(context).energy, power);
  }
  void check_events(EventContext& events) const { angle.check_events(events); }
  void count_turns(const EvalContext<double>& context, double* discrete) const { angle.count_turns(context, discrete); }
  [[nodiscard]] double output(int which, const Evaluation& evaluation) const {
    const Measure<double> now = angle.measure(evaluation.context);
    const StoredEnergy held = stored(evaluation.context);
    return std::array{now.value, now.rate, torque(evaluation.context), held.activation * held.energy}[which];
  }
};

template <class Angle>
void add_torsion(PartBuilder& part, const Angle& angle) {
  if (!part.has("stiffness") && !part.has("damping"))
    part.fail("stiffness", R"(it gives no torque. Add "stiffness" or "damping".)");
  const double drawn = angle.measure(part.build().drawn()).value;
  const double stiffness = part.number("stiffness");
  part.add(Torsion<Angle>{angle, stiffness, part.number("damping") + part.stiffness_damping() * stiffness,
                          part.has("rest_angle") ? part.signal("rest_angle") : drawn, Activation::read(part, false)});
}

void build_torsion_spring(PartBuilder& part) {
  const auto [a, b] = part.ends_or_world();
  if (part.has("a")) require_frame(part, "a", a);
  require_frame(part, "b", b);
  add_torsion(part, FrameAngle{a, b, Twist::about(part, a, b, read_turning_axis(part))});
}

void build_bend(PartBuilder& part) {
  KneeAngle angle{part.attachment("a"), part.attachment("at"), part.attachment("b")};
  const EvalContext<double> drawn = part.build().drawn();
  angle.short_leg =
      0.02 * std::min(norm(Pair(drawn, angle.a, angle.at).offset), norm(Pair(drawn, angle.at, angle.b).offset));
  if (angle.short_leg == 0) part.fail("at", "it coincides with an end, so there is no angle. Move the three apart.");
  ++part.model().link_count;
  angle.near = part.add_discrete({angle.measure(drawn).value});
  add_torsion(part, angle);
}

PartType torsion_type(const char* name, const char* summary, const char* details, const Fields& ends,
                      void (*build)(PartBuilder&)) {
  const Fields fields = {
      number("stiffness", "N·m/rad", "Torque per radian.").non_negative().otherwise("0"),
      number("damping", "N·m·s/rad", "Torque per radian per second.").non_negative().otherwise("0"),
      number("rest_angle", "rad", "Where it gives no torque.").as(Role::handed).signal().otherwise_as("as drawn"),
      rayleigh_field(),
      attached_field(),
      collide_field(),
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
                          .dimensions = {2, 3}},
          .build = build};
}

}  // namespace

PartType torsion_spring_type() {
  return torsion_type("torsion_spring", "A rotary spring and damper between two frames.",
                      "`torque = stiffness · (angle_b − angle_a − rest_angle) + damping · rate`. In space, the angle "
                      "is the twist about `axis`, from as drawn.",
                      {field("a", Kind::attachment, "", "A body or an anchor.").otherwise_as("the world"),
                       field("b", Kind::attachment, "", "Another.").required(), turning_axis_field()},
                      build_torsion_spring);
}

PartType bend_type() {
  return torsion_type("bend", "A rotary spring and damper at the knee of three points.",
                      "Its angle is the turn from (at − a) to (b − at), zero when they are in line; in space it has no "
                      "sign. It fades out "
                      "if a leg shrinks below 2% of the shorter one as drawn.",
                      end_fields() + Fields{field("at", Kind::attachment, "", "The knee.").required()}, build_bend);
}

}  // namespace hooke
