#include "scene/files/table_file.hpp"

#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "scene/files/delimited_series.hpp"
#include "scene/files/motor_file.hpp"
#include "scene/files/record_file.hpp"
#include "scene/text/text_file.hpp"
#include "scene/text/text_scan.hpp"
#include "scene/units/units.hpp"

namespace hooke {
namespace {

using namespace text_scan;

TablePoints read_delimited(const DelimitedFile& delimited, const TableRequest& request) {
  const DelimitedSeries series(delimited, request);
  TablePoints points{.x_source = series.x_source(),
                     .y_source = series.y_source(),
                     .headers = delimited.headers(),
                     .warnings = series.warnings()};
  points.x.reserve(delimited.rows());
  points.y.reserve(delimited.rows());
  for (std::size_t row = 0; row < delimited.rows(); ++row) {
    if (!series.has_point(row)) continue;
    const double at = series.x(row);
    points.add(at, series.y(row), delimited.file(), delimited.line(row));
  }
  if (points.x.empty())
    refuse(delimited.file(), delimited.line(0),
           formatted("{} is empty wherever there is an argument. Pick another with {}.", points.y_source.title,
                     request.names.y));
  if (points.x.size() < 2)
    refuse(delimited.file(), delimited.line(0), "there is only one point. Give at least two, one per line.");
  return points;
}

TablePoints read_as(TableFormat format, std::string text, const std::string& file, const TableRequest& request) {
  switch (format) {
    case TableFormat::peer: return read_peer(text, file);
    case TableFormat::esm: return read_esm(text, file);
    case TableFormat::rasp: return read_rasp(text, file, request.motor);
    case TableFormat::rocksim: return read_rocksim(text, file, request.motor);
    default: return read_delimited(DelimitedFile::parse(std::move(text), file), request);
  }
}

void check_settings(TableFormat format, const TableRequest& request, const std::string& file) {
  const bool is_motor = format == TableFormat::rasp || format == TableFormat::rocksim;
  const char* kind = is_motor                     ? "a file of thrust curves"
                     : format == TableFormat::esm ? "an ESM record"
                                                  : "a PEER record";
  const SettingNames& names = request.names;
  if (format != TableFormat::delimited && (request.x.column.index() != 0 || request.y.column.index() != 0))
    refuse(file, 1, formatted("{} has no columns to pick. Remove {} and {}.", kind, names.x, names.y));
  if (format != TableFormat::delimited && request.dt)
    refuse(file, 1, formatted("{} has its own times. Remove {}.", kind, names.dt));
  if (!is_motor && !request.motor.empty())
    refuse(file, 1, R"(only an .eng or .rse file has motors to pick. Remove "motor".)");
}

/// Where the file and the use leave it open, a unit in a scene means what it does in the scene's other values.
void update_as_in_scene(AxisRequest& axis, const AxisSource& source, TablePoints& points, const std::string& file) {
  const UnitReading reading = read_unit(axis.unit, axis.wanted, source.heading.name);
  const std::optional<Quantity> one = parse_quantity("1 " + axis.unit);
  if (!reading.is_ambiguous || !one || one->dimension != Dimension{0, 1, 0}) return;
  axis.wanted = "kg";
  points.warnings.push_back({file, source.line, "", "",
                             formatted("the unit {} is taken as a mass, as it is everywhere in a scene. Standard "
                                       "gravity is \"gn\", and the force of a pound \"lbf\".",
                                       excerpt(axis.unit))});
}

/// A column without a unit is not taken for SI if a title may be speaking of it.
void check_titles(const AxisSource& source, const std::string& wanted, const std::string& file,
                  std::string_view setting) {
  if (wanted.empty()) return;
  for (const std::string& unit : source.title_units)
    if (read_unit(unit, wanted).conversion.value_or(Conversion()).factor != 1 ||
        (is_foreign_unit(unit) && wanted != "s"))
      refuse(file, source.line,
             formatted("{} has no unit, and a line above the data names {}. Give its unit with {}, or 1 there to "
                       "take the numbers as written.",
                       source.title, excerpt(unit), setting));
}

}  // namespace

ColumnChoice column_named(const std::string& text) {
  if (text.empty()) return {};
  if (text.size() > 6 || !ranges::all_of(text, is_digit)) return text;
  return std::stoi(text);
}

std::string AxisSource::description() const {
  if (unit.empty()) return title + ", as written";
  return formatted("{}, {} {}", title, parse_number(unit) ? "times" : "in", unit);
}

void TablePoints::add(double at, double value, const std::string& file, int line) {
  const std::size_t count = x.size();
  if (count > 0 && at < x.back())
    refuse(file, line, formatted("x goes backwards, from {} to {}. Put the rows in order of rising x.", x.back(), at));
  if (count > 1 && at == x[count - 2])
    refuse(file, line,
           formatted("x is {} for the third time. Two rows with one x make a jump; remove the others, or save x with "
                     "more digits.",
                     at));
  x.push_back(at);
  y.push_back(value);
}

std::string TablePoints::description() const {
  return formatted("{}, against {}", y_source.description(), x_source.description());
}

void convert_axis(std::vector<double>& values, AxisSource& source, const AxisRequest& request, const std::string& file,
                  std::string_view setting, std::string_view picker) {
  const bool is_given = !request.unit.empty();
  const std::string& label = is_given ? request.unit : source.heading.unit;
  const UnitReading reading =
      is_given ? read_unit(label, request.wanted, source.heading.name) : read_unit(source.heading, request.wanted);
  if (!reading.problem.empty() && is_given)
    refuse(file, source.line,
           formatted("in {}, {}. Give the unit of {}, such as {}, or 1 for the numbers as written.", setting,
                     reading.problem, source.title, request.wanted.empty() ? "mm, kN or gn" : request.wanted));
  if (!reading.problem.empty())
    refuse(file, source.line,
           formatted(
               "in {}, {}. If these are the right numbers, give their unit with {}, or 1 there to take them as "
               "written.{}",
               source.title, reading.problem, setting,
               picker.empty() || source.column == 0 ? "" : formatted(" If not, pick another column with {}.", picker)));
  if (!is_given && (label.empty() || !reading.conversion)) check_titles(source, request.wanted, file, setting);
  if (!reading.conversion || label == "1" || label == "-") return;
  const Conversion& to_si = *reading.conversion;
  source.unit = label;
  source.is_rescaled = to_si.factor != 1;
  if (!source.is_rescaled) return;
  for (double& value : values)
    if (!std::isfinite(value = to_si(value)))
      refuse(file, source.line,
             formatted("a number in {} is too large in SI. Check that it is in {}.", source.title, excerpt(label)));
}

void convert_argument(std::vector<double>& values, AxisSource& source, const TableRequest& request,
                      const std::string& file) {
  const char* setting = request.names.x_unit;
  const std::string& label = request.x.unit.empty() ? source.heading.unit : request.x.unit;
  if (read_unit(label, request.x.wanted).conversion.value_or(Conversion()).factor < 0)
    refuse(file, source.line, formatted("the unit {} is negative. Give a positive {}.", excerpt(label), setting));
  convert_axis(values, source, request.x, file, setting, request.names.x);
  // Seconds since 1970 stay below this for a thousand years; milliseconds passed it in 1973.
  constexpr double latest_second = 1e11;
  if (request.x.wanted == "s" && label.empty() && !values.empty() && values.front() > latest_second)
    refuse(file, source.line,
           formatted("{} starts at {}, so it seems to count a clock's ticks. Give their unit, such as ms or ns, "
                     "with {}.",
                     source.title, values.front(), setting));
}

TableFormat table_format(const std::filesystem::path& path, std::string_view text) {
  std::string name = lower_case(path.filename().string());
  if (name.ends_with(".txt")) name.resize(name.size() - 4);  // as browsers and Notepad add
  if (name.ends_with(".at2") || name.ends_with(".vt2") || name.ends_with(".dt2") ||
      (text.starts_with("PEER ") && contains(text.substr(0, 1000), "NPTS")))
    return TableFormat::peer;
  if (is_esm(text)) return TableFormat::esm;
  if (name.ends_with(".rse") || name.ends_with(".rse.xml")) return TableFormat::rocksim;
  return name.ends_with(".eng") ? TableFormat::rasp : TableFormat::delimited;
}

TablePoints read_table_file(const std::filesystem::path& path, const TableRequest& request) {
  refuse_binary_record(path);
  std::string text = read_text_file(path);
  const std::string file = path.string();
  const TableFormat format = table_format(path, text);
  if (format == TableFormat::delimited) refuse_foreign_record(text, file);
  check_settings(format, request, file);
  TablePoints points = read_as(format, std::move(text), file, request);
  points.format = format;
  if (const std::string& motion = points.y_source.heading.name;
      (format == TableFormat::peer || format == TableFormat::esm) && motion != "acceleration" &&
      request.y.wanted == "m/s^2" && request.y.unit.empty())
    refuse(file, points.y_source.line,
           formatted("this is a record of {}, and an acceleration is wanted. Use the {} file.", motion,
                     format == TableFormat::peer ? ".AT2" : "ACC"));
  if (const Heading& heading = points.y_source.heading;
      format == TableFormat::delimited && request.y.wanted == "m/s^2" && request.y.unit.empty() &&
      heading.unit.empty() && has_word(heading.name, " displacement disp position velocity vel speed ") &&
      !contains(lower_case(heading.name), "acc"))
    refuse(file, points.y_source.line,
           formatted("{} is not named as an acceleration. Pick another with {}, or give its unit with {}.",
                     points.y_source.title, request.names.y, request.names.y_unit));
  convert_argument(points.x, points.x_source, request, file);
  AxisRequest value = request.y;
  update_as_in_scene(value, points.y_source, points, file);
  convert_axis(points.y, points.y_source, value, file, request.names.y_unit, request.names.y);
  return points;
}

}  // namespace hooke
