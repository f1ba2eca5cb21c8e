#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace hooke {

/// One problem or warning, and where it is. Whatever is unknown is empty or zero.
struct Diagnostic {
  std::string file;
  int line = 0;
  std::string part;  ///< the part's id; its type if it has none
  std::string field;
  std::string message;  ///< what is wrong and what to do

  /// `FILE:LINE: part 'PART', field 'FIELD': MESSAGE`
  [[nodiscard]] std::string text() const;
};

/// Bad input. `what()` has one line per problem.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> problems);
  explicit InputError(Diagnostic problem);
  [[nodiscard]] const std::vector<Diagnostic>& problems() const { return problems_; }

 private:
  std::vector<Diagnostic> problems_;
};

/// A run that cannot go on. `what()` gives the time, the part responsible and a remedy.
class SolverError : public std::runtime_error {
 public:
  SolverError(double time, std::string part, const std::string& message);
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] const std::string& part() const { return part_; }

 private:
  double time_;
  std::string part_;
};

/// A file that could not be written.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hooke
