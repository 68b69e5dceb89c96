// Online single linkage in linear memory: the pointer representation of SLINK (Sibson 1973).
//
// Invariant: each forest edge leads to a later point, and at every threshold two points are
// connected by forest edges of at least that similarity if and only if they are connected by such
// pairs among those added.
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "graph/graph.hpp"

namespace wellknit::links {

struct ForestEdge {
  double similarity = 0;  // 0 marks a root
  Node parent = 0;
};

class BottleneckForest {
 public:
  explicit BottleneckForest(std::span<ForestEdge> forest_edges) : forest_edges_(forest_edges) {}

  void add_pair(Node a, Node b, double similarity) {
    while (similarity > 0) {
      a = find_representative(a, similarity), b = find_representative(b, similarity);
      if (a == b) return;
      if (a > b) std::swap(a, b);
      // The displaced, less similar edge is reinserted from b.
      const ForestEdge displaced = std::exchange(forest_edges_[a], {similarity, b});
      a = displaced.parent, similarity = displaced.similarity;
    }
  }

  // Adds the pairs of the next point with all earlier ones, in one pass that overwrites
  // `similarities`. Each point keeps the larger of its edge's and its pair's similarity, and passes
  // the smaller to its old parent.
  void append_point(std::span<double> similarities) {
    const auto added = static_cast<Node>(similarities.size());
    for (Node point = 0; point < added; ++point) {
      ForestEdge& edge = forest_edges_[point];
      const double new_similarity = similarities[point], old_similarity = edge.similarity;
      similarities[edge.parent] =
          std::max(similarities[edge.parent], std::min(new_similarity, old_similarity));
      edge.parent += (added - edge.parent) *
                     (new_similarity > old_similarity);  // a branch here is often mispredicted
      edge.similarity = std::max(new_similarity, old_similarity);
    }
  }

 private:
  // Returns the last point connected to `point` at `threshold`.
  Node find_representative(Node point, double threshold) {
    while (forest_edges_[point].similarity >= threshold) {
      ForestEdge& edge = forest_edges_[point];
      while (forest_edges_[edge.parent].similarity >= edge.similarity)
        edge.parent = forest_edges_[edge.parent].parent;
      point = edge.parent;
    }
    return point;
  }

  std::span<ForestEdge> forest_edges_;
};

}  // namespace wellknit::links
