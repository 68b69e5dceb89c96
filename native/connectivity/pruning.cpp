#include "connectivity/pruning.hpp"

#include <numeric>

#include "connectivity/adjacency_order.hpp"
#include "connectivity/balanced_cut.hpp"
#include "connectivity/cut_queue.hpp"

namespace wellknit::connectivity {
namespace {

// Returns successive most balanced minimum cuts that are single nodes, as many as one queue finds.
std::vector<Node> find_single_node_cuts(Graph graph, std::span<const Node> limits,
                                        const Monitor& monitor) {
  const Node root = choose_central_root(graph), size = graph.node_count();
  const Subgraph ordered = make_adjacency_ordered(graph, {&root, 1}, limits[size] + 1);
  CutQueue queue(ordered.graph.view(), limits[size], {.will_remove = true}, monitor);
  std::vector<Node> nodes;
  while (queue.find_next(limits[size - nodes.size()]) && queue.side().size() == 1 &&
         !queue.needs_rebuild()) {
    nodes.push_back(ordered.nodes[queue.side().front()]);
    queue.remove_side();
  }
  return nodes;
}

}  // namespace

std::vector<Node> prune_low_degree_nodes(Graph graph, std::span<const Node> limits,
                                         const Monitor& monitor) {
  constexpr Node kRemoved = -1;
  const Node size = graph.node_count(), max_limit = limits[size];
  std::vector<Node> degree(size), removed;
  // On a tie the most recently decremented node is removed first, as is usual in cm_pipeline's
  // heap.
  std::vector<std::vector<Node>> buckets(max_limit + 1);
  for (Node v = 0; v < size; ++v)
    if ((degree[v] = graph.degree(v)) <= max_limit) buckets[degree[v]].push_back(v);
  for (Node min_degree = 0, remaining_count = size;
       remaining_count > 1 && min_degree <= limits[remaining_count];) {
    if (buckets[min_degree].empty()) {
      ++min_degree;
      continue;
    }
    const Node v = buckets[min_degree].back();
    buckets[min_degree].pop_back();
    if (degree[v] != min_degree) continue;
    monitor.check_cancelled();
    degree[v] = kRemoved;
    removed.push_back(v);
    --remaining_count;
    for (const Node w : graph.neighbours(v))
      if (degree[w] != kRemoved && --degree[w] <= max_limit) buckets[degree[w]].push_back(w);
    min_degree = std::max(min_degree - 1, 0);
  }
  return removed;
}

std::vector<Node> prune_single_node_cuts(Graph graph, std::span<const Node> limits,
                                         const Monitor& monitor) {
  std::vector<Node> removed;
  Subgraph rest{{}, std::vector<Node>(graph.node_count())};
  std::iota(rest.nodes.begin(), rest.nodes.end(), 0);
  while (limits[rest.size()] > 0) {
    std::vector<Node> nodes = find_single_node_cuts(graph, limits, monitor);
    // A queue cannot remove its root, so only a new search can show that pruning is complete.
    if (nodes.empty()) {
      auto cut = find_balanced_minimum_cut(graph, limits[rest.size()], monitor);
      if (!cut || cut->side.size() > 1) break;
      nodes = std::move(cut->side);
    }
    for (const Node v : nodes) removed.push_back(rest.nodes[v]);
    Subgraph smaller = group_by_side(rest.size(), nodes).induce_subgraph(graph, 0);
    map_nodes(smaller.nodes, rest.nodes);
    rest = std::move(smaller);
    graph = rest.graph.view();
  }
  return removed;
}

}  // namespace wellknit::connectivity
