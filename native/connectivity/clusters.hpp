// A parallel loop over the clusters of a clustering.
#pragma once

#include <algorithm>
#include <vector>

#include "connectivity/subgraph.hpp"
#include "runtime/monitor.hpp"
#include "runtime/parallel.hpp"

namespace wellknit::connectivity {

// A clustered graph and its well-connectedness threshold.
struct Clusters {
  Graph graph;
  NodeGroups groups;
  // limits[n] is the largest cut value at which a cluster of n nodes is poorly connected. It is
  // below n and non-decreasing in n.
  std::span<const Node> limits;
};

// Calls task(cluster, subgraph, task_thread_count) for each cluster with at least two nodes.
template <class Task>
void for_each_cluster(const Clusters& clusters, int thread_count, Monitor& monitor, Task task) {
  const NodeGroups& groups = clusters.groups;
  std::vector<Node> order;
  Node clustered_count = 0;
  for (Node cluster = 0; cluster < groups.group_count(); ++cluster) {
    if (groups.size(cluster) < 2) continue;
    order.push_back(cluster);
    clustered_count += groups.size(cluster);
  }
  monitor.add_total_steps(clustered_count);
  // Largest first, so that no thread starts a long job when the others are finishing.
  std::ranges::sort(order, std::greater{}, [&](Node cluster) { return groups.size(cluster); });
  parallel_for(order.size(), thread_count, [&](std::size_t index, int) {
    const int task_thread_count =
        allocate_threads(groups.size(order[index]), clustered_count, thread_count);
    task(order[index], groups.induce_subgraph(clusters.graph, order[index], task_thread_count),
         task_thread_count);
  });
}

}  // namespace wellknit::connectivity
