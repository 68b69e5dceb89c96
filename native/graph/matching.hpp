// A maximum-cardinality matching, by the blossom algorithm (Edmonds 1965).
#pragma once

#include "graph/partition.hpp"
#include "graph/union_find.hpp"

namespace wellknit {

// Returns the mate of each node, or -1.
inline std::vector<Node> find_maximum_matching(Graph graph) {
  enum Label : char { kUnvisited, kEven, kOdd, kRemoved };
  const Node node_count = graph.node_count();
  std::vector<Node> mates(node_count, -1), parents(node_count), queue, visited;
  std::vector<Node> bases = Partition::make_singletons(node_count).block_of;
  std::vector<Label> labels(node_count, kUnvisited);
  std::vector<Offset> marks(node_count);
  Offset mark = 0;
  const auto set_label = [&](Node v, Label label) {
    labels[v] = label, visited.push_back(v);
    if (label == kEven) queue.push_back(v);
  };
  const auto find_common_base = [&](Node u, Node v) {
    for (++mark;; std::swap(u, v)) {
      if (u < 0) continue;
      if (u = find_root(bases, u); std::exchange(marks[u], mark) == mark) return u;
      u = mates[u] < 0 ? -1 : parents[mates[u]];
    }
  };
  const auto contract_path = [&](Node v, Node child, Node base) {
    for (; find_root(bases, v) != base; v = parents[child]) {
      parents[v] = child, child = mates[v];
      if (labels[child] == kOdd) set_label(child, kEven);
      for (const Node u : {v, child})
        if (bases[u] == u) bases[u] = base;
    }
  };
  const auto augment_from = [&](Node root) {
    queue.clear(), visited.clear(), set_label(root, kEven);
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const Node v = queue[i]; Node u : graph.neighbours(v)) {
        if (labels[u] == kUnvisited) {
          parents[u] = v, set_label(u, kOdd);
          if (mates[u] < 0) {
            while (u >= 0) mates[u] = parents[u], u = std::exchange(mates[parents[u]], u);
            return true;
          }
          set_label(mates[u], kEven);
        } else if (labels[u] == kEven && find_root(bases, u) != find_root(bases, v)) {
          const Node base = find_common_base(u, v);
          contract_path(u, v, base), contract_path(v, u, base);
        }
      }
    }
    return false;
  };
  for (Node root = 0; root < node_count; ++root) {
    if (mates[root] >= 0) continue;
    // No later augmenting path can pass through the tree of a failed search.
    const Label label = augment_from(root) ? kUnvisited : kRemoved;
    for (const Node v : visited) labels[v] = label, bases[v] = v;
  }
  return mates;
}

}  // namespace wellknit
