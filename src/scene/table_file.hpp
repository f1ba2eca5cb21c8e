#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace hooke {

class Sheet;

/// At least two finite points. x never falls, and the same x twice in a row is a jump.
struct TablePoints {
  std::vector<double> x, y;
  std::string x_unit{}, y_unit{};      ///< as the file labels them
  std::vector<std::string> headers{};  ///< of all the columns of a CSV file that has them
};

/// The default, a number from 1, or a header.
using ColumnChoice = std::variant<std::monostate, int, std::string>;

/// A number from 1 if `text` is one, and else a header; the default if it is empty.
ColumnChoice column_named(const std::string& text);

/// The column's place from 0. The default is the first or second `place` that is in use. Throws `InputError`.
std::size_t chosen_column(const Sheet& sheet, const ColumnChoice& choice, std::size_t place);

/// What a column's header has in brackets at its end: "g" for "acc (g)".
std::string unit_label(const Sheet& sheet, std::size_t column);

/// Reads CSV and its cousins, PEER .AT2 (as m/s²) or RASP .eng. Throws `InputError`.
TablePoints read_table_file(const std::filesystem::path& path, const ColumnChoice& x = {}, const ColumnChoice& y = {});

}  // namespace hooke
