#pragma once

#include <optional>
#include <vector>

#include "graph/graph.hpp"

namespace wellknit {

// Returns a 2-colouring (0 or 1 for each node), or nullopt if the graph is not bipartite. The
// lowest node of each component has colour 0.
inline std::optional<std::vector<Node>> find_sides(Graph graph) {
  constexpr Node kUnvisited = -1;
  std::vector<Node> side(graph.node_count(), kUnvisited), stack;
  for (Node root = 0; root < graph.node_count(); ++root) {
    if (side[root] == kUnvisited) side[root] = 0, stack.push_back(root);
    while (!stack.empty()) {
      const Node v = stack.back();
      stack.pop_back();
      for (const Node u : graph.neighbours(v)) {
        if (side[u] == side[v]) return std::nullopt;
        if (side[u] == kUnvisited) side[u] = 1 - side[v], stack.push_back(u);
      }
    }
  }
  return side;
}

}  // namespace wellknit
