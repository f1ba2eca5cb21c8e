#include "resources.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <sstream>
#include <stdexcept>

#include "hooke/files.hpp"

namespace hooke::fmu {
namespace {

/// Hosts write file:/path, file:///path and file://localhost/path; and on Windows file:///C:/path and
/// file://server/path.
std::filesystem::path folder_at(std::string_view location) {
  for (const std::string_view prefix : {"file:", "//localhost"})
    if (location.starts_with(prefix)) location.remove_prefix(prefix.size());
  if (location.starts_with("///")) location.remove_prefix(2);
  std::string path;
  for (std::size_t at = 0; at < location.size(); ++at) {
    unsigned code = 0;
    const char* digits = location.data() + at + 1;
    const bool is_escape = location[at] == '%' && at + 2 < location.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(code) : location[at];
    if (is_escape) at += 2;
  }
#ifdef _WIN32
  if (const std::size_t drive = path.find_first_not_of('/'); path.find(':') == drive + 1) path.erase(0, drive);
#endif
  return path;
}

}  // namespace

Resources::Resources(std::string_view location, std::string_view wanted_guid) {
  const std::filesystem::path folder = folder_at(location);
  std::istringstream manifest(read_text(folder / "parameters.txt"));
  manifest >> guid;
  if (guid != wanted_guid)
    throw std::runtime_error("the GUID is another unit's. Unpack the unit again, and read its description.");
  for (std::string name, start, role; manifest >> name >> start >> role;) {
    using enum Parameter::Role;
    parameters.push_back({name, 0, role == "input" ? input : role == "tunable" ? tunable : fixed});
    fast_float::from_chars(start.data(), start.data() + start.size(), parameters.back().start);
  }
  scene = Scene::parse(read_text(folder / "scene.json"), "scene.json", folder);
}

Scene Resources::scene_with(const std::vector<double>& values) const {
  Scene changed = scene;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (values[i] != parameters[i].start) changed.set(parameters[i].name, values[i]);
  return changed;
}

}  // namespace hooke::fmu
