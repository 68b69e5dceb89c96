// Ensembles of partitions, and their consensus: the partition of least Binder loss (Binder 1978).
#pragma once

#include "ensemble/aggregate_graph.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::ensemble {

// Runs that agree to this adjusted Rand index count as stable.
inline constexpr double kStableAgreement = 0.9;

struct Ensemble {
  Partition consensus;
  std::vector<Partition> runs;
};

// Maximises the sum, over all pairs of nodes in one block, of the fraction of `runs` that join the
// pair less `threshold`. Each block of `units` stays whole.
Partition find_consensus(const AggregateGraph& graph, std::span<const Partition> runs,
                         double threshold, const Partition& units, const Monitor& monitor);

Partition intersect_all(std::span<const Partition> runs);

// The fraction of all pairs of nodes that share a block.
double compute_pair_fraction(const Partition& partition);

// Returns 1 for two equal trivial partitions.
double compute_adjusted_rand_index(const Partition& first, const Partition& second);

// Systematic resampling: `count` ascending indices, with frequencies proportional to `weights`.
std::vector<int> resample_indices(std::span<const double> weights, int count);

}  // namespace wellknit::ensemble
