// The confidence of each node in its community, with no fitted coefficient.
#pragma once

#include <cmath>

#include "ensemble/component.hpp"

namespace wellknit::ensemble {

// Returns co-assignment times support^exponent. Co-assignment is the mean fraction of the node's
// block in each of `runs` that lies in its community. Support is the fraction, with Jeffreys'
// prior, of its edges to its own and its best other community that go to its own. The exponent is
// 0 if the runs agree and the component is large, and rises to 1 as that evidence weakens.
inline std::vector<double> compute_confidence(const Component& component,
                                              const Partition& communities,
                                              std::span<const Partition> runs) {
  const Node node_count = component.node_count();
  std::vector<double> confidence(node_count);
  for (const Partition& run : runs) {
    const Partition overlaps = intersect(run, communities);
    const auto overlap_sizes = count_sizes(overlaps), sizes = count_sizes(run);
    for (Node v = 0; v < node_count; ++v)
      confidence[v] +=
          1. * overlap_sizes[overlaps.block_of[v]] / sizes[run.block_of[v]] / runs.size();
  }
  const double error_count = node_count - std::accumulate(confidence.begin(), confidence.end(), 0.);
  const double exponent = std::min(2 * (error_count + 2) / node_count, 1.);
  const AggregateGraph graph = component.normalize_weights();
  SparseAccumulator weights(communities.count);
  for (Node v = 0; v < node_count; ++v) {
    for (const auto [u, weight] : graph[v]) weights.add(communities.block_of[u], weight);
    const double mean_weight = 1. * graph.totals[v].volume / graph[v].size();
    const double own = weights.take(communities.block_of[v]) / mean_weight;
    weights.collect();
    const double other = weights.max_entry.count / mean_weight;
    confidence[v] *= std::pow((own + 0.5) / (own + other + 1), exponent);
  }
  return confidence;
}

}  // namespace wellknit::ensemble
