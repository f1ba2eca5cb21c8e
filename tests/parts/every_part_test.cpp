// What holds for every registered type of part. A new type needs only a sample here.

#include <map>

#include "api/read_settings.hpp"
#include "compile/compiler.hpp"
#include "model/rotations.hpp"
#include "parts/registry.hpp"
#include "scene_text.hpp"
#include "solve/run/driver.hpp"

namespace hooke::scene_text {
namespace {

struct Sample {
  std::string fields;
  bool is_conservative = false;  ///< its force is the gradient of the energy that it stores
  int dimensions = 2;
};

std::map<std::string, std::vector<Sample>> with_spatial_samples(std::map<std::string, std::vector<Sample>> all) {
  const std::string ends =
                        R"("a": {"node": "A", "at": [0.1, 0.2, -0.1]}, "b": {"node": "B", "at": [-0.2, 0.1, 0.3]}, )",
                    touching = R"("a": "A", "b": "B", "at": ["X + 0.6", "Y + 0.1", 0.3])",
                    axis = R"(, "axis": [1, 2, 3])", on = R"("on": {"node": "B", "at": [0.1, 0.2, 0.3]}, )";
  const std::string floating =
      R"({"type": "body", "id": "S", "mass": 1, "position": ["X", "Y", 2], "velocity": [0.2, 0.3, 0.1],
      "orientation": {"rpy": [0.3, 0.5, 0.2]}, "angular_velocity": [1, 2, 0.5], "shape": [{"box": [1, 0.5, 0.7]}, {"sphere": 0.3, "at": [0.9, 0, 0]}])";
  const std::vector<std::pair<std::string, Sample>> spatial = {
      {"body",
       {R"("mass": 1, "position": ["X", "Y + 3", 0], "shape": {"box": [1, 2, 3]}, "angular_velocity": [1, 2, 3])"}},
      {"wheel",
       {R"j("mass": 1, "radius": 0.2, "position": ["X", "Y + 3", 0], "torque": "0.2 - 0.1*it.wy_body", "brake": 0.01, "against": "B")j" +
        axis}},
      {"anchor", {R"j("position": ["X", "Y", 0], "orientation": {"rpy": [1, 2, 3]}, "rotation": ["t", "sin(3*t)", 0.4]},
                     {"type": "spring", "a": {"node": "it", "at": [1, 0, 1]}, "b": "p", "stiffness": 5, "damping": 1)j"}},
      {"spring", {ends + R"("stiffness": 30, "rest_length": 0.5)", true}},
      {"torsion_spring", {ends + R"("stiffness": 3, "rest_angle": 1)" + axis, true}},
      {"bend", {ends + R"("at": "p", "stiffness": 3, "rest_angle": 1)", true}},
      {"bushing",
       {ends +
            R"("stiffness": [30, 20, 10], "rotary_stiffness": [5, 3, 1], "twist": [0.3, -0.5, 0.2], "orientation": {"rpy": [1, 2, 3]})",
        true}},
      {"bushing", {touching + R"(, "stiffness": 30, "rotary_stiffness": [5, 3, 1], "damping_ratio": 0.2)"}},
      {"rod", {ends}},
      {"pin", {touching}},
      {"weld", {touching}},
      {"universal",
       {R"("a": "A", "b": "B", "at": ["X + 0.6", "Y + 0.1", 0.3], "axis_a": [1, 0, 0], "axis_b": [0, 1, 1])"}},
      {"hinge", {touching + axis + R"(, "stiffness": 3, "rest": 1)", true}},
      {"hinge", {touching + axis + R"(, "friction": 0.1, "motion": "3*t^2 + t")"}},
      {"slider", {touching + axis + R"(, "stiffness": 3, "rest": 1)", true}},
      {"slider", {touching + axis + R"(, "turns": true, "damping": 2)"}},
      {"force", {on + R"j("force": ["A.roll", "A.wz", "A.qy"], "torque": [1, "B.wx_body", 0.5], "axes": "own")j"}},
      {"rocket", {on + R"("direction": [3, 4, 1], "thrust": 5, "fuel": 1, "exhaust_speed": 50)"}},
      {"parachute", {on + R"("area": 2)"}},
      {"motor", {R"("a": "A", "b": "B", "speed": 9, "max_torque": 0.5)" + axis}},
      {"gear", {R"("a": "A", "b": "B", "ratio": 2)" + axis}},
      {"fin", {on + R"("normal": [3, 0, -1], "area": 2, "drag_coefficient": 0.1, "deflection": "0.3*t")" + axis}},
      {"clearance", {R"("a": "S", "b": "p"}, )" + floating}},
      {"water", {R"j("level": "Y + 0.1", "density": 2, "current": [1, 0, "0.1*(height - Y)"]}, )j" + floating}},
  };
  for (const auto& [type, sample] : spatial) all[type].push_back({sample.fields, sample.is_conservative, 3});
  return all;
}

/// Each is the part `it`, among the nodes of `sample_scene`. Positions in the world are written from (X, Y).
const std::map<std::string, std::vector<Sample>>& samples() {
  static const std::string ends = R"("a": {"node": "A", "at": [0.1, 0.2]}, "b": {"node": "B", "at": [-0.2, 0.1]}, )",
                           touching = R"("a": {"node": "A", "at": [1, 0.5]}, "b": "B")",
                           link = R"("link": {"type": "spring", "stiffness": 30, "rest_length": 0.4})";
  static const std::string floating =
      R"({"type": "body", "id": "S", "mass": 1, "position": ["X + 3", "Y"], "velocity": [0.2, 0.3],
      "angle": 0.3, "angular_velocity": 1, "shape": [{"box": [1, 0.5]}, {"circle": 0.3, "at": [0.9, 0]}])";
  static const std::string guide =
      R"j(, "min": -9, "max": 9, "stiffness": 3, "rest": "0.2*t", "damping": 1, "friction": 0.1)j";
  static const std::map<std::string, std::vector<Sample>> all = with_spatial_samples({
      {"particle", {{R"("mass": 1, "position": ["X", "Y + 3"], "velocity": [1, 0], "drag": 2)"}}},
      {"body", {{R"("mass": 1, "position": ["X", "Y + 3"], "shape": {"box": [1, 2]}, "angular_velocity": 1)", true}}},
      {"wheel",
       {{R"("mass": 1, "radius": 0.2, "position": ["X", "Y + 3"], "torque": "2 - it.angular_velocity", "brake": 0.1, "against": "p")"}}},
      {"anchor", {{R"j("position": ["X", "Y"], "displacement": ["sin(t)", 0], "angle": "t")j", true}}},
      {"spring",
       {{R"("a": "p", "b": "q", "stiffness": 30, "rest_length": 0.5)", true},
        {R"("a": "p", "b": "q", "stiffness": 30, "damping": 2)"},
        {ends + R"("via": ["p", ["X", "Y + 2"]], "rigidity": 30, "rest_length": 2, "attached": 0.5)", true},
        {ends + R"("axis": [3, 4], "stiffness": 30, "rest_length": 0.1, "elastic_limit": 0.2, "stiffness_beyond": 7)",
         true},
        {ends + R"("stiffness": 30, "rest_length": 0.1, "yield_force": 2, "hardening": 0.2, "damping_ratio": 0.1)"},
        {ends + R"j("law": "extension^3 + tanh(rate)*length", "rest_length": "0.3 + 0.1*sin(p.vx)")j"}}},
      {"damper", {{ends + R"("damping": 3)"}}},
      {"elastic", {{ends + R"("stiffness": 30, "rest_length": 0.2)", true}}},
      {"torsion_spring", {{ends + R"("stiffness": 3, "rest_angle": 1)", true}, {R"("b": "B", "damping": 3)"}}},
      {"bend", {{ends + R"("at": "p", "stiffness": 3, "rest_angle": 1)", true}, {ends + R"("at": "p", "damping": 3)"}}},
      {"mount",
       {{ends + R"("c_x": 30, "c_y": 20, "c_phi": 5, "zeta": 0)", true},
        {ends + R"("c_x": 30, "c_y": 20, "c_phi": 5)"}}},
      {"rod", {{ends}, {ends + R"j("length": "length0 + 0.2*sin(3*t)")j"}}},
      {"string",
       {{ends + R"("via": ["p"])"},
        {ends + R"j("via": [{"round": "W", "clockwise": true}], "length": "length0 - 2*t - 3*t^2"},
                    {"type": "wheel", "id": "W", "mass": 1, "radius": 0.2, "position": ["X + 0.5", "Y + 2"])j"}}},
      {"gear", {{R"("a": "A", "b": "B", "ratio": 2)"}, {R"("a": "A", "b": "B", "ratio": 3, "internal": true)"}}},
      {"fin",
       {{R"("on": {"node": "A", "at": [0.1, 0.2]}, "normal": [3, 4], "area": 2, "drag_coefficient": 0.1, "deflection": "p.vx")"}}},
      {"clearance", {{R"("a": "S", "b": "p"}, )" + floating}}},
      {"water", {{R"j("level": "Y + 0.1", "density": 2, "current": ["1 + 0.1*(height - Y)", 0]}, )j" + floating}}},
      {"pin", {{touching}}},
      {"weld", {{touching}}},
      {"slider",
       {{touching + R"(, "axis": [3, 4])"},
        {touching + R"(, "axis": [3, 4], "turns": true)"},
        {touching + guide + R"(, "axis": [3, 4], "effort": "p.vx")"}}},
      {"hinge",
       {{touching + R"(, "stiffness": 3, "rest": 1)", true},
        {touching + guide + R"(, "speed": 9, "max_effort": 0.5)"},
        {R"j("b": "B", "at": ["X", "Y"], "motion": "sin(3*t) + 0.2*(p.x - X - 0.3)")j"}}},
      {"coupling", {{R"j("a": "one", "b": "two", "law": "x + 0.3*sin(x)"}, {"type": "hinge", "id": "one", "b": "A"},
                       {"type": "slider", "id": "two", "a": "A", "b": "B", "at": ["X + 1", "Y"], "axis": [3, 4])j"}}},
      {"bushing",
       {{ends + R"("stiffness": [30, 20], "rotary_stiffness": 5, "angle": 0.3, "deflection": [0.1, 0])", true},
        {ends + R"("stiffness": [30, 20], "rotary_stiffness": 5, "damping_ratio": 0.2)"}}},
      {"friction", {{ends + R"("axis": [3, 4], "sliding_force": 0.5)"}}},
      {"force",
       {{R"("on": {"node": "A", "at": [0.1, 0.2]}, "force": ["(p.x - X)*q.vy", "q.speed"], "torque": "B.angle^2")"}}},
      {"rocket",
       {{R"("on": {"node": "A", "at": [0.1, 0.2]}, "direction": [3, 4], "thrust": 5, "fuel": 1, "exhaust_speed": 50)"},
        {R"("on": "p", "toward": "q", "thrust": 5)"}}},
      {"parachute", {{R"("on": {"node": "A", "at": [0.1, 0.2]}, "area": 2)"}}},
      {"balloon", {{R"("on": {"node": "A", "at": [0.1, 0.2]}, "volume": 2)"}}},
      {"motor", {{R"("a": "A", "b": "B", "speed": 9, "max_torque": 0.5)"}}},
      {"gas", {{R"("loop": ["p", "q", "r"], "pressure": 3)", true}}},
      {"ground", {{R"("point": ["X", "Y - 0.01"], "contact": {"friction": 0.3, "stiffness": 300})"}}},
      {"chain", {{ends + R"("segments": 3, "total_mass": 1, )" + link, true}}},
      {"lattice",
       {{R"("counts": [2, 2], "spacing": 0.5, "origin": ["X", "Y + 3"], "node_mass": 1, "neighbours": "diagonals", )" +
             link,
         true}}},
      {"mesh", {{R"("file": ")" HOOKE_SOURCE_DIR R"(/tests/parts/triangle.obj", "node_mass": 1, )" + link, true}}},
  });
  return all;
}

std::string sample_scene(const std::string& type, const Sample& sample,
                         const std::string& origin = R"("X": 0, "Y": 0)") {
  if (sample.dimensions == 3)
    return scene_of(3,
                    R"(
      {"type": "body", "id": "A", "mass": 2, "inertia": [0.3, 0.4, 0.5], "position": ["X", "Y", 0], "velocity": [0.3, -0.2, 0.1], "angular_velocity": [1, 0.5, -1]},
      {"type": "body", "id": "B", "mass": 3, "inertia": [[0.5, 0.1, 0], [0.1, 0.6, -0.1], [0, -0.1, 0.7]], "position": ["X + 1", "Y + 0.5", 0.2],
       "orientation": {"axis": [1, 0, 0], "angle": 0.4}, "velocity": [0.9, 0.4, 0], "angular_velocity": [-2, 1, 0.5]},
      {"type": "particle", "id": "p", "mass": 1, "position": ["X + 0.3", "Y + 1.2", -0.4], "velocity": [-0.5, 0.7, 0.2]},
      {"id": "it", "type": ")" +
                        type + "\", " + sample.fields + "}",
                    R"("gravity": [0, -2, 0], "air": {"wind": [1, 0, 0]}, "parameters": {)" + origin + "}");
  return scene_of(2,
                  R"(
      {"type": "body", "id": "A", "mass": 2, "inertia": 0.3, "position": ["X", "Y"], "velocity": [0.3, -0.2], "angular_velocity": 1},
      {"type": "body", "id": "B", "mass": 3, "inertia": 0.5, "position": ["X + 1", "Y + 0.5"], "angle": 0.4, "velocity": [0.9, 0.4], "angular_velocity": -2},
      {"type": "particle", "id": "p", "mass": 1, "position": ["X + 0.3", "Y + 1.2"], "velocity": [-0.5, 0.7]},
      {"type": "particle", "id": "q", "mass": 2, "position": ["X + 1.4", "Y + 1.5"], "velocity": [0.2, -0.6]},
      {"type": "particle", "id": "r", "mass": 1, "position": ["X + 0.8", "Y + 2.5"]},
      {"id": "it", "type": ")" +
                      type + "\", " + sample.fields + "}",
                  R"("gravity": [0, -2], "air": {"wind": [1, 0]}, "parameters": {)" + origin + "}");
}

/// A sample a short way into its run, where nothing is at its rest or at a kink.
class Underway {
 public:
  explicit Underway(const std::string& scene) : compiler_(Scene::parse(scene).document(), part_types()) {
    const auto read = [&](ObjectReader& reader, const Model& model) {
      settings_ = read_settings(reader, model, {.until = 0.1});
    };
    driver_ = std::make_unique<Driver>(compiler_, compiler_.compile(read), settings_);
    driver_->advance_to(0.1, 0, nullptr);
    fold_rotations(dynamics().model(), dynamics().state);
    // Any forces of the joints will do, so long as they are held while the state is varied.
    for (ConstraintState& row : dynamics().state.rows) {
      multipliers.push_back(1.5 + static_cast<double>(multipliers.size()));
      row.status = ConstraintState::Status::active;
    }
  }

  [[nodiscard]] Dynamics& dynamics() const { return driver_->dynamics(); }

  /// Evaluates with one of the state's values moved.
  EvalContext<double> moved(int index, double by) {
    values_ = dynamics().state.values;
    values_[index] += by;
    const EvalContext<double> context =
        dynamics().evaluate(0.1, values_.data(), ActiveSet::frozen, multipliers.data()).context;
    // In space, the generalised force that belongs to θ is Tᵀ·τ. Gyroscopic torques are no part's.
    add_gyroscopic_torques(dynamics().model(), context, -1);
    dynamics().dofs().for_each_rotation([&](int angle) {
      store(spin_of(-xyz_of(context.position + angle), xyz_of(context.force + angle)), context.force + angle);
    });
    return context;
  }

  std::vector<double> multipliers;

 private:
  Compiler compiler_;
  Settings settings_;
  std::unique_ptr<Driver> driver_;
  std::vector<double> values_;
};

constexpr double nudge = 1e-6;

class EveryPart : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { ASSERT_TRUE(samples().contains(GetParam())) << "Give this type a sample."; }
  [[nodiscard]] static const std::vector<Sample>& own() { return samples().at(GetParam()); }

  /// The declared outputs, and some of what the part moves.
  [[nodiscard]] static std::vector<std::string> outputs(const Sample& sample) {
    std::vector<std::string> names = {sample.dimensions == 2 ? "A.angle" : "A.yaw", "B.vx", "p.vy", "energy.kinetic",
                                      "energy.error"};
    for (const PartDeclaration& declaration : part_declarations())
      if (declaration.type == GetParam())
        for (const OutputDeclaration& output : declaration.outputs)
          if (output.fewest_dimensions <= sample.dimensions &&
              (sample.dimensions == 2 || !output.help.starts_with("In two dim")))
            names.push_back("it." + output.name);
    return names;
  }
};

TEST_P(EveryPart, ItsJacobianMatchesFiniteDifferences) {
  for (const Sample& sample : own()) {
    Underway run(sample_scene(GetParam(), sample));
    Dynamics& dynamics = run.dynamics();
    const Model& model = dynamics.model();
    const int count = dynamics.dofs().count();
    std::vector<JacobianEntry> slopes;
    dynamics.differentiator().assemble({run.moved(0, 0), run.multipliers.data()}, slopes);
    std::map<std::pair<int, int>, double> exact;
    for (const JacobianEntry& slope : slopes) {
      exact[{slope.row, slope.column}] += slope.stiffness;
      exact[{slope.row, count + slope.column}] += slope.damping;
    }
    for (int column = 0; column < 2 * count; ++column) {
      if (model.is_free[column % count] == 0) continue;
      const double* force = run.moved(column, -nudge).force;
      const std::vector<double> before(force, force + count);
      force = run.moved(column, nudge).force;
      for (int row = 0; row < count; ++row) {
        if (model.is_free[row] == 0) continue;
        const double slope = exact[{row, column}];
        EXPECT_NEAR(slope, (before[row] - force[row]) / (2 * nudge), 1e-6 * (1 + std::abs(slope)))
            << sample.fields << ": row " << row << ", column " << column;
      }
    }
  }
}

TEST_P(EveryPart, ItsForceIsConservativeOrItsWorkIsInTheLedger) {
  for (const Sample& sample : own()) {
    const std::string scene = sample_scene(GetParam(), sample);
    EXPECT_LT(run_closely(scene, 0.5, {"energy.error"}).max_abs("energy.error"), 1e-7) << sample.fields;
    if (!sample.is_conservative) continue;
    Underway run(scene);
    std::fill(run.multipliers.begin(), run.multipliers.end(), 0.0);
    Dynamics& dynamics = run.dynamics();
    for (int coordinate = 0; coordinate < dynamics.dofs().count(); ++coordinate) {
      if (dynamics.model().is_free[coordinate] == 0) continue;
      const double before = dynamics.energy(run.moved(coordinate, -nudge)).total();
      const double after = dynamics.energy(run.moved(coordinate, nudge)).total();
      EXPECT_NEAR(run.moved(0, 0).force[coordinate], (before - after) / (2 * nudge), 1e-6)
          << sample.fields << ": " << coordinate;
    }
  }
}

TEST_P(EveryPart, ItsOutputsAgreeAcrossTheMethods) {
  for (const Sample& sample : own()) {
    const std::string scene = sample_scene(GetParam(), sample);
    const Results reference = run_closely(scene, 0.2, outputs(sample));
    for (const char* method : {"radau", "verlet", "realtime", "rk4"}) {
      const Results results =
          run_scene(scene, {.until = 0.2, .sample = 0.2, .step = 2e-4, .method = method, .record = outputs(sample)});
      for (const std::string& name : results.names)
        EXPECT_NEAR(results.last(name), reference.last(name), 2e-3 * (1 + reference.max_abs(name)))
            << sample.fields << ": " << method << ' ' << name;
    }
  }
}

TEST_P(EveryPart, ItIsTheSameOnceWrittenOut) {
  for (const Sample& sample : own()) {
    const std::string scene = sample_scene(GetParam(), sample), written = Scene::parse(scene).json();
    EXPECT_EQ(Scene::parse(written).json(), written);
    const RunOptions options{.until = 0.2, .sample = 0.1, .record = outputs(sample)};
    EXPECT_EQ(run_scene(written, options).columns, run_scene(scene, options).columns) << sample.fields;
  }
}

TEST_P(EveryPart, ItIsTheSameElsewhere) {
  for (const Sample& sample : own()) {
    const RunOptions options{.until = 0.5, .sample = 0.1, .tolerance = 1e-9, .record = outputs(sample)};
    const Results here = run_scene(sample_scene(GetParam(), sample), options);
    const Results there = run_scene(sample_scene(GetParam(), sample, R"("X": 4096, "Y": -1024)"), options);
    for (const std::string& name : here.names) {
      std::vector<double> expected = here.column(name);
      for (double& value : expected) value += name == "it.x" && GetParam() != "mesh" ? 4096 : 0;
      EXPECT_TRUE(are_near(there.column(name), expected, 1e-6 * (1 + here.max_abs(name))))
          << sample.fields << ": " << name;
    }
  }
}

std::vector<std::string> type_names() {
  std::vector<std::string> names;
  for (const PartType& type : part_types()) names.push_back(type.declaration.type);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Parts, EveryPart, testing::ValuesIn(type_names()),
                         [](const auto& type) { return type.param; });

}  // namespace
}  // namespace hooke::scene_text
