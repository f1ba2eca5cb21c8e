// One program for every target: `hooke_fuzz --target=NAME [libFuzzer's options]`.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <span>

#include "hooke/error.hpp"
#include "target.hpp"

namespace hooke::fuzz {
namespace {

struct Target {
  std::string_view name;
  void (*read)(std::string_view input);
  bool is_json = false;
};

constexpr auto targets = std::to_array<Target>({
    {"scene", scene, true},
    {"expression", expression},
    {"unit", unit},
    {"table", table},
    {"jbeam", jbeam, true},
    {"surface", surface},
    {"urdf", urdf},
    {"checkpoint", checkpoint},
    {"snapshot", snapshot},
});

const Target* chosen = nullptr;

struct Folder {
  std::filesystem::path path = std::filesystem::temp_directory_path() / ("hooke-fuzz-" + std::to_string(getpid()));

  Folder() { std::filesystem::create_directory(path); }
  ~Folder() { std::filesystem::remove_all(path); }
};

}  // namespace

std::filesystem::path saved(const std::string& name, std::string_view bytes) {
  static const Folder folder;
  // Some file systems flush a file that is rewritten in place.
  std::filesystem::remove(folder.path / name);
  std::ofstream(folder.path / name, std::ios::binary) << bytes;
  return folder.path / name;
}

void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "It is not so that %s.\n", claim);
  std::abort();
}

}  // namespace hooke::fuzz

using hooke::fuzz::chosen;

#pragma GCC visibility push(default)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  for (const std::string_view argument : std::span(*arguments, *count))
    for (const auto& target : hooke::fuzz::targets)
      if (argument == "--target=" + std::string(target.name)) chosen = &target;
  if (chosen != nullptr) return 0;
  std::fputs("Give --target=NAME, with the name of a folder in tests/fuzz/seeds.\n", stderr);
  std::exit(2);
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen->read({reinterpret_cast<const char*>(data), size});
  } catch (const hooke::InputError& error) {
    hooke::fuzz::require(!error.problems().empty() && !error.problems()[0].message.empty(), "a refusal says why");
  }
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  const std::string json =
      chosen->is_json && seed % 4 != 0 ? hooke::fuzz::mutated_json({reinterpret_cast<char*>(data), size}, seed) : "";
  if (json.empty() || json.size() > room) return LLVMFuzzerMutate(data, size, room);
  std::copy(json.begin(), json.end(), data);
  return json.size();
}
}
#pragma GCC visibility pop
