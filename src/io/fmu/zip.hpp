#pragma once

#include <string>
#include <vector>

namespace hooke {

struct ZipEntry {
  std::string name, content;
};

/// An archive that is the same for the same entries. Throws `OutputError`.
std::string zip(const std::vector<ZipEntry>& entries);

}  // namespace hooke
