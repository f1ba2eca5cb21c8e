#include "parts/mesh_sheets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/suggest.hpp"
#include "scene/definitions.hpp"
#include "scene/sheet_layout.hpp"
#include "scene/table_file.hpp"

namespace hooke {

double drawn_distance(PartBuilder& part, int a, int b) { return norm(part.shop().laid_offset(a, b)); }

MeshSheet::MeshSheet(PartBuilder& part, std::string_view field, std::vector<std::string> names, std::size_t required)
    : names_(std::move(names)), sheet_(part.shop().files.sheet(part, field, names_)) {
  const int line = std::max(1, sheet_->header_line());
  const auto about = [&](const std::string& column, const std::string& message) {
    return Diagnostic{sheet_->file(), line, part.part(), column, message};
  };
  std::vector<Diagnostic> problems;
  std::vector<std::string> unused;
  for (const std::string& name : names_) {
    columns_.push_back(sheet_->find_column(name).value_or(absent));
    if (columns_.back() != absent) continue;
    unused.push_back(name);
    if (columns_.size() <= required)
      problems.push_back(about(name, "there is no such column. Add it, under that header."));
  }
  // A column of remarks does no harm, but a misspelt one would change the physics.
  for (std::size_t column = 0; column < sheet_->headers().size(); ++column) {
    const std::string& header = sheet_->headers()[column];
    if (header.empty()) continue;
    if (std::find(columns_.begin(), columns_.end(), column) != columns_.end()) {
      if (const auto one = parse_quantity("1 " + unit_label(*sheet_, column)); one && one->value != 1)
        part.context().warnings.push_back(about(header, "its label converts nothing. Give the numbers in SI units."));
    } else if (const std::string suggestion = did_you_mean(without_label(header), unused); !suggestion.empty())
      problems.push_back(about(header, "this column means nothing here." + suggestion + " Rename it or remove it."));
    else
      part.context().warnings.push_back(
          about(header, fmt::format("this column is not read. The mesh reads {}.", listed(names_, "and"))));
  }
  if (sheet_->rows() == 0) problems.push_back(about("", fmt::format("it lists no {}. Add a row for each.", field)));
  if (!problems.empty()) throw InputError(std::move(problems));
}

std::vector<std::size_t> MeshSheet::present() const {
  std::vector<std::size_t> places;
  for (std::size_t which = 0; which < columns_.size(); ++which)
    if (columns_[which] != absent) places.push_back(which);
  return places;
}

bool MeshSheet::is_on(std::size_t row, std::size_t which) const {
  std::string word(cell(row, which));
  std::transform(word.begin(), word.end(), word.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (word == "true" || word == "false") return word == "true";
  const double value = try_number(row, which).value_or(-1);
  if (value != 0 && value != 1) refuse(row, which, fmt::format("it is '{}'. Give 1 or 0.", word));
  return value == 1;
}

std::string_view MeshSheet::id(std::size_t row, std::size_t which) const {
  const std::string_view text = cell(row, which);
  if (!text.ends_with(".0")) return text;
  const std::string_view whole = text.substr(0, text.size() - 2);
  return plain_number(whole) ? whole : text;
}

void MeshSheet::refuse(std::size_t row, std::size_t which, const std::string& message) const {
  throw InputError(Diagnostic{sheet_->file(), sheet_->line(row), "", names_[which], message});
}

}  // namespace hooke
