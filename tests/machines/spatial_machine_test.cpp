// Seeded machines of bodies in space, dropped on uneven ground. HOOKE_MACHINES and HOOKE_MACHINES_FOLDER work as for
// the planar ones.

#include <algorithm>

#include "machines/machine_checks.hpp"
#include "random_cases.hpp"
#include "space/in_space.hpp"

namespace hooke {
namespace {

class SpatialMachine {
 public:
  struct Member {
    std::string id;
    Xyz<> place;
    Quaternion<> orientation;
    double mass;
    bool turns;
    std::vector<Xyz<>> points{};  ///< of its shape, in its own axes; each has a ball of `radius` round it
    double radius = 0;
  };
  /// A point that two members have in common, as drawn.
  struct Tie {
    int a, b;
    Xyz<> at;
  };

  explicit SpatialMachine(std::uint32_t seed) : draw_(seed), is_powered(chance(0.3)) {
    draw_ground();
    const int count = 2 + pick(6);
    while (std::ssize(members) < count) draw_member();
    for (int links = 1 + pick(count + 2); links > 0; --links) draw_link();
    for (int devices = pick(3); devices > 0; --devices) draw_device();
  }

  [[nodiscard]] std::string json() const {
    return space_scene(parts_, true, R"("run": {"until": 1.2, "sample": 0.02},)");
  }
  [[nodiscard]] double ground_at(const Xyz<>& point) const {
    if (heights_.empty()) return slope_ * point.x;
    const double u = point.x / spacing + cells / 2.0, v = point.y / spacing + cells / 2.0;
    if (std::min(u, v) < 0.2 || std::max(u, v) > cells - 0.2) return NAN;
    const auto column = static_cast<int>(u), row = static_cast<int>(v);
    const auto at = [&](int right, int up) { return heights_[(row + up) * (cells + 1) + column + right]; };
    const double most = std::max(u - column, v - row), least = std::min(u - column, v - row);
    return (1 - most) * at(0, 0) + (most - least) * (u - column > v - row ? at(1, 0) : at(0, 1)) + least * at(1, 1);
  }

 private:
  static constexpr int cells = 12;
  static constexpr double spacing = 1.5;

  bool chance(double probability) { return draw_.between(0, 1) < probability; }
  int pick(std::ptrdiff_t count) { return static_cast<int>(draw_.between(0, static_cast<double>(count))); }
  Xyz<> vector(double size) { return size * Xyz{draw_.between(-1, 1), draw_.between(-1, 1), draw_.between(-1, 1)}; }
  std::string maybe(double probability, const char* field, const std::string& value) {
    return chance(probability) ? formatted(R"(, "{}": {})", field, value) : "";
  }
  std::string maybe(double probability, const char* field, double low, double high) {
    const double value = draw_.spread(low, high);
    return maybe(probability, field, formatted("{}", value));
  }
  std::string add(std::string_view type, const std::string& fields) {
    std::string id = formatted("{}{}", type, count_++);
    parts_ += formatted(R"({}{{"type": "{}", "id": "{}", {}}})", parts_.empty() ? "\n" : ",\n", type, id, fields);
    return id;
  }
  std::string surface() {
    std::string fields = formatted(R"({{"friction": {})", chance(0.2) ? 0 : draw_.between(0, 1));
    return fields + maybe(0.3, "restitution", 0.1, 0.9) + "}";
  }

  void draw_ground() {
    std::string rows;
    const bool is_plane = chance(0.4);
    for (int i = 0; i < (cells + 1) * (cells + 1) && !is_plane; ++i)
      rows += formatted("{}{}",
                        i == 0                 ? ""
                        : i % (cells + 1) == 0 ? "], ["
                                               : ", ",
                        heights_.emplace_back(draw_.between(-0.3, 0.3)));
    slope_ = draw_.between(-0.2, 0.2);
    add("ground", formatted(R"("contact": {}, )", surface()) +
                      (is_plane ? formatted(R"("normal": [{}, 0, 1])", -slope_)
                                : formatted(R"("heights": [[{0}]], "spacing": {1}, "origin": [{2}, {2}, 0])", rows,
                                            spacing, -spacing * cells / 2)));
  }

  std::string draw_shape(Member& member) {
    const Xyz<> half = Xyz<>{0.13, 0.13, 0.13} + vector(0.07);
    const int kind = pick(6);
    member.points = {{}};
    if (kind == 0) return formatted(R"("shape": {{"sphere": {}}})", member.radius = half.x);
    if (kind == 1) {
      member.points = {{0, 0, -half.z}, {0, 0, half.z}};
      return formatted(R"("shape": {{"capsule": {{"radius": {}, "length": {}}}}})", member.radius = half.x / 2,
                       2 * half.z);
    }
    std::string points;
    for (int i = 0; i < (kind == 2 ? 16 : kind == 3 ? 6 : 8); ++i) {
      const auto sign = [i](int bit) { return (i & bit) != 0 ? 1.0 : -1.0; };
      const Xyz<> point = kind == 2   ? Xyz{half.x * std::cos(0.8 * i), half.x * std::sin(0.8 * i), sign(8) * half.z}
                          : kind == 3 ? sign(1) * half[i / 2] * unit_xyz(i / 2)
                                      : Xyz{sign(1) * half.x, sign(2) * half.y, sign(4) * half.z};
      points += (i > 0 ? ", " : "") + text_of(member.points.emplace_back(point));
    }
    if (kind == 2) return formatted(R"("shape": {{"cylinder": {{"radius": {}, "length": {}}}}})", half.x, 2 * half.z);
    return kind == 3 ? formatted(R"("shape": {{"hull": [{}]}})", points)
                     : formatted(R"("shape": {{"box": {}}})", text_of(2.0 * half));
  }

  void draw_member() {
    const Xyz<> offset = vector(1), place{1.2 * offset.x, 1.2 * offset.y, 1.4 + 0.7 * offset.z};
    if (std::any_of(members.begin(), members.end(),
                    [&](const Member& other) { return norm(other.place - place) < 0.72; }))
      return;
    const int kind = pick(6);
    Member member{"",       place, kind > 0 ? rotation_by(vector(2)) : Quaternion<>{}, draw_.spread(0.1, 100),
                  kind > 0, {{}}};
    std::string fields = formatted(R"("mass": {}, "position": {}, )", member.mass, text_of(place));
    if (kind == 0) fields += formatted(R"("radius": {})", member.radius = chance(0.3) ? 0 : 0.1);
    if (kind == 1) fields += formatted(R"("radius": 0.25, "width": {})", chance(0.5) ? 0 : 0.1);
    for (int i = 0; i < 12 && kind == 1; ++i) member.points.push_back(0.25 * Xyz{std::cos(i), 0.0, std::sin(i)});
    if (kind > 1) fields += draw_shape(member);
    if (kind > 0) fields += R"(, "orientation": )" + text_of(member.orientation);
    fields += maybe(kind > 0 ? 0.3 : 0, "angular_velocity", text_of(vector(6)));
    fields += maybe(0.3, "velocity", text_of(vector(2)));
    fields += maybe(0.5, "solid", "true");
    fields += maybe(0.3, "contact", surface());
    member.id = add(kind == 0 ? "particle" : kind == 1 ? "wheel" : "body", fields);
    mass += member.mass;
    members.push_back(std::move(member));
  }

  /// What a hinge or a slider may have, in proportion to the mass that it moves.
  std::string coordinate(double lighter) {
    std::string fields = maybe(0.3, "max", 0.05, 1);
    fields += maybe(0.3, "min", "-0.3");
    fields += maybe(0.3, "stiffness", lighter, 1e3 * lighter);
    fields += maybe(0.3, "damping", 0.01 * lighter, lighter);
    fields += maybe(0.2, "friction", 0.01 * lighter, 3 * lighter);
    return fields + maybe(is_powered ? 0.5 : 0, "effort", 0.01 * lighter, 0.3 * lighter);
  }

  void draw_link() {
    const int first = pick(std::ssize(members)), second = pick(std::ssize(members));
    const Member &a = members[first], &b = members[second];
    if (first == second) return;
    const double lighter = std::min(a.mass, b.mass);
    const Xyz<> at = !a.turns   ? a.place
                     : !b.turns ? b.place
                                : 0.5 * (a.place + b.place) + vector(0.1),
                axis = direction_of(vector(1));
    const std::string ends = formatted(R"("a": "{}", "b": "{}")", a.id, b.id),
                      breaks = maybe(0.1, "break_force", 10 * lighter, 1e3 * lighter),
                      joint = formatted(R"({}, "at": {}{})", ends, text_of(at), breaks),
                      along = R"(, "axis": )" + text_of(a.orientation.inverse() * axis);
    const int kind = pick(a.turns && b.turns ? 11 : a.turns || b.turns ? 5 : 4);
    if (kind < 2) {
      add(kind == 0 ? "rod" : "string", ends + breaks + maybe(0.25, "solid", "true"));
    } else if (kind < 4) {
      const double stiffness = lighter * draw_.spread(10, 1e5);
      add(kind == 2 ? "spring" : "elastic",
          formatted(R"({}{}, "stiffness": {}, "damping_ratio": {})", ends, breaks, stiffness, draw_.spread(0.02, 1)));
    } else if (kind == 9) {
      add("slider", joint + along + coordinate(lighter));
    } else if (kind == 10) {
      const double stiffness = lighter * draw_.spread(1e3, 1e5);
      add("bushing", formatted(R"({}, "stiffness": {}, "rotary_stiffness": {}, "damping_ratio": {})", joint,
                               text_of(stiffness * Xyz<>{1, 2, 3}), stiffness, draw_.spread(0.05, 1)));
    } else {
      if (kind < 6) add(kind == 4 ? "pin" : "weld", joint);
      if (kind == 6)
        add("universal", formatted(R"({}, "axis_a": {}, "axis_b": {})", joint, text_of(a.orientation.inverse() * axis),
                                   text_of(b.orientation.inverse() * square_to(axis))));
      if (kind > 6) add("hinge", joint + along + coordinate(lighter));
      if (breaks.empty()) ties.push_back({first, second, at});
    }
  }

  void draw_device() {
    const Member& member = members[pick(std::ssize(members))];
    const std::string on = member.turns
                               ? formatted(R"("on": {{"node": "{}", "at": {}}})", member.id, text_of(vector(0.05)))
                               : formatted(R"("on": "{}")", member.id);
    if (is_powered && chance(0.6))
      add("rocket", formatted(R"({}, "thrust": {}, "direction": [1, 0, 1])", on, member.mass * draw_.between(0, 10)));
    else
      add("parachute", formatted(R"({}, "area": {})", on, member.mass * draw_.spread(0.01, 1)));
  }

  Draw draw_;
  std::string parts_;
  int count_ = 0;
  std::vector<double> heights_;
  double slope_ = 0;

 public:
  std::vector<Member> members;
  std::vector<Tie> ties;
  bool is_powered;
  double mass = 0;
};

void check(const SpatialMachine& machine, const std::string& method) {
  RunOptions options{.method = method, .record = ledger_outputs};
  for (const SpatialMachine::Member& member : machine.members)
    for (const std::string output : {"x", "y", "z", "qw", "qx", "qy", "qz"})
      if (member.turns || output[0] != 'q') options.record.push_back(member.id + "." + output);
  const Results results = run_scene(machine.json(), options);
  ASSERT_EQ(results.times.back(), 1.2);
  for (const std::vector<double>& column : results.columns)
    for (const double value : column) ASSERT_TRUE(std::isfinite(value));
  const auto world = [&](const SpatialMachine::Member& member, std::size_t row, const Xyz<>& own) {
    const auto value = [&](const char* output) { return results.column(member.id + "." + output)[row]; };
    const Xyz<> place{value("x"), value("y"), value("z")};
    return member.turns ? place + Quaternion<>{value("qw"), {value("qx"), value("qy"), value("qz")}} * own : place;
  };
  for (const SpatialMachine::Member& member : machine.members) {
    double deepest = -INFINITY;
    for (std::size_t row = 0; row < results.times.size(); ++row) {
      // What has left the field may fall under it.
      if (std::isnan(machine.ground_at(world(member, row, {})))) break;
      for (const Xyz<>& own : member.points) {
        const Xyz<> point = world(member, row, own);
        deepest = std::fmax(deepest, machine.ground_at(point) + member.radius - point.z);
      }
    }
    EXPECT_LT(deepest, 5e-3) << member.id << " is in the ground";
  }
  for (const SpatialMachine::Tie& tie : machine.ties) {
    const auto end = [&](int index, std::size_t row) {
      const SpatialMachine::Member& member = machine.members[index];
      return world(member, row, member.orientation.inverse() * (tie.at - member.place));
    };
    double widest = 0;
    for (std::size_t row = 0; row < results.times.size(); ++row)
      widest = std::max(widest, norm(end(tie.a, row) - end(tie.b, row)));
    EXPECT_LT(widest, 1e-4) << "the joint of " << machine.members[tie.a].id << " opens";
  }
  check_energy(results, method, machine.mass, machine.is_powered);
}

class SpatialMachines : public testing::TestWithParam<const char*> {};

TEST_P(SpatialMachines, StayFiniteAboveGroundAndWholeAndGainNoEnergy) {
  for_each_machine(12, [](std::uint32_t seed) {
    const SpatialMachine machine(seed);
    keep_scene(seed, machine.json());
    check(machine, GetParam());
  });
}

TEST_P(SpatialMachines, CapsulesCylindersAndDiscsThatLieAcrossCreasesStayAboveGround) {
  for (const std::uint32_t seed : {13, 47, 91, 439, 521, 1048, 1597, 1668, 1674, 1884})
    check(SpatialMachine(seed), GetParam());
}

TEST_P(SpatialMachines, FrictionThatStopsDoesNotWedgeAMachineNearALock) { check(SpatialMachine(1349), GetParam()); }

INSTANTIATE_TEST_SUITE_P(Methods, SpatialMachines, testing::Values("realtime", "auto"),
                         [](const auto& run) { return run.param; });

}  // namespace
}  // namespace hooke
