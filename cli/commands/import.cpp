#include <sstream>

#include "hooke/import.hpp"

#include <fmt/core.h>

#include "command.hpp"
#include "hooke/results.hpp"
#include "scene_options.hpp"
#include "signals.hpp"
#include "terminal.hpp"

namespace hooke::cli {
namespace {

void list(const char* heading, const std::vector<Diagnostic>& notes) {
  if (!notes.empty()) say(heading);
  for (const Diagnostic& note : notes) say("  " + note.text());
}

std::map<std::string, std::string> pose_option(const Arguments& arguments) {
  std::map<std::string, std::string> pose;
  for (const std::string& list : arguments.all("--pose")) {
    std::istringstream items(list);
    for (std::string item; std::getline(items >> std::ws, item, ',');) {
      const std::size_t mark = item.find('=');
      if (mark == std::string::npos ||
          !pose.emplace(item.substr(0, item.find_last_not_of(" =", mark) + 1), item.substr(mark + 1)).second)
        throw InputError(
            Diagnostic{"--pose", 0, "", "", fmt::format("it has '{}'. Give each joint once, as JOINT=VALUE.", item)});
    }
  }
  return pose;
}

Exit import_files(const Arguments& arguments) {
  const std::vector<std::filesystem::path> files = input_files(arguments, "FILE");
  const std::string out = arguments.text("--out").value_or("-");
  const Imported imported = import_model(files, {.up = arguments.text("--up").value_or(""),
                                                 .scale = quantity_option(arguments, "--scale", "m"),
                                                 .as = arguments.text("--as").value_or(""),
                                                 .pin = arguments.text("--pin").value_or(""),
                                                 .mass = quantity_option(arguments, "--mass", "kg"),
                                                 .stiffness = quantity_option(arguments, "--stiffness", "N/m"),
                                                 .parts = arguments.all("--part"),
                                                 .base = arguments.text("--base").value_or(""),
                                                 .pose = pose_option(arguments),
                                                 .hold = arguments.has("--hold"),
                                                 .velocity = values_option(arguments, "--velocity", "m/s")});
  Destinations destinations({out}, imported.files);
  defer_interrupts();
  destinations.save(out, imported.json);
  destinations.close();
  for (const Diagnostic& warning : imported.warnings) warn(warning);
  say(fmt::format("Imported {} and {}.{}", counted(imported.nodes, "node"), counted(imported.links, "link"),
                  imported.left_out.empty() && imported.warnings.empty() ? " Nothing was left out." : ""));
  if (!imported.parts.empty()) say("Parts:");
  for (const Imported::Part& part : imported.parts) {
    const bool names_slot = !part.slot.empty() && part.slot != part.name;
    say(std::string(2 * part.depth + 2, ' ') +
        Diagnostic{"", 0, "", "", names_slot ? fmt::format("{} (in {})", part.name, part.slot) : part.name}.text());
  }
  list("Left out:", imported.left_out);
  list("Assumed:", imported.assumed);
  return Exit::done;
}

}  // namespace

Command import_command() {
  return {"import",
          "Make a scene from an OBJ mesh, tables of nodes and members, JBeam or URDF",
          {
              {"FILE", "", "A .obj, .jbeam, .urdf or CSV file, or a folder of .jbeam files", Option::Count::required},
              {"MORE", "", "Further tables or JBeam files of the same model, and a vehicle's .pc file",
               Option::Count::repeatable},
              {"--out", "SCENE", "Write the scene here, not to standard output"},
              {"--up", "AXIS", "x, y or z: gravity acts against it"},
              {"--scale", "LENGTH", "What 1 in a coordinate stands for, such as \"1 mm\""},
              {"--velocity", "VX,VY,VZ", "With which all that is not fixed starts, such as \"0,-50 km/h,0\""},
              {"--as", "KIND", "OBJ: cloth or shell; by default a closed mesh is a shell"},
              {"--pin", "WHERE", "OBJ: top, corners, none, or vertices such as 1,21"},
              {"--mass", "M", "OBJ: of the whole. Tables: of each node that has none"},
              {"--stiffness", "K", "OBJ: of each edge. Tables: of each member that has none"},
              {"--part", "NAME", "JBeam: a part in place of its slot's default; repeatable", Option::Count::repeatable},
              {"--base", "KIND", "URDF: fixed to the world, by default, or free on a ground"},
              {"--pose", "JOINT=VALUE,…", "URDF: draw it in this pose", Option::Count::repeatable},
              {"--hold", "", "URDF: each joint follows a parameter, and its effort is what holds it"},
          },
          R"(  hooke import flag.obj --pin 1,21 --out flag.json
  hooke import nodes.csv members.csv --out truss.json
  hooke import pickup common pickup/base.pc --out pickup.json
  hooke import arm.urdf --pose elbow="90 deg" --hold --out arm.json)",
          import_files};
}

}  // namespace hooke::cli
