#include "scene/files/delimited_series.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "scene/files/delimited_sample.hpp"
#include "scene/files/even_times.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {
namespace {

using namespace text_scan;

using Column = std::optional<std::size_t>;

/// So many rows show what a column holds.
constexpr std::size_t tested_rows = 1000;

std::string_view header_of(const DelimitedFile& delimited, std::size_t column) {
  return column < delimited.headers().size() ? std::string_view(delimited.headers()[column]) : std::string_view();
}

/// What a column's first rows hold.
struct Content {
  Content(const DelimitedFile& delimited, std::size_t column) {
    for (std::size_t row = 0; row < std::min(delimited.rows(), tested_rows); ++row) {
      const std::string_view cell = delimited.cell(row, column);
      if (cell.empty()) continue;
      is_empty = false;
      has_numbers = has_numbers || could_be_number(cell);
      if (const std::optional<double> number = delimited.try_number(row, column)) numbers.push_back(*number);
    }
  }

  [[nodiscard]] bool is_text() const { return !is_empty && !has_numbers; }
  [[nodiscard]] bool rises() const {
    return numbers.size() > 1 && std::is_sorted(numbers.begin(), numbers.end()) && numbers.back() > numbers.front();
  }
  [[nodiscard]] bool rises_by(double step) const {
    constexpr double rounding = 1e-3;
    return rises() && std::abs((numbers.back() - numbers.front()) / step / (std::ssize(numbers) - 1.0) - 1) < rounding;
  }
  [[nodiscard]] bool counts_rows() const {
    const auto skips = [](double before, double after) { return after != before + 1; };
    return rises() && (numbers[0] == 0 || numbers[0] == 1) &&
           std::adjacent_find(numbers.begin(), numbers.end(), skips) == numbers.end();
  }

  bool is_empty = true, has_numbers = false;
  std::vector<double> numbers;
};

/// How surely a column holds the times. The surest are used.
enum class TimeRank : char { none, clock, implied, headed, elapsed };

TimeRank time_rank(const DelimitedFile& delimited, std::size_t column) {
  if (header_of(delimited, column).empty()) return TimeRank::none;
  const Heading heading = delimited.heading(column);
  const std::string lower = lower_case(heading.name);
  const std::string first_word(heading.name.begin(),
                               std::find_if_not(heading.name.begin(), heading.name.end(), is_letter));
  const UnitReading unit = read_unit(heading, "s");
  const bool may_be_symbol = unit.problem.empty() || unit.is_ambiguous;  // "t (mm)" is a thickness
  const bool is_headed = has_word(first_word, time_words) || (first_word == "t" && may_be_symbol);
  const bool is_implied = contains(lower, "time") || has_word(lower, time_words) || (lower == "t" && may_be_symbol) ||
                          (unit.conversion && is_known_unit(heading.unit, true) && !heading.is_doubtful);
  if (!is_headed && !is_implied) return TimeRank::none;
  const Content content(delimited, column);
  constexpr double year_2001 = 1e9;
  // "Delay (ms)" or "T" may be a table's value.
  if (!is_headed && (!content.rises() || column + 1 == delimited.columns())) return TimeRank::none;
  if (content.numbers.empty() ? !content.has_numbers : content.numbers[0] > year_2001) return TimeRank::clock;
  if (contains(lower, "elapsed")) return TimeRank::elapsed;
  return is_headed || has_word(lower, time_words) ? TimeRank::headed : TimeRank::implied;
}

/// Of the surest times, the nearest to the left of `value`, or else the first. Where each time follows its values, as
/// in "x1, t1, x2, t2", it is the nearest to the right.
Column time_column(const DelimitedFile& delimited, Column value) {
  std::vector<std::size_t> times;
  TimeRank best_rank = TimeRank::clock;
  for (std::size_t column = 0; column < delimited.headers().size(); ++column) {
    const TimeRank rank = column == value ? TimeRank::none : time_rank(delimited, column);
    if (rank > best_rank) times.clear();
    if (rank >= best_rank) times.push_back(column);
    best_rank = std::max(best_rank, rank);
  }
  if (times.empty()) return std::nullopt;
  const auto right = ranges::upper_bound(times, value.value_or(0));
  if (right == times.begin()) return times.front();
  return times.front() > 0 && times.back() + 1 == delimited.headers().size() ? *right : *(right - 1);
}

bool is_named_as_index(const DelimitedFile& delimited, std::size_t column) {
  return contains("|index|idx|sample|samples|sample number|sample no|sequence|row|point|frame|n|no|no.|nr|nr.|#|",
                  "|" + lower_case(delimited.heading(column).name) + "|");
}

/// What an oscilloscope or LabVIEW calls the horizontal axis.
bool is_named_as_axis(const DelimitedFile& delimited, std::size_t column) {
  return contains("|x|x_value|x value|", "|" + lower_case(delimited.heading(column).name) + "|");
}

/// The first column from `start` on that `is_fit`, going round to the left.
Column first_from(const DelimitedFile& delimited, std::size_t start, const std::function<bool(std::size_t)>& is_fit) {
  for (std::size_t count = 0; count < delimited.columns(); ++count)
    if (const std::size_t column = (start + count) % delimited.columns();
        is_in_use(delimited, column) && is_fit(column))
      return column;
  return std::nullopt;
}

/// For an argument that is not a time: the first column, other than `value`, whose header allows the unit `wanted`.
Column column_in(const DelimitedFile& delimited, const std::string& wanted, Column value) {
  const auto fits = [&](std::size_t column) {
    return column != value && !header_of(delimited, column).empty() && !is_named_as_index(delimited, column) &&
           time_rank(delimited, column) == TimeRank::none &&
           read_unit(delimited.heading(column), wanted).problem.empty();
  };
  const Column first = first_from(delimited, 0, fits);
  const bool is_labelled = first && !delimited.heading(*first).unit.empty();
  return is_labelled || delimited.columns() > 2 ? first : std::nullopt;
}

/// For a file with no header of time and no step.
std::size_t first_column(const DelimitedFile& delimited, const TableRequest& request) {
  const SettingNames& names = request.names;
  const std::size_t column = first_from(delimited, 0, [](std::size_t) { return true; }).value_or(0);
  if (column == 0 && !delimited.headers().empty() && delimited.headers()[0].empty())
    refuse(delimited.file(), delimited.header_line(),
           formatted("the first column has no header, so it may only number the rows. Pick the argument with {}, "
                     "or give the step with {}.",
                     names.x, names.dt));
  if (request.x.wanted == "s" && request.x.unit.empty() && is_named_as_index(delimited, column) &&
      Content(delimited, column).counts_rows())
    refuse(delimited.file(), delimited.header_line(),
           formatted("no column is headed as the time, and {} only numbers the rows. Give the step with {}, or pick "
                     "the time with {}.",
                     excerpt(header_of(delimited, column)), names.dt, names.x));
  return column;
}

std::size_t value_after(const DelimitedFile& delimited, std::size_t argument, const SettingNames& names) {
  const auto is_other = [&](std::size_t column) {
    return column > argument && time_rank(delimited, column) != TimeRank::clock;
  };
  const auto is_value = [&](std::size_t column) {
    if (column == argument ||
        (column < argument && (header_of(delimited, column).empty() && !delimited.headers().empty())))
      return false;
    const Content content(delimited, column);
    const bool is_axis = time_rank(delimited, column) != TimeRank::none || is_named_as_index(delimited, column);
    return !content.is_text() && !(is_axis && content.rises());
  };
  if (const Column column = first_from(delimited, argument, is_value)) return *column;
  if (const Column column = first_from(delimited, argument, is_other)) return *column;
  refuse(delimited.file(), delimited.line(0),
         formatted(
             "a table needs two columns, and there is none for the values. If it is a record without times, give their "
             "step with {}. Otherwise separate the columns with commas, semicolons, tabs or spaces.",
             names.dt));
}

/// The first column that is neither empty nor an index.
std::size_t stepped_value(const DelimitedFile& delimited, double step) {
  const auto has_numbers = [&](std::size_t column) { return Content(delimited, column).has_numbers; };
  const auto is_value = [&](std::size_t column) {
    // Fewer rows than these may count up by chance.
    constexpr std::size_t telling_rows = 8;
    const Content content(delimited, column);
    const bool is_unnamed = !delimited.headers().empty() && header_of(delimited, column).empty();
    if (is_unnamed || is_named_as_index(delimited, column) || is_named_as_axis(delimited, column))
      return content.has_numbers && !content.rises();
    return content.has_numbers &&
           (content.numbers.size() < telling_rows || !(content.counts_rows() || content.rises_by(step)));
  };
  if (const Column column = first_from(delimited, 0, is_value)) return *column;
  std::size_t last = delimited.columns() - 1;
  while (last > 0 && !has_numbers(last)) --last;
  return last;
}

AxisSource source_of(const DelimitedFile& delimited, std::size_t column) {
  const std::string_view header = header_of(delimited, column);
  return {.title = header.empty() ? formatted("column {}", column + 1)
                                  : formatted("column {} ({})", column + 1, excerpt(header)),
          .heading = delimited.heading(column),
          .line = delimited.header_line() > 0 ? delimited.header_line() : delimited.line(0),
          .column = static_cast<int>(column) + 1,
          .title_units = delimited.title_units()};
}

}  // namespace

DelimitedSeries::DelimitedSeries(const DelimitedFile& delimited, const TableRequest& request) : delimited_(delimited) {
  const SettingNames& names = request.names;
  if (delimited.rows() == 0)
    refuse(delimited.file(), delimited.header_line(), "there are no rows of numbers. Give one point per line.");
  if (request.dt && !(*request.dt > 0 && std::isfinite(*request.dt * static_cast<double>(delimited.rows()))))
    refuse(delimited.file(), 0, formatted("{} is {}. Give a time above zero.", names.dt, *request.dt));
  const Column argument = chosen_column(delimited, request.x.column),
               value = chosen_column(delimited, request.y.column);
  if (argument && request.dt)
    refuse(delimited.file(), 0, formatted("{} and {} both give the times. Keep one of the two.", names.x, names.dt));

  x_ = argument ? argument : time_column(delimited, value);
  if (!argument && !request.dt && !request.x.wanted.empty() && request.x.wanted != "s")
    if (const Column fitting = column_in(delimited, request.x.wanted, value)) x_ = fitting;
  const bool has_step = request.dt || delimited.sampling().has_step();
  if (has_step && !argument && (!x_ || !Content(delimited, *x_).has_numbers)) {
    follow_step(request, value);
    return;
  }
  if (x_ && !argument && Content(delimited, *x_).is_text())
    refuse(delimited.file(), delimited.line(0),
           formatted("{} holds text such as {}, and dates and times of day are not read. Pick a column of elapsed "
                     "time with {}, or give the step with {}.",
                     x_source().title, excerpt(delimited.cell(0, *x_)), names.x, names.dt));
  if (!x_) x_ = first_column(delimited, request);
  y_ = value ? *value : value_after(delimited, *x_, names);
  if (!argument && !value && time_rank(delimited, *x_) != TimeRank::none) x_ = time_column(delimited, y_).value_or(*x_);
  if (y_ == x_ && !argument)
    refuse(delimited.file(), delimited.line(0),
           formatted("column {} would be both x and y. Pick the argument with {}, or give the step with {}.", y_ + 1,
                     names.x, names.dt));
  if (request.dt)
    warnings_.push_back({delimited.file(), delimited.header_line(), "", "",
                         formatted("{} is not used, since the times are in {}.", names.dt, x_source().title)});
}

void DelimitedSeries::follow_step(const TableRequest& request, Column value) {
  const DelimitedSampling& sampling = delimited_.sampling();
  x_.reset();
  y_ = value ? *value : stepped_value(delimited_, request.dt.value_or(sampling.step(0)));
  step_ = request.dt.value_or(sampling.step(y_));
  if (request.dt && !request.x.unit.empty() && request.x.unit != "1" && request.x.unit != "s")
    refuse(delimited_.file(), 0,
           formatted("there are no times for {} to convert. Remove it, and give {} its unit, as in 5 ms.",
                     request.names.x_unit, request.names.dt));
  if (request.dt) return;
  if (!(step_ > 0 && std::isfinite(step_ * static_cast<double>(delimited_.rows()))))
    refuse(delimited_.file(), sampling.line,
           formatted("the step is {}. Give one above zero with {}.", step_, request.names.dt));
  start_ = sampling.start(y_);
  // LabVIEW writes a Delta_X of 1 above samples that have times of their own.
  for (std::size_t column = y_; column-- > 0;) {
    if (lower_case(delimited_.heading(column).name) != "x_value") continue;
    if (const Content content(delimited_, column); content.rises() && !content.rises_by(1) && !content.rises_by(step_))
      x_ = column;
    break;
  }
}

bool DelimitedSeries::has_point(std::size_t row) const {
  return !delimited_.cell(row, y_).empty() && !(x_ && delimited_.cell(row, *x_).empty());
}

double DelimitedSeries::x(std::size_t row) const {
  return x_ ? delimited_.number(row, *x_) : start_ + even_time(row, step_);
}

AxisSource DelimitedSeries::x_source() const {
  if (x_) return source_of(delimited_, *x_);
  return {.title = formatted("times {} apart", step_), .heading = {"time", "s"}, .line = delimited_.sampling().line};
}

AxisSource DelimitedSeries::y_source() const { return source_of(delimited_, y_); }

Column chosen_column(const DelimitedFile& delimited, const ColumnChoice& choice) {
  if (const int* number = std::get_if<int>(&choice)) {
    if (*number < 1 || static_cast<std::size_t>(*number) > delimited.columns())
      refuse(delimited.file(), delimited.line(0),
             formatted("there is no column {}. Pick one from 1 to {}.", *number, delimited.columns()));
    return static_cast<std::size_t>(*number) - 1;
  }
  const std::string* name = std::get_if<std::string>(&choice);
  if (name == nullptr) return std::nullopt;
  if (const Column column = delimited.find_column(*name)) return column;
  if (delimited.headers().empty())
    refuse(delimited.file(), delimited.line(0),
           formatted("there is no header, so no column {}. Pick it by its number, from 1.", excerpt(*name)));
  constexpr std::size_t most_shown = 20;
  std::vector<std::string> shown;
  for (const std::string& header : delimited.headers())
    if (shown.size() <= most_shown) shown.push_back(shown.size() < most_shown ? excerpt(header) : "more");
  refuse(delimited.file(), delimited.header_line(),
         formatted("there is no column {}. The headers are {}.{}", excerpt(*name), listed(shown, "and"),
                   did_you_mean(*name, delimited.headers())));
}

bool is_in_use(const DelimitedFile& delimited, std::size_t column) {
  return !header_of(delimited, column).empty() || !Content(delimited, column).is_empty;
}

}  // namespace hooke
