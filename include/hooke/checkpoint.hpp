#pragma once

#include <filesystem>
#include <memory>
#include <utility>

namespace hooke {

struct CheckpointContent;

/// How far a run has got, from which a `Simulation` goes on with the same results to the bit. Copies are cheap.
class Checkpoint {
 public:
  explicit Checkpoint(std::shared_ptr<const CheckpointContent> content) : content_(std::move(content)) {}

  /// Throws `InputError` if the file is no checkpoint, is damaged, or is in a later format.
  static Checkpoint load(const std::filesystem::path& file);
  /// Replaces the file in one step. Throws `OutputError`.
  void save(const std::filesystem::path& file) const;

  /// The rows and events up to this time have been given.
  [[nodiscard]] double time() const;
  [[nodiscard]] const CheckpointContent& content() const { return *content_; }

 private:
  std::shared_ptr<const CheckpointContent> content_;
};

}  // namespace hooke
