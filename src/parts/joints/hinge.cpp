// The hinge and the slider. Each is a `Pin` that leaves one coordinate s, on which it may have a spring and these rows:
//
//     s − min ≥ 0          max − s ≥ 0          friction on s′          s − motion(t) = 0, or a motor on s′ − speed(t)

#include "base/format.hpp"
#include "parts/joints/coordinate.hpp"

namespace hooke {
namespace {

struct CoordinateRows : Pin {
  enum class Use : std::uint8_t { low_stop, high_stop, friction, motion, speed };
  JointCoordinate coordinate;
  std::vector<Use> uses{};  ///< of the rows after the pin's
  double low = 0, high = 0, restitution = 0;
  Signal friction{}, target{}, max_effort{};

  [[nodiscard]] int first_use() const { return force_rows + turn_rows; }

  template <class T>
  [[nodiscard]] JointRow<T> coordinate_row(const EvalContext<T>& context, const Pair<T>& ends, int index) const {
    JointRow<T> row = coordinate.row(context, ends);
    const auto [value, rate] = row.gap;
    switch (uses[index - first_use()]) {
      case Use::low_stop: row.gap = {value - low, rate}; break;
      case Use::high_stop:
        return {{high - value, -rate}, {T(-1.0) * row.unit.force, T(-1.0) * row.unit.torque}, row.is_carried};
      case Use::friction: row.gap = {T(0.0), rate}; break;
      case Use::speed: row.gap = {T(0.0), rate - target(context)}; break;
      case Use::motion: {
        const Measure<T> wanted = target.measure(context);
        row.gap = {value - wanted.value, rate - wanted.rate};
      }
    }
    return row;
  }
};

struct CoordinateJoint : RowByRow<CoordinateRows> {
  [[nodiscard]] bool is_driven() const { return !uses.empty() && uses.back() >= Use::motion; }

  void set_bounds(const EvalContext<double>& context, Constraint* rows) const {
    Pin::set_bounds(context, rows);
    for (Constraint* row = rows + first_use(); const Use use : uses) {
      row->is_angle = coordinate.is_angle();
      row->is_motor = use >= Use::motion;
      row->has_events = use <= Use::friction;
      row->is_stop = use <= Use::high_stop;
      row->restitution = row->is_stop ? restitution : 0;
      if (row->kind != Constraint::Kind::off && use != Use::motion)
        row->kind = row->is_stop ? Constraint::Kind::unilateral : Constraint::Kind::friction;
      if (row->kind == Constraint::Kind::friction)
        row->sliding = row->sticking = (use == Use::speed ? max_effort : friction)(context);
      ++row;
    }
  }
  void add_gains(const EvalContext<double>& context, std::vector<ConstraintRows::Gain>& gains) const {
    if (const Formula* formula = target.formula(); formula != nullptr && !formula->probes.empty())
      formula->for_each_slope(context, uses.back() == Use::speed, [&](int index, double slope) {
        gains.push_back({first_row + row_count - 1, index, -slope});
      });
  }
  void count_turns(const EvalContext<double>& context, double* discrete) const {
    coordinate.twist.count_turns(context, a, b, discrete);
  }

  /// With what a slider's other rows carry along its line.
  [[nodiscard]] double force(const double* multipliers) const {
    double along = 0;
    for (int i = 0; i < std::ssize(uses) && !coordinate.is_angle(); ++i)
      along += (uses[i] == Use::high_stop ? -1 : 1) * multipliers[first_row + first_use() + i];
    return std::hypot(Joint::force(multipliers), along);
  }
  void check_events(EventContext& events) const {
    check_load(events, activation.broken >= 0 ? force(events.multipliers) : 0);
  }
  [[nodiscard]] double output(int which, const Evaluation& evaluation) const {
    if (which < 2) return load_output(which, reaction(evaluation));
    if (which == 4) return is_driven() ? evaluation.multipliers[first_row + row_count - 1] : 0;
    const Measure<double> now = coordinate.measure(evaluation.context);
    return which == 2 ? now.value : now.rate;
  }
};

/// One that also has a spring, a damper or a given effort.
struct SprungJoint : CoordinateJoint {
  double stiffness, damping;
  Signal rest, effort;

  template <class T>
  [[nodiscard]] bool holds(const EvalContext<T>& context) const {
    return context.discrete[is_off] == 0;
  }
  template <class T>
  [[nodiscard]] T applied(const EvalContext<T>& context, const Measure<T>& now) const {
    return holds(context) ? effort(context) - stiffness * (now.value - rest(context)) - damping * now.rate : T(0.0);
  }
  template <class T>
  void apply(const EvalContext<T>& context) const {
    const Pair<T> ends(context, a, b);
    const JointRow<T> row = coordinate.row(context, ends);
    row.apply(ends, applied(context, row.gap));
  }
  [[nodiscard]] StoredEnergy stored(const EvalContext<double>& context) const {
    return {stiffness / 2 * std::pow(coordinate.measure(context).value - rest(context), 2), holds(context) ? 1.0 : 0.0};
  }
  void add_power(const EvalContext<double>& context, Power& power) const {
    if (!holds(context)) return;
    const auto [value, rate] = coordinate.measure(context);
    power.dissipated += damping * rate * rate;
    power.supplied += effort(context) * rate - stiffness * (value - rest(context)) * rest.rate(context);
  }
  [[nodiscard]] Wrench<double> reaction(const Evaluation& evaluation) const {
    const JointRow<double> row = coordinate.row(evaluation.context, Pair(evaluation.context, a, b));
    Wrench<double> sum = CoordinateJoint::reaction(evaluation);
    sum.add(applied(evaluation.context, row.gap), row.unit);
    return sum;
  }
  void check_events(EventContext& events) const {
    check_load(events, activation.broken >= 0 ? norm(reaction({events.context, events.multipliers}).force) : 0);
  }
  [[nodiscard]] double output(int which, const Evaluation& evaluation) const {
    if (which < 2) return load_output(which, reaction(evaluation));
    if (which == 4 && !is_driven()) return holds(evaluation.context) ? effort(evaluation.context) : 0;
    return CoordinateJoint::output(which, evaluation);
  }
};

Signal read_target(PartBuilder& part) {
  const char* name = part.has("motion") ? "motion" : "speed";
  const Signal target = part.signal(name);
  const auto lacks_rate = [&](const Probe& probe) {
    return probe.follows_forces() || (part.has("motion") && probe.lacks_curvature());
  };
  if (target.formula() != nullptr && target.formula()->has_slope_in(lacks_rate))
    part.fail(name, formatted("it varies with {} or a force, so the effort that it takes cannot be found. Put such a "
                              "signal in \"effort\".",
                              part.has("motion") ? "a velocity, another part's output" : "an acceleration"));
  return target;
}

void add_coordinate_joint(PartBuilder& part, const std::pair<Attachment, Attachment>& ends,
                          const std::vector<double>& line, Pin::Turning turning) {
  using Use = CoordinateRows::Use;
  const char* name = line.empty() ? "angle" : "travel";
  std::vector<Use> uses;
  for (int use = 0; const char* field : {"min", "max", "friction", "motion", "speed"}) {
    if (part.has(field)) uses.push_back(static_cast<Use>(use));
    ++use;
  }
  part.require_sound();
  CoordinateJoint joint{
      {{Pin::read(part, ends, line, turning, static_cast<int>(uses.size())), {ends.first, ends.second, line}, uses}}};
  JointCoordinate& coordinate = joint.coordinate;
  if (line.empty()) coordinate.twist = Twist::about(part, ends.first, ends.second, read_turning_axis(part));
  coordinate.drawn = part.number(name);
  coordinate.offset = coordinate.drawn - coordinate.measure(part.build().drawn()).value;
  joint.low = part.number("min");
  joint.high = part.number("max");
  joint.restitution = part.number("restitution");
  if (part.has("min") && part.has("max") && !(joint.low < joint.high))
    part.fail("max", R"(it is not above "min". Make it greater; to hold the joint still, give it a "motion".)");
  if (part.has("restitution") && !part.has("min") && !part.has("max"))
    part.fail("restitution", R"(it means nothing without "min" or "max". Add one, or remove it.)");
  if (part.has("friction")) joint.friction = part.signal("friction");
  if (joint.is_driven()) joint.target = read_target(part);
  if (part.has("speed")) joint.max_effort = part.signal("max_effort");
  part.build().offered[part.label().part] = coordinate;
  if (!part.has("stiffness") && !part.has("damping") && !part.has("effort")) return part.add(std::move(joint));
  const Signal rest = part.has("rest") ? part.signal("rest") : coordinate.drawn;
  const double stiffness = part.number("stiffness");
  part.add(SprungJoint{std::move(joint), stiffness, part.number("damping") + part.stiffness_damping() * stiffness, rest,
                       part.signal("effort")});
}

void build_hinge(PartBuilder& part) {
  const auto ends = part.joint_ends();
  require_frame(part, "a", ends.first);
  require_frame(part, "b", ends.second);
  add_coordinate_joint(part, ends, {}, Pin::Turning::about_axis);
  if (part.dimensions() != 3) return;
  const Xyz<> axis = xyz_of(BodyFrame(part.build().drawn(), ends.first).axial_in_world(read_turning_axis(part)));
  for (const int node : {ends.first.node, ends.second.node}) part.build().hinge_axes.emplace(node, axis);
}

void build_slider(PartBuilder& part) {
  const auto ends = part.joint_ends();
  const bool keeps_angle = !part.flag("turns") && part.node_of(ends.second).kind == Node::Kind::body;
  add_coordinate_joint(part, ends, part.has("axis") ? part.direction("axis") : first_axis(part.dimensions()),
                       keeps_angle ? Pin::Turning::none : Pin::Turning::free);
}

/// The names and units of a coordinate, its rate, its effort, its stiffness and its damping.
struct Quantities {
  const char *name, *unit, *rate, *effort, *stiffness, *damping;
  Role role;
};

PartType coordinate_joint_type(const char* name, const char* summary, const Fields& own, const Quantities& of,
                               void (*build)(PartBuilder&)) {
  const Fields fields = {
      number(of.name, of.unit, "Its value as drawn.").as(of.role).otherwise("0").starting(),
      number("min", of.unit, "A rigid limit."),
      number("max", of.unit, "A rigid limit."),
      number("restitution", "1", "At the limits.").between(0, 1).otherwise("0"),
      number("stiffness", of.stiffness, "Of a spring on it.").non_negative().otherwise("0"),
      number("damping", of.damping, "Of a damper on it.").non_negative().otherwise("0"),
      rayleigh_field(),
      number("rest", of.unit, "Where the spring rests.")
          .as(of.role)
          .signal()
          .needs({"stiffness"})
          .otherwise_as("as drawn"),
      number("friction", of.effort, "Dry, and it truly sticks.").non_negative().signal(),
      number("effort", of.effort, "Drives `b` against `a`.").as(of.role).signal().excludes({"motion", "speed"}),
      number("motion", of.unit, "Instead, it follows this exactly.").as(of.role).signal().excludes({"speed"}),
      number("speed", of.rate, "Instead, it keeps this rate, as a `motor` does.").as(of.role).signal(),
      number("max_effort", of.effort, "The most that `speed` may take.")
          .non_negative()
          .or_infinite()
          .signal()
          .needs({"speed"})
          .otherwise(R"("inf")"),
  };
  std::vector<OutputDeclaration> outputs = load_outputs();
  outputs.insert(outputs.end(), {{of.name, of.unit, "Of `b` against `a`. An angle is not wrapped."},
                                 {"rate", of.rate, "Its rate."},
                                 {"effort", of.effort, "What `effort`, `motion` or `speed` supplies."}});
  PartType type = joint_type(name, summary, "", own + fields, std::move(outputs), build);
  type.declaration.events = {"limit", "stick", "slip", "break"};
  return type;
}

}  // namespace

PartType hinge_type() {
  PartType type =
      coordinate_joint_type("hinge", "A pin that leaves only the turning about one axis.", {turning_axis_field()},
                            {"angle", "rad", "rad/s", "N·m", "N·m/rad", "N·m·s/rad", Role::handed}, build_hinge);
  type.declaration.dimensions = {2, 3};
  return type;
}

PartType slider_type() {
  return coordinate_joint_type("slider", "Keeps `b` on a line through `a`.",
                               {field("axis", Kind::vector, "1", "The line's direction in `a`'s frame.")
                                    .as(Role::local)
                                    .otherwise_as("x")
                                    .starting(),
                                field("turns", Kind::flag, "", "Lets a body at `b` turn.").otherwise("false")},
                               {"travel", "m", "m/s", "N", "N/m", "N·s/m", Role::none}, build_slider);
}

}  // namespace hooke
