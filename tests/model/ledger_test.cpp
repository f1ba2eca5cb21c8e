#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

/// One source or sink of energy. The totals are those after 2 s, or NaN where no closed form is at hand.
struct Account {
  std::string name, scene;
  double supplied, dissipated;
};

std::string free_mass(const std::string& fields, const std::string& more, const std::string& more_parts = "") {
  return scene_of(1, R"({"type": "particle", "id": "m", )" + fields + "}, " + more_parts, more);
}

/// A spring held 1 m long, beside a particle for the solvers to move.
std::string held(const std::string& fields, const std::string& more = "") {
  return free_mass(R"("mass": 1)", more, R"({"type": "spring", "a": [0], "b": [1], )" + fields + "}");
}

std::string pulled(const std::string& drive, const std::string& fields) {
  return scene_of(1, R"({"type": "anchor", "id": "h", "position": [1], )" + drive +
                         R"(}, {"type": "spring", "a": [0], "b": "h", )" + fields + "}");
}

std::vector<Account> accounts() {
  const double fade = 1 - std::exp(-4);
  const std::string shaker = R"j({"type": "force", "on": "m", "force": ["3*sin(5*t)"]})j";
  return {
      {"force", free_mass(R"("mass": 2)", "", R"({"type": "force", "on": "m", "force": [3]})"), 9, 0},
      {"drag", free_mass(R"("mass": 1, "drag": 1, "velocity": [2])", ""), 0, 2 * fade},
      {"wind", free_mass(R"("mass": 1, "drag": 2)", R"("air": {"wind": [1]})"), 0, -fade * fade / 2},
      {"rising gravity", free_mass(R"("mass": 1, "position": [1])", R"("gravity": ["t"])"), -2 - 2.0 / 3, 0},
      {"damper", sprung_mass(R"("damping": 1)", 2), 0, 2 * fade},
      {"law", pulled(R"("velocity": [1])", R"("law": "extension^3")"), 4, 4},
      {"displaced anchor", pulled(R"("displacement": ["t^2/4"])", R"("stiffness": 4, "damping": 3)"), 4, 2},
      {"accelerated anchor", pulled(R"("acceleration": [0.5])", R"("stiffness": 4, "damping": 3)"), 4, 2},
      {"muscle", held(R"("stiffness": 8, "rest_length": "1 - t/4")"), 1, 0},
      {"muscle of fixed rigidity", held(R"("rigidity": 8, "rest_length": "1 - t/4")"), 2, 0},
      {"fading gate", held(R"j("stiffness": 2, "rest_length": 0, "attached": "sin(pi*(1 - abs(t - 1))/2)^2")j"), 1, 1},
      {"switched gate", held(R"("stiffness": 2, "rest_length": 0, "attached": "t > 0.5 and t < 1.2")"), 1, 1},
      {"change",
       held(R"("stiffness": "k", "rest_length": 0)",
            R"("parameters": {"k": 2}, "changes": [{"at": 0.7, "set": {"k": 8}}])"),
       3, 0},
      {"change of mass",
       free_mass(R"("mass": "M", "velocity": [2])",
                 R"("parameters": {"M": 3}, "changes": [{"at": 0.7, "set": {"M": 1}}])"),
       -4, 0},
      {"break", sprung_mass(R"("stiffness": 25, "break_force": 3)"), 0, 0.18},
      {"yield", pulled(R"("velocity": [1])", R"("stiffness": 4, "yield_force": 2)"), 3.5, 3},
      {"elastic limit", sprung_mass(R"("stiffness": 25, "elastic_limit": 0.1, "stiffness_beyond": 90)"), 0, 0},
      {"hysteresis", sprung_mass(R"("stiffness": 40, "yield_force": 2, "hardening": 0.1)", 1, "", shaker), NAN, NAN},
      {"yielding muscle",
       sprung_mass(R"j("rigidity": 40, "yield_force": 2, "hardening": 0.1, "rest_length": "1 + 0.2*sin(4*t)")j"), NAN,
       NAN},
      {"damped elastic", sprung_mass(R"("stiffness": 40, "damping": 1, "acts": "tension")", 1, R"("gravity": [2])"), 0,
       NAN},
      {"mount and torsion spring", scene_of(2, R"j(
         {"type": "body", "id": "b", "mass": 1, "inertia": 0.3, "velocity": [1, 1]}, {"type": "anchor", "id": "h", "angle": "sin(3*t)"},
         {"type": "mount", "a": "h", "b": {"node": "b", "at": [0.1, 0]}, "c_x": 30, "c_y": 20, "c_phi": 2, "zeta": 0.1, "attached": "1 - smoothstep(t, 0.5, 1)"},
         {"type": "torsion_spring", "a": "h", "b": "b", "stiffness": 1, "damping": 0.1, "rest_angle": "t"},
         {"type": "force", "on": "b", "torque": "sin(t)"})j"),
       NAN, NAN},
      {"tiled sheet",
       scene_of(
           2,
           R"j({"type": "lattice", "id": "g", "counts": [4, 4], "spacing": 1, "node_mass": 1, "drag": 0.1, "fixed": "-x",
         "neighbours": "diagonals", "link": {"type": "spring", "stiffness": 20, "damping": 0.5}},
         {"type": "force", "on": "g_3_3", "force": ["sin(3*t)", 0]})j",
           R"("gravity": [0, -0.2])"),
       NAN, NAN},
  };
}

/// `allowed` is a share of the energy that changes hands.
void expect_balance(RunOptions options, double allowed) {
  options.until = 2;
  options.sample = 0.05;
  options.record = {"energy.supplied", "energy.dissipated", "energy.kinetic", "energy.error"};
  for (const Account& account : accounts()) {
    SCOPED_TRACE(account.name);
    const Results results = run_scene(account.scene, options);
    const double turnover =
        results.max_abs("energy.supplied") + results.max_abs("energy.dissipated") + results.max("energy.kinetic");
    EXPECT_LT(results.max_abs("energy.error"), allowed * turnover);
    for (const auto& [name, total] :
         {std::pair{"energy.supplied", account.supplied}, std::pair{"energy.dissipated", account.dissipated}}) {
      if (std::isnan(total)) continue;
      EXPECT_NEAR(results.last(name), total, allowed * turnover) << name;
    }
  }
}

TEST(Ledger, ClosesUnderDop853) { expect_balance({.tolerance = 1e-9, .method = "dop853"}, 1e-7); }
TEST(Ledger, ClosesUnderRadau) { expect_balance({.tolerance = 1e-9, .method = "radau"}, 1e-6); }
TEST(Ledger, ClosesUnderRk4) { expect_balance({.step = 2e-3, .method = "rk4"}, 1e-7); }
TEST(Ledger, ClosesUnderVerlet) { expect_balance({.step = 1e-3, .method = "verlet"}, 1e-4); }
TEST(Ledger, ClosesUnderRealtime) { expect_balance({.step = 1e-3, .method = "realtime"}, 1e-2); }

TEST(Ledger, ItsErrorMeasuresTheSolver) {
  // Each of Euler's steps multiplies an oscillator's energy by 1 + (ωh)².
  const Results results = run_scene(sprung_mass(R"("stiffness": 25)"),
                                    {.until = 1, .sample = 0.01, .method = "euler", .record = {"energy.error"}});
  EXPECT_NEAR(results.last("energy.error"), 0.5 * (std::pow(1.0025, 100) - 1), 1e-12);
}

TEST(Ledger, TheTotalIsItsThreeParts) {
  Simulation simulation(Scene::parse(sprung_mass(R"("stiffness": 8, "rest_length": 0.5)", 3, R"("gravity": [-2])")));
  EXPECT_TRUE(are_near({simulation.value("energy.kinetic"), simulation.value("energy.gravity"),
                        simulation.value("energy.elastic"), simulation.value("energy.total")},
                       {4.5, 2, 1, 7.5}, 0));
}

}  // namespace
}  // namespace hooke::scene_text
