#pragma once

#include <filesystem>
#include <string>

#include "scene/value.hpp"

namespace hooke {

inline constexpr int format_version = 1;

/// A scene's JSON and where it came from.
struct Document {
  Value root;
  std::string file;
  std::filesystem::path folder;
};

}  // namespace hooke
