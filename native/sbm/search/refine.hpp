// Refinement by supernode moves and splits, which node moves and merges cannot replace.
#pragma once

#include "sbm/search/agglomerative_search.hpp"
#include "sbm/search/split.hpp"

namespace wellknit::sbm {

// A budget of attempts. Each attempt costs 1 and adds its relative gain divided by `min_gain`,
// since some networks converge after one attempt and others improve for a dozen.
class StoppingCriterion {
 public:
  explicit StoppingCriterion(double effort, double min_gain = tuning::kMinSplitGain)
      : effort_(effort), min_gain_(min_gain), budget_(effort) {}

  bool has_budget() const { return budget_ > 0.5; }
  std::size_t attempt_count() const { return attempt_count_; }

  void record_attempt(const SearchContext& search, double description_length_before,
                      double description_length_after) {
    const double credit = (description_length_before - description_length_after) /
                          search.scale_description_length(description_length_before, min_gain_);
    budget_ = std::min(budget_ - 1 + credit, effort_ + 1);
    ++attempt_count_;
  }

 private:
  double effort_, min_gain_, budget_;
  std::size_t attempt_count_ = 0;
};

// Intersects the blocks with each coarse level, coarsest first, and sweeps the resulting
// supernodes. A clique, or a hub with its leaves, can change blocks only as a unit. Empty blocks
// keep their ids.
template <class Objective>
void move_supernodes(SearchContext& search, std::span<const Partition> coarse_levels,
                     State<Objective>& state, Partition& partition) {
  for (auto coarse_level = coarse_levels.rbegin(); coarse_level != coarse_levels.rend();
       ++coarse_level) {
    if (coarse_level->count < tuning::kMinSupernodesPerBlock * partition.count) continue;
    const Partition supernodes = intersect(*coarse_level, partition, search.thread_count);
    if (supernodes.count > search.nodes.count() / 2) return;  // nearly all are single nodes
    std::vector<Block> block_of_supernode(supernodes.count);
    for (Node v = 0; v < search.nodes.count(); ++v)
      block_of_supernode[supernodes.block_of[v]] = partition.block_of[v];
    const BlockGraph graph = search.build_block_graph(search.nodes, supernodes);
    std::vector<float> margins(supernodes.count);
    for (Block supernode = 0; supernode < supernodes.count; ++supernode)
      if (graph[supernode].size == 1)
        margins[supernode] = tuning::kMaxMargin;  // swept as a node later
    Sweeper(search, Supernodes{graph, search.nodes.data}, state,
            DeltaProposer{{}, /*linked_only=*/false}, block_of_supernode, margins)
        .run(tuning::kSupernodeSweeps);
    for_each_index(search.nodes.count(), search.thread_count, [&](Node v) {
      partition.block_of[v] = block_of_supernode[supernodes.block_of[v]];
    });
  }
}

// Splits every block and applies the improving merges, until `stopping` has no budget.
template <class Objective>
void split_and_merge(SearchContext& search, std::span<const Split<Nodes>> splits,
                     StoppingCriterion stopping, const tuning::AnnealingSchedule& annealing,
                     BestPartition& best) {
  AgglomerativeSearch<Objective> agglomeration(search);
  while (stopping.has_budget()) {
    const auto split = splits[stopping.attempt_count() % splits.size()];
    Partition halves = search.enforce_constraint(split(search, search.nodes, best.partition));
    if (halves.count > Objective::get_max_block_count(search)) return;
    const double previous_description_length = best.description_length;
    best.update_if_better(agglomeration.merge_while_improving(
        agglomeration.sweep_partition(std::move(halves), annealing)));
    stopping.record_attempt(search, previous_description_length, best.description_length);
  }
}

// Moves supernodes, anneals the nodes, and applies the improving merges.
template <class Objective>
void finalise_partition(SearchContext& search, std::span<const Partition> coarse_levels,
                        BestPartition& best) {
  AgglomerativeSearch<Objective> agglomeration(search);
  Partition partition = best.partition;
  if (search.constraint.allows_non_adjacent()) {
    State<Objective> state(build_objective_graph<Objective>(search, partition),
                           search.count_tracked_classes(partition.count));
    move_supernodes(search, coarse_levels, state, partition);
  }
  best.update_if_better(agglomeration.merge_while_improving(agglomeration.sweep_partition(
      Partition(std::move(partition.block_of)),
      tuning::make_final_schedule(tuning::kFinalSweeps * search.effort))));
}

}  // namespace wellknit::sbm
