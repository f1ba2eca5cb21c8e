#include "scene_text.hpp"

namespace hooke::scene_text {
namespace {

/// A lattice with enough links for the tuned path, whose first node is at the origin.
Results run_lattice_among(const std::string& grounds) {
  const std::string lattice = R"({"type": "lattice", "id": "net", "counts": [6, 6], "spacing": 0.1, "node_mass": 0.1,
      "neighbours": "diagonals", "link": {"type": "spring", "stiffness": 100, "damping": 0.1}},)";
  Results results = run_scene(scene_of(2, lattice + grounds),
                              {.until = 0.2,
                               .step = 1e-4,
                               .method = "verlet",
                               .record = {"net_0_0.x", "net_0_0.y", "energy.elastic", "energy.error"}});
  EXPECT_NE(results.statistics.simd, "none");
  return results;
}

TEST(TunedPath, StartsOutsideTheGroundWithAWarningAndAClosedLedger) {
  const Results results =
      run_lattice_among(R"({"type": "ground", "id": "floor", "point": [0, 0.03], "normal": [0, 2]})");
  EXPECT_TRUE(mentions(results.warnings.at(0).text(), {"'net'", "0.03 deep in 'floor'", "moved out"}));
  EXPECT_NEAR(results.column("net_0_0.y").front(), 0.03, 1e-15);
  EXPECT_LT(results.max_abs("energy.error"), 1e-2 * results.column("energy.elastic").front());
}

TEST(TunedPath, LeavesACornerByTheShortestWay) {
  // Out of the slope, the node is clear of the wall too.
  const Results results = run_lattice_among(R"({"type": "ground", "id": "wall", "point": [0.02, 0], "normal": [1, 0]},
      {"type": "ground", "id": "slope", "point": [0.03, 0.04], "normal": [3, 4]})");
  EXPECT_NEAR(results.column("net_0_0.x").front(), 0.03, 1e-12);
  EXPECT_NEAR(results.column("net_0_0.y").front(), 0.04, 1e-12);
}

TEST(TunedPath, StartsOnTheGroundWithoutAWarning) {
  EXPECT_TRUE(run_lattice_among(R"({"type": "ground", "normal": [0, 1]})").warnings.empty());
}

}  // namespace
}  // namespace hooke::scene_text
