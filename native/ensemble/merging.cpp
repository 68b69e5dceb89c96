#include "ensemble/merging.hpp"

#include <cmath>
#include <tuple>

#include "graph/union_find.hpp"

namespace wellknit::ensemble {
namespace {

// Calls select_pairs(join), and returns the connected components of the pairs that it joined.
Partition join_pairs(Node node_count, auto select_pairs) {
  std::vector<Node> parents = Partition::make_singletons(node_count).block_of;
  select_pairs([&](Node u, Node v) {
    const Node root = find_root(parents, v);
    parents[find_root(parents, u)] = root;
  });
  for (Node v = 0; v < node_count; ++v) parents[v] = find_root(parents, v);
  return Partition(std::move(parents));
}

// Applies select_pairs(graph of the blocks, join) until it joins none.
Partition merge_repeatedly(const AggregateGraph& graph, Partition partition, auto select_pairs) {
  for (AggregateGraph blocks = aggregate(graph, partition);;) {
    const Partition merged =
        join_pairs(partition.count, [&](auto join) { select_pairs(blocks, join); });
    if (merged.count == partition.count) return partition;
    blocks = aggregate(blocks, merged), partition = partition.compose_with(merged);
  }
}

}  // namespace

Partition absorb_fragments(const AggregateGraph& graph, const Partition& partition, Node max_size) {
  Partition parts = join_pairs(graph.node_count(), [&](auto join) {
    for (Node v = 0; v < graph.node_count(); ++v)
      for (const auto [u, weight] : graph[v])
        if (u < v && partition.block_of[u] == partition.block_of[v]) join(v, u);
  });
  return merge_repeatedly(graph, std::move(parts), [&](const AggregateGraph& blocks, auto join) {
    for (Node v = 0; v < blocks.node_count(); ++v) {
      if (blocks[v].empty() || blocks.totals[v].size > max_size) continue;
      const auto [u, weight] = std::ranges::max(blocks[v], {}, &KeyCount::count);
      if (weight >= blocks.totals[v].internal_weight / 2.) join(v, u);
    }
  });
}

Partition merge_to_count(const AggregateGraph& graph, Partition partition, Node block_count) {
  return merge_repeatedly(
      graph, std::move(partition), [&](const AggregateGraph& blocks, auto join) {
        std::vector<std::tuple<double, Node, Node>> merges;  // the cost, a block, and a larger one
        for (Node v = 0; v < blocks.node_count(); ++v) {
          const double volume = blocks.totals[v].volume;
          std::tuple best(INFINITY + 0., v, v);
          // The expected weight over the observed (Bonald et al. 2018), times the smaller volume.
          for (const auto [u, weight] : blocks[v])
            if (std::pair(volume, v) < std::pair<double, Node>(blocks.totals[u].volume, u))
              best = std::min(best, {volume * volume * blocks.totals[u].volume / weight, v, u});
          if (std::get<2>(best) != v) merges.push_back(best);
        }
        std::ranges::sort(merges);
        // Only a quarter of the remaining merges are made before the costs are updated.
        const Node count = std::clamp<Node>(blocks.node_count() - block_count, 0, merges.size());
        for (const auto& [cost, v, u] : std::span(merges).first((count + 3) / 4)) join(v, u);
      });
}

}  // namespace wellknit::ensemble
