// Single linkage of a graph's edges, with the partition density (Ahn, Bagrow and Lehmann 2010) of
// every cut. Edges are numbered in lexicographic order of (lower endpoint, higher endpoint).
#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::links {

using Edge = std::int32_t;

struct Dendrogram {
  // An edge is in its parent's community at every threshold up to its similarity. A root is its
  // own parent, with similarity 0.
  std::vector<Edge> parents;
  std::vector<double> similarities;

  // The similarities at which communities merge, decreasing from 1, and the density after each.
  std::vector<double> thresholds;
  std::vector<double> densities;
};

Dendrogram build_link_dendrogram(const Graph& graph, int thread_count, Monitor& monitor);

}  // namespace wellknit::links
