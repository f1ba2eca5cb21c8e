#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hooke::cli {

enum class Exit : std::uint8_t { done = 0, cannot_write = 1, bad_input = 2, cannot_go_on = 3, interrupted = 130 };

struct Option {
  enum class Count : std::uint8_t { optional, required, repeatable };

  std::string name;   ///< "--until", or "SCENE" for an argument that goes by position
  std::string value;  ///< what its value is called in the help; empty for a flag
  std::string help;
  Count count = Count::optional;
};

/// What was given for each option.
struct Arguments {
  std::map<std::string, std::vector<std::string>, std::less<>> given;
  std::string command_line{};  ///< as a shell would take it

  [[nodiscard]] bool has(std::string_view name) const { return given.contains(name); }
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const {
    return has(name) ? given.find(name)->second : std::vector<std::string>{};
  }
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const {
    return has(name) ? std::optional(given.find(name)->second.back()) : std::nullopt;
  }
};

struct Command {
  std::string name, summary;
  std::vector<Option> options;
  std::string examples;  ///< lines for the help
  Exit (*perform)(const Arguments&) = nullptr;
};

Command run_command();
Command check_command();
Command statics_command();
Command modes_command();
Command response_command();
Command spectrum_command();
Command sweep_command();
Command optimise_command();
Command fit_command();
Command import_command();
Command export_command();
Command edit_command();
Command parts_command();
Command schema_command();
Command examples_command();

/// Performs the command that `words` ask for, or prints the help or the version. Throws `InputError` on bad usage.
Exit dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words);

/// Throws `InputError`.
[[noreturn]] void bad_usage(const std::string& message);

}  // namespace hooke::cli
