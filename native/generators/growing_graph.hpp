// A graph under edge insertion, with each node's residual degree: its target minus its degree.
#pragma once

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "graph/edge_list.hpp"
#include "runtime/monitor.hpp"
#include "runtime/random.hpp"

namespace wellknit::generators {

class GrowingGraph {
 public:
  GrowingGraph(Graph base, std::vector<Node> target_degrees, const Monitor& monitor)
      : base_(base),
        monitor_(monitor),
        target_degrees_(std::move(target_degrees)),
        added_degrees_(base.node_count()) {}

  Node degree(Node v) const { return base_.degree(v) + added_degrees_[v]; }
  Node residual_degree(Node v) const { return std::max(target_degrees_[v] - degree(v), 0); }
  const EdgeList& added_edges() const { return added_; }

  bool can_add_edge(Node u, Node v) const {
    return u != v && !std::ranges::binary_search(base_.neighbours(u), v) &&
           !added_keys_.contains(make_edge_key(u, v));
  }

  void add_edge(Node u, Node v) {
    monitor_.check_cancelled();
    added_.add(u, v);
    added_keys_.insert(make_edge_key(u, v));
    ++added_degrees_[u], ++added_degrees_[v];
  }

  OwnedGraph build_graph() const {
    EdgeList edges = added_;
    for (Node u = 0; u < base_.node_count(); ++u)
      for (const Node v : base_.neighbours(u))
        if (u < v) edges.add(u, v);
    return build_simple_graph(base_.node_count(), edges.sources, edges.targets);
  }

 private:
  static Offset make_edge_key(Node u, Node v) {
    return Offset{std::min(u, v)} << 32 | std::max(u, v);
  }

  Graph base_;
  const Monitor& monitor_;
  std::vector<Node> target_degrees_, added_degrees_;
  EdgeList added_;
  std::unordered_set<Offset> added_keys_;
};

// Samples nodes by a partial Fisher-Yates shuffle, in time proportional to the nodes tried.
class NodeSampler {
 public:
  NodeSampler(std::span<const Node> nodes, const GrowingGraph& growing, Random& random)
      : growing_(growing), random_(random) {
    add(nodes);
  }

  void add(std::span<const Node> nodes) {
    all_.insert(all_.end(), nodes.begin(), nodes.end());
    unsaturated_.insert(unsaturated_.end(), nodes.begin(), nodes.end());
  }

  // Returns the first node with a positive residual degree, in random order, that `accept` accepts.
  template <class Accept>
  std::optional<Node> pick_unsaturated(Accept accept) {
    for (std::size_t i = 0; i < unsaturated_.size();) {
      const Node v = draw_next(unsaturated_, i);
      if (growing_.residual_degree(v) == 0) {
        unsaturated_[i] = unsaturated_.back();
        unsaturated_.pop_back();
      } else if (accept(v)) {
        return v;
      } else {
        ++i;
      }
    }
    return std::nullopt;
  }

  // As pick_unsaturated(), but falls back to all nodes.
  template <class Accept>
  std::optional<Node> pick_node(Accept accept) {
    if (const auto v = pick_unsaturated(accept)) return v;
    for (std::size_t i = 0; i < all_.size(); ++i)
      if (accept(draw_next(all_, i))) return all_[i];
    return std::nullopt;
  }

  std::optional<Node> pick_partner(Node u) {
    return pick_node([&](Node v) { return growing_.can_add_edge(u, v); });
  }

 private:
  Node draw_next(std::vector<Node>& nodes, std::size_t i) {
    std::swap(nodes[i], nodes[i + random_.next_below(nodes.size() - i)]);
    return nodes[i];
  }

  const GrowingGraph& growing_;
  Random& random_;
  std::vector<Node> all_, unsaturated_;
};

}  // namespace wellknit::generators
