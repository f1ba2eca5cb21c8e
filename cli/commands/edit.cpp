#include <algorithm>
#include <filesystem>

#include "command.hpp"
#include "hooke/pages.hpp"
#include "hooke/results.hpp"
#include "hooke/scene_files.hpp"
#include "signals.hpp"
#include "system.hpp"
#include "terminal.hpp"

namespace hooke::cli {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() {
  if (user_cache().empty()) bad_usage("there is no home folder to keep the page in. Give --out FILE.html.");
  fs::path folder = user_cache() / "hooke";
  std::error_code ignored;  // writing the page reports it
  fs::create_directories(folder, ignored);
  return folder;
}

bool open_in_browser(const fs::path& page) {
  const std::string browser = setting("BROWSER");
  return (!browser.empty() && launch(browser, page)) || launch_on_desktop(page);
}

/// The scene's own, and those that it names.
std::vector<fs::path> files_of(const fs::path& scene) {
  std::vector<fs::path> files = {scene};
  for (std::string name : named_files(Scene::load(scene))) {
    std::replace(name.begin(), name.end(), '\\', '/');
    files.push_back(scene.parent_path() / name);
  }
  return files;
}

Exit edit(const Arguments& arguments) {
  const std::optional<std::string> scene = arguments.text("SCENE"), out = arguments.text("--out");
  const std::string page = scene ? editor_page(*scene) : filled_page("editor", "null");
  if (out) {
    Destinations destinations({*out}, scene ? files_of(*scene) : std::vector<fs::path>{});
    defer_interrupts();
    destinations.save(*out, page);
    return Exit::done;
  }
  // Firefox keeps a separate storage for each file, so one file gives one list of recent work.
  const fs::path file = fs::absolute(cache_folder() / "editor.html");
  defer_interrupts();
  write_file(file, page);
  say((open_in_browser(file) ? "Opening " : "No browser was found to start. Open ") + file.string());
  return Exit::done;
}

}  // namespace

Command edit_command() {
  return {"edit",
          "Open the editor in the browser",
          {{"SCENE", "", "A scene to start with; its tables and meshes go with it"},
           {"--out", "FILE", "Write the page here, and do not open it"}},
          "  hooke edit\n  hooke edit scene.json\n  hooke edit scene.json --out machine.html",
          edit};
}

}  // namespace hooke::cli
