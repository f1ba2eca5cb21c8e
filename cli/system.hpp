#pragma once

// What the program asks of the operating system. The build takes system_posix.cpp or system_windows.cpp.

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hooke::cli {

/// Has the standard streams pass bytes as they are and show them as UTF-8, and has a closed pipe or a file size limit
/// fail the write that meets it.
void prepare_streams();

/// Has Ctrl-C, or a request to end, call `handler`: as a signal's handler, or on another thread.
void on_interrupt(void (*handler)());

bool is_terminal(std::FILE* stream);

/// A path that leads to standard input, if that is a file.
std::filesystem::path standard_input_path();

/// The files that an argument stands for, in order: itself, unless it has wildcards that the shell leaves to programs.
std::vector<std::filesystem::path> files_matching(const std::string& argument);

/// An environment variable; empty if it is not set.
std::string setting(const char* name);

/// Where programs keep what they can make again. Empty if the user has no such folder.
std::filesystem::path user_cache();

/// Starts a program on a file and does not wait for it.
bool launch(const std::string& program, const std::filesystem::path& file);
/// The same, with the desktop's program for such a file.
bool launch_on_desktop(const std::filesystem::path& file);

/// The usual name of Python 3.
extern const char* const python_command;

/// Another program, which does not outlive this.
class Child {
 public:
  static constexpr int not_found = 127;  ///< the exit status of one that could not be started

  /// The first word is sought on the PATH. Throws `OutputError` if there is no room to keep its standard `input`.
  Child(std::vector<std::string> words, const std::string& input);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// What comes on its standard output within that time, which may be nothing; none once that is closed.
  std::optional<std::string> read(std::chrono::milliseconds patience);
  /// Ends it, and returns its exit status if it had ended by itself; otherwise 0.
  int end();

 private:
  struct Process;
  std::unique_ptr<Process> process_;
};

}  // namespace hooke::cli
