#include "contact/particles/joins.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "contact/particles/facets.hpp"

namespace hooke::particles {
namespace {

Xyz<> drawn_at(const Model& model, int node) {
  return point_at(&model.start->position[model.dofs.first_of(node)], model.dimensions);
}

bool is_round(const Node& node) { return node.outline < 0 && node.compound < 0; }

/// Between a particle and any solid, as drawn. Within the box round a shape that has corners it is negative.
double drawn_gap(const Model& model, int particle, int solid) {
  const Xyz<> offset = drawn_at(model, particle) - drawn_at(model, solid);
  const double radius = model.nodes[particle].radius, gap = norm(offset) - radius - model.reach_of(solid);
  if (is_round(model.nodes[solid]) || gap > 0) return gap;
  const Xyz<> local = orientation_of(model.drawn(), model.nodes[solid].angle).inverse() * offset;
  return (FacetSet(model, solid).may_reach(box_round(local, (1 - tolerance::contact_gap) * radius)) ? -1 : 1) * radius;
}

}  // namespace

Joins::Joins(const Model& model) : links_(model.linear->links()) {
  if (!model.nodes.any([](const Node& node) { return node.is_solid; })) return;
  std::map<std::pair<int, int>, bool> collides;
  for (const DrawnLink& link : model.drawn_links)
    if (link.collides) collides[{link.label.part, link.label.ordinal}] = *link.collides;
  const auto joins = [&](int link) {
    int a = links_.a[link], b = links_.b[link];
    if (!model.nodes[a].is_solid || !model.nodes[b].is_solid) return false;
    const Label label = model.linear->label(link);
    if (const auto said = collides.find({label.part, label.ordinal}); said != collides.end()) return !said->second;
    if (!is_round(model.nodes[a])) std::swap(a, b);
    return ranges::contains(model.surfaces.ghost_generators, label.part) ||
           drawn_gap(model, a, b) <= tolerance::contact_gap * model.nodes[a].radius;
  };
  for (int link = 0; link < model.linear->size(); ++link)
    if (joins(link)) by_node_.push_back(link);
  if (by_node_.empty()) return;
  const auto lesser_of = [&](std::uint32_t link) { return std::min(links_.a[link], links_.b[link]); };
  ranges::sort(by_node_, [&](auto left, auto right) { return lesser_of(left) < lesser_of(right); });
  starts_.resize(model.nodes.size() + 1);
  for (const std::uint32_t link : by_node_) ++starts_[lesser_of(link) + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

bool Joins::are_joined(int first, int second, const double* discrete) const {
  if (starts_.empty()) return false;
  const auto [low, high] = std::minmax(first, second);
  for (std::uint32_t i = starts_[low]; i < starts_[low + 1]; ++i)
    if (const std::uint32_t link = by_node_[i];
        std::max(links_.a[link], links_.b[link]) == high && (discrete == nullptr || !links_.is_broken(link, discrete)))
      return true;
  return false;
}

void unmark_overlapping(const Model& model, std::vector<std::uint8_t>& is_marked) {
  const double noise = tolerance::exact_solve * model.size;
  const FacetSet terrain(model);
  std::vector<int> solids, found;
  std::vector<Box> boxes;
  for (int node = 0; node < model.node_count(); ++node) {
    const Node& own = model.nodes[node];
    if (own.is_solid && own.has_mass()) {
      solids.push_back(node);
      boxes.push_back(box_round(drawn_at(model, node), model.reach_of(node) + noise));
    }
    if (is_marked[node] == 0 || own.radius == 0) continue;
    terrain.find(drawn_at(model, node), own.radius, found);
    for (const int facet : found)
      if (terrain[facet].distance(drawn_at(model, node)) < own.radius - noise) is_marked[node] = 0;
  }
  if (solids.empty()) return;
  const Joins joins(model);
  const std::vector<std::uint8_t> was_marked = is_marked;
  CellGrid<Xyz<>> grid;
  grid.build(boxes);
  for (std::size_t i = 0; i < solids.size(); ++i) {
    if (const int node = solids[i]; was_marked[node] != 0)
      for (const int place : grid.find(boxes[i], -1, found))
        if (const int other = solids[grid.order()[place]];
            other != node && drawn_gap(model, node, other) < -noise && !joins.are_joined(node, other, nullptr))
          is_marked[node] = 0;
  }
}

}  // namespace hooke::particles
