// Modularity with a resolution parameter (Reichardt and Bornholdt 2006).
#pragma once

#include "ensemble/aggregate_graph.hpp"

namespace wellknit::ensemble {

// An objective for Leiden.
struct Modularity {
  double resolution;
  const Totals* node_totals = nullptr;
  double expected_weight = 0;  // between two nodes of volume 1, times the resolution

  void initialize(const AggregateGraph& graph, auto&&...) {
    node_totals = graph.totals.data();
    double volume = 0;
    for (const Totals& node : graph.totals) volume += node.volume;
    expected_weight = resolution / volume;
  }
  void update(auto...) const {}
  double compute_gain(Node v, Node, const Totals& host, std::int32_t weight) const {
    return weight - expected_weight * node_totals[v].volume * host.volume;
  }
};

// At resolution 1.
inline double compute_modularity(const AggregateGraph& graph, const Partition& partition) {
  double volume = 0, internal = 0, square_sum = 0;
  for (const Totals& block : sum_totals(graph, partition.block_of)) {
    volume += block.volume, internal += 2. * block.internal_weight;
    square_sum += 1. * block.volume * block.volume;
  }
  return (internal - square_sum / volume) / volume;
}

}  // namespace wellknit::ensemble
