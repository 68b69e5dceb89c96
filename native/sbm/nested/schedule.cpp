#include "sbm/nested/schedule.hpp"

#include "sbm/nested/steps.hpp"
#include "sbm/search/refine.hpp"

namespace wellknit::sbm {
namespace {

class NestedSearch {
 public:
  explicit NestedSearch(SearchContext& search)
      : search_(search),
        hierarchy_(search,
                   search.enforce_constraint(Partition::make_single_block(search.nodes.count()))) {}

  Fit make_fit() const {
    Fit fit{Model::kNested, hierarchy_[0].partition,
            hierarchy_.compute_exact_description_length().total()};
    for (std::size_t level = 1; level < hierarchy_.depth(); ++level)
      fit.hierarchy.push_back(hierarchy_[level].partition);
    return fit;
  }

  void refine_levels(std::span<const Partition> levels) {
    hierarchy_ = Hierarchy(search_, levels);
    if (levels.size() == 1) try_start(levels[0]);
    apply_if_better([&] {
      sweep_all_items(0, tuning::kGreedy);
      merge_while_improving(0);
    });
    refine_upper_levels();
  }

  // Builds a hierarchy on `blocks`, and keeps it if it is better than the current one.
  void try_start(const Partition& blocks) {
    apply_if_better([&] {
      hierarchy_ = Hierarchy(search_, blocks);
      for (std::size_t level = 1; count_blocks(level - 1) >= tuning::kFirstBranching * type_count_;
           ++level)
        add_level(level);
      // An unrefined hierarchy can be poor enough to dominate the comparison of two starts.
      refine_upper_levels();
      margins_.clear();
      merge_while_improving(0);
    });
  }

  void grow_hierarchy() {
    // Each kind of split runs once. Then the kind with the largest last gain runs, or on a tie the
    // least recently used.
    std::vector<std::pair<double, int>> priorities(kSplitKinds, {INFINITY, 0});
    for (StoppingCriterion stopping(kSplitKinds * search_.effort);
         stopping.has_budget() &&
         stopping.attempt_count() < tuning::kMaxGrowthRounds * search_.effort;) {
      const double previous = hierarchy_.estimate_description_length();
      const std::size_t kind = std::ranges::max_element(priorities) - priorities.begin();
      apply_if_better([&] {
        split_and_merge_level(0, kind);
        for (std::size_t level = 1; level < hierarchy_.depth(); ++level)
          sweep_all_items(level, tuning::kAfterMerges);
        refine_upper_levels();
      });
      priorities[kind] = {previous - hierarchy_.estimate_description_length(),
                          -static_cast<int>(stopping.attempt_count())};
      stopping.record_attempt(search_, previous, hierarchy_.estimate_description_length());
    }
  }

  void finalise_partition(std::span<const Partition> coarse_levels) {
    apply_if_better([&] {
      move_supernodes(search_, hierarchy_, coarse_levels);
      sweep_all_items(0, tuning::make_final_schedule(tuning::kFinalNestedSweeps * search_.effort));
      merge_while_improving(0);
      refine_upper_levels();
      sweep_all_items(0, tuning::kGreedy);
    });
  }

 private:
  Block count_blocks(std::size_t level) const {
    return level < hierarchy_.depth() ? hierarchy_[level].partition.count : 1;
  }

  // Runs `steps`, and reverts them unless the description length decreases.
  void apply_if_better(auto steps) {
    const Hierarchy previous = hierarchy_;
    steps();
    if (hierarchy_.estimate_description_length() >= previous.estimate_description_length())
      hierarchy_ = previous;
  }

  // Replaces the single top block by a level of groups.
  void add_level(std::size_t level) {
    const Block child_count = count_blocks(level - 1),
                target_count = child_count / tuning::kFirstBranching;
    hierarchy_.reassign_items(level, Partition::make_singletons(child_count).block_of,
                              std::vector<Block>(child_count));
    for (Block previous = INT32_MAX;
         count_blocks(level) > target_count && count_blocks(level) < previous;) {
      previous = count_blocks(level);
      const Block max_count = std::max(target_count, count_blocks(level) / 2);
      merge_level(search_, hierarchy_, level, {max_count, max_count, 0});
      sweep_all_items(level, tuning::kAfterMerges);
    }
  }

  // Splitting the top block adds a level.
  void refine_upper_levels() {
    for (std::size_t level = 1; level < hierarchy_.depth(); ++level)
      apply_if_better(
          [&] { split_and_merge_level(level, (upper_round_count_ + level) % kSplitKinds); });
    ++upper_round_count_;
    for (std::size_t level = hierarchy_.depth() - 2; level > 0; --level)
      if (level + 1 < hierarchy_.depth()) apply_if_better([&] { hierarchy_.remove_level(level); });
  }

  void split_and_merge_level(std::size_t level, std::size_t kind) {
    split_level(search_, hierarchy_, level, kind);
    sweep_all_items(level, tuning::kAfterNestedSplit);
    merge_while_improving(level);
  }

  // Alternates merges and sweeps while a step removes enough blocks.
  void merge_while_improving(std::size_t level) {
    for (Block previous = INT32_MAX; count_blocks(level) <= previous * tuning::kSmallMergeStep;) {
      previous = count_blocks(level);
      const Block min_count =
          std::max<Block>(1, previous * tuning::kLowestLevel.min_remaining_fraction);
      for (Block last = INT32_MAX; count_blocks(level) < last * tuning::kLastRoundRatio &&
                                   count_blocks(level) * tuning::kLastRoundRatio > min_count;)
        last = count_blocks(level), merge_level(search_, hierarchy_, level, {min_count, last, 0});
      if (count_blocks(level) == previous) return;
      for (float& margin : margins_) margin *= tuning::kMergeMarginFactor;
      sweep_level(search_, hierarchy_, level, tuning::kAfterMerges, margins_);
    }
  }

  void sweep_all_items(std::size_t level, const tuning::AnnealingSchedule& annealing) {
    margins_.clear();
    sweep_level(search_, hierarchy_, level, annealing, margins_);
  }

  SearchContext& search_;
  Hierarchy hierarchy_;
  const Block type_count_ = hierarchy_[0].partition.count;
  std::vector<float> margins_;  // of the last sweep
  std::size_t upper_round_count_ = 0;
};

}  // namespace

Fit fit_nested(SearchContext search, std::span<const Partition> starts,
               std::span<const Partition> coarse_levels) {
  NestedSearch nested_search(search);
  for (const Partition& start : starts) nested_search.try_start(start);
  nested_search.grow_hierarchy();
  nested_search.finalise_partition(coarse_levels);
  return nested_search.make_fit();
}

Fit refit_nested(SearchContext search, std::span<const Partition> levels) {
  NestedSearch nested_search(search);
  nested_search.refine_levels(levels);
  if (levels.size() == 1 || search.effort > 1) nested_search.grow_hierarchy();
  return nested_search.make_fit();
}

}  // namespace wellknit::sbm
