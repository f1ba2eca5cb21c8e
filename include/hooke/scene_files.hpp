#pragma once

#include <map>
#include <string>
#include <vector>

#include "hooke/error.hpp"
#include "hooke/scene.hpp"

// For taking a scene elsewhere with its tables and meshes.

namespace hooke {

/// The files that a scene names, each once and as it is written. No file is read.
std::vector<std::string> named_files(const Scene& scene);

/// The scene with these of its files under new names. Its messages keep their lines.
Scene with_files_renamed(const Scene& scene, const std::map<std::string, std::string>& new_names);

/// The scene with another file for a table that has one. Throws `InputError`.
Scene with_table_file(const Scene& scene, const std::string& table, const std::filesystem::path& file);

struct UpgradedText {
  std::string text{};
  std::vector<Diagnostic> warnings{};  ///< where a file names a unit that the scene does not convert
};

/// A scene's text in the present format, with the meaning, comments and lines that it had. The arguments are as for
/// `Scene::parse`; the headers of the scene's files are read if they are there. Throws `InputError` for bad JSON.
UpgradedText upgraded_text(std::string_view json, const std::string& name = "scene",
                           const std::filesystem::path& folder = ".");

}  // namespace hooke
