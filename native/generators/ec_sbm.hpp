// The k-edge-connected cores of EC-SBM (Vu-Le, Anne, Chacko and Warnow 2025, doi
// 10.1007/s41109-025-00701-2).
#pragma once

#include "generators/cluster_targets.hpp"

namespace wellknit::generators {

// For each cluster with target cut k, builds a clique on its k + 1 nodes of highest degree, and k
// edges from each later node to earlier ones, drawn by residual degree. That is k-edge-connected.
EdgeList build_connected_cores(Graph graph, ClusterTargets targets, int thread_count,
                               Random& random, Monitor& monitor);

}  // namespace wellknit::generators
