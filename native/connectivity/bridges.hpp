// Splits along all bridges at once, on the tree of 2-edge-connected blocks.
//
// Removing a bridge creates no new one, so the tree never changes. The most balanced bridge of a
// piece is the one from its centroid to its largest subtree.
#pragma once

#include <span>

#include "connectivity/depth_first_tree.hpp"
#include "connectivity/split_tree.hpp"

namespace wellknit::connectivity {

// Splits `root_leaf` until each leaf has no bridge, or has a limit of 0.
Division split_bridges(DepthFirstTree search, Leaf root_leaf, std::span<const Node> limits,
                       SplitTree& splits);

}  // namespace wellknit::connectivity
