#include "contact/every_method.hpp"

namespace hooke {
namespace {

struct Devices : EveryMethod {
  Devices() { tolerance = 1e-9; }
};
INSTANTIATE_TEST_SUITE_P(, Devices, testing::Values("auto", "radau", "realtime", "verlet", "rk4"), method_name);

TEST_P(Devices, RocketFollowsTsiolkovskyWhateverItsThrustCurve) {
  // The curve has given 300 N·s, which is all the fuel, at t = √3.
  const Results results = fall(R"j("tables": {"curve": {"points": [[0, 0], [2, 400], [3, 0]]}}, "parts": [
    {"type": "particle", "id": "ship", "mass": 1},
    {"type": "rocket", "id": "engine", "on": "ship", "thrust": "curve(t)", "direction": [0, 2], "fuel": 3, "exhaust_speed": 100}])j",
                               2, {"ship.vy", "ship.mass", "engine.fuel", "engine.thrust"});
  EXPECT_NEAR(once(results, "engine", "burnout"), std::sqrt(3), within(1e-7, 5e-3));
  EXPECT_NEAR(results.at(1, "ship.mass"), 3, within(1e-8, 1e-4));
  EXPECT_NEAR(results.last("ship.vy"), 100 * std::log(4) - 2 * gravity, within(1e-5, 0.05));
  EXPECT_NEAR(results.last("engine.fuel"), 0, 1e-9);
  EXPECT_EQ(results.last("engine.thrust"), 0);
}

TEST_P(Devices, RocketTurnsWithItsBody) {
  const Results results =
      run(R"("parts": [{"type": "body", "id": "ship", "mass": 2, "inertia": 1, "angular_velocity": 3},
    {"type": "rocket", "on": {"node": "ship", "at": [-1, 0]}, "thrust": 6, "direction": [1, 0]}])",
          2, {"ship.vx", "ship.vy"});
  EXPECT_LT(results.distance("ship.vx", [](double t) { return std::sin(3 * t); }), within(1e-7, 1e-4));
  EXPECT_LT(results.distance("ship.vy", [](double t) { return 1 - std::cos(3 * t); }), within(1e-7, 1e-4));
}

TEST_P(Devices, RocketAimedAlongARodPushesBothEnds) {
  const Results results = run(R"("parts": [{"type": "particle", "id": "tail", "mass": 1},
    {"type": "particle", "id": "nose", "mass": 2, "position": [3, 4]}, {"type": "rod", "id": "rod", "a": "tail", "b": "nose"},
    {"type": "rocket", "on": "tail", "toward": "nose", "thrust": 10, "fuel": 1, "exhaust_speed": 10}])",
                              2, {"nose.vx", "rod.force"});
  EXPECT_NEAR(results.at(0.5, "rod.force"), -20 / 3.5, within(1e-6, 0.01));
  EXPECT_NEAR(results.last("nose.vx"), 6 * std::log(4.0 / 3), within(1e-7, 1e-3));
}

TEST_P(Devices, WheelTorqueTurnsItsBodyTheOtherWay) {
  const Results results = run(R"("parts": [{"type": "body", "id": "frame", "mass": 1, "inertia": 2},
    {"type": "wheel", "id": "wheel", "mass": 4, "radius": 0.5, "torque": 3, "against": "frame"}])",
                              1, {"wheel.angular_velocity", "frame.angular_velocity"});
  EXPECT_NEAR(results.last("wheel.angular_velocity"), 6, 1e-8);
  EXPECT_NEAR(results.last("frame.angular_velocity"), -1.5, 1e-8);
}

TEST_P(Devices, WheelAgainstAParticleConservesMomentum) {
  const Results results = run(R"j("parts": [{"type": "particle", "id": "p", "mass": 4, "position": [1, 0]},
    {"type": "wheel", "id": "wheel", "mass": 4, "radius": 0.5, "torque": "3*(t < 1)", "brake": "6*(t > 1)", "against": "p"},
    {"type": "rod", "a": "wheel", "b": "p"}])j",
                              2, {"wheel.angular_velocity", "p.speed", "momentum.angular"});
  EXPECT_NEAR(results.at(1, "p.speed"), 0.75, within(1e-7, 1e-3));
  EXPECT_LT(results.max_abs("momentum.angular"), within(1e-7, 1e-3));
  EXPECT_NEAR(results.last("wheel.angular_velocity"), 0, within(1e-7, 1e-3));
}

TEST_P(Devices, BrakeStopsAWheelAndHoldsItUntilOverpowered) {
  const Results results =
      run(R"j("parts": [{"type": "wheel", "id": "wheel", "mass": 4, "radius": 0.5, "angular_velocity": 3,
    "brake": 2, "torque": "-4*max(0, t - 1)"}])j",
          2, {"wheel.angle", "wheel.angular_velocity"});
  EXPECT_NEAR(results.at(1.4, "wheel.angle"), 9.0 / 8, within(1e-7, 1e-4));
  EXPECT_NEAR(results.at(1.4, "wheel.angular_velocity"), 0, 1e-10);
  EXPECT_NEAR(results.last("wheel.angular_velocity"), -1, within(1e-6, 1e-3));
}

TEST_P(Devices, MotorReachesItsSpeedAtItsTorque) {
  // The relative speed grows at 2·(1/0.5 + 1/2) = 5 rad/s².
  const Results results = run(R"("parts": [{"type": "body", "id": "case", "mass": 1, "inertia": 2},
    {"type": "body", "id": "rotor", "mass": 1, "inertia": 0.5},
    {"type": "motor", "id": "motor", "a": "case", "b": "rotor", "speed": 5, "max_torque": 2}])",
                              2, {"rotor.angular_velocity", "motor.torque", "motor.speed"});
  EXPECT_NEAR(results.at(0.5, "motor.speed"), 2.5, 1e-7);
  EXPECT_NEAR(results.at(0.5, "motor.torque"), 2, 1e-7);
  EXPECT_NEAR(results.last("rotor.angular_velocity"), 4, 1e-7);
  EXPECT_NEAR(results.last("motor.torque"), 0, 1e-7);
  EXPECT_NEAR(results.last("energy.total"), 5, 1e-6);
}

TEST_P(Devices, MotorFollowsAChangingSpeed) {
  const Results results = run(R"j("parts": [{"type": "body", "id": "rotor", "mass": 1, "inertia": 0.5},
    {"type": "motor", "id": "motor", "b": "rotor", "speed": "sin(2*t)"}])j",
                              2, {"rotor.angle", "motor.torque"});
  EXPECT_LT(results.distance("rotor.angle", [](double t) { return (1 - std::cos(2 * t)) / 2; }), within(1e-7, 1e-4));
  EXPECT_LT(results.distance("motor.torque", [](double t) { return std::cos(2 * t); }), within(1e-6, 0.01));
}

TEST_P(Devices, MotorDrivesACrankAndSlider) {
  const Results results = run(
      R"("parts": [{"type": "body", "id": "crank", "mass": 1, "inertia": 0.1, "angular_velocity": 6, "lock": ["x", "y"]},
    {"type": "particle", "id": "piston", "mass": 1, "position": [1.3, 0]}, {"type": "slider", "a": [0, 0], "b": "piston"},
    {"type": "rod", "a": {"node": "crank", "at": [0.3, 0]}, "b": "piston"}, {"type": "motor", "b": "crank", "speed": 6}])",
      2, {"piston.x"});
  const auto exact = [](double t) { return 0.3 * std::cos(6 * t) + std::sqrt(1 - std::pow(0.3 * std::sin(6 * t), 2)); };
  EXPECT_LT(results.distance("piston.x", exact), within(1e-7, 1e-3));
}

TEST_P(Devices, ParachuteNearsItsTerminalSpeedAndDriftsWithTheWind) {
  const double terminal = std::sqrt(2 * 3 * gravity / (1.1 * 1.5 * 2));
  const Results results = fall(R"("air": {"density": 1.1, "wind": [4, 0]}, "parts": [
    {"type": "particle", "id": "load", "mass": 3, "velocity": [4, 0]}, {"type": "parachute", "id": "chute", "on": "load", "area": 2}])",
                               4, {"load.x", "load.vy", "chute.force"});
  EXPECT_LT(results.distance("load.vy", [&](double t) { return -terminal * std::tanh(gravity * t / terminal); }),
            within(1e-7, 1e-3));
  EXPECT_NEAR(results.last("load.x"), 16, 1e-7);
  EXPECT_NEAR(results.last("chute.force"), 3 * gravity, 1e-4);
}

TEST_P(Devices, ParachuteOpensGradually) {
  // v′ = −open·v², so 1/v grows by the integral of `open`.
  const Results results =
      run(R"j("air": {"density": 1}, "parts": [{"type": "particle", "id": "load", "mass": 1, "velocity": [10, 0]},
    {"type": "parachute", "on": "load", "area": 2, "drag_coefficient": 1, "open": "smoothstep(t, 0.5, 1.5)"}])j",
          2, {"load.vx"});
  EXPECT_NEAR(results.at(0.5, "load.vx"), 10, 1e-7);
  EXPECT_NEAR(results.last("load.vx"), 1 / 1.1, within(1e-7, 1e-4));
}

TEST_P(Devices, BalloonPullsOnItsTetherAndRisesWhenCut) {
  const Results results = fall(R"("parts": [{"type": "particle", "id": "basket", "mass": 2, "position": [0, 1]},
    {"type": "balloon", "on": "basket", "volume": 4},
    {"type": "string", "id": "tether", "a": [0, 0], "b": "basket", "attached": "t < 1"}])",
                               2, {"basket.vy", "tether.force"});
  EXPECT_NEAR(results.at(0.5, "tether.force"), 2.9 * gravity, 1e-6);
  EXPECT_NEAR(results.last("basket.vy"), 1.45 * gravity, 1e-6);
}

TEST_P(Devices, GasSwellsASquareWhicheverWayItsLoopRuns) {
  for (const std::string loop :
       {R"(["s_0_0", "s_1_0", "s_1_1", "s_0_1"])", R"(["s_0_0", "s_0_1", "s_1_1", "s_1_0"])"}) {
    const Results results =
        run(R"("parts": [{"type": "lattice", "id": "s", "counts": [2, 2], "spacing": 1, "node_mass": 1,
      "link": {"type": "spring", "stiffness": 100, "damping": 10}}, {"type": "gas", "id": "gas", "pressure": 50, "loop": )" +
                loop + "}]",
            2, {"gas.area", "gas.pressure"});
    const double side = (1 + std::sqrt(2)) / 2;  // 100·(side − 1) = 50/side² · side/2
    EXPECT_NEAR(results.last("gas.area"), side * side, 1e-6);
    EXPECT_NEAR(results.last("gas.pressure"), 50 / (side * side), 1e-4);
  }
}

}  // namespace
}  // namespace hooke
