// The tree of pieces that a cluster is split into. Piece 0 is the cluster; each follows its parent.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace wellknit::connectivity {

inline constexpr Node kPruned = -4;  // the cut value recorded for pruning

struct Piece {
  Node parent, size;
  Node cut;  // the value of the cut that split the parent; 0 for connected components
};

// A piece that has not been split yet.
struct Leaf {
  Node piece, size;
};

// The leaves that a piece was split into, and the index of each node's leaf among them.
struct Division {
  std::vector<Leaf> leaves;
  std::vector<Node> leaf_of;
};

class SplitTree {
 public:
  // A cluster can have twice as many pieces as nodes, so unless recorded they are only numbered.
  explicit SplitTree(bool is_recorded) : is_recorded_(is_recorded) {}

  // Adds a child of `parent` with `size` nodes, split by a cut of value `cut`.
  Leaf add_piece(Leaf parent, Node cut, Node size) {
    if (is_recorded_) pieces_.push_back({parent.piece, size, cut});
    return {piece_count_++, size};
  }

  // Returns the side, and replaces `parent` by the remainder.
  Leaf split_off(Leaf& parent, Node cut, Node size) {
    const Leaf side = add_piece(parent, cut, size);
    parent = add_piece(parent, cut, parent.size - size);
    return side;
  }

  // Returns an empty tree with the same is_recorded setting.
  SplitTree make_empty_tree() const { return SplitTree(is_recorded_); }

  // Appends the pieces of `tree` below `leaf`. Returns the offset added to their ids.
  Node append_subtree(Leaf leaf, const SplitTree& tree) {
    const Node shift = piece_count_ - 1;
    for (const auto [parent, size, cut] : tree.pieces_)
      pieces_.push_back({parent == 0 ? leaf.piece : parent + shift, size, cut});
    piece_count_ += tree.piece_count_ - 1;
    return shift;
  }

  Node piece_count() const { return piece_count_; }
  // From piece 1 on.
  std::span<const Piece> recorded() const { return pieces_; }

 private:
  bool is_recorded_;
  Node piece_count_ = 1;
  std::vector<Piece> pieces_;
};

}  // namespace wellknit::connectivity
