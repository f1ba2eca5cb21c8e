#include "scene/text/text_file.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <utility>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/printable.hpp"
#include "base/ranges.hpp"
#include "hooke/error.hpp"
#include "system/system.hpp"

namespace hooke {
namespace {

/// The name of the encoding, or null for UTF-8. Without a mark, UTF-16 shows in the zero byte of each
/// ASCII character.
const char* encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  const std::size_t pairs = std::min<std::size_t>(bytes.size() / 2, 4096);
  std::size_t little = 0, big = 0;
  for (std::size_t i = 0; i < pairs; ++i)
    if ((bytes[2 * i] == 0) != (bytes[2 * i + 1] == 0)) ++(bytes[2 * i] == 0 ? big : little);
  if (3 * std::max(little, big) > pairs && 4 * std::min(little, big) <= std::max(little, big))
    return little > big ? "UTF-16LE" : "UTF-16BE";
  for (std::size_t at = 0, length = 0; at < bytes.size(); at += length)
    if (length = static_cast<unsigned char>(bytes[at]) < 0x80 ? 1 : utf8_length(bytes.substr(at)); length == 0)
      return "CP1252";
  return nullptr;
}

std::string in_utf8(std::string bytes, std::string_view encoding) {
  if (std::optional<std::string> text = os::in_utf8(std::move(bytes), encoding)) return std::move(*text);
  throw InputError(
      Diagnostic{"", 0, "", "", formatted("this system cannot read {}. Save the file in UTF-8.", encoding)});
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
  drop_marks(text);
  if (const char* encoding = encoding_of(text)) text = in_utf8(std::move(text), encoding);
  drop_marks(text);
  unify_line_ends(text);
  if (text.ends_with('\x1A')) text.pop_back();  // DOS programs end files with Ctrl-Z
  return text;
}

bool is_binary(std::string_view text) {
  const std::string_view start = text.substr(0, 4096);
  return text.find('\0') != std::string_view::npos ||
         ranges::any_of(start, [](unsigned char letter) { return letter < '\a'; });
}

}  // namespace

std::string decode_text(std::string_view bytes) { return decoded(std::string(bytes)); }

std::string read_file_bytes(const std::filesystem::path& path) {
  namespace files = std::filesystem;
  const auto refusal = [&](std::string message) { return InputError({path.string(), 0, "", "", std::move(message)}); };

  std::error_code failure;
  const files::file_status status = files::status(path, failure);
  if (status.type() == files::file_type::not_found) throw refusal("there is no such file. Check its name and folder.");
  if (failure) throw refusal(formatted("cannot be read: {}.", failure.message()));
  if (files::is_directory(status)) throw refusal("this is a folder. Name a file in it.");
  if (!files::is_regular_file(status)) throw refusal("this is a device or a pipe. Save its content to a file first.");
  const std::uintmax_t size = files::file_size(path, failure);
  if (failure) throw refusal(formatted("cannot be read: {}.", failure.message()));
  if (size > limits::file_bytes)
    throw refusal(
        formatted("the file is over the limit of {} MiB. Thin it out or split it.", limits::file_bytes >> 20U));

  std::string bytes(static_cast<std::size_t>(size), '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size)))
    throw refusal("cannot be read. Check that you have permission and that no other program is writing it.");
  return bytes;
}

std::string read_text_file(const std::filesystem::path& path) {
  const auto refusal = [&](std::string message) { return InputError({path.string(), 0, "", "", std::move(message)}); };
  std::string bytes = read_file_bytes(path);
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw refusal("this is a workbook or an archive, not text. Save the sheet as CSV, or unpack the archive.");
  std::string text = decoded(std::move(bytes));
  if (is_binary(text)) throw refusal("this is a binary file, not text. Save it as plain text in UTF-8.");
  return text;
}

}  // namespace hooke
