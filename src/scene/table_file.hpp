#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace hooke {

/// At least two finite points. x never falls, and the same x twice in a row is a jump.
struct TablePoints {
  std::vector<double> x, y;
};

/// The default, a number from 1, or a header.
using ColumnChoice = std::variant<std::monostate, int, std::string>;

/// Reads CSV and its cousins, PEER .AT2 (as m/s²) or RASP .eng. Throws `InputError`.
TablePoints read_table_file(const std::filesystem::path& path, const ColumnChoice& x = {}, const ColumnChoice& y = {});

}  // namespace hooke
