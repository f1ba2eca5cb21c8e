#pragma once

// What the engine asks of the operating system, beyond the standard library. The build takes posix.cpp or windows.cpp.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace hooke::os {

/// The running program's own file, with its links followed. Empty if that cannot be told.
std::filesystem::path program_file();

/// From "UTF-16LE", "UTF-16BE" or "CP1252". What is no character becomes U+FFFD. None if the system lacks the encoding.
std::optional<std::string> in_utf8(std::string bytes, std::string_view encoding);

/// Where the links lead, even if nothing is there yet. Empty for a way through an open descriptor, such as
/// /dev/stdout: whoever opened that has chosen what becomes of the file's content.
std::filesystem::path follow_links(std::filesystem::path path);

/// Whether a file that is open can be replaced by another.
#ifdef _WIN32
inline constexpr bool replaces_open_files = false;
#else
inline constexpr bool replaces_open_files = true;
#endif

// Where these fail, they set `errno`.
/// Opens a file to add to it, and makes it if need be.
std::FILE* open_to_add(const std::filesystem::path& file);
/// Makes a file that must not exist, with the owner and the permissions of `model` if that does.
std::FILE* create_like(const std::filesystem::path& file, const std::filesystem::path& model);
/// Writes and flushes.
bool write_all(std::FILE* stream, std::string_view bytes);
/// False if the disk has failed it. A file that cannot be waited for has not.
bool reach_disk(std::FILE* stream);
/// Cuts a file down to its first bytes, for more to follow them.
bool cut_to(std::FILE* stream, std::int64_t bytes);
/// Gives a file another's name, in one step.
bool replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// None unless it is an ordinary file.
std::optional<std::int64_t> size_of(std::FILE* stream);
/// Whether the path still leads to the open file. A lock on one that has been replaced guards nothing.
bool is_open_at(std::FILE* stream, const std::filesystem::path& file);

// Advisory locks, by which runs keep off each other's results. A lock ends with its process, however that ends. On a
// file system that has none, every file counts as free.
/// Locks an open file until `unlock` or until it is closed. False if another holder has it, in any process.
bool try_lock(std::FILE* stream);
void unlock(std::FILE* stream);
bool is_locked(const std::filesystem::path& file);

}  // namespace hooke::os
