// The cuts of one or two edges, maintained under removal of sides.
//
// Each edge has a random label, such that the XOR of the labels at every node is 0 (Pritchard and
// Thurimella 2011). So is the XOR over any cut: a bridge has label 0, and the edges of a 2-cut have
// equal labels. The edges with one label form a class, which divides the graph into a ring of
// parts. Labels can collide, so the caller must verify each cut.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace wellknit::connectivity {

class EdgeClasses {
 public:
  using Edge = Node;
  using Label = std::uint64_t;

  // Rows must be sorted, and each node but the first must have a lower neighbour.
  explicit EdgeClasses(Graph graph);

  Edge find_edge(Node u, Node v) const;
  std::pair<Node, Node> get_endpoints(Edge edge) const;
  Label label(Edge edge) const { return labels_[edge]; }
  // Each class is a circular list. A bridge is a class of one edge.
  Edge next(Edge edge) const { return next_[edge]; }

  // After the class of `removed_edge` is removed with all its parts but one, updates the labels
  // along `path`, which joins the two nodes where the ring met the remaining part.
  void close_ring(Edge removed_edge, std::span<const Edge> path);

  // New bridges, and an edge of each class that has grown. The caller empties these.
  std::vector<Edge> bridges, grown_classes;

 private:
  static constexpr Edge kEmpty = -1, kEdgesPerOwner = 4;

  std::size_t compute_home_slot(Label label) const { return (label >> 32) * table_.size() >> 32; }
  std::size_t get_next_slot(std::size_t slot) const {
    return slot + 1 < table_.size() ? slot + 1 : 0;
  }
  std::size_t find_slot(Label label) const;
  void insert_class(Edge edge);
  bool erase_class(Label label);

  Graph graph_;
  std::vector<Edge> first_edge_;  // an edge is numbered at its higher endpoint
  std::vector<Node> owners_;      // that endpoint, for every kEdgesPerOwner-th edge
  std::vector<Label> labels_;
  std::vector<Edge> next_;
  std::vector<Edge> table_;  // one edge of each class, by linear probing
  std::vector<Edge> moved_;
};

}  // namespace wellknit::connectivity
