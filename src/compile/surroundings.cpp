#include "compile/surroundings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/format.hpp"
#include "base/limits.hpp"

namespace hooke {
namespace {

/// Up to 86 km, the temperature is linear in the geopotential height within each layer, and the air is at rest and
/// ideal.
Jet lower_atmosphere(const Jet& altitude) {
  constexpr double earth_radius = 6356766, gas_constant = 8.31432 / 0.0289644, hydrostatic = 9.80665 / gas_constant;
  constexpr std::array<std::pair<double, double>, 7> tops_and_lapses = {
      {{11e3, -6.5e-3}, {20e3, 0}, {32e3, 1e-3}, {47e3, 2.8e-3}, {51e3, 0}, {71e3, -2.8e-3}, {INFINITY, -2e-3}}};
  const Jet height = earth_radius * altitude / (earth_radius + altitude);
  Jet temperature = 288.15, pressure = 101325;
  for (double base = 0; const auto& [top, lapse] : tops_and_lapses) {
    const Jet rise = (height.value < top ? height : Jet(top)) - std::exchange(base, top);
    pressure = pressure * (lapse == 0 ? exp(-hydrostatic * rise / temperature)
                                      : pow(1.0 + lapse * rise / temperature, -hydrostatic / lapse));
    temperature = temperature + lapse * rise;
    if (height.value < top) break;
  }
  return pressure / (gas_constant * temperature);
}

/// Above that, the logarithm of the density is taken as linear between the standard's tabulated values.
Jet upper_atmosphere(const Jet& altitude) {
  static const std::array<std::pair<double, double>, 20> table = {{{86e3, lower_atmosphere(86e3).value},
                                                                   {90e3, 3.416e-6},
                                                                   {100e3, 5.604e-7},
                                                                   {110e3, 9.708e-8},
                                                                   {120e3, 2.222e-8},
                                                                   {130e3, 8.152e-9},
                                                                   {140e3, 3.831e-9},
                                                                   {150e3, 2.076e-9},
                                                                   {160e3, 1.233e-9},
                                                                   {180e3, 5.194e-10},
                                                                   {200e3, 2.541e-10},
                                                                   {250e3, 6.073e-11},
                                                                   {300e3, 1.916e-11},
                                                                   {400e3, 2.803e-12},
                                                                   {500e3, 5.215e-13},
                                                                   {600e3, 1.137e-13},
                                                                   {700e3, 3.070e-14},
                                                                   {800e3, 1.136e-14},
                                                                   {900e3, 5.759e-15},
                                                                   {1000e3, 3.561e-15}}};
  std::size_t above = 1;
  while (above + 1 < table.size() && table[above].first < altitude.value) ++above;
  const auto [low, at_low] = table[above - 1];
  const auto [high, at_high] = table[above];
  return at_low * exp(std::log(at_high / at_low) / (high - low) * (altitude - low));
}

/// force = −drag·(v − wind)
struct NodeDrag {
  Attachment node;
  double drag;
  VectorSignal wind;

  template <class T>
  void apply(const EvalContext<T>& context) const {
    const BodyFrame frame(context, node);
    frame.add_force(frame.velocity() - wind(context), T(-drag));
  }
  void add_power(const EvalContext<double>& context, Power& power) const {
    const Vector<double> velocity = BodyFrame(context, node).velocity();
    power.dissipated += drag * dot(velocity - wind(context), velocity);
  }
};

/// force = −α·m·w and torque = −α·I·ω, for the motion against a frame that takes their reaction.
struct MassDamper {
  Attachment node;
  std::optional<Attachment> reference;
  double rate;

  template <class T>
  [[nodiscard]] Wrench<T> motion(const EvalContext<T>& context) const {
    const BodyFrame frame(context, node);
    if (!reference) return {frame.velocity(), frame.spin()};
    const Pair<T> ends(context, *reference, node);
    const Vector<T> spin = ends.a.frame.spin();
    return {ends.a.frame.turns() ? ends.velocity - about(spin, ends.offset) : ends.velocity, frame.spin() - spin};
  }
  template <class T>
  [[nodiscard]] Wrench<T> load(const EvalContext<T>& context, const Wrench<T>& moving) const {
    Wrench<T> found(context.dimensions);
    found.force = T(-rate * context.mass[node.first]) * moving.force;
    if (node.angle < 0) return found;
    if (context.dimensions == 2) return {found.force, T(-rate * context.mass[node.angle]) * moving.torque};
    const BodyFrame frame(context, node);
    const Quaternion<> from_principal = ReferenceFrame(context.frames, node.angle).to_principal.inverse();
    for (int axis = 0; axis < 3; ++axis) {
      const Vector<T> along = vector_of(frame.in_world(from_principal * unit_xyz(axis)));
      found.torque = found.torque - (rate * context.mass[node.angle + axis] * dot(along, moving.torque)) * along;
    }
    return found;
  }
  template <class T>
  void apply(const EvalContext<T>& context) const {
    const Wrench<T> found = load(context, motion(context));
    if (reference) return found.act_between(Pair<T>(context, *reference, node));
    const BodyFrame frame(context, node);
    frame.add_force(found.force, T(1.0));
    frame.add_torque(found.torque);
  }
  void add_power(const EvalContext<double>& context, Power& power) const {
    const Wrench<double> moving = motion(context), found = load(context, moving);
    power.dissipated -= dot(found.force, moving.force) + dot(found.torque, moving.torque);
  }
};

/// α and β. A mode at ω has the ratio α/(2ω) + β·ω/2.
std::pair<double, double> rayleigh_factors(ObjectReader& damping) {
  if (!damping.has("ratio")) return {damping.number("mass"), damping.number("stiffness")};
  const std::vector<double> at = damping.numbers("at");
  if (at.size() != 2) {
    if (damping.has("at")) damping.report("at", "give two frequencies, such as those of the first mode and the third.");
    return {};
  }
  const double ratio = damping.number("ratio"), low = 2 * std::numbers::pi * at[0], high = 2 * std::numbers::pi * at[1];
  return {2 * ratio * low * high / (low + high), 2 * ratio / (low + high)};
}

bool wind_uses_height(BuildContext& build) {
  const Value* wind = build.air != nullptr ? build.air->find("wind") : nullptr;
  return wind != nullptr && build.context.current.uses_undeclared(*wind, "height");
}

PartBuilder air_reader(BuildContext& build) {
  static const Value nothing{.type = Value::Type::object};
  const auto declared = ranges::find_if(scene_fields(), [](const Field& each) { return each.name == "air"; });
  return {build, build.air != nullptr ? *build.air : nothing, declared->members, {}, "air.", {}};
}

void warn_of_shaken_ground(PartBuilder& damping) {
  const Model& model = damping.model();
  for (const Drive& drive : model.drives) {
    if (drive.signal.formula() == nullptr && drive.signal.constant() == 0) continue;
    return damping.warn("relative_to",
                        formatted("the masses are damped against the world, though '{0}' moves. If that is the ground, "
                                  "add \"relative_to\": \"{0}\".",
                                  model.directory.name(drive.owner)));
  }
}

}  // namespace

Jet Air::standard_density(double altitude) {
  constexpr double lowest = -1e6;
  const Jet at(std::max(altitude, lowest), 1, 0);
  return altitude <= 86e3 ? lower_atmosphere(at) : upper_atmosphere(at);
}

Air Air::at(PartBuilder& part, const std::optional<Attachment>& point) {
  PartBuilder reader = air_reader(part.build());
  const Probe height = reader.height_probe(point);
  reader.measure_height(height);
  const bool is_standard = reader.says("density", "standard") && !reader.context().current.has_parameter("standard");
  if (reader.has("altitude") && !is_standard)
    reader.report("altitude", R"(it means nothing without "density": "standard". Add that, or remove it.)");
  Air air{is_standard ? 0 : reader.signal("density"),
          point && !wind_uses_height(part.build()) ? part.model().wind : reader.vector_signal("wind"),
          is_standard ? height.gauge : nullptr, reader.number("altitude")};
  part.depend_on(air.density);
  part.depend_on(air.wind);
  return air;
}

void read_surroundings(PartBuilder& scene) {
  BuildContext& build = scene.build();
  build.air = scene.raw("air");
  const std::size_t earlier = build.context.problems.size();
  build.model.wind = Air::at(scene, std::nullopt).wind;
  if (build.context.problems.size() > earlier) build.air = nullptr;
  ObjectReader damping = scene.member("damping");
  build.stiffness_damping = rayleigh_factors(damping).second;
  if (scene.has("damping") && !damping.has("ratio") && !damping.has("mass") && !damping.has("stiffness"))
    damping.report("", R"(it damps nothing. Give "ratio" and "at", or "mass" and "stiffness".)");
}

void add_node_damping(PartBuilder& scene) {
  BuildContext& build = scene.build();
  Model& model = build.model;
  const bool has_profile = wind_uses_height(build);
  if ((!scene.has("damping") && !has_profile) || !build.context.problems.empty()) return;
  PartBuilder damping(build, scene.member("damping"), {});
  const double rate = rayleigh_factors(damping).first;
  const bool damps_masses = damping.has("ratio") || damping.has("mass");
  std::optional<Attachment> reference;
  if (damping.has("relative_to")) reference = damping.attachment("relative_to");
  if (!reference && rate > 0) warn_of_shaken_ground(damping);
  if (!build.context.problems.empty()) return;

  // A particle's own drag does the same in still air, and keeps it on the tuned path.
  const bool may_use_drag = !reference && (build.air == nullptr || build.air->find("wind") == nullptr);
  NodeList nodes;
  for (int index = 0; index < model.node_count(); ++index) {
    Node node = model.nodes[index];
    const Attachment centre = model.centre_of(index);
    const LinkSite site{centre, centre};
    damping.stand_at(site, {model.directory.part_of(index), 0});
    damping.touch(index);
    if (has_profile && node.drag > 0)
      damping.add(NodeDrag{centre, std::exchange(node.drag, 0), Air::at(damping, centre).wind});
    if (damps_masses && node.has_mass() && !(reference && reference->node == index)) {
      if (reference) damping.touch(reference->node);
      if (may_use_drag && node.angle < 0 &&
          ranges::none_of(model.tanks, [&](const Tank& tank) { return tank.node == index; }))
        node.drag += rate * model.mass_of(index);
      else
        damping.add(MassDamper{centre, reference, rate});
    }
    nodes.push_back(node);
  }
  model.nodes = std::move(nodes);
}

}  // namespace hooke
