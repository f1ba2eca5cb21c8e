#include "api/installed.hpp"

#include <fstream>
#include <iterator>

#include "system/system.hpp"

namespace hooke {

namespace fs = std::filesystem;

fs::path& program_folder() {
  static fs::path folder = os::program_file().parent_path();
  return folder;
}

std::string bytes_of(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace hooke
