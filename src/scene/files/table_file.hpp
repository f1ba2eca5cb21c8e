#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hooke/error.hpp"
#include "scene/units/header_unit.hpp"

namespace hooke {

/// The default, a number from 1, or a header.
using ColumnChoice = std::variant<std::monostate, int, std::string>;

/// A number from 1 if `text` is one, and else a header; the default if it is empty.
ColumnChoice column_named(const std::string& text);

/// What the user says of a table's argument or value, and what it is for.
struct AxisRequest {
  ColumnChoice column{};
  std::string unit{};    ///< overrides the file's; "1" means the numbers as written
  std::string wanted{};  ///< the SI unit that its use needs, if that is known
};

/// What messages call the settings.
struct SettingNames {
  const char *x, *y, *x_unit, *y_unit, *dt;
};
inline constexpr SettingNames table_keys{R"("x")", R"("y")", R"("x_unit")", R"("y_unit")", R"("dt")"};
inline constexpr SettingNames record_options{"--time", "--column", "--time-unit", "--unit", "--dt"};

struct TableRequest {
  AxisRequest x{}, y{};
  std::optional<double> dt{};  ///< the step of a record without times
  std::string motor{};
  SettingNames names = table_keys;
};

/// Where an axis's numbers came from.
struct AxisSource {
  std::string title{};  ///< such as "column 2 ('acc (g)')"
  Heading heading{};
  int line = 0;                            ///< of the heading
  int column = 0;                          ///< from 1; zero if it is none
  std::string unit{};                      ///< what it was converted from; empty if the numbers are as written
  bool is_rescaled = false;                ///< by that conversion
  std::vector<std::string> title_units{};  ///< see `DelimitedFile::title_units`

  /// "column 2 ('acc (g)'), in g"
  [[nodiscard]] std::string description() const;
};

enum class TableFormat : char { delimited, peer, esm, rasp, rocksim };

/// At least two finite points. x never falls, and the same x twice in a row is a jump.
struct TablePoints {
  std::vector<double> x{}, y{};
  AxisSource x_source{}, y_source{};
  TableFormat format = TableFormat::delimited;
  std::vector<std::string> headers{};           ///< of all the columns of a delimited file that has them
  std::vector<std::string> motors{};            ///< all that a file of thrust curves has
  double propellant_mass = 0, loaded_mass = 0;  ///< kg, of the motor that was read; zero if they are not given
  std::vector<Diagnostic> warnings{};

  /// Throws `InputError` if x is out of order.
  void add(double at, double value, const std::string& file, int line);
  /// The columns and units that were used.
  [[nodiscard]] std::string description() const;
};

/// By the file's name or, for a ground motion, by its header.
TableFormat table_format(const std::filesystem::path& path, std::string_view text);

/// Reads a delimited file, a PEER or ESM record or a thrust curve, in SI. Throws `InputError`.
TablePoints read_table_file(const std::filesystem::path& path, const TableRequest& request = {});

/// Brings `values` to SI from the unit in `request` or else in `source`, which notes it. `setting` is what messages
/// call the former, and `picker` the choice of the column. Throws `InputError`.
void convert_axis(std::vector<double>& values, AxisSource& source, const AxisRequest& request, const std::string& file,
                  std::string_view setting, std::string_view picker = {});
/// The same for a table's argument or a record's times.
void convert_argument(std::vector<double>& values, AxisSource& source, const TableRequest& request,
                      const std::string& file);

}  // namespace hooke
