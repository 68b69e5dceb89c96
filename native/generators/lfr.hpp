// The loops of the LFR benchmark (Lancichinetti, Fortunato and Radicchi 2008). Nodes are assigned
// to slots, and a cluster is a contiguous range of slots, for cache locality.
#pragma once

#include "graph/edge_list.hpp"
#include "runtime/monitor.hpp"
#include "runtime/random.hpp"

namespace wellknit::generators {

// Assigns each node v a random free slot below limits[v] or, if there is none, the next free slot.
// `limits` must be non-decreasing.
std::vector<Node> draw_slots(std::span<const Node> limits, Random& random);

// Return random simple graphs with edges only within clusters, or only between clusters. No node
// exceeds its entry in `degrees`; it has fewer edges if no valid edge is found.
EdgeList wire_within(std::span<const Node> clusters, std::span<const Node> degrees, Random& random,
                     Monitor& monitor);
EdgeList wire_between(std::span<const Node> clusters, std::span<const Node> degrees, Random& random,
                      Monitor& monitor);

}  // namespace wellknit::generators
