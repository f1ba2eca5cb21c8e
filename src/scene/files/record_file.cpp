#include "scene/files/record_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "scene/files/even_times.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {
namespace {

using namespace text_scan;

constexpr int most_header_lines = 50;
constexpr std::size_t marked_length = 4000;  // bytes, down to the marks by which a format is known

struct Motion {
  std::string_view name, extension, usual_unit, si_unit;
};
constexpr auto motions = std::to_array<Motion>(
    {{"acceleration", ".at2", "g", "m/s^2"}, {"velocity", ".vt2", "cm/s", "m/s"}, {"displacement", ".dt2", "cm", "m"}});

/// Fixed-width columns leave no room before a minus sign: "-.1E-03-.2E-03". But ".1-100" is one number, too
/// small to have room for its E.
std::string_view take_fortran_number(std::string_view& word) {
  std::size_t length = 1;
  while (length < word.size() && !((word[length] == '-' || word[length] == '+') && is_digit(word[length - 1])))
    ++length;
  if (!contains(word.substr(length), ".")) length = word.size();
  const std::string_view number = word.substr(0, length);
  word.remove_prefix(length);
  return number;
}

struct PeerHeader {
  double count = 0, step = 0;
  int line = 0;
};

/// Takes the lines down to "NPTS= 5372, DT= .0100 SEC" or, in older files, "5372 .0100 NPTS, DT".
PeerHeader take_peer_header(std::string_view& text, const std::string& file) {
  for (int line = 1; line <= most_header_lines && !text.empty(); ++line) {
    std::string lower = lower_case(take_line(text));
    std::replace_if(
        lower.begin(), lower.end(), [](char letter) { return letter == '=' || letter == ','; }, ' ');
    const std::vector<std::string_view> words = words_of(lower);
    const auto after = [&](std::string_view name) {
      const auto found = ranges::find(words, name);
      return words.end() - found > 1 ? found[1] : std::string_view();
    };
    if (after("npts").empty()) continue;
    const bool is_old = after("npts") == "dt";
    std::string_view step_text = is_old ? words[1] : after("dt");
    if (step_text.ends_with("sec")) step_text.remove_suffix(3);
    const double count = parse_number(is_old ? words[0] : after("npts")).value_or(0),
                 step = parse_number(step_text).value_or(0);
    if (count < 2 || count != std::floor(count) || step <= 0 || !std::isfinite(count * step))
      refuse(file, line, "NPTS must be a whole number from 2 and DT positive, as in 'NPTS= 4000, DT= .0100 SEC'.");
    return {count, step, line};
  }
  refuse(file, 1,
         "a PEER record needs a header line such as 'NPTS= 4000, DT= .0100 SEC'. Add it or, if the file has columns of "
         "time and value, name it .csv.");
}

/// The unit in "IN UNITS OF CM/S", "Velocity in cm/s" or "Velocity (cm/s)", of a line in lower case.
std::string unit_in(std::string_view line, bool names_motion) {
  const std::vector<std::string_view> words = words_of(line);
  std::string found;
  for (std::size_t i = 1; i < words.size(); ++i) {
    std::string_view word = words[i];
    while (word.size() > 1 && contains(".,;", word.substr(word.size() - 1))) word.remove_suffix(1);
    const bool is_bracketed = word.size() > 2 && contains("([", word.substr(0, 1));
    if (is_bracketed) word = word.substr(1, word.size() - 2);
    if (i > 1 && words[i - 2] == "units" && words[i - 1] == "of") return std::string(word);
    if (names_motion && (is_bracketed || words[i - 1] == "in") && (is_known_unit(word) || is_foreign_unit(word)))
      found = word;
  }
  return found;
}

bool has_only_numbers(std::string_view line) {
  for (std::string_view word : words_of(line))
    while (!word.empty())
      if (!parse_number(take_fortran_number(word))) return false;
  return true;
}

struct EsmField {
  std::string_view value;
  int line = 1;
};
using EsmHeader = std::map<std::string_view, EsmField>;

/// Takes the lines of the form "KEY: value". Their number differs between the format's versions.
EsmHeader take_esm_header(std::string_view& text, int& line) {
  EsmHeader header;
  for (std::string_view rest = text; !rest.empty(); text = rest, ++line) {
    const std::string_view entry = trimmed(take_line(rest));
    const std::size_t colon = entry.find(':');
    if (colon != std::string_view::npos)
      header.try_emplace(trimmed(entry.substr(0, colon)), EsmField{trimmed(entry.substr(colon + 1)), line + 1});
    else if (parse_number(entry.substr(0, entry.find(','))))
      break;
  }
  return header;
}

/// A format is known by a mark on its first line together with one further down, in lower case.
struct ForeignFormat {
  std::string_view name, first_line, header;
};
constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"NIED's K-NET or KiK-net", "origin time", "scale factor"},
    {"the COSMOS", "(format v0", "text lines"},
    {"GeoNet's V1A or V2A", "accelerogram", "gns science"},
    {"CSMIP's V1 or V2", "corrected accelerogram", "chan "},
    {"the USGS's SMC", "1 uncorrected accelerogram", "-32768"},
    {"the USGS's SMC", "2 corrected accelerogram", "-32768"},
    {"BHRC's V1", "* vol1ds", "no. of points"},
});

[[noreturn]] void refuse_format(const std::string& file, std::string_view name) {
  refuse(file, 1,
         formatted("this is a ground motion in {} format, which Hooke does not read. Get the record in PEER's or "
                   "ESM's format, or convert it, with gmprocess for one, to a CSV file with a header such as "
                   "'time (s),acceleration (cm/s^2)'.",
                   name));
}

}  // namespace

void refuse_binary_record(const std::filesystem::path& path) {
  // Archives name their files by station and day, so the first bytes decide. A SAC header's 77th word is its version.
  constexpr std::size_t sac_version_at = 304;
  std::string head(sac_version_at + 4, ' ');
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  // miniSEED 2 begins with six digits and a letter for its quality.
  const bool is_seed_2 = std::all_of(head.begin(), head.begin() + 6, is_digit) && contains("DRQM", head.substr(6, 1)) &&
                         head.find('\0') != std::string::npos;
  if (is_seed_2 || head.starts_with("MS\3")) refuse_format(path.string(), "the miniSEED");
  const auto is_sac_version = [&](char version) {
    const std::string zeros(3, '\0');
    return head.ends_with(version + zeros) || head.ends_with(zeros + version);
  };
  if (is_sac_version(6) || is_sac_version(7) || lower_case(path.extension().string()) == ".sac")
    refuse_format(path.string(), "the SAC");
}

void refuse_foreign_record(std::string_view text, const std::string& file) {
  const std::string header = lower_case(text.substr(0, marked_length));
  std::string_view rest = header;
  const std::string_view first_line = take_line(rest);
  for (const ForeignFormat& format : foreign_formats)
    if (contains(first_line, format.first_line) && contains(header, format.header)) refuse_format(file, format.name);
}

bool is_esm(std::string_view text) {
  return trimmed(text).starts_with("EVENT_NAME:") && contains(text.substr(0, marked_length), "SAMPLING_INTERVAL_S:");
}

TablePoints read_esm(std::string_view text, const std::string& file) {
  int line = 0;
  EsmHeader header = take_esm_header(text, line);
  const EsmField kind = header["DATA_TYPE"], unit = header["UNITS"], size = header["NDATA"],
                 interval = header["SAMPLING_INTERVAL_S"];
  if (contains(lower_case(kind.value), "spectrum"))
    refuse(file, kind.line, "this is a response spectrum, not a motion. Use the record's ACC file.");
  const double count = parse_number(size.value).value_or(0), step = parse_number(interval.value).value_or(0);
  if (count < 2 || count != std::floor(count))
    refuse(file, size.line, "NDATA must be a whole number from 2, as in 'NDATA: 4000'.");
  if (step <= 0 || !std::isfinite(count * step))
    refuse(file, interval.line, "SAMPLING_INTERVAL_S must be positive, as in 'SAMPLING_INTERVAL_S: 0.005'.");
  const auto* const motion = ranges::find_if(
      motions, [&](const Motion& one) { return read_unit(unit.value, one.si_unit).conversion.has_value(); });
  if (unit.value.empty() || motion == motions.end())
    refuse(
        file, unit.line,
        formatted("UNITS must be a unit of motion, as in 'UNITS: cm/s^2', and is {}. Correct it or, if the record is "
                  "in counts, use one that has been converted.",
                  excerpt(unit.value)));

  TablePoints points{
      .x_source = {.title = formatted("times {} apart", step), .heading = {"time", "s"}, .line = interval.line},
      .y_source = {.title = formatted("the record's {}", motion->name),
                   .heading = {std::string(motion->name), std::string(unit.value)},
                   .line = unit.line}};
  while (!text.empty()) {
    ++line;
    const std::string_view number = trimmed(take_line(text));
    if (number.empty()) continue;
    const std::optional<double> value = parse_number(number);
    if (!value)
      refuse(
          file, line,
          formatted("{} is not a finite number. An ESM record has one a line, such as -1.5 or 2e-3.", excerpt(number)));
    points.add(even_time(points.x.size(), step), *value, file, line);
  }
  if (static_cast<double>(points.x.size()) != count)
    refuse(file, line,
           formatted("the record has {} values, but line {} says NDATA: {}. Get the whole file, or correct NDATA.",
                     points.x.size(), size.line, count));
  return points;
}

AxisSource peer_quantity(std::string_view text, const std::string& file) {
  std::string name = lower_case(file);
  if (name.ends_with(".txt")) name.resize(name.size() - 4);
  const Motion* motion = motions.data();
  for (const Motion& other : motions)
    if (name.ends_with(other.extension)) motion = &other;
  AxisSource source{.line = 1};
  for (int line = 1; line <= most_header_lines && !text.empty() && source.heading.unit.empty(); ++line) {
    const std::string lower = lower_case(take_line(text));
    const auto* const named =
        ranges::find_if(motions, [&](const Motion& other) { return contains(lower, other.name); });
    source.heading.unit = unit_in(lower, named != motions.end());
    // A title may speak of a "velocity pulse".
    if (named != motions.end() && (!source.heading.unit.empty() || contains(lower, std::string(named->name) + " time")))
      motion = named;
    if (!source.heading.unit.empty()) source.line = line;
    if (contains(lower, "npts")) break;
  }
  if (source.heading.unit.empty()) source.heading.unit = motion->usual_unit;
  for (const Motion& other : motions)
    if (read_unit(source.heading.unit, other.si_unit).conversion) motion = &other;
  source.heading.name = motion->name;
  source.title = formatted("the record's {}", motion->name);
  return source;
}

TablePoints read_peer(std::string_view text, const std::string& file) {
  TablePoints points{.y_source = peer_quantity(text, file)};
  const PeerHeader header = take_peer_header(text, file);
  points.x_source = {.title = formatted("times {} apart", header.step), .heading = {"time", "s"}, .line = header.line};
  const auto is_complete = [&] { return static_cast<double>(points.x.size()) >= header.count; };
  int line = header.line;
  while (!text.empty()) {
    ++line;
    const std::string_view values = take_line(text);
    if (is_complete() && !has_only_numbers(values)) break;
    for (std::string_view word : words_of(values))
      while (!word.empty()) {
        const std::string_view number = take_fortran_number(word);
        const std::optional<double> value = parse_number(number);
        if (!value && is_complete()) return points;
        if (!value)
          refuse(file, line,
                 formatted("{} is not a finite number, and comes after only {} of the NPTS = {} values. Write a "
                           "plain number such as -1.5 or 2e-3, or correct NPTS.",
                           excerpt(number), points.x.size(), header.count));
        if (!is_complete())
          points.add(even_time(points.x.size(), header.step), *value, file, line);
        else if (*value != 0)  // zeros pad the last line
          refuse(file, line,
                 formatted("there are more values than NPTS = {} on line {}. Correct NPTS, or remove the rest.",
                           header.count, header.line));
      }
  }
  if (!is_complete())
    refuse(
        file, line,
        formatted("the record ends after {} values, but line {} says NPTS = {}. Get the whole file, or correct NPTS.",
                  points.x.size(), header.line, header.count));
  return points;
}

}  // namespace hooke
