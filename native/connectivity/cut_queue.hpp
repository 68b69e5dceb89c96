// The minimum cuts of a connected graph, largest side first, under removal of those sides.
//
// The nodes are ranked, roots first. The side of a cut without the roots has a node v of lowest
// rank, and the cut separates v from all lower ranks. It therefore suffices to know, for each v,
// the maximum flow to the lower ranks and the largest side that attains it.
//
// Invariant: the bound of v is at most that flow. It counts edge-disjoint paths (a certificate),
// and v watches the nodes on them (its witnesses), so a removal affects only the certificates that
// contain a removed node. A flow from v is run only once its bound is the minimum, and gives either
// a higher bound or a cut.
#pragma once

#include <optional>
#include <vector>

#include "connectivity/batched_queue.hpp"
#include "connectivity/candidate.hpp"
#include "connectivity/local_flow.hpp"
#include "connectivity/range_watches.hpp"
#include "connectivity/watch_lists.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::connectivity {

class CutQueue {
 public:
  struct Task {
    Node root_count = 1;         // the roots are nodes 0..root_count-1
    Node lower_bound = 1;        // a known lower bound on every cut
    bool will_remove = false;    // only then are certificates watched
    bool is_root_heavy = false;  // the root represents more nodes than any side has
  };

  // Any numbering is correct; adjacency order is fast.
  CutQueue(Graph graph, Node limit, Task task, const Monitor& monitor);

  // Finds the minimum cut with the largest side that contains no root, and returns its value, or
  // nullopt if that is above `limit`. `limit` must not increase between calls.
  std::optional<Node> find_next(Node limit);
  // As find_next(), but a later call may again use the limit of the last find_next().
  std::optional<Node> find_next_within(Node limit);
  std::span<const Node> side() const { return side_; }
  // A heavy side has more than half of the nodes. It is a minimum cut but perhaps not the largest,
  // and invalidates the queue.
  bool is_side_heavy() const { return is_heavy(side_); }
  void remove_side();

  // Whether removals have cost so much work that a new queue on the remaining nodes is faster.
  bool needs_rebuild() const;

 private:
  struct NodeState {
    Node bound : 31;  // 0 once the node is removed
    bool has_cut : 1;
    Node degree;
  };

  bool is_heavy(std::span<const Node> side) const {
    return !is_root_heavy_ && std::ssize(side) > size_ / 2;
  }
  bool process_level(Node level);
  bool revalidate_candidate(const Candidate& candidate);
  bool run_flow(Node v, Node required_count);
  void watch_witnesses(Node v, std::span<const Node> witnesses);
  Node find_min_adjacent_degree() const;
  void prefetch_node(Node v) const;
  void prefetch_removal() const;
  void prefetch_flow(std::span<const Node> upcoming) const;
  void add_landmark(Node v);
  void set_bound(Node v, Node bound);
  void decrement_bound(Node v);

  Graph graph_;
  const Monitor& monitor_;
  Node size_, limit_, min_degree_;
  Node lower_bound_;  // no cut is smaller
  bool will_remove_, is_root_heavy_;
  Ranks ranks_;
  std::vector<NodeState> node_states_;
  std::vector<std::vector<Node>> buckets_;  // nodes without a cut, by bound; entries may be stale
  Node min_bucket_ = 1;
  BatchedQueue<Candidate> candidates_;
  WatchLists watches_;
  RangeWatches range_watches_;
  LocalFlow flow_;
  std::vector<Node> side_, level_nodes_;
  Offset work_at_removal_ = 0, max_cut_work_ = 0;
};

}  // namespace wellknit::connectivity
