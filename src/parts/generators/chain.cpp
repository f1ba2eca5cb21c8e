#include <numbers>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "numeric/root.hpp"
#include "parts/generators/generator.hpp"

namespace hooke {
namespace {

constexpr double least_lean = 1e-9, least_slack = 1e-12;  // radians off the vertical, and shares of the span

void count_chain(PartBuilder& part) {
  const int segments = part.integer("segments");
  check_counts(part, "segments", segments - 1, segments);
}

void place_chain(PartBuilder& part) {
  const int segments = part.integer("segments");
  if (segments > 1 && !part.has("total_mass"))
    part.fail("total_mass", "it is missing. Add the mass that the particles share.");
  if (segments == 1 && part.has("total_mass"))
    part.warn("total_mass", "a chain of one segment has no particles to carry it. Give it more segments.");
  std::vector<double> velocity;
  NodeDraft draft = draft_node(part, velocity);
  if (segments > 1) draft.mass = part.number("total_mass") / (segments - 1);
  for (int i = 1; i < segments; ++i) part.build().add_node(draft);
  part.entry().suffix_of = [](int node) { return std::to_string(node + 1); };
  part.entry().node_with = [segments](std::string_view suffix) { return counted_from_one(suffix, segments - 1); };
}

/// The way that a chain from here `along` sags: with gravity, or failing that, sideways.
Vector<double> sag_direction(PartBuilder& part, const Vector<double>& along) {
  Vector<double> down(part.dimensions());
  for (int axis = 0; axis < down.size(); ++axis) down[axis] = part.at_start(part.model().gravity.components[axis]);
  if (norm(down) == 0) down[1] = -1;
  const Vector<double> sideways = down - dot(down, along) * along;
  return norm(sideways) > least_lean * norm(down) ? direction_of(sideways) : across(along, 0);
}

/// Lays the particles from `start` to `end`: in line, or on a circular arc whose chords are `link` long.
void lay(PartBuilder& part, const Vector<double>& start, const Vector<double>& end, int segments, double link) {
  const double span = norm(end - start);
  const bool sags = segments > 1 && segments * link > span * (1 + least_slack) && part.dimensions() > 1;
  Vector<double> along = direction_of(end - start), down(part.dimensions());
  double half_turn = 0;
  if (sags) {
    if (span == 0) along[0] = 1;
    down = sag_direction(part, along);
    // n chords that each turn by 2φ span link·sin(nφ)/sin(φ).
    const auto excess = [&](double turn) { return link * std::sin(segments * turn) / std::sin(turn) - span; };
    const double most = std::numbers::pi / segments;
    half_turn = find_crossing(excess, 0, segments * link - span, most, -span - 1e-300, 0).after;
  }
  Vector<double> point = start;
  for (int i = 1; i < segments; ++i) {
    const double slope = (segments + 1 - 2 * i) * half_turn;
    point = sags ? point + (link * std::cos(slope)) * along + (link * std::sin(slope)) * down
                 : start + (static_cast<double>(i) / segments) * (end - start);
    ranges::copy(point, &part.build().start.position[part.model().dofs.first_of(part.entry().first_node + i - 1)]);
  }
}

void build_chain(PartBuilder& part) {
  Model& model = part.model();
  const int segments = part.integer("segments"), first_node = part.entry().first_node;
  const Attachment a = part.attachment("a"), b = part.attachment("b");
  for (const auto& [name, end] : {std::pair{"a", &a}, std::pair{"b", &b}}) {
    const int owner = model.directory.part_of(end->node);
    if (owner >= part.label().part && model.directory[owner].declaration == part.entry().declaration)
      part.fail(name, "it is on a chain that is not laid yet. List that chain before this one.");
  }
  LinkMaker maker(part, LinkMaker::link_of(part));
  const Pair ends(part.build().drawn(), a, b);
  double link = part.number_or("length", norm(ends.offset)) / segments;
  for (const char* own : {"rest_length", "length"}) {
    if (!maker.reader().has(own)) continue;
    if (part.has("length")) part.fail("length", formatted("the link has its own \"{}\". Keep one of the two.", own));
    if (maker.reader().declaration(own).is_signal && maker.reader().varies(own)) continue;
    link = maker.reader().number(own);
  }
  lay(part, ends.a.position, ends.b.position, segments, link);
  deflect_nodes(part, first_node, first_node + segments - 1);
  maker.reserve(segments);
  for (int i = 1; i <= segments; ++i)
    maker.add(i, i == 1 ? a : model.centre_of(first_node + i - 2),
              i == segments ? b : model.centre_of(first_node + i - 1), link);
}

}  // namespace

PartType chain_type() {
  const Fields fields = {
      field("segments", Kind::integer, "1", "The number of links.").between(1, 1e9).required().starting(),
      link_field().required(),
      number("total_mass", "kg", "Shared by the particles between the links.").positive(),
      number("length", "m", "The total rest length.").positive().otherwise_as("the distance from `a` to `b`"),
  };
  return {.declaration =
              {.type = "chain",
               .group = "Generators",
               .summary = "A row of equal links from `a` to `b`.",
               .details =
                   "Its particles are `ID_1`…, and its links `ID_link_1`…, both counted from `a`. A chain longer than "
                   "its span is laid on a sagging arc. `velocity`, `radius`, `drag`, `solid` and `contact` are each "
                   "particle's.",
               .fields = end_fields() + fields + Fields{deflection_field()} + motion_fields() + drawing_fields(),
               .outputs = generator_outputs()},
          .build = build_chain,
          .place = place_chain,
          .stage = PartType::Stage::chains,
          .count = count_chain};
}

}  // namespace hooke
