// The planted partition's search can leave a large sparse community in fragments, no two of which
// gain by merging. Forced merges build a dendrogram in which one subtree is that community. The
// description length is nearly a sum over blocks, so each subtree is evaluated independently.
#pragma once

#include "sbm/models/planted.hpp"
#include "sbm/search/agglomerative_search.hpp"

namespace wellknit::sbm {

// Merges each subtree of the dendrogram whose description length is lower as one block.
inline Partition merge_fragments(SearchContext& search, const Partition& partition) {
  BlockGraph subtrees = search.build_block_graph(search.nodes, partition);
  const Count count = partition.count, edge_count = subtrees.edge_count();
  const Count external_edge_count = edge_count - subtrees.internal();
  const auto compute_global_cost = [&](Count block_count) {
    return compute_planted_external_cost(external_edge_count, block_count) +
           compute_planted_prior(edge_count, external_edge_count, block_count) +
           compute_partition_prior(search.nodes.count(), block_count);
  };
  const double edge_cost = PlantedEdges(subtrees).marginal_cost();
  const double block_count_cost = compute_global_cost(count + 1) - compute_global_cost(count);
  const auto compute_merged_cost = [&](const Group& block) {
    double cost = PlantedEdges::compute_block_cost<CorrectedDegreeTerms>(
                      {block.size, block.degree, block.internal}) -
                  block.internal * edge_cost + block_count_cost;
    for (const KeyCount& same_degree : block.classes) cost -= log_factorial(same_degree.count);
    return cost;
  };

  Partition subtree_of = Partition::make_singletons(count);
  std::vector<Block> labels = subtree_of.block_of;
  std::vector<double> costs;  // the minimum for each subtree
  for (const Group& block : subtrees) costs.push_back(compute_merged_cost(block));
  for (Block next_label = count; subtrees.count() > 1; next_label += subtrees.count()) {
    const Partition grouping = AgglomerativeSearch<PlantedPartition>(search).merge_rounds(
        subtrees, tuning::kLargeMergeStep);
    if (grouping.count == subtree_of.count) break;
    std::vector<double> split_costs(grouping.count);
    for (Block part = 0; part < subtree_of.count; ++part)
      split_costs[grouping.block_of[part]] += costs[part];
    costs.resize(grouping.count);
    for (Block subtree = 0; subtree < grouping.count; ++subtree)
      costs[subtree] = std::min(split_costs[subtree], compute_merged_cost(subtrees[subtree]));
    subtree_of = subtree_of.compose_with(grouping);
    for (Block block = 0; block < count; ++block)
      if (const Block subtree = subtree_of.block_of[block]; costs[subtree] < split_costs[subtree])
        labels[block] = next_label + subtree;
  }
  return partition.compose_with(Partition(std::move(labels)));
}

}  // namespace wellknit::sbm
