// The description lengths of the three models, in nats, as graph-tool defines them by default
// (Peixoto 2017; Zhang and Peixoto 2020 for the planted partition).
#pragma once

#include "sbm/blocks/block_graph.hpp"
#include "sbm/models/combinatorics.hpp"

namespace wellknit::sbm {

enum class Model { kDegreeCorrected, kNonDegreeCorrected, kPlantedPartition, kNested };

struct DescriptionLength {
  double adjacency = 0, degrees = 0, partition = 0, edge_counts = 0, weights = 0;

  double total() const { return adjacency + degrees + partition + edge_counts + weights; }
};

// kEstimate approximates the number of integer partitions, which is slow to count. The search uses
// it.
enum class Precision { kExact, kEstimate };

// For a flat model. The nested model replaces the edge_counts term by its hierarchy.
DescriptionLength compute_description_length(Model model, const BlockGraph& blocks,
                                             Precision precision);

// Estimates by how much the best non-degree-corrected description length exceeds that of these
// degree-corrected blocks. Each block saves its degree prior, and either loses likelihood by
// assuming equal degrees or adds the cost of one more block for its hubs.
double estimate_uncorrected_excess(const BlockGraph& blocks);

// The partition's description length, without the -log(size!) of each block.
inline double compute_partition_prior(Count node_count, Count block_count) {
  return log_binomial(node_count - 1, block_count - 1) + log_factorial(node_count) +
         log_count(node_count);
}

// The number of pairs of items, including self-pairs; ordered if directed.
inline Count count_pairs(EdgeDirections directions, Count item_count) {
  return directions.directed ? item_count * item_count : item_count * (item_count + 1) / 2;
}

// The description length of the edge count matrix, which limits the number of blocks.
inline double compute_matrix_prior(const ModelData& data, Count block_count) {
  return log_multisets(count_pairs(data.directions, block_count), data.edge_count);
}

// The increase of compute_matrix_prior() from block_count - 1 to block_count.
inline double compute_marginal_block_cost(const ModelData& data, Count block_count) {
  return compute_matrix_prior(data, block_count) - compute_matrix_prior(data, block_count - 1);
}

// The planted partition describes each block's internal edge count and the total of the others.
inline double compute_planted_prior(Count edge_count, Count external_edge_count,
                                    Count block_count) {
  return log_multisets(block_count, edge_count - external_edge_count) +
         (block_count > 1 ? log_count(edge_count + 1) : 0);
}

// The likelihood term of the external edges, which are uniform over all pairs of blocks.
inline double compute_planted_external_cost(Count external_edge_count, Count block_count) {
  return external_edge_count * log_binomial(block_count, 2) - log_factorial(external_edge_count);
}

}  // namespace wellknit::sbm
