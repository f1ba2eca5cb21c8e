#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "base/suggest.hpp"
#include "parts/generator.hpp"
#include "scene/definitions.hpp"

namespace hooke {
namespace {

[[noreturn]] void refuse(const Sheet& sheet, int line, const std::string& column, const std::string& message) {
  throw InputError(Diagnostic{sheet.file(), line, "", column, message});
}

/// The column of each of `known`, if any. The first `required` must be there, and no other column may.
std::vector<std::optional<std::size_t>> find_columns(const Sheet& sheet, const std::vector<std::string>& known,
                                                     std::size_t required) {
  std::vector<std::optional<std::size_t>> columns;
  for (const std::string& name : known) {
    columns.push_back(sheet.find_column(name));
    if (!columns.back() && columns.size() <= required)
      refuse(sheet, std::max(1, sheet.header_line()), name, "there is no such column. Add it, under that header.");
  }
  for (std::size_t column = 0; column < sheet.headers().size(); ++column) {
    const std::string& header = sheet.headers()[column];
    if (!header.empty() && std::find(columns.begin(), columns.end(), column) == columns.end())
      refuse(sheet, sheet.header_line(), header,
             fmt::format("this column means nothing here.{} Use {}.", did_you_mean(header, known), listed(known)));
  }
  return columns;
}

bool is_filled(const Sheet& sheet, std::size_t row, const std::optional<std::size_t>& column) {
  return column && !sheet.cell(row, *column).empty();
}

/// A cell that is 1 or 0, as spreadsheets write those.
bool read_switch(const Sheet& sheet, std::size_t row, std::size_t column) {
  std::string word(sheet.cell(row, column));
  std::transform(word.begin(), word.end(), word.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (word == "true" || word == "false") return word == "true";
  const double number = sheet.try_number(row, column).value_or(-1);
  if (number != 0 && number != 1)
    refuse(sheet, sheet.line(row), sheet.headers()[column], fmt::format("it is '{}'. Give 1 or 0.", word));
  return number == 1;
}

void place_from_sheet(PartBuilder& part, const NodeDraft& particle) {
  const int dimensions = part.dimensions();
  std::vector<std::string> known = {"id"};
  for (int axis = 0; axis < std::max(dimensions, 3); ++axis) known.push_back(axis_name(axis, std::max(dimensions, 3)));
  const std::size_t mass = known.size(), fixed = mass + 1;
  known.insert(known.end(), {"mass", "fixed"});
  const Sheet& sheet = part.shop().files.sheet(part, "nodes", known);
  const auto columns = find_columns(sheet, known, 1 + dimensions);
  const std::size_t id = columns[0].value_or(0);
  check_counts(part, "nodes", static_cast<double>(sheet.rows()), 0);

  auto numbers = std::make_shared<std::unordered_map<std::string_view, int>>(sheet.rows());
  std::vector<double> position(dimensions);
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    const int line = sheet.line(row);
    if (sheet.cell(row, id).empty() || !numbers->emplace(sheet.cell(row, id), row).second)
      refuse(sheet, line, "id",
             fmt::format("'{}' is empty or in use. Give each node its own id.", sheet.cell(row, id)));
    for (std::size_t i = 1; i < mass; ++i) {
      if (std::ssize(position) >= std::ptrdiff_t(i))
        position[i - 1] = sheet.number(row, columns[i].value_or(0));
      else if (is_filled(sheet, row, columns[i]) && sheet.number(row, columns[i].value_or(0)) != 0)
        refuse(sheet, line, known[i], "it is not zero, and the scene has no such axis. Raise \"dimensions\".");
    }
    NodeDraft draft = particle;
    if (is_filled(sheet, row, columns[mass])) draft.mass = sheet.number(row, columns[mass].value_or(0));
    if (is_filled(sheet, row, columns[fixed]) && read_switch(sheet, row, columns[fixed].value_or(0)))
      draft = {.node = {.kind = Node::Kind::anchor}};
    else if (!(draft.mass > 0))
      refuse(sheet, line, "mass",
             "a node that is not fixed needs a mass above zero. Give one here, or a \"node_mass\".");
    draft.position = position;
    part.shop().add_node(draft);
  }
  part.entry().suffix_of = [&sheet, id](int node) { return std::string(sheet.cell(node, id)); };
  part.entry().node_with = [numbers](std::string_view suffix) {
    const auto found = numbers->find(suffix);
    return found == numbers->end() ? std::nullopt : std::optional(found->second);
  };
}

void place_from_obj(PartBuilder& part, NodeDraft particle) {
  if (!part.has("node_mass")) part.fail("node_mass", "an OBJ file has no masses. Add a \"node_mass\".");
  const ObjMesh& mesh = part.shop().files.mesh(part, "file");
  const int count = static_cast<int>(mesh.vertices.size()), used = std::min(3, part.dimensions());
  check_counts(part, "file", count, static_cast<double>(mesh.edges.size()));
  std::vector<double> position(part.dimensions());
  particle.position = position;
  for (const auto& vertex : mesh.vertices) {
    if (!std::equal(vertex.begin() + used, vertex.end(), mesh.vertices.front().begin() + used))
      part.fail("file", "the mesh has depth that the scene has no axis for. Set \"dimensions\" to 3.");
    std::copy_n(vertex.begin(), used, position.begin());
    part.shop().add_node(particle);
  }
  part.entry().suffix_of = [](int node) { return std::to_string(node + 1); };
  part.entry().node_with = [count](std::string_view suffix) { return counted_from_one(suffix, count); };
}

void place(PartBuilder& part) {
  if (!part.has("nodes") && !part.has("file"))
    part.fail("nodes", R"(the mesh is empty. Give "nodes" and "links", or a "file".)");
  std::vector<double> velocity;
  NodeDraft particle = draft_node(part, velocity);
  particle.mass = part.number_or("node_mass", 0);
  part.has("file") ? place_from_obj(part, particle) : place_from_sheet(part, particle);
}

double distance(PartBuilder& part, int a, int b) {
  const double* position = part.shop().drawn().position;
  const Model& model = part.model();
  return norm(Vector<double>(position + model.first_of(b), model.dimensions) -
              Vector<double>(position + model.first_of(a), model.dimensions));
}

/// The links of a CSV file, whose cells override the fields of `link`.
class LinkSheet {
 public:
  LinkSheet(PartBuilder& part, const Value& link) : part_(part), link_(link) {
    known_ = {"a", "b"};
    for (const Field& declared : LinkMaker::fields_of(part, link))
      if (declared.kind != Kind::vector && declared.kind != Kind::object) known_.push_back(declared.name);
    sheet_ = &part.shop().files.sheet(part, "links", known_);
    const auto columns = find_columns(*sheet_, known_, 2);
    for (std::size_t i = 0; i < columns.size(); ++i)
      if (const std::optional<std::size_t> column = columns[i]) columns_.emplace_back(known_[i], *column);
    check_counts(part, "links", 0, static_cast<double>(sheet_->rows()));
  }

  void add_all() {
    const Model& model = part_.model();
    for (std::size_t row = 0; row < sheet_->rows(); ++row) {
      const int a = end(row, 0), b = end(row, 1), ordinal = static_cast<int>(row) + 1;
      if (a == b) refuse(*sheet_, sheet_->line(row), "b", "both ends are the same node. Join two different nodes.");
      if (add_like_last(row, a, b)) continue;
      const std::size_t earlier = part_.context().problems.size();
      try {
        maker_.reset();
        merge(row);
        maker_.emplace(part_, merged_);
        if (row == 0) maker_->reserve(sheet_->rows());
        maker_->add(ordinal, model.centre_of(a), model.centre_of(b), distance(part_, a, b));
      } catch (const Abandoned&) {
        blame_cells(row, earlier);
        throw;
      }
      last_row_ = row;
    }
  }

 private:
  int end(std::size_t row, int which) const {
    const auto& [name, column] = columns_[which];
    const std::optional<int> node = part_.entry().node_with(sheet_->cell(row, column));
    if (!node)
      refuse(*sheet_, sheet_->line(row), name,
             fmt::format("there is no node '{}'. Use an id from the nodes' file.", sheet_->cell(row, column)));
    return part_.entry().first_node + *node;
  }

  /// The quick way for a linear link that differs from the last one read in its numbers alone.
  bool add_like_last(std::size_t row, int a, int b) {
    if (!maker_ || maker_->linear() == nullptr) return false;
    LinearSpring spring = *maker_->linear();
    for (std::size_t i = 2; i < columns_.size(); ++i) {
      const auto& [name, column] = columns_[i];
      if (sheet_->cell(row, column) == sheet_->cell(last_row_, column)) continue;
      const double number = sheet_->try_number(row, column).value_or(-1);
      if (number <= 0 || sheet_->cell(last_row_, column).empty()) return false;
      if (name == "stiffness" || name == "rigidity")
        spring.stiffness = number;
      else if (name == "damping" || name == "damping_ratio")
        spring.damping = number;
      else if (name == "rest_length")
        spring.rest_length = number;
      else
        return false;
    }
    const double length = distance(part_, a, b);
    if (length == 0) return false;
    maker_->add_linear(spring, static_cast<int>(row) + 1, a, b, length);
    return true;
  }

  void merge(std::size_t row) {
    merged_ = link_;
    const Fields& fields = LinkMaker::fields_of(part_, link_);
    for (std::size_t i = 2; i < columns_.size(); ++i) {
      const std::string& name = columns_[i].first;
      const std::size_t column = columns_[i].second;
      if (!is_filled(*sheet_, row, column)) continue;
      // A cell replaces the default, and any default that it excludes.
      std::erase_if(merged_.items, [&](const Value& item) {
        return item.key == name || (item.line != from_cell && exclude_each_other(fields, item.key, name));
      });
      Value cell{
          .type = Value::Type::text, .line = from_cell, .text = std::string(sheet_->cell(row, column)), .key = name};
      if (name == "solid" || name == "render") {
        cell.type = Value::Type::flag;
        cell.flag = read_switch(*sheet_, row, column);
      } else if (const std::optional<double> number = sheet_->try_number(row, column)) {
        cell.type = Value::Type::number;
        cell.number = *number;
      }
      merged_.items.push_back(std::move(cell));
    }
  }

  static bool exclude_each_other(const Fields& fields, const std::string& first, const std::string& second) {
    return std::any_of(fields.begin(), fields.end(), [&](const Field& declared) {
      const std::string& other = declared.name == first ? second : first;
      return (declared.name == first || declared.name == second) &&
             std::find(declared.excluded.begin(), declared.excluded.end(), other) != declared.excluded.end();
    });
  }

  /// Points the problems that the row caused at the row, rather than at the scene.
  void blame_cells(std::size_t row, std::size_t first_problem) {
    std::vector<Diagnostic>& problems = part_.context().problems;
    for (std::size_t i = first_problem; i < problems.size(); ++i) {
      if (row == 0 && problems[i].line > 0 && problems[i].line != from_cell) continue;
      problems[i].file = sheet_->file();
      problems[i].line = sheet_->line(row);
    }
  }

  static constexpr int from_cell = std::numeric_limits<int>::max();  ///< a `Value::line`
  PartBuilder& part_;
  const Value& link_;
  const Sheet* sheet_ = nullptr;
  std::vector<std::string> known_;
  std::vector<std::pair<std::string, std::size_t>> columns_;
  Value merged_;
  std::optional<LinkMaker> maker_;
  std::size_t last_row_ = 0;
};

void build(PartBuilder& part) {
  const Value any_spring{.type = Value::Type::object};
  if (part.has("links")) return LinkSheet(part, part.has("link") ? LinkMaker::link_of(part) : any_spring).add_all();
  if (!part.has("file")) return;
  const ObjMesh& mesh = part.shop().files.mesh(part, "file");
  const Model& model = part.model();
  LinkMaker maker(part, LinkMaker::link_of(part));
  maker.reserve(mesh.edges.size());
  int ordinal = 0;
  for (const auto& [from, to] : mesh.edges) {
    const int a = part.entry().first_node + from, b = part.entry().first_node + to;
    maker.add(++ordinal, model.centre_of(a), model.centre_of(b), distance(part, a, b));
  }
}

}  // namespace

PartType mesh_type() {
  const Fields fields = {
      field("nodes", Kind::text, "",
            "A CSV file with the columns `id`, `x`, `y`, `z`, and if wanted `mass` and `fixed` (1 or 0).")
          .excludes({"file"})
          .needs({"links"}),
      field("links", Kind::text, "", "A CSV file with the columns `a`, `b` and any of the link's fields.")
          .needs({"nodes"}),
      field("file", Kind::text, "", "Instead, an OBJ file: its vertices are the nodes, and its edges the links."),
      number("node_mass", "kg", "Of each node that has none of its own.").positive(),
      link_field(),
  };
  return {
      .declaration =
          {.type = "mesh",
           .group = "Generators",
           .summary = "Nodes and links from files.",
           .details =
               "Its nodes are `ID_<id>`, or `ID_1`… from an OBJ file; its links are `ID_link_1`…, in the file's order. "
               "An empty cell takes the default. `velocity`, `radius`, `drag`, `solid` and `contact` are each node's.",
           .fields = fields + motion_fields() + drawing_fields()},
      .build = build,
      .place = place};
}

}  // namespace hooke
