#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "system/system.hpp"

namespace hooke::os {
namespace {

namespace fs = std::filesystem;

constexpr DWORD longest_path = 1 << 15;

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Others may still read, write, rename and remove the file, as on any other system. No child process inherits it.
Handle open_shared(const fs::path& file, DWORD access, DWORD disposition = OPEN_EXISTING) {
  HANDLE handle = CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
  return {handle != INVALID_HANDLE_VALUE ? handle : nullptr, CloseHandle};
}

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

bool fail_with(DWORD code) {
  const std::error_condition known = std::system_category().default_error_condition(static_cast<int>(code));
  const bool has_no_reader = code == ERROR_NO_DATA || code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED;
  errno = code == ERROR_SHARING_VIOLATION               ? EBUSY
          : has_no_reader                               ? EPIPE
          : known.category() == std::generic_category() ? known.value()
                                                        : EIO;
  return false;
}

std::FILE* open_stream(const fs::path& file, DWORD disposition) {
  Handle handle = open_shared(file, GENERIC_WRITE, disposition);
  if (handle) return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle.release()), _O_APPEND), "ab");
  fail_with(GetLastError());
  return nullptr;
}

/// Windows keeps readers from what is locked, so the lock is on a byte that no file reaches.
OVERLAPPED lock_place() {
  OVERLAPPED place{};
  place.OffsetHigh = 1U << 30U;
  return place;
}

bool lock(HANDLE file, DWORD kind) {
  OVERLAPPED place = lock_place();
  return LockFileEx(file, kind | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) || GetLastError() != ERROR_LOCK_VIOLATION;
}

void release_lock(HANDLE file) {
  OVERLAPPED place = lock_place();
  UnlockFileEx(file, 0, 1, 0, &place);
}

std::wstring in_utf16(std::string bytes, std::string_view encoding) {
  if (encoding == "CP1252") {
    std::wstring wide(bytes.size(), 0);
    MultiByteToWideChar(1252, 0, bytes.data(), static_cast<int>(bytes.size()), wide.data(),
                        static_cast<int>(wide.size()));
    // Windows makes control characters of the five bytes that stand for nothing.
    std::ranges::replace_if(
        wide, [](wchar_t letter) { return letter >= 0x80 && letter < 0xA0; }, L'\uFFFD');
    return wide;
  }
  const std::size_t whole = bytes.size() / 2 * 2;
  if (encoding == "UTF-16BE") _swab(bytes.data(), bytes.data(), static_cast<int>(whole));
  std::wstring wide((bytes.size() + 1) / 2, L'\uFFFD');
  std::memcpy(wide.data(), bytes.data(), whole);
  return wide;
}

}  // namespace

fs::path program_file() {
  std::wstring name(longest_path, 0);
  name.resize(GetModuleFileNameW(nullptr, name.data(), longest_path));
  return follow_links(name);
}

std::optional<std::string> in_utf8(std::string bytes, std::string_view encoding) {
  const std::wstring wide = in_utf16(std::move(bytes), encoding);
  const auto convert = [&](char* out, int room) {
    return WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), out, room, nullptr, nullptr);
  };
  std::string text(convert(nullptr, 0), '\0');
  convert(text.data(), static_cast<int>(text.size()));
  return text;
}

fs::path follow_links(fs::path path) {
  std::wstring name(longest_path, 0);
  const DWORD length = GetFullPathNameW(path.c_str(), longest_path, name.data(), nullptr);
  if (length == 0 || length >= longest_path) return path;
  if (name.starts_with(LR"(\\.\)")) return {};  // NUL, CON or a pipe
  path = name.substr(0, length);
  const Handle file = open_shared(path, 0);
  if (file && GetFileType(file.get()) != FILE_TYPE_DISK) return {};
  name.resize(file ? GetFinalPathNameByHandleW(file.get(), name.data(), longest_path, 0) : 0);
  if (name.starts_with(LR"(\\?\UNC\)")) return L"\\" + name.substr(7);
  return name.starts_with(LR"(\\?\)") ? fs::path(name.substr(4)) : path;
}

std::FILE* open_to_add(const fs::path& file) { return open_stream(file, OPEN_ALWAYS); }

/// A new file has the rights that its folder gives, as the old one most likely had.
std::FILE* create_like(const fs::path& file, const fs::path& /*model*/) { return open_stream(file, CREATE_NEW); }

bool write_all(std::FILE* stream, std::string_view bytes) {
  // The C library takes a closed pipe for an invalid argument.
  return (std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0) ||
         fail_with(GetLastError());
}

bool reach_disk(std::FILE* stream) {
  return FlushFileBuffers(handle_of(stream)) || GetLastError() == ERROR_INVALID_FUNCTION ||
         GetLastError() == ERROR_NOT_SUPPORTED || fail_with(GetLastError());
}

bool cut_to(std::FILE* stream, std::int64_t bytes) {
  HANDLE file = handle_of(stream);
  return (SetFilePointerEx(file, {.QuadPart = bytes}, nullptr, FILE_BEGIN) && SetEndOfFile(file)) ||
         fail_with(GetLastError());
}

bool replace_file(const fs::path& from, const fs::path& to) {
  // Virus scanners and indexers hold a new file open for a moment.
  for (DWORD pause = 1; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); pause *= 2) {
    const DWORD code = GetLastError();
    if (pause > 512 || (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION)) return fail_with(code);
    Sleep(pause);
  }
  return true;
}

std::optional<std::int64_t> size_of(std::FILE* stream) {
  LARGE_INTEGER size{};
  if (GetFileType(handle_of(stream)) != FILE_TYPE_DISK || !GetFileSizeEx(handle_of(stream), &size)) return std::nullopt;
  return size.QuadPart;
}

bool is_open_at(std::FILE* stream, const fs::path& file) {
  BY_HANDLE_FILE_INFORMATION opened{}, named{};
  const Handle other = open_shared(file, 0);
  return other && size_of(stream) && GetFileInformationByHandle(handle_of(stream), &opened) &&
         GetFileInformationByHandle(other.get(), &named) && opened.dwVolumeSerialNumber == named.dwVolumeSerialNumber &&
         opened.nFileIndexHigh == named.nFileIndexHigh && opened.nFileIndexLow == named.nFileIndexLow;
}

bool try_lock(std::FILE* stream) { return lock(handle_of(stream), LOCKFILE_EXCLUSIVE_LOCK); }

void unlock(std::FILE* stream) { release_lock(handle_of(stream)); }

bool is_locked(const fs::path& file) {
  const Handle handle = open_shared(file, GENERIC_READ);
  if (!handle) return false;
  const bool is_free = lock(handle.get(), 0);
  if (is_free) release_lock(handle.get());
  return !is_free;
}

}  // namespace hooke::os
