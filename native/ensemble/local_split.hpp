// Fitted as a network of its own, a cluster has no resolution limit from the rest of the network.
#pragma once

#include "connectivity/subgraph.hpp"
#include "ensemble/cluster_model.hpp"
#include "ensemble/leiden.hpp"
#include "ensemble/modularity.hpp"

namespace wellknit::ensemble {

// Returns the parts of `cluster`, or a single block if it is likelier whole.
inline Partition split_cluster(Leiden& leiden, Graph cluster) {
  // Many splits are nearly as likely as the best, and together they weigh more than it does. So the
  // prior is discounted, though not so far that a random graph is split, which is easier if sparse.
  constexpr double kDiscount = 2.1, kSparsityPerNode = 0.005, kMaxSparsity = 0.8;
  const Node size = cluster.node_count();
  const double mean_degree = 2. * cluster.edge_count() / size;
  const double sparsity =
      std::clamp(kSparsityPerNode * size, kMaxSparsity / 2, kMaxSparsity) / mean_degree;
  const double discount = kDiscount * (1 / sbm::log_count(size) - sparsity);
  const ClusterModel model{.has_degree_prior = true, .prior_weight = 1 - std::max(discount, 0.)};
  const AggregateGraph graph = assign_unit_weights(cluster);
  Partition parts = leiden.optimize(graph, Partition::make_singletons(size), model.to_refinement());
  parts = leiden.optimize(graph, std::move(parts), model, model.to_refinement());
  parts = leiden.move_nodes(graph, std::move(parts), model);

  const Partition single_block = Partition::make_single_block(size);
  const bool is_likelier = model.compute_log_probability(sum_totals(graph, parts.block_of)) >
                           model.compute_log_probability(sum_totals(graph, single_block.block_of));
  return is_likelier && compute_modularity(graph, parts) > 0 ? parts : single_block;
}

// Splits each cluster, and its parts in turn. `max_depth` bounds the time if parts peel off singly.
inline Partition split_recursively(Leiden& leiden, Graph graph, const Partition& clusters,
                                   int max_depth = 4) {
  constexpr Node kMinSize = 8;  // fewer nodes never hold the evidence for a split
  if (max_depth == 0) return clusters;
  const connectivity::NodeGroups pieces(clusters.block_of);
  std::vector<Node> labels = clusters.block_of;
  for (Node cluster = 0, label_count = clusters.count; cluster < clusters.count; ++cluster) {
    if (pieces.size(cluster) < kMinSize) continue;
    const connectivity::Subgraph subgraph = pieces.induce_subgraph(graph, cluster);
    Partition parts = split_cluster(leiden, subgraph.graph.view());
    if (parts.count == 1) continue;
    parts = split_recursively(leiden, subgraph.graph.view(), parts, max_depth - 1);
    for (Node v = 0; v < subgraph.size(); ++v)
      labels[subgraph.nodes[v]] = label_count + parts.block_of[v];
    label_count += parts.count;
  }
  return Partition(std::move(labels));
}

}  // namespace wellknit::ensemble
