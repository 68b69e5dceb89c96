// Finds blocks hidden within those of a fit, using a spectral embedding.
#pragma once

#include "sbm/search/agglomerative_search.hpp"
#include "sbm/search/split.hpp"

namespace wellknit::sbm {

// Splits and merges back. Returns whether that added blocks and gained more than kMinEmbeddingGain.
template <class Objective>
bool find_more_blocks(SearchContext& search, Split<Nodes> split, BestPartition& best) {
  const Block block_count = best.partition.count;
  const double previous_description_length = best.description_length;
  Partition parts = search.enforce_constraint(split(search, search.nodes, best.partition));
  if (parts.count == block_count || parts.count > Objective::get_max_block_count(search))
    return false;
  AgglomerativeSearch<Objective> agglomeration(search);
  SweptLevel level = agglomeration.sweep_partition(std::move(parts), tuning::kAfterSplit);
  // If the parts already improve the fit, most may be real, and forced merges would remove too
  // many.
  if (best.update_if_better(level)) level = agglomeration.merge_and_sweep(std::move(level), 1);
  // Extra parts overfit, so merges must be forced: no single merge need improve the fit.
  best.update_if_better(agglomeration.merge_to_count(std::move(level), block_count));
  return best.partition.count > block_count &&
         search.exceeds_tolerance(previous_description_length, best.description_length,
                                  tuning::kMinEmbeddingGain);
}

// Whether enough blocks are large enough to offset the cost of a larger matrix. With a high
// clustering coefficient an embedding mostly shows small dense groups, which the other splits also
// find, so only very large blocks count.
inline bool may_have_hidden_blocks(const SearchContext& search, const BestPartition& best,
                                   double single_block_description_length) {
  std::vector<Count> excess_degrees(best.partition.count);
  for (Node v = 0; v < search.nodes.count(); ++v)
    excess_degrees[best.partition.block_of[v]] +=
        std::max(search.nodes.degree(v) - tuning::kDegreeAllowance, 0);
  const ModelData& data = search.nodes.data;
  const double compression =
      (single_block_description_length - best.description_length) /
      search.scale_description_length(best.description_length, search.effort);
  const double min_excess =
      tuning::compute_min_excess_degree(compression, search.has_many_triangles) *
      compute_marginal_block_cost(data, best.partition.count + 1);
  Count total_excess = 0;
  for (const Count excess : excess_degrees) total_excess += excess > min_excess ? excess : 0;
  return min_excess <= 0 || total_excess >= tuning::kMinExcessDegreeFraction * 2 * data.edge_count;
}

// Also splits by links, since other blocks may differ in their links to the new ones, which an
// embedding does not show.
template <class Objective>
void split_hidden_blocks(SearchContext& search, BestPartition& best,
                         double single_block_description_length) {
  for (const Split<Nodes> split : list_embedding_splits(search.nodes.data))
    while ((Objective::kSettings.assortative ||
            may_have_hidden_blocks(search, best, single_block_description_length)) &&
           find_more_blocks<Objective>(search, split, best))
      while (!Objective::kSettings.assortative &&
             find_more_blocks<Objective>(search, split_by_links, best))
        continue;
}

// Anneals a fit that compresses very little although the network is not random. Many small weak
// blocks form only slowly, just below their critical temperature, and only if the initial block
// count is close to theirs.
template <class Objective>
void anneal_weak_signal(SearchContext& search, BestPartition& best) {
  const Block block_count = best.partition.count;
  const double edge_count = search.nodes.graph.edge_count();
  if (block_count > 1 && edge_count > tuning::kAlwaysAnnealEdgeCount &&
      split_by_embedding<Contrast::kEdges>(search, search.nodes, best.partition).count ==
          block_count)
    return;
  const Block max_count = std::min<double>(
      search.nodes.count() / tuning::kAnnealNodesPerPart,
      std::clamp(std::sqrt(edge_count), tuning::kMinAnnealPartCount, tuning::kMaxAnnealPartCount));
  Partition parts = split_network(search, max_count);
  if (parts.count == 1) return;
  AgglomerativeSearch<Objective> agglomeration(search);
  const auto anneal_partition = [&](Partition start) {
    const auto annealing = tuning::make_weak_signal_schedule(edge_count);
    SweptLevel level = agglomeration.sweep_partition(
        agglomeration.sweep_partition(search.enforce_constraint(std::move(start)), annealing)
            .partition,
        tuning::kAfterSplit);
    best.update_if_better(level);
    return level;
  };
  SweptLevel level = anneal_partition(std::move(parts));
  for (Block previous_description_length = INT32_MAX;
       level.partition.count > 2 && level.partition.count < previous_description_length;) {
    previous_description_length = level.partition.count;
    level = anneal_partition(
        agglomeration.merge_and_sweep(std::move(level), tuning::kLargeMergeStep).partition);
  }
  // The blocks found so far make others detectable, including those that no embedding shows.
  for (int failure_count = 0;
       best.partition.count > 1 && failure_count < tuning::kMaxAnnealFailures;) {
    const double previous_description_length = best.description_length;
    parts = split_by_embedding<Contrast::kEdges>(search, search.nodes, best.partition);
    if (parts.count < tuning::kAnnealGrowthFactor * best.partition.count &&
        2 * parts.count <= max_count)
      parts = split_by_distance(search, search.nodes, parts);
    parts = anneal_partition(std::move(parts)).partition;
    const Block min_count = best.partition.count;
    anneal_partition(
        agglomeration.merge_to_count(anneal_partition(std::move(parts)), min_count).partition);
    failure_count += !search.exceeds_tolerance(previous_description_length, best.description_length,
                                               tuning::kMinAnnealGain);
  }
}

}  // namespace wellknit::sbm
