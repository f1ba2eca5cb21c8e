#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "hooke/error.hpp"
#include "system.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): only some systems declare it

namespace hooke::cli {
namespace {

namespace fs = std::filesystem;

/// `arrange` adds to the actions on its descriptors. Returns the process, or 0.
template <class Arrange>
pid_t spawn(std::vector<std::string> words, Arrange arrange) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  arrange(&actions);
  pid_t child = 0;
  const bool has_started = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  return has_started ? child : 0;
}

}  // namespace

void prepare_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void on_interrupt(void (*handler)()) {
  static void (*kept)() = nullptr;
  kept = handler;
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { kept(); };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

fs::path standard_input_path() { return "/dev/stdin"; }

std::vector<fs::path> files_matching(const std::string& argument) { return {argument}; }

std::string setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets the environment
  return value != nullptr ? value : "";
}

fs::path user_cache() {
  const fs::path cache = setting("XDG_CACHE_HOME"), home = setting("HOME");
  return !cache.empty() || home.empty() ? cache : home / ".cache";
}

bool launch(const std::string& program, const fs::path& file) {
  return spawn({program, file}, [](posix_spawn_file_actions_t* actions) {
           for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
             posix_spawn_file_actions_addopen(actions, stream, "/dev/null", O_RDWR, 0);
         }) != 0;
}

bool launch_on_desktop(const fs::path& file) {
#ifdef __APPLE__
  return launch("open", file);
#else
  return !(setting("DISPLAY") + setting("WAYLAND_DISPLAY")).empty() && launch("xdg-open", file);
#endif
}

const char* const python_command = "python3";

struct Child::Process {
  pid_t id = 0;
  int output = -1, status = not_found;
};

Child::Child(std::vector<std::string> words, const std::string& input) : process_(std::make_unique<Process>()) {
  const auto close_file = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close_file)> file(std::tmpfile(), close_file);
  std::array<int, 2> ends{};
  if (!file || std::fwrite(input.data(), 1, input.size(), file.get()) != input.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0 || pipe(ends.data()) != 0)
    throw OutputError("cannot write a temporary file. Make room in /tmp.");
  process_->id = spawn(std::move(words), [&](posix_spawn_file_actions_t* actions) {
    posix_spawn_file_actions_adddup2(actions, fileno(file.get()), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(actions, ends[1], STDOUT_FILENO);
    for (const int end : ends) posix_spawn_file_actions_addclose(actions, end);
  });
  close(ends[1]);
  process_->output = ends[0];
}

Child::~Child() {
  end();
  close(process_->output);
}

std::optional<std::string> Child::read(std::chrono::milliseconds patience) {
  pollfd ready = {process_->output, POLLIN, 0};
  if (poll(&ready, 1, static_cast<int>(patience.count())) <= 0) return "";
  std::array<char, 1 << 14> block{};
  const ssize_t count = ::read(process_->output, block.data(), block.size());
  return count > 0 ? std::optional(std::string(block.data(), count)) : std::nullopt;
}

int Child::end() {
  if (process_->id > 0) {
    int status = 0;
    kill(process_->id, SIGKILL);
    waitpid(std::exchange(process_->id, 0), &status, 0);
    process_->status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  }
  return process_->status;
}

}  // namespace hooke::cli
