#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

/// "LINE PART FIELD" of each problem.
std::vector<std::string> places_of(const std::string& scene) {
  std::vector<std::string> places;
  try {
    const Simulation simulation(Scene::parse(scene));
  } catch (const InputError& error) {
    for (const Diagnostic& problem : error.problems())
      places.push_back(std::to_string(problem.line) + " " + problem.part + " " + problem.field);
  }
  return places;
}

using Places = std::vector<std::string>;

TEST(Problems, AWheelAgainstAPartThatIsNotThereAddsNone) {
  EXPECT_EQ(places_of(R"({"hooke": 1, "parts": [{"type": "wheel", "mass": 1, "radius": 1, "against": "car"},
      {"type": "bodie", "id": "car"}]})"),
            Places{"2 car type"});
}

TEST(Problems, AreAllGivenAtOnceInTheFilesOrder) {
  EXPECT_EQ(places_of(R"({"hooke": 1, "dimensions": 1, "run": {"untill": 3},
      "parts": [{"type": "spring", "id": "s", "a": [0], "b": "nowhere",
                 "stiffness": "4 kg",
                 "color": 4},
                {"type": "particle", "id": "m", "mass": -1,
                 "velocity": [1, 2]}],
      "record": ["mx.x"]})"),
            (Places{"1  run.untill", "2 s b", "3 s stiffness", "4 s color", "5 m mass", "6 m velocity", "7  record"}));
}

TEST(Problems, NamingAFaultyPartIsNotAnother) {
  const auto places = [](const std::string& part, const std::string& node) {
    return places_of(scene_of(
        1,
        part + R"(, {"type": "spring", "id": "s", "a": [0], "b": ")" + node + R"(", "rigidity": 1, "rest_length": 1},
        {"type": "force", "id": "f", "on": ")" +
            node + R"(", "force": [")" + node + R"(.x"]})",
        R"("changes": [{"when": "s.force > 1", "stop": true}], "record": ["s.force", "f.force", ")" + node + ".x\"]"));
  };
  EXPECT_EQ(places(R"({"type": "partcle", "id": "m", "mass": 1})", "m"), Places{"1 m type"});
  EXPECT_EQ(places(R"({"type": "particle", "id": "m", "mas": 1})", "m"), Places{"1 m mas"});
  EXPECT_EQ(
      places(
          R"({"type": "lattice", "id": "g", "counts": [2.5], "spacing": 1, "node_mass": 1, "link": {"stiffness": 1}})",
          "g_1"),
      Places{"1 g counts"});
  EXPECT_EQ(places_of(sprung_mass(R"("stifness": 1)", 1, R"("changes": [{"when": "s.force > 1", "stop": true}])")),
            Places{"1 s stifness"});
}

TEST(Problems, SayWhatToDo) {
  const auto refusal = [](const std::string& fields, const std::string& more = "", const std::string& parts = "") {
    return input_error(sprung_mass(fields, 1, more, parts));
  };
  const std::string sound = R"("stiffness": 1)";
  EXPECT_TRUE(
      mentions(refusal(R"("stifness": 1)"), {"scene:1: part 's', field 'stifness'", "Did you mean 'stiffness'?"}));
  EXPECT_TRUE(mentions(refusal(R"("stiffness": "4 kg")"), {"'kg'", "N/m"}));
  EXPECT_TRUE(mentions(refusal(R"("stiffness": "hard")"), {"'hard'", "Declare it"}));
  EXPECT_TRUE(mentions(refusal(R"("stiffness": "2*t")"), {"not a signal", "changes"}));
  EXPECT_TRUE(mentions(refusal(R"("stiffness": 1, "rigidity": 1)"), {"'rigidity'", "Keep one"}));
  EXPECT_TRUE(mentions(refusal(R"("law": "extension", "damping_ratio": 1)"), {"'law'", "Keep one"}));
  EXPECT_TRUE(mentions(refusal(R"("law": "m.x")"), {"'m.x'", "extension"}));
  EXPECT_TRUE(mentions(refusal(R"("rigidity": 1, "rest_length": 0)"), {"rest_length above zero"}));
  EXPECT_TRUE(mentions(refusal(sound, R"("record": ["s.forse"])"), {"Did you mean 'force'?"}));
  EXPECT_TRUE(mentions(refusal(sound, R"("parameters": {"p": "q", "q": "p"})"), {"depends on itself"}));
  EXPECT_TRUE(mentions(refusal(sound, "", R"({"type": "anchor", "id": "m"})"), {"has this id too"}));
  EXPECT_TRUE(mentions(refusal(sound, "", R"({"type": "anchor", "id": "energy"})"), {"reserved"}));
  EXPECT_TRUE(mentions(refusal(sound, "", R"({"type": "mount", "a": [0], "b": "m"})"), {"two dimensions"}));
}

TEST(Problems, ASettingThatIsNotUsedDrawsAWarning) {
  const std::string scene = sprung_mass(R"("stiffness": 1)");
  EXPECT_TRUE(mentions(run_scene(scene, {.tolerance = 1e-3, .method = "rk4"}).warnings.at(0).text(),
                       {"--tolerance", "no use"}));
  EXPECT_TRUE(mentions(run_scene(scene, {.step = 1e-3}).warnings.at(0).text(), {"--step", "no use"}));
  EXPECT_TRUE(run_scene(scene).warnings.empty());
}

}  // namespace
}  // namespace hooke::scene_text
