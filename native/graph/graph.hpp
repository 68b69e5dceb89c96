// An undirected simple graph in compressed sparse row (CSR) form. Each edge is stored at both
// endpoints. Rows are sorted, except in sbm::ReorderedGraph.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace wellknit {

using Node = std::int32_t;
using Offset = std::int64_t;

// A non-owning view.
struct Graph {
  std::span<const Offset> offsets;
  std::span<const Node> targets;

  Node node_count() const { return static_cast<Node>(offsets.size() - 1); }
  Offset edge_count() const { return static_cast<Offset>(targets.size() / 2); }
  Node degree(Node v) const { return static_cast<Node>(offsets[v + 1] - offsets[v]); }
  std::span<const Node> neighbours(Node v) const { return targets.subspan(offsets[v], degree(v)); }
};

struct OwnedGraph {
  std::vector<Offset> offsets;
  std::vector<Node> targets;

  Graph view() const { return {offsets, targets}; }
};

// Builds the simple graph of the pairs, dropping self-loops and duplicates. `repeat_count`, if not
// null, receives the number of pairs that repeat an earlier one in the same direction.
OwnedGraph build_simple_graph(Node node_count, std::span<const Node> sources,
                              std::span<const Node> targets, Offset* repeat_count = nullptr,
                              int thread_count = 1);

}  // namespace wellknit
