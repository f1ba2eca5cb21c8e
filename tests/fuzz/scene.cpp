#include "hooke/scene_files.hpp"
#include "hooke/simulation.hpp"
#include "target.hpp"

namespace hooke::fuzz {

void scene(std::string_view input) {
  static const std::filesystem::path folder = [] {
    saved("nodes.csv", "id,x,y,mass,fixed\na,0,0,1,1\nb,1,0,2,0\nc,1,1,,\n");
    saved("links.csv", "a,b,stiffness\na,b,10\nb,c,\n");
    saved("mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    return saved("table.csv", "t,f\n0,0\n1,2\n1,3\n4,0\n").parent_path();
  }();
  const Scene read = Scene::parse(input, "scene", folder);
  require(Scene::parse(read.json()).json() == read.json(), "a scene reads back as it is written");
  // A finding must not depend on the machine's other files.
  for (const std::string& name : named_files(read))
    if (name.find_first_of("/\\") != std::string::npos) return;
  try {
    const Simulation simulation(read, {.threads = 1});
  } catch (const SolverError&) {  // NOLINT(bugprone-empty-catch): a sound scene may be unable to start
  }
}

}  // namespace hooke::fuzz
