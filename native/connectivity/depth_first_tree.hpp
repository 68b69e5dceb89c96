// A depth-first tree of a connected graph, which gives all its cuts of one or two edges.
//
// Every non-tree edge joins a node to an ancestor, and covers the tree edges between them. A bridge
// is a tree edge with no cover. Without bridges, a cut of two edges is a tree edge with its only
// cover, or two tree edges with the same covers.
#pragma once

#include <optional>
#include <vector>

#include "connectivity/cut.hpp"

namespace wellknit::connectivity {

struct DepthFirstTree {
  static constexpr Node kMaxCutValue = 2;

  // A subtree and the tree edge above it. It spans `size` consecutive indices from its own.
  struct Subtree {
    Node parent, size;
    Offset cover_count;
    Offset cover_top_sum;  // the sum of the indices of the covers' upper endpoints
  };

  std::vector<Node> index_of;     // the preorder index of each node
  std::vector<Subtree> subtrees;  // by preorder index
  bool has_bridge = false;

  explicit DepthFirstTree(Graph graph);

  // Returns a most balanced minimum cut with its smaller side, or nullopt if its value is above
  // kMaxCutValue or `limit`.
  std::optional<Cut> find_small_cut(Node limit) const;
};

}  // namespace wellknit::connectivity
