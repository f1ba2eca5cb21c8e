#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <list>
#include <string>
#include <string_view>
#include <vector>

namespace hooke {

/// The beginning of a file, by its length and checksum.
struct FileMark {
  std::int64_t bytes = 0;
  std::uint32_t crc = 0;

  void add(std::string_view more);
  bool operator==(const FileMark&) const = default;
};

/// A file that grows by whole records, or is replaced whole. Failures are `OutputError`s.
class OutputFile {
 public:
  /// Proves that the file can be written and that no run holds it, and leaves it as it was. "-" is standard output.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Refuses a plain file to every other writer until `close`. A new one appears, empty, and goes again if it is never
  /// written.
  void reserve();
  /// Reserves the file, and cuts it down to its first `kept` bytes, for records to follow.
  void begin(std::int64_t kept = 0);
  void write(std::string_view record);
  void flush();
  /// Flushes, and waits for the disk.
  void secure();
  void close();

  enum class Durability : std::uint8_t { past_a_kill, past_a_power_cut };
  /// Instead of all those: the file has either this or what it had, whatever happens. A reserved one stays so.
  void replace(std::string_view content, Durability durability = Durability::past_a_power_cut);

  /// Whether it is an ordinary file, or will be. Any other is only ever added to.
  [[nodiscard]] bool is_plain() const { return !target_.empty(); }
  /// Of as much as a plain file has of its first `bytes`.
  [[nodiscard]] FileMark mark(std::int64_t bytes) const;
  /// Whether writing this file would damage `other`. Devices and pipes can be shared.
  [[nodiscard]] bool overwrites(const std::filesystem::path& other) const;
  [[nodiscard]] bool collides_with(const OutputFile& other);
  /// For messages.
  [[nodiscard]] std::string name() const;

 private:
  [[nodiscard]] bool is_standard_output() const { return path_ == "-"; }
  void open();
  /// Closes the stream, and tells whether that went well.
  bool release();
  [[noreturn]] void fail_in_use() const;
  [[noreturn]] void fail(int code) const;

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< of a plain file, with its links followed
  std::FILE* stream_ = nullptr;
  std::string pending_;
  bool is_reserved_ = false;
  bool is_placeholder_ = false;  ///< `reserve` made it, and nothing has been written
};

/// Adds a file to a command's outputs; null for an empty path. Throws `InputError` if it is an input or among them.
OutputFile* claim(std::list<OutputFile>& outputs, const std::filesystem::path& path,
                  const std::vector<std::filesystem::path>& inputs);

}  // namespace hooke
