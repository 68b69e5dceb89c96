// Finds each block's merge with the minimum delta among a few likely partners.
#pragma once

#include <bit>

#include "runtime/parallel_sort.hpp"
#include "sbm/blocks/endpoint_samples.hpp"
#include "sbm/search/context.hpp"
#include "sbm/search/state.hpp"

namespace wellknit::sbm {

struct MergeCandidate {
  float delta;
  Block from, to;
};

// The partners that a block evaluates. Stalled rounds widen the scope in this order.
enum class PartnerScope {
  kLinked,
  // Blocks prefer the same few small partners, each of which can merge only once in a round.
  kLinkedAndLarger,
  // Many blocks may be adjacent only to one hub.
  kAny,
  // All of them may prefer that hub, which can absorb only a few in a round.
  kNonAdjacent,
};

template <class Objective>
class MergeCandidateFinder {
 public:
  MergeCandidateFinder(SearchContext& search, const BlockGraph& blocks,
                       const State<Objective>& state, PartnerScope partner_scope)
      : search_(search),
        blocks_(blocks),
        state_(state),
        partner_scope_(partner_scope),
        similar_block_(blocks.count()) {
    // Blocks without a common neighbour can still be similar in mean degree and size.
    std::vector<std::pair<std::uint64_t, Block>> order;
    for (Block block = 0; block < blocks.count(); ++block) {
      similar_block_[block] = block;
      if (!needs_non_adjacent(block)) continue;
      const float mean_degree = static_cast<float>(blocks[block].degree) / blocks[block].size;
      // Rounded to three mantissa bits.
      const std::uint64_t rounded = std::bit_cast<std::uint32_t>(mean_degree) >> 20;
      order.emplace_back(rounded << 32 | blocks[block].size, block);
    }
    std::ranges::sort(
        order, {}, [&](const auto& entry) { return std::pair(blocks[entry.second].type, entry); });
    for (std::size_t i = 1; i < order.size(); ++i)
      similar_block_[order[i].second] = order[i - 1].second;
    if (!order.empty() && (!kSettings.assortative || partner_scope >= PartnerScope::kAny))
      endpoints_ = EndpointSamples(blocks, search.random, /*include_internal=*/false);
  }

  // Returns the candidates in order of increasing delta.
  std::vector<MergeCandidate> find_candidates() const {
    std::vector<MergeCandidate> candidates(blocks_.count());
    const auto seed = search_.random.next();
    const Offset grain = 1 + tuning::kCandidateTaskLinks * candidates.size() /
                                 (blocks_.link_count() + candidates.size());
    parallel_for_ranges(candidates.size(), grain,
                        limit_thread_count(tuning::kReadsPerCandidateLink * blocks_.link_count(),
                                           search_.thread_count),
                        [&](Block first, Block last) {
                          search_.monitor.check_cancelled();
                          find_range_candidates(first, last, Random(seed + first), candidates);
                        });
    std::erase_if(candidates,
                  [](const MergeCandidate& candidate) { return candidate.from == candidate.to; });
    parallel_stable_sort(candidates, search_.thread_count, &MergeCandidate::delta);
    return candidates;
  }

 private:
  static constexpr tuning::SearchSettings kSettings = Objective::kSettings;

  bool needs_non_adjacent(Block block) const {
    return search_.constraint.allows_non_adjacent() &&
           (!kSettings.assortative || partner_scope_ >= PartnerScope::kAny ||
            blocks_[block].links.empty());
  }

  // Returns the end of a two-step random walk.
  Block draw_two_step_neighbour(Block from, Random& random) const {
    if (blocks_[from].links.empty()) return random.next_below(blocks_.count());
    const auto bits = random.next();
    return endpoints_.draw_neighbour(endpoints_.draw_neighbour(from, bits), bits >> 32);
  }

  using Ranking = std::array<std::pair<double, Block>, kSettings.linked_partner_count>;

  Ranking rank_links(Block from) const {
    const Group& group = blocks_[from];
    Ranking ranked;
    ranked.fill({INFINITY, from});
    const int weak_threshold = kSettings.assortative && partner_scope_ == PartnerScope::kLinked
                                   ? group.max_entry.count * tuning::kWeakLinkFraction
                                   : 0;
    for (const KeyCount& link : group.links) {
      if (link.count <= weak_threshold) continue;
      if (kSettings.assortative && partner_scope_ != PartnerScope::kLinked &&
          state_.totals[link.key].degree < group.degree)
        continue;
      std::pair candidate(
          state_.edges.estimate_merge_delta(group, link.count, state_.totals[link.key]), link.key);
      if (candidate.first >= ranked.back().first) continue;
      for (auto& entry : ranked)
        if (candidate.first < entry.first) std::swap(candidate, entry);
    }
    return ranked;
  }

  // Ranks each block's links one iteration early, so that its partners can be prefetched.
  void find_range_candidates(Block first, Block last, Random random,
                             std::span<MergeCandidate> candidates) const {
    Ranking ranking = rank_links(first);
    for (Block from = first; from < last; ++from) {
      if (blocks_.count() > tuning::kCachedBlocks && from + 2 < last)
        for (const KeyCount& link : blocks_[from + 2].links)
          __builtin_prefetch(&state_.totals[link.key]);
      const Ranking ranked = ranking;
      if (from + 1 < last) ranking = rank_links(from + 1);
      for (const auto& [rank, to] : ranking) state_.prefetch(to, 0);
      candidates[from] = find_best_candidate(from, ranked, random);
    }
  }

  MergeCandidate find_best_candidate(Block from, const Ranking& ranked, Random& random) const {
    const Group& group = blocks_[from];
    MergeCandidate best{INFINITY, from, from};
    Block tried[kSettings.linked_partner_count + kSettings.two_step_partner_count + 3] = {from};
    Block* end = tried + 1;
    const auto removal = state_.evaluate_removal(group, from);
    const auto try_partner = [&](Block to) {
      if (std::find(tried, end, to) != end) return;
      *end++ = to;
      const float delta = state_.evaluate_move(removal, to).delta;
      if (delta < best.delta) best = {delta, from, to};
    };

    if (partner_scope_ != PartnerScope::kNonAdjacent || !needs_non_adjacent(from))
      for (const auto& [rank, to] : ranked) try_partner(to);

    if (needs_non_adjacent(from)) {
      try_partner(similar_block_[from]);
      try_partner((from + 1) % blocks_.count());  // its other half, after a split
      for (int i = 0; i < kSettings.two_step_partner_count; ++i)
        try_partner(draw_two_step_neighbour(from, random));
    }
    return best;
  }

  SearchContext& search_;
  const BlockGraph& blocks_;
  const State<Objective>& state_;
  PartnerScope partner_scope_;
  std::vector<Block> similar_block_;
  EndpointSamples endpoints_;
};

}  // namespace wellknit::sbm
