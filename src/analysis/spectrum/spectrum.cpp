#include "hooke/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "analysis/spectrum/record_oscillator.hpp"
#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "numeric/spacing.hpp"
#include "scene/files/table_file.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {
namespace {

using text_scan::refuse;

void check(const Record& record, const SpectrumOptions& options) {
  constexpr double shortest = 1e-12, longest = 1e12, most_damping = 1e6;
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (record.time.size() < 2 || record.time.size() != record.acceleration.size() ||
      !ranges::all_of(record.time, is_finite) || !ranges::all_of(record.acceleration, is_finite) ||
      !std::is_sorted(record.time.begin(), record.time.end()) || record.time.back() == record.time.front())
    refuse(record.name, 0, "a record needs rising times, at least two, and a finite acceleration for each.");
  if (!(options.damping >= 0 && options.damping <= most_damping))
    refuse("--damping", 0,
           formatted("{} is out of range. Give a ratio to critical damping from 0 to {:.0e}, such as 0.05.",
                     options.damping, most_damping));
  if (!std::isfinite(options.scale)) refuse("--scale", 0, "it is not finite. Give a number.");
  if (options.scale != 1) record.require_scalable();
  if (options.periods.size() > limits::listed_values)
    refuse("--periods", 0, formatted("there are over {} periods. Give fewer.", limits::listed_values));
  for (const double period : options.periods)
    if (period != 0 && !(period >= shortest && period <= longest))
      refuse("--periods", 0,
             formatted("{} is out of range. Give 0, or from {:.0e} to {:.0e} s.", period, shortest, longest));
}

/// Whole decades: from 0.01 to 10 s for a usual ground motion, and shorter for a shock.
std::vector<double> default_periods(std::span<const Record> records) {
  double low = INFINITY, high = -INFINITY;
  for (const Record& record : records) {
    const double duration = record.time.back() - record.time.front();
    const double step = duration / static_cast<double>(record.time.size() - 1);
    low = std::min(low, std::floor(std::log10(std::min(2 * step, duration / 100)) + 1e-6));
    high = std::max(high, std::ceil(std::log10(std::min(10 * duration, std::max(10.0, 100 * step))) - 1e-6));
  }
  std::vector<double> periods =
      spaced(std::pow(10, std::clamp(low, -12.0, 11.0)), std::pow(10, std::clamp(high, -11.0, 12.0)), 100, true);
  for (double& period : periods) period = with_digits(period, 4);
  return periods;
}

/// Each file's name without its folder and ending, or with them if that is needed to tell it from the others.
std::vector<std::string> distinct_names(const std::vector<Record>& records) {
  std::vector<std::string> stems = {"mean", "envelope"}, names;
  for (const Record& record : records) stems.push_back(std::filesystem::path(record.name).stem().string());
  for (const Record& record : records) {
    const std::string& stem = stems[2 + names.size()];
    const std::string name = ranges::count(stems, stem) == 1 ? stem : record.name == stem ? "./" + stem : record.name;
    if (ranges::contains(names, name)) refuse(record.name, 0, "it is given twice, and would count twice. Remove one.");
    names.push_back(name);
  }
  return names;
}

SpectrumPoint respond(const Record& record, double period, const SpectrumOptions& options) {
  const std::vector<double>& acceleration = record.acceleration;
  const double scale = std::abs(options.scale);
  if (period == 0) {
    const auto [least, most] = std::minmax_element(acceleration.begin(), acceleration.end());
    const double peak = scale * std::max(-*least, *most);
    return {.psa = peak, .sa = peak};
  }
  const double omega = 2 * std::numbers::pi / period;
  RecordOscillator oscillator(omega, options.damping);
  for (std::size_t i = 1; i < acceleration.size(); ++i)
    oscillator.follow(record.time[i - 1], record.time[i], acceleration[i - 1], acceleration[i]);
  const RecordOscillator::Peaks peaks = oscillator.final_peaks();
  const double sd = scale * peaks.displacement;
  return {period, sd, omega * sd, omega * omega * sd, scale * peaks.velocity, scale * peaks.absolute_acceleration};
}

SpectrumPoint finite_response(const Record& record, double period, const SpectrumOptions& options) {
  const SpectrumPoint point = respond(record, period, options);
  if (!std::isfinite(point.sd + point.psv + point.psa + point.sv + point.sa))
    refuse(record.name, 0,
           formatted("the response at a period of {} s is too large for a number. Check the record's values and "
                     "the scale.",
                     period));
  return point;
}

}  // namespace

Record Record::load(const std::filesystem::path& file, const std::string& column, const std::string& time_column,
                    const FileUnits& units) {
  TablePoints points = read_table_file(file, {.x = {column_named(time_column), units.time_unit, "s"},
                                              .y = {column_named(column), units.unit, "m/s^2"},
                                              .dt = units.dt,
                                              .names = record_options});
  const AxisSource& source = points.y_source;
  if (points.format != TableFormat::delimited && source.heading.name != "acceleration")
    refuse(file.string(), source.line,
           formatted("this is a record of {}. Give one of acceleration, such as an .AT2.", source.heading.name));
  // PEER's records are customarily scaled as they are, in g.
  const bool is_unasked = points.format != TableFormat::peer && source.is_rescaled && units.unit.empty();
  return {.name = file.string(),
          .time = std::move(points.x),
          .acceleration = std::move(points.y),
          .unit = source.unit.empty() ? "" : "m/s^2",
          .time_unit = points.x_source.unit.empty() ? "" : "s",
          .description = points.description(),
          .header_unit = is_unasked ? source.unit : "",
          .warnings = std::move(points.warnings)};
}

void Record::require_scalable() const {
  if (header_unit.empty()) return;
  refuse(name, 0,
         formatted("the record is in {0}, which is converted to SI, so --scale may convert it twice. If it is there "
                   "to convert, remove it or add --unit 1. To scale the converted record, add --unit {0}.",
                   text_scan::excerpt(header_unit)));
}

Spectrum spectrum(const Record& record, const SpectrumOptions& options) {
  check(record, options);
  const std::vector<double> periods = options.periods.empty() ? default_periods({&record, 1}) : options.periods;
  Spectrum result = {.damping = options.damping, .scale = options.scale};
  for (const double period : periods) {
    const double share = static_cast<double>(result.points.size()) / static_cast<double>(periods.size());
    result.interrupted = options.progress && !options.progress(share);
    if (result.interrupted) break;
    result.points.push_back(finite_response(record, period, options));
  }
  return result;
}

Spectra spectra(const std::vector<Record>& records, const SpectrumOptions& options) {
  if (records.empty()) refuse("", 0, "there is no record. Give one or more.");
  for (const Record& record : records) check(record, options);
  const Spectrum empty = {.damping = options.damping, .scale = options.scale};
  Spectra result = {distinct_names(records), std::vector(records.size(), empty), empty, empty};
  const std::vector<double> periods = options.periods.empty() ? default_periods(records) : options.periods;
  for (const double period : periods) {
    const double share = static_cast<double>(result.mean.points.size()) / static_cast<double>(periods.size());
    result.interrupted = options.progress && !options.progress(share);
    if (result.interrupted) break;
    SpectrumPoint& mean = result.mean.points.emplace_back(SpectrumPoint{period});
    SpectrumPoint& envelope = result.envelope.points.emplace_back(SpectrumPoint{period});
    for (std::size_t i = 0; i < records.size(); ++i) {
      const SpectrumPoint& point = result.each[i].points.emplace_back(finite_response(records[i], period, options));
      for (const auto member :
           {&SpectrumPoint::sd, &SpectrumPoint::psv, &SpectrumPoint::psa, &SpectrumPoint::sv, &SpectrumPoint::sa}) {
        mean.*member += point.*member / static_cast<double>(records.size());
        envelope.*member = std::max(envelope.*member, point.*member);
      }
    }
  }
  return result;
}

}  // namespace hooke
