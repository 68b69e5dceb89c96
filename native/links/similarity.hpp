// The edge similarity of Ahn, Bagrow and Lehmann (2010). Edges i-k and j-k meet at the keystone k,
// and their similarity is the Jaccard index of the closed neighbourhoods of i and j.
//
// A similarity is one correctly rounded division, so equal fractions are equal numbers, and unequal
// ones differ as long as two neighbourhoods hold fewer than 2^26 nodes.
#pragma once

#include <vector>

#include "graph/graph.hpp"
#include "links/bottleneck_forest.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::links {

// Returns for each keystone a forest on its edges with the same single linkage as all their pairs.
// The result is indexed like graph.targets, and a parent is an index in the keystone's row.
std::vector<ForestEdge> build_keystone_forests(const Graph& graph, int thread_count,
                                               Monitor& monitor);

}  // namespace wellknit::links
