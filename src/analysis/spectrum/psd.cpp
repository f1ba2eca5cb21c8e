// Power spectral densities, and the units that their files give.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "hooke/response.hpp"
#include "scene/files/delimited_file.hpp"
#include "scene/files/delimited_series.hpp"
#include "scene/text/text_file.hpp"
#include "scene/text/text_scan.hpp"
#include "scene/units/units.hpp"

namespace hooke {
namespace {

using text_scan::contains;

void replace_all(std::string& text, std::string_view old, std::string_view by) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += by.size())
    text.replace(at, old.size(), by);
}

/// X, from a text that has X²/Hz in it. It is empty if something else is per Hz, and there is none if nothing is.
std::optional<std::string> squared_unit(std::string text) {
  for (const auto& [old, by] : {std::pair{"²", "^2"},
                                {"⁴", "^4"},
                                {"**", "^"},
                                {" /", "/"},
                                {"/ ", "/"},
                                {" per ", "/"},
                                {"_per_", "/"},
                                {"m^2/s^4", "(m/s^2)^2"},
                                {"m2/s4", "(m/s^2)^2"},
                                {"m^2/s^2", "(m/s)^2"},
                                {"rms", ""},
                                {"RMS", ""}})
    replace_all(text, old, by);
  const std::string lower = text_scan::lower_case(text);
  if (contains(lower, "√hz") || contains(lower, "sqrt") || contains(lower, "rthz")) return "";
  const std::size_t end = lower.rfind("/hz");
  if (end == std::string::npos) return std::nullopt;
  text.erase(end);
  if (text.ends_with("^2)")) text.pop_back();
  if (!text.ends_with('2')) return "";
  text.erase(text.size() - (text.ends_with("^2") ? 2 : 1));
  if (!text.ends_with(')')) return text.substr(text.find_last_of(" ([{,;\t\n\"_:=") + 1);
  text.pop_back();
  return text.substr(text.rfind('(') + 1);
}

/// The slope of a piece on log-log axes; none beside a zero.
std::optional<double> log_slope(const Psd& psd, std::size_t end) {
  const auto &f = psd.frequencies_hz, &s = psd.density;
  if (f[end - 1] == 0 || s[end - 1] == 0 || s[end] == 0) return std::nullopt;
  return std::log(s[end] / s[end - 1]) / std::log(f[end] / f[end - 1]);
}

/// From 1: the first column that is headed as a frequency, or else the first in use.
int frequency_column(const DelimitedFile& delimited) {
  for (std::size_t column = 0; column < delimited.headers().size(); ++column) {
    const std::string header = text_scan::lower_case(delimited.headers()[column]);
    if (!squared_unit(header) && (header.starts_with("freq") || contains(header, "hz")))
      return static_cast<int>(column) + 1;
  }
  for (std::size_t column = 0; column < delimited.columns(); ++column)
    if (is_in_use(delimited, column)) return static_cast<int>(column) + 1;
  return 1;
}

}  // namespace

Psd Psd::load(const std::filesystem::path& file, const std::string& column, const std::string& unit) {
  const std::string name = file.string(), text = read_text_file(file);
  const DelimitedFile delimited = DelimitedFile::parse(text, name);
  const TableRequest request{
      .x = {frequency_column(delimited), "", "Hz"}, .y = {column_named(column), "1"}, .names = record_options};
  const DelimitedSeries series(delimited, request);
  TablePoints points{.x_source = series.x_source(), .y_source = series.y_source()};
  for (std::size_t row = 0; row < delimited.rows(); ++row) {
    if (!series.has_point(row)) {
      // Densities that share a file may have break points of their own.
      if (!delimited.cell(row, points.y_source.column - 1).empty())
        text_scan::refuse(name, delimited.line(row), "a density has no frequency. Give one, or remove the line.");
      if (delimited.columns() == 2 && !delimited.cell(row, points.x_source.column - 1).empty())
        text_scan::refuse(name, delimited.line(row), "a frequency has no density. Give one, or remove the line.");
      continue;
    }
    if (series.x(row) < 0 || series.y(row) < 0)
      text_scan::refuse(name, delimited.line(row),
                        "a frequency or a density is negative. Give a one-sided density, and not in dB.");
    points.add(series.x(row), series.y(row), name, delimited.line(row));
  }
  if (points.x.size() < 2)
    text_scan::refuse(name, delimited.line(0), "a spectral density needs at least two points. Add one.");
  const AxisSource &frequencies = points.x_source, &values = points.y_source;
  const std::string& written = frequencies.heading.unit;
  const std::optional<Conversion> to_hertz = read_unit(written, "Hz").conversion;
  if (!written.empty() && !frequencies.heading.is_doubtful && (!to_hertz || contains(written, "rad")))
    text_scan::refuse(
        name, frequencies.line,
        formatted("{} is no frequency in Hz. Put that first, with the density per Hz.", frequencies.title));

  // The unit is in the column's header, in a row of units, or in a line above the data.
  std::string_view rest = text;
  for (int line = 1; line < delimited.line(0); ++line) text_scan::take_line(rest);
  const std::vector<std::string>& headers = delimited.headers();
  std::optional<std::string> squared = squared_unit(unit);
  for (const std::string& place :
       {values.column <= std::ssize(headers) ? headers[values.column - 1] : "", values.heading.unit,
        delimited.columns() == 2 || values.heading.unit.empty() ? text.substr(0, text.size() - rest.size()) : ""})
    if (!squared && unit.empty()) squared = squared_unit(place);
  const bool is_gravity = squared && ranges::contains(std::array{"g", "gn", "gs"}, text_scan::lower_case(*squared));
  const std::string base = is_gravity ? "gn" : squared.value_or("");
  const std::optional<Conversion> to_si = base.empty() ? std::nullopt : read_unit(base, "").conversion;
  const bool has_unit =
      squared || (unit.empty() ? !values.heading.unit.empty() && !values.heading.is_doubtful : unit != "1");
  if (has_unit && !to_si)
    text_scan::refuse(name, values.line,
                      formatted("the unit of {} is no square per Hz that Hooke knows. Give one such as "
                                "g^2/Hz or N^2/Hz with --unit, or 1 there to take the numbers as SI.",
                                values.title));
  for (double& frequency : points.x) frequency = to_hertz.value_or(Conversion())(frequency);
  for (double& density : points.y) density *= std::pow(to_si.value_or(Conversion()).factor, 2);
  return {name, std::move(points.x), std::move(points.y), is_gravity ? "m/s^2" : base,
          formatted("{}, {}, against {}", values.title,
                    has_unit ? "in (" + squared.value_or("") + ")²/Hz" : "taken as SI", frequencies.title)};
}

double Psd::at(double frequency_hz) const {
  if (!(frequency_hz >= frequencies_hz.front() && frequency_hz <= frequencies_hz.back())) return 0;
  const std::size_t end = ranges::upper_bound(frequencies_hz, frequency_hz) - frequencies_hz.begin();
  if (end == density.size()) return density.back();
  const double from = frequencies_hz[end - 1];
  if (const std::optional<double> slope = log_slope(*this, end))
    return density[end - 1] * std::pow(frequency_hz / from, *slope);
  return std::lerp(density[end - 1], density[end], (frequency_hz - from) / (frequencies_hz[end] - from));
}

double Psd::rms() const {
  double sum = 0;
  for (std::size_t end = 1; end < density.size(); ++end) {
    const double from = frequencies_hz[end - 1], to = frequencies_hz[end];
    if (const std::optional<double> slope = to > from ? log_slope(*this, end) : std::nullopt) {
      const double span = std::log(to / from), growth = (*slope + 1) * span;
      sum += density[end - 1] * from * span * (growth == 0 ? 1 : std::expm1(growth) / growth);
    } else {
      sum += (to - from) * (density[end - 1] + density[end]) / 2;
    }
  }
  return std::sqrt(sum);
}

}  // namespace hooke
