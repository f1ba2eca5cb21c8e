#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hooke/error.hpp"

namespace hooke {

/// An option that the format has no use for is an error.
struct ImportOptions {
  std::string up{};                   ///< "x", "y" or "z": gravity acts against it
  std::optional<double> scale{};      ///< OBJ and tables: metres per unit of a coordinate that has no unit of its own
  std::string as{};                   ///< OBJ: "cloth" or "shell"; by default a closed surface is a shell
  std::string pin{};                  ///< OBJ: "top", "corners", "none", or vertices such as "1,21"
  std::optional<double> mass{};       ///< OBJ: of the whole. Tables: of each node that has none
  std::optional<double> stiffness{};  ///< OBJ: of each edge. Tables: of each member that has none
  std::vector<std::string>
      parts{};         ///< JBeam: parts in place of their slots' defaults; with the main part, the only ones
  std::string base{};  ///< URDF: "fixed" to the world, by default, or "free" on a ground
  std::map<std::string, std::string> pose{};  ///< URDF: joints' values, each a number or a quantity such as "30 deg"
  bool hold = false;                          ///< URDF: each joint follows a parameter of its own name
  std::vector<double> velocity{};             ///< with which all that is not fixed starts: a number for each axis
};

struct Imported {
  /// A part of a JBeam vehicle.
  struct Part {
    std::string name, slot;  ///< the slot is empty if no part holds it
    int depth = 0;           ///< how many slots lead to it
  };

  std::string json;  ///< a scene that needs no other file
  std::int64_t nodes = 0, links = 0;
  std::vector<Diagnostic> left_out;            ///< what the files have and the scene does not
  std::vector<Diagnostic> assumed;             ///< what the scene needs and the files do not say
  std::vector<Diagnostic> warnings{};          ///< what looks like a fault in the files
  std::vector<Part> parts{};                   ///< each followed by those that it holds
  std::vector<std::filesystem::path> files{};  ///< that were read
};

/// Makes a scene of one OBJ mesh or URDF robot, of JBeam files with perhaps a .pc file, or of tables of nodes and
/// members. A folder stands for the .jbeam files in it. Throws `InputError`.
Imported import_model(const std::vector<std::filesystem::path>& files, const ImportOptions& options = {});

/// Whether these files are meant for `import_model`, as a plain table of numbers is not. They may still have faults.
bool is_model(const std::vector<std::filesystem::path>& files);

}  // namespace hooke
