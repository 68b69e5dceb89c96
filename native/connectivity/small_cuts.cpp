#include "connectivity/small_cuts.hpp"

#include <array>
#include <limits>

#include "connectivity/adjacency_order.hpp"
#include "connectivity/batched_queue.hpp"
#include "connectivity/candidate.hpp"
#include "connectivity/edge_classes.hpp"
#include "runtime/large_vector.hpp"

namespace wellknit::connectivity {
namespace {

using Edge = EdgeClasses::Edge;

// Street maps need 6 to 14 passes. Beyond this limit the method is unsuitable for the piece.
constexpr Offset kMaxPassCount = 40;

class SmallCutPeeler {
 public:
  SmallCutPeeler(Graph graph, Leaf parent, const Monitor& monitor)
      : graph_(graph),
        monitor_(monitor),
        classes_(graph),
        marks_(parent.size),
        rest_(parent),
        random_(parent.size) {}

  PeelResult peel_cuts(std::span<const Node> limits, SplitTree& splits) && {
    PeelResult result{
        {reserve_large_vector<Leaf>(rest_.size), make_large_vector<Node>(rest_.size)}};
    auto& [leaves, leaf_of] = result.division;
    leaves.emplace_back();
    while (true) {
      const Node value = find_side(limits[rest_.size]);
      if (value == kBalanced || value == kNoSmallCut)
        result.next_balance = value == kBalanced ? rest_.size / 2 : limits[rest_.size] > 2;
      if (value <= 0) break;
      for (const Node v : side_) leaf_of[v] = std::ssize(leaves), marks_[v] = kRemoved;
      leaves.push_back(splits.split_off(rest_, value, std::ssize(side_)));
      if (value == 2) close_ring();
    }
    leaves.front() = rest_;
    return result;
  }

 private:
  static constexpr Node kNoSmallCut = 0, kBalanced = -1;
  enum Marks : std::uint8_t {
    kRemoved = 1,
    kSeen = 2,  // by the first search; the next bit is the second's
    kRingEnd = 8,
    kCovered = 16,  // in the side of a queued bridge; the next bit is for a queued 2-cut
  };

  // One of two interleaved breadth-first searches, so that the cost is that of the smaller.
  struct Search {
    std::vector<Node> nodes;
    std::size_t next, part;  // `part` is the index of the current part's first node
    Node entry;              // the node that led into that part
    std::pair<Node, Node> exit_edge;
  };

  // Returns the value of a most balanced minimum cut and sets side_, or kBalanced or kNoSmallCut.
  Node find_side(Node limit) {
    for (Node value = 1; value <= std::min(limit, 2); ++value) {
      auto& queue = queues_[value - 1];
      if (!enqueue_new_cuts(value)) return kBalanced;
      while (true) {
        queue.close_batch();
        // A queued side supersedes the cuts within it only while all sides are light.
        for (const auto& any_queue : queues_)
          if (!any_queue.empty() && !is_light(any_queue.top().size)) return kBalanced;
        if (queue.empty()) break;
        const Candidate top = queue.top();
        queue.pop();
        const auto endpoints = classes_.get_endpoints(top.origin);
        if ((marks_[endpoints.first] | marks_[endpoints.second]) & kRemoved) continue;
        if (!explore_ring(top.origin, endpoints)) return kBalanced;
        if (std::ssize(side_) >= top.size) return value;
        enqueue_side(value);
      }
    }
    return kNoSmallCut;
  }

  // Skips cuts within a queued side, since a chain of nested cuts would take quadratic time.
  bool enqueue_new_cuts(Node value) {
    auto& new_edges = value == 1 ? classes_.bridges : classes_.grown_classes;
    std::ranges::sort(new_edges);
    new_edges.erase(std::unique(new_edges.begin(), new_edges.end()), new_edges.end());
    if (rest_.size < graph_.node_count()) random_.shuffle(new_edges);
    for (const Edge edge : new_edges) {
      const auto endpoints = classes_.get_endpoints(edge);
      if ((marks_[endpoints.first] | marks_[endpoints.second]) & kRemoved) continue;
      int common_marks = kCovered << (value - 1);
      for_each_ring_endpoint(edge, endpoints, [&](Node v) { common_marks &= marks_[v]; });
      if (common_marks) continue;
      if (!explore_ring(edge, endpoints)) return false;
      for (const Node v : side_) marks_[v] |= kCovered << (value - 1);
      enqueue_side(value);
    }
    new_edges.clear();
    return true;
  }

  void enqueue_side(Node value) {
    queues_[value - 1].add(make_candidate(value, std::ssize(side_), edge_, [&] {
      return std::min(count_remaining_neighbours(outside_[0]),
                      count_remaining_neighbours(outside_[1]));
    }));
  }

  Node count_remaining_neighbours(Node v) {
    work_ += graph_.degree(v);
    return std::ranges::count_if(graph_.neighbours(v),
                                 [&](Node w) { return !(marks_[w] & kRemoved); });
  }

  bool is_light(Offset size) const { return 2 * size < rest_.size; }

  void for_each_ring_endpoint(Edge edge, std::pair<Node, Node> endpoints, auto visit) {
    for (Edge current = edge;; endpoints = classes_.get_endpoints(current)) {
      visit(endpoints.first), visit(endpoints.second), ++work_;
      if ((current = classes_.next(current)) == edge) return;
    }
  }

  void push_node(int search_index, Node v) {
    searches_[search_index].nodes.push_back(v);
    marks_[v] |= kSeen << search_index;
  }

  void clear_searches() {
    for (Search& search : searches_) {
      for (const Node v : search.nodes) marks_[v] &= ~(kSeen | kSeen << 1);
      search.nodes.clear();
      search.next = search.part = 0;
    }
  }

  // Traverses the ring of the edge's class in both directions until one part is left; the others
  // form side_. Returns false if that is heavy, the class is not a cut, or the budget is exhausted.
  bool explore_ring(Edge edge, std::pair<Node, Node> endpoints) {
    monitor_.check_cancelled();
    ring_endpoints_.clear();
    for_each_ring_endpoint(edge_ = edge, endpoints,
                           [&](Node v) { ring_endpoints_.push_back(v), marks_[v] |= kRingEnd; });
    const std::size_t edge_count = ring_endpoints_.size() / 2;
    const std::array start_nodes{endpoints.first, endpoints.second};
    for (const int search_index : {0, 1})
      push_node(search_index, start_nodes[search_index]),
          searches_[search_index].entry = start_nodes[!search_index];
    int search_index = 0;
    for (std::size_t parts_left = std::max<std::size_t>(edge_count, 2); parts_left > 1;
         search_index = !search_index) {
      Search& search = searches_[search_index];
      const Node v = search.nodes[search.next++];
      work_ += graph_.degree(v);
      for (const Node w : graph_.neighbours(v)) {
        if (marks_[v] & marks_[w] & kRingEnd &&
            classes_.label(classes_.find_edge(v, w)) == classes_.label(edge)) {
          if (w != search.entry || v != search.nodes[search.part]) search.exit_edge = {v, w};
        } else if (marks_[w] & kSeen << !search_index) {
          return false;
        } else if (!(marks_[w] & (kRemoved | kSeen << search_index))) {
          push_node(search_index, w);
        }
      }
      if (search.next < search.nodes.size()) continue;
      search.part = search.next;
      search.entry = search.exit_edge.first;
      if (edge_count > 1) push_node(search_index, search.exit_edge.second);
      --parts_left;
    }
    side_.clear();
    for (const int search_index : {0, 1}) {
      const Search& search = searches_[search_index];
      side_.insert(side_.end(), search.nodes.begin(), search.nodes.begin() + search.part);
      outside_[search_index] = search.part < search.nodes.size() ? search.nodes[search.part]
                                                                 : start_nodes[!search_index];
    }
    for (const Node v : ring_endpoints_) marks_[v] &= ~kRingEnd;
    clear_searches();
    return is_light(std::ssize(side_)) && work_ <= kMaxPassCount * std::ssize(graph_.targets);
  }

  // Updates the labels along a short path between the two nodes adjacent to the removed side.
  void close_ring() {
    path_.clear();
    if (outside_[0] != outside_[1]) find_path();
    classes_.close_ring(edge_, path_);
  }

  void find_path() {
    for (const int search_index : {0, 1})
      push_node(search_index, outside_[search_index]), parents_[search_index].assign(1, 0);
    // The remainder is connected, so the searches meet before either ends.
    for (int search_index = 0;; search_index = !search_index) {
      Search& search = searches_[search_index];
      const Node current = search.next++, v = search.nodes[current];
      work_ += graph_.degree(v);
      for (const Node w : graph_.neighbours(v)) {
        if (marks_[w] & (kRemoved | kSeen << search_index)) continue;
        if (marks_[w] & kSeen << !search_index) {
          const auto& others = searches_[!search_index].nodes;
          path_.push_back(classes_.find_edge(v, w));
          append_path(search_index, current);
          append_path(!search_index,
                      std::find(others.rbegin(), others.rend(), w).base() - 1 - others.begin());
          return clear_searches();
        }
        push_node(search_index, w);
        parents_[search_index].push_back(current);
      }
    }
  }

  void append_path(int search_index, Node current) {
    const auto& nodes = searches_[search_index].nodes;
    for (; current > 0; current = parents_[search_index][current])
      path_.push_back(classes_.find_edge(nodes[current], nodes[parents_[search_index][current]]));
  }

  Graph graph_;
  const Monitor& monitor_;
  EdgeClasses classes_;
  std::vector<std::uint8_t> marks_;
  Leaf rest_;
  Random random_;
  std::array<BatchedQueue<Candidate>, 2> queues_;  // bridges, and pairs
  std::array<Search, 2> searches_{};
  std::array<std::vector<Node>, 2> parents_;  // positions in the searches' lists
  Edge edge_ = 0;                             // the last explored, with its side
  std::vector<Node> side_, ring_endpoints_;
  std::array<Node, 2> outside_{};  // the nodes adjacent to that side
  std::vector<Edge> path_;
  Offset work_ = 0;
};

}  // namespace

bool is_sparse_with_large_diameter(Graph ordered) {
  // With two edges per node, much of the work is usually larger cuts. With a small diameter, the
  // path that closes a ring would require a search of much of the graph.
  const Offset node_count = ordered.node_count(), depth = compute_depth(ordered);
  return ordered.edge_count() <
             std::min<Offset>(2 * node_count, std::numeric_limits<Edge>::max()) &&
         depth * depth > 8 * node_count / depth;
}

PeelResult peel_small_cuts(Graph ordered, Leaf parent, std::span<const Node> limits,
                           SplitTree& splits, const Monitor& monitor) {
  return SmallCutPeeler(ordered, parent, monitor).peel_cuts(limits, splits);
}

}  // namespace wellknit::connectivity
