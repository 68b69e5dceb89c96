// Edge-disjoint paths from one node to the nodes of lower rank, in time that depends on the
// explored region and not on the size of the graph.
//
// Invariant: no node of side() can reach a lower rank in the residual graph. Augmenting paths avoid
// those nodes, so the invariant is preserved and a dead end is explored only once.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "connectivity/hierarchical_bitset.hpp"
#include "connectivity/ranks.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::connectivity {

class LocalFlow {
 public:
  // The caller may change `ranks` between flows.
  LocalFlow(Graph graph, const Ranks& ranks, const Monitor& monitor);

  // Removes `nodes` from the graph, and resets the last flow.
  void remove_nodes(std::span<const Node> nodes);

  // Resets the flow and returns the number of paths found. If that is below `required_count`, the
  // flow is maximum and side() is the smallest source side of a cut of that value.
  Node push_flow(Node source, Node required_count);

  // After a maximum flow, grows side() to the largest such side.
  void maximise_side();

  std::span<const Node> side() const { return side_; }
  // Whether v is in the graph and outside side().
  bool is_open(Node v) const { return !(marks_[v] & kClosed); }
  // Arcs directly from the source to a lower rank are saturated too, but not marked.
  bool is_saturated(Offset arc) const { return saturated_[arc]; }

  // The nodes that the result depends on, once per path into them, except those reached directly
  // from the source.
  std::span<const Node> witnesses() const { return witnesses_; }

  // The search that visited the most nodes, and a node on its path.
  struct SearchRecord {
    Node length = 0, waypoint = 0;
  };
  SearchRecord longest_search() const { return longest_; }

  // The number of arcs scanned since construction.
  Offset work() const { return work_; }

 private:
  // A node of the search tree, with the arc that led to it and the next one to try.
  struct Step {
    Node node, parent;
    Offset entry, next;
  };

  // Per-node flags. An enum, unlike a char, cannot alias the other arrays.
  enum Marks : std::uint8_t {
    kClosed = 1,       // removed, in the side, or in the search tree
    kCarriesFlow = 2,  // flow has left it
    kReachesSink = 4,  // maximise_side() has found a residual path from it to a sink
  };

  void set_marks(Node v, Marks marks) { marks_[v] = Marks(marks_[v] | marks); }
  void clear_marks(Node v, int marks) { marks_[v] = Marks(marks_[v] & ~marks); }
  bool is_sink(Node v) const { return ranks_.is_below(v, source_rank_); }
  bool is_goal(Node v) const { return is_sink(v) || marks_[v] & kReachesSink; }
  void reset_flow();
  bool find_augmenting_path(Offset first_arc);
  void add_tree_node(Node parent, Offset arc);
  bool expand_step(Node step);
  Node choose_waypoint() const;
  void augment_flow();

  Graph graph_;
  const Ranks& ranks_;
  const Monitor& monitor_;
  Rank source_rank_ = 0;
  std::vector<Marks> marks_;
  std::vector<bool> saturated_;
  std::vector<Offset> used_arcs_;
  std::vector<Node> side_, witnesses_;
  // The search tree, with capacity for every node; uninitialised, so unused pages cost nothing.
  std::unique_ptr<Step[]> tree_;
  std::unique_ptr<Node[]> step_of_;
  Node tree_size_ = 0;
  HierarchicalBitset frontier_;  // the tree nodes that have not been expanded
  SearchRecord longest_;
  Offset work_ = 0;
};

}  // namespace wellknit::connectivity
