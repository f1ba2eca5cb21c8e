#pragma once

#include <string>
#include <string_view>

namespace hooke {

/// Appends the shortest text that reads back as `value`. Zero has no sign.
void append_number(std::string& line, double value);

/// Appends `text` as one printable cell, quoted where needed. An apostrophe goes before what a spreadsheet would run as
/// a formula.
void append_cell(std::string& line, std::string_view text);

}  // namespace hooke
