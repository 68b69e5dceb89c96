#include "connectivity/cut_chain.hpp"

#include <algorithm>

#include "connectivity/local_flow.hpp"

namespace wellknit::connectivity {
namespace {

// Tarjan's algorithm, which finishes a component only after all those that it reaches.
CutChain find_residual_components(Graph graph, const LocalFlow& flow, Node source, Node sink) {
  constexpr Node kUnknown = -1;
  struct Frame {
    Node node, stack_index;  // the node's index in `stack`
    Offset arc;
  };
  CutChain chain{source, sink, std::vector<Node>(graph.node_count(), kUnknown), {0}};
  std::vector<Node> low_link(graph.node_count(), kUnknown), stack;
  std::vector<Frame> path;
  const auto visit_node = [&](Node v) {
    low_link[v] = std::ssize(stack);
    path.push_back({v, low_link[v], graph.offsets[v]});
    stack.push_back(v);
  };
  // No flow leaves the sink, and the graph is connected, so every node can be reached from it.
  for (visit_node(sink); !path.empty();) {
    auto& [v, stack_index, arc] = path.back();
    if (arc < graph.offsets[v + 1]) {
      const Node w = graph.targets[arc];
      if (flow.is_saturated(arc) || (v == source && w == sink) || chain.part_of[w] != kUnknown) {
        ++arc;
      } else if (low_link[w] == kUnknown) {
        visit_node(w);
      } else {
        low_link[v] = std::min(low_link[v], low_link[w]);
        ++arc;
      }
      continue;
    }
    if (low_link[v] == stack_index) {
      for (const Node w : std::span(stack).subspan(stack_index))
        chain.part_of[w] = chain.part_count();
      chain.nodes_before.push_back(chain.nodes_before.back() + std::ssize(stack) - stack_index);
      stack.resize(stack_index);
    }
    path.pop_back();
  }
  return chain;
}

}  // namespace

CutChain build_cut_chain(Graph graph, Node source, Node sink, Node value, const Monitor& monitor) {
  Ranks ranks(graph.node_count());
  ranks.move_forward(sink);
  ranks.move_forward(source);
  LocalFlow flow(graph, ranks, monitor);
  flow.push_flow(source, value);
  return find_residual_components(graph, flow, source, sink);
}

}  // namespace wellknit::connectivity
