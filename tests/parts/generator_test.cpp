#include "scene/scratch_file.hpp"
#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

using reader_tests::ScratchFile;

TEST(Chain, HangsWithEachLinkCarryingWhatIsBelowIt) {
  const Results results =
      run_scene(scene_of(1, R"({"type": "particle", "id": "bob", "mass": 2, "position": [4], "drag": 10},
      {"type": "chain", "id": "c", "a": [0], "b": "bob", "segments": 4, "total_mass": 3, "drag": 10, "link": {"type": "elastic", "rigidity": 400}})",
                         R"("gravity": [10], "record": ["c_link_1.force", "c_link_4.force", "c_1.x", "c_3.mass"])"),
                {.until = 20, .tolerance = 1e-9});
  std::vector<double> end;
  for (const auto& column : results.columns) end.push_back(column.back());
  EXPECT_TRUE(are_near(end, {50, 20, 1.125, 1}, 1e-6));
}

TEST(Chain, ALongOneIsLaidUnstretchedOnASaggingArc) {
  // Half a regular hexagon, which sags with gravity.
  Simulation simulation(
      Scene::parse(scene_of(2, R"({"type": "chain", "id": "c", "a": [0, 0], "b": [2, 0], "segments": 3, "length": 3,
      "total_mass": 1, "link": {"type": "spring", "stiffness": 1}})",
                            R"("gravity": [0, 5])")));
  EXPECT_NEAR(simulation.value("c_1.x"), 0.5, 1e-12);
  EXPECT_NEAR(simulation.value("c_2.y"), std::sqrt(0.75), 1e-12);
  EXPECT_NEAR(simulation.value("c_link_3.extension"), 0, 1e-12);
}

std::string lattice(const std::string& fields) {
  return scene_of(
      3,
      R"({"type": "lattice", "id": "g", "counts": [2, 3, 4], "spacing": [1, 2, 3], "origin": [10, 20, 30], "node_mass": 2,
      "link": {"type": "spring", "stiffness": 1}, )" +
          fields + "}",
      R"("gravity": [0, 0, -1])");
}

TEST(Lattice, JoinsEachPairOfNeighboursOnce) {
  EXPECT_EQ(Simulation(Scene::parse(lattice(""))).statistics().links, 12 + 16 + 18);
  // Besides the edges, two across each of 29 faces and four through each of 6 cells.
  Simulation braced(Scene::parse(lattice(R"("neighbours": "diagonals")")));
  EXPECT_EQ(braced.statistics().links, 46 + 2 * 29 + 4 * 6);
  EXPECT_NEAR(braced.value("energy.elastic"), 0, 1e-24);
}

TEST(Lattice, NamesItsNodesByPlaceAndFixesAFace) {
  Simulation simulation(Scene::parse(lattice(R"("fixed": "+y")")));
  EXPECT_TRUE(are_near({simulation.value("g_1_2_3.x"), simulation.value("g_1_2_3.y"), simulation.value("g_1_2_3.z")},
                       {11, 24, 39}, 0));
  EXPECT_EQ(simulation.value("g_1_2_3.az"), 0);
  EXPECT_EQ(simulation.value("g_1_1_3.az"), -1);
  EXPECT_TRUE(mentions(input_error(lattice(R"("fixed": "top")")), {"field 'fixed'", "\"+z\""}));
}

/// A mesh's two files, which last as long as this does.
struct MeshFiles {
  MeshFiles(std::string_view node_rows, std::string_view link_rows)
      : nodes("nodes.csv", node_rows), links("links.csv", link_rows) {}
  [[nodiscard]] std::string scene(const std::string& fields) const {
    return scene_of(2,
                    R"({"type": "mesh", "id": "m", "nodes": ")" + nodes.path().generic_string() + R"(", "links": ")" +
                        links.path().generic_string() + "\", " + fields + "}",
                    R"("gravity": [0, -10])");
  }
  ScratchFile nodes, links;
};

constexpr const char* three_nodes = "id,x,y,mass,fixed\ntop,0,0,,1\n2,0,-1,3,0\n3,0,-3,,\n";
constexpr const char* defaults = R"("node_mass": 5, "link": {"type": "spring", "stiffness": 100, "damping": 1})";

TEST(Mesh, MovesAsTheSamePartsWrittenOut) {
  const MeshFiles files(
      three_nodes, "a,b,stiffness,rigidity,rest_length,acts\ntop,2,,,,\n2,3.0,,80,1.5,\ntop,3,2 kN/m,,3.1,tension\n");
  const Results meshed = run_closely(files.scene(defaults), 1, {"m_3.y", "m_link_3.force"});
  const Results written = run_closely(scene_of(2, R"({"type": "particle", "id": "p", "mass": 3, "position": [0, -1]},
      {"type": "particle", "id": "q", "mass": 5, "position": [0, -3]},
      {"type": "spring", "a": [0, 0], "b": "p", "stiffness": 100, "damping": 1},
      {"type": "spring", "a": "p", "b": "q", "rigidity": 80, "rest_length": 1.5, "damping": 1},
      {"type": "elastic", "id": "s", "a": [0, 0], "b": "q", "stiffness": 2000, "rest_length": 3.1, "damping": 1})",
                                               R"("gravity": [0, -10])"),
                                      1, {"q.y", "s.force"});
  EXPECT_GT(written.max("s.force"), 1);
  EXPECT_TRUE(are_near(meshed.column("m_3.y"), written.column("q.y"), 1e-9));
  EXPECT_TRUE(are_near(meshed.column("m_link_3.force"), written.column("s.force"), 1e-6));
}

TEST(Mesh, EachRowHasItsOwnNumbers) {
  const MeshFiles files(three_nodes, "a;b;Stiffness (N/m);rest_length\r\ntop;2;10,5;0,5\r\n2;3;20;1\r\ntop;3;7;0\r\n");
  Simulation simulation(Scene::parse(files.scene(defaults)));
  EXPECT_TRUE(are_near(
      {simulation.value("m_link_1.force"), simulation.value("m_link_2.force"), simulation.value("m_link_3.force")},
      {5.25, 20, 21}, 1e-12));
}

TEST(Mesh, FindsItsNodesWhenTheirIdsStopCountingUp) {
  const std::string rows = "id,x,y\n5,50,0\n6,60,0\n2,20,0\nend,1,0\n7,70,0\n900,9,0\n";
  const MeshFiles files(rows, "a,b\n6,2\nend,7\n900,5\n");
  Simulation simulation(Scene::parse(files.scene(defaults)));
  for (const auto& [name, value] :
       {std::pair{"m_link_1.length", 40}, {"m_link_2.length", 69}, {"m_link_3.length", 41}, {"m_7.x", 70}})
    EXPECT_EQ(simulation.value(name), value) << name;
  EXPECT_TRUE(
      mentions(input_error(MeshFiles(rows + "6,0,0\n", "a,b\n6,2\n").scene(defaults)), {"nodes.csv:8:", "in use"}));
  EXPECT_TRUE(mentions(input_error(MeshFiles(rows, "a,b\n4,8\n").scene(defaults)), {"no node '4'"}));
}

TEST(Mesh, ALargeOneKeepsItsRestLengthsUnderVerlet) {
  // A zigzag that falls freely, and so stays unstrained, but for its first link, which is given half its length.
  constexpr int count = 101'000;
  std::string nodes = "id,x,y\n0,0,0\n1,2,0\n", links = "a,b,rest_length\n0,1,1\n";
  for (int node = 2; node < count; ++node) {
    nodes += std::to_string(node) + "," + std::to_string(node + 1) + "," + std::to_string(node % 7) + "\n";
    links += std::to_string(node - 1) + "," + std::to_string(node) + ",\n";
  }
  const MeshFiles files(nodes, links);
  const Results results = run_scene(
      files.scene(defaults), {.until = 0.01,
                              .sample = 0.0025,
                              .step = 0.001,
                              .method = "verlet",
                              .record = {"m_link_1.force", "m_link_90000.extension", "m_90000.y", "energy.elastic"}});
  EXPECT_EQ(results.at(0, "m_link_1.force"), 100);
  EXPECT_EQ(results.at(0, "energy.elastic"), 50);
  EXPECT_LT(results.max_abs("m_link_90000.extension"), 1e-9);
  EXPECT_LT(results.distance("m_90000.y", [](double time) { return 90000 % 7 - 5 * time * time; }), 1e-9);
}

TEST(Mesh, ReportsEveryBadRowAtItsLine) {
  EXPECT_TRUE(mentions(input_error(MeshFiles("id,x,y\n1,0,0\n1,1,0\n3,wide,0\n", "a,b\n1,3\n").scene(defaults)),
                       {"nodes.csv:3: part 'm', field 'id'", "nodes.csv:4: part 'm'"}));
  EXPECT_TRUE(
      mentions(input_error(MeshFiles(three_nodes, "a,b,damping\ntop,2,1\n2,9,1\n2,3,-1\n3,3,1\n").scene(defaults)),
               {"links.csv:3: part 'm', field 'b': there is no node '9'", "links.csv:4: part 'm', field 'link.damping'",
                "links.csv:5:"}));
  EXPECT_TRUE(
      mentions(input_error(MeshFiles(three_nodes, "a,b\n").scene(defaults)), {"links.csv:1:", "lists no links"}));
}

TEST(Mesh, RefusesAMisspeltColumnAndWarnsOfOthers) {
  EXPECT_TRUE(mentions(input_error(MeshFiles(three_nodes, "a,b,stifness\ntop,2,1\n").scene(defaults)),
                       {"links.csv:1:", "Did you mean 'stiffness'?"}));
  const MeshFiles files(three_nodes, "a,b,stiffness,damping,remarks\ntop,2,1,1,new\n2,3,,1,old\n");
  const Simulation simulation(Scene::parse(files.scene(R"("node_mass": 1)")));
  ASSERT_EQ(simulation.warnings().size(), 2);
  EXPECT_TRUE(mentions(simulation.warnings()[0].text(), {"links.csv:1:", "'remarks'", "not read"}));
  EXPECT_TRUE(mentions(simulation.warnings()[1].text(), {"links.csv:3:", "damper alone"}));
}

TEST(Mesh, TakesAnObjFilesEdgesOnce) {
  const ScratchFile file("square.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 2\nf 1 2 3\nf 1 3 4\n");
  Simulation simulation(Scene::parse(scene_of(
      3, R"({"type": "mesh", "id": "m", "file": ")" + file.path().generic_string() + "\", " + defaults + "}")));
  EXPECT_EQ(simulation.statistics().links, 5);
  EXPECT_EQ(simulation.value("m_4.z"), 2);
}

}  // namespace
}  // namespace hooke::scene_text
