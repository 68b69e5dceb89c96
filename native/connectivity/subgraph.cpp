#include "connectivity/subgraph.hpp"

#include <algorithm>

#include "graph/components.hpp"
#include "graph/rows.hpp"
#include "runtime/large_vector.hpp"

namespace wellknit::connectivity {

void map_nodes(std::span<Node> nodes, std::span<const Node> new_ids) {
  for (Node& v : nodes) v = new_ids[v];
}

NodeGroups::NodeGroups(std::vector<Node> group_of)
    : groups_(group_of, group_of.empty() ? 0 : std::ranges::max(group_of) + 1),
      slot_(std::move(group_of)) {
  for (Node slot = 0; slot < std::ssize(slot_); ++slot) slot_[groups_.members[slot]] = slot;
}

Subgraph NodeGroups::induce_subgraph(Graph graph, Node group, int thread_count) const {
  const auto nodes = members(group);
  const std::uint32_t start = groups_.starts[group], count = nodes.size();
  const auto get_local_index = [start, count, slot = slot_.data()](Node v) -> Node {
    return (slot[v] - start) | -static_cast<std::uint32_t>(slot[v] - start >= count);
  };
  return {map_rows(graph, nodes, thread_count, get_local_index), {nodes.begin(), nodes.end()}};
}

NodeGroups group_by_component(Graph graph) {
  return NodeGroups(find_components(graph).component_of);
}

NodeGroups group_by_side(Node node_count, std::span<const Node> side) {
  std::vector<Node> group_of(node_count);
  for (const Node v : side) group_of[v] = 1;
  return NodeGroups(std::move(group_of));
}

Node find_minimum_degree(Graph graph) {
  Node min_degree = graph.node_count();
  for (Node v = 0; v < graph.node_count(); ++v) min_degree = std::min(min_degree, graph.degree(v));
  return min_degree;
}

}  // namespace wellknit::connectivity
