// The repairs that RECCS makes to a block-model sample (Anne, Vu-Le, Park, Warnow and Chacko,
// arXiv 2408.13647). Both return only the edges to add.
#pragma once

#include "generators/cluster_targets.hpp"

namespace wellknit::generators {

// Raises each cluster's minimum cut to its target, which must be below the cluster's size.
EdgeList raise_cuts(Graph graph, ClusterTargets targets, int thread_count, Random& random,
                    Monitor& monitor);

// Joins nodes below their target degree, largest deficit first, until all that remain are adjacent.
EdgeList restore_degrees(Graph graph, std::span<const Node> degrees, Random& random,
                         Monitor& monitor);

}  // namespace wellknit::generators
