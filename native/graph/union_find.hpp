#pragma once

#include <span>

#include "graph/graph.hpp"

namespace wellknit {

// Returns the root of `item`, with path halving. A root is its own parent.
inline Node find_root(std::span<Node> parent, Node item) {
  while (parent[item] != item) item = parent[item] = parent[parent[item]];
  return item;
}

}  // namespace wellknit
