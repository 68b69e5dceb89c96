#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "graph/groups.hpp"
#include "runtime/each_index.hpp"

namespace wellknit {

using Block = std::int32_t;

// A block for each node. The blocks are 0..count-1, and none is empty.
struct Partition {
  std::vector<Block> block_of;
  Block count = 0;

  Partition() = default;

  // Renumbers non-negative `labels` consecutively from 0, keeping their order.
  explicit Partition(std::vector<Block> labels) : block_of(std::move(labels)) {
    std::vector<Block> rank(std::ranges::max(block_of) + 1);
    for (Block label : block_of) rank[label] = 1;
    for (Block& used : rank) used = (count += used) - 1;
    if (count < std::ssize(rank))
      for (Block& label : block_of) label = rank[label];
  }

  Groups members(int thread_count = 1) const { return {block_of, count, thread_count}; }

  // Returns the coarser partition in which `grouping` has grouped the blocks.
  Partition compose_with(const Partition& grouping) const {
    Partition coarser = *this;
    coarser.merge_blocks(grouping.block_of, grouping.count, 1);
    return coarser;
  }

  // Moves the nodes of each block b to block group_of[b], which is below `group_count`.
  void merge_blocks(std::span<const Block> group_of, Block group_count, int thread_count) {
    for_each_index(block_of.size(), thread_count,
                   [&](std::size_t v) { block_of[v] = group_of[block_of[v]]; });
    count = group_count;
  }

  static Partition make_single_block(Node node_count) {
    return Partition(std::vector<Block>(node_count));
  }

  static Partition make_singletons(Node node_count) {
    std::vector<Block> labels(node_count);
    std::iota(labels.begin(), labels.end(), 0);
    return Partition(std::move(labels));
  }
};

// Returns value_of[label] for each block of `partition`, whose nodes must all have one label.
inline std::vector<Block> inherit_values(const std::vector<Block>& value_of,
                                         const std::vector<Block>& labels,
                                         const Partition& partition) {
  std::vector<Block> values(partition.count);
  for (std::size_t v = 0; v < labels.size(); ++v)
    values[partition.block_of[v]] = value_of[labels[v]];
  return values;
}

// Returns the common refinement: two nodes share a block if they do in both partitions.
inline Partition intersect(const Partition& first, const Partition& second, int thread_count = 1) {
  Partition intersection = first;
  intersection.count = 0;
  const Groups members = first.members(thread_count);
  std::vector<Block> latest(second.count, -1);
  for (Block block = 0; block < first.count; ++block) {
    const Block first_label = intersection.count;
    for (Node v : members[block]) {
      Block& label = latest[second.block_of[v]];
      if (label < first_label) label = intersection.count++;
      intersection.block_of[v] = label;
    }
  }
  return intersection;
}

}  // namespace wellknit
