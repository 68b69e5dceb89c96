// The counts from which a move's delta (its change in description length) is computed. An objective
// is a type with these members:
//
//   Degrees    the per-block terms of nodes and degrees (block_terms.hpp)
//   Edges      the edge terms: compute_block_cost(); compute_removal_delta(), the part of a delta
//              that is the same for every target; compute_delta(), the rest; apply_move();
//              update_marginal_cost(), called before each sweep; and estimate_merge_delta()
//   kSettings  its search parameters (tuning.hpp)
//
// AgglomerativeSearch also needs estimate_description_length(), get_max_block_count(),
// compute_merge_tolerance() and call_with_proposer().
//
// A delta is an estimate. tests/test_move_deltas.py bounds its error for each objective.
#pragma once

#include "sbm/models/block_terms.hpp"
#include "sbm/models/description_length.hpp"

namespace wellknit::sbm {

// A move of a group from one block to another.
struct Move {
  const Group& group;
  Block from, to;
  std::int32_t edges_to_target;  // the group's edges into the block it joins

  Move(const Group& group, Block from, Block to)
      : group(group), from(from), to(to), edges_to_target(0) {
    for (const auto [block, count] : group.links) edges_to_target += block == to ? count : 0;
  }
};

template <class Objective>
class State {
  using Degrees = typename Objective::Degrees;

 public:
  template <class... Prior>
  State(const BlockGraph& blocks, std::int32_t tracked_class_count, const Prior&... prior)
      : edges(blocks, prior...),
        histograms(blocks, Degrees::kIsDegreeCorrected ? tracked_class_count : 0,
                   !Objective::kSettings.assortative),
        totals(make_uninitialised_vector<BlockTotals>(blocks.count())),
        occupied_count(blocks.count()),
        node_count_(blocks.size()) {
    blocks.for_each_in_parallel([&](Block block) {
      totals[block] = update_totals({.type = blocks[block].type}, blocks[block], 1, 0);
    });
  }

  // A move with the resulting block totals. `delta` is infinite if the move mixes node types.
  struct MoveResult {
    Move move;
    BlockTotals from, to;
    double delta;
  };

  // The part of a move that does not depend on its target.
  struct Removal {
    const Group& group;
    Block from;
    BlockTotals source_totals;
    double delta;
  };

  Removal evaluate_removal(const Group& group, Block from) const {
    const auto source_totals = update_totals(totals[from], group, -1, group.edges_to_own_block);
    return {group, from, source_totals,
            source_totals.cost - get_cost(from) + histograms.compute_delta(group, from, -1) +
                edges.compute_removal_delta(group, from)};
  }

  MoveResult evaluate_move(const Group& group, Block from, Block to) const {
    return evaluate_move(evaluate_removal(group, from), to);
  }

  MoveResult evaluate_move(const Removal& removal, Block to) const {
    const Group& group = removal.group;
    const BlockTotals& source_totals = removal.source_totals;
    const Move move(group, removal.from, to);
    if (group.type != totals[to].type) return {move, {}, {}, INFINITY};
    const auto target_totals = update_totals(totals[to], group, 1, move.edges_to_target);
    const Block remaining_count = occupied_count - (source_totals.size == 0);
    double delta = removal.delta + target_totals.cost - get_cost(to) +
                   histograms.compute_delta(group, to, 1) +
                   edges.compute_delta(move, occupied_count, remaining_count);
    // The change of compute_partition_prior() with one block fewer.
    if (remaining_count < occupied_count)
      delta += log_count(remaining_count) - log_count(node_count_ - remaining_count);
    return {move, source_totals, target_totals, delta};
  }

  // Returns the move with a delta of -INFINITY. The two blocks' costs are computed when next
  // needed.
  MoveResult make_unevaluated_move(const Group& group, Block from, Block to) const {
    const Move move(group, from, to);
    return {move, update_counts(totals[from], group, -1, group.edges_to_own_block),
            update_counts(totals[to], group, 1, move.edges_to_target), -INFINITY};
  }

  // Prefetches what a move of a node of `degree_class` to or from `block` reads.
  [[gnu::always_inline]] void prefetch(Block block, std::int32_t degree_class) const {
    __builtin_prefetch(&totals[block]);
    __builtin_prefetch(&histograms.at(degree_class, block));
  }

  void apply_move(const MoveResult& result) {
    const Move& move = result.move;
    totals[move.from] = result.from, totals[move.to] = result.to;
    histograms.add(move.group, move.from, -1);
    histograms.add(move.group, move.to, 1);
    edges.apply_move(move);
    occupied_count -= result.from.size == 0;
  }

  typename Objective::Edges edges;
  DegreeHistograms histograms;
  UninitialisedVector<BlockTotals> totals;
  Block occupied_count;

 private:
  // Adds (sign 1) or removes (sign -1) `group`, which has `shared_edge_count` edges to the block.
  static BlockTotals update_counts(BlockTotals block, const Group& group, int sign,
                                   std::int32_t shared_edge_count) {
    block.size += sign * group.size, block.internal += sign * (group.internal + shared_edge_count);
    block.degree += sign * group.degree, block.in_degree += sign * group.in_degree;
    block.cost = NAN;
    return block;
  }

  // Applies update_counts() and recomputes the block's cost.
  BlockTotals update_totals(BlockTotals block, const Group& group, int sign,
                            std::int32_t shared_edge_count) const {
    block = update_counts(block, group, sign, shared_edge_count);
    block.cost = edges.template compute_block_cost<Degrees>(block);
    return block;
  }

  double get_cost(Block block) const {
    const BlockTotals& block_totals = totals[block];
    return std::isnan(block_totals.cost) ? edges.template compute_block_cost<Degrees>(block_totals)
                                         : block_totals.cost;
  }

  Count node_count_;
};

}  // namespace wellknit::sbm
