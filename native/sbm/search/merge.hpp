// One round of block merges, in order of increasing delta.
//
// Only the best fraction of the candidates is applied, and a candidate whose blocks have already
// merged is evaluated again. Without both rules a few blocks absorb the rest irreversibly.
#pragma once

#include "graph/union_find.hpp"
#include "sbm/search/merge_candidates.hpp"

namespace wellknit::sbm {

// Merges down to `max_count` blocks at any delta, and on to `min_count` while that improves.
struct MergeGoal {
  Block min_count, max_count;
  float merge_tolerance;  // the part of a merge's delta that sweeps are expected to recover
  PartnerScope partner_scope = PartnerScope::kLinked;
};

// Applies the merges to `state`, and returns the representative of each block.
template <class Objective>
std::vector<Block> merge_blocks(SearchContext& search, const BlockGraph& blocks,
                                State<Objective>& state, MergeGoal goal) {
  std::vector<Block> representative = Partition::make_singletons(blocks.count()).block_of;
  std::vector<Block> next_part = representative;  // a circular list of each merged block's parts
  LinkAccumulator links(blocks.data(), blocks.count());
  SparseAccumulator classes(blocks.data().classes.count());
  const auto summarise_merged_block = [&](Block block) -> Group {
    Block part = block;
    do {
      links.add(blocks[part], [&](Block other) { return find_root(representative, other); });
      for (const auto [degree_class, count] : blocks[part].classes)
        classes.add(degree_class, count);
    } while ((part = next_part[part]) != block);
    const BlockTotals& totals = state.totals[block];
    Group group{totals.size,       totals.degree,    0,          0, {},
                classes.collect(), totals.in_degree, totals.type};
    links.collect_block(group, block);
    group.internal = totals.internal;
    return group;
  };

  const auto candidates =
      MergeCandidateFinder(search, blocks, state, goal.partner_scope).find_candidates();
  const auto get_delta_threshold = [&](Block remaining_count) {
    const double rank = std::min(tuning::kCandidatesPerMerge * (blocks.count() - remaining_count),
                                 tuning::kMaxCandidateFraction * candidates.size());
    return rank > 0 ? candidates[rank].delta : -INFINITY;
  };
  const float optional_threshold =
      std::min(goal.merge_tolerance, get_delta_threshold(goal.min_count));
  // If only adjacent blocks may merge and the scope is already widest, accept any delta.
  const bool has_no_alternative =
      !search.constraint.allows_non_adjacent() && goal.partner_scope >= PartnerScope::kAny;
  const float forced_threshold =
      has_no_alternative ? INFINITY
                         : std::max(optional_threshold, get_delta_threshold(goal.max_count));
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const auto peek_candidate = [&](int distance) {
      return candidates[std::min(index + distance, candidates.size() - 1)];
    };
    Supernodes{blocks, blocks.data()}.prefetch(peek_candidate(6).from, peek_candidate(3).from,
                                               peek_candidate(1).from, representative.data());
    state.prefetch(peek_candidate(2).from, 0), state.prefetch(peek_candidate(2).to, 0);
    const MergeCandidate& candidate = candidates[index];
    const bool is_forced = state.occupied_count > goal.max_count;
    const float max_delta = is_forced ? forced_threshold : optional_threshold;
    if (state.occupied_count <= goal.min_count || candidate.delta > max_delta) break;
    const Block from = candidate.from, to = find_root(representative, candidate.to);
    if (representative[from] != from || from == to) continue;
    search.monitor.check_cancelled();
    const bool is_modified = next_part[from] != from || next_part[to] != to;
    // Without a matrix, only the edges between the two blocks count.
    const bool is_stale = is_modified || !Objective::kSettings.assortative;
    const Group group = is_stale ? summarise_merged_block(from) : blocks[from];
    // A forced, unmodified candidate needs no delta, and no candidate mixes types.
    const auto result = is_modified || !is_forced ? state.evaluate_move(group, from, to)
                                                  : state.make_unevaluated_move(group, from, to);
    if ((is_modified && result.delta > max_delta) ||
        (!is_forced && result.delta > goal.merge_tolerance))
      continue;
    state.apply_move(result);
    representative[from] = to;
    std::swap(next_part[from], next_part[to]);
  }
  for (Block block = 0; block < blocks.count(); ++block)
    representative[block] = find_root(representative, block);
  return representative;
}

}  // namespace wellknit::sbm
