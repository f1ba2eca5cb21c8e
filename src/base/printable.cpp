#include "base/printable.hpp"

#include <array>

namespace hooke {

std::size_t utf8_length(std::string_view bytes) {
  constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
  if (bytes.empty()) return 0;
  const char32_t lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0x80) return 1;
  const unsigned followers = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  if (lead < 0xC0 || lead > 0xF4 || followers >= bytes.size()) return 0;
  char32_t code = lead & 0x3FU >> followers;
  for (const char letter : bytes.substr(1, followers)) {
    const char32_t follower = static_cast<unsigned char>(letter);
    if ((follower & 0xC0U) != 0x80) return 0;
    code = code << 6U | (follower & 0x3FU);
  }
  return code < least[followers] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0 : followers + 1;
}

std::string printable(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const auto first = static_cast<unsigned char>(bytes[0]);
    const bool is_control = first < ' ' && first != '\t' && first != '\n' && first != '\r';
    const std::size_t length = is_control ? 0 : utf8_length(bytes);
    text += length > 0 ? bytes.substr(0, length) : "\uFFFD";
    bytes.remove_prefix(length > 0 ? length : 1);
  }
  return text;
}

}  // namespace hooke
