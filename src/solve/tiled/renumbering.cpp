#include "solve/tiled/renumbering.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace hooke::tiled {
namespace {

using Nodes = std::vector<std::int32_t>;

/// A front of this many nodes stays in the nearest caches, so no other order can do much better.
constexpr double narrow_front = 128;

std::vector<bool> find_hubs(std::size_t node_count, const LinearLinks& links) {
  std::vector<std::uint32_t> degree(node_count);
  for (std::size_t link = 0; link < links.size(); ++link) {
    ++degree[links.a[link]];
    ++degree[links.b[link]];
  }
  const std::size_t mean_degree = 2 * links.size() / node_count;
  const std::size_t limit = std::max<std::size_t>(64, 8 * mean_degree);
  std::vector<bool> hub(node_count);
  for (std::size_t node = 0; node < node_count; ++node) hub[node] = degree[node] > limit;
  return hub;
}

/// Whether most links start at a node whose links have the same spans as those of the node before it.
bool is_lattice(const LinearLinks& links, const std::vector<bool>& hub) {
  struct Pattern {
    std::uint32_t count = 0, hash = 0;
    bool operator==(const Pattern&) const = default;
  };
  std::vector<Pattern> patterns(hub.size());
  std::size_t total = 0;
  for (std::size_t link = 0; link < links.size(); ++link) {
    const auto [low, high] = std::minmax(links.a[link], links.b[link]);
    if (hub[low] || hub[high]) continue;
    const auto span = static_cast<std::uint32_t>(high - low);
    ++patterns[low].count;
    patterns[low].hash += span * span * span;
    ++total;
  }
  std::size_t repeated = 0;
  for (std::size_t node = 1; node < patterns.size(); ++node) {
    if (patterns[node] == patterns[node - 1]) repeated += patterns[node].count;
  }
  return 2 * repeated >= total;
}

/// The neighbours of each node, leaving out the hubs.
class Graph {
 public:
  Graph(const LinearLinks& links, const std::vector<bool>& hub) : start_(hub.size() + 1) {
    const auto for_each_end = [&](const auto& visit) {
      for (std::size_t link = 0; link < links.size(); ++link) {
        const std::int32_t a = links.a[link], b = links.b[link];
        links.fetch_ahead(link, start_.data(), 1);
        if (hub[a] || hub[b]) continue;
        visit(a, b);
        visit(b, a);
      }
    };
    for_each_end([&](std::int32_t node, std::int32_t) { ++start_[node]; });
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    neighbours_.resize(start_.back());
    for_each_end([&](std::int32_t node, std::int32_t other) { neighbours_[--start_[node]] = other; });
  }

  [[nodiscard]] std::size_t degree(std::size_t node) const { return start_[node + 1] - start_[node]; }
  [[nodiscard]] std::span<const std::int32_t> neighbours(std::size_t node) const {
    return {neighbours_.data() + start_[node], degree(node)};
  }

 private:
  std::vector<std::uint32_t> start_;
  Nodes neighbours_;
};

/// Appends the component of `root`, breadth first. If `sorted`, each node's new neighbours go by rising degree.
void append_component(const Graph& graph, std::int32_t root, bool sorted, std::vector<bool>& seen, Nodes& order) {
  constexpr std::size_t lookahead = 8;  // in a badly numbered mesh, every list of neighbours is a cache miss
  std::size_t next = order.size();
  order.push_back(root);
  seen[root] = true;
  for (; next < order.size(); ++next) {
    if (next + lookahead < order.size()) __builtin_prefetch(graph.neighbours(order[next + lookahead]).data());
    const auto known = static_cast<std::ptrdiff_t>(order.size());
    for (const std::int32_t neighbour : graph.neighbours(order[next])) {
      if (seen[neighbour]) continue;
      seen[neighbour] = true;
      order.push_back(neighbour);
    }
    if (!sorted) continue;
    std::sort(order.begin() + known, order.end(), [&](std::int32_t left, std::int32_t right) {
      return std::pair(graph.degree(left), left) < std::pair(graph.degree(right), right);
    });
  }
}

Nodes cuthill_mckee(const LinearLinks& links, const std::vector<bool>& hub) {
  const Graph graph(links, hub);
  std::vector<bool> seen = hub;
  Nodes order;
  order.reserve(hub.size());
  for (std::size_t node = 0; node < hub.size(); ++node) {
    if (seen[node]) continue;
    // A first search ends on the component's rim, and a search from there has narrow levels.
    const std::size_t begin = order.size();
    append_component(graph, static_cast<std::int32_t>(node), false, seen, order);
    const std::int32_t rim = order.back();
    for (; order.size() > begin; order.pop_back()) seen[order.back()] = false;
    append_component(graph, rim, true, seen, order);
  }
  return order;
}

void append_nodes(const std::vector<bool>& hub, bool hubs, Nodes& order) {
  for (std::size_t node = 0; node < hub.size(); ++node) {
    if (hub[node] == hubs) order.push_back(static_cast<std::int32_t>(node));
  }
}

Numbering with_hubs_last(Nodes order, const std::vector<bool>& hub) {
  append_nodes(hub, true, order);
  if (std::is_sorted(order.begin(), order.end())) return {};
  Nodes ranks(order.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = static_cast<std::int32_t>(rank);
  return {std::move(order), std::move(ranks)};
}

}  // namespace

void Numbering::reorder(std::size_t node_count, std::size_t first, std::span<const std::size_t> order) {
  if (is_given()) {
    nodes.resize(node_count);
    std::iota(nodes.begin(), nodes.end(), 0);
    ranks = nodes;
  }
  Nodes moved;
  for (const std::size_t place : order) moved.push_back(nodes[first + place]);
  for (const std::int32_t node : moved) {
    nodes[first] = node;
    ranks[node] = static_cast<std::int32_t>(first++);
  }
}

Numbering renumber(std::size_t node_count, const LinearLinks& links) {
  if (node_count == 0) return {};
  const std::vector<bool> hub = find_hubs(node_count, links);
  Nodes order;
  order.reserve(node_count);
  append_nodes(hub, false, order);
  Numbering given = with_hubs_last(std::move(order), hub);
  if (is_lattice(links, hub)) return given;
  const double width = front_width(node_count, links, given);
  if (width <= narrow_front) return given;
  Numbering searched = with_hubs_last(cuthill_mckee(links, hub), hub);
  if (2 * front_width(node_count, links, searched) < width) return searched;
  return given;
}

double front_width(std::size_t node_count, const LinearLinks& links, const Numbering& numbering) {
  if (node_count == 0) return 0;
  std::vector<std::uint32_t> longest_span(node_count);
  for (std::size_t link = 0; link < links.size(); ++link) {
    const std::size_t a = numbering.rank(links.a[link]), b = numbering.rank(links.b[link]);
    const auto [low, high] = std::minmax(a, b);
    longest_span[high] = std::max(longest_span[high], static_cast<std::uint32_t>(high - low));
  }
  return std::accumulate(longest_span.begin(), longest_span.end(), 0.0) / static_cast<double>(node_count);
}

}  // namespace hooke::tiled
