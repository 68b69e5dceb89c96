#include "ensemble/component.hpp"

#include <cmath>

namespace wellknit::ensemble {

std::vector<Node> order_nodes(Graph graph) {
  constexpr int kRefinementCount = 6;
  std::vector<std::uint64_t> colours(graph.node_count()), next(graph.node_count());
  for (int round = 0; round < kRefinementCount; ++round, colours.swap(next)) {
    for (Node v = 0; v < graph.node_count(); ++v) {
      std::uint64_t sum = 3 * colours[v] + graph.degree(v);
      for (const Node u : graph.neighbours(v)) sum += colours[u];
      next[v] = Random(sum).next();
    }
  }
  const auto get_key = [&](Node v) { return std::pair(colours[v], v); };
  std::vector<Node> roots = Partition::make_singletons(graph.node_count()).block_of, order;
  std::ranges::sort(roots, {}, get_key);
  std::vector<char> is_visited(graph.node_count());
  for (const Node root : roots) {
    if (std::exchange(is_visited[root], true)) continue;
    order.push_back(root);
    for (std::size_t i = order.size() - 1; i < order.size(); ++i) {
      const std::size_t first_child = order.size();
      for (const Node u : graph.neighbours(order[i]))
        if (!std::exchange(is_visited[u], true)) order.push_back(u);
      std::ranges::sort(std::span(order).subspan(first_child), {}, get_key);
    }
  }
  return order;
}

std::vector<std::pair<Node, Node>> find_component_ranges(Graph graph) {
  std::vector<std::pair<Node, Node>> ranges;
  for (Node v = 0, first = 0, last = 0; v < graph.node_count(); ++v) {
    last = std::max(last, 1 + (graph.degree(v) ? graph.neighbours(v).back() : v));
    if (last > v + 1) continue;
    if (last > first + 1) ranges.emplace_back(first, last);
    first = last;
  }
  std::ranges::stable_sort(ranges, {}, [](auto range) { return range.first - range.second; });
  return ranges;
}

OwnedGraph Component::copy_graph() const {
  const auto offsets = full_graph.offsets.subspan(first, node_count() + 1);
  const auto targets = full_graph.targets.subspan(offsets[0], 2 * edge_count());
  OwnedGraph graph{{offsets.begin(), offsets.end()}, {targets.begin(), targets.end()}};
  for (Offset& offset : graph.offsets) offset -= offsets[0];
  for (Node& target : graph.targets) target -= first;
  return graph;
}

bool Component::has_unequal_weights() const {
  const auto weights = get_weights();
  return !weights.empty() && std::ranges::max(weights) > (1 + 1e-9) * std::ranges::min(weights);
}

Partition Component::slice_partition(std::span<const Node> labels) const {
  std::vector<Node> own(labels.begin() + first, labels.begin() + last);
  const Node min_label = std::ranges::min(own);
  for (Node& label : own) label -= min_label;
  return Partition(std::move(own));
}

AggregateGraph Component::normalize_weights() const {
  const OwnedGraph graph = copy_graph();
  const auto get_weight = [weights = get_weights()](Offset arc) {
    return weights.empty() ? 1 : weights[arc];
  };
  std::vector<double> factors(node_count());
  for (Node v = 0; v < node_count(); ++v) {
    for (Offset arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc)
      factors[v] += get_weight(arc);
    factors[v] = 1 / std::sqrt(std::sqrt(factors[v]));
  }
  double volume = 0;
  for (Node v = 0; v < node_count(); ++v)
    for (Offset arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc)
      volume += get_weight(arc) * factors[v] * factors[graph.targets[arc]];
  return assign_weights(graph.view(), [&](Node v, Node u, Offset arc) {
    // The offset is no simple fraction, so rounding in the unit of the weights tips no integer.
    return 1.2345 + get_weight(arc) * (factors[v] * factors[u]) / volume * kTotalVolume;
  });
}

}  // namespace wellknit::ensemble
