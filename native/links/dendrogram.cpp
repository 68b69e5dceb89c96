#include "links/dendrogram.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <ranges>

#include "links/similarity.hpp"

namespace wellknit::links {
namespace {

constexpr std::size_t kMaxBucketCount = 1 << 16;  // their counts stay in the cache
constexpr std::size_t kPrefetchDistance = 8;      // pairs; enough to hide a cache miss

struct Pair {
  double similarity;
  Edge first, second;
};

// Returns the id of each edge, indexed like graph.targets.
std::vector<Edge> number_edges(const Graph& graph) {
  std::vector<Edge> edge_ids(graph.targets.size());
  std::vector<Offset> unnumbered(graph.offsets.begin(), graph.offsets.end());
  Edge next = 0;
  for (Node v = 0; v < graph.node_count(); ++v)
    for (Offset slot = unnumbered[v]; slot < graph.offsets[v + 1]; ++slot)
      edge_ids[slot] = edge_ids[unnumbered[graph.targets[slot]]++] = next++;
  return edge_ids;
}

// Sorts by decreasing similarity. Many pairs tie, so most buckets of a counting sort are sorted.
std::vector<Pair> collect_sorted_pairs(const Graph& graph, const std::vector<Edge>& edge_ids,
                                       const std::vector<ForestEdge>& forest_edges) {
  const std::size_t bucket_count = std::min(forest_edges.size(), kMaxBucketCount);
  const auto get_bucket = [&](ForestEdge edge) {
    return static_cast<Offset>((1 - edge.similarity) * bucket_count);
  };
  std::vector<Offset> starts(bucket_count + 1);
  for (const ForestEdge edge : forest_edges) starts[get_bucket(edge)] += edge.similarity > 0;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<Pair> pairs(starts.back());
  for (Node v = 0; v < graph.node_count(); ++v)
    for (Offset slot = graph.offsets[v]; slot < graph.offsets[v + 1]; ++slot)
      if (const ForestEdge edge = forest_edges[slot]; edge.similarity > 0)
        pairs[--starts[get_bucket(edge)]] = {edge.similarity, edge_ids[slot],
                                             edge_ids[graph.offsets[v] + edge.parent]};
  for (std::size_t i = 0; i < bucket_count; ++i) {
    const std::span run(pairs.begin() + starts[i], pairs.begin() + starts[i + 1]);
    if (!std::ranges::is_sorted(run, std::greater{}, &Pair::similarity))
      std::ranges::sort(run, std::greater{}, &Pair::similarity);
  }
  return pairs;
}

// Union by size without path compression, which preserves the step at which any two edges merged.
struct MergeTree {
  static constexpr Edge kNever = std::numeric_limits<Edge>::max();

  std::vector<Edge> parents;
  std::vector<double> similarities;
  std::vector<Edge> absorbed;  // the roots that were merged into another, in order
  std::vector<Edge> steps;     // each edge's index in `absorbed`
  std::vector<Edge> ranks;  // an order of each tree's edges in which every community is contiguous

  MergeTree(Edge edge_count, const std::vector<Pair>& pairs, const Monitor& monitor)
      : parents(edge_count),
        similarities(edge_count),
        steps(edge_count, kNever),
        ranks(edge_count) {
    std::iota(parents.begin(), parents.end(), 0);
    std::vector<Edge> sizes(edge_count, 1);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      monitor.check_cancelled();
      const Pair &pair = pairs[i],
                 &upcoming = pairs[std::min(i + kPrefetchDistance, pairs.size() - 1)];
      __builtin_prefetch(&parents[upcoming.first]), __builtin_prefetch(&parents[upcoming.second]);
      Edge small = find_root(pair.first), large = find_root(pair.second);
      if (small == large) continue;
      if (sizes[small] > sizes[large]) std::swap(small, large);
      parents[small] = large;
      similarities[small] = pair.similarity;
      steps[small] = static_cast<Edge>(absorbed.size());
      absorbed.push_back(small);
      ranks[small] = sizes[large];
      sizes[large] += sizes[small];
    }
    for (const Edge edge : absorbed | std::views::reverse) ranks[edge] += ranks[parents[edge]];
  }

  Edge find_root(Edge edge) const {
    while (parents[edge] != edge) edge = parents[edge];
    return edge;
  }

  // Returns the root whose merge first connected two different edges of one tree.
  Edge find_joining_root(Edge a, Edge b) const {
    while (true) {
      if (steps[a] > steps[b]) std::swap(a, b);
      if (parents[a] == b) return a;
      a = parents[a];
    }
  }
};

// Counts, for each absorbed root, the nodes that its community shared with the one it joined. A
// node counts once for each two of its edges that are consecutive in rank, at the merge that joins
// them.
std::vector<Node> count_shared_nodes(const Graph& graph, std::vector<Edge> edge_ids,
                                     const MergeTree& tree, const Monitor& monitor) {
  std::vector<Node> shared_counts(tree.parents.size());
  for (Node v = 0; v < graph.node_count(); ++v) {
    monitor.check_cancelled();
    const auto edges = std::span(edge_ids).subspan(graph.offsets[v], graph.degree(v));
    std::ranges::sort(edges, {}, [&](Edge edge) { return tree.ranks[edge]; });
    for (std::size_t i = 1; i < edges.size(); ++i)
      ++shared_counts[tree.find_joining_root(edges[i - 1], edges[i])];
  }
  return shared_counts;
}

// Fixed-point sums are exact, so a density does not depend on the order of tied merges. A value is
// an integer number of units plus a 64-bit fraction.
struct FixedPoint {
  static constexpr double kUnit = 0x1p-26;  // allows sums over 2^31 edges
  std::uint64_t units = 0, fraction = 0;

  static FixedPoint from_double(double value) {
    const auto units = static_cast<std::uint64_t>(value / kUnit);
    return {units, static_cast<std::uint64_t>((value / kUnit - units) * 0x1p64)};
  }
  void operator+=(const FixedPoint& other) {
    fraction += other.fraction;
    units += other.units + (fraction < other.fraction);
  }
  void operator-=(const FixedPoint& other) {
    units -= other.units + (fraction < other.fraction);
    fraction -= other.fraction;
  }
  double value() const { return (units + fraction * 0x1p-64) * kUnit; }
};

struct Community {
  Edge edge_count = 1;
  Node node_count = 2;

  // Returns edge_count times the link density, which is 0 for a tree and 1 for a clique.
  FixedPoint compute_weighted_density() const {
    if (edge_count < node_count) return {};
    const double density =
        2.0 * (edge_count - node_count + 1) / ((node_count - 1.0) * (node_count - 2.0));
    return FixedPoint::from_double(edge_count * density);
  }
};

Dendrogram compute_densities(MergeTree tree, const std::vector<Node>& shared_counts) {
  std::vector<Community> communities(tree.parents.size());
  std::vector<double> thresholds{1.0}, densities{0.0};
  FixedPoint total;
  for (const Edge edge : tree.absorbed) {
    const Community small = communities[edge];
    Community& large = communities[tree.parents[edge]];
    total -= small.compute_weighted_density();
    total -= large.compute_weighted_density();
    large = {small.edge_count + large.edge_count,
             small.node_count - shared_counts[edge] + large.node_count};
    total += large.compute_weighted_density();
    if (tree.similarities[edge] < thresholds.back()) {
      thresholds.push_back(tree.similarities[edge]);
      densities.emplace_back();
    }
    densities.back() = total.value() / communities.size();
  }
  return {std::move(tree.parents), std::move(tree.similarities), thresholds, densities};
}

}  // namespace

Dendrogram build_link_dendrogram(const Graph& graph, int thread_count, Monitor& monitor) {
  auto edge_ids = number_edges(graph);
  MergeTree tree(
      static_cast<Edge>(graph.edge_count()),
      collect_sorted_pairs(graph, edge_ids, build_keystone_forests(graph, thread_count, monitor)),
      monitor);
  const auto shared_counts = count_shared_nodes(graph, std::move(edge_ids), tree, monitor);
  return compute_densities(std::move(tree), shared_counts);
}

}  // namespace wellknit::links
