#include "scene/table_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/suggest.hpp"
#include "scene/sheet.hpp"
#include "scene/text_file.hpp"
#include "scene/text_scan.hpp"

namespace hooke {
namespace {

using namespace text_scan;

constexpr double standard_gravity = 9.80665;

void add_point(TablePoints& points, double x, double y, const std::string& file, int line) {
  const std::size_t count = points.x.size();
  if (count > 0 && x < points.x.back())
    refuse(file, line,
           fmt::format("x goes backwards, from {} to {}. Put the rows in order of rising x.", points.x.back(), x));
  if (count > 1 && x == points.x[count - 2])
    refuse(file, line,
           fmt::format("x is {} for the third time. Two rows with one x make a jump; remove the others, or save x with "
                       "more digits.",
                       x));
  points.x.push_back(x);
  points.y.push_back(y);
}

double number_in(std::string_view word, const std::string& file, int line) {
  if (const auto value = parse_number(word)) return *value;
  refuse(file, line,
         fmt::format("{} is not a finite number. Write a plain number such as -1.5 or 2e-3.", excerpt(word)));
}

/// A default is the first or second column, not counting any that are empty throughout.
std::size_t default_column(const Sheet& sheet, std::size_t place) {
  constexpr std::size_t widest_margin = 32;
  for (std::size_t column = 0; column < std::min(sheet.columns(), widest_margin); ++column) {
    const bool is_named = !sheet.headers().empty() && !sheet.headers()[column].empty();
    bool is_used = is_named;
    for (std::size_t row = 0; row < sheet.rows() && !is_used; ++row) is_used = !sheet.cell(row, column).empty();
    if (is_used && !is_named && column == 0 && !sheet.headers().empty())
      refuse(sheet.file(), sheet.header_line(),
             R"(the first column has no header, so it may only number the rows. Pick the columns with "x" and "y".)");
    if (is_used && place-- == 0) return column;
  }
  refuse(sheet.file(), sheet.line(0),
         "a table needs two columns, x and y, and there is only one. Separate them with commas, semicolons, tabs or "
         "spaces.");
}

TablePoints read_columns(const Sheet& sheet, const ColumnChoice& x, const ColumnChoice& y) {
  if (sheet.rows() == 0)
    refuse(sheet.file(), sheet.header_line(), "there are no rows of numbers. Give one point per line.");
  const std::size_t x_column = chosen_column(sheet, x, 0), y_column = chosen_column(sheet, y, 1);
  if (x_column == y_column && (x.index() == 0 || y.index() == 0))
    refuse(sheet.file(), sheet.line(0),
           fmt::format(R"(column {} would be both x and y. Pick both "x" and "y".)", x_column + 1));
  TablePoints points;
  points.x_unit = unit_label(sheet, x_column);
  points.y_unit = unit_label(sheet, y_column);
  points.x.reserve(sheet.rows());
  points.y.reserve(sheet.rows());
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    const double at = sheet.number(row, x_column);
    add_point(points, at, sheet.number(row, y_column), sheet.file(), sheet.line(row));
  }
  if (sheet.rows() < 2)
    refuse(sheet.file(), sheet.line(0), "there is only one point. Give at least two, one per line.");
  return points;
}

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
  constexpr int longest_header = 50;
  for (int line = 1; line <= longest_header && !text.empty(); ++line) {
    std::string lower = lower_case(take_line(text));
    std::replace_if(
        lower.begin(), lower.end(), [](char letter) { return letter == '=' || letter == ','; }, ' ');
    const std::vector<std::string_view> words = words_of(lower);
    const auto after = [&](std::string_view name, std::ptrdiff_t places = 1) {
      const auto found = std::find(words.begin(), words.end(), name);
      return words.end() - found > places ? found[places] : std::string_view();
    };
    if (const std::string_view unit = after("units", 2); after("units") == "of" && unit != "g" && unit != "g.")
      refuse(file, line,
             fmt::format("this record is in {}, not in g. Use the acceleration record (.AT2), or convert it to CSV.",
                         excerpt(unit)));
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

TablePoints read_peer(std::string_view text, const std::string& file) {
  const PeerHeader header = take_peer_header(text, file);
  // Dividing by a whole rate gives 0.07 for the seventh step of 0.01; multiplying gives 0.07000000000000001.
  const double rate = std::round(1 / header.step);
  const bool has_whole_rate = rate > 0 && 1 / rate == header.step;
  TablePoints points;
  points.y_unit = "m/s^2";
  int line = header.line;
  while (!text.empty()) {
    ++line;
    for (std::string_view word : words_of(take_line(text)))
      while (!word.empty()) {
        const double value = standard_gravity * number_in(take_fortran_number(word), file, line);
        const auto index = static_cast<double>(points.x.size());
        if (!std::isfinite(value)) refuse(file, line, "a value is too large. Check that the record is in g.");
        if (index < header.count)
          add_point(points, has_whole_rate ? index / rate : index * header.step, value, file, line);
        else if (value != 0)  // zeros pad the last line
          refuse(file, line,
                 fmt::format("there are more values than NPTS = {} on line {}. Correct NPTS, or remove the rest.",
                             header.count, header.line));
      }
  }
  if (static_cast<double>(points.x.size()) < header.count)
    refuse(
        file, line,
        fmt::format("the record ends after {} values, but line {} says NPTS = {}. Get the whole file, or correct NPTS.",
                    points.x.size(), header.line, header.count));
  return points;
}

TablePoints read_rasp(std::string_view text, const std::string& file) {
  constexpr std::size_t header_words = 7;
  TablePoints points{{0}, {0}};
  int header_line = 0, last_line = 1;
  for (int line = 1; !text.empty(); ++line) {
    const std::string_view whole = take_line(text);
    const std::vector<std::string_view> words = words_of(whole.substr(0, whole.find(';')));
    if (words.empty()) continue;
    last_line = line;
    const bool is_header = words.size() >= header_words && parse_number(words[1]) && parse_number(words[2]) &&
                           !(parse_number(words[0]) && parse_number(words[6]));
    if (header_line == 0 && !is_header)
      refuse(file, line,
             "a RASP file starts with the motor's name, diameter, length, delays, propellant mass, total mass and "
             "maker. Add that line, or start this one with ; if it is a comment.");
    if (is_header && header_line > 0)
      refuse(file, line,
             fmt::format("a second motor, {}, starts here. Give each motor a file of its own.", excerpt(words[0])));
    if (is_header) {
      header_line = line;
      continue;
    }
    if (words.size() != 2)
      refuse(file, line,
             fmt::format("{} is not a time and a thrust. Give two numbers with a space between, or start the line with "
                         "; if it is a comment.",
                         excerpt(trimmed(whole))));
    const double time = number_in(words[0], file, line), thrust = number_in(words[1], file, line);
    if (time != 0 || thrust != 0 || points.x.size() > 1) add_point(points, time, thrust, file, line);
  }
  if (points.x.size() < 2) refuse(file, last_line, "there is no thrust curve. Give a time and a thrust on each line.");
  if (points.y.back() != 0)
    refuse(
        file, last_line,
        "the thrust does not end at 0, so the file may be cut short. Add a last line with the time of burnout and 0.");
  return points;
}

}  // namespace

ColumnChoice column_named(const std::string& text) {
  if (text.empty()) return {};
  if (text.size() > 6 || !std::all_of(text.begin(), text.end(), is_digit)) return text;
  return std::stoi(text);
}

std::size_t chosen_column(const Sheet& sheet, const ColumnChoice& choice, std::size_t place) {
  if (const int* number = std::get_if<int>(&choice)) {
    if (*number < 1 || static_cast<std::size_t>(*number) > sheet.columns())
      refuse(sheet.file(), sheet.line(0),
             fmt::format("there is no column {}. Pick one from 1 to {}.", *number, sheet.columns()));
    return static_cast<std::size_t>(*number) - 1;
  }
  const std::string* name = std::get_if<std::string>(&choice);
  if (name == nullptr) return default_column(sheet, place);
  if (const auto column = sheet.find_column(*name)) return *column;
  if (sheet.headers().empty())
    refuse(sheet.file(), sheet.line(0),
           fmt::format("there is no header, so no column {}. Pick it by its number, from 1.", excerpt(*name)));
  constexpr std::size_t most_shown = 20;
  std::vector<std::string> shown;
  for (const std::string& header : sheet.headers())
    if (shown.size() <= most_shown) shown.push_back(shown.size() < most_shown ? excerpt(header) : "more");
  refuse(sheet.file(), sheet.header_line(),
         fmt::format("there is no column {}. The headers are {}.{}", excerpt(*name), listed(shown, "and"),
                     did_you_mean(*name, sheet.headers())));
}

std::string unit_label(const Sheet& sheet, std::size_t column) {
  if (column >= sheet.headers().size()) return {};
  const std::string& header = sheet.headers()[column];
  if (!header.ends_with(')') && !header.ends_with(']')) return {};
  const std::size_t open = header.rfind(header.back() == ')' ? '(' : '[');
  return open == std::string::npos ? "" : std::string(trimmed(header.substr(open + 1, header.size() - open - 2)));
}

TablePoints read_table_file(const std::filesystem::path& path, const ColumnChoice& x, const ColumnChoice& y) {
  std::string text = read_text_file(path);
  const std::string file = path.string();
  std::string name = lower_case(path.filename().string());
  if (name.ends_with(".txt")) name.resize(name.size() - 4);  // as browsers and Notepad add
  const bool is_peer = name.ends_with(".at2") || name.ends_with(".vt2") || name.ends_with(".dt2") ||
                       (text.starts_with("PEER ") && contains(std::string_view(text).substr(0, 1000), "NPTS"));
  if (!is_peer && !name.ends_with(".eng")) {
    const Sheet sheet = Sheet::parse(std::move(text), file);
    TablePoints points = read_columns(sheet, x, y);
    points.headers = sheet.headers();
    return points;
  }
  if (x.index() != 0 || y.index() != 0)
    refuse(file, 1,
           fmt::format(R"(a {} file has no columns to pick. Remove "x" and "y" from the table.)",
                       is_peer ? "PEER" : "RASP"));
  return is_peer ? read_peer(text, file) : read_rasp(text, file);
}

}  // namespace hooke
