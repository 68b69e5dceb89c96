// The initialisation shared by all models. The planted partition needs no matrix, so its search can
// start from singletons, and its intermediate partitions initialise the other models.
#pragma once

#include "sbm/search/agglomerative_search.hpp"

namespace wellknit::sbm {

struct Coarsening {
  std::vector<Partition>
      coarse_levels;      // from fine to coarse; the last has about sqrt(edges) blocks
  BestPartition planted;  // the best planted partition visited

  // Returns an order in which the blocks of each coarse level are contiguous, where the levels
  // nest.
  UninitialisedVector<Node> compute_node_order(int thread_count) const;
};

Coarsening coarsen(SearchContext& search);

}  // namespace wellknit::sbm
