#include "connectivity/cut_queue.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "connectivity/subgraph.hpp"
#include "runtime/large_vector.hpp"

namespace wellknit::connectivity {
namespace {

// A search that visits this many nodes per path adds a landmark. With a lower value dense graphs
// get many useless landmarks; with a higher one every node of a cycle needs a long search.
constexpr Offset kLandmarkSearchLength = 16;

// A certificate with this many nodes per path may be watched by ranges. With a lower value, a
// removal that breaks one of a node's many short paths in a dense graph invalidates all of them.
constexpr Offset kRangeWatchPathLength = 8;

// A rebuild costs about one pass plus the most expensive cut, so rebuilding only after this many
// times that work keeps it a small fraction of the total.
constexpr Offset kPassesBeforeRebuild = 6;

// Returns a quarter more paths than `level` needs, so that reaching a cut of value k costs O(k)
// paths per node.
Node add_headroom(Node level) { return level + 1 + level / 4; }

// The items between two prefetch stages: enough work to hide one memory read.
constexpr std::size_t kPrefetchStride = 2;

// Returns the part of the row to prefetch. A search rarely reads more.
std::span<const Node> get_row_prefix(Graph graph, Node v) {
  return graph.neighbours(v).first(std::min(graph.degree(v), 8));
}

}  // namespace

CutQueue::CutQueue(Graph graph, Node limit, Task task, const Monitor& monitor)
    : graph_(graph),
      monitor_(monitor),
      size_(graph.node_count()),
      limit_(limit),
      min_degree_(find_minimum_degree(graph)),
      lower_bound_(task.lower_bound),
      will_remove_(task.will_remove),
      is_root_heavy_(task.is_root_heavy),
      ranks_(size_),
      node_states_(make_large_vector<NodeState>(size_)),
      buckets_(limit + 1),
      watches_(size_, size_),
      range_watches_(size_),
      flow_(graph, ranks_, monitor) {
  for (Node v = 0; v < size_; ++v) {
    node_states_[v].degree = graph.degree(v);
    const auto row = graph.neighbours(v);
    if (v >= task.root_count) set_bound(v, std::ranges::lower_bound(row, v) - row.begin());
  }
}

[[gnu::always_inline]] inline void CutQueue::prefetch_node(Node v) const {
  __builtin_prefetch(&graph_.offsets[v]);
  __builtin_prefetch(&node_states_[v]);
  watches_.prefetch(v);
}

// Candidates are scattered in memory, so the data of a removal are prefetched in dependent stages:
// the node, its row, the nodes whose bounds it decrements, and their rows.
[[gnu::always_inline]] inline void CutQueue::prefetch_removal() const {
  if (!candidates_.peek(4 * kPrefetchStride)) return;
  const auto peek_node = [&](std::size_t stage) {
    return candidates_.peek(stage * kPrefetchStride)->origin;
  };
  prefetch_node(peek_node(4));
  __builtin_prefetch(graph_.neighbours(peek_node(3)).data());
  __builtin_prefetch(&watches_.last_watcher(peek_node(3)));
  for (const Node w : get_row_prefix(graph_, peek_node(2))) prefetch_node(w);
  prefetch_node(watches_.last_watcher(peek_node(2)));
  for (const Node w : get_row_prefix(graph_, peek_node(1)))
    if (w > peek_node(1)) __builtin_prefetch(graph_.neighbours(w).data());
  __builtin_prefetch(graph_.neighbours(watches_.last_watcher(peek_node(1))).data());
}

// Prefetches, in the same way, the first steps of the searches from `upcoming`.
[[gnu::always_inline]] inline void CutQueue::prefetch_flow(std::span<const Node> upcoming) const {
  if (upcoming.size() <= 4 * kPrefetchStride) return;
  const auto peek_node = [&](std::size_t stage) { return upcoming[stage * kPrefetchStride]; };
  prefetch_node(peek_node(4));
  __builtin_prefetch(graph_.neighbours(peek_node(3)).data());
  for (const Node w : get_row_prefix(graph_, peek_node(2))) prefetch_node(w);
  for (const Node w : get_row_prefix(graph_, peek_node(1)))
    if (w > peek_node(1)) __builtin_prefetch(graph_.neighbours(w).data());
}

std::optional<Node> CutQueue::find_next(Node limit) { return find_next_within(limit_ = limit); }

std::optional<Node> CutQueue::find_next_within(Node limit) {
  while (true) {
    candidates_.close_batch();
    const Node best = candidates_.empty() ? limit + 1 : candidates_.top().value;
    while (min_bucket_ <= limit && buckets_[min_bucket_].empty()) ++min_bucket_;
    const Node level = std::min(min_bucket_, best);
    if (level > limit) return std::nullopt;
    lower_bound_ = std::max(lower_bound_, level);
    if (level == min_bucket_) {
      if (process_level(level)) return lower_bound_;
    } else {
      prefetch_removal();
      const Candidate candidate = candidates_.top();
      candidates_.pop();
      if (revalidate_candidate(candidate)) return candidate.value;
    }
  }
}

// Returns true on stopping early at a heavy minimum cut, after which the queue is invalid.
bool CutQueue::process_level(Node level) {
  // Low ranks first: their sides contain later nodes, and their landmarks shorten later searches.
  level_nodes_.clear();
  level_nodes_.swap(buckets_[level]);
  const auto unsorted = std::ranges::is_sorted_until(level_nodes_);
  std::sort(unsorted, level_nodes_.end());
  std::ranges::inplace_merge(level_nodes_, unsorted);
  // The level will probably rise to the smallest known cut, so each flow is pushed that far.
  Node known_cut = candidates_.empty() ? min_degree_ : candidates_.top().value;
  for (std::span nodes(level_nodes_); !nodes.empty(); nodes = nodes.subspan(1)) {
    prefetch_flow(nodes);
    const Node v = nodes.front();
    const NodeState& state = node_states_[v];
    if (state.has_cut || state.bound != level) continue;
    const Node required_count =
        std::min(limit_ + 1, std::max(add_headroom(lower_bound_), known_cut));
    if (!run_flow(v, required_count)) continue;
    known_cut = std::min(known_cut, Node{state.bound});
    if (state.bound == lower_bound_ && is_heavy(flow_.side())) {
      side_.assign(flow_.side().begin(), flow_.side().end());
      return true;
    }
  }
  return false;
}

// Returns whether the candidate's side still has its recorded size. If not, it is queued again.
bool CutQueue::revalidate_candidate(const Candidate& candidate) {
  const auto [value, size, v, tie_priority] = candidate;
  if (node_states_[v].bound != value) return false;
  if (size > 1 && (!run_flow(v, value + 1) || std::ssize(flow_.side()) < size)) return false;
  const auto side = size > 1 ? flow_.side() : std::span(&candidate.origin, 1);
  side_.assign(side.begin(), side.end());
  return true;
}

// Finds `required_count` paths from v, or else a cut. Returns true for a cut.
bool CutQueue::run_flow(Node v, Node required_count) {
  monitor_.check_cancelled();
  const Node path_count = flow_.push_flow(v, required_count);
  const bool is_cut = path_count < required_count;
  if (is_cut) {
    flow_.maximise_side();
    node_states_[v].bound = path_count;
    node_states_[v].has_cut = true;
    candidates_.add(make_candidate(path_count, std::ssize(flow_.side()), v,
                                   [&] { return find_min_adjacent_degree(); }));
    // A minimum cut within this side has a smaller side, until a removal decrements its bound.
    if (path_count == lower_bound_)
      for (const Node inner : flow_.side())
        if (node_states_[inner].bound == path_count) node_states_[inner].has_cut = true;
  } else {
    set_bound(v, path_count);
  }
  if (will_remove_) watch_witnesses(v, flow_.witnesses());
  add_landmark(v);
  return is_cut;
}

void CutQueue::watch_witnesses(Node v, std::span<const Node> witnesses) {
  constexpr std::span<const Node> kNoNodes;
  const bool is_long = std::ssize(witnesses) > kRangeWatchPathLength * node_states_[v].bound;
  // Only before the first removal, or each removal in a range would repeat the same flow
  // needlessly.
  const bool is_first = size_ == graph_.node_count();
  const bool is_range_watched =
      range_watches_.set_watched_nodes(v, is_long && is_first ? witnesses : kNoNodes);
  watches_.set_watched_nodes(v, is_range_watched ? kNoNodes : witnesses);
}

Node CutQueue::find_min_adjacent_degree() const {
  Node min_degree = std::numeric_limits<Node>::max();
  for (const Node v : flow_.side())
    for (const Node w : graph_.neighbours(v))
      if (flow_.is_open(w)) min_degree = std::min(min_degree, node_states_[w].degree);
  return min_degree;
}

// In a cycle, each search would visit all the nodes. Ranking a node of a long path (a
// landmark) directly after v gives the next nodes a nearer sink. Other nodes only gain sinks, so
// their bounds remain valid.
void CutQueue::add_landmark(Node v) {
  const auto [length, waypoint] = flow_.longest_search();
  if (length <= kLandmarkSearchLength * node_states_[v].bound ||
      ranks_.are_in_same_slot(v, waypoint))
    return;
  ranks_.move_forward(waypoint, ranks_[v]);
  set_bound(waypoint, 0);
}

void CutQueue::set_bound(Node v, Node bound) {
  // Both sides of a minimum cut are connected, so the remaining graph is connected.
  node_states_[v].bound = bound = std::max(bound, 1);
  node_states_[v].has_cut = false;
  if (bound > limit_) return;
  buckets_[bound].push_back(v);
  min_bucket_ = std::min(min_bucket_, bound);
}

void CutQueue::decrement_bound(Node v) {
  if (node_states_[v].bound > 0) set_bound(v, node_states_[v].bound - 1);
}

void CutQueue::remove_side() {
  max_cut_work_ = std::max(max_cut_work_, flow_.work() - work_at_removal_);
  work_at_removal_ = flow_.work();
  size_ -= std::ssize(side_);
  lower_bound_ = 1;
  flow_.remove_nodes(side_);
  for (const Node v : side_) {
    node_states_[v].bound = 0;
    watch_witnesses(v, {});
  }
  for (const Node v : side_) {
    const Rank rank = ranks_[v];
    for (const Node w : graph_.neighbours(v)) {
      if (!flow_.is_open(w)) continue;
      --node_states_[w].degree;
      if (ranks_[w] > rank) decrement_bound(w);
    }
    watches_.for_each_watcher(v, [&](Node watcher) { decrement_bound(watcher); });
    range_watches_.for_each_watcher(v, [&](Node watcher) { set_bound(watcher, 0); });
  }
}

bool CutQueue::needs_rebuild() const {
  return work_at_removal_ > kPassesBeforeRebuild * (std::ssize(graph_.targets) + max_cut_work_);
}

}  // namespace wellknit::connectivity
