#include "generators/reccs.hpp"

#include "connectivity/balanced_cut.hpp"
#include "generators/growing_graph.hpp"

namespace wellknit::generators {
namespace {

using connectivity::NodeGroups;

// A non-adjacent pair always exists: two sides have at least n - 1 pairs, and no target is higher.
void join_sides(GrowingGraph& growing, NodeSampler& first, NodeSampler& second, Node edge_count) {
  for (; edge_count > 0; --edge_count) {
    std::optional<Node> v;
    const auto u = first.pick_node(
        [&](Node endpoint) { return (v = second.pick_partner(endpoint)).has_value(); });
    growing.add_edge(u.value(), v.value());
  }
}

void raise_minimum_degree(GrowingGraph& growing, Node size, Node cut, Random& random) {
  NodeSampler members(make_node_range(size), growing, random);
  for (Node u = 0; u < size; ++u)
    while (growing.degree(u) < cut) growing.add_edge(u, members.pick_partner(u).value());
}

void connect_components(GrowingGraph& growing, Node cut, Random& random) {
  const NodeGroups components = connectivity::group_by_component(growing.build_graph().view());
  NodeSampler joined(components.members(0), growing, random);
  for (Node component = 1; component < components.group_count(); ++component) {
    NodeSampler next(components.members(component), growing, random);
    join_sides(growing, next, joined, cut);
    joined.add(components.members(component));
  }
}

void fill_small_cuts(GrowingGraph& growing, Node size, Node cut, Random& random,
                     const Monitor& monitor) {
  while (const auto small_cut =
             connectivity::find_any_minimum_cut(growing.build_graph().view(), cut - 1, monitor)) {
    const NodeGroups sides = connectivity::group_by_side(size, small_cut->side);
    NodeSampler first(sides.members(0), growing, random), second(sides.members(1), growing, random);
    join_sides(growing, first, second, cut - small_cut->value);
  }
}

}  // namespace

EdgeList raise_cuts(Graph graph, ClusterTargets targets, int thread_count, Random& random,
                    Monitor& monitor) {
  const auto repair_cluster = [&](const connectivity::Subgraph& cluster, Node cut,
                                  Random& cluster_random) {
    const Graph internal = cluster.graph.view();
    std::vector<Node> internal_degrees;  // the target degree minus the external edges
    for (const Node v : cluster.nodes)
      internal_degrees.push_back(targets.degrees[v] - graph.degree(v) +
                                 internal.degree(internal_degrees.size()));
    GrowingGraph growing(internal, std::move(internal_degrees), monitor);
    raise_minimum_degree(growing, cluster.size(), cut, cluster_random);
    connect_components(growing, cut, cluster_random);
    if (cut > 1) fill_small_cuts(growing, cluster.size(), cut, cluster_random, monitor);
    return growing.added_edges();
  };
  return generate_edges_by_cluster(graph, targets, thread_count, random, monitor, repair_cluster);
}

EdgeList restore_degrees(Graph graph, std::span<const Node> degrees, Random& random,
                         Monitor& monitor) {
  GrowingGraph growing(graph, {degrees.begin(), degrees.end()}, monitor);
  std::vector<Node> order = make_node_range(graph.node_count());
  std::erase_if(order, [&](Node v) { return growing.residual_degree(v) == 0; });
  std::ranges::stable_sort(order, std::greater{},
                           [&](Node v) { return growing.residual_degree(v); });
  NodeSampler partners(order, growing, random);
  monitor.add_total_steps(order.size());
  for (const Node u : order) {
    monitor.advance(1);
    if (growing.residual_degree(u) == 0) continue;
    partners.pick_unsaturated([&](Node v) {
      if (growing.can_add_edge(u, v)) growing.add_edge(u, v);
      return growing.residual_degree(u) == 0;
    });
  }
  return growing.added_edges();
}

}  // namespace wellknit::generators
