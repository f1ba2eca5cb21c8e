// Large generators' laws on the tuned path, against the general path and closed forms.

#include <filesystem>
#include <fstream>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "random_cases.hpp"
#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

const std::string untuned = R"(, "attached": 1)";

std::string lattice_with(const std::string& link, const std::string& counts = "[20, 16]", const std::string& more = "",
                         const std::string& more_parts = "") {
  return formatted(R"({{"type": "lattice", "id": "s", "counts": {}, "spacing": 0.1, "node_mass": 0.01, "fixed": "+y",
    "link": {{"stiffness": 1000, "damping": 0.05 {}}} {}}}, {})",
                   counts, link, more, more_parts);
}

std::string hung(const std::string& parts, const std::string& more = "") {
  return scene_of(2, parts, R"("gravity": [0, -9.81], )" + more);
}

/// Nodes near a grid, numbered at random or in order, and out of their rest.
class RandomLayout {
 public:
  explicit RandomLayout(Draw& draw)
      : dimensions(draw.among(std::array{1, 2, 2, 3, 3, 4})), is_mesh_(dimensions <= 3 && draw.between(0, 1) < 0.5) {
    const int side = dimensions == 1 ? 520 : dimensions == 2 ? 18 : dimensions == 3 ? 7 : 4;
    int nodes = 1;
    for (int axis = 0; axis < dimensions; ++axis, nodes *= side) counts_ += formatted("{}, ", side);
    for (int i = 0; i < nodes * dimensions; ++i) deflection_ += formatted("{}, ", draw.between(-0.007, 0.007));
    if (!is_mesh_) return;
    std::filesystem::create_directories(folder_);
    std::ofstream node_file(folder_ / "nodes.csv"), link_file(folder_ / "links.csv");
    node_file << "id" << std::string_view(",x,y,z").substr(0, std::size_t{2} * dimensions) << "\n";
    link_file << "a,b,stiffness\n";
    for (int row = 0; row < nodes; ++row) {
      const int node = row * 11 % nodes;
      node_file << node;
      for (int axis = 0, stride = 1; axis < dimensions; ++axis, stride *= side) {
        node_file << "," << 0.1 * (node / stride % side) + draw.between(-0.02, 0.02);
        for (const int apart : {stride, stride + 1})
          if (node / stride % side + 1 < side &&
              (apart == stride || (axis > 0 && node % side + 1 < side && draw.between(0, 1) < 0.5)))
            link_file << node << "," << node + apart << "," << draw.between(700, 1300) << "\n";
      }
      node_file << "\n";
    }
  }
  RandomLayout(const RandomLayout&) = delete;
  RandomLayout& operator=(const RandomLayout&) = delete;
  ~RandomLayout() { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string scene(const std::string& link) const {
    const std::string layout = is_mesh_
                                   ? formatted(R"("type": "mesh", "nodes": "{0}/nodes.csv", "links": "{0}/links.csv")",
                                               folder_.generic_string())
                                   : formatted(R"("type": "lattice", "counts": [{}], "spacing": 0.1)", counts_);
    return scene_of(
        dimensions,
        formatted(
            R"({{{}, "id": "s", "node_mass": 0.01, "deflection": [{}], "link": {{"stiffness": 1000, "damping": 0.05, {}}}}})",
            layout, deflection_, link));
  }

  int dimensions;

 private:
  bool is_mesh_;
  std::string counts_, deflection_;
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / formatted("hooke-layout-{}", std::random_device()());
};

class EachLaw : public testing::TestWithParam<std::pair<std::string, std::string>> {};
INSTANTIATE_TEST_SUITE_P(
    , EachLaw,
    testing::Values(
        std::pair("elastic", R"("type": "elastic")"), std::pair("bumper", R"("acts": "compression")"),
        std::pair("limit", R"("elastic_limit": 0.004, "stiffness_beyond": 3000)"),
        std::pair("yield", R"("yield_force": "4 + x0/10", "hardening": 0.1)"),
        std::pair("elastic_yield", R"("type": "elastic", "yield_force": 4)"),
        std::pair("break_force", R"("break_force": 15)"),
        std::pair("break_strain", R"("type": "elastic", "break_strain": 0.15, "yield_force": 10, "hardening": 0.2)"),
        std::pair("break_extension", R"("acts": "compression", "break_extension": 0.014)"),
        std::pair("muscle", R"j("rest_length": "0.1*(1 + 0.1*sin(200*t))")j"),
        std::pair("wave", R"j("rest_length": "length0*(1 + 0.1*sin(2*pi*(30*t - x0/0.7)))")j"),
        std::pair(
            "elastic_wave",
            R"j("type": "elastic", "rest_length": "length0 - length0/10*smoothstep(t, 0, 0.005)*cos(90*t + 3*x0)^2")j"),
        std::pair("twitch",
                  R"j("rest_length": "length0/(1 + 0.05*(t > 0.0071))*exp(-t + x0/1000)", "yield_force": 8)j")),
    [](const auto& law) { return law.param.first; });

TEST_P(EachLaw, TheTunedPathAgreesWithTheGeneralOnRandomLayouts) {
  for_random_cases(3, [](Draw& draw) {
    const RandomLayout layout(draw);
    const RunOptions options{.until = 0.01,
                             .sample = 0.01,
                             .step = 2e-5,
                             .method = "verlet",
                             .record = {"energy.kinetic", "energy.elastic", "energy.supplied", "energy.error",
                                        "s.broken", "s_link_7.length", "s_link_333.length"}};
    const Results tuned = run_as_written(layout.scene(GetParam().second), options);
    const Results general = run_as_written(layout.scene(GetParam().second + untuned), options);
    EXPECT_EQ(tuned.statistics.tuned_share(), 1);
    EXPECT_EQ(general.statistics.untuned_field, "link.attached");
    const double energy = general.max("energy.elastic") + general.last("energy.kinetic");
    EXPECT_NEAR(tuned.column("energy.elastic")[0], general.column("energy.elastic")[0],
                0.2 * energy * general.column("s.broken")[0] + 1e-12 * energy);
    // A break comes at the end of a step on the one, and is located on the other.
    const double allowed = general.last("s.broken") > 0 ? 5e-3 : 1e-4;
    for (const char* output : {"energy.kinetic", "energy.elastic", "energy.supplied"})
      EXPECT_NEAR(tuned.last(output), general.last(output), allowed * energy) << output;
    for (const char* output : {"s_link_7.length", "s_link_333.length"})
      EXPECT_NEAR(tuned.last(output), general.last(output), allowed * 0.02) << output;
    EXPECT_NEAR(tuned.last("s.broken"), general.last("s.broken"), 0.02 * general.last("s.broken"));
    EXPECT_LT(std::abs(tuned.last("energy.error")), 1e-4 * energy);
    EXPECT_EQ(ranges::count_if(tuned.events, [](const Event& event) { return event.name == "break"; }),
              tuned.last("s.broken"));
  });
}

TEST_P(EachLaw, GivesTheSameBitsOnAnyThreadsAndAtAnySample) {
  const std::string scene = hung(lattice_with(", " + GetParam().second, "[130, 130]", R"(, "velocity": [1, -6])"));
  const auto run = [&](int threads, double sample) {
    return run_as_written(scene, {.until = 0.01,
                                  .sample = sample,
                                  .step = 1e-4,
                                  .method = "verlet",
                                  .threads = threads,
                                  .record = {"s.y", "energy.total", "energy.dissipated"}});
  };
  const Results one = run(1, 0.01), three = run(3, 3e-4);
  EXPECT_EQ(three.statistics.threads, 2);
  for (const std::string& name : one.names) EXPECT_EQ(one.last(name), three.last(name)) << name;
  ASSERT_EQ(one.events.size(), three.events.size());
  for (std::size_t i = 0; i < one.events.size(); ++i) ASSERT_EQ(one.events[i].part, three.events[i].part);
}

TEST(TunedLaws, ARowOfLinksYieldsAndBreaksAtTheClosedForms) {
  // Each of 600 heavy masses hangs by one link, and the links across have no stiffness.
  const std::string scene = scene_of(
      2,
      R"j({"type": "lattice", "id": "s", "counts": [600, 2], "spacing": 1, "node_mass": 1, "fixed": "+y", "velocity": [0, -2],
    "link": {"stiffness": "if(y0 == 0.5, 100, 1e-9)", "yield_force": 10, "break_extension": 0.2}})j");
  const Results results = run_as_written(scene, {.until = 0.3,
                                                 .step = 1e-4,
                                                 .method = "verlet",
                                                 .record = {"s_5_0.vy", "energy.dissipated", "s.broken"},
                                                 .peaks = true});
  const double yields = std::asin(0.5) / 10, speed = std::sqrt(3.0), breaks = yields + (speed - 1) / 10;
  EXPECT_NEAR(results.times_of("s_link_2", "yield").at(0), yields + 5e-5, 6e-5);
  EXPECT_NEAR(results.times_of("s_link_2", "break").at(0), breaks + 5e-5, 6e-5);
  EXPECT_EQ(results.last("s.broken"), 600);
  EXPECT_EQ(results.events.size(), 1200U);
  EXPECT_NEAR(results.last("s_5_0.vy"), -1, 1e-3);
  EXPECT_NEAR(results.last("energy.dissipated"), 600 * 1.5, 0.6);
  EXPECT_NEAR(results.peaks.at(0).max, -1, 1e-3);
}

TEST(TunedLaws, AStopOnTheCountOfBreaksShowsThemAndKeepsTheLedger) {
  const std::string scene = hung(lattice_with(R"(, "break_force": "5 + x0")", "[20, 16]", R"(, "velocity": [0, -3])"),
                                 R"("changes": [{"when": "s.broken >= 10", "stop": true}])");
  for (const double sample : {1e-4, 7e-3}) {
    const Results results = run_as_written(
        scene,
        {.until = 1, .sample = sample, .step = 1e-4, .method = "verlet", .record = {"s.broken", "energy.error"}});
    EXPECT_GE(results.last("s.broken"), 10);
    EXPECT_EQ(results.last("s.broken"), results.events.size() - 1);
    EXPECT_LT(std::abs(results.last("energy.error")), 1e-3);
  }
}

TEST(TunedLaws, WarnOfAMuscleThatIsHeldAtZero) {
  const Results results = run_as_written(hung(lattice_with(R"j(, "rest_length": "length0*(1 - 200*t)")j")),
                                         {.until = 0.006, .method = "verlet"});
  ASSERT_FALSE(results.warnings.empty());
  EXPECT_TRUE(mentions(results.warnings[0].text(), {"rest_length", "is held there"}));
}

TEST(TunedLaws, OnlyASmallGeneratorListsTautAndSlack) {
  const auto events = [](const std::string& counts, const std::string& method) {
    return run_as_written(hung(lattice_with(R"(, "type": "elastic")", counts, R"(, "velocity": [0, -0.1])")),
                          {.until = 0.15, .method = method})
        .events.size();
  };
  EXPECT_GT(events("[3, 3]", "auto"), 0U);
  EXPECT_EQ(events("[90, 4]", "auto"), 0U);
  EXPECT_EQ(events("[90, 4]", "verlet"), 0U);
}

TEST(TunedLaws, NamesWhatKeepsLinksOff) {
  const auto reason = [](const std::string& link, const RunOptions& options = {.method = "verlet"}) {
    const Statistics found = Simulation(Scene::parse(hung(lattice_with(link))), options).statistics();
    return formatted("{} {} {}", found.tuned_share(), found.untuned_part, found.untuned_field);
  };
  EXPECT_EQ(reason(R"(, "break_force": 9)"), "1  ");
  EXPECT_EQ(reason(R"j(, "rest_length": "0.1 + max(0, sin(t - x0))")j"), "0 s link.rest_length");
  EXPECT_EQ(reason(R"(, "axis": [0, 1])"), "0 s link.axis");
  EXPECT_EQ(reason(R"(, "break_force": 9)", {.method = "verlet", .start = "equilibrium"}), "0 s run.start");
  EXPECT_EQ(reason("", {.method = "realtime"}), "0  run.method");
}

TEST(TunedLaws, RefuseWhatTheGeneralPathRefuses) {
  const auto error = [](const std::string& link) {
    return input_error(hung(lattice_with(link)), {.method = "verlet"});
  };
  EXPECT_TRUE(
      mentions(error(R"(, "acts": "compression", "elastic_limit": 1, "stiffness_beyond": 1)"), {"compression only"}));
  EXPECT_TRUE(mentions(error(R"j(, "rest_length": "length0*sin(tt + x0)")j"), {"'tt'"}));
  EXPECT_TRUE(mentions(error(R"j(, "rest_length": "0.1 + t/x0")j"), {"rest_length", "x0 = 0"}));
  EXPECT_TRUE(mentions(error(R"(, "break_force": "1 - x0")"), {"break_force"}));
}

TEST(TunedLaws, LinksKeepTheirSetsAndBreaksThroughEditsAndChangesOfMethod) {
  const auto scene = [](const std::string& method, const std::string& more_parts = "") {
    return Scene::parse(hung(lattice_with(R"(, "yield_force": "3 + x0", "break_extension": 0.02)", "[20, 16]",
                                          R"(, "velocity": [0, -2])", more_parts),
                             R"("parameters": {"k": 1}, "run": {"step": 1e-4, "method": ")" + method + R"("})"));
  };
  Simulation simulation(scene("verlet"));
  simulation.advance_to(0.03005);
  simulation.set("k", 2);
  const std::vector<std::string> outputs = {"s.broken", "energy.elastic"};
  const std::vector<double> before = simulation.values(outputs);
  EXPECT_GT(before[0], 0);
  for (const Scene& next :
       {scene("verlet", R"({"type": "particle", "mass": 1})"), scene("realtime"), scene("verlet")}) {
    simulation.edit(next);
    EXPECT_EQ(simulation.values(outputs)[0], before[0]);
    EXPECT_NEAR(simulation.values(outputs)[1], before[1], 1e-9 * before[1]);
  }
  EXPECT_EQ(ranges::count(simulation.frame().shares, 0.0), before[0]);
}

TEST(TunedPath, KeepsTheLedgerUnderAGravityThatChanges) {
  const std::string scene =
      scene_of(2, lattice_with("", "[80, 80]"), R"j("gravity": ["3*sin(40*t)", "-9.81*cos(25*t)"])j");
  const Results results = run_as_written(
      scene,
      {.until = 0.1, .sample = 0.1, .step = 1e-4, .method = "verlet", .record = {"energy.supplied", "energy.error"}});
  EXPECT_GT(std::abs(results.last("energy.supplied")), 1e3);
  EXPECT_LT(std::abs(results.last("energy.error")), 1e-6 * std::abs(results.last("energy.supplied")));
  EXPECT_NE(run_as_written(scene, {.until = 0.1, .step = 1e-4, .method = "verlet", .record = {"s.y"}})
                .statistics.energy_drift,
            0);
}

TEST(TunedPath, JointsAndBodiesBesideItDoNotDependOnTheSample) {
  const std::string scene = hung(lattice_with(R"(, "yield_force": 5)", "[20, 16]", "", R"(
    {"type": "ground", "point": [0, -1.1], "contact": {"friction": 0.3, "restitution": 0.5}},
    {"type": "body", "id": "box", "mass": 1, "shape": {"box": [0.2, 0.1]}, "angle": 0.3, "position": [0, -1]},
    {"type": "string", "a": "s_3_0", "b": {"node": "box", "at": [0.1, 0]}})"));
  const auto run = [&](double sample) {
    return run_as_written(scene, {.until = 0.4,
                                  .sample = sample,
                                  .step = 2e-4,
                                  .method = "verlet",
                                  .record = {"box.angle", "s.y", "box.impulse"}});
  };
  const Results coarse = run(0.4), fine = run(2e-4);
  EXPECT_GT(coarse.last("box.impulse"), 0);
  for (const std::string& name : coarse.names) EXPECT_EQ(coarse.last(name), fine.last(name)) << name;
}

TEST(TunedPath, ErrorControlAgreesWithTheGeneralPathOnAnyThreads) {
  for (const std::string gravity : {"-9.81", R"j("-9.81*cos(30*t)")j"}) {
    const auto run = [&](int threads, const std::string& more_parts) {
      return run_as_written(
          scene_of(2, lattice_with("", "[150, 120]", R"(, "drag": 0.01, "velocity": [0.1, 0])", more_parts),
                   R"("gravity": [0, )" + gravity + "]"),
          {.until = 0.02,
           .sample = 0.013,
           .tolerance = 1e-9,
           .threads = threads,
           .record = {"s_9_117.x", "s_9_117.vy", "energy.dissipated", "energy.supplied"}});
    };
    const Results one = run(1, ""), two = run(2, ""),
                  general = run(1, R"({"type": "force", "on": "s_0_0", "force": [0, 0]})");
    EXPECT_EQ(two.statistics.threads, 2);
    EXPECT_EQ(two.statistics.tuned_share(), 1);
    EXPECT_EQ(general.statistics.simd, "none");
    EXPECT_EQ(one.columns, two.columns);
    for (const std::string& name : one.names)
      for (const double time : {0.013, 0.02})
        EXPECT_NEAR(one.at(time, name), general.at(time, name), 1e-9 * (1 + std::abs(general.at(time, name)))) << name;
  }
}

TEST(Verlet, TheLedgerHasNoSpikeWithinAStepThatHasAnImpact) {
  for (const std::string counts : {"[2, 2]", "[8, 8]"}) {
    const Results results = run_as_written(
        hung(R"({"type": "ground"}, {"type": "lattice", "counts": )" + counts + R"(, "spacing": 0.1, "node_mass": 1,
      "origin": [0, 0.01013], "velocity": [0, -2], "neighbours": "diagonals", "link": {"stiffness": 1e4}})"),
        {.until = 0.01,
         .sample = 1e-5,
         .step = 1e-4,
         .method = "verlet",
         .record = {"energy.error", "energy.dissipated"},
         .peaks = true});
    EXPECT_GT(results.last("energy.dissipated"), 4);
    EXPECT_LT(std::max({results.max_abs("energy.error"), results.peaks.at(0).max, -results.peaks.at(0).min}),
              1e-3 * results.last("energy.dissipated"));
  }
}

}  // namespace
}  // namespace hooke::scene_text
