#include <cstdio>
#include <exception>
#include <new>

#include "command.hpp"
#include "hooke/error.hpp"
#include "hooke/results.hpp"
#include "hooke/statics.hpp"
#include "signals.hpp"
#include "system.hpp"
#include "terminal.hpp"

namespace hooke::cli {
namespace {

Exit fail(Exit status, const std::string& message) {
  say("hooke: " + message);
  return status;
}

/// `optimize`, `--minimize` and `--maximize` are taken too.
std::vector<std::string> spelled_with_s(std::vector<std::string> words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string& word = words[i];
    const bool is_command = word == "optimize" && (i == 0 || (i == 1 && words[0] == "help"));
    if (is_command || word.starts_with("--minimize") || word.starts_with("--maximize")) word[word.find('z')] = 's';
  }
  return words;
}

Exit perform(const std::vector<std::string>& words) {
  try {
    return dispatch({run_command(), check_command(), edit_command(), statics_command(), modes_command(),
                     response_command(), spectrum_command(), sweep_command(), optimise_command(), fit_command(),
                     import_command(), export_command(), examples_command(), parts_command(), schema_command()},
                    spelled_with_s(words));
  } catch (const InputError& error) {
    for (const Diagnostic& problem : error.problems()) say((problem.file.empty() ? "hooke: " : "") + problem.text());
    return Exit::bad_input;
  } catch (const SolverError& error) {
    return fail(Exit::cannot_go_on, error.what());
  } catch (const Interrupted&) {
    return Exit::interrupted;
  } catch (const ClosedPipe&) {
    // Ctrl-C reaches the reader too, and may end it first.
    return interrupted() ? Exit::interrupted : Exit::cannot_write;
  } catch (const OutputError& error) {
    return fail(Exit::cannot_write, error.what());
  } catch (const std::bad_alloc&) {
    std::fputs("hooke: out of memory. Make the scene smaller, or try --method verlet, which needs the least.\n",
               stderr);
    return Exit::cannot_go_on;
  } catch (const std::exception& error) {
    return fail(Exit::cannot_go_on, std::string("unexpected failure: ") + error.what());
  }
}

}  // namespace
}  // namespace hooke::cli

int main(int count, char** words) {
  hooke::cli::prepare_streams();
  hooke::cli::handle_signals();
  return static_cast<int>(hooke::cli::perform({words + 1, words + count}));
}
