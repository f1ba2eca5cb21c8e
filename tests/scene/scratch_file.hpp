#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

#include "hooke/error.hpp"

namespace hooke::reader_tests {

/// A file in a folder of its own, so that tests can run side by side.
class ScratchFile {
 public:
  ScratchFile(const std::string& name, std::string_view bytes)
      : path_(std::filesystem::path(testing::TempDir()) / ("hooke-" + std::to_string(std::random_device()())) / name) {
    std::filesystem::create_directories(path_.parent_path());
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove_all(path_.parent_path(), ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Bad text, the line to blame and a phrase of the message.
struct Refusal {
  std::string text;
  int line;
  std::string phrase;
};

template <class Read>
testing::AssertionResult refuses(const Read& read, int line, const std::string& phrase) {
  try {
    read();
  } catch (const InputError& error) {
    const Diagnostic& problem = error.problems().at(0);
    if (!problem.file.empty() && problem.line == line && problem.message.find(phrase) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "wanted line " << line << " and '" << phrase << "', got " << error.what();
  }
  return testing::AssertionFailure() << "it was accepted";
}

template <class Read>
void expect_refusals(const Read& read, std::initializer_list<Refusal> refusals) {
  for (const Refusal& refusal : refusals)
    EXPECT_TRUE(refuses([&] { read(refusal.text); }, refusal.line, refusal.phrase)) << refusal.text.substr(0, 200);
}

}  // namespace hooke::reader_tests
