#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"
#include "parts/generators/mesh_tables.hpp"
#include "scene/definitions.hpp"

namespace hooke {
namespace {

void place_from_obj(PartBuilder& part, NodeDraft particle) {
  if (!part.has("node_mass")) part.fail("node_mass", "an OBJ file has no masses. Add a \"node_mass\".");
  const ObjMesh& mesh = part.build().files.mesh(part, "file");
  const int count = static_cast<int>(mesh.vertices.size()), used = std::min(3, part.dimensions());
  check_counts(part, "file", count, static_cast<double>(mesh.edges.size()));
  part.build().reserve_nodes(mesh.vertices.size());
  const Conversion to_metres = length_unit(part).value_or(Conversion());
  std::vector<double> position(part.dimensions());
  particle.position = position;
  for (const auto& vertex : mesh.vertices) {
    if (!std::equal(vertex.begin() + used, vertex.end(), mesh.vertices.front().begin() + used))
      part.fail("file", "the mesh has depth that the scene has no axis for. Set \"dimensions\" to 3.");
    std::transform(vertex.begin(), vertex.begin() + used, position.begin(), to_metres);
    if (!ranges::all_of(position, [](double entry) { return std::isfinite(entry); }))
      part.fail("unit", "it makes a vertex too far away for a number. Check the unit.");
    part.build().add_node(particle);
  }
  part.entry().suffix_of = [](int node) { return std::to_string(node + 1); };
  part.entry().node_with = [count](std::string_view suffix) { return counted_from_one(suffix, count); };
}

void place_mesh(PartBuilder& part) {
  if (!part.has("nodes") && !part.has("file"))
    part.fail("nodes", R"(the mesh is empty. Give "nodes" and "links", or a "file".)");
  std::vector<double> velocity;
  NodeDraft particle = draft_node(part, velocity);
  particle.mass = part.number_or("node_mass", 0);
  const int first = part.model().node_count();
  part.has("file") ? place_from_obj(part, particle) : place_table_nodes(part, particle);
  deflect_nodes(part, first, part.model().node_count());
}

void build_mesh(PartBuilder& part) {
  const Value any_spring{.type = Value::Type::object};
  if (part.has("links")) return add_table_links(part, part.has("link") ? LinkMaker::link_of(part) : any_spring);
  if (!part.has("file")) return;
  const ObjMesh& mesh = part.build().files.mesh(part, "file");
  const Model& model = part.model();
  LinkMaker maker(part, LinkMaker::link_of(part));
  maker.reserve(mesh.edges.size());
  int ordinal = 0;
  for (const auto& [from, to] : mesh.edges) {
    const int a = part.entry().first_node + from, b = part.entry().first_node + to;
    maker.add(++ordinal, model.centre_of(a), model.centre_of(b), drawn_distance(part, a, b));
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
      field("unit", Kind::text, "",
            R"(The unit of the files' lengths, whatever their headers say. `"1"` takes every column as written.)")
          .otherwise_as("the headers'"),
      field("ignore", Kind::names, "", "The headers of columns that are not to be read.").needs({"nodes"}),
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
               "A [unit in a header](files.md#units) converts its column. An empty cell takes the default, and a "
               "column that is no field draws a warning. `velocity`, `radius`, "
               "`drag`, `solid` and `contact` are each node's.",
           .fields = fields + Fields{deflection_field()} + motion_fields() + drawing_fields(),
           .outputs = generator_outputs()},
      .build = build_mesh,
      .place = place_mesh};
}

}  // namespace hooke
