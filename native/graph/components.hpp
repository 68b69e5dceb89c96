#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <vector>

#include "graph/rows.hpp"
#include "runtime/large_vector.hpp"

namespace wellknit {

// Components are numbered in the order of their lowest node.
struct Components {
  std::vector<Node> component_of;
  Node count = 0;
};

// The connected components under the edges for which include_edge(u, v) holds. Rows need not be
// sorted.
Components find_components(Graph graph, std::predicate<Node, Node> auto include_edge,
                           int thread_count = 1) {
  // A union-find forest in which each parent is lower than its child. Any thread may compress the
  // path of a non-root node, since every ancestor is a valid parent.
  constexpr auto kRelaxed = std::memory_order_relaxed;
  std::vector<std::atomic<Node>> parents(graph.node_count());
  for (Node v = 0; v < graph.node_count(); ++v) parents[v].store(v, kRelaxed);
  const auto find_current_root = [parents = parents.data()](Node v) {
    while (true) {
      const Node parent = parents[v].load(kRelaxed), grandparent = parents[parent].load(kRelaxed);
      if (parent == grandparent) return parent;
      parents[v].store(grandparent, kRelaxed);
      v = grandparent;
    }
  };
  // Returns false if another thread linked `root` first. A single thread needs no atomic exchange.
  const auto try_link_root = [&](Node root, Node lower) {
    if (thread_count > 1) return parents[root].compare_exchange_strong(root, lower);
    parents[root].store(lower, kRelaxed);
    return true;
  };
  for_each_row_range(graph.offsets, thread_count, [&](Node first, Node last) {
    for (Node v = first; v < last; ++v) {
      Node root = find_current_root(v);
      for (const Node u : graph.neighbours(v)) {
        if (u > v || !include_edge(u, v)) continue;
        for (Node other = find_current_root(u); other != root; other = find_current_root(other)) {
          if (other < root) std::swap(other, root);
          if (try_link_root(other, root)) break;
          root = find_current_root(root);
        }
      }
    }
  });
  Components components{make_large_vector<Node>(graph.node_count())};
  for (Node v = 0; v < graph.node_count(); ++v) {
    const Node parent = parents[v].load(kRelaxed);
    components.component_of[v] = parent == v ? components.count++ : components.component_of[parent];
  }
  return components;
}

inline Components find_components(Graph graph, int thread_count = 1) {
  return find_components(graph, [](Node, Node) { return true; }, thread_count);
}

}  // namespace wellknit
