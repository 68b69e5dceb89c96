// The value of the minimum cut of each cluster.
#pragma once

#include "connectivity/clusters.hpp"

namespace wellknit::connectivity {

// Values are exact up to the cluster's limit; a larger cut is reported as limit + 1. A disconnected
// cluster and a singleton have value 0.
std::vector<Node> compute_cluster_cuts(const Clusters& clusters, int thread_count,
                                       Monitor& monitor);

}  // namespace wellknit::connectivity
