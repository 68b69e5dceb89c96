// Nodes are visited in order. Each computes its similarity to the earlier nodes at distance two,
// and then adds its edge to the forest of each of its neighbours.
//
// For most pairs of edges at a hub, the other endpoints share only the hub. Such a pair is never
// more similar than each of its edges is to the hub's edge with the lowest-degree endpoint, so one
// star represents them all, and a node need not scan the row of its largest neighbour.
#include "links/similarity.hpp"

#include <algorithm>

#include "runtime/large_vector.hpp"
#include "runtime/parallel.hpp"

namespace wellknit::links {
namespace {

constexpr std::size_t kStepsPerSearch = 16;  // a binary search costs about this many scan steps
constexpr int kMaxShardCount = 8;            // shards repeat some counting, so more gain nothing

double compute_jaccard(Node shared_count, Node first_degree, Node second_degree) {
  return shared_count / (2.0 + first_degree + second_degree - shared_count);
}

// Builds the forests of one shard of the keystones.
class SimilarityScan {
 public:
  SimilarityScan(const Graph& graph, std::span<ForestEdge> forest_edges, int shard, int shard_count)
      : graph_(graph),
        forest_edges_(forest_edges),
        owned_(graph.node_count()),
        searched_(graph.node_count()),
        visited_(graph.node_count()),
        shared_counts_(graph.node_count()),
        candidates_(graph.node_count()),
        similarity_(graph.node_count()),
        row_similarities_(graph.node_count()) {
    for (Offset v = shard; v < graph.node_count(); v += shard_count) owned_[v] = true;
  }

  void visit_node(Node node) {
    prefetch(node);
    const auto row = graph_.neighbours(node);
    if (std::ranges::any_of(row, [&](Node keystone) { return owned_[keystone]; })) add_edges(node);
    for (const Node keystone : row) ++visited_[keystone];
  }

  void add_star(Node keystone) {
    if (!owned_[keystone] || !searched_[keystone]) return;
    const auto row = graph_.neighbours(keystone);
    const auto degree = [&](Node v) { return graph_.degree(v); };
    const auto centre = static_cast<Node>(std::ranges::min_element(row, {}, degree) - row.begin());
    for (Node position = 0; position < degree(keystone); ++position)
      get_forest(keystone).add_pair(position, centre,
                                    compute_jaccard(1, degree(row[position]), degree(row[centre])));
  }

 private:
  using Nodes = std::span<const Node>;

  // Prefetches the dependent reads of the next visits. GCC drops the call unless it is inlined.
  [[gnu::always_inline]] void prefetch(Node node) const {
    const auto peek_row = [&](Node distance) {
      return graph_.neighbours(node + std::min(distance, graph_.node_count() - 1 - node));
    };
    for (const Node keystone : peek_row(2)) {
      __builtin_prefetch(&graph_.offsets[keystone]);
      __builtin_prefetch(&visited_[keystone]);
    }
    for (const Node keystone : peek_row(1)) {
      const Offset first = graph_.offsets[keystone], last = first + visited_[keystone];
      __builtin_prefetch(&graph_.targets[first]);
      for (const Offset slot : {first, (first + last) / 2, last})
        __builtin_prefetch(&forest_edges_[slot]);
    }
  }

  BottleneckForest get_forest(Node keystone) const {
    return BottleneckForest(
        forest_edges_.subspan(graph_.offsets[keystone], graph_.degree(keystone)));
  }
  Nodes earlier_neighbours(Node v) const { return graph_.neighbours(v).first(visited_[v]); }
  Nodes candidates() const { return Nodes(candidates_).first(candidate_count_); }

  void add_edges(Node node) {
    const auto row = graph_.neighbours(node);
    const Node hub = std::ranges::max(row, {}, [&](Node v) { return visited_[v]; });
    count_shared(earlier_neighbours(node), 2);  // neighbours share each other
    for (const Node keystone : row)
      if (keystone != hub) count_shared(earlier_neighbours(keystone), 1);
    const bool searched = earlier_neighbours(hub).size() > (candidate_count_ + 1) * kStepsPerSearch;
    if (searched)
      search_hub_row(hub, node);
    else
      count_shared(earlier_neighbours(hub), 1);

    const Node degree = graph_.degree(node);
    for (const Node endpoint : candidates())
      similarity_[endpoint] = compute_jaccard(std::exchange(shared_counts_[endpoint], 0), degree,
                                              graph_.degree(endpoint));
    candidate_count_ = 0;
    for (const Node keystone : row)
      if (owned_[keystone] && !(searched && keystone == hub)) append_edge(keystone);
  }

  void count_shared(Nodes endpoints, Node increment) {
    std::size_t candidate_count = candidate_count_;
    for (const Node endpoint : endpoints) {
      candidates_[candidate_count] = endpoint;
      candidate_count += shared_counts_[endpoint] == 0;
      shared_counts_[endpoint] += increment;
    }
    candidate_count_ = candidate_count;
  }

  // Counts `hub` for the current candidates and adds their pairs. add_star() covers the others.
  void search_hub_row(Node hub, Node node) {
    searched_[hub] = true;
    const auto endpoints = earlier_neighbours(hub);
    for (const Node endpoint : candidates()) {
      const auto position = std::ranges::lower_bound(endpoints, endpoint);
      if (position == endpoints.end() || *position != endpoint) continue;
      const double similarity =
          compute_jaccard(++shared_counts_[endpoint], graph_.degree(node), graph_.degree(endpoint));
      if (owned_[hub])
        get_forest(hub).add_pair(static_cast<Node>(position - endpoints.begin()), visited_[hub],
                                 similarity);
    }
  }

  void append_edge(Node keystone) {
    const auto endpoints = earlier_neighbours(keystone);
    std::ranges::transform(endpoints, row_similarities_.begin(),
                           [&](Node endpoint) { return similarity_[endpoint]; });
    get_forest(keystone).append_point(std::span(row_similarities_).first(endpoints.size()));
  }

  Graph graph_;
  std::span<ForestEdge> forest_edges_;
  std::vector<bool> owned_;
  std::vector<bool> searched_;       // the keystones at which some pairs were skipped
  std::vector<Node> visited_;        // how many of each node's neighbours have been visited
  std::vector<Node> shared_counts_;  // how many nodes each earlier node shares with the current one
  std::vector<Node> candidates_;     // the first candidate_count_ are those that share any
  std::size_t candidate_count_ = 0;
  std::vector<double> similarity_;  // to the current node, for the candidates
  std::vector<double> row_similarities_;
};

}  // namespace

std::vector<ForestEdge> build_keystone_forests(const Graph& graph, int thread_count,
                                               Monitor& monitor) {
  auto forest_edges = make_large_vector<ForestEdge>(graph.targets.size());
  const int shard_count = std::min(thread_count, kMaxShardCount);
  monitor.add_total_steps(graph.node_count());
  parallel_for(shard_count, shard_count, [&](std::size_t shard, int) {
    SimilarityScan scan(graph, forest_edges, static_cast<int>(shard), shard_count);
    for (Node node = 0; node < graph.node_count(); ++node) {
      scan.visit_node(node);
      shard == 0 ? monitor.advance(1) : monitor.check_cancelled();
    }
    for (Node keystone = 0; keystone < graph.node_count(); ++keystone) {
      scan.add_star(keystone);
      monitor.check_cancelled();
    }
  });
  return forest_edges;
}

}  // namespace wellknit::links
