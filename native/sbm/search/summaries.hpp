// Builds a BlockGraph faster than by accumulating every edge, where the objective allows.
#pragma once

#include <optional>

#include "sbm/search/context.hpp"
#include "sbm/search/state.hpp"

namespace wellknit::sbm {

// Summarises enough for the objective's State and description length. Merges also need the links.
template <class Objective>
BlockGraph build_objective_graph(const SearchContext& search, const Partition& partition) {
  if (Objective::kModel == Model::kPlantedPartition)
    return search.build_block_graph(UnlinkedNodes{search.nodes}, partition);
  return search.build_block_graph(search.nodes, partition);
}

void drop_empty_blocks(const SearchContext& search, const auto& state, Partition& partition) {
  std::vector<Block> rank(partition.count);
  Block kept_count = 0;
  for (Block block = 0; block < partition.count; ++block)
    rank[block] = kept_count, kept_count += state.totals[block].size > 0;
  if (kept_count < partition.count) partition.merge_blocks(rank, kept_count, search.thread_count);
}

// Writes the non-zero counts to `entries`, whose size must be the key count plus 1.
inline std::span<const KeyCount> collect_non_zeros(std::vector<KeyCount>& entries, auto get_count) {
  std::size_t size = 0;
  for (std::int32_t key = 0; key + 1 < std::ssize(entries); ++key) {
    const std::int32_t count = get_count(key);
    entries[size] = {key, count}, size += count != 0;
  }
  return {entries.data(), size};
}

// Reads the non-empty blocks from `state`, or returns nullopt if its tables are too large or
// incomplete. The planted partition's blocks have no links.
template <class Objective>
std::optional<BlockGraph> read_blocks(const SearchContext& search, const State<Objective>& state) {
  constexpr bool kLinked = Objective::kModel == Model::kDegreeCorrected;
  if constexpr (Objective::Degrees::kIsDegreeCorrected) {
    const ModelData& data = search.nodes.data;
    const Offset block_count = state.totals.size();
    const Offset entry_count =
        block_count * (kLinked ? block_count : tuning::kUnlinkedCost * data.classes.count());
    if (data.has_arcs() || state.histograms.tracked_class_count() < data.classes.count() ||
        entry_count > tuning::kEntriesPerCount * data.edge_count)
      return {};
    std::vector<Block> kept_blocks;
    for (Block block = 0; block < block_count; ++block)
      if (state.totals[block].size > 0) kept_blocks.push_back(block);
    const int thread_count = limit_thread_count(entry_count, search.thread_count);
    std::vector links(thread_count, std::vector<KeyCount>(kLinked * kept_blocks.size() + 1));
    std::vector classes(thread_count, std::vector<KeyCount>(data.classes.count() + 1));
    return BlockGraph(data, kept_blocks.size(), thread_count, [&](Block index, int worker) {
      const Block block = kept_blocks[index];
      const BlockTotals& totals = state.totals[block];
      const auto count_edges_to = [&](Block other) {
        if constexpr (kLinked)
          return other == index ? 0 : state.edges.row(block)[kept_blocks[other]];
        return 0;
      };
      const auto count_class_nodes = [&](std::int32_t degree_class) {
        return state.histograms.at(degree_class, block);
      };
      Group group{totals.size,
                  totals.degree,
                  totals.internal,
                  0,
                  collect_non_zeros(links[worker], count_edges_to),
                  collect_non_zeros(classes[worker], count_class_nodes)};
      group.type = totals.type;
      return group;
    });
  }
  return {};
}

}  // namespace wellknit::sbm
