#include "connectivity/balanced_cut.hpp"

#include <algorithm>

#include "connectivity/adjacency_order.hpp"
#include "connectivity/cut_chain.hpp"
#include "connectivity/cut_queue.hpp"
#include "connectivity/depth_first_tree.hpp"
#include "runtime/random.hpp"

namespace wellknit::connectivity {
namespace {

// Counts the nodes in the parts of `chain` between the boundaries of `interval`.
Node count_nodes(const CutChain& chain, Interval interval) {
  return chain.nodes_before[interval.last] - chain.nodes_before[interval.first];
}

bool contains(const CutChain& chain, Interval interval, Node v) {
  return interval.first <= chain.part_of[v] && chain.part_of[v] < interval.last;
}

Node compute_interval_balance(const CutChain& chain, Interval interval) {
  return compute_balance(count_nodes(chain, interval), chain.nodes_before.back());
}

// The part with at most half of the nodes on either side of it.
Node find_median_part(const CutChain& chain) {
  const auto& nodes_before = chain.nodes_before;
  return std::ranges::upper_bound(nodes_before, nodes_before.back() / 2) - nodes_before.begin() - 1;
}

Interval choose_more_balanced(const CutChain& chain, Interval a, Interval b) {
  return compute_interval_balance(chain, b) > compute_interval_balance(chain, a) ? b : a;
}

Interval find_best_prefix(const CutChain& chain) {
  const Node median = find_median_part(chain);
  return choose_more_balanced(chain, {0, median}, {0, median + 1});
}

// An interval is a minimum cut if and only if value / 2 edges skip it; its parts then lie on a
// cycle of the cactus. Only intervals around the median can be more balanced than the prefixes.
Interval find_best_interval(Graph graph, const CutChain& chain, Node value) {
  const Node median = find_median_part(chain);
  Interval cycle{0, chain.part_count()};
  Node skipping_edge_count = 0;
  for (Node v = 0; v < graph.node_count(); ++v) {
    if (chain.part_of[v] >= median) continue;
    for (const Node w : graph.neighbours(v)) {
      if (chain.part_of[w] <= median) continue;
      ++skipping_edge_count;
      cycle = {std::max(cycle.first, chain.part_of[v] + 1), std::min(cycle.last, chain.part_of[w])};
    }
  }
  if (2 * skipping_edge_count != value) return find_best_prefix(chain);
  const auto sizes = std::span(chain.nodes_before).first(cycle.last + 1).subspan(cycle.first);
  const auto [first, last] = find_most_balanced_interval(sizes, graph.node_count());
  return choose_more_balanced(chain, find_best_prefix(chain),
                              {cycle.first + first, cycle.first + last});
}

// Builds the chain between the endpoints of an edge of the best cut of `chain`. If source and sink
// are adjacent, every minimum cut is a prefix, an interval, or within one part (Fleischer 1999).
CutChain build_crossing_chain(Graph graph, const CutChain& chain, Node value,
                              const Monitor& monitor) {
  const Interval prefix = find_best_prefix(chain);
  for (Node v = 0;; ++v)
    if (contains(chain, prefix, v))
      for (const Node w : graph.neighbours(v))
        if (!contains(chain, prefix, w)) return build_cut_chain(graph, v, w, value, monitor);
}

// Returns the first cut of a CutQueue with `roots`, in the node numbering of `graph`.
std::optional<Cut> find_cut_away_from(Graph graph, std::span<const Node> roots, Node lower_bound,
                                      Node limit, const Monitor& monitor) {
  const Subgraph ordered = make_adjacency_ordered(graph, roots, limit + 1);
  CutQueue queue(ordered.graph.view(), limit, {static_cast<Node>(roots.size()), lower_bound},
                 monitor);
  const auto value = queue.find_next(limit);
  if (!value) return std::nullopt;
  Cut cut{*value, {queue.side().begin(), queue.side().end()}};
  map_nodes(cut.side, ordered.nodes);
  return cut;
}

// Given any minimum cut of a connected graph, returns a most balanced one with its smaller side.
Cut rebalance_cut(Graph graph, Cut cut, const Monitor& monitor) {
  const Node half_node_count = graph.node_count() / 2, value = cut.value;
  Random random(graph.targets.size());
  // A round ends the search if its chain passes the centroid, which has probability at least 1/2.
  while (true) {
    monitor.check_cancelled();
    const Node outside_node = group_by_side(graph.node_count(), cut.side).members(0).front();
    CutChain chain = build_cut_chain(graph, cut.side[random.next_below(cut.side.size())],
                                     outside_node, value, monitor);
    Interval best = find_best_prefix(chain);
    // Cuts of odd value never cross, so their cactus has no cycles.
    if (compute_interval_balance(chain, best) < half_node_count && value % 2 == 0) {
      chain = build_crossing_chain(graph, chain, value, monitor);
      best = find_best_interval(graph, chain, value);
    }
    std::vector<Node> side = collect_smaller_side(graph.node_count(), count_nodes(chain, best),
                                                  [&](Node v) { return contains(chain, best, v); });

    // Any better cut has a side within the median part, away from both ends of the chain.
    const Node median = find_median_part(chain);
    std::vector<Node> roots;
    for (Node v = 0; v < graph.node_count(); ++v)
      if (chain.part_of[v] != median || v == chain.source || v == chain.sink) roots.push_back(v);
    if (std::ssize(side) >= std::min<Node>(half_node_count, graph.node_count() - std::ssize(roots)))
      return {value, std::move(side)};

    auto inner_cut = find_cut_away_from(graph, roots, value, value, monitor);
    if (!inner_cut || inner_cut->side.size() <= side.size()) return {value, std::move(side)};
    if (std::ssize(inner_cut->side) <= half_node_count) return *std::move(inner_cut);
    cut = *std::move(inner_cut);
  }
}

// Returns any minimum cut up to `limit`, for a graph with no cut of one or two edges.
std::optional<Cut> find_any_large_cut(Graph graph, Node limit, const Monitor& monitor) {
  if (limit <= DepthFirstTree::kMaxCutValue) return std::nullopt;
  const Node root = choose_central_root(graph);
  return find_cut_away_from(graph, {&root, 1}, DepthFirstTree::kMaxCutValue + 1,
                            std::min(limit, find_minimum_degree(graph)), monitor);
}

}  // namespace

std::optional<Cut> find_any_minimum_cut(Graph graph, Node limit, const Monitor& monitor) {
  if (auto cut = DepthFirstTree(graph).find_small_cut(limit)) return cut;
  return find_any_large_cut(graph, limit, monitor);
}

std::optional<Cut> find_balanced_minimum_cut(Graph graph, Node limit, const Monitor& monitor) {
  if (auto cut = DepthFirstTree(graph).find_small_cut(limit)) return cut;
  return find_balanced_large_cut(graph, limit, monitor);
}

std::optional<Cut> find_balanced_large_cut(Graph graph, Node limit, const Monitor& monitor) {
  auto cut = find_any_large_cut(graph, limit, monitor);
  if (!cut || std::ssize(cut->side) <= graph.node_count() / 2) return cut;
  return rebalance_cut(graph, *std::move(cut), monitor);
}

Cut find_minimum_cut(Graph graph, const Monitor& monitor) {
  const NodeGroups components = group_by_component(graph);
  if (components.group_count() == 1)
    return *find_balanced_minimum_cut(graph, graph.node_count(), monitor);
  Node smallest = 0;
  for (Node component = 1; component < components.group_count(); ++component)
    if (components.size(component) < components.size(smallest)) smallest = component;
  const auto side = components.members(smallest);
  return {0, {side.begin(), side.end()}};
}

}  // namespace wellknit::connectivity
