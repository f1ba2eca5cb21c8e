#include <cmath>

#include "analysis/at_rest.hpp"
#include "base/format.hpp"

namespace hooke::scene_text {
namespace {

std::string failure(const std::string& json) {
  return refusal<SolverError>([&] { find_equilibrium(Scene::parse(json)); });
}

// ANSYS Verification Manual, VM9.
TEST(Statics, TwoSpringsDeflectFarFromAStartWithNoSidewaysStiffness) {
  auto rest = at_rest(scene_of(2, R"({"type": "particle", "id": "m", "mass": 1, "position": [0, 10]},
      {"type": "spring", "a": [0, 0], "b": "m", "stiffness": 1}, {"type": "spring", "a": [0, 20], "b": "m", "stiffness": 8},
      {"type": "force", "on": "m", "force": [5, 5]})"),
                      {"m.x", "m.y", "energy.elastic"});
  EXPECT_NEAR(rest["m.x"], 8.631, 2e-3);
  EXPECT_NEAR(rest["m.y"], 14.533, 2e-3);
  EXPECT_NEAR(rest["energy.elastic"], 24.01, 1e-2);
}

TEST(Statics, AWeightSagsAlikeAtEveryScaleAndInAnyDimension) {
  for (const double size : {1e-9, 1e-3, 1.0, 1e4}) {
    for (const int dimensions : {1, 2, 3, 7}) {
      std::string zeros;
      for (int axis = 1; axis < dimensions; ++axis) zeros += ", 0";
      const double mass = size * size * size;
      const std::string parts = formatted(R"({{"type": "particle", "id": "m", "mass": {0}, "position": [{1}{2}]}},
          {{"type": "spring", "a": [0{2}], "b": "m", "stiffness": {3}}})",
                                          mass, size, zeros, mass * g / (0.3 * size));
      EXPECT_NEAR(at_rest(scene_of(dimensions, parts, R"("gravity": [9.81)" + zeros + "]"), {"m.x1"})["m.x1"] / size,
                  1.3, 1e-12);
    }
  }
}

TEST(Statics, ASagFarBeyondTheDrawingIsNoRunaway) {
  const std::string parts = R"({"type": "particle", "id": "m", "mass": 80, "position": [0, -0.001]},
      {"type": "elastic", "a": [0, 0], "b": "m", "stiffness": 0.01, "rest_length": 50})";
  EXPECT_NEAR(at_rest(upright(parts), {"m.y"})["m.y"], -50 - 80 * g / 0.01, 1e-7);
}

TEST(Statics, AnArchSnapsThroughOnlyPastItsLimitLoad) {
  const double rise = 0.1, bar = std::hypot(1, rise);
  const auto held = [&](double y) { return 2e4 * (bar / std::hypot(1, y) - 1) * y; };
  const double knee = std::sqrt(std::cbrt(bar * bar) - 1);
  for (const double share : {0.999, 1.001}) {
    const double load = share * held(knee);
    const std::string parts = formatted(R"({{"type": "particle", "id": "m", "mass": 1, "position": [0, 0.1]}},
        {{"type": "spring", "a": [-1, 0], "b": "m", "stiffness": 1e4}}, {{"type": "spring", "a": [1, 0], "b": "m", "stiffness": 1e4}},
        {{"type": "force", "on": "m", "force": [0, {}]}})",
                                        -load);
    const auto excess = [&](double y) { return held(y) - load; };
    EXPECT_NEAR(at_rest(scene_of(2, parts), {"m.y"})["m.y"],
                share < 1 ? root_of(excess, knee, rise) : root_of(excess, -1, -rise), 1e-10);
  }
}

TEST(Statics, UprightPendulumsFall) {
  auto rest = at_rest(upright(R"({"type": "particle", "id": "p", "mass": 1, "position": [0, 1]},
      {"type": "particle", "id": "q", "mass": 1e-3, "position": [0, 2]}, {"type": "rod", "id": "r", "a": [0, 0], "b": "p"},
      {"type": "rod", "a": "p", "b": "q"}, {"type": "body", "id": "bar", "mass": 2, "inertia": 1, "position": [5, 1]},
      {"type": "pin", "a": [5, 0], "b": {"node": "bar", "at": [0, -1]}},
      {"type": "particle", "id": "s", "mass": 1, "position": [9, 1]}, {"type": "spring", "a": [9, 0], "b": "s", "stiffness": 1e7})"),
                      {"p.x", "q.y", "r.force", "bar.angle", "s.y"});
  EXPECT_NEAR(rest["p.x"], 0, 1e-10);
  EXPECT_NEAR(rest["q.y"], -2, 1e-10);
  EXPECT_NEAR(rest["r.force"], 1.001 * g, 1e-9);
  EXPECT_NEAR(std::abs(rest["bar.angle"]), pi, 1e-10);
  EXPECT_NEAR(rest["s.y"], -1 - g / 1e7, 1e-10);
}

// A rigid bar on a rotary spring stands at θ = (P/P_critical)·sin θ.
TEST(Statics, AColumnBucklesOnlyPastItsCriticalLoadAndTheWayThatItLeans) {
  const auto tilt = [](double load, double push) {
    const std::string parts =
        formatted(R"({{"type": "body", "id": "bar", "mass": 1, "inertia": 0.1, "position": [0, 1]}},
        {{"type": "pin", "a": [0, 0], "b": {{"node": "bar", "at": [0, -1]}}}}, {{"type": "torsion_spring", "b": "bar", "stiffness": 1}},
        {{"type": "force", "on": "bar", "force": [{}, {}]}})",
                  push, -load);
    return at_rest(scene_of(2, parts), {"bar.angle"})["bar.angle"];
  };
  EXPECT_NEAR(tilt(0.9999, 0), 0, 1e-12);
  for (const double load : {1.0001, 1.2, 5.0}) {
    const double exact = root_of([&](double angle) { return angle - load * std::sin(angle); }, 1e-4, pi);
    EXPECT_NEAR(std::abs(tilt(load, 0)), exact, 1e-8) << load;
    EXPECT_NEAR(tilt(load, 1e-11), -exact, 1e-6) << load;
    EXPECT_NEAR(tilt(load, -1e-11), exact, 1e-6) << load;
  }
}

// Timoshenko and Gere's elastica: at 1.152 of Euler's load the ends have turned by 60°, and the bow is 0.593 of the
// half-length.
TEST(Statics, APerfectStrutTakesTheElasticasShape) {
  constexpr int links = 60;
  std::string parts = formatted(R"({{"type": "anchor", "id": "c_0"}},
      {{"type": "particle", "id": "c_{0}", "mass": 1, "position": [1, 0], "lock": ["y"]}},
      {{"type": "chain", "id": "c", "a": "c_0", "b": "c_{0}", "segments": {0}, "total_mass": 1, "link": {{"type": "rod"}}}},
      {{"type": "force", "on": "c_{0}", "force": ["-1.1517*pi^2", 0]}})",
                                links);
  for (int i = 1; i < links; ++i)
    parts += formatted(R"(, {{"type": "bend", "a": "c_{}", "at": "c_{}", "b": "c_{}", "stiffness": {}}})", i - 1, i,
                       i + 1, links);
  auto rest = at_rest(scene_of(2, parts), {"c_30.y", "c_60.x"});
  EXPECT_NEAR(std::abs(rest["c_30.y"]), 0.593 / 2, 1e-3);
  EXPECT_NEAR(rest["c_60.x"], 0.741, 1e-3);
}

TEST(Statics, EveryKindOfLineHangsInACatenary) {
  const double a = root_of([](double guess) { return 2 * guess * std::sinh(40 / guess) - 100; }, 10, 100);
  for (const char* link : {R"({"type": "rod"})", R"({"type": "string"})", R"({"type": "elastic", "rigidity": 1e9})",
                           R"({"type": "spring", "rigidity": 1e9})"}) {
    auto rest =
        at_rest(upright(formatted(
                    R"({{"type": "anchor", "id": "end"}}, {{"type": "chain", "id": "c", "a": "end", "b": [80, 0],
        "segments": 200, "length": 100, "total_mass": "199*5/9.81", "link": {}}})",
                    link)),
                {"end.fx", "c_100.y"});
    EXPECT_NEAR(rest["end.fx"], 10 * a, 0.02) << link;
    EXPECT_NEAR(rest["c_100.y"], a - a * std::cosh(40 / a), 1e-3) << link;
  }
}

TEST(Statics, ALevelLineSwingsDownFromItsOneEnd) {
  for (const char* link : {R"({"type": "rod"})", R"({"type": "string"})", R"({"type": "elastic", "rigidity": 1e7})"}) {
    auto rest = at_rest(upright(formatted(R"({{"type": "particle", "id": "m", "mass": 1, "position": [3, 0]}},
        {{"type": "chain", "id": "c", "a": [0, 0], "b": "m", "segments": 30, "total_mass": 1, "link": {}}})",
                                          link)),
                        {"m.x", "m.y", "c_link_1.force"});
    EXPECT_NEAR(rest["m.x"], 0, 1e-9) << link;
    EXPECT_NEAR(rest["m.y"], -3, 1e-5) << link;
    EXPECT_NEAR(rest["c_link_1.force"], 2 * g, 1e-6) << link;
  }
}

TEST(Statics, SlackLinksCarryNothingAndTautOnesShare) {
  auto rest = at_rest(upright(R"({"type": "particle", "id": "m", "mass": 2, "position": [0.3, -0.5]},
      {"type": "string", "id": "one", "a": [0, 0], "b": "m", "length": 2}, {"type": "string", "id": "twin", "a": [0, 0], "b": "m", "length": 2},
      {"type": "string", "id": "long", "a": [1, 0], "b": "m", "length": 3},
      {"type": "spring", "id": "stop", "a": [0, -5], "b": "m", "rest_length": 3.01, "stiffness": 100, "acts": "compression"})"),
                      {"m.y", "one.force", "twin.force", "long.force", "stop.force"});
  EXPECT_NEAR(rest["m.y"], -2, 1e-12);
  EXPECT_NEAR(rest["stop.force"], -1, 1e-9);
  EXPECT_NEAR(rest["one.force"], g - 0.5, 1e-6);
  EXPECT_NEAR(rest["twin.force"], g - 0.5, 1e-6);
  EXPECT_EQ(rest["long.force"], 0);
}

TEST(Statics, ALinkageWithARedundantCrankSwingsDown) {
  auto rest = at_rest(upright(R"({"type": "body", "id": "beam", "mass": 3, "inertia": 1, "position": [0.8, 0.6]},
      {"type": "rod", "id": "left", "a": [-1, 0], "b": {"node": "beam", "at": [-1, 0]}}, {"type": "rod", "id": "middle", "a": [0, 0], "b": "beam"},
      {"type": "rod", "a": [1, 0], "b": {"node": "beam", "at": [1, 0]}})"),
                      {"beam.x", "beam.y", "beam.angle", "left.force", "middle.force"});
  EXPECT_NEAR(rest["beam.x"], 0, 1e-9);
  EXPECT_NEAR(rest["beam.y"], -1, 1e-9);
  EXPECT_NEAR(rest["beam.angle"], 0, 1e-9);
  EXPECT_NEAR(2 * rest["left.force"] + rest["middle.force"], 3 * g, 1e-6);
}

TEST(Statics, AStraightStringBetweenWallsGivesAHugeFiniteTension) {
  auto rest =
      at_rest(upright(R"({"type": "particle", "id": "m", "mass": 1}, {"type": "rod", "id": "r", "a": [-1, 0], "b": "m"},
      {"type": "rod", "a": [1, 0], "b": "m"})"),
              {"m.y", "r.force"});
  EXPECT_NEAR(rest["m.y"], 0, 1e-4);
  EXPECT_NEAR(-2 * rest["m.y"] * rest["r.force"], g, 1e-3);
}

TEST(Statics, YieldFollowsItsHardeningSlope) {
  const auto pulled = [](const std::string& fields) {
    return sprung_mass(R"("stiffness": 1e6, "yield_force": 10, )" + fields, 0, "",
                       R"({"type": "force", "on": "m", "force": [25]})");
  };
  EXPECT_NEAR(at_rest(pulled(R"("hardening": 0.001)"), {"s.extension"})["s.extension"], 1e-5 + 15 / 1e3, 1e-12);
  EXPECT_TRUE(mentions(failure(pulled(R"("hardening": 0)")), {"no equilibrium", "'m'", "+x"}));
}

TEST(Statics, TheFirstLinkToBreakMaySpareTheRest) {
  const Equilibrium rest =
      find_equilibrium(Scene::parse(scene_of(1, R"({"type": "particle", "id": "m", "mass": 1, "position": [2]},
      {"type": "particle", "id": "knot", "mass": 1e-3, "position": [1]}, {"type": "spring", "a": [0], "b": "m", "stiffness": 100},
      {"type": "spring", "id": "weak", "a": [0], "b": "knot", "stiffness": 100, "break_force": 2},
      {"type": "spring", "id": "strong", "a": "knot", "b": "m", "stiffness": 100, "break_force": 2.2},
      {"type": "force", "on": "m", "force": [9]})")),
                       {.record = {"m.x"}});
  EXPECT_NEAR(rest.outputs[0].value, 2.09, 1e-12);
  ASSERT_EQ(rest.warnings.size(), 1U);
  EXPECT_TRUE(mentions(rest.warnings[0].text(), {"weak", "breaks"}));
}

TEST(Statics, DryFrictionHoldsOrSlidesUntilItsSlidingForceIsEnough) {
  const auto moved = [](double pull) {
    return at_rest(sprung_mass(R"("stiffness": 10)", 0, "",
                               formatted(R"({{"type": "force", "on": "m", "force": [{}]}},
        {{"type": "friction", "a": [0], "b": "m", "sliding_force": 2, "static_force": 3}})",
                                         pull)),
                   {"s.extension"})["s.extension"];
  };
  EXPECT_NEAR(moved(2.99), 0, 1e-12);
  EXPECT_NEAR(moved(3.01), 0.101, 1e-9);
  EXPECT_NEAR(moved(-5), -0.3, 1e-9);
}

// On a regular n-gon of radius r, the hoop tension is pressure·r·cos(π/n).
TEST(Statics, GasSwellsAFloatingRingAboutItsCentre) {
  constexpr int count = 12;
  std::string parts, loop;
  for (int i = 0; i < count; ++i) {
    parts +=
        formatted(R"x({{"type": "particle", "id": "p{0}", "mass": 1, "position": ["cos(pi*{0}/6)", "sin(pi*{0}/6)"]}},
        {{"type": "spring", "a": "p{0}", "b": "p{1}", "stiffness": 500}},)x",
                  i, (i + 1) % count);
    loop += formatted(R"("p{}",)", i);
  }
  auto rest =
      at_rest(scene_of(2, parts + R"({"type": "gas", "pressure": 100, "loop": [)" + loop + "]}"), {"p0.x", "p0.y"});
  const auto excess = [](double r) { return 1000 * std::sin(pi / count) * (r - 1) - 100 / r * std::cos(pi / count); };
  EXPECT_NEAR(rest["p0.x"], root_of(excess, 1, 3), 1e-9);
  EXPECT_NEAR(rest["p0.y"], 0, 1e-9);
}

TEST(Statics, AFloatingMachineRelaxesAboutItsCentreOfMass) {
  auto rest = at_rest(scene_of(3, R"({"type": "particle", "id": "a", "mass": 1, "velocity": [1, 2, 3]},
      {"type": "particle", "id": "b", "mass": 3, "position": [0.6, 0.8, 0]}, {"type": "particle", "id": "loose", "mass": 1, "position": [2, 2, 2]},
      {"type": "spring", "a": "a", "b": "b", "stiffness": 1e6, "rest_length": 2})"),
                      {"a.x", "b.y", "loose.z", "a.vx"});
  EXPECT_NEAR(rest["a.x"], -0.75 * 0.6, 1e-9);
  EXPECT_NEAR(rest["b.y"], 1.25 * 0.8, 1e-9);
  EXPECT_EQ(rest["loose.z"], 2);
  EXPECT_EQ(rest["a.vx"], 0);
}

TEST(Statics, WindLoadsCountAndAnchorsAreHeldStill) {
  auto rest = at_rest(upright(R"x({"type": "anchor", "id": "top", "displacement": ["sin(9*t)", "sin(9*t)"]},
      {"type": "particle", "id": "m", "mass": 1, "position": [0, -1], "drag": 2}, {"type": "rod", "a": "top", "b": "m"},
      {"type": "damper", "a": "top", "b": "m", "damping": 50})x",
                              R"("air": {"wind": [3, 0]})"),
                      {"m.x", "top.fx", "top.fy"});
  EXPECT_NEAR(rest["m.x"], 6 / std::hypot(6, g), 1e-12);
  EXPECT_NEAR(rest["top.fx"], 6, 1e-9);
  EXPECT_NEAR(rest["top.fy"], -g, 1e-9);
}

TEST(Statics, AControllerKeepsAPendulumUp) {
  auto rest = at_rest(upright(R"x({"type": "particle", "id": "cart", "mass": 1, "lock": ["y"]},
      {"type": "particle", "id": "bob", "mass": 0.1, "position": [0.05, 1]}, {"type": "rod", "a": "cart", "b": "bob"},
      {"type": "force", "on": "cart", "force": ["60*(bob.x - cart.x) + 12*(bob.vx - cart.vx) + 3*cart.x + 4*cart.vx", 0]})x"),
                      {"bob.x", "bob.y"});
  EXPECT_NEAR(rest["bob.x"], 0, 1e-9);
  EXPECT_NEAR(rest["bob.y"], std::hypot(1, 0.05), 1e-9);
}

TEST(Statics, JudgesAControllerAlikeInALargeScene) {
  const auto bob_height = [](bool is_strong) {
    return at_rest(upright(R"x({"type": "particle", "id": "cart", "mass": 1, "lock": ["y"]},
      {"type": "particle", "id": "bob", "mass": 0.1, "position": [0.05, 1]}, {"type": "rod", "a": "cart", "b": "bob"},
      {"type": "lattice", "id": "net", "counts": [12, 12], "spacing": 0.1, "origin": [5, 0], "fixed": "+y",
       "node_mass": 0.01, "link": {"stiffness": 1000}},
      {"type": "spring", "a": [0, 0], "b": "cart", "axis": [1, 0], "stiffness": )x" +
                           std::string(is_strong ? "0" : "5") + R"x(}, {"type": "force", "on": "cart", "force": [")x" +
                           (is_strong ? "60*(bob.x - cart.x) + 3*cart.x" : "0.1*(bob.x - cart.x)") + R"x(", 0]})x"),
                   {"bob.y"})["bob.y"];
  };
  EXPECT_NEAR(bob_height(true), std::hypot(1, 0.05), 1e-9);
  EXPECT_NEAR(bob_height(false), -std::hypot(1, 0.05), 1e-9);
}

TEST(Statics, NamesOnlyWhatHasNoEquilibrium) {
  const std::string message = failure(upright(R"({"type": "particle", "id": "hung", "mass": 1, "position": [0, -1]},
      {"type": "spring", "a": [0, 0], "b": "hung", "stiffness": 10}, {"type": "particle", "id": "stone", "mass": 1, "position": [1, 0]},
      {"type": "particle", "id": "tail", "mass": 1, "position": [2, 0]}, {"type": "rod", "a": "stone", "b": "tail"})"));
  EXPECT_TRUE(mentions(message, {"no equilibrium", "'stone' and 'tail'", "-y"}));
  EXPECT_EQ(message.find("hung"), std::string::npos);
  EXPECT_TRUE(mentions(failure(upright(R"({"type": "wheel", "id": "rotor", "mass": 1, "radius": 1, "torque": 1},
      {"type": "pin", "a": [0, 0], "b": "rotor"})")),
                       {"no equilibrium", "'rotor'", "turning"}));
}

TEST(Statics, CanBeInterrupted) {
  EXPECT_THROW(
      find_equilibrium(Scene::parse(sprung_mass(R"("stiffness": 1)")), {.progress = [](double) { return false; }}),
      Interrupted);
}

}  // namespace
}  // namespace hooke::scene_text
