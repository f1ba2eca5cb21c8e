#pragma once

#include <string>
#include <vector>

namespace hooke {

struct ZipEntry {
  std::string name, content;
};

/// An archive that is the same for the same entries. Throws `OutputError` if it would be over 4 GiB.
std::string zip(const std::vector<ZipEntry>& entries);

}  // namespace hooke
