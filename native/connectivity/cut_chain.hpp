// A longest chain of nested minimum cuts between two nodes: one path through the cactus of all
// minimum cuts (Karzanov and Timofeev 1986). The minimum cuts between two nodes are the closed sets
// of the residual graph (Picard and Queyranne 1980), so its strong components give the chain.
#pragma once

#include <vector>

#include "graph/graph.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::connectivity {

// The nodes in consecutive parts, such that the parts before any boundary are one side of a cut.
struct CutChain {
  Node source, sink;  // in the first part and the last
  std::vector<Node> part_of;
  std::vector<Node> nodes_before;  // by boundary: 0 before the first part, n after the last

  Node part_count() const { return static_cast<Node>(nodes_before.size() - 1); }
};

// `value` is the minimum cut of the connected graph, and some such cut must separate the two nodes.
CutChain build_cut_chain(Graph graph, Node source, Node sink, Node value, const Monitor& monitor);

}  // namespace wellknit::connectivity
