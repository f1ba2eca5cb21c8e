// The only file that includes CLI11, which is slow to compile.

#include <CLI/CLI.hpp>
#include <algorithm>

#include "command.hpp"
#include "hooke/error.hpp"
#include "hooke/reference.hpp"
#include "hooke/results.hpp"
#include "hooke/version.hpp"

namespace hooke::cli {
namespace {

constexpr const char* closing_help = R"(Examples:
  hooke examples
  hooke examples bouncing-elastic > scene.json
  hooke run scene.json --out motion.csv
  hooke run --help

Exit status: 0 done, 1 a file could not be written, 2 bad usage or input,
3 the solver could not go on, 130 interrupted.)";

/// Only the command that `is_chosen` gets its options: declaring all would take a third of a small run's time.
void declare(CLI::App& program, const Command& command, bool is_chosen) {
  CLI::App* parser = program.add_subcommand(command.name, command.summary);
  parser->group("Commands")->footer("Examples:\n" + command.examples)->allow_extras();
  if (!is_chosen) return;
  for (const Option& option : command.options) {
    if (option.name.starts_with('-') && option.value.empty()) {
      parser->add_flag(option.name)->description(option.help)->disable_flag_override();
      continue;
    }
    CLI::Option* added = parser->add_option(option.name)->description(option.help)->type_name(option.value);
    added->required(option.count == Option::Count::required);
    // `collect` refuses what is repeated and should not be, in plainer words than CLI11's.
    if (option.name.starts_with('-'))
      added->take_all();
    else if (option.count == Option::Count::repeatable)
      added->expected(-1)->take_all();
  }
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const Named& thing : things) names.push_back(thing.name);
  return names;
}

Arguments collect(const CLI::App& parser, const Command& command, const std::string& advice) {
  for (const std::string& extra : parser.remaining()) {
    if (extra == "--") continue;
    if (!extra.starts_with('-')) bad_usage("There is one argument too many: '" + extra + "'." + advice);
    const std::string name = extra.substr(0, extra.find('='));
    bad_usage("There is no option '" + name + "'." + suggestion(name, names_of(command.options)) + advice);
  }
  Arguments arguments;
  for (const Option& option : command.options) {
    const std::vector<std::string>& values = parser.get_option(option.name)->results();
    if (values.empty()) continue;
    if (values.size() > 1 && option.count != Option::Count::repeatable)
      bad_usage(option.name + " is given more than once." + advice);
    if (values.back().empty()) bad_usage(option.name + " is empty." + advice);
    arguments.given[option.name] = values;
  }
  return arguments;
}

/// Double quotes serve the shells of Windows too.
std::string as_shell_word(const std::string& word) {
  if (word.find_first_of(" \t\n'\"\\$`!*?()[]{}<>|&;#~") == std::string::npos) return word;
  if (word.find_first_of("\n\"$`!") == std::string::npos && (word + '\\').find(R"(\\)") == std::string::npos)
    return '"' + word + '"';
  std::string text = "'";
  for (const char letter : word) letter == '\'' ? text += R"('\'')" : text += letter;
  return text + '\'';
}

std::string command_line(const std::vector<std::string>& words) {
  std::string line = "hooke";
  for (const std::string& word : words) line += ' ' + as_shell_word(word);
  return line;
}

}  // namespace

void bad_usage(const std::string& message) {
  Diagnostic problem;
  problem.message = message;
  throw InputError(problem);
}

Exit dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  CLI::App program("Hooke simulates masses, springs and the machines made of them.", "hooke");
  program.allow_windows_style_options(false);  // or a path that starts with / would be an option there
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.add_flag("--version")->description("Print the version and exit");
  program.footer(closing_help)->require_subcommand(0, 1);
  for (const Command& command : commands) declare(program, command, !words.empty() && words.front() == command.name);

  if (words.empty()) bad_usage("A command is missing.\n\n" + program.help());
  const std::string& first = words.front();
  if (first == "--version") {
    write_file("-", "hooke " + std::string(version()) + "\n");
    return Exit::done;
  }
  if (first == "--help" || first == "-h" || first == "help") {
    if (words.size() > 1) return dispatch(commands, {words[1], "--help"});
    write_file("-", program.help());
    return Exit::done;
  }
  const auto command =
      std::find_if(commands.begin(), commands.end(), [&](const Command& known) { return known.name == first; });
  if (command == commands.end()) {
    const std::string hint =
        first.ends_with(".json") ? " Did you mean `hooke run " + first + "`?" : suggestion(first, names_of(commands));
    bad_usage("There is no command '" + first + "'." + hint + " See `hooke --help`.");
  }

  const std::string advice = " See `hooke " + first + " --help`.";
  try {
    program.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    write_file("-", program.help());
    return Exit::done;
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string problem = error.what();
    bad_usage((problem.ends_with("missing") ? words.back() + " needs a value" : problem) + "." + advice);
  } catch (const CLI::ParseError& error) {
    bad_usage(error.what() + ("." + advice));
  }
  Arguments arguments = collect(*program.get_subcommand(first), *command, advice);
  arguments.command_line = command_line(words);
  return command->perform(arguments);
}

}  // namespace hooke::cli
