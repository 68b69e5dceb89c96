// Splits one cluster along most balanced minimum cuts, by two exact methods.
//
// Peeling removes many small sides in a few passes. Bisection takes one pass for one split, or for
// all bridges. The choice affects only the running time and tie-breaking.
#pragma once

#include <optional>
#include <vector>

#include "connectivity/cut.hpp"
#include "connectivity/peeling.hpp"
#include "connectivity/pruning.hpp"
#include "connectivity/split_tree.hpp"
#include "connectivity/subgraph.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::connectivity {

class Splitter {
 public:
  // For each node v of the cluster, piece_of[v] is set to its final piece in `splits`.
  Splitter(std::span<const Node> limits, SplitTree& splits, std::span<Node> piece_of,
           int thread_count, Monitor& monitor)
      : limits_(limits),
        splits_(splits),
        piece_of_(piece_of),
        thread_count_(thread_count),
        monitor_(monitor) {}

  // WCC: splits until every piece is well connected.
  void split_fully(Subgraph cluster);

  // The steps of the Connectivity Modifier. First, one split unless the cluster is well connected.
  void split_once(Subgraph cluster);
  void split_components(Subgraph cluster);
  void prune_by_degree(Subgraph cluster) {
    prune_nodes(std::move(cluster), prune_low_degree_nodes);
  }
  void prune_by_cuts(Subgraph cluster) { prune_nodes(std::move(cluster), prune_single_node_cuts); }

 private:
  struct Plan {
    enum { kDone, kShells, kByShape, kPeel, kBisect } step;
    Node anchor = 0;  // for kPeel: a node at the centre of the minimum cuts, or next to it
  };

  // A connected piece that is still to be tested. subgraph.nodes are ids in the network.
  struct Task {
    Leaf leaf;
    Plan plan;
    Subgraph subgraph;
  };

  void prune_nodes(Subgraph cluster, Pruning* select_nodes);
  Division split_into_components(const Subgraph& cluster);
  Division apply_cut(Leaf parent, const std::optional<Cut>& cut);
  void finish_tasks(Node node_count);
  void finish_tasks_in_parallel(Node node_count);
  void peel_or_bisect(Task task);
  void enqueue_peeled(Subgraph parent, PeelResult result);
  void bisect_piece(Task task);
  void enqueue_leaves(Subgraph parent, Division division, Plan first, Plan others);

  std::span<const Node> limits_;
  SplitTree& splits_;
  std::span<Node> piece_of_;
  int thread_count_;
  Monitor& monitor_;
  std::vector<Task> tasks_;
};

}  // namespace wellknit::connectivity
