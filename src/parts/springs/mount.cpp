// Three independent spring-dampers in world axes: x, y and the angle. Each gives
//
//     f = attached · (c·(s − s0) + d·v)          d = 2·zeta·√(c·mu), with the reduced inertia for the angle

#include "base/format.hpp"
#include "model/elements/link_law.hpp"
#include "parts/common.hpp"

namespace hooke {
namespace {

struct Mount {
  Attachment a, b;
  std::array<double, 3> stiffness{}, damping{}, rest{};
  double reduced_mass = 0, reduced_inertia = 0;
  int channels = 3;  ///< two where an end is a particle
  Activation activation{};
  double break_force = INFINITY;

  template <class T>
  [[nodiscard]] static std::array<Measure<T>, 3> measure(const Pair<T>& ends) {
    return {{{ends.offset[0], ends.velocity[0]},
             {ends.offset[1], ends.velocity[1]},
             relative_rotation(ends.a.frame, ends.b.frame)}};
  }
  [[nodiscard]] std::array<Measure<double>, 3> measure(const EvalContext<double>& context) const {
    return measure(Pair(context, a, b));
  }

  template <class T>
  [[nodiscard]] std::array<T, 3> forces(const EvalContext<T>& context, const std::array<Measure<T>, 3>& now) const {
    const T share = activation.value(context);
    std::array<T, 3> force{T(0.0), T(0.0), T(0.0)};
    for (int i = 0; i < channels; ++i)
      force[i] = share * link_law::linear_tension(stiffness[i], damping[i], now[i].value - rest[i], now[i].rate);
    return force;
  }

  template <class T>
  void apply(const EvalContext<T>& context) const {
    const Pair<T> ends(context, a, b);
    const std::array<T, 3> force = forces(context, measure(ends));
    ends.pull({force[0], force[1]});
    add_relative_torque(ends.b.frame, ends.a.frame, out_of_plane<T>(), force[2]);
  }

  [[nodiscard]] StoredEnergy stored(const EvalContext<double>& context) const {
    const auto now = measure(context);
    StoredEnergy held{0, activation.value(context)};
    for (int i = 0; i < channels; ++i)
      held.energy += 0.5 * link_law::elastic_force(stiffness[i], now[i].value - rest[i]) * (now[i].value - rest[i]);
    return held;
  }

  void add_power(const EvalContext<double>& context, Power& power) const {
    const auto now = measure(context);
    const StoredEnergy held = stored(context);
    for (int i = 0; i < channels; ++i)
      power.dissipated += held.activation * link_law::damping_force(damping[i], now[i].rate) * now[i].rate;
    activation.add_power(context, held.energy, power);
  }

  void check_events(EventContext& events) const {
    if (activation.broken < 0) return;
    const auto force = forces(events.context, measure(events.context));
    activation.check_events(events, std::hypot(force[0], force[1]), break_force);
  }

  [[nodiscard]] double output(int which, const Evaluation& evaluation) const {
    const auto now = measure(evaluation.context);
    const auto force = forces(evaluation.context, now);
    const StoredEnergy held = stored(evaluation.context);
    return std::array{now[0].value,
                      now[1].value,
                      now[2].value,
                      now[0].rate,
                      now[1].rate,
                      now[2].rate,
                      reduced_mass,
                      reduced_inertia,
                      damping[0],
                      damping[1],
                      damping[2],
                      force[0],
                      force[1],
                      force[2],
                      std::hypot(force[0], force[1]),
                      held.activation * held.energy,
                      held.activation}[which];
  }
};

/// 1/a + 1/b of two fields, where "auto" means the node's own value.
double inverse_sum(PartBuilder& part, const char* name_a, double own_a, const char* name_b, double own_b) {
  return 1 / (part.says(name_a, "auto") ? own_a : part.number(name_a)) +
         1 / (part.says(name_b, "auto") ? own_b : part.number(name_b));
}

/// A mount rests with its ends together, unless it is told otherwise.
void warn_of_preload(PartBuilder& part, const Mount& mount) {
  constexpr double many_weights = 100, usual_gravity = 9.80665;
  const Model& model = part.model();
  const auto drawn = mount.measure(part.build().drawn());
  const double force =
      part.at_start(mount.activation.attached) * std::hypot(mount.stiffness[0] * (drawn[0].value - mount.rest[0]),
                                                            mount.stiffness[1] * (drawn[1].value - mount.rest[1]));
  const double gravity = std::max(usual_gravity, norm(Vector<double>(model.starting_gravity)));
  double weight = 0;
  for (int node = 0; node < model.node_count() && many_weights * weight < force; ++node)
    weight += model.mass_of(node) * gravity;
  if (force > many_weights * weight && !part.has("s_relx0") && !part.has("s_rely0"))
    part.warn("b",
              formatted("it starts with a force of {:.3g} N, as its ends are drawn {:.3g} m apart and it rests with "
                        R"(them together. A `bushing` rests as drawn; or give "s_relx0" and "s_rely0".)",
                        force, std::hypot(drawn[0].value, drawn[1].value)));
}

void build_mount(PartBuilder& part) {
  const auto [a, b] = part.ends();
  const Model& model = part.model();
  // Per channel. An end that is locked in it counts as infinite, unless that leaves nothing to move.
  const auto reduced_in = [&, ends = std::array{a, b}](int channel) {
    std::array<double, 2> own{}, locked{};
    for (int i = 0; i < 2; ++i) {
      const Attachment& end = ends[i];
      const int coordinate = channel < 2 ? end.first + channel : end.angle;
      own[i] = channel < 2 || !part.node_of(end).has_mass() ? part.mass_of(end.node)
               : coordinate < 0                             ? 0
                                                            : model.mass[coordinate];
      locked[i] = coordinate >= 0 && model.is_free[coordinate] == 0 ? INFINITY : own[i];
    }
    const char *name_a = channel < 2 ? "m_a" : "J_a", *name_b = channel < 2 ? "m_b" : "J_b";
    const double with_locks = inverse_sum(part, name_a, locked[0], name_b, locked[1]);
    const double inverse = with_locks > 0 ? with_locks : inverse_sum(part, name_a, own[0], name_b, own[1]);
    if (inverse == 0)
      part.fail(name_a, std::string(name_a) + " and " + name_b +
                            " are both infinite, so the damping would be too. Make one finite.");
    return 1 / inverse;
  };
  const std::array reduced = {reduced_in(0), reduced_in(1), reduced_in(2)};
  const bool turns = part.node_of(a).kind != Node::Kind::particle && part.node_of(b).kind != Node::Kind::particle;
  Mount mount{.a = a,
              .b = b,
              .stiffness = {part.number("c_x"), part.number("c_y"), part.number("c_phi")},
              .rest = {part.number("s_relx0"), part.number("s_rely0"), part.number("phi_rel0")},
              .reduced_mass = std::max(reduced[0], reduced[1]),
              .reduced_inertia = reduced[2],
              .channels = turns ? 3 : 2,
              .activation = Activation::read(part, part.has("break_force")),
              .break_force = part.number("break_force")};
  const double zeta = part.number("zeta");
  for (int i = 0; i < 3; ++i)
    mount.damping[i] =
        2 * zeta * std::sqrt(mount.stiffness[i] * reduced[i]) + part.stiffness_damping() * mount.stiffness[i];
  warn_of_preload(part, mount);
  part.add(std::move(mount));
}

Field side_field(const char* name, const char* unit, const char* help, const char* fallback) {
  return number(name, unit, help).positive().or_infinite().one_of({"auto"}).otherwise(fallback);
}

}  // namespace

PartType mount_type() {
  const Fields fields = {
      number("c_x", "N/m", "Stiffness along x.").non_negative().otherwise("1e6"),
      number("c_y", "N/m", "Stiffness along y.").non_negative().otherwise("1e6"),
      number("c_phi", "N·m/rad", "Stiffness in rotation.").non_negative().otherwise("1e4"),
      side_field("m_a", "kg", "The mass on `a`'s side, for the damping; `\"auto\"` is that node's.", "1"),
      side_field("m_b", "kg", "Likewise on `b`'s side.", R"("inf")"),
      side_field("J_a", "kg·m^2", "The inertia on `a`'s side, likewise.", "1"),
      side_field("J_b", "kg·m^2", "Likewise on `b`'s side.", R"("inf")"),
      number("zeta", "1", "The damping ratio.").non_negative().otherwise("1"),
      number("s_relx0", "m", "`s_relx` at rest.").otherwise("0"),
      number("s_rely0", "m", "`s_rely` at rest.").otherwise("0"),
      number("phi_rel0", "rad", "`phi_rel` at rest.").otherwise("0"),
      rayleigh_field(),
      attached_field(),
      break_force_field(),
      collide_field(),
  };
  return {
      .declaration =
          {.type = "mount",
           .group = "Springs",
           .summary = "A detachable spring-damper mount in x, y and the angle.",
           .details =
               "Its names are those of Dyad's `PlanarMechanics.DetachableMount`. `a` receives (f_x, f_y, tau) and `b` "
               "the opposite, each at its own attachment and in world axes. The force pair carries no moment of its "
               "own, so a mount whose frames stand apart does not conserve angular momentum. Where either end is a "
               "particle, `tau` is zero.",
           .fields = end_fields() + fields + coil_fields(false),
           .outputs = {{"s_relx", "m", "b.x − a.x."},
                       {"s_rely", "m", "b.y − a.y."},
                       {"phi_rel", "rad", "b.angle − a.angle."},
                       {"v_relx", "m/s", "The rate of `s_relx`."},
                       {"v_rely", "m/s", "The rate of `s_rely`."},
                       {"w_rel", "rad/s", "The rate of `phi_rel`."},
                       {"mu", "kg", "1/(1/m_a + 1/m_b)."},
                       {"J_red", "kg·m^2", "1/(1/J_a + 1/J_b)."},
                       {"d_x", "N·s/m", "2·zeta·√(c_x·mu)."},
                       {"d_y", "N·s/m", "2·zeta·√(c_y·mu)."},
                       {"d_phi", "N·m·s/rad", "2·zeta·√(c_phi·J_red)."},
                       {"f_x", "N", "attached·(c_x·(s_relx − s_relx0) + d_x·v_relx)."},
                       {"f_y", "N", "Likewise along y."},
                       {"tau", "N·m", "attached·(c_phi·(phi_rel − phi_rel0) + d_phi·w_rel)."},
                       {"force", "N", "The size of (f_x, f_y), which `break_force` limits."},
                       {"energy", "J", "Stored."},
                       {"attached", "1", "Zero once it has broken."}},
           .events = {"break"},
           .dimensions = {2}},
      .build = build_mount};
}

}  // namespace hooke
