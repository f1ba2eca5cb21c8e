// A mount with a spring and a damper along and about each of its axes A, which turn with `a`. With p = b − a,
//
//     d = Aᵀ·p − d₀          θ = the rotation vector of b against a, in A          energy = ½·dᵀ·K·d + ½·θᵀ·K_θ·θ
//
// The elastic loads are that energy's gradient. As θ′ = T(−θ)·ω for the relative angular velocity ω in A, the torque is
// T(θ)·K_θ·θ. Both nodes take the force at b's point.

#include <array>
#include <numbers>

#include "model/rotations.hpp"
#include "parts/common.hpp"
#include "parts/twist.hpp"

namespace hooke {
namespace {

/// In the plane, `z` of a vector and `x` and `y` of a rotation are zero.
struct Bushing {
  Attachment a, b;
  Triad of_a{}, of_b{};
  Xyz<> stiffness{}, damping{}, rotary_stiffness{}, rotary_damping{};
  Xyz<> rest{};
  double rest_angle = 0;  ///< in the plane
  Activation activation{};
  double break_force = INFINITY;
  int last_turn = -1;  ///< three discrete states, if it has a rotary spring in space
  std::string id{};
  ProportionalDamping proportional{};

  template <class T>
  struct Strain {
    Matrix3<T> axes;
    Xyz<T> shift, shift_rate, turn, spin;
  };

  template <class T>
  static Xyz<T> in_space(const Vector<T>& vector) {
    if (vector.size() == 1) return {T(0.0), T(0.0), vector[0]};
    return {vector[0], vector[1], vector.size() == 3 ? vector[2] : T(0.0)};
  }
  template <class T>
  static Xyz<T> scaled(const Xyz<>& factors, const Xyz<T>& vector) {
    return {factors.x * vector.x, factors.y * vector.y, factors.z * vector.z};
  }
  /// Of the rotation whose columns these are.
  template <class T>
  static Xyz<T> rotation_vector_of(const Xyz<T>& x, const Xyz<T>& y, const Xyz<T>& z) {
    using std::atan2, std::sqrt;
    const Xyz<T> sine = 0.5 * Xyz<T>{y.z - z.y, z.x - x.z, x.y - y.x};
    const T square = dot(sine, sine), cosine = 0.5 * (x.x + y.y + z.z - 1.0);
    if (value_of(square) < 1e-6 && value_of(cosine) > 0) return (1.0 + square * (1.0 / 6 + square * 0.075)) * sine;
    return atan2(sqrt(square), cosine) * direction_of(sine);
  }

  template <class T>
  [[nodiscard]] Strain<T> strain(const Pair<T>& ends) const {
    const BodyFrame<T>&from = ends.a.frame, &to = ends.b.frame;
    Matrix3<T> axes{};
    Xyz<T> turn = xyz_as<T>(Xyz<>{});
    if (ends.offset.size() == 3) {
      axes = in_world(from, of_a);
      const auto [x, y, z] = in_world(to, of_b).columns;
      turn = rotation_vector_of(axes.into(x), axes.into(y), axes.into(z));
    } else {
      const Xyz<T> x = in_space(turned(Vector<T>(T(of_a.columns[0].x), T(of_a.columns[0].y)), from.rotation().value));
      axes = {{x, {-x.y, x.x, T(0.0)}, xyz_as<T>(unit_xyz(2))}};
      turn.z = relative_rotation(from, to).value - rest_angle;
    }
    return {axes, axes.into(in_space(ends.offset)) - rest,
            axes.into(in_space(ends.velocity - about(from.spin(), ends.offset))), turn,
            axes.into(in_space(to.spin() - from.spin()))};
  }
  template <class T>
  [[nodiscard]] Wrench<T> load(const EvalContext<T>& context, const Pair<T>& ends) const {
    const Strain<T> now = strain(ends);
    const T share = -activation.value(context);
    const double time = proportional.time(context);
    const Xyz<T> force =
        share * (now.axes * (scaled(stiffness, now.shift) + scaled(damping + time * stiffness, now.shift_rate)));
    const Xyz<T> elastic = scaled(rotary_stiffness, now.turn);
    const Xyz<T> torque = share * (now.axes * ((context.dimensions == 3 ? turn_rate(now.turn, elastic) : elastic) +
                                               scaled(rotary_damping + time * rotary_stiffness, now.spin)));
    if (context.dimensions == 3) return {vector_of(force), vector_of(torque)};
    return {{force.x, force.y}, {&torque.z, 1}};
  }

  template <class T>
  void apply(const EvalContext<T>& context) const {
    const Pair<T> ends(context, a, b);
    load(context, ends).act_between(ends);
  }
  [[nodiscard]] Wrench<double> reaction(const Evaluation& evaluation) const {
    return load(evaluation.context, Pair(evaluation.context, a, b));
  }
  [[nodiscard]] StoredEnergy stored(const EvalContext<double>& context) const {
    const Strain<double> now = strain(Pair(context, a, b));
    return {(dot(now.shift, scaled(stiffness, now.shift)) + dot(now.turn, scaled(rotary_stiffness, now.turn))) / 2,
            activation.value(context)};
  }
  void add_power(const EvalContext<double>& context, Power& power) const {
    const Strain<double> now = strain(Pair(context, a, b));
    const StoredEnergy held = stored(context);
    const double time = proportional.time(context);
    power.dissipated += held.activation * (dot(now.shift_rate, scaled(damping + time * stiffness, now.shift_rate)) +
                                           dot(now.spin, scaled(rotary_damping + time * rotary_stiffness, now.spin)));
    activation.add_power(context, held.energy, power);
  }
  /// Past half a turn, θ would flip and the spring pull the wrong way. About an axis that has no spring, it may.
  void count_turns(const EvalContext<double>& context, double* discrete) const {
    constexpr double least_share = 1e-2;
    if (last_turn < 0) return;
    const Xyz<> turn = strain(Pair(context, a, b)).turn;
    if (norm(turn - xyz_of(discrete + last_turn)) > 4 && activation.value(context) > 0 &&
        dot(turn, scaled(rotary_stiffness, turn)) > least_share * norm(rotary_stiffness) * dot(turn, turn))
      throw SolverError(context.time, id,
                        "it has turned by more than half a turn, which its rotary spring cannot follow. Use a `hinge` "
                        "with a \"stiffness\", or stiffen it.");
    store(turn, discrete + last_turn);
  }
  void check_events(EventContext& events) const {
    if (activation.broken >= 0) activation.check_events(events, norm(reaction({events.context}).force), break_force);
  }
  [[nodiscard]] double output(int which, const Evaluation& evaluation) const {
    if (which == 6) return norm(reaction(evaluation).force);
    if (which > 6) return activation.value(evaluation.context) * (which == 7 ? stored(evaluation.context).energy : 1);
    const Strain<double> now = strain(Pair(evaluation.context, a, b));
    return which < 3 ? now.shift[which] : now.turn[which - 3];
  }
};

/// 1/m along a direction or, if it `turns`, 1/J about it, summed over the ends that can move that way.
double inverse_inertia(PartBuilder& part, const Bushing& bushing, const Xyz<>& direction, bool turns) {
  const Model& model = part.model();
  const EvalContext<double> drawn = part.build().drawn();
  double sum = 0;
  for (const Attachment* end : {&bushing.a, &bushing.b}) {
    if (!turns) {
      for (int axis = 0; axis < model.dimensions; ++axis)
        sum += model.is_free[end->first + axis] * direction[axis] * direction[axis] / part.mass_of(end->node);
    } else if (end->angle >= 0 && model.is_free[end->angle] != 0) {
      const Xyz<> own =
          model.dimensions == 3 ? principal_orientation(drawn, end->angle).inverse() * direction : unit_xyz(0);
      double about = 0;
      for (const int angle : model.angles_of(end->node))
        about += model.mass[angle] * std::pow(own[angle - end->angle], 2);
      sum += 1 / about;
    }
  }
  return sum;
}

void build_bushing(PartBuilder& part) {
  const auto [a, b] = part.joint_ends();
  const bool is_spatial = part.dimensions() == 3;
  const auto linear = [&](const char* name) { return Bushing::in_space(Vector<double>(part.vector(name))); };
  const auto rotary = [&](const char* name) { return Bushing::in_space(Vector<double>(part.axial(name))); };
  Bushing bushing{.a = a,
                  .b = b,
                  .of_a = matrix_of(is_spatial ? read_orientation(part) : rotation_by({0, 0, part.number("angle")})),
                  .stiffness = linear("stiffness"),
                  .damping = linear("damping"),
                  .rotary_stiffness = rotary("rotary_stiffness"),
                  .rotary_damping = rotary("rotary_damping"),
                  .activation = Activation::read(part, part.has("break_force")),
                  .break_force = part.number("break_force"),
                  .proportional = ProportionalDamping::read(part)};
  if (ranges::none_of(std::array{"stiffness", "damping", "rotary_stiffness", "rotary_damping"},
                      [&](const char* name) { return part.has(name); }))
    part.fail("stiffness", R"(it gives no force. Add "stiffness", "rotary_stiffness" or a damping.)");
  for (const char* name : {"rotary_stiffness", "rotary_damping"})
    for (const Attachment* end : {&bushing.a, &bushing.b})
      if (part.has(name)) require_frame(part, name, *end);
  const Xyz<> twist = rotary("twist");
  if (is_spatial) {
    const Matrix3<> twisted = matrix_of(rotation_by(twist));
    const auto& [x, y, z] = twisted.columns;
    bushing.of_b = carried_by(part, b, a, {{bushing.of_a * x, bushing.of_a * y, bushing.of_a * z}});
  }
  const EvalContext<double> drawn = part.build().drawn();
  const Bushing::Strain<double> now = bushing.strain(Pair(drawn, a, b));
  bushing.rest = now.shift - linear("deflection");
  bushing.rest_angle = now.turn.z - twist.z;
  if (is_spatial && bushing.rotary_stiffness != Xyz<>{}) {
    if (norm(twist) >= std::numbers::pi) part.fail("twist", "it is half a turn or more. Use a `hinge` for that.");
    bushing.last_turn = part.add_discrete({0, 0, 0});
    bushing.id = part.model().directory.name(part.label());
  }
  const double ratio = part.number("damping_ratio");
  for (int axis = 0; axis < 3 && ratio > 0; ++axis) {
    const auto damper = [&](double stiffness, bool turns) {
      const double inverse = stiffness > 0 ? inverse_inertia(part, bushing, now.axes.columns[axis], turns) : 0;
      return inverse > 0 ? 2 * ratio * std::sqrt(stiffness / inverse) : 0;
    };
    bushing.damping[axis] = damper(bushing.stiffness[axis], false);
    bushing.rotary_damping[axis] = damper(bushing.rotary_stiffness[axis], true);
  }
  part.add(std::move(bushing));
}

}  // namespace

PartType bushing_type() {
  const Fields fields = {
      field("stiffness", Kind::spacing, "N/m", "Along its axes.").non_negative().otherwise_as("0"),
      field("damping", Kind::spacing, "N·s/m", "Along its axes.").non_negative().otherwise_as("0"),
      number("rotary_stiffness", "N·m/rad", "About its axes.").in_space(Kind::spacing).non_negative().otherwise("0"),
      number("rotary_damping", "N·m·s/rad", "About its axes.").in_space(Kind::spacing).non_negative().otherwise("0"),
      number("damping_ratio", "1", "Gives both dampers, from the two nodes' reduced mass and inertia.")
          .non_negative()
          .excludes({"damping", "rotary_damping"}),
      number("angle", "rad", "Of its axes, against `a`'s.").as(Role::handed).otherwise("0").planar().starting(),
      orientation_field("Of its axes, against `a`'s."),
      field("deflection", Kind::vector, "m", "`dx`, `dy` and `dz` as drawn: a preload.")
          .as(Role::local)
          .otherwise_as("none"),
      number("twist", "rad", "`rx`, `ry` and `rz` as drawn.").in_space(Kind::vector).as(Role::handed).otherwise("0"),
      rayleigh_field(),
      attached_field(),
      break_force_field(),
      collide_field(),
  };
  std::vector<OutputDeclaration> outputs = {
      {"dx", "m", "How far `b` has moved against `a`, along its first axis."},
      {"dy", "m", "Likewise."},
      {"dz", "m", "Likewise.", -1, 3},
      {"rx", "rad", "The rotation vector of `b` against `a`, in its axes.", -1, 3},
      {"ry", "rad", "Likewise.", -1, 3},
      {"rz", "rad", "Likewise; in the plane, the angle."},
      {"force", "N", "Its size, which `break_force` limits."},
      {"energy", "J", "Stored."},
      {"attached", "1", "Zero once it has broken."}};
  for (OutputDeclaration& output : reaction_outputs()) outputs.push_back(std::move(output));
  return {.declaration = {.type = "bushing",
                          .group = "Springs",
                          .summary = "A detachable mount with a spring and a damper along and about each of its axes.",
                          .details =
                              "Its axes turn with `a`, and it rests as drawn. Both ends take its force at `b`'s "
                              "point, so it conserves angular momentum. In space it may turn by less than half a turn.",
                          .fields = joint_end_fields() + fields + loss_fields() + drawing_fields(),
                          .outputs = std::move(outputs),
                          .events = {"break"},
                          .dimensions = {2, 3}},
          .build = build_bushing};
}

}  // namespace hooke
