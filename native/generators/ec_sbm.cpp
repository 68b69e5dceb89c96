#include "generators/ec_sbm.hpp"

#include <bit>

namespace wellknit::generators {
namespace {

// Draws items in proportion to mutable weights, using a binary tree of partial sums.
class WeightedSampler {
 public:
  explicit WeightedSampler(std::size_t size)
      : first_leaf_(std::bit_ceil(size)), sums_(2 * first_leaf_) {}

  bool empty() const { return sums_[1] == 0; }

  void set_weight(Node item, Node weight) {
    const Offset delta = weight - sums_[first_leaf_ + item];
    for (std::size_t i = first_leaf_ + item; i > 0; i /= 2) sums_[i] += delta;
  }

  Node draw_item(Random& random) const {
    Offset position = random.next() % sums_[1];
    std::size_t i = 1;
    while (i < first_leaf_) {
      i *= 2;
      if (position >= sums_[i]) position -= sums_[i++];
    }
    return i - first_leaf_;
  }

 private:
  std::size_t first_leaf_;
  std::vector<Offset> sums_;
};

// Nodes must be numbered by decreasing degree.
EdgeList build_core(std::vector<Node> residual_degrees, Node cut, Random& random,
                    const Monitor& monitor) {
  EdgeList edges;
  WeightedSampler earlier(residual_degrees.size());
  std::vector<Node> partners, chosen_by(residual_degrees.size(), -1);
  for (Node u = 0; u < std::ssize(residual_degrees); ++u) {
    monitor.check_cancelled();
    partners.clear();
    while (std::ssize(partners) < std::min(u, cut)) {
      const Node v = earlier.empty() ? random.next_below(u) : earlier.draw_item(random);
      if (std::exchange(chosen_by[v], u) == u) continue;
      partners.push_back(v);
      earlier.set_weight(v, 0);
    }
    for (const Node v : partners) {
      edges.add(u, v);
      earlier.set_weight(v, std::max(--residual_degrees[v], 0));
    }
    earlier.set_weight(u, residual_degrees[u] -= std::ssize(partners));
  }
  return edges;
}

}  // namespace

EdgeList build_connected_cores(Graph graph, ClusterTargets targets, int thread_count,
                               Random& random, Monitor& monitor) {
  const auto build_cluster_core = [&](const connectivity::Subgraph& cluster, Node cut,
                                      Random& cluster_random) {
    const auto get_degree = [&](Node v) { return targets.degrees[cluster.nodes[v]]; };
    std::vector<Node> order = make_node_range(cluster.size()), degrees(cluster.size());
    std::ranges::stable_sort(order, std::greater{}, get_degree);
    std::ranges::transform(order, degrees.begin(), get_degree);
    EdgeList edges = build_core(std::move(degrees), cut, cluster_random, monitor);
    connectivity::map_nodes(edges.sources, order);
    connectivity::map_nodes(edges.targets, order);
    return edges;
  };
  return generate_edges_by_cluster(graph, targets, thread_count, random, monitor,
                                   build_cluster_core);
}

}  // namespace wellknit::generators
