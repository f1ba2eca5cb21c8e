// The atmosphere, fins and water, against published values and closed forms.

#include "analysis/at_rest.hpp"
#include "hooke/modes.hpp"
#include "hooke/response.hpp"

namespace hooke::scene_text {
namespace {

TEST(Air, HasTheDensitiesOfTheStandardAtmosphere) {
  // U.S. Standard Atmosphere, 1976, table I, by geometric altitude.
  for (const auto& [altitude, density] : {std::pair{-1000, 1.3470},
                                          {0, 1.2250},
                                          {5000, 0.73643},
                                          {11000, 0.36480},
                                          {20000, 8.8910e-2},
                                          {30000, 1.8410e-2},
                                          {50000, 1.0269e-3},
                                          {70000, 8.2829e-5},
                                          {100000, 5.604e-7}}) {
    const Results results = run_scene(upright(R"({"type": "particle", "id": "m", "mass": 1, "position": [0, )" +
                                                  std::to_string(altitude - 500) + R"(], "velocity": [1, 0]},
          {"type": "parachute", "id": "chute", "on": "m", "area": 2, "drag_coefficient": 1})",
                                              R"("air": {"density": "standard", "altitude": 500})"),
                                      {.until = 0, .record = {"chute.force"}});
    EXPECT_NEAR(results.last("chute.force") / density, 1, 2e-4) << altitude;
  }
}

TEST(Air, BlowsEachNodeWithTheWindAtItsHeight) {
  const auto rest = at_rest(upright(R"(
    {"type": "particle", "id": "low", "mass": 1, "drag": 2, "position": [0, 10], "lock": ["y"]},
    {"type": "particle", "id": "high", "mass": 1, "position": [0, 40], "lock": ["y"]},
    {"type": "parachute", "on": "high", "area": 2, "drag_coefficient": 1},
    {"type": "spring", "a": [-1, 10], "b": "low", "stiffness": 100}, {"type": "spring", "a": [-1, 40], "b": "high", "stiffness": 100})",
                                    R"j("air": {"density": "1 - height/100", "wind": ["5*sqrt(height/10)", 0]})j"),
                            {"low.x", "high.x"});
  EXPECT_NEAR(rest.at("low.x"), 2 * 5 / 100.0, 1e-9);
  EXPECT_NEAR(rest.at("high.x"), 0.6 * 10 * 10 / 100, 1e-9);
}

TEST(Fin, GlidesAtTheRatioOfItsLiftToItsDrag) {
  // A plate that is held at a slope settles where its force is the weight.
  const Results results = run_closely(upright(R"(
    {"type": "body", "id": "b", "mass": 1, "inertia": 1, "angle": -0.1, "lock": ["angle"], "velocity": [8, -1]},
    {"type": "fin", "id": "wing", "on": "b", "normal": [0, 1], "area": 0.5, "drag_coefficient": 0.05})"),
                                      300, {"b.vx", "b.vy", "wing.force"});
  const double along = results.last("b.vx") * std::cos(0.1) - results.last("b.vy") * std::sin(0.1);
  const double across = results.last("b.vx") * std::sin(0.1) + results.last("b.vy") * std::cos(0.1);
  EXPECT_NEAR(results.last("wing.force"), g, 1e-7);
  EXPECT_NEAR(-across / along, 0.05 / (2 * pi + 0.05) / std::tan(0.1), 1e-8);
}

TEST(Water, FloatsASphereAtItsCap) {
  const double depth = root_of([](double h) { return 1000 * pi * h * h * (1.5 - h) / 3 - 150; }, 0, 1);
  const std::string scene = scene_of(
      3, R"({"type": "particle", "id": "buoy", "mass": 150, "radius": 0.5, "position": [0, 0, 2.3], "lock": ["x", "y"]},
    {"type": "water", "level": 2})",
      R"("gravity": [0, 0, -9.81])");
  EXPECT_NEAR(at_rest(scene, {"buoy.z"}).at("buoy.z"), 2.5 - depth, 1e-9);
  EXPECT_NEAR(find_modes(Scene::parse(scene)).modes.at(0).frequency_hz,
              std::sqrt(1000 * g * pi * depth * (1 - depth) / 150) / (2 * pi), 1e-7);
}

TEST(Water, TurnsASquareLogOfHalfItsDensityOntoItsEdge) {
  const auto rest = at_rest(
      upright(
          R"({"type": "body", "id": "log", "mass": 500, "shape": {"box": [1, 1]}, "angle": 0.01}, {"type": "water"})"),
      {"log.angle", "log.y"});
  EXPECT_NEAR(rest.at("log.angle"), pi / 4, 1e-7);
  EXPECT_NEAR(rest.at("log.y"), 0, 1e-9);
}

TEST(Water, LetsEachShapeSinkAtItsTerminalSpeedAndDriftWithTheCurrent) {
  struct Case {
    const char* shape;
    double volume, area;
  };
  for (const auto& [shape, volume, area] :
       {Case{R"({"sphere": 0.1})", 4 * pi / 3000, pi / 100}, Case{R"({"box": [0.1, 0.2, 0.3]})", 0.006, 0.02}}) {
    const Results results = run_closely(
        scene_of(
            3,
            R"({"type": "water", "current": [0.5, 0, 0]}, {"type": "body", "id": "b", "mass": 10, "position": [0, 0, -1], "velocity": [0.5, 0, 0], "shape": )" +
                std::string(shape) + "}",
            R"("gravity": [0, 0, -9.81])"),
        30, {"b.vx", "b.vz", "energy.error"});
    EXPECT_NEAR(results.last("b.vz"), -std::sqrt((10 - 1000 * volume) * g / (250 * area)), 1e-7) << shape;
    EXPECT_NEAR(results.last("b.vx"), 0.5, 1e-7) << shape;
    EXPECT_LT(results.max_abs("energy.error"), 1e-5);
  }
}

TEST(Water, DoesNotUpsetVerletsOwnStep) {
  for (const char* start : {R"("mass": 0.003, "radius": 0.1, "position": [0, 0, -1])",
                            R"("mass": 0.01, "radius": 0.01, "position": [0, 0, 1], "velocity": [0, 0, -300])"}) {
    const std::string scene =
        scene_of(3, R"({"type": "water"}, {"type": "particle", "id": "b", )" + std::string(start) + "}",
                 R"("gravity": [0, 0, -9.81])");
    EXPECT_NEAR(run_scene(scene, {.until = 0.2, .method = "verlet", .record = {"b.z"}}).last("b.z"),
                run_closely(scene, 0.2, {"b.z"}).last("b.z"), 2e-3)
        << start;
  }
}

TEST(Water, SlowsASpinByItsRule) {
  const Results results = run_closely(upright(R"({"type": "water", "thickness": 0.1},
    {"type": "body", "id": "b", "mass": "pi*0.04*0.1*1000", "inertia": 0.2, "shape": {"circle": 0.2}, "position": [0, -5], "angular_velocity": 10})"),
                                      2, {"b.angular_velocity"});
  const double factor = 0.25 * 1000 * 0.5 * 0.1 * std::pow(0.2, 4) / 0.2;
  EXPECT_LT(results.distance("b.angular_velocity", [&](double t) { return 10 / (1 + 10 * factor * t); }), 1e-7);
}

}  // namespace
}  // namespace hooke::scene_text
