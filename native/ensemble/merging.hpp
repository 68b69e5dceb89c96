// Greedy merging of adjacent blocks.
#pragma once

#include "ensemble/aggregate_graph.hpp"

namespace wellknit::ensemble {

// Splits the blocks into connected parts. Then each part joins the one to which it has the most
// weight, if that is at least half its internal weight and it has at most `max_size` nodes.
Partition absorb_fragments(const AggregateGraph& graph, const Partition& partition, Node max_size);

// Merges small, closely linked blocks until `block_count` are left, or no two are adjacent.
Partition merge_to_count(const AggregateGraph& graph, Partition partition, Node block_count);

}  // namespace wellknit::ensemble
