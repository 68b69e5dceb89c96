#include "sbm/search/coarsen.hpp"

#include "sbm/models/planted.hpp"

namespace wellknit::sbm {
namespace {

// Returns singletons, except that isolated nodes share one block, since no sweep would merge them.
Partition make_initial_partition(const SearchContext& search) {
  std::vector<Block> labels(search.nodes.count());
  for (Node v = 0; v < search.nodes.count(); ++v)
    if (search.nodes.graph.degree(v) > 0) labels[v] = v + 1;
  return search.enforce_constraint(Partition(std::move(labels)));
}

}  // namespace

UninitialisedVector<Node> Coarsening::compute_node_order(int thread_count) const {
  Partition finest = coarse_levels.back();
  for (auto coarse_level = coarse_levels.rbegin() + 1; coarse_level != coarse_levels.rend();
       ++coarse_level)
    finest = intersect(finest, *coarse_level, thread_count);
  return finest.members(thread_count).members;
}

Coarsening coarsen(SearchContext& search) {
  const double target_count =
      std::min<double>(tuning::kCoarseBlockFactor * std::sqrt(search.nodes.data.edge_count) +
                           tuning::kExtraCoarseBlockCount,
                       search.get_max_dense_block_count() / 2);
  AgglomerativeSearch<PlantedPartition> agglomeration(search);
  SweptLevel level =
      agglomeration.sweep_partition(make_initial_partition(search), tuning::kFromSingletons);
  Coarsening result{{level.partition}, {}};
  result.planted.update_if_better(level);
  const double total_log_ratio = std::log(std::max(level.partition.count / target_count, 2.));
  for (Block previous_count = INT32_MAX;
       level.partition.count > target_count && level.partition.count < previous_count;) {
    previous_count = level.partition.count;
    result.planted.update_if_better(
        level = agglomeration.merge_and_sweep(std::move(level), tuning::kCoarseningStep));
    const double current_count = std::max<double>(level.partition.count, target_count);
    search.monitor.advance(kProgressPerStage * std::log(previous_count / current_count) /
                           total_log_ratio);
    if (level.partition.count <= result.coarse_levels.back().count / tuning::kCoarseLevelRatio)
      result.coarse_levels.push_back(level.partition);
  }
  if (level.partition.count < result.coarse_levels.back().count)
    result.coarse_levels.push_back(std::move(level.partition));
  return result;
}

}  // namespace wellknit::sbm
