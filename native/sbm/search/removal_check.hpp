// Tests whether a block stays connected when one node is removed.
//
// Breadth-first searches start from all of the node's neighbours in the block, and are united when
// they meet. The test passes once one search remains, and fails if the queue or the edge budget is
// exhausted first.
#pragma once

#include "graph/partition.hpp"
#include "graph/union_find.hpp"
#include "sbm/tuning.hpp"

namespace wellknit::sbm {

class RemovalCheck {
 public:
  explicit RemovalCheck(Graph graph) : graph_(graph) {}

  bool allows_move(Node removed, std::span<const Block> block_of) {
    parent_.resize(graph_.node_count(), kUnvisited);
    const auto is_remaining = [&](Node v) {
      return v != removed && block_of[v] == block_of[removed];
    };
    for (Node v : graph_.neighbours(removed))
      if (is_remaining(v)) parent_[v] = v, queue_.push_back(v);
    auto search_count = queue_.size();
    Offset budget = tuning::kEdgesPerSearch * (search_count + 2);
    for (std::size_t next = 0; next < queue_.size() && search_count > 1; ++next) {
      const Node v = queue_[next];
      if (graph_.degree(v) > budget) continue;  // other searches can still meet at a hub
      budget -= graph_.degree(v);
      for (Node u : graph_.neighbours(v)) {
        if (!is_remaining(u)) continue;
        if (parent_[u] == kUnvisited) {
          parent_[u] = v, queue_.push_back(u);
        } else if (const Node root_v = find_search_root(v), root_u = find_search_root(u);
                   root_v != root_u) {
          parent_[root_u] = root_v, --search_count;
        }
      }
    }
    for (Node v : queue_) parent_[v] = kUnvisited;
    queue_.clear();
    return search_count <= 1;
  }

 private:
  static constexpr Node kUnvisited = -1;

  Node find_search_root(Node v) { return find_root(parent_, v); }

  Graph graph_;
  std::vector<Node> parent_, queue_;
};

}  // namespace wellknit::sbm
