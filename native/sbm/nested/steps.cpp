#include "sbm/nested/steps.hpp"

#include "sbm/nested/directed_terms.hpp"
#include "sbm/search/refine.hpp"

namespace wellknit::sbm {
namespace {

// Calls step(items, state, upper_costs) for `level`, unless it is the single top block.
void call_with_state(SearchContext& search, const Hierarchy& hierarchy, std::size_t level,
                     auto step) {
  if (level + 1 >= hierarchy.depth()) return;
  const UpperLevelCosts upper_costs(hierarchy, level);
  const BlockGraph& blocks = hierarchy[level].blocks;
  const auto run_step = [&]<class Objective>(const auto& items, Objective, auto... options) {
    State<Objective> state(blocks, search.count_tracked_classes(blocks.count()), upper_costs,
                           options...);
    step(items, state, upper_costs);
  };
  const ModelData& data = blocks.data();
  const bool dense =
      blocks.count() <= search.get_max_dense_block_count() / 2;  // beyond, sparse rows are faster
  if (level > 0 && data.directions.directed) {
    run_step(hierarchy.children(level), UpperLevel<DirectedMultigraphEdges>{});
  } else if (level > 0) {
    run_step(hierarchy.children(level), UpperLevel<MultigraphEdges>{});
  } else if (data.has_arcs()) {
    dense ? run_step(search.nodes, LowestLevel<DenseArcMatrix>{}, tuning::kNestedTotalsWeight)
          : run_step(search.nodes, LowestLevel<ArcMatrix<SparseTable>>{},
                     tuning::kNestedTotalsWeight);
  } else {
    dense ? run_step(search.nodes, LowestLevel<BlockMatrix>{})
          : run_step(search.nodes, LowestLevel<EdgeCounts<SparseTable>>{});
  }
}

template <class Items>
Partition bisect_blocks(SearchContext& search, const Items& items, const Partition& partition,
                        std::size_t kind) {
  constexpr Split<Items> kSplits[kSplitKinds] = {split_by_degree, split_by_links,
                                                 split_by_distance};
  const Partition halves = kSplits[kind](search, items, partition);
  if (partition.count > 1) return halves;
  std::vector<Block> types(items.count());  // only the top block holds several
  for (Node item = 0; item < items.count(); ++item) types[item] = items.describe_item(item).type;
  return intersect(halves, Partition(std::move(types)));
}

}  // namespace

void split_level(SearchContext& search, Hierarchy& hierarchy, std::size_t level, std::size_t kind) {
  const Partition& blocks = hierarchy[level].partition;
  const Partition halves = level == 0
                               ? bisect_blocks(search, search.nodes, blocks, kind)
                               : bisect_blocks(search, hierarchy.children(level), blocks, kind);
  hierarchy.reassign_items(level, halves.block_of,
                           inherit_values(hierarchy.parents(level), blocks.block_of, halves));
}

void merge_level(SearchContext& search, Hierarchy& hierarchy, std::size_t level, MergeGoal goal) {
  std::vector<Block> representative;
  call_with_state(search, hierarchy, level, [&](const auto&, auto& state, const UpperLevelCosts&) {
    representative = merge_blocks(search, hierarchy[level].blocks, state, goal);
  });
  if (!representative.empty()) hierarchy.merge_blocks(level, representative);
}

void sweep_level(SearchContext& search, Hierarchy& hierarchy, std::size_t level,
                 const tuning::AnnealingSchedule& annealing, std::vector<float>& margins) {
  std::vector<Block> block_of;
  call_with_state(
      search, hierarchy, level,
      [&]<class Objective>(const auto& items, State<Objective>& state,
                           const UpperLevelCosts& upper_costs) {
        block_of = hierarchy[level].partition.block_of;
        margins.resize(items.count());
        const auto run_sweeper = [&](auto proposer) {
          Sweeper(search, items, state, std::move(proposer), block_of, margins).run(annealing);
        };
        if constexpr (HasDenseRows<typename Objective::Edges>) {
          const EdgeCostTable edge_costs = upper_costs.build_cost_table();
          run_sweeper(MatrixProposer(hierarchy[level].blocks, search.random, &edge_costs));
        } else {
          run_sweeper(DeltaProposer{
              {}, /*linked_only=*/false, level == 0 ? float{tuning::kWeakLinkFraction} : 0});
        }
      });
  if (!block_of.empty()) hierarchy.reassign_items(level, block_of, hierarchy.parents(level));
}

void move_supernodes(SearchContext& search, Hierarchy& hierarchy,
                     std::span<const Partition> coarse_levels) {
  Partition partition = hierarchy[0].partition;
  call_with_state(search, hierarchy, 0, [&](const auto&, auto& state, const UpperLevelCosts&) {
    move_supernodes(search, coarse_levels, state, partition);
  });
  hierarchy.reassign_items(0, partition.block_of, hierarchy.parents(0));
}

}  // namespace wellknit::sbm
