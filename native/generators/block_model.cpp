#include "generators/block_model.hpp"

#include <stdexcept>

namespace wellknit::generators {

std::vector<Node> assign_stubs(std::span<const Node> endpoints, std::span<const Node> block_of,
                               std::span<const Node> stub_counts, Random& random) {
  std::vector<std::vector<Node>> block_stubs(block_of.size());
  for (Node v = 0; v < std::ssize(block_of); ++v)
    block_stubs[block_of[v]].insert(block_stubs[block_of[v]].end(), stub_counts[v], v);
  for (auto& available : block_stubs) random.shuffle(available);

  std::vector<Node> owners;
  owners.reserve(endpoints.size());
  for (const Node endpoint : endpoints) {
    auto& available = block_stubs[block_of[endpoint]];
    if (available.empty()) throw std::invalid_argument("a block has more endpoints than stubs");
    owners.push_back(available.back());
    available.pop_back();
  }
  return owners;
}

}  // namespace wellknit::generators
