// Moves items between blocks, one at a time.
//
// With many items, threads propose the moves of a batch from the same counts; one thread then
// evaluates each proposal again and applies it. Batches and random streams depend only on the item
// count, so the result does not depend on the thread count.
#pragma once

#include "runtime/parallel.hpp"
#include "sbm/search/context.hpp"
#include "sbm/search/margin_cache.hpp"
#include "sbm/search/proposer.hpp"

namespace wellknit::sbm {

template <class Objective, class Items, class Proposer>
class Sweeper {
 public:
  // `margins` holds the last delta of each item's best move. An item is inactive until decay and
  // its neighbours' moves have reduced its margin to the activation threshold (tuning.hpp).
  Sweeper(SearchContext& search, const Items& items, State<Objective>& state, Proposer proposer,
          std::span<Block> block_of, std::span<float> margins)
      : search_(search),
        items_(items),
        state_(state),
        proposer_(std::move(proposer)),
        block_of_(block_of),
        margins_(margins),
        move_filter_(search.constraint, search.nodes.graph),
        items_per_task_(std::clamp<Offset>(
            tuning::kTaskLinks * items.count() / (items.link_count() + 1), 1, tuning::kTaskItems)),
        proposals_(items.link_count() < tuning::kMinBatchedLinkCount
                       ? 0
                       : std::min(items.count() / (items_per_task_ * tuning::kMinBatchCount),
                                  tuning::kMaxTaskCount)),
        accumulators_(std::clamp<int>(proposals_.size(), 1, search.thread_count),
                      LinkAccumulator(items.data, state.totals.size())),
        margin_caches_(accumulators_.size()) {}

  void run(const tuning::AnnealingSchedule& annealing) {
    if ((is_merging_singletons_ = annealing.merge_singletons)) run_sweep(0);
    is_merging_singletons_ = false;
    for (int remaining_count = annealing.sweep_count; remaining_count > 0; --remaining_count)
      run_sweep(std::lerp(annealing.min_temperature, annealing.max_temperature,
                          static_cast<float>(remaining_count) / annealing.sweep_count));
    for (int i = 0; i < annealing.greedy_sweep_count; ++i) run_sweep(0);
    if (!search_.constraint.allows_non_adjacent()) return;
    for (int i = 0; i < annealing.max_dissolve_rounds && dissolve_weak_blocks(); ++i) run_sweep(0);
  }

 private:
  static constexpr float kMinMargin = -1e6;  // below this, decrements are lost to rounding

  struct Proposal {
    Node item;
    Block target;
    float max_delta;    // the acceptance threshold, including noise
    float margin;       // the item's margin, unchanged until a neighbour moves
    bool is_confident;  // whether the delta need not be computed while up to date
    std::int32_t edges_to_own_block, link_count;
  };

  // The proposals of one task of a batch.
  struct Proposals {
    std::vector<Proposal> moves;
    std::vector<KeyCount> links;  // of all moves, concatenated
  };

  void run_sweep(float temperature) {
    temperature_ = temperature;
    state_.edges.update_marginal_cost(state_.occupied_count);
    for (Block block = 0; block < std::ssize(state_.totals); ++block)
      proposer_.refresh_block(state_, block);
    margin_caches_[0].reset(search_.random.next());
    const bool is_batched = !proposals_.empty();
    const Offset step = (is_batched ? proposals_.size() : 1) * items_per_task_;
    for (Offset first = 0; first < items_.count(); first += step) {
      search_.monitor.check_cancelled();
      is_batched ? visit_in_parallel(first) : visit_sequentially(first);
    }
  }

  void visit_sequentially(Offset first) {
    propose_moves(
        first, 0, Random(search_.random.next()),
        [&](const Proposal& proposal, const Group& group) { try_apply_move(proposal, group); });
  }

  void visit_in_parallel(Offset first) {
    const auto seed = search_.random.next();
    parallel_for(proposals_.size(), accumulators_.size(), [&](std::size_t task, int worker) {
      auto proposals = std::move(proposals_[task]);  // a local copy shares no cache line
      proposals.moves.clear(), proposals.links.clear();
      margin_caches_[worker].reset(
          Random(~seed + task).next());  // independent of its earlier tasks
      propose_moves(first + task * items_per_task_, worker, Random(seed + task),
                    [&](const Proposal& proposal, const Group& group) {
                      proposals.moves.push_back(proposal);
                      proposals.links.insert(proposals.links.end(), group.links.begin(),
                                             group.links.end());
                    });
      proposals_[task] = std::move(proposals);
    });
    for (const Proposals& proposals : proposals_) apply_proposals(proposals);
  }

  // This section is serial, so links are accumulated again only if a neighbour has moved.
  void apply_proposals(const Proposals& proposals) {
    const KeyCount* links = proposals.links.data();
    for (std::span pending(proposals.moves); !pending.empty();
         links += pending[0].link_count, pending = pending.subspan(1)) {
      if (items_.count() > tuning::kCachedItems) prefetch(pending);
      const Proposal& proposal = pending[0];
      if (state_.totals[proposal.target].size == 0) continue;
      if (!is_up_to_date(proposal) || items_.data.has_arcs()) {
        try_apply_move(proposal,
                       summarise_item(items_, proposal.item, block_of_, accumulators_[0]));
        continue;
      }
      Group group = items_.describe_item(proposal.item);
      group.edges_to_own_block = proposal.edges_to_own_block,
      group.links = {links, links + proposal.link_count};
      try_apply_move(proposal, group);
    }
  }

  bool is_up_to_date(const Proposal& proposal) const {
    return margins_[proposal.item] == proposal.margin;
  }

  [[gnu::always_inline]] void prefetch(std::span<const Proposal> pending) const {
    const auto peek_item = [&](std::size_t distance) {
      return pending[std::min(distance, pending.size() - 1)];
    };
    items_.prefetch(peek_item(10).item, peek_item(6).item, peek_item(1).item,
                    is_up_to_date(peek_item(1)) ? nullptr : block_of_.data());
    const auto degree_class = items_.degree_class(peek_item(4).item);
    state_.prefetch(peek_item(4).target, degree_class),
        state_.prefetch(block_of_[peek_item(4).item], degree_class);
    items_.for_each_neighbour(peek_item(2).item,
                              [&](Node other, int) __attribute__((always_inline)) {
                                __builtin_prefetch(&margins_[other]);
                              });
  }

  // Calls on_proposal(proposal, group) for each active item of one task with an acceptable
  // estimate.
  void propose_moves(Offset first, int worker, Random random, auto on_proposal) {
    LinkAccumulator& accumulator = accumulators_[worker];
    MarginCache& margin_cache = margin_caches_[worker];
    const Node last = std::min<Offset>(first + items_per_task_, items_.count());
    const float activation_threshold = tuning::kActivationFactor * temperature_,
                decrement = tuning::kMarginDecrement * search_.effort * search_.effort;
    Node active_items[tuning::kTaskItems];
    int count = 0;
    for (Node item = first; item < last; ++item) {
      active_items[count] = item;
      count += (margins_[item] = margins_[item] * tuning::kMarginDecayFactor - decrement) <=
               activation_threshold;
    }
    for (int index = 0; index < count; ++index) {
      const auto peek_item = [&](int distance) {
        return active_items[std::min(index + distance, count - 1)];
      };
      if (items_.count() > tuning::kCachedItems)
        items_.prefetch(peek_item(10), peek_item(6), peek_item(3), block_of_.data());
      if (state_.totals.size() > tuning::kCachedBlocks) {
        const auto degree_class = items_.degree_class(peek_item(1));
        items_.for_each_neighbour(peek_item(1),
                                  [&](Node other, int) __attribute__((always_inline)) {
                                    state_.prefetch(block_of_[other], degree_class);
                                    accumulator.links.prefetch(block_of_[other]);
                                  });
      }
      const Node item = active_items[index];
      const auto signature = margin_cache.compute_signature(items_, item, block_of_.data());
      if (const float* margin = margin_cache.find(signature)) {
        margins_[item] = *margin;
        continue;
      }
      const Block block = block_of_[item];
      const Group group = summarise_item(items_, item, block_of_, accumulator);
      const Target target = proposer_.propose_target(state_, {group, block, temperature_, random});
      margins_[item] = std::clamp(target.delta, kMinMargin, tuning::kMaxMargin);
      if (target.delta > activation_threshold + tuning::kMinCachedMargin)
        margin_cache.insert(signature, margins_[item]);
      if (target.block == kNoBlock) continue;
      const bool is_singleton = state_.totals[block].size == group.size;
      const float max_delta =
          temperature_ * (target.noise - kGumbelNoise[random.next_below(kNoiseValues)]);
      // Proposers omit the saving from emptying a block.
      if (!is_singleton && target.delta >= max_delta) continue;
      const bool is_confident =
          target.delta + proposer_.get_error_bound(state_, group, block, target.block) < max_delta;
      on_proposal(
          Proposal{item, static_cast<Block>(target.block), max_delta, margins_[item], is_confident,
                   group.edges_to_own_block, static_cast<std::int32_t>(group.links.size())},
          group);
    }
  }

  void try_apply_move(const Proposal& proposal, const Group& group) {
    const Node item = proposal.item;
    const Block from = block_of_[item];
    const auto result = proposal.is_confident && is_up_to_date(proposal)
                            ? state_.make_unevaluated_move(group, from, proposal.target)
                            : state_.evaluate_move(group, from, proposal.target);
    margins_[item] = std::clamp<float>(result.delta, 0, tuning::kMaxMargin);
    const bool is_forced = is_merging_singletons_ && result.from.size == 0;
    if (result.delta >= proposal.max_delta && !is_forced) return;
    if (!move_filter_.allows_move(item, result.move.edges_to_target > 0, block_of_)) return;
    apply_move(item, result);
    margins_[item] = 0;
    items_.for_each_neighbour(item, [&](Node other, int edge_count) {
      margins_[other] -= tuning::kNeighbourMoveDecrement * edge_count;
    });
  }

  void apply_move(Node item, const State<Objective>::MoveResult& result) {
    state_.apply_move(result);
    block_of_[item] = result.move.to;
    for (Block block : {result.move.from, result.move.to})
      if (const auto size = state_.totals[block].size;
          size < tuning::kLargeBlockSize || size % tuning::kMovesPerRefresh == 0)
        proposer_.refresh_block(state_, block);
  }

  // Removes blocks of unrelated nodes, or of the neighbours of a few hubs, which are local minima
  // for both merges and single moves.
  bool dissolve_weak_blocks() {
    const Groups members(block_of_, state_.totals.size());
    std::vector<std::pair<double, Block>> mean_margins;
    for (Block block = 0; block < members.count(); ++block) {
      double margin = 0;
      for (Node item : members[block]) margin += margins_[item];
      const auto degree = state_.totals[block].degree;
      if (degree > 0 && degree < tuning::kMaxDissolvedFraction * 2 * items_.data.edge_count)
        mean_margins.emplace_back(margin / degree, block);
    }
    std::ranges::sort(mean_margins);
    int dissolved_count = 0, failure_count = 0;
    for (const auto& [mean_margin, block] : mean_margins) {
      if (failure_count > tuning::kMaxDissolveFailures + dissolved_count) break;
      search_.monitor.check_cancelled();
      if (state_.totals[block].size != std::ssize(members[block]))
        continue;  // it has received members of a dissolved block
      ++(try_dissolve_block(block, members[block]) ? dissolved_count : failure_count);
    }
    return dissolved_count > 0;
  }

  // Moves each member to its next best block, and reverts unless the total delta is negative.
  bool try_dissolve_block(Block block, std::span<const Node> members) {
    double delta = 0;
    const auto move_item = [&](Node item, auto choose) {
      const Group group = summarise_item(items_, item, block_of_, accumulators_[0]);
      const Block to = choose(group);
      if (to == kNoBlock) return;
      const auto result = state_.evaluate_move(group, block_of_[item], to);
      delta += result.delta;
      apply_move(item, result);
    };
    // A member whose neighbours are all in the block has a target only in the second pass.
    for (int pass = 0; pass < 2; ++pass)
      for (Node item : members)
        if (block_of_[item] == block)
          move_item(item, [&](const Group& group) {
            return proposer_.propose_target(state_, {group, block, 0, search_.random}).block;
          });
    if (delta < 0) {
      for (Node item : members) margins_[item] = 0;
      return true;
    }
    if (state_.totals[block].size == 0) ++state_.occupied_count;
    for (Node item : members)
      if (block_of_[item] != block) move_item(item, [&](const Group&) { return block; });
    return false;
  }

  SearchContext& search_;
  const Items items_;
  State<Objective>& state_;
  Proposer proposer_;
  std::span<Block> block_of_;
  std::span<float> margins_;
  Constraint::MoveFilter move_filter_;
  int items_per_task_;
  std::vector<Proposals> proposals_;           // for each task of a batch
  std::vector<LinkAccumulator> accumulators_;  // for each thread
  std::vector<MarginCache> margin_caches_;     // for each thread
  float temperature_ = 0;
  bool is_merging_singletons_ = false;
};

}  // namespace wellknit::sbm
