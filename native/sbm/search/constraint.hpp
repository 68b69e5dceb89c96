// The constraints on the partitions that a search may visit. Node types always apply: each initial
// block has one type, and no move can mix types.
#pragma once

#include "graph/components.hpp"
#include "sbm/blocks/items.hpp"
#include "sbm/search/removal_check.hpp"

namespace wellknit::sbm {

class Constraint {
 public:
  static Constraint make_unconstrained() { return Constraint(false); }
  static Constraint make_connected() { return Constraint(true); }

  // Whether an item may join a block to which it has no edge, so that blocks may be disconnected.
  bool allows_non_adjacent() const { return !connected_; }

  // Returns the coarsest refinement of `partition` that satisfies the constraint.
  Partition split_invalid_blocks(const Nodes& nodes, Partition partition) const {
    if (!nodes.data.types.empty()) partition = intersect(partition, Partition(nodes.data.types));
    if (!connected_) return partition;
    const auto is_internal = [&](Node u, Node v) {
      return partition.block_of[u] == partition.block_of[v];
    };
    return Partition(find_components(nodes.graph, is_internal).component_of);
  }

  // Returns a valid partition with nearly the same blocks: each keeps its largest component, and
  // the other nodes join the nearest such component.
  Partition repair_partition(const Nodes& nodes, const Partition& partition) const {
    const Partition components = split_invalid_blocks(nodes, partition);
    if (!connected_) return components;
    const Groups members = components.members();
    std::vector<std::span<const Node>> largest(partition.count);
    for (Block component = 0; component < components.count; ++component) {
      auto& kept = largest[partition.block_of[members[component][0]]];
      if (members[component].size() > kept.size()) kept = members[component];
    }
    const Block unassigned = partition.count;
    std::vector<Block> labels(nodes.count(), unassigned);
    std::vector<Node> queue;
    for (const auto kept : largest)
      for (Node v : kept) labels[v] = partition.block_of[v], queue.push_back(v);
    for (std::size_t next = 0; next < queue.size(); ++next)
      for (Node u : nodes.graph.neighbours(queue[next]))
        if (labels[u] == unassigned) labels[u] = labels[queue[next]], queue.push_back(u);
    return split_invalid_blocks(nodes, Partition(std::move(labels)));
  }

  // Checks the moves of one sweep.
  class MoveFilter {
   public:
    MoveFilter(const Constraint& constraint, Graph graph)
        : connected_(constraint.connected_), removal_check_(graph) {}

    bool allows_move(Node item, bool linked_to_target, std::span<const Block> block_of) {
      return !connected_ || (linked_to_target && removal_check_.allows_move(item, block_of));
    }

   private:
    bool connected_;
    RemovalCheck removal_check_;
  };

 private:
  explicit Constraint(bool connected) : connected_(connected) {}

  bool connected_;
};

}  // namespace wellknit::sbm
