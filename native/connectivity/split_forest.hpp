// Splits every cluster of a clustering, and joins the trees of splits into one forest.
#pragma once

#include "connectivity/clusters.hpp"
#include "connectivity/splitter.hpp"

namespace wellknit::connectivity {

inline constexpr Node kNoParent = -1, kUnsplit = -1;

// The first pieces are the clusters, in their own order.
struct SplitForest {
  std::vector<Node> parent, size, cut;  // if recorded: `cut` is the one that split the piece
  std::vector<Node> leaf_of;            // the final piece of each node
};

// One of Splitter's public functions.
using Splitting = void (Splitter::*)(Subgraph);

SplitForest split_clusters(const Clusters& clusters, Splitting splitting, bool is_recorded,
                           int thread_count, Monitor& monitor);

}  // namespace wellknit::connectivity
