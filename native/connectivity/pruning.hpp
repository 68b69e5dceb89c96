// The Connectivity Modifier's rules for removing single nodes from a cluster without reclustering.
//
// Each returns the nodes in order of removal, and leaves at least one node. The limit is always
// that of the remaining node count.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::connectivity {

using Pruning = std::vector<Node>(Graph graph, std::span<const Node> limits,
                                  const Monitor& monitor);

// As in cm_pipeline: removes a node of least degree while that degree is within the limit.
Pruning prune_low_degree_nodes;

// As in constrained-clustering: while a most balanced minimum cut is within the limit and has one
// node on a side, removes that node. The graph must be connected.
Pruning prune_single_node_cuts;

}  // namespace wellknit::connectivity
