#include <limits>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "parts/generators/mesh_tables.hpp"
#include "scene/files/delimited_sample.hpp"

namespace hooke {
namespace {

/// The `Value::line` of what comes from a cell.
constexpr int from_cell = std::numeric_limits<int>::max();

std::vector<MeshColumn> columns_of(const Fields& fields) {
  std::vector<MeshColumn> columns = {{"a"}, {"b"}};
  for (const Field& declared : fields)
    if (declared.kind != Kind::vector && declared.kind != Kind::object)
      columns.push_back({declared.name, declared.unit});
  return columns;
}

bool exclude_each_other(const Fields& fields, const std::string& first, const std::string& second) {
  return ranges::any_of(fields, [&](const Field& declared) {
    const std::string& other = declared.name == first ? second : first;
    return (declared.name == first || declared.name == second) && ranges::contains(declared.excluded, other);
  });
}

class LinkTable {
 public:
  LinkTable(PartBuilder& part, const Value& link)
      : part_(part),
        link_(link),
        fields_(LinkMaker::fields_of(part, link)),
        links_(part, "links", columns_of(fields_), 2),
        overrides_(links_.present()) {
    overrides_.erase(overrides_.begin(), overrides_.begin() + 2);
    check_counts(part, "links", 0, static_cast<double>(links_.delimited().rows()));
  }

  void add_all() {
    links_.for_each_row([&](std::size_t row) {
      const int a = end(row, 0), b = end(row, 1);
      if (a == b) links_.refuse(row, 1, "both ends are the same node. Join two different nodes.");
      if (!add_like_last(row, a, b)) add_anew(row, a, b);
    });
  }

 private:
  [[nodiscard]] int end(std::size_t row, std::size_t which) const {
    const std::optional<int> node = part_.entry().node_with(links_.id(row, which));
    if (!node)
      links_.refuse(row, which,
                    formatted("there is no node '{}'. Use an id from the nodes' file.", links_.cell(row, which)));
    return part_.entry().first_node + *node;
  }

  /// The quick way for a linear link that differs from the last one read in its numbers alone.
  bool add_like_last(std::size_t row, int a, int b) {
    if (!maker_ || maker_->linear() == nullptr) return false;
    LinearSpring spring = *maker_->linear();
    for (const std::size_t which : overrides_) {
      if (links_.cell(row, which) == links_.cell(last_row_, which)) continue;
      const double number = links_.try_number(row, which).value_or(-1);
      if (number <= 0 || links_.cell(last_row_, which).empty()) return false;
      const std::string& name = links_.name(which);
      if (name == "stiffness" || name == "rigidity")
        spring.stiffness = number;
      else if (name == "damping" || name == "damping_ratio")
        spring.damping = number;
      else if (name == "rest_length" && links_.try_number(last_row_, which))
        spring.rest_length = number;
      else if (name == "yield_force")
        spring.law.yield_force = number;
      else if (name == "break_force")
        spring.law.break_force = number;
      else
        return false;
    }
    const double length = drawn_distance(part_, a, b);
    if (length == 0) return false;
    maker_->add_linear(spring, static_cast<int>(row) + 1, a, b, length);
    return true;
  }

  void add_anew(std::size_t row, int a, int b) {
    const std::size_t earlier = part_.context().problems.size();
    try {
      maker_.reset();
      merge(row);
      maker_.emplace(part_, merged_);
      if (row == 0) maker_->reserve(links_.delimited().rows());
      maker_->add(static_cast<int>(row) + 1, part_.model().centre_of(a), part_.model().centre_of(b),
                  drawn_distance(part_, a, b));
    } catch (const Abandoned&) {
      maker_.reset();
      throw_for_row(row, earlier);
    }
    last_row_ = row;
    warn_of_gap(row);
  }

  void merge(std::size_t row) {
    merged_ = link_;
    for (const std::size_t which : overrides_) {
      const std::string& name = links_.name(which);
      if (links_.cell(row, which).empty()) continue;
      // A cell replaces the default, and any default that it excludes.
      std::erase_if(merged_.items, [&](const Value& item) {
        return item.key == name || (item.line != from_cell && exclude_each_other(fields_, item.key, name));
      });
      Value cell{
          .type = Value::Type::text, .line = from_cell, .text = std::string(links_.cell(row, which)), .key = name};
      if (name == "solid" || name == "render") {
        cell.type = Value::Type::flag;
        cell.flag = links_.is_on(row, which);
      } else if (could_be_number(cell.text)) {
        cell.type = Value::Type::number;
        cell.number = links_.number(row, which);
      } else if (links_.is_rescaled(which) && cell.text != "inf" && !parse_quantity(cell.text)) {
        links_.refuse(row, which,
                      "an expression is in SI, and its column is not. Give a number, or put the column in SI.");
      }
      merged_.items.push_back(std::move(cell));
    }
  }

  /// A stiffness that is left out makes a damper, which is more often an oversight than meant.
  void warn_of_gap(std::size_t row) {
    if (has_warned_ || merged_.find("stiffness") != nullptr || merged_.find("rigidity") != nullptr ||
        merged_.find("law") != nullptr)
      return;
    for (const std::size_t which : overrides_) {
      if (links_.name(which) != "stiffness" && links_.name(which) != "rigidity") continue;
      part_.context().warnings.push_back(
          {links_.delimited().file(), links_.delimited().line(row), part_.part(), links_.name(which),
           "the cell is empty and \"link\" has no default, so this link is a damper alone. Write 0 if that is meant."});
      has_warned_ = true;
    }
  }

  /// Points the problems that the row caused at the row. One in the scene's own `link` ends the reading.
  [[noreturn]] void throw_for_row(std::size_t row, std::size_t first_problem) {
    std::vector<Diagnostic>& problems = part_.context().problems;
    const auto first = problems.begin() + static_cast<std::ptrdiff_t>(first_problem);
    bool is_in_scene = first == problems.end();
    for (auto problem = first; problem != problems.end(); ++problem) {
      if (row == 0 && problem->line > 0 && problem->line != from_cell) {
        is_in_scene = true;
        continue;
      }
      problem->file = links_.delimited().file();
      problem->line = links_.delimited().line(row);
    }
    if (is_in_scene) throw Abandoned();
    std::vector<Diagnostic> of_row(first, problems.end());
    problems.erase(first, problems.end());
    throw InputError(std::move(of_row));
  }

  PartBuilder& part_;
  const Value& link_;
  const Fields& fields_;
  MeshTable links_;
  std::vector<std::size_t> overrides_;  ///< the columns besides `a` and `b`
  Value merged_;
  std::optional<LinkMaker> maker_;
  std::size_t last_row_ = 0;
  bool has_warned_ = false;
};

}  // namespace

void add_table_links(PartBuilder& part, const Value& link) { LinkTable(part, link).add_all(); }

}  // namespace hooke
