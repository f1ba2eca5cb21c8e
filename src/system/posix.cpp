#include <fcntl.h>
#include <iconv.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "system/system.hpp"

namespace hooke::os {

namespace fs = std::filesystem;

fs::path program_file() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, PATH_MAX> name{};
  std::uint32_t room = PATH_MAX;
  return _NSGetExecutablePath(name.data(), &room) == 0 ? fs::canonical(name.data(), ignored) : fs::path();
#else
  return fs::read_symlink("/proc/self/exe", ignored);
#endif
}

std::optional<std::string> in_utf8(std::string bytes, std::string_view encoding) {
  const auto converter = iconv_open("UTF-8", std::string(encoding).c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text;
  std::array<char, 1 << 14> block{};
  char* in = bytes.data();
  for (std::size_t left = bytes.size(); left > 0;) {
    char* out = block.data();
    std::size_t room = block.size();
    const bool is_invalid = iconv(converter, &in, &left, &out, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(block.data(), out).append(is_invalid ? "\uFFFD" : "");
    const std::size_t skipped = !is_invalid ? 0 : std::min<std::size_t>(left, encoding == "CP1252" ? 1 : 2);
    in += skipped;
    left -= skipped;
  }
  iconv_close(converter);
  return text;
}

fs::path follow_links(fs::path path) {
  constexpr int most_links = 64;
  std::error_code error;
  for (int link = 0; link < most_links; ++link) {
    const fs::path folder = fs::canonical(path.has_parent_path() ? path.parent_path() : ".", error);
    if (error) return path;
    if (folder == "/dev/fd" || folder.string().starts_with("/proc/")) return {};
    path = folder / path.filename();
    if (!fs::is_symlink(path, error)) break;
    path = folder / fs::read_symlink(path, error);
  }
  return path;
}

std::FILE* open_to_add(const fs::path& file) { return std::fopen(file.c_str(), "ab"); }

std::FILE* create_like(const fs::path& file, const fs::path& model) {
  std::FILE* stream = std::fopen(file.c_str(), "wbx");
  struct stat old = {};
  if (stream == nullptr || stat(model.c_str(), &old) != 0) return stream;
  // Only the administrator can give a file away, but anyone can keep its group.
  for (const uid_t owner : {old.st_uid, static_cast<uid_t>(-1)})
    if (fchown(fileno(stream), owner, old.st_gid) == 0) break;
  fchmod(fileno(stream), old.st_mode & 07777U);
  return stream;
}

bool write_all(std::FILE* stream, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

bool reach_disk(std::FILE* stream) {
  return fsync(fileno(stream)) == 0 || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
}

bool cut_to(std::FILE* stream, std::int64_t bytes) {
  return ftruncate(fileno(stream), bytes) == 0 && std::fseek(stream, 0, SEEK_END) == 0;
}

bool replace_file(const fs::path& from, const fs::path& to) { return std::rename(from.c_str(), to.c_str()) == 0; }

std::optional<std::int64_t> size_of(std::FILE* stream) {
  struct stat opened = {};
  if (fstat(fileno(stream), &opened) != 0 || !S_ISREG(opened.st_mode)) return std::nullopt;
  return opened.st_size;
}

bool is_open_at(std::FILE* stream, const fs::path& file) {
  struct stat opened = {}, named = {};
  return fstat(fileno(stream), &opened) == 0 && stat(file.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

bool try_lock(std::FILE* stream) {
  // A child process must not keep the lock alive.
  fcntl(fileno(stream), F_SETFD, FD_CLOEXEC);
  return flock(fileno(stream), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void unlock(std::FILE* stream) { flock(fileno(stream), LOCK_UN); }

bool is_locked(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return false;
  const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  flock(descriptor, LOCK_UN);
  close(descriptor);
  return is_held;
}

}  // namespace hooke::os
