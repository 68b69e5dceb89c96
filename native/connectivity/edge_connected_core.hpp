// A large maximal k-edge-connected subgraph.
//
// Unlike WCC's sides, it does not depend on the order of the cuts. They are therefore removed in
// rounds, and the certificates of a round are computed in parallel.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::connectivity {

struct EdgeConnectedCore {
  Node connectivity = 0;    // a lower bound on every cut of the core; 0 if none was found
  std::vector<Node> nodes;  // maximal for that connectivity
  // The other nodes, indexed by an upper bound on the connectivity of any subgraph containing them.
  std::vector<std::vector<Node>> outer_nodes;
  bool is_path_like = false;  // whether none was found because the graph is path-like
};

// `graph` must be connected. The connectivity is at most `max_connectivity`, and less if that core
// would be small. Returns an empty core if the certificates exceed the work budget.
EdgeConnectedCore find_edge_connected_core(Graph graph, Node max_connectivity, int thread_count,
                                           const Monitor& monitor);

}  // namespace wellknit::connectivity
