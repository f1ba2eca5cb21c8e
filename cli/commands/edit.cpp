#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "command.hpp"
#include "hooke/pages.hpp"
#include "hooke/results.hpp"
#include "hooke/scene_files.hpp"
#include "signals.hpp"
#include "terminal.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): only some systems declare it

namespace hooke::cli {
namespace {

namespace fs = std::filesystem;

std::string setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread
  return value != nullptr ? value : "";
}

fs::path cache_folder() {
  const std::string cache = setting("XDG_CACHE_HOME"), home = setting("HOME");
  if (cache.empty() && home.empty()) bad_usage("there is no home folder to keep the page in. Give --out FILE.html.");
  fs::path folder = (cache.empty() ? fs::path(home) / ".cache" : fs::path(cache)) / "hooke";
  std::error_code ignored;  // writing the page reports it
  fs::create_directories(folder, ignored);
  return folder;
}

/// Starts a program on a file and does not wait for it.
bool launch(std::string program, std::string file) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  const std::array<char*, 3> words = {program.data(), file.data(), nullptr};
  pid_t child = 0;
  const bool has_started = posix_spawnp(&child, program.c_str(), &actions, nullptr, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  return has_started;
}

bool open_in_browser(const fs::path& page) {
  if (const std::string browser = setting("BROWSER"); !browser.empty() && launch(browser, page)) return true;
#ifdef __APPLE__
  return launch("open", page);
#else
  return !(setting("DISPLAY") + setting("WAYLAND_DISPLAY")).empty() && launch("xdg-open", page);
#endif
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
