#include "sbm/refit.hpp"

#include "sbm/models/flat.hpp"
#include "sbm/models/planted.hpp"
#include "sbm/nested/schedule.hpp"
#include "sbm/search/refine.hpp"

namespace wellknit::sbm {
namespace {

constexpr Split<Nodes> kSplits[] = {split_by_links, split_by_distance, split_by_degree};
constexpr int kFixedCountRounds = 6;
constexpr double kMergeFraction = 0.8;

// Moves nodes to blocks of their own until there are `block_count` blocks.
Partition detach_nodes(Partition partition, Block block_count) {
  std::vector<bool> is_seen(partition.count);
  for (Block& block : partition.block_of) {
    if (partition.count == block_count) break;
    if (is_seen[block]) {
      block = partition.count++;
    } else {
      is_seen[block] = true;
    }
  }
  return partition;
}

// Merges the last block that has the type of an earlier one into that one.
std::vector<Block> merge_any_pair(const BlockGraph& blocks) {
  std::vector<Block> representative = Partition::make_singletons(blocks.count()).block_of;
  for (Block from = blocks.count() - 1; from > 0; --from)
    for (Block to = 0; to < from; ++to)
      if (blocks[from].type == blocks[to].type) return representative[from] = to, representative;
  return representative;
}

template <class Objective>
class FixedCountSearch {
 public:
  FixedCountSearch(SearchContext& search, Block block_count)
      : search_(search), agglomeration_(search), block_count_(block_count) {}

  // Each round after the first splits the best blocks and merges back down.
  Partition run(Partition start) {
    BestPartition best;
    for (int round = 0; round <= kFixedCountRounds * search_.effort; ++round) {
      if (round > 0) start = split_blocks(best.partition);
      while (start.count < block_count_) start = split_blocks(start);
      while (start.count > block_count_) start = merge_some_blocks(start);
      best.update_if_better(agglomeration_.evaluate_partition(start));
      const auto schedule = tuning::make_final_schedule(tuning::kFinalSweeps);
      if (auto swept = agglomeration_.sweep_partition(start, schedule);
          swept.partition.count == block_count_)
        best.update_if_better(swept);
    }
    return best.partition;
  }

 private:
  // Sweeps can empty blocks, so their result is used only if `min_count` blocks remain.
  Partition sweep_nodes(Partition partition, Block min_count) {
    auto swept = agglomeration_.sweep_partition(partition, tuning::kAfterSplit);
    return swept.partition.count >= min_count ? swept.partition : partition;
  }

  Partition split_blocks(const Partition& partition) {
    const auto split = kSplits[split_count_++ % std::size(kSplits)];
    Partition halves = search_.enforce_constraint(split(search_, search_.nodes, partition));
    if (halves.count == partition.count || halves.count > Objective::get_max_block_count(search_))
      return detach_nodes(partition, std::max(partition.count, block_count_));
    return sweep_nodes(std::move(halves), partition.count + 1);
  }

  Partition merge_some_blocks(const Partition& partition) {
    const BlockGraph blocks = search_.build_block_graph(search_.nodes, partition);
    const Block count = std::max<Block>(block_count_, partition.count * kMergeFraction);
    for (const auto scope : {PartnerScope::kAny, PartnerScope::kNonAdjacent}) {
      State<Objective> state(blocks, search_.count_tracked_classes(blocks.count()));
      const Partition grouping(merge_blocks(search_, blocks, state, {count, count, 0, scope}));
      if (grouping.count < partition.count)
        return sweep_nodes(partition.compose_with(grouping), block_count_);
    }
    return partition.compose_with(Partition(merge_any_pair(blocks)));
  }

  SearchContext& search_;
  AgglomerativeSearch<Objective> agglomeration_;
  Block block_count_;
  std::size_t split_count_ = 0;
};

template <class Objective>
Partition refit_flat_model(SearchContext& search, Partition start, Block block_count) {
  if (std::max(start.count, block_count) > Objective::get_max_block_count(search)) return start;
  if (block_count > 0) return FixedCountSearch<Objective>(search, block_count).run(start);
  AgglomerativeSearch<Objective> agglomeration(search);
  BestPartition best = agglomeration.merge_while_improving(
      agglomeration.sweep_partition(std::move(start), tuning::kGreedy));
  split_and_merge<Objective>(search, kSplits, StoppingCriterion(search.effort), tuning::kGreedy,
                             best);
  return best.partition;
}

template <class Matrix>
Partition refit_matrix_model(SearchContext& search, Model model, Partition start,
                             Block block_count) {
  return model == Model::kDegreeCorrected
             ? refit_flat_model<DegreeCorrected<Matrix>>(search, std::move(start), block_count)
             : refit_flat_model<NonDegreeCorrected<Matrix>>(search, std::move(start), block_count);
}

}  // namespace

Fit refit_model(const Graph& graph, const Attributes& attributes, Model model,
                std::span<const Partition> levels, Block block_count, const FitOptions& options,
                Monitor& monitor) {
  const ModelData data(graph, attributes);
  SearchContext search{
      {graph, data},
      Random(options.seed),
      options.effort,
      options.connected ? Constraint::make_connected() : Constraint::make_unconstrained(),
      options.thread_count,
      monitor};
  if (model == Model::kNested) return refit_nested(search, levels);
  Partition partition = search.constraint.repair_partition(search.nodes, levels[0]);
  if (model == Model::kPlantedPartition) {
    partition = refit_flat_model<PlantedPartition>(search, std::move(partition), block_count);
  } else if (data.has_arcs()) {
    partition =
        refit_matrix_model<DenseArcMatrix>(search, model, std::move(partition), block_count);
  } else {
    partition = refit_matrix_model<BlockMatrix>(search, model, std::move(partition), block_count);
  }
  const BlockGraph blocks = search.build_block_graph(search.nodes, partition);
  return {model, partition, compute_description_length(model, blocks, Precision::kExact).total()};
}

}  // namespace wellknit::sbm
