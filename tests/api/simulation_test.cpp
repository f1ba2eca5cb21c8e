#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

Scene swing(const std::string& more = "") {
  return Scene::parse(sprung_mass(R"("stiffness": "k")", 1, R"("parameters": {"k": 25}, )" + more));
}

TEST(Simulation, AdvancesToAnyTimeAndPastTheEnd) {
  Simulation simulation(swing(), {.until = 1, .tolerance = 1e-10});
  for (const double time : {0.0, 0.013, 0.013, 0.7, 1.0, 3.3}) {
    simulation.advance_to(time);
    EXPECT_EQ(simulation.time(), time);
    EXPECT_NEAR(simulation.value("m.vx"), std::cos(5 * time), 1e-8);
  }
  EXPECT_THROW(simulation.advance_to(3), InputError);
  EXPECT_THROW(simulation.advance_to(NAN), InputError);
}

TEST(Simulation, GivesEachEventOnceAndNotEarly) {
  Simulation simulation(swing(R"("changes": [{"id": "top", "when": "m.vx < 0"}, {"at": 1, "stop": true}])"));
  EXPECT_TRUE(simulation.advance_to(pi / 10 - 1e-4).empty());
  const std::vector<Event> events = simulation.advance_to(0.5);
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].part, "top");
  EXPECT_EQ(simulation.advance_to(5).size(), 1);
  EXPECT_TRUE(simulation.stopped());
  EXPECT_EQ(simulation.time(), 1);
}

TEST(Simulation, SettingAParameterInFlightKeepsTheMotionAndTheLedger) {
  for (const char* method : {"dop853", "radau", "verlet", "realtime", "rk4"}) {
    Simulation simulation(swing(), {.step = 3e-4, .method = method, .record = {"energy.supplied"}});
    simulation.advance_to(pi / 10);
    simulation.set("k", 100);
    EXPECT_NEAR(simulation.value("s.force"), 20, 1e-4) << method;
    simulation.advance_to(1);
    EXPECT_NEAR(simulation.value("s.extension"), 0.2 * std::cos(10 - pi), 1e-5) << method;
    EXPECT_NEAR(simulation.value("energy.supplied"), 1.5, 1e-5) << method;
  }
}

TEST(Simulation, ARefusedSettingChangesNothing) {
  Simulation simulation(swing(), {.tolerance = 1e-10});
  simulation.advance_to(0.2);
  EXPECT_THROW(simulation.set("k", -1), InputError);
  EXPECT_THROW(simulation.set("c", 1), InputError);
  simulation.advance_to(1);
  EXPECT_NEAR(simulation.value("m.vx"), std::cos(5), 1e-8);
}

TEST(Simulation, RefusesAnOutputThatItCannotGive) {
  Simulation simulation(swing());
  EXPECT_THROW(simulation.value("m.y"), InputError);
  EXPECT_THROW(simulation.value("energy.error"), InputError);
}

TEST(Simulation, AnInterruptedRunGoesOnWithTheSameRows) {
  struct Impatient : Observer {
    void row(double /*time*/, std::span<const double> values) override { rows.push_back(values[0]); }
    bool progress(double /*time*/) override { return ++calls % 7 != 0; }
    std::vector<double> rows;
    int calls = 0;
  } observer;
  Simulation simulation(swing(), {.sample = 0.5});
  int runs = 1;
  while (!simulation.run(observer)) ++runs;
  EXPECT_GT(runs, 3);
  EXPECT_EQ(observer.rows, run_scene(swing().json(), {.sample = 0.5}).column("m.x"));
}

TEST(Simulation, TakesParametersFromTheSceneAndGivesItsScales) {
  Scene scene = swing();
  scene.set("k", "0.4 kN/m");
  const Scales scales = Simulation(scene).scales();
  EXPECT_DOUBLE_EQ(scales.size, 1);
  EXPECT_DOUBLE_EQ(scales.fastest_time, 0.05);
  EXPECT_DOUBLE_EQ(scales.stable_step, 0.1);
  EXPECT_EQ(scales.limiting_part, "s");
}

}  // namespace
}  // namespace hooke::scene_text
