#include "studies/phrases.hpp"

#include <cmath>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "hooke/sweep.hpp"
#include "numeric/spacing.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {

using text_scan::refuse;
using text_scan::trimmed;

namespace {

struct Range {
  double first = 0, last = 0;
  int count = 1;
  bool is_logarithmic = false;
};

Range range_in(const std::string& item, std::string_view unit, const Scene* scene) {
  const auto quantity = [&](std::string_view text, std::string_view its_unit) {
    return scene != nullptr ? scene->evaluate(text, its_unit) : hooke::quantity(text, its_unit);
  };
  if (item.empty()) refuse("", 0, "a value is missing. Write, say, 1,2,5 or 100:200:11.");
  const std::vector<std::string> range = pieces_of(item, ':');
  if (range.size() == 1) return {quantity(item, unit)};
  const bool is_logarithmic = range.size() == 4 && range[3] == "log";
  if (range.size() != 3 && !is_logarithmic)
    refuse("", 0, "a range is FIRST:LAST:COUNT or FIRST:LAST:COUNT:log, such as 100:200:11.");
  const double first = quantity(range[0], unit), last = quantity(range[1], unit), count = quantity(range[2], "1");
  if (count < 1 || count > limits::listed_values || count != std::floor(count))
    refuse("", 0, formatted("the third number is how many values, not a step. Give 1 to {}.", limits::listed_values));
  if (count == 1 && first != last) refuse("", 0, "one value cannot span a range. Give a count of 2 or more.");
  if (is_logarithmic && !(last / first > 0 && std::isfinite(last / first)))
    refuse("", 0, "a logarithmic range cannot reach or cross zero. Give two positive ends.");
  return {first, last, static_cast<int>(count), is_logarithmic};
}

}  // namespace

std::vector<std::string> pieces_of(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  std::size_t from = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
    if (text[at] != separator || depth != 0) continue;
    pieces.emplace_back(trimmed(text.substr(from, at - from)));
    from = at + 1;
  }
  pieces.emplace_back(trimmed(text.substr(from)));
  return pieces;
}

std::optional<Call> call_in(std::string_view text) {
  text = trimmed(text);
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')')) return std::nullopt;
  // "max(a) - min(a)" is two calls.
  for (std::size_t at = open, depth = 0; at + 1 < text.size(); ++at)
    if (depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')'); depth == 0) return std::nullopt;
  return Call{std::string(trimmed(text.substr(0, open))),
              pieces_of(text.substr(open + 1, text.size() - open - 2), ',')};
}

std::vector<double> value_list(std::string_view text, std::string_view unit, const Scene* scene) {
  std::vector<Range> ranges;
  int count = 0;
  for (const std::string& item : pieces_of(text, ',')) {
    count += ranges.emplace_back(range_in(item, unit, scene)).count;
    if (count > limits::listed_values)
      refuse("", 0, formatted("that makes over {} values. Give fewer.", limits::listed_values));
  }
  std::vector<double> values;
  for (const Range& range : ranges) {
    const std::vector<double> more = spaced(range.first, range.last, range.count, range.is_logarithmic);
    values.insert(values.end(), more.begin(), more.end());
  }
  return values;
}

}  // namespace hooke
