#include "hooke/results.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <limits>
#include <sstream>

namespace hooke {
namespace {

class ResultWriting : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  [[nodiscard]] std::string content(const char* name) const {
    std::ostringstream text;
    text << std::ifstream(folder / name).rdbuf();
    return text.str();
  }

  std::filesystem::path folder = testing::TempDir() + "hooke-results-" + std::to_string(getpid());
  Simulation simulation{Scene::parse(R"({"hooke": 1, "dimensions": 1, "run": {"until": 1, "sample": 0.5},
    "record": ["m.x"], "parts": [{"type": "particle", "id": "m", "mass": 1, "position": [2]}]})")};
};

TEST_F(ResultWriting, ReplacesWhatTheFileHeld) {
  write_file(folder / "rows.csv", std::string(1000, 'x'));
  ResultWriter writer(simulation, {.rows = folder / "rows.csv"});
  EXPECT_TRUE(simulation.run(writer));
  writer.finish();
  EXPECT_EQ(content("rows.csv"), "t,m.x\n0,2\n0.5,2\n1,2\n");
  EXPECT_EQ(writer.rows(), 3);
}

TEST_F(ResultWriting, EventsAreText) {
  ResultWriter writer(simulation, {.rows = "", .events = folder / "events.csv"});
  writer.event({0.25, "=a,b", "break"});
  writer.finish();
  EXPECT_EQ(content("events.csv"), "t,part,event\n0.25,\"'=a,b\",break\n");
}

TEST_F(ResultWriting, RefusesANumberThatIsNotFiniteAndKeepsEarlierRows) {
  {
    ResultWriter writer(simulation, {.rows = folder / "rows.csv"});
    writer.row(0, std::vector{1.0});
    writer.row(1, std::vector{2.0});
    EXPECT_THROW(writer.row(2, std::vector{std::numeric_limits<double>::infinity()}), SolverError);
  }
  EXPECT_EQ(content("rows.csv"), "t,m.x\n0,1\n1,2\n");
}

TEST_F(ResultWriting, ChangesNothingUnlessAllCanBeWritten) {
  write_file(folder / "old.csv", "kept");
  const ResultFiles files = {.rows = folder / "old.csv", .events = folder / "new.csv", .stats = folder / "no/s.json"};
  EXPECT_THROW(ResultWriter(simulation, files), OutputError);
  EXPECT_EQ(content("old.csv"), "kept");
  EXPECT_FALSE(std::filesystem::exists(folder / "new.csv"));
}

TEST_F(ResultWriting, KnowsAnInputByAnyOfItsNames) {
  write_file(folder / "scene.json", "kept");
#ifdef _WIN32  // where only an administrator can make a symbolic link
  const char* const alias = "SCENE.json";
#else
  const char* const alias = "soft";
  std::filesystem::create_symlink(folder / "scene.json", folder / alias);
#endif
  std::filesystem::create_hard_link(folder / "scene.json", folder / "hard");
  for (const char* name : {"scene.json", "./scene.json", alias, "hard"}) {
    const ResultFiles files = {.rows = folder / name, .inputs = {folder / "scene.json"}};
    EXPECT_THROW(ResultWriter(simulation, files), InputError) << name;
  }
  EXPECT_EQ(content("scene.json"), "kept");
}

}  // namespace
}  // namespace hooke
