// Peels a large piece in parallel.
//
// While an edge-connected core remains on the heavy side, the graph left after all cuts below k
// does not depend on their order. Shell k is the difference between those graphs for k and k + 1.
// Each minimum cut then removes nodes from one component of the shell, and changes no other
// component's cuts. The components are therefore peeled independently, with the inner shells
// contracted to one node, and their cut sequences are merged.
#pragma once

#include <optional>

#include "connectivity/peeling.hpp"

namespace wellknit::connectivity {

// As peel_cuts(), for a connected graph in any order. Returns nullopt if it has no such core. A
// path-like graph is returned unsplit, for bisection.
std::optional<PeelResult> peel_shells(Graph graph, Leaf parent, std::span<const Node> limits,
                                      SplitTree& splits, int thread_count, const Monitor& monitor);

}  // namespace wellknit::connectivity
