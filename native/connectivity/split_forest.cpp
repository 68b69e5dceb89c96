#include "connectivity/split_forest.hpp"

#include "runtime/large_vector.hpp"

namespace wellknit::connectivity {

SplitForest split_clusters(const Clusters& clusters, Splitting splitting, bool is_recorded,
                           int thread_count, Monitor& monitor) {
  const NodeGroups& groups = clusters.groups;
  const Node count = groups.group_count();
  SplitForest forest;
  forest.leaf_of = make_large_vector<Node>(clusters.graph.node_count());
  std::vector<SplitTree> trees(count, SplitTree(is_recorded));
  for_each_cluster(clusters, thread_count, monitor,
                   [&](Node cluster, Subgraph subgraph, int task_thread_count) {
                     Splitter splitter(clusters.limits, trees[cluster], forest.leaf_of,
                                       task_thread_count, monitor);
                     (splitter.*splitting)(std::move(subgraph));
                   });

  const auto append_piece = [&](Node parent, Node size) {
    forest.parent.push_back(parent);
    forest.size.push_back(size);
    forest.cut.push_back(kUnsplit);
  };
  if (is_recorded)
    for (Node cluster = 0; cluster < count; ++cluster)
      append_piece(kNoParent, groups.size(cluster));
  for (Node cluster = 0, shift = count - 1; cluster < count; ++cluster) {
    const SplitTree tree = std::move(trees[cluster]);
    const auto to_forest_id = [&](Node piece) { return piece == 0 ? cluster : piece + shift; };
    for (const Piece& piece : tree.recorded()) {
      append_piece(to_forest_id(piece.parent), piece.size);
      forest.cut[forest.parent.back()] = piece.cut;
    }
    for (const Node v : groups.members(cluster))
      forest.leaf_of[v] = to_forest_id(forest.leaf_of[v]);
    shift += tree.piece_count() - 1;
  }
  return forest;
}

}  // namespace wellknit::connectivity
