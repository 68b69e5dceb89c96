// The per-cluster targets of RECCS and EC-SBM, and their shared parallel loop over clusters.
#pragma once

#include <numeric>

#include "connectivity/subgraph.hpp"
#include "graph/edge_list.hpp"
#include "runtime/monitor.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace wellknit::generators {

struct ClusterTargets {
  std::span<const Node> cluster_of, degrees;  // by node
  std::span<const Node> cuts;                 // by cluster
};

// Concatenates generate_edges(subgraph, cut, random) over the clusters whose cut is not 0. Each
// cluster has its own random stream, so the result does not depend on the thread count.
template <class GenerateEdges>
EdgeList generate_edges_by_cluster(Graph graph, const ClusterTargets& targets, int thread_count,
                                   Random& random, Monitor& monitor, GenerateEdges generate_edges) {
  const connectivity::NodeGroups groups({targets.cluster_of.begin(), targets.cluster_of.end()});
  const std::uint64_t first_seed = random.next();
  std::vector<EdgeList> parts(targets.cuts.size());
  monitor.add_total_steps(parts.size());
  parallel_for(parts.size(), thread_count, [&](std::size_t cluster, int) {
    monitor.advance(1);
    if (targets.cuts[cluster] == 0) return;
    const connectivity::Subgraph subgraph = groups.induce_subgraph(graph, cluster);
    Random cluster_random(first_seed + cluster);
    parts[cluster] = generate_edges(subgraph, targets.cuts[cluster], cluster_random);
    connectivity::map_nodes(parts[cluster].sources, subgraph.nodes);
    connectivity::map_nodes(parts[cluster].targets, subgraph.nodes);
  });
  EdgeList edges;
  for (const EdgeList& part : parts)
    for (std::size_t i = 0; i < part.sources.size(); ++i)
      edges.add(part.sources[i], part.targets[i]);
  return edges;
}

inline std::vector<Node> make_node_range(Node count) {
  std::vector<Node> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

}  // namespace wellknit::generators
