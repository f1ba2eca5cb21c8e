#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "scene/files/obj_file.hpp"
#include "scene/object_reader.hpp"
#include "scene/table_uses.hpp"

namespace hooke {

class DelimitedFile;
struct TablePoints;

/// Where a file is that a scene in `folder` names so.
std::filesystem::path path_in(const std::filesystem::path& folder, std::string written);

/// The files that a scene names, each read once however often the scene is compiled.
class SceneFiles {
 public:
  /// A delimited file takes more memory than the mesh made from it, so it is kept only if the scene `may_change`.
  SceneFiles(std::filesystem::path folder, bool may_change) : folder_(std::move(folder)), may_change_(may_change) {}

  /// The path in a field of `reader`, which gives up if there is no such file.
  std::filesystem::path find(ObjectReader& reader, std::string_view name);
  std::shared_ptr<const DelimitedFile> delimited(ObjectReader& reader, std::string_view name,
                                                 const std::vector<std::string>& headers);
  const ObjMesh& mesh(ObjectReader& reader, std::string_view name);
  [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }
  /// The same files, by what the scene calls them.
  [[nodiscard]] const std::map<std::string, std::filesystem::path>& names() const { return names_; }

  /// Keeps a sentence on the columns and units that were read, in place of any that the `subject` had.
  void note(const std::string& subject, std::string text) { notes_[subject] = std::move(text); }
  /// Each as "SUBJECT: TEXT".
  [[nodiscard]] std::vector<std::string> notes() const;

  /// What the header of a motor's file says, in kg. Zero is not known.
  struct Motor {
    double propellant = 0, loaded = 0;
  };
  std::map<std::string, Motor, std::less<>> motors;  ///< by the name of the table

 private:
  std::map<std::string, std::string> notes_;
  std::map<std::string, std::filesystem::path> names_;
  std::filesystem::path folder_;
  bool may_change_;
  std::vector<std::filesystem::path> paths_;
  std::map<std::filesystem::path, std::shared_ptr<const DelimitedFile>> delimited_;
  std::map<std::filesystem::path, std::shared_ptr<const ObjMesh>> meshes_;
};

/// Reads the scene's `tables` into `tables`. Those from files are read only if they are not there yet.
void read_tables(ObjectReader& scene, const Value& root, SceneFiles& files, Tables& tables,
                 const FieldsOfType& fields_of);
/// Reads one of them. Throws `InputError`, or `Abandoned` once the problem is noted.
TablePoints read_table_points(ReadingContext& context, const Value& entry, SceneFiles& files, const TableUse& use);

/// The members of one of the scene's maps whose names an expression can use.
std::vector<const Value*> named_entries(ObjectReader& scene, const std::string& key);

/// Checks the scene's `parameters`.
void check_parameters(ObjectReader& scene, const Tables& tables);

}  // namespace hooke
