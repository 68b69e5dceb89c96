// The items that a search moves between blocks: nodes, supernodes or child blocks.
#pragma once

#include "sbm/blocks/block_graph.hpp"

namespace wellknit::sbm {

struct Nodes {
  Graph graph;
  const ModelData& data;

  Node count() const { return graph.node_count(); }
  Offset link_count() const { return graph.targets.size(); }
  Node in_degree(Node v) const {
    return data.directions.directed ? data.degree(v, EdgeDirections::kIn) : 0;
  }
  Node degree(Node v) const {
    return data.is_simple() ? graph.degree(v) : data.degree(v, EdgeDirections::kOut) + in_degree(v);
  }

  std::int32_t degree_class(Node v) const {
    return data.classes.of_direction[data.directions.make_key(v, 0)].key;
  }

  // Returns the item's summary without its links, which depend on the partition.
  [[gnu::always_inline]] Group describe_item(Node v) const {
    const std::span<const KeyCount> classes(
        &data.classes.of_direction[data.directions.make_key(v, 0)], data.directions.count());
    return {1, degree(v), 0, 0, {}, classes, in_degree(v), data.types.empty() ? 0 : data.types[v]};
  }
  [[gnu::always_inline]] void accumulate_links(Node v, const Block* block_of,
                                               LinkAccumulator& accumulator) const {
    data.is_simple() ? accumulator.links.add_each(graph.neighbours(v), block_of)
                     : accumulator.add(data, v, block_of);
  }
  // Prefetches the three dependent reads of accumulate_links(), each for a different item; the last
  // only if `block_of` is not null. GCC drops the call unless it is inlined.
  [[gnu::always_inline]] void prefetch(Node offset_item, Node row_item, Node neighbour_item,
                                       const Block* block_of) const {
    __builtin_prefetch(&graph.offsets[offset_item]);
    __builtin_prefetch(graph.neighbours(row_item).data());
    if (block_of && count() > tuning::kCachedItems)
      for (Node u : graph.neighbours(neighbour_item)) __builtin_prefetch(block_of + u);
  }
  [[gnu::always_inline]] void for_each_neighbour(Node v, auto visit) const {
    for (Node u : graph.neighbours(v)) visit(u, 1);
  }
};

// Nodes whose links to other blocks are skipped, which saves most of a summary's time and memory.
struct UnlinkedNodes : Nodes {
  void accumulate_links(Node v, const Block* block_of, LinkAccumulator& accumulator) const {
    const Block own_block = block_of[v];
    std::int32_t endpoint_count = 0;
    if (data.is_simple()) {
      for (Node u : graph.neighbours(v)) endpoint_count += block_of[u] == own_block;
    } else {
      for (const auto [key, count] : data.edges(v))
        endpoint_count += block_of[data.directions.get_block(key)] == own_block ? count : 0;
    }
    if (endpoint_count > 0) accumulator.links.add(own_block, endpoint_count);
  }
};

// The blocks of a finer partition, each aggregated into one item.
struct Supernodes {
  const BlockGraph& supernodes;
  const ModelData& data;

  Block count() const { return supernodes.count(); }
  Offset link_count() const { return supernodes.link_count(); }
  Node degree(Block supernode) const { return supernodes[supernode].degree; }

  std::int32_t degree_class(Block) const { return 0; }  // the most frequent class

  Group describe_item(Block supernode) const { return supernodes[supernode]; }
  void accumulate_links(Block supernode, const Block* block_of,
                        LinkAccumulator& accumulator) const {
    accumulator.add(supernodes[supernode], [&](Block other) { return block_of[other]; });
  }
  [[gnu::always_inline]] void prefetch(Block offset_item, Block row_item, Block neighbour_item,
                                       const Block* block_of) const {
    __builtin_prefetch(&supernodes[offset_item]);
    __builtin_prefetch(supernodes[row_item].links.data());
    __builtin_prefetch(supernodes[row_item].classes.data());
    if (block_of && count() > tuning::kCachedItems)
      for (const KeyCount& link : supernodes[neighbour_item].links)
        __builtin_prefetch(block_of + link.key);
  }
  [[gnu::always_inline]] void for_each_neighbour(Block supernode, auto visit) const {
    for (const auto [other, edge_count] : supernodes[supernode].links) visit(other, edge_count);
  }
};

// The blocks of one hierarchy level as the nodes of the multigraph at the next level.
struct ChildBlocks : Supernodes {
  Group describe_item(Block child) const {
    Group group = supernodes[child];
    group.size = 1, group.classes = {};
    return group;
  }
};

// Returns the item's summary with its links under `block_of`, valid until `links` is next used.
template <class Items>
[[gnu::always_inline]] inline Group summarise_item(const Items& items, Node item,
                                                   std::span<const Block> block_of,
                                                   LinkAccumulator& links) {
  Group group = items.describe_item(item);
  items.accumulate_links(item, block_of.data(), links);
  links.collect_item(group, block_of[item]);
  return group;
}

}  // namespace wellknit::sbm
