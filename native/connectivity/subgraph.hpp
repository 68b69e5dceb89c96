// Induced subgraphs, and the groups of nodes that they are induced on.
#pragma once

#include <span>
#include <vector>

#include "graph/groups.hpp"

namespace wellknit::connectivity {

// A subgraph whose node i is nodes[i] of the parent graph.
struct Subgraph {
  OwnedGraph graph;
  std::vector<Node> nodes;

  Node size() const { return static_cast<Node>(nodes.size()); }
};

// Replaces each node v by names[v].
void map_nodes(std::span<Node> nodes, std::span<const Node> new_ids);

// Returns the thread count of one of several parallel tasks, in proportion to its node count.
inline int allocate_threads(Offset node_count, Offset total_node_count, int thread_count) {
  return (thread_count * node_count + total_node_count - 1) / total_node_count;
}

// The nodes 0..n-1, in groups 0..k-1.
class NodeGroups {
 public:
  explicit NodeGroups(std::vector<Node> group_of);

  Node group_count() const { return groups_.count(); }
  Node size(Node group) const { return static_cast<Node>(groups_[group].size()); }
  std::span<const Node> members(Node group) const { return groups_[group]; }
  Node get_index_in(Node group, Node member) const { return slot_[member] - groups_.starts[group]; }
  Subgraph induce_subgraph(Graph graph, Node group, int thread_count = 1) const;

 private:
  Groups groups_;
  std::vector<Node> slot_;  // the inverse of groups_.members
};

// Groups are numbered by their first node.
NodeGroups group_by_component(Graph graph);

// Group 1 is `side`, and group 0 the other nodes.
NodeGroups group_by_side(Node node_count, std::span<const Node> side);

Node find_minimum_degree(Graph graph);

}  // namespace wellknit::connectivity
