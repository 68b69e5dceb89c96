// A total order of the nodes: by index, except for a few that have been moved forward.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "graph/graph.hpp"

namespace wellknit::connectivity {

using Rank = std::uint64_t;

// Stores one bit per unmoved node, which fits in cache where a rank per node would not.
class Ranks {
 public:
  explicit Ranks(Node node_count)
      : is_moved_(node_count), moved_(std::make_unique_for_overwrite<Rank[]>(node_count)) {}

  Rank operator[](Node v) const {
    return is_moved_[v] ? moved_[v] : static_cast<Rank>(v + 1) << kMoveBits;
  }

  // Equivalent to (*this)[v] < rank, but faster, since a move never increases a rank.
  bool is_below(Node v, Rank rank) const {
    return static_cast<Rank>(v + 1) << kMoveBits < rank || (is_moved_[v] && (*this)[v] < rank);
  }

  // Whether no unmoved node is ranked between u and v.
  bool are_in_same_slot(Node u, Node v) const {
    return ((*this)[u] ^ (*this)[v]) >> kMoveBits == 0;
  }

  // Ranks v directly after the nodes in the slot of `rank`; by default, before all unmoved nodes.
  void move_forward(Node v, Rank rank = 0) {
    moved_[v] = rank >> kMoveBits << kMoveBits | ++move_count_;
    is_moved_[v] = true;
  }

 private:
  static constexpr int kMoveBits = 32;  // the low bits order the nodes moved to one slot

  std::vector<bool> is_moved_;
  std::unique_ptr<Rank[]> moved_;  // initialised only for moved nodes
  std::uint32_t move_count_ = 0;
};

}  // namespace wellknit::connectivity
