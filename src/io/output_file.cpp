#include "io/output_file.hpp"

#include <cerrno>
#include <chrono>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/crc32.hpp"
#include "base/format.hpp"
#include "hooke/results.hpp"
#include "system/system.hpp"

namespace hooke {
namespace {

namespace fs = std::filesystem;

/// A new file beside another, which is removed unless it takes that one's place.
class Sibling {
 public:
  explicit Sibling(fs::path target) : target_(std::move(target)) {
    // Its name must fit wherever the target's does, so it is not made from that.
    auto number = static_cast<std::uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    do {
      path_ = target_.parent_path() / formatted(".hooke-{:08x}.tmp", number++);
      stream_ = os::create_like(path_, target_);
      error = stream_ != nullptr ? 0 : errno;
    } while (error == EEXIST);
    if (error != 0) path_.clear();
  }
  Sibling(const Sibling&) = delete;
  Sibling& operator=(const Sibling&) = delete;
  ~Sibling() {
    if (stream_ != nullptr) std::fclose(stream_);
    std::error_code ignored;
    if (!path_.empty()) fs::remove(path_, ignored);
  }

  /// With `stays_locked` the file is locked before it has the target's name, and is left open for `take_stream`.
  void fill(std::string_view content, bool waits_for_disk, bool stays_locked) {
    if (error != 0) return;
    if (stays_locked) os::try_lock(stream_);
    if (!os::write_all(stream_, content) || (waits_for_disk && !os::reach_disk(stream_)) ||
        (!stays_locked && std::fclose(take_stream()) != 0))
      error = errno;
  }

  void take_place() {
    if (error != 0) return;
    if (os::replace_file(path_, target_))
      path_.clear();
    else
      error = errno;
  }

  std::FILE* take_stream() { return std::exchange(stream_, nullptr); }

  int error = 0;

 private:
  fs::path target_, path_;
  std::FILE* stream_ = nullptr;
};

}  // namespace

void FileMark::add(std::string_view more) {
  bytes += std::ssize(more);
  crc = crc32_of(more, crc);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (is_standard_output()) {
    stream_ = stdout;
    return;
  }
  std::error_code ignored;
  const fs::file_type type = fs::status(path_, ignored).type();
  if (type == fs::file_type::directory) fail(EISDIR);
  if (type == fs::file_type::regular || type == fs::file_type::not_found) target_ = os::follow_links(path_);
  if (is_plain() && type == fs::file_type::not_found) {
    if (const Sibling trial(target_); trial.error != 0) fail(trial.error);
    return;
  }
  if (is_plain() && os::is_locked(target_)) fail_in_use();
  open();
  // A pipe must stay open, or its reader would take that for the end.
  if (is_plain()) close();
}

OutputFile::~OutputFile() {
  try {
    flush();
  } catch (const OutputError&) {  // NOLINT(bugprone-empty-catch): whoever wants to know calls `close`
  }
  release();
}

bool OutputFile::release() {
  if (stream_ == nullptr || is_standard_output()) return true;
  std::error_code ignored;
  if (std::exchange(is_placeholder_, false) && os::is_open_at(stream_, target_)) fs::remove(target_, ignored);
  if (std::exchange(is_reserved_, false)) os::unlock(stream_);
  return std::fclose(std::exchange(stream_, nullptr)) == 0;
}

void OutputFile::reserve() {
  if (!is_plain() || is_reserved_) return;
  // Its last holder may remove or replace the file between our opening and our locking it.
  constexpr int most_attempts = 10;
  for (int attempt = 1; !is_reserved_; ++attempt) {
    release();
    std::error_code ignored;
    const bool is_new = !fs::exists(target_, ignored);
    open();
    if (!os::try_lock(stream_)) fail_in_use();
    is_reserved_ = os::is_open_at(stream_, target_) || attempt == most_attempts;
    is_placeholder_ = is_reserved_ && is_new && os::size_of(stream_) == 0;
  }
}

void OutputFile::open() {
  if (stream_ != nullptr) return;
  stream_ = os::open_to_add(path_);
  if (stream_ == nullptr) fail(errno);
  std::setvbuf(stream_, nullptr, _IONBF, 0);
}

void OutputFile::begin(std::int64_t kept) {
  if (!is_plain()) return;
  reserve();
  is_placeholder_ = false;
  if (!os::cut_to(stream_, kept)) fail(errno);
}

void OutputFile::write(std::string_view record) {
  constexpr std::size_t enough = 1 << 16;
  pending_ += record;
  if (pending_.size() >= enough) flush();
}

void OutputFile::flush() {
  if (pending_.empty()) return;
  const std::optional<std::int64_t> before = os::size_of(stream_);
  const bool whole = os::write_all(stream_, pending_);
  const int code = errno;
  pending_.clear();
  if (whole) return;
  // A number cut short would read as another number.
  if (before) os::cut_to(stream_, *before);
  fail(code);
}

void OutputFile::secure() {
  flush();
  if (is_plain() && stream_ != nullptr && !os::reach_disk(stream_)) fail(errno);
}

void OutputFile::close() {
  flush();
  if (!release()) fail(errno);
}

void OutputFile::replace(std::string_view content, Durability durability) {
  const bool stays_reserved = is_reserved_;
  if (is_plain()) {
    if (!stays_reserved && os::is_locked(target_)) fail_in_use();
    Sibling next(target_);
    next.fill(content, durability == Durability::past_a_power_cut, stays_reserved);
    // Should another run open the file in between, it cannot be replaced, and `begin` finds it in use.
    if (!os::replaces_open_files && next.error == 0) release();
    next.take_place();
    if (next.error == 0 && stays_reserved) {
      release();
      stream_ = next.take_stream();
      is_reserved_ = true;
    }
    if (next.error == 0) return;
    // A file in a folder that is not ours, or one that is mounted by itself, can only be written over.
    if (next.error != EACCES && next.error != EPERM && next.error != EBUSY && next.error != EROFS) fail(next.error);
  }
  begin();
  write(content);
  is_plain() && !stays_reserved ? close() : flush();
}

FileMark OutputFile::mark(std::int64_t bytes) const {
  FileMark found;
  std::ifstream stream(target_, std::ios::binary);
  std::string block(1 << 16, '\0');
  while (stream && found.bytes < bytes) {
    stream.read(block.data(),
                static_cast<std::streamsize>(std::min<std::int64_t>(std::ssize(block), bytes - found.bytes)));
    found.add(std::string_view(block).substr(0, stream.gcount()));
  }
  return found;
}

bool OutputFile::overwrites(const fs::path& other) const {
  std::error_code ignored;
  return fs::is_regular_file(other, ignored) &&
         (is_standard_output() ? os::is_open_at(stdout, other) : fs::equivalent(path_, other, ignored));
}

bool OutputFile::collides_with(const OutputFile& other) {
  if (other.is_standard_output()) return is_standard_output() || other.overwrites(path_);
  // Only the file system knows which names are one, as a.csv and A.CSV may be, so a new file is made for a moment.
  reserve();
  const bool is_same = overwrites(other.path_);
  if (is_plain()) close();
  return is_same;
}

std::string OutputFile::name() const { return is_standard_output() ? "standard output" : "'" + path_.string() + "'"; }

void OutputFile::fail(int code) const {
  const std::string message =
      "cannot write " + name() + ": " +
      (code == EBUSY ? "another program has it open. Close it there." : std::generic_category().message(code));
  if (code == EPIPE) throw ClosedPipe(message);
  throw OutputError(message);
}

void OutputFile::fail_in_use() const {
  throw OutputError("cannot write " + name() +
                    ": another run is writing it. Wait for that to end, or name another file.");
}

OutputFile* claim(std::list<OutputFile>& outputs, const fs::path& path, const std::vector<fs::path>& inputs) {
  if (path.empty()) return nullptr;
  const auto refuse = [](const std::string& problem) {
    throw InputError(Diagnostic{"", 0, "", "", problem + " Choose another file."});
  };
  OutputFile& file = outputs.emplace_back(path);
  for (const fs::path& input : inputs)
    if (file.overwrites(input)) refuse("Writing " + file.name() + " would overwrite an input of this run.");
  for (const OutputFile& other : outputs)
    if (&other != &file && file.collides_with(other))
      refuse("Two kinds of result would both go to " + file.name() + ".");
  return &file;
}

void write_file(const fs::path& file, std::string_view text) { OutputFile(file).replace(text); }

}  // namespace hooke
