#pragma once

#include <algorithm>

#include "graph/graph.hpp"

namespace wellknit {

// The resource allocation index (Zhou, Lü and Zhang 2009): the sum of 1 / degree over the common
// neighbours of u and v.
inline double compute_resource_allocation(const Graph& graph, Node u, Node v) {
  constexpr Node kMaxMergeRatio = 16;  // above it, binary search in the longer row is faster
  if (graph.degree(u) > graph.degree(v)) std::swap(u, v);
  const auto longer = graph.neighbours(v);
  const bool uses_search = graph.degree(v) / kMaxMergeRatio > graph.degree(u);
  auto next = longer.begin();
  double sum = 0;
  for (const Node w : graph.neighbours(u)) {
    if (uses_search) next = std::lower_bound(next, longer.end(), w);
    while (next != longer.end() && *next < w) ++next;
    if (next == longer.end()) break;
    if (*next == w) sum += 1. / graph.degree(w);
  }
  return sum;
}

}  // namespace wellknit
