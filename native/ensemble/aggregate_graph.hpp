// A graph with integer weights whose nodes each stand for a set of original nodes.
#pragma once

#include "graph/partition.hpp"
#include "graph/sparse_accumulator.hpp"

namespace wellknit::ensemble {

// What the objectives need to know of a set of original nodes.
struct Totals {
  Node size = 0;
  std::int32_t internal_weight = 0;
  std::int64_t volume = 0;

  std::int64_t external_weight() const { return volume - 2 * std::int64_t{internal_weight}; }
  // Adds `other`, to which it has edges of total `weight`, or removes it if `sign` is -1.
  Totals combine(Totals other, std::int32_t weight, int sign = 1) const {
    return {size + sign * other.size, internal_weight + sign * (other.internal_weight + weight),
            volume + sign * other.volume};
  }
};

struct AggregateGraph {
  std::vector<Offset> offsets{0};
  std::vector<KeyCount> edges;  // the neighbour and the weight; loops are only in `totals`
  std::vector<Totals> totals;

  Node node_count() const { return static_cast<Node>(totals.size()); }
  std::span<const KeyCount> operator[](Node v) const {
    return {edges.data() + offsets[v], edges.data() + offsets[v + 1]};
  }
};

// get_weight(v, u, arc index) must be positive, and symmetric in v and u.
AggregateGraph assign_weights(Graph graph, auto get_weight) {
  AggregateGraph result;
  result.edges.reserve(graph.targets.size());
  for (Node v = 0; v < graph.node_count(); ++v) {
    Totals totals{.size = 1};
    for (Offset arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc) {
      const std::int32_t weight = get_weight(v, graph.targets[arc], arc);
      result.edges.push_back({graph.targets[arc], weight});
      totals.volume += weight;
    }
    result.offsets.push_back(std::ssize(result.edges));
    result.totals.push_back(totals);
  }
  return result;
}

inline AggregateGraph assign_unit_weights(Graph graph) {
  return assign_weights(graph, [](Node, Node, Offset) { return 1; });
}

// The graph whose nodes are the blocks.
inline AggregateGraph aggregate(const AggregateGraph& graph, const Partition& partition) {
  const Groups members = partition.members();
  AggregateGraph result;
  result.edges.reserve(graph.edges.size());
  SparseAccumulator weights(partition.count);
  const Node last_index = graph.node_count() - 1;
  for (Node block = 0; block < partition.count; ++block) {
    Totals totals;
    for (Node i = members.starts[block]; i < members.starts[block + 1]; ++i) {
      const auto get_member = [&](Node j) { return members.members[std::min(j, last_index)]; };
      __builtin_prefetch(&graph.offsets[get_member(i + 8)]);
      __builtin_prefetch(&graph.totals[get_member(i + 8)]);
      __builtin_prefetch(graph[get_member(i + 4)].data());
      const Node v = members.members[i];
      totals = totals.combine(graph.totals[v], 0);
      for (const auto [u, weight] : graph[v]) weights.add(partition.block_of[u], weight);
    }
    totals.internal_weight += weights.take(block) / 2;
    const auto edges = weights.collect();
    result.edges.insert(result.edges.end(), edges.begin(), edges.end());
    result.offsets.push_back(std::ssize(result.edges));
    result.totals.push_back(totals);
  }
  return result;
}

// The totals of each block, padded with empty ones to the node count.
inline std::vector<Totals> sum_totals(const AggregateGraph& graph, std::span<const Node> block_of) {
  std::vector<Totals> totals(graph.node_count());
  for (Node v = 0; v < graph.node_count(); ++v) {
    Totals& block = totals[block_of[v]];
    std::int32_t weight = 0;
    if (block.size > 0)
      for (const auto [u, w] : graph[v]) weight += w * ((u < v) & (block_of[u] == block_of[v]));
    block = block.combine(graph.totals[v], weight);
  }
  return totals;
}

inline std::vector<Node> count_sizes(const Partition& partition) {
  std::vector<Node> sizes(partition.count);
  for (const Node block : partition.block_of) ++sizes[block];
  return sizes;
}

// `coarse` as a partition of the blocks of `fine`, each of which lies inside one of its blocks.
inline Partition project(const Partition& coarse, const Partition& fine) {
  std::vector<Node> labels(fine.count);
  for (std::size_t v = 0; v < fine.block_of.size(); ++v)
    labels[fine.block_of[v]] = coarse.block_of[v];
  return Partition(std::move(labels));
}

}  // namespace wellknit::ensemble
