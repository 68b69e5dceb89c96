// The Leiden algorithm (Traag, Waltman and van Eck 2019), with a greedy refinement.
//
// An objective is a value with three functions. `totals` holds those of each block.
//   initialize(graph, block_of, totals)      before the first move on a graph;
//   update(node, block, host, weight, sign)  a node joins (1) or has left (-1) a block;
//   compute_gain(node, block, host, weight)  the gain if the node, now a singleton, joins a block.
// `host` has the block's totals without the node, and `weight` is that of the edges between them.
#pragma once

#include "ensemble/aggregate_graph.hpp"
#include "runtime/monitor.hpp"
#include "runtime/random.hpp"

namespace wellknit::ensemble {

inline constexpr int kMaxPasses = 3;

class Leiden {
 public:
  Leiden(std::uint64_t seed, const Monitor& monitor) : random_(seed), monitor_(monitor) {}

  // Moves each node to its best neighbouring block, or to a new one. Only the neighbours for which
  // is_visible(v, u) holds count.
  Partition move_nodes(const AggregateGraph& graph, Partition start, auto objective, int pass_count,
                       auto is_visible) {
    std::vector<Node> block_of = std::move(start.block_of), empty_blocks;
    std::vector<Totals> totals = sum_totals(graph, block_of);
    objective.initialize(graph, block_of, totals);
    for (Node block = start.count; block < graph.node_count(); ++block)
      empty_blocks.push_back(block);
    SparseAccumulator weights(graph.node_count());
    std::vector<char> is_active(graph.node_count(), true);

    const auto move_node = [&](Node v) {
      constexpr double kRounding = 1e-9;
      const Node source = block_of[v];
      for (const auto [u, weight] : graph[v])
        if (is_visible(v, u)) weights.add(block_of[u], weight);
      KeyCount best{source, weights.take(source)};
      const auto candidates = weights.collect();
      Totals& rest = totals[source] = totals[source].combine(graph.totals[v], best.count, -1);
      objective.update(v, source, rest, best.count, -1);
      double best_gain = best.count > 0 ? objective.compute_gain(v, source, rest, best.count) : 0;
      if (best_gain < 0 || (best.count == 0 && rest.size > 0))
        best = {empty_blocks.back(), 0}, best_gain = 0;
      for (const auto [block, weight] : candidates) {
        const double gain = objective.compute_gain(v, block, totals[block], weight);
        if (gain > best_gain + kRounding) best = {block, weight}, best_gain = gain;
      }
      Totals& host = totals[best.key];
      objective.update(v, best.key, host, best.count, 1);
      if (best.key != source) {
        if (host.size == 0) empty_blocks.pop_back();
        if (rest.size == 0) empty_blocks.push_back(source);
        block_of[v] = best.key;
        if (pass_count > 1)
          for (const auto [u, weight] : graph[v]) is_active[u] |= block_of[u] != best.key;
      }
      host = host.combine(graph.totals[v], best.count);
    };

    // A large graph is visited in short ranges of consecutive nodes, to limit cache misses.
    const Node range_size = std::clamp(graph.node_count() / 4096, 1, 64);
    auto ranges = Partition::make_singletons((graph.node_count() - 1) / range_size + 1).block_of;
    random_.shuffle(ranges);
    for (int pass = 0; pass < pass_count; ++pass) {
      for (const Node range : ranges) {
        monitor_.check_cancelled();
        const Node end = std::min(graph.node_count(), (range + 1) * range_size);
        for (Node v = range * range_size; v < end; ++v)
          if (std::exchange(is_active[v], false)) move_node(v);
      }
    }
    return Partition(std::move(block_of));
  }

  Partition move_nodes(const AggregateGraph& graph, Partition start, auto objective,
                       int pass_count = kMaxPasses) {
    return move_nodes(graph, std::move(start), objective, pass_count,
                      [](Node, Node) { return true; });
  }

  // Splits each block into small pieces.
  Partition refine(const AggregateGraph& graph, const Partition& partition, auto objective) {
    const Node* block_of = partition.block_of.data();
    return move_nodes(graph, Partition::make_singletons(graph.node_count()), objective, 1,
                      [=](Node v, Node u) { return block_of[v] == block_of[u]; });
  }

  // One iteration: move the nodes, refine, and repeat on the aggregate of the pieces.
  Partition optimize(const AggregateGraph& graph, Partition start, auto objective,
                     auto refinement_objective) {
    constexpr double kMaxAggregateFraction = 0.97;  // bounds the depth of the recursion
    const double max_count = kMaxAggregateFraction * graph.node_count();
    const Partition partition = move_nodes(graph, std::move(start), objective);
    if (partition.count > max_count) return partition;
    Partition pieces = refine(graph, partition, refinement_objective);
    // If refinement merges too little, what is left to gain lies in merging whole blocks.
    if (pieces.count > 0.85 * graph.node_count()) pieces = partition;
    return pieces.compose_with(optimize(aggregate(graph, pieces), project(partition, pieces),
                                        objective, refinement_objective));
  }

  Partition optimize(const AggregateGraph& graph, Partition start, auto objective) {
    return optimize(graph, std::move(start), objective, objective);
  }

  // One iteration from singletons, in which each block of `units` stays whole.
  Partition merge_blocks(const AggregateGraph& graph, const Partition& units, auto objective) {
    return units.compose_with(
        optimize(aggregate(graph, units), Partition::make_singletons(units.count), objective));
  }

 private:
  Random random_;
  const Monitor& monitor_;
};

}  // namespace wellknit::ensemble
