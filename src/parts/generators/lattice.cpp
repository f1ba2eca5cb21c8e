#include <algorithm>
#include <cmath>
#include <numeric>

#include "parts/generators/generator.hpp"

namespace hooke {
namespace {

/// Places in a grid, numbered with the first axis fastest.
struct Grid {
  std::vector<int> counts;

  [[nodiscard]] int size() const { return std::accumulate(counts.begin(), counts.end(), 1, std::multiplies()); }

  /// Moves to the next place; false after the last.
  bool advance(std::vector<int>& place) const {
    for (std::size_t axis = 0; axis < counts.size(); ++axis) {
      if (++place[axis] < counts[axis]) return true;
      place[axis] = 0;
    }
    return false;
  }

  [[nodiscard]] std::string name(int node) const {
    std::string text;
    for (const int count : counts) {
      text += (text.empty() ? "" : "_") + std::to_string(node % count);
      node /= count;
    }
    return text;
  }

  [[nodiscard]] std::optional<int> find(std::string_view text) const {
    int node = 0, stride = 1;
    for (std::size_t axis = 0; axis < counts.size(); ++axis) {
      const std::size_t cut = axis + 1 < counts.size() ? text.find('_') : text.size();
      const std::optional<int> index = plain_number(text.substr(0, cut));
      if (cut == std::string_view::npos || !index || *index >= counts[axis]) return std::nullopt;
      node += *index * stride;
      stride *= counts[axis];
      text.remove_prefix(std::min(cut + 1, text.size()));
    }
    return node;
  }
};

/// The way from a node to one of its later neighbours.
struct Move {
  std::vector<int> by;
  int stride = 0;
  double length = 0;
};

double link_count(const std::vector<double>& counts, bool has_diagonals) {
  double nodes = 1, reachable = 1, edges = 0;
  for (const double count : counts) {
    nodes *= count;
    reachable *= 3 * count - 2;
  }
  for (const double count : counts) edges += nodes / count * (count - 1);
  return has_diagonals ? (reachable - nodes) / 2 : edges;
}

void count_lattice(PartBuilder& part) {
  const std::vector<double> counts = part.vector("counts");
  part.require_sound();
  double nodes = 1;
  for (const double count : counts) {
    if (count != std::floor(count)) part.fail("counts", "a count is not whole. Give whole numbers.");
    nodes *= count;
  }
  check_counts(part, "counts", nodes, link_count(counts, part.text("neighbours") == "diagonals"));
}

Grid read_grid(PartBuilder& part) {
  const std::vector<double> counts = part.vector("counts");
  return {{counts.begin(), counts.end()}};
}

std::vector<Move> moves_of(const Grid& grid, const std::vector<double>& spacing, bool has_diagonals) {
  std::vector<Move> moves = {{.by = {}}};
  int stride = 1;
  for (std::size_t axis = 0; axis < grid.counts.size(); ++axis) {
    std::vector<Move> longer;
    for (const int by : {-1, 0, 1}) {
      for (Move move : moves) {
        if (by != 0 && (grid.counts[axis] == 1 || (!has_diagonals && move.length > 0))) continue;
        move.by.push_back(by);
        move.stride += by * stride;
        move.length = std::hypot(move.length, by * spacing[axis]);
        longer.push_back(std::move(move));
      }
    }
    moves = std::move(longer);
    stride *= grid.counts[axis];
  }
  std::erase_if(moves, [](const Move& move) { return move.stride <= 0; });
  return moves;
}

void place_lattice(PartBuilder& part) {
  const int dimensions = part.dimensions();
  const Grid grid = read_grid(part);
  const std::vector<double> origin = part.vector("origin"), spacing = part.vector("spacing");
  int fixed_axis = 0, fixed_index = -1;
  if (part.has("fixed")) {
    const std::string face = part.text("fixed");
    const std::optional<int> axis = face.empty() ? std::nullopt : axis_named(face.substr(1), "", "x", dimensions);
    if (!axis || (face[0] != '+' && face[0] != '-'))
      part.fail("fixed", "'" + face + "' is no face. Give a sign and an axis, such as \"+" +
                             axis_name(dimensions - 1, dimensions) + "\".");
    fixed_axis = *axis;
    fixed_index = face[0] == '+' ? grid.counts[*axis] - 1 : 0;
  }
  std::vector<double> velocity, position(dimensions);
  NodeDraft particle = draft_node(part, velocity);
  particle.mass = part.number("node_mass");
  particle.position = position;
  const NodeDraft anchor{.node = {.kind = Node::Kind::anchor}, .position = position};
  std::vector<int> at(dimensions);
  const int first = part.model().node_count();
  part.build().reserve_nodes(grid.size());
  do {
    for (int axis = 0; axis < dimensions; ++axis) position[axis] = origin[axis] + spacing[axis] * at[axis];
    part.build().add_node(at[fixed_axis] == fixed_index ? anchor : particle);
  } while (grid.advance(at));
  deflect_nodes(part, first, part.model().node_count());
  part.entry().suffix_of = [grid](int node) { return grid.name(node); };
  part.entry().node_with = [grid](std::string_view suffix) { return grid.find(suffix); };
}

void build_lattice(PartBuilder& part) {
  const Model& model = part.model();
  const Grid grid = read_grid(part);
  const bool has_diagonals = part.text("neighbours") == "diagonals";
  const std::vector<Move> moves = moves_of(grid, part.vector("spacing"), has_diagonals);
  LinkMaker maker(part, LinkMaker::link_of(part));
  maker.reserve(static_cast<std::size_t>(link_count({grid.counts.begin(), grid.counts.end()}, has_diagonals)));
  std::vector<int> at(part.dimensions());
  int node = part.entry().first_node, ordinal = 0;
  do {
    for (const Move& move : moves) {
      bool is_inside = true;
      for (std::size_t axis = 0; axis < at.size(); ++axis)
        is_inside &= at[axis] + move.by[axis] >= 0 && at[axis] + move.by[axis] < grid.counts[axis];
      if (is_inside) maker.add(++ordinal, model.centre_of(node), model.centre_of(node + move.stride), move.length);
    }
    ++node;
  } while (grid.advance(at));
}

}  // namespace

PartType lattice_type() {
  const Fields fields = {
      field("counts", Kind::vector, "1", "Particles along each axis.").between(1, 1e15).required().starting(),
      field("spacing", Kind::spacing, "m", "Between neighbours; one number, or one per axis.")
          .positive()
          .required()
          .starting(),
      field("origin", Kind::vector, "m", "The first particle's position.")
          .as(Role::point)
          .otherwise_as("the origin")
          .starting(),
      number("node_mass", "kg", "Of each particle.").positive().required(),
      link_field().required(),
      field("neighbours", Kind::choice, "", "Links along the axes only, or along all diagonals too.")
          .one_of({"edges", "diagonals"})
          .otherwise(R"("edges")"),
      field("fixed", Kind::text, "", R"(A face of anchors, such as "+y".)"),
  };
  return {.declaration =
              {.type = "lattice",
               .group = "Generators",
               .summary = "A grid of particles joined to their neighbours.",
               .details =
                   "Its particles are `ID_i_j`…, from 0, and its links `ID_link_1`…, node by node with the first axis "
                   "fastest. `velocity`, `radius`, `drag`, `solid` and `contact` are each particle's.",
               .fields = fields + Fields{deflection_field()} + motion_fields() + drawing_fields(),
               .outputs = generator_outputs()},
          .build = build_lattice,
          .place = place_lattice,
          .count = count_lattice};
}

}  // namespace hooke
