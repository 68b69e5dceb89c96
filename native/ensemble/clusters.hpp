// Small, well-connected clusters: the consensus of several fits of ClusterModel.
#pragma once

#include "ensemble/component.hpp"
#include "ensemble/consensus.hpp"

namespace wellknit::ensemble {

struct ClusterEnsemble : Ensemble {
  bool is_structured;  // false if the component looks like a random graph
};

// Weights count only where the edges alone show no structure.
// `max_cuts` is WCC's threshold: for each size, the largest cut that fails it.
ClusterEnsemble find_clusters(const Component& component, std::span<const Node> max_cuts,
                              int run_count);

}  // namespace wellknit::ensemble
