#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "scene/obj_file.hpp"
#include "scene/object_reader.hpp"
#include "scene/sheet.hpp"

namespace hooke {

/// The files that a scene names, each read once however often the scene is compiled.
class SceneFiles {
 public:
  /// A sheet takes more memory than the mesh made from it, so it is kept only if the scene `may_change`.
  SceneFiles(std::filesystem::path folder, bool may_change) : folder_(std::move(folder)), may_change_(may_change) {}

  /// The path in a field of `reader`, which gives up if there is no such file.
  std::filesystem::path find(ObjectReader& reader, std::string_view name);
  std::shared_ptr<const Sheet> sheet(ObjectReader& reader, std::string_view name,
                                     const std::vector<std::string>& headers);
  const ObjMesh& mesh(ObjectReader& reader, std::string_view name);
  [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }
  /// The same files, by what the scene calls them.
  [[nodiscard]] const std::map<std::string, std::filesystem::path>& names() const { return names_; }

 private:
  std::map<std::string, std::filesystem::path> names_;
  std::filesystem::path folder_;
  bool may_change_;
  std::vector<std::filesystem::path> paths_;
  std::map<std::filesystem::path, std::shared_ptr<const Sheet>> sheets_;
  std::map<std::filesystem::path, std::shared_ptr<const ObjMesh>> meshes_;
};

/// Reads the scene's `tables` into `tables`. Those from files are read only if they are not there yet.
void read_tables(ObjectReader& scene, SceneFiles& files, Tables& tables);

/// Checks the scene's `parameters`.
void check_parameters(ObjectReader& scene, const Tables& tables);

}  // namespace hooke
