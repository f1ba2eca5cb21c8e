// python/hooke/_scheduler.py is the other side, and describes what passes between the two.

#include "cluster.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <utility>

#include "hooke/version.hpp"
#include "system.hpp"

namespace hooke::cli {
namespace {

// The working folder is left out of the path, or a file there could pass for a module. The rows take over
// standard output, and two zeros make a pair of whatever Python has printed there as it started.
constexpr const char* bootstrap = R"(import sys
sys.path[:] = filter(None, sys.path)
import os, signal
os.dup2(1, 3, inheritable=False)
os.dup2(2, 1)
os.write(3, bytes(2))
signal.signal(signal.SIGINT, signal.SIG_DFL)
try:
    from hooke._scheduler import main
except ImportError:
    os._exit(127)
main()
)";

std::string python_program() {
  const std::string given = setting("HOOKE_PYTHON");
  return given.empty() ? python_command : given;
}

/// Fields of text, each ended by a zero byte, that are in pairs of a name and a value.
std::string request(const Arguments& arguments, const Scene& scene, const SweepOptions& options) {
  std::string fields;
  const auto add = [&](const char* name, const auto& value) {
    fields += fmt::format("{0}{2}{1}{2}", name, value, '\0');
  };
  const auto add_each = [&](const char* name, const std::vector<std::string>& values) {
    for (const std::string& value : values) add(name, value);
  };
  const auto add_given = [&](const char* name, const auto& value) {
    if (value) add(name, *value);
  };
  add("version", version());
  add("scheduler", *arguments.text("--scheduler"));
  const std::string file = *arguments.text("SCENE");
  std::error_code ignored;
  // A file is read again, so that a failed run's message has the same line. A pipe cannot be.
  if (file != "-" && !file.starts_with("/dev/") && std::filesystem::is_regular_file(file, ignored)) {
    add_each("set", arguments.all("--set"));
  } else {
    add("text", scene.json());
  }
  add("file", file == "-" ? "<stdin>" : file);
  add_each("vary", options.vary);
  add_each("random", options.random);
  add_each("measure", options.measures);
  add_each("record", options.run.record);
  add("runs", options.runs);
  add("seed", options.seed);
  add_given("until", options.run.until);
  add_given("sample", options.run.sample);
  add_given("tolerance", options.run.tolerance);
  add_given("step", options.run.step);
  add_given("method", options.run.method);
  add_given("start", options.run.start);
  return fields;
}

/// The Python process. The scheduler drops the tasks of a client that has gone.
class Client : public Child {
 public:
  explicit Client(const std::string& input) : Child({python_program(), "-c", bootstrap}, input) {}

  /// Its next field; none if it has ended, or `keep_going` said to stop waiting.
  std::optional<std::string> field(const std::function<bool()>& keep_going) {
    std::size_t stop = 0;
    while ((stop = waiting_.find('\0', start_)) == std::string::npos) {
      waiting_.erase(0, std::exchange(start_, 0));
      const std::optional<std::string> more = keep_going() ? read(std::chrono::milliseconds(100)) : std::nullopt;
      if (!more) return std::nullopt;
      waiting_ += *more;
    }
    const std::size_t first = std::exchange(start_, stop + 1);
    return waiting_.substr(first, stop - first);
  }

 private:
  std::string waiting_;
  std::size_t start_ = 0;
};

}  // namespace

bool run_on_cluster(const Arguments& arguments, const Scene& scene, const SweepOptions& options, const Sweep& sweep,
                    const std::function<void(const SweepRow&)>& take, const std::function<bool(double)>& progress) {
  Client client(request(arguments, scene, options));
  std::map<std::int64_t, SweepRow> early;
  std::int64_t taken = 0;
  const auto keep_going = [&] {
    return progress(static_cast<double>(taken + std::ssize(early)) / static_cast<double>(sweep.size()));
  };
  SweepRow row;
  std::string failure;
  while (taken < sweep.size() && failure.empty()) {
    const std::optional<std::string> name = client.field(keep_going);
    const std::optional<std::string> value = name ? client.field(keep_going) : std::nullopt;
    if (!value) break;
    if (name == "error") failure = *value;
    if (name == "place") row.warnings.push_back({*value, 0, "", "", ""});
    if (name == "warning" && !row.warnings.empty()) row.warnings.back().message = *value;
    if (name == "failure") row.failure = *value;
    if (name == "stopped") row.stopped = value == "1";
    if (name == "number")
      (row.parameters.size() < sweep.parameters().size() ? row.parameters : row.measures)
          .push_back(std::strtod(value->c_str(), nullptr));
    if (name != "run") continue;
    const std::int64_t run = row.run = std::stoll(*value);
    early[run] = std::exchange(row, {});
    for (; early.contains(taken); ++taken) take(early.extract(taken).mapped());
  }
  if (taken == sweep.size()) return true;
  for (const auto& [run, ended] : early) take(ended);
  if (!keep_going()) return false;
  if (client.end() == Child::not_found)
    failure = fmt::format(
        "it needs Hooke's Python package with Dask, which '{}' does not have. Install hooke[dask] with pip, or set "
        "HOOKE_PYTHON to a Python that has it.",
        python_program());
  throw InputError(
      Diagnostic{"--scheduler", 0, "", "", failure.empty() ? "Python ended before the last run." : failure});
}

}  // namespace hooke::cli
