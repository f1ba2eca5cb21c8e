// m·dv/dt = thrust, and the fuel falls at thrust/exhaust_speed.

#include <numbers>

#include "base/format.hpp"
#include "parts/common.hpp"
#include "scene/definitions.hpp"

namespace hooke {
namespace {

struct Rocket {
  Attachment on, toward{};
  std::vector<double> direction{};  ///< empty if it aims at `toward`
  Signal thrust{};
  VectorSignal gravity{};
  double exhaust_speed = 0;
  int fuel = -1, is_empty = -1;  ///< an internal state and a discrete state, if it has a tank

  template <class T>
  [[nodiscard]] T burning_thrust(const EvalContext<T>& context) const {
    return fuel >= 0 && context.discrete[is_empty] != 0 ? T(0.0) : thrust(context);
  }
  template <class T>
  [[nodiscard]] Vector<T> aim(const EvalContext<T>& context) const {
    return direction.empty() ? direction_of(Pair<T>(context, on, toward).offset)
                             : BodyFrame(context, on).in_world(direction);
  }

  template <class T>
  void apply(const EvalContext<T>& context) const {
    const T force = burning_thrust(context);
    Point<T>(context, on).add_force(aim(context), force);
    if (fuel >= 0 && context.internal_rate != nullptr)
      context.internal_rate[fuel] = -std::abs(value_of(force)) / exhaust_speed;
  }

  void add_power(const EvalContext<double>& context, Power& power) const {
    const double force = burning_thrust(context);
    power.supplied += force * dot(aim(context), Point(context, on).velocity);
    if (fuel < 0) return;
    // Burnt fuel takes its kinetic and gravitational energy with it.
    const Vector<double> position(context.position + on.first, context.dimensions),
        velocity(context.velocity + on.first, context.dimensions);
    power.supplied -= std::abs(force) / exhaust_speed * (dot(velocity, velocity) / 2 - dot(gravity(context), position));
  }

  void check_events(EventContext& events) const {
    if (fuel < 0 || events.state(is_empty) != 0) return;
    // A tank of exactly the motor's impulse must empty whichever way the integration rounds.
    const double left = events.context.internal[fuel] - tolerance::exact_solve * events.context.mass[on.first];
    if (!events.crossed_jump(left)) return;
    events.set_internal(fuel, 0);
    events.set_state(is_empty, 1, "burnout");
  }

  [[nodiscard]] double output(int which, const Evaluation& evaluation) const {
    if (which == 0) return burning_thrust(evaluation.context);
    return fuel < 0 ? 0 : std::max(0.0, evaluation.context.internal[fuel]);
  }
};

/// The curve's total impulse, by Gauss's two points on each piece.
double total_impulse(const Table& curve) {
  double sum = 0;
  for (std::size_t i = 1; i < curve.x().size(); ++i)
    for (const double share : {0.5 - std::numbers::inv_sqrt3 / 2, 0.5 + std::numbers::inv_sqrt3 / 2})
      sum += (curve.x()[i] - curve.x()[i - 1]) / 2 * curve(std::lerp(curve.x()[i - 1], curve.x()[i], share));
  return sum;
}

/// Gives the rocket its thrust and exhaust speed, and returns the propellant's mass.
double read_motor(PartBuilder& part, Rocket& rocket) {
  Model& model = part.model();
  const std::string name = part.text("motor");
  const auto& motors = part.build().files.motors;
  const auto motor = motors.find(name);
  const auto table = model.definitions->tables.find(name);
  if (motor == motors.end() || table == model.definitions->tables.end())
    part.fail("motor",
              formatted(R"('{0}' is no table from a motor's file. Add "{0}": {{"file": "….eng"}} to "tables".)", name));
  const auto [propellant, loaded] = motor->second;
  if (!(propellant > 0) || (part.flag("casing") && loaded < propellant))
    part.fail("motor", R"(its file has no sound masses. Correct them, or give "thrust", "fuel" and "exhaust_speed".)");
  if (part.flag("casing"))
    for (const int i : model.dofs.position_of(rocket.on.node)) model.mass[i] += loaded - propellant;
  const auto find = [&](std::string_view word, bool /*called*/) {
    return word == "t" ? Symbol{.kind = Symbol::Kind::time}
                       : Symbol{.kind = Symbol::Kind::table, .table = table->second};
  };
  const std::string text = formatted("if(t >= {0}, curve(t - {0}), 0)", part.number("ignition"));
  rocket.thrust = part.noted(
      "thrust", 0,
      part.add_signal(Expression::compile(text, {find, nullptr}), {}, part.declaration("motor"), part.line("motor")));
  rocket.exhaust_speed = total_impulse(*table->second) / propellant;
  return propellant;
}

void build_rocket(PartBuilder& part) {
  if (!part.has("thrust") && !part.has("motor")) part.fail("thrust", R"(it is missing. Add it, or a "motor".)");
  Rocket rocket{
      .on = carrier(part), .thrust = part.has("thrust") ? part.signal("thrust") : 0, .gravity = part.model().gravity};
  if (part.has("toward")) {
    rocket.toward = part.attachment("toward");
    if (norm(Pair(part.build().drawn(), rocket.on, rocket.toward).offset) == 0)
      part.fail("toward", "it is where the rocket is, so it gives no direction. Name a point ahead of it.");
  } else if (part.has("direction")) {
    rocket.direction = part.direction("direction");
  } else if (part.dimensions() == 1) {
    rocket.direction = {1};
  } else {
    part.fail("direction", R"(the rocket points nowhere. Add "direction" or "toward".)");
  }
  if (part.has("fuel") || part.has("motor")) {
    if (!part.node_of(rocket.on).has_mass())
      part.fail(part.has("fuel") ? "fuel" : "motor",
                "an anchor has no mass to add fuel to. Put the rocket on a particle or a body.");
    rocket.exhaust_speed = part.number("exhaust_speed");
    rocket.fuel = part.add_internal(part.has("motor") ? read_motor(part, rocket) : part.number("fuel"));
    rocket.is_empty = part.add_discrete({0});
    part.model().tanks.push_back({rocket.on.node, rocket.fuel});
  }
  part.add(std::move(rocket));
}

}  // namespace

PartType rocket_type() {
  PartType type =
      device_type("rocket", "Thrust, which may burn fuel.",
                  "Fuel adds to the node's mass, and not to its inertia. With a `motor`, the fuel is the propellant "
                  "of its file, and the exhaust speed is its total impulse over that.",
                  {number("thrust", "N", "A table gives a thrust curve: `\"curve(t)\"`.")
                       .signal()
                       .otherwise_as("required without a `motor`"),
                   field("motor", Kind::text, "", "Instead, the name of a table from an `.eng` or `.rse` file.")
                       .excludes({"thrust", "fuel", "exhaust_speed"}),
                   number("ignition", "s", "When that motor lights.").or_infinite().otherwise("0").needs({"motor"}),
                   field("casing", Kind::flag, "", "Adds the mass of the burnt-out motor to the node too.")
                       .otherwise("false")
                       .needs({"motor"}),
                   field("direction", Kind::vector, "1", "In world axes on a particle, in its own axes on a body.")
                       .as(Role::local)
                       .excludes({"toward"}),
                   field("toward", Kind::attachment, "", "Aims it at this point, so that it turns with the machine."),
                   number("fuel", "kg", "At the start.").non_negative().starting().needs({"exhaust_speed"}),
                   number("exhaust_speed", "m/s", "It burns thrust/exhaust_speed kg/s.").positive().needs({"fuel"})},
                  {{"thrust", "N", "Zero after burnout."}, {"fuel", "kg", "What is left."}}, build_rocket);
  type.declaration.events = {"burnout"};
  type.stage = PartType::Stage::tanks;
  return type;
}

}  // namespace hooke
