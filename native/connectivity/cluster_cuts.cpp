#include "connectivity/cluster_cuts.hpp"

#include "connectivity/balanced_cut.hpp"
#include "graph/components.hpp"

namespace wellknit::connectivity {
namespace {

Node compute_bounded_cut_value(Graph graph, Node limit, const Monitor& monitor) {
  if (find_components(graph).count > 1) return 0;
  // The minimum degree is a cut, so only smaller cuts need a search. There are none if every node
  // is adjacent to half of the others (Chartrand 1966).
  const Node degree = find_minimum_degree(graph), upper_bound = std::min(degree, limit + 1);
  if (upper_bound == 1 || degree >= graph.node_count() / 2) return upper_bound;
  const auto cut = find_any_minimum_cut(graph, upper_bound - 1, monitor);
  return cut ? cut->value : upper_bound;
}

}  // namespace

std::vector<Node> compute_cluster_cuts(const Clusters& clusters, int thread_count,
                                       Monitor& monitor) {
  std::vector<Node> cuts(clusters.groups.group_count());
  for_each_cluster(clusters, thread_count, monitor, [&](Node cluster, const Subgraph& piece, int) {
    cuts[cluster] =
        compute_bounded_cut_value(piece.graph.view(), clusters.limits[piece.size()], monitor);
    monitor.advance(piece.size());
  });
  return cuts;
}

}  // namespace wellknit::connectivity
