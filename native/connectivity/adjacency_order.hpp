// The maximum-adjacency order of Nagamochi, Ono and Ibaraki (1994): the next node is one with the
// most edges to those already ordered. Counts are bounded, as in VieCut (Henzinger, Noe and Schulz
// 2019), so a bucket queue replaces the heap and the order takes linear time.
#pragma once

#include "connectivity/subgraph.hpp"

namespace wellknit::connectivity {

// Returns the subgraph reachable from `roots`, renumbered with the roots first and the other nodes
// in maximum-adjacency order. If `allowed_nodes` is not empty, only those nodes are visited.
Subgraph make_adjacency_ordered(Graph graph, std::span<const Node> roots, Node bound,
                                int thread_count = 1, std::span<const Node> allowed_nodes = {});

// Returns the length of the lowest-neighbour path from the last node of `ordered` to its root.
Offset compute_depth(Graph ordered);

// Whether the depth of `ordered` is like that of a path or a cycle. Its cuts are then likely to be
// balanced, and its augmenting paths long.
bool is_path_like(Graph ordered);

// Returns a node that is unlikely to be in a small side of a cut.
Node choose_central_root(Graph graph);

}  // namespace wellknit::connectivity
