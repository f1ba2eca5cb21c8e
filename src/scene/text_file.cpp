#include "scene/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <utility>

#include "base/limits.hpp"
#include "base/printable.hpp"
#include "hooke/error.hpp"

namespace hooke {
namespace {

enum class Encoding : std::uint8_t { bytes, little_endian, big_endian };

constexpr char32_t replacement = 0xFFFD;

char32_t byte_at(std::string_view bytes, std::size_t at) { return static_cast<unsigned char>(bytes[at]); }

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> leads{0, 0xC0, 0xE0, 0xF0};
  const unsigned followers = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(leads[followers] | code >> (6 * followers));
  for (unsigned i = followers; i-- > 0;) text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3FU));
}

/// Without a mark, UTF-16 shows in the zero byte of each ASCII character.
Encoding encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return Encoding::little_endian;
  if (bytes.starts_with("\xFE\xFF")) return Encoding::big_endian;
  const std::size_t pairs = std::min<std::size_t>(bytes.size() / 2, 4096);
  std::size_t little = 0, big = 0;
  for (std::size_t i = 0; i < pairs; ++i) {
    const bool first_zero = bytes[2 * i] == 0, second_zero = bytes[2 * i + 1] == 0;
    if (first_zero != second_zero) ++(first_zero ? big : little);
  }
  if (3 * std::max(little, big) <= pairs || 4 * std::min(little, big) > std::max(little, big)) return Encoding::bytes;
  return little > big ? Encoding::little_endian : Encoding::big_endian;
}

std::string from_utf16(std::string_view bytes, Encoding order) {
  const std::size_t high = order == Encoding::little_endian ? 1 : 0, units = bytes.size() / 2;
  const auto unit = [&](std::size_t i) -> char32_t {
    return byte_at(bytes, 2 * i + high) << 8U | byte_at(bytes, 2 * i + 1 - high);
  };
  std::string text;
  text.reserve(units);
  for (std::size_t i = 0; i < units; ++i) {
    char32_t code = unit(i);
    if ((code & 0xFC00U) == 0xD800 && i + 1 < units && (unit(i + 1) & 0xFC00U) == 0xDC00)
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(++i) & 0x3FFU);
    append_utf8(text, code >= 0xD800 && code <= 0xDFFF ? replacement : code);
  }
  if (bytes.size() % 2 != 0) append_utf8(text, replacement);
  return text;
}

bool is_utf8(std::string_view bytes) {
  for (std::size_t at = 0, length = 0; at < bytes.size(); at += length) {
    length = byte_at(bytes, at) < 0x80 ? 1 : utf8_length(bytes.substr(at));
    if (length == 0) return false;
  }
  return true;
}

std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u32string_view from_0x80 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(from_0x80.size() == 32);
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char32_t code = byte_at(bytes, i);
    append_utf8(text, code >= 0x80 && code < 0xA0 ? from_0x80[code - 0x80] : code);
  }
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t i = kept; i < text.size(); ++i) {
    const bool is_return = text[i] == '\r';
    if (!is_return || text[i + 1] != '\n') text[kept++] = is_return ? '\n' : text[i];
  }
  text.resize(kept);
}

void drop_marks(std::string& text) {
  constexpr std::string_view mark = "\uFEFF";
  std::size_t start = 0;
  while (std::string_view(text).substr(start).starts_with(mark)) start += mark.size();
  text.erase(0, start);
}

/// Works in place where it can, as the text may be hundreds of megabytes.
std::string decoded(std::string text) {
  if (const Encoding order = encoding_of(text); order != Encoding::bytes) text = from_utf16(text, order);
  drop_marks(text);
  if (!is_utf8(text)) text = from_windows_1252(text);
  unify_line_ends(text);
  if (text.ends_with('\x1A')) text.pop_back();  // DOS programs end files with Ctrl-Z
  return text;
}

bool is_binary(std::string_view text) {
  const std::string_view start = text.substr(0, 4096);
  return text.find('\0') != std::string_view::npos ||
         std::any_of(start.begin(), start.end(), [](unsigned char letter) { return letter < '\a'; });
}

}  // namespace

std::string decode_text(std::string_view bytes) { return decoded(std::string(bytes)); }

std::string read_text_file(const std::filesystem::path& path) {
  namespace files = std::filesystem;
  const auto refusal = [&](std::string message) { return InputError({path.string(), 0, "", "", std::move(message)}); };

  std::error_code failure;
  const files::file_status status = files::status(path, failure);
  if (status.type() == files::file_type::not_found) throw refusal("there is no such file. Check its name and folder.");
  if (failure) throw refusal(fmt::format("cannot be read: {}.", failure.message()));
  if (files::is_directory(status)) throw refusal("this is a folder. Name a file in it.");
  if (!files::is_regular_file(status)) throw refusal("this is a device or a pipe. Save its content to a file first.");
  const std::uintmax_t size = files::file_size(path, failure);
  if (failure) throw refusal(fmt::format("cannot be read: {}.", failure.message()));
  if (size > limits::file_bytes)
    throw refusal(
        fmt::format("the file is over the limit of {} MiB. Thin it out or split it.", limits::file_bytes >> 20U));

  std::string bytes(static_cast<std::size_t>(size), '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size)))
    throw refusal("cannot be read. Check that you have permission and that no other program is writing it.");
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw refusal("this is a workbook or an archive, not text. Save the sheet as CSV, or unpack the archive.");
  std::string text = decoded(std::move(bytes));
  if (is_binary(text)) throw refusal("this is a binary file, not text. Save it as plain text in UTF-8.");
  return text;
}

}  // namespace hooke
