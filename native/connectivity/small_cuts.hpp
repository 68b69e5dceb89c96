// Peels the cuts of one or two edges from a sparse piece of large diameter, such as a street map.
//
// There a CutQueue's certificates run around ever larger faces, and each removal invalidates many.
// Here a removal costs one path, along which the edge labels are updated.
#pragma once

#include "connectivity/peeling.hpp"

namespace wellknit::connectivity {

// Whether peel_small_cuts() is likely to be faster than peel_cuts(), for a graph in adjacency
// order.
bool is_sparse_with_large_diameter(Graph ordered);

// As peel_cuts(). Stops when a side has half of the nodes, or the next cut has at least three
// edges.
PeelResult peel_small_cuts(Graph ordered, Leaf parent, std::span<const Node> limits,
                           SplitTree& splits, const Monitor& monitor);

}  // namespace wellknit::connectivity
