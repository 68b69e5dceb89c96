// Peeling: removes the light sides of successive minimum cuts from one CutQueue.
#pragma once

#include <span>

#include "connectivity/split_tree.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::connectivity {

struct PeelResult {
  Division division;      // its first leaf is the remainder
  Node next_balance = 0;  // the smaller side of the remainder's next cut; 0 if none
};

// Stops early if the side without the root (node 0) is heavy, or if the queue needs a rebuild.
// `graph` should be in adjacency order.
PeelResult peel_cuts(Graph graph, Leaf parent, std::span<const Node> limits, SplitTree& splits,
                     const Monitor& monitor);

}  // namespace wellknit::connectivity
