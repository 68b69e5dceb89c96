#pragma once

#include <cmath>

#include "runtime/monitor.hpp"
#include "runtime/random.hpp"
#include "sbm/blocks/items.hpp"
#include "sbm/search/constraint.hpp"

namespace wellknit::sbm {

// Coarsening is one stage of the progress bar, and each model is another.
inline constexpr int kProgressPerStage = 100;

// The state shared by all steps of one search.
struct SearchContext {
  Nodes nodes;
  Random random;
  double effort;
  Constraint constraint;
  int thread_count;
  Monitor& monitor;
  bool has_many_triangles = false;  // which makes blocks easier to find

  template <class Items>
  BlockGraph build_block_graph(const Items& items, const Partition& partition) const {
    monitor.check_cancelled();
    return {items, partition, thread_count};
  }

  Partition enforce_constraint(Partition partition) const {
    return constraint.split_invalid_blocks(nodes, std::move(partition));
  }

  // Returns fraction *
  // description_length
  // , with a lower bound since covariates can make the description length zero or negative.
  double scale_description_length(double description_length, double fraction) const {
    return fraction * std::max(std::abs(description_length), nodes.graph.edge_count() / 2.);
  }

  // Whether `description_length` exceeds `reference` by more than the relative tolerance
  // `fraction`.
  bool exceeds_tolerance(double description_length, double reference, double fraction) const {
    return description_length - reference > scale_description_length(reference, fraction);
  }

  // Returns a copy with the random stream `stream`, independent of the other models being fitted.
  SearchContext fork_stream(std::uint64_t stream) const {
    SearchContext copy = *this;
    copy.random = Random(copy.random.next() + stream);
    return copy;
  }

  // Returns how many degree classes fit in a histogram table of a few entries per edge.
  std::int32_t count_tracked_classes(Block block_count) const {
    return std::min<Offset>(
        nodes.data.classes.count(),
        (tuning::kEntriesPerEdge * nodes.graph.edge_count() + tuning::kExtraEntryCount) /
            block_count);
  }

  Block get_max_dense_block_count() const {
    return tuning::kMatrixBlockFactor * std::sqrt(nodes.graph.edge_count()) +
           tuning::kExtraMatrixBlockCount;
  }
};

}  // namespace wellknit::sbm
