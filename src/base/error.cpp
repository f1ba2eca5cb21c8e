#include "hooke/error.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/printable.hpp"

namespace hooke {
namespace {

std::string lines_of(const std::vector<Diagnostic>& problems) {
  std::string lines;
  for (const Diagnostic& problem : problems) lines += (lines.empty() ? "" : "\n") + problem.text();
  return lines;
}

}  // namespace

std::string Diagnostic::text() const {
  std::string where = file;
  if (line > 0) where += fmt::format(":{}", line);
  if (!where.empty()) where += ": ";
  if (!part.empty()) where += fmt::format("part '{}'{}", part, field.empty() ? ": " : ", ");
  if (!field.empty()) where += fmt::format("field '{}': ", field);
  return printable(where + message);
}

InputError::InputError(std::vector<Diagnostic> problems)
    : std::runtime_error(lines_of(problems)), problems_(std::move(problems)) {}

InputError::InputError(Diagnostic problem) : InputError(std::vector{std::move(problem)}) {}

SolverError::SolverError(double time, std::string part, const std::string& message)
    : std::runtime_error(printable(
          fmt::format("at t = {:.9g} s{}: {}", time, part.empty() ? "" : fmt::format(", part '{}'", part), message))),
      time_(time),
      part_(std::move(part)) {}

}  // namespace hooke
