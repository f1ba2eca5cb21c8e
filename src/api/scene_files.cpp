#include "hooke/scene_files.hpp"

#include <set>

#include "scene/document.hpp"
#include "scene/json/json_edit.hpp"
#include "scene/named_files.hpp"

namespace hooke {
std::vector<std::string> named_files(const Scene& scene) {
  std::set<std::string> names;
  for_each_file(scene.document()->root, [&](const std::string& name) { names.insert(name); });
  return {names.begin(), names.end()};
}

Scene with_files_renamed(const Scene& scene, const std::map<std::string, std::string>& new_names) {
  auto changed = std::make_shared<Document>(*scene.document());
  for_each_file(changed->root, [&](std::string& name) {
    if (const auto found = new_names.find(name); found != new_names.end()) name = found->second;
  });
  return Scene(std::move(changed));
}

Scene with_table_file(const Scene& scene, const std::string& table, const std::filesystem::path& file) {
  auto changed = std::make_shared<Document>(*scene.document());
  Value* tables = changed->root.find("tables");
  Value* entry = tables != nullptr ? tables->find(table) : nullptr;
  Value* name = entry != nullptr ? entry->find("file") : nullptr;
  if (name == nullptr)
    throw InputError(
        Diagnostic{changed->file, entry != nullptr ? entry->line : 0, "", "tables." + table,
                   R"(it is read from no file. Give it a "file", and the columns and units that all share.)"});
  name->text = std::filesystem::absolute(file).string();
  return Scene(std::move(changed));
}

UpgradedText upgraded_text(std::string_view json, const std::string& name, const std::filesystem::path& folder) {
  const std::shared_ptr<const Document> document = Scene::parse(json, name, folder).document();
  if (!document->format_1) return {std::string(json)};
  return {edited_json(*document->format_1, document->root, name), document->warnings};
}

}  // namespace hooke
