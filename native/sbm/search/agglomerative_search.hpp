// The search for a flat model: merges alternate with sweeps, from many blocks to few.
#pragma once

#include "sbm/search/merge.hpp"
#include "sbm/search/summaries.hpp"
#include "sbm/search/sweep.hpp"

namespace wellknit::sbm {

struct Level {
  Partition partition;
  BlockGraph blocks;
  double description_length;
};

// A level with the margins from its last sweep, which are valid only for its partition.
struct SweptLevel : Level {
  std::vector<float> margins;
  bool linked = true;  // if false, the links of `blocks` are counted when first needed
};

// The partition with the minimum description length so far.
struct BestPartition {
  Partition partition;
  double description_length = INFINITY;

  bool update_if_better(const auto& candidate) {
    if (candidate.description_length >= description_length) return false;
    partition = candidate.partition, description_length = candidate.description_length;
    return true;
  }
};

template <class Objective>
class AgglomerativeSearch {
 public:
  explicit AgglomerativeSearch(SearchContext& search) : search_(search) {}

  // Returns the level with empty margins, so that every node is active.
  SweptLevel evaluate_partition(Partition partition) const {
    BlockGraph blocks = search_.build_block_graph(search_.nodes, partition);
    const double description_length = Objective::estimate_description_length(blocks);
    return {{std::move(partition), std::move(blocks), description_length}, {}};
  }

  // Sweeps with every node active.
  SweptLevel sweep_partition(Partition partition, const tuning::AnnealingSchedule& annealing) {
    BlockGraph blocks = build_objective_graph<Objective>(search_, partition);
    return run_sweeps(std::move(partition), std::move(blocks), {}, annealing);
  }

  // Merges until at most `fraction` of the blocks remain, further while that improves, and sweeps.
  SweptLevel merge_and_sweep(SweptLevel level, double fraction) {
    if (!std::exchange(level.linked, true))
      level.blocks = search_.build_block_graph(search_.nodes, level.partition);
    const Partition grouping = merge_rounds(level.blocks, fraction);
    if (grouping.count == level.partition.count) return level;
    level.partition.merge_blocks(grouping.block_of, grouping.count, search_.thread_count);
    const Groups parts = grouping.members();
    for_each_index(level.margins.size(), search_.thread_count, [&](Node v) {
      level.margins[v] *=
          parts[level.partition.block_of[v]].size() > 1 ? tuning::kMergeMarginFactor : 1;
    });
    return run_sweeps(
        std::move(level.partition), std::move(level.blocks), std::move(level.margins),
        search_.has_many_triangles && search_.effort <= 1 ? tuning::kGreedy : tuning::kAfterMerges);
  }

  // Applies only improving merges, until a step removes too few blocks.
  BestPartition merge_while_improving(SweptLevel level) {
    BestPartition best;
    best.update_if_better(level);
    for (Block previous_count = INT32_MAX;
         level.partition.count <= previous_count * tuning::kContinueMergingRatio;) {
      previous_count = level.partition.count;
      best.update_if_better(level = merge_and_sweep(std::move(level), 1));
    }
    return best;
  }

  // Forces merges, since sweeps or later merges may recover the loss, until the description length
  // exceeds the best by the fraction `tolerance`.
  BestPartition merge_past_optimum(SweptLevel level,
                                   double tolerance = Objective::kSettings.tolerance) {
    BestPartition best;
    for (Block previous_count = INT32_MAX; level.partition.count < previous_count;) {
      const bool improving = best.update_if_better(level);
      if (search_.exceeds_tolerance(level.description_length, best.description_length, tolerance))
        break;
      previous_count = level.partition.count;
      level = merge_and_sweep(std::move(level),
                              improving ? tuning::kSmallMergeStep : tuning::kLargeMergeStep);
    }
    return best;
  }

  // Forces merges down to about `min_count` blocks or past the optimum. The optimum may be only
  // slightly above `min_count`, so improving merges are applied before the last forced ones.
  BestPartition merge_to_count(SweptLevel level, Block min_count) {
    BestPartition best;
    best.update_if_better(level);
    const auto run_step = [&](double fraction) {
      const Block previous_count = level.partition.count;
      best.update_if_better(level = merge_and_sweep(std::move(level), fraction));
      return level.partition.count < previous_count &&
             !search_.exceeds_tolerance(level.description_length, best.description_length,
                                        tuning::kMatrix.tolerance);
    };
    while (level.partition.count * tuning::kLargeMergeStep * tuning::kSmallMergeStep > min_count)
      if (!run_step(tuning::kLargeMergeStep)) return best;
    run_step(1);
    if (level.partition.count * tuning::kSmallMergeStep > min_count)
      run_step(1. * min_count / level.partition.count);
    return best;
  }

  // Returns the minimum description length reached by merges alone, without reading the nodes.
  double estimate_by_merging(const BlockGraph& start) {
    BlockGraph blocks = search_.build_block_graph(Supernodes{start, search_.nodes.data},
                                                  Partition::make_singletons(start.count()));
    double min_description_length = INFINITY;
    for (Block previous_count = INT32_MAX; blocks.count() < previous_count;
         merge_rounds(blocks, tuning::kLargeMergeStep))
      previous_count = blocks.count(),
      min_description_length =
          std::min(min_description_length, Objective::estimate_description_length(blocks));
    return min_description_length;
  }

  // Coarsens `blocks` by rounds of merges, and returns how they were grouped.
  Partition merge_rounds(BlockGraph& blocks, double fraction) {
    const Block count = blocks.count(), max_count = std::max<Block>(1, count * fraction);
    MergeGoal goal{
        std::clamp<Block>(count * Objective::kSettings.min_remaining_fraction, 1, max_count),
        max_count, Objective::compute_merge_tolerance(blocks)};
    Partition grouping = Partition::make_singletons(count);
    for (int round_count = 1;; ++round_count) {
      const Block previous_count = blocks.count();
      State<Objective> state(blocks, search_.count_tracked_classes(previous_count));
      const Partition round(merge_blocks(search_, blocks, state, goal));
      if (round.count == previous_count) return grouping;
      blocks = search_.build_block_graph(Supernodes{blocks, search_.nodes.data}, round);
      grouping.merge_blocks(round.block_of, round.count, search_.thread_count);
      const bool stalled = previous_count - round.count <
                               tuning::kStalledFraction * (previous_count - goal.max_count) ||
                           round_count >= tuning::kMaxRoundsBeforeStall;
      const PartnerScope wider_scope = goal.partner_scope >= PartnerScope::kAny
                                           ? PartnerScope::kNonAdjacent
                                           : PartnerScope::kAny;
      goal.partner_scope =
          std::max(goal.partner_scope, stalled ? wider_scope : PartnerScope::kLinkedAndLarger);
      const bool is_exhausted = round.count > previous_count * tuning::kLastRoundRatio ||
                                round.count * tuning::kLastRoundRatio <= goal.min_count;
      if (round.count <= goal.max_count && is_exhausted) return grouping;
    }
  }

 private:
  SweptLevel run_sweeps(Partition partition, BlockGraph blocks, std::vector<float> margins,
                        const tuning::AnnealingSchedule& annealing) {
    if (margins.empty()) margins = make_large_vector<float>(search_.nodes.count());
    std::optional<BlockGraph> after;
    {
      const BlockGraph previous = std::move(blocks);  // freed before the next is built
      State<Objective> state(previous, search_.count_tracked_classes(previous.count()));
      Objective::call_with_proposer(search_, previous, [&](auto proposer) {
        Sweeper(search_, search_.nodes, state, std::move(proposer), partition.block_of, margins)
            .run(annealing);
      });
      after = read_blocks(search_, state);
      drop_empty_blocks(search_, state, partition);
    }
    const bool linked = !after || Objective::kModel != Model::kPlantedPartition;
    if (!after) after = search_.build_block_graph(search_.nodes, partition);
    const double description_length = Objective::estimate_description_length(*after);
    return {
        {std::move(partition), std::move(*after), description_length}, std::move(margins), linked};
  }

  SearchContext& search_;
};

}  // namespace wellknit::sbm
