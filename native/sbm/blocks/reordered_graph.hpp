// A copy of a graph with its nodes renumbered block by block, for locality: neighbours are close in
// memory, and consecutive nodes of a sweep read the same rows of the block matrix.
#pragma once

#include "graph/partition.hpp"
#include "graph/rows.hpp"

namespace wellknit::sbm {

class ReorderedGraph {
 public:
  // Node i of the copy is node order[i] of the graph. Its rows are not sorted.
  ReorderedGraph(const Graph& graph, UninitialisedVector<Node> order, int thread_count)
      : order_(std::move(order)),
        new_index_(make_uninitialised_vector<Node>(order_.size())),
        thread_count_(thread_count) {
    for_each_index(order_.size(), thread_count, [&](Node i) { new_index_[order_[i]] = i; });
    reordered_ = map_rows(graph, order_, thread_count, [&](Node u) { return new_index_[u]; });
  }

  Graph graph() const { return reordered_.view(); }

  // The index in the copy of each original node.
  std::span<const Node> new_indices() const { return new_index_; }

  Partition to_reordered(const Partition& original) const {
    return permute_partition(original, order_);
  }
  Partition to_original(const Partition& reordered) const {
    return permute_partition(reordered, new_index_);
  }

 private:
  Partition permute_partition(const Partition& partition, std::span<const Node> source) const {
    Partition result = partition;
    for_each_index(source.size(), thread_count_,
                   [&](Node v) { result.block_of[v] = partition.block_of[source[v]]; });
    return result;
  }

  UninitialisedVector<Node> order_, new_index_;
  int thread_count_;
  OwnedGraph reordered_;
};

}  // namespace wellknit::sbm
