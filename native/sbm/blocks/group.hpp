#pragma once

#include "graph/partition.hpp"
#include "sbm/blocks/data.hpp"

namespace wellknit::sbm {

// The summary of a set of nodes: one node, a supernode or a block.
struct Group {
  std::int32_t size = 0;
  std::int32_t degree = 0;              // the sum over its nodes
  std::int32_t internal = 0;            // the number of edges with both endpoints in the group
  std::int32_t edges_to_own_block = 0;  // edges to the rest of its block
  std::span<const KeyCount> links;      // edges to each other block, in either direction
  std::span<const KeyCount> classes;    // nodes in each degree class
  std::int32_t in_degree = 0;           // the incoming part of `degree`, if directed
  std::int32_t type = 0;
  const Arcs* arcs = nullptr;  // directions and covariates of the links, if any
  KeyCount max_entry{};        // the link with the most edges, if accumulated

  // The edge counts to other blocks, keyed by block and, if directed, by direction.
  std::span<const KeyCount> keyed_edges() const { return arcs ? arcs->counts : links; }
};

// `group` is a Group or a BlockTotals.
std::int32_t get_directed_degree(const auto& group, int direction) {
  return direction == EdgeDirections::kIn ? group.in_degree : group.degree - group.in_degree;
}

// Sums a group's edges by neighbouring block. Collected spans are valid until the next addition.
class LinkAccumulator {
 public:
  LinkAccumulator(const ModelData& data, Block block_count)
      : links(block_count),
        directions_(data.directions),
        has_arcs_(data.has_arcs()),
        arcs_(has_arcs_ ? directions_.make_key(block_count, 0) : 0),
        moments_(data.has_covariates() ? directions_.make_key(block_count, 0) : 0),
        collected_moments_(moments_.size()) {}

  // Adds the edges of node v. For a simple graph, callers add to `links` directly.
  void add(const ModelData& data, Node v, const Block* block_of) {
    const auto edges = data.edges(v);
    const auto make_arc_key = [&, directions = directions_](const KeyCount& edge) {
      return directions.make_key(block_of[directions.get_block(edge.key)],
                                 directions.get_direction(edge.key));
    };
    SparseAccumulator& accumulator = has_arcs_ ? arcs_ : links;
    if (moments_.empty()) {
      for (const KeyCount& edge : edges) accumulator.add(make_arc_key(edge), edge.count);
      return;
    }
    const double* weight = data.covariates(v).data();
    for (const KeyCount& edge : edges) {
      const auto key = make_arc_key(edge);
      accumulator.add(key);
      moments_[key] += {*weight, *weight * *weight};
      ++weight;
    }
  }

  // Adds a block's edges, where block b has become part of block_of(b).
  void add(const Group& block, auto block_of) {
    if (!has_arcs_) {
      for (const auto [other, edge_count] : block.links) links.add(block_of(other), edge_count);
      return;
    }
    const Arcs& arcs = *block.arcs;
    internal_ += arcs.internal;
    for (std::size_t i = 0; i < arcs.counts.size(); ++i) {
      const auto [old_key, count] = arcs.counts[i];
      const auto key = directions_.make_key(block_of(directions_.get_block(old_key)),
                                            directions_.get_direction(old_key));
      arcs_.add(key, count);
      if (!moments_.empty()) moments_[key] += arcs.moments[i];
    }
  }

  // Writes the sums to `group`, which is a subset of `own_block`.
  [[gnu::always_inline]] void collect_item(Group& group, Block own_block) {
    if (has_arcs_) collect_arcs(group);
    group.edges_to_own_block = links.take(own_block);
    group.links = links.collect(), group.max_entry = links.max_entry;
  }

  // Writes the sums to `group`, which equals `own_block`. Its internal edges were added twice.
  void collect_block(Group& group, Block own_block) {
    std::int32_t endpoint_count = 0;
    if (has_arcs_) {
      for (int direction = 0; direction < directions_.count(); ++direction) {
        endpoint_count += arcs_.take(directions_.make_key(own_block, direction));
        if (!moments_.empty())
          internal_ +=
              std::exchange(moments_[directions_.make_key(own_block, direction)], {}) * 0.5;
      }
      collect_arcs(group);
    }
    group.internal += (endpoint_count + links.take(own_block)) / 2;
    group.links = links.collect(), group.max_entry = links.max_entry;
  }

  SparseAccumulator links;

 private:
  void collect_arcs(Group& group) {
    const auto counts = arcs_.collect();
    for (const auto [key, count] : counts) links.add(directions_.get_block(key), count);
    const std::size_t moment_count = moments_.empty() ? 0 : counts.size();
    for (std::size_t i = 0; i < moment_count; ++i)
      collected_moments_[i] = std::exchange(moments_[counts[i].key], {});
    result_ = {counts, {collected_moments_.data(), moment_count}, std::exchange(internal_, {})};
    group.arcs = &result_;
  }

  EdgeDirections directions_;
  bool has_arcs_;
  SparseAccumulator arcs_;
  std::vector<Moments> moments_, collected_moments_;
  Moments internal_;
  Arcs result_;
};

}  // namespace wellknit::sbm
