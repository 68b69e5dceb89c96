// The microcanonical degree-corrected block model: fixed degrees, and fixed edges between blocks.
#pragma once

#include <vector>

#include "graph/graph.hpp"
#include "runtime/random.hpp"

namespace wellknit::generators {

// Replaces each endpoint by the owner of a random stub in its block, without replacement. Node v
// has stub_counts[v] stubs, and no block may have more endpoints than stubs.
std::vector<Node> assign_stubs(std::span<const Node> endpoints, std::span<const Node> block_of,
                               std::span<const Node> stub_counts, Random& random);

}  // namespace wellknit::generators
