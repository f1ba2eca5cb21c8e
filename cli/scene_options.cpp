#include "scene_options.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstdio>

#include "hooke/error.hpp"
#include "hooke/sweep.hpp"
#include "system.hpp"

namespace hooke::cli {
namespace {

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

std::string standard_input() {
  constexpr std::size_t most_mebibytes = 512;
  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stdin)) {
    text.append(block.data(), count);
    if (text.size() > most_mebibytes << 20)
      bad_usage("Standard input holds over " + std::to_string(most_mebibytes) + " MiB, too much for a scene.");
  }
  if (std::ferror(stdin) != 0) bad_usage("Standard input cannot be read.");
  return text;
}

}  // namespace

std::vector<Option> scene_options(const std::vector<Option>& others) {
  std::vector<Option> options = {
      {"SCENE", "", "A scene file, or - for standard input", Option::Count::required},
      {"--set", "NAME=VALUE", "Give a parameter another value, or a table another file; repeatable",
       Option::Count::repeatable},
      {"--record", "A,B", "The outputs or expressions to record, in place of the scene's", Option::Count::repeatable},
  };
  options.insert(options.end(), others.begin(), others.end());
  return options;
}

Scene read_scene(const Arguments& arguments) {
  const std::string file = *arguments.text("SCENE");
  Scene scene = file == "-" ? Scene::parse(standard_input(), "<stdin>") : Scene::load(file);
  for (const std::string& setting : arguments.all("--set")) {
    const std::size_t equals = setting.find('=');
    const std::string name = trimmed(setting.substr(0, equals));
    const std::string value = equals == std::string::npos ? "" : trimmed(setting.substr(equals + 1));
    if (name.empty() || value.empty()) bad_usage("--set " + setting + ": write NAME=VALUE, as in --set k=40.");
    scene.set(name, value);
  }
  return scene;
}

std::filesystem::path scene_location(const Arguments& arguments) {
  const std::string file = *arguments.text("SCENE");
  return file == "-" ? standard_input_path() : std::filesystem::path(file);
}

std::vector<std::filesystem::path> scene_inputs(const Scene& scene, const Arguments& arguments,
                                                const RunOptions& options) {
  std::vector<std::filesystem::path> inputs = Simulation(scene, options).input_files();
  inputs.push_back(scene_location(arguments));
  return inputs;
}

std::vector<std::string> names_in(const Arguments& arguments, const std::string& option, std::string_view sample) {
  std::vector<std::string> names;
  for (const std::string& list : arguments.all(option)) {
    for (const std::string& name : pieces_of(list, ',')) {
      if (name.empty()) bad_usage(fmt::format("{} {}: a name is missing. Write, say, {}.", option, list, sample));
      names.push_back(name);
    }
  }
  return names;
}

std::vector<std::string> recorded_outputs(const Arguments& arguments) {
  return names_in(arguments, "--record", "m.x,m.vx");
}

std::optional<double> quantity_option(const Arguments& arguments, const std::string& name, std::string_view unit) {
  const std::optional<std::string> text = arguments.text(name);
  if (!text) return std::nullopt;
  try {
    return quantity(*text, unit);
  } catch (const InputError& error) {
    bad_usage(name + " " + *text + ": " + error.problems().front().message);
  }
}

std::vector<double> values_option(const Arguments& arguments, const std::string& name, std::string_view unit) {
  std::string list;
  for (const std::string& more : arguments.all(name)) list += "," + more;
  if (list.empty()) return {};
  try {
    return value_list(list.substr(1), unit);
  } catch (const InputError& error) {
    bad_usage(name + " " + list.substr(1) + ": " + error.problems().front().message);
  }
}

std::vector<std::filesystem::path> input_files(const Arguments& arguments, std::string_view first) {
  std::vector<std::filesystem::path> files = files_matching(*arguments.text(first));
  for (const std::string& argument : arguments.all("MORE"))
    for (const std::filesystem::path& file : files_matching(argument)) files.push_back(file);
  return files;
}

std::optional<std::int64_t> count_option(const Arguments& arguments, const std::string& name, std::int64_t most) {
  const std::optional<double> count = quantity_option(arguments, name, "1");
  if (!count) return std::nullopt;
  if (!(*count >= 1 && *count <= static_cast<double>(most)) || *count != std::floor(*count))
    bad_usage(fmt::format("{} {}: give a whole number from 1 to {}.", name, *count, most));
  return static_cast<std::int64_t>(*count);
}

std::vector<Option> with_solver_options(std::vector<Option> options) {
  options.insert(options.end(), {{"--method", "NAME", "As for `hooke run`"},
                                 {"--tolerance", "E", "Likewise"},
                                 {"--step", "H", "Likewise"},
                                 {"--start", "POSE", "Likewise"}});
  return options;
}

RunOptions run_options(const Arguments& arguments) {
  RunOptions options;
  options.until = quantity_option(arguments, "--until", "s");
  options.sample = quantity_option(arguments, "--sample", "s");
  options.step = quantity_option(arguments, "--step", "s");
  options.tolerance = quantity_option(arguments, "--tolerance", "1");
  options.method = arguments.text("--method");
  options.start = arguments.text("--start");
  options.record = recorded_outputs(arguments);
  options.peaks = arguments.has("--peaks");
  if (const auto threads = count_option(arguments, "--threads", 1024)) options.threads = static_cast<int>(*threads);
  return options;
}

}  // namespace hooke::cli
