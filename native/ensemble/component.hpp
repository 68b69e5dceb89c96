// Each connected component is clustered as a network of its own, from the same seed, so that no
// other component can change its result.
#pragma once

#include "ensemble/aggregate_graph.hpp"
#include "runtime/monitor.hpp"
#include "runtime/random.hpp"

namespace wellknit::ensemble {

// Of normalised weights. It leaves room for noise in a 32-bit sum.
inline constexpr double kTotalVolume = 1 << 29;

// A breadth-first order that depends on the structure, and on the node indices only among nodes
// that colour refinement cannot distinguish. Each component is a contiguous range of it.
std::vector<Node> order_nodes(Graph graph);

// The nodes first..last-1 of a graph in that order.
struct Component {
  Node first, last;
  Graph full_graph;
  std::span<const double> full_weights;  // one for each of full_graph.targets; empty if all 1
  std::uint64_t seed;
  int thread_count;
  Monitor& monitor;

  Node node_count() const { return last - first; }
  Offset edge_count() const { return (full_graph.offsets[last] - full_graph.offsets[first]) / 2; }
  // A seed that depends on the index of a run, never on its thread.
  std::uint64_t derive_seed(std::uint64_t index) const { return Random(seed ^ index << 40).next(); }

  std::span<const double> get_weights() const {
    if (full_weights.empty()) return {};
    return full_weights.subspan(full_graph.offsets[first], 2 * edge_count());
  }
  OwnedGraph copy_graph() const;
  bool has_unequal_weights() const;
  // `labels` has one for each node of the whole graph.
  Partition slice_partition(std::span<const Node> labels) const;
  // Each weight over the fourth root of the product of its endpoints' strengths, so that the edges
  // between hubs do not outweigh most of the nodes. They are scaled to integers.
  AggregateGraph normalize_weights() const;
};

// The ranges of the components of two nodes or more, the one with the most nodes first.
std::vector<std::pair<Node, Node>> find_component_ranges(Graph graph);

}  // namespace wellknit::ensemble
