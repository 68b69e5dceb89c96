#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace wellknit::connectivity {

struct Cut {
  Node value;
  std::vector<Node> side;
};

// Returns the size of the smaller side of a cut with `size` of `total_size` nodes on one side.
inline Node compute_balance(Node size, Node total_size) {
  return std::min(size, total_size - size);
}

// The difference of two sets in a nested sequence, by their indices.
struct Interval {
  Node first, last;
};

// Returns the interval whose size is nearest to total_size / 2, given ascending set `sizes`.
inline Interval find_most_balanced_interval(std::span<const Node> sizes, Node total_size) {
  const auto get_priority = [&](Interval interval) {
    return compute_balance(sizes[interval.last] - sizes[interval.first], total_size);
  };
  const Node end = std::ssize(sizes) - 1;
  Interval best{0, 0};
  for (Node first = 0, last = 0; first < end; ++first) {
    while (last < end && sizes[last + 1] - sizes[first] <= total_size / 2) ++last;
    best =
        std::ranges::max({best, {first, last}, {first, std::min(last + 1, end)}}, {}, get_priority);
  }
  return best;
}

// Returns the `size` nodes for which is_inside(v) is true, or their complement if that is smaller.
std::vector<Node> collect_smaller_side(Node total_size, Node size, auto is_inside) {
  const bool is_inside_smaller = size == compute_balance(size, total_size);
  std::vector<Node> side;
  side.reserve(compute_balance(size, total_size));
  for (Node v = 0; v < total_size; ++v)
    if (is_inside(v) == is_inside_smaller) side.push_back(v);
  return side;
}

}  // namespace wellknit::connectivity
