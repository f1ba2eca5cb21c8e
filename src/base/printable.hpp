#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hooke {

/// The length of the UTF-8 character with which `bytes` starts, or zero if that is none.
std::size_t utf8_length(std::string_view bytes);

/// With U+FFFD for each byte that is not UTF-8, as in a file's name, and each control code but a tab or a line's end.
std::string printable(std::string_view bytes);

}  // namespace hooke
