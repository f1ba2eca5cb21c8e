#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hooke {

/// What the first rows of a delimited file show of its form.
struct SheetLayout {
  char separator = ',';  ///< ' ' for any run of blanks
  std::vector<std::string> headers{};
  int header_line = 0;
  int data_line = 0;  ///< no line before this one is data
};

/// Throws `InputError` where the form is ambiguous.
SheetLayout find_sheet_layout(std::string_view text, const std::string& file,
                              const std::vector<std::string>& expected_headers);

/// A header without quotes and stray spaces.
std::string tidy_header(std::string_view header);
/// A tidy header without its unit label, such as "(s)" or "[m]".
std::string_view without_label(std::string_view header);

}  // namespace hooke
