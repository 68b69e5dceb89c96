// Edge directions and edge covariates (weights).
//
// A directed graph has two directions at each node or block, out and in; an undirected graph has
// one. An arc of the block graph aggregates a group's edges to one block in one direction.
#pragma once

#include "graph/sparse_accumulator.hpp"

namespace wellknit::sbm {

// The sum and the sum of squares of edge weights.
struct Moments {
  double sum = 0, squares = 0;

  Moments& operator+=(const Moments& other) {
    return sum += other.sum, squares += other.squares, *this;
  }
  Moments operator*(double factor) const { return {sum * factor, squares * factor}; }
};

// The count and weight moments of a set of edges, or a difference of two such sets.
struct EdgeTotals {
  std::int32_t count = 0;
  Moments moments;

  EdgeTotals operator+(const EdgeTotals& other) const {
    return {count + other.count, Moments(moments) += other.moments};
  }
  EdgeTotals operator-() const { return {-count, moments * -1}; }
};

// Packs a neighbouring block and an edge direction into one arc key.
struct EdgeDirections {
  static constexpr int kOut = 0, kIn = 1;
  int directed = 0;

  int count() const { return 1 + directed; }
  std::int32_t make_key(std::int32_t block, int direction) const {
    return block << directed | direction;
  }
  std::int32_t get_block(std::int32_t key) const { return key >> directed; }
  int get_direction(std::int32_t key) const { return key & directed; }
  // Returns the direction of the same edge as seen from its other endpoint.
  int reverse(int direction) const { return direction ^ directed; }
};

// A group's arcs. Those of a node or supernode include the arcs to the rest of its own block.
struct Arcs {
  std::span<const KeyCount> counts;
  std::span<const Moments> moments;  // for each count, unless there are no covariates
  Moments internal;

  EdgeTotals operator[](std::size_t i) const {
    return {counts[i].count, moments.empty() ? Moments{} : moments[i]};
  }
};

}  // namespace wellknit::sbm
