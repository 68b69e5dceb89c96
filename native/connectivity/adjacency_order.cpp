#include "connectivity/adjacency_order.hpp"

#include <algorithm>

#include "graph/rows.hpp"
#include "runtime/large_vector.hpp"
#include "runtime/random.hpp"

namespace wellknit::connectivity {
namespace {

// The nodes between two prefetch stages: enough work to hide one memory read.
constexpr std::size_t kPrefetchStride = 4;

// Once kMinBatchedFrontier nodes are queued and as many are ordered, a fraction of the queue is
// appended at once. That deviates slightly from the order, but their rows are read in parallel.
constexpr std::size_t kMinBatchedFrontier = 1 << 13, kFrontierPerBatch = 16,
                      kMaxBatchSize = 1 << 14;

class AdjacencyOrdering {
 public:
  AdjacencyOrdering(Graph graph, std::span<const Node> roots, Node bound, int thread_count,
                    std::span<const Node> allowed_nodes)
      : graph_(graph),
        reader_(graph, thread_count),
        bound_(bound),
        top_bucket_(bound + 1),
        buckets_(bound + 2),
        count_(
            make_large_vector<Node>(graph.node_count(), allowed_nodes.empty() ? 0 : top_bucket_)),
        order_(reserve_large_vector<Node>(count_.size())),
        reached_count_(roots.size()) {
    for (const Node v : allowed_nodes) count_[v] = 0;
    buckets_[top_bucket_].nodes.assign(roots.begin(), roots.end());
    for (const Node root : roots) count_[root] = top_bucket_;
  }

  std::vector<Node> compute_order() && {
    while (const std::size_t queued_count = reached_count_ - order_.size()) {
      const std::size_t frontier_size = std::min(queued_count, order_.size());
      if (frontier_size >= kMinBatchedFrontier) {
        append_batch(std::min(frontier_size / kFrontierPerBatch, kMaxBatchSize));
        continue;
      }
      for (const Node w : graph_.neighbours(append_next<true>())) increment_count(w);
    }
    return std::move(order_);
  }

 private:
  // A FIFO queue keeps the ordered region compact, so that paths back into it are short.
  struct Bucket {
    std::vector<Node> nodes;
    std::size_t next = 0;
  };

  template <bool kFetchesRows>
  Node append_next() {
    while (true) {
      auto& [nodes, next] = buckets_[top_bucket_];
      if (next == nodes.size()) {
        nodes.clear();
        next = 0;
        --top_bucket_;
        continue;
      }
      if (kFetchesRows && next + 2 * kPrefetchStride < nodes.size()) {
        __builtin_prefetch(&graph_.offsets[nodes[next + 2 * kPrefetchStride]]);
        __builtin_prefetch(graph_.neighbours(nodes[next + kPrefetchStride]).data());
      }
      const Node v = nodes[next++];
      if (count_[v] != top_bucket_) continue;
      count_[v] = bound_ + 1;
      order_.push_back(v);
      return v;
    }
  }

  void increment_count(Node v) {
    if (count_[v] >= bound_) return;
    const Node count = ++count_[v];
    reached_count_ += count == 1;
    buckets_[count].nodes.push_back(v);
    top_bucket_ = std::max(top_bucket_, count);
  }

  void append_batch(std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) append_next<false>();
    reader_.read_neighbours(
        std::span(order_).last(size), [&](Node v) { return count_[v] < bound_; },
        [&](Node v) { increment_count(v); });
  }

  Graph graph_;
  NeighbourReader reader_;
  Node bound_, top_bucket_;
  std::vector<Bucket> buckets_;  // by count
  std::vector<Node> count_;      // of ordered neighbours; above bound_ once the node is ordered
  std::vector<Node> order_;
  std::size_t reached_count_;  // nodes that are ordered or queued
};

}  // namespace

Subgraph make_adjacency_ordered(Graph graph, std::span<const Node> roots, Node bound,
                                int thread_count, std::span<const Node> allowed_nodes) {
  Subgraph result{
      {}, AdjacencyOrdering(graph, roots, bound, thread_count, allowed_nodes).compute_order()};
  auto index_of = make_large_vector<Node>(graph.node_count(), -1);
  for (Node index = 0; index < result.size(); ++index) index_of[result.nodes[index]] = index;
  result.graph = map_rows(graph, result.nodes, thread_count, [&](Node v) { return index_of[v]; });
  sort_rows(result.graph, thread_count);
  return result;
}

Offset compute_depth(Graph ordered) {
  Offset depth = 0;
  for (Node v = ordered.node_count() - 1; v > 0; v = ordered.neighbours(v).front()) ++depth;
  return depth;
}

bool is_path_like(Graph ordered) {
  // A square grid, which peels well, has a diameter of at most 2 * sqrt(node_count).
  constexpr Offset kGridDiameterFactor = 2;
  const Offset depth = compute_depth(ordered);
  return depth * depth > kGridDiameterFactor * kGridDiameterFactor * ordered.node_count();
}

Node choose_central_root(Graph graph) {
  // The node of maximum degree may be a hub of leaves that is soon cut off, repeatedly. The highest
  // degree among a few random endpoints is central, and no graph makes it fail every time.
  constexpr int kSampleCount = 8;
  Random random(graph.targets.size());
  Node root = 0;
  for (int sample = 0; sample < kSampleCount; ++sample) {
    const Node v = graph.targets[random.next() % graph.targets.size()];
    if (sample == 0 || graph.degree(v) > graph.degree(root)) root = v;
  }
  return root;
}

}  // namespace wellknit::connectivity
