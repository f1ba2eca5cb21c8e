#include "io/csv.hpp"

#include <fmt/compile.h>

#include <array>

#include "base/printable.hpp"

namespace hooke {

void append_number(std::string& line, double value) {
  std::array<char, 32> digits{};
  const char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), value == 0 ? 0.0 : value);
  line.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void append_cell(std::string& line, std::string_view text) {
  const bool quoted =
      text.find_first_of(",;\"\t\r\n") != std::string_view::npos || text.starts_with(' ') || text.ends_with(' ');
  const auto among = [](char letter, std::string_view set) { return set.find(letter) != std::string_view::npos; };
  if (quoted) line += '"';
  bool may_start_cell = true;
  for (const char letter : printable(text)) {
    if (may_start_cell && among(letter, "=+-@")) line += '\'';
    if (letter == '"') line += '"';
    line += letter;
    // A spreadsheet set to another separator splits there, whatever our quotes say.
    may_start_cell = among(letter, ";\t\r\n") || (may_start_cell && among(letter, " \""));
  }
  if (quoted) line += '"';
}

}  // namespace hooke
