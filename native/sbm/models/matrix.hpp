// The description length terms of the edge counts between blocks, updated incrementally.
#pragma once

#include "sbm/blocks/pair_tables.hpp"
#include "sbm/search/state.hpp"

namespace wellknit::sbm {

// The parts of the Edges interface (search/state.hpp) that all block matrices share.
struct MatrixTerms {
  // A matrix caches no marginal cost.
  void update_marginal_cost(Block) {}

  static double compute_removal_delta(const Group&, Block) { return 0; }

  static double estimate_merge_delta(const Group& group, Count edge_count,
                                     const BlockTotals& other) {
    return -edge_count / static_cast<double>(other.degree + group.degree);
  }
};

// The edges between each pair of blocks. The diagonal counts each edge twice.
template <template <class> class Table>
class EdgeCounts : public MatrixTerms {
 public:
  static constexpr EdgeDirections directions{};

  explicit EdgeCounts(const BlockGraph& blocks) : counts_(blocks) {
    blocks.for_each_in_parallel([&](Block block) {
      at(block, block) = 2 * blocks[block].internal;
      for (const auto [other, count] : blocks[block].links) at(block, other) = count;
    });
  }

  decltype(auto) row(Block block) const { return counts_.row(block); }

  template <class Degrees>
  static double compute_block_cost(const BlockTotals& block) {
    return Degrees::compute_cost(block.size, block.degree) - log_pairings(block.internal);
  }

  double compute_removal_delta(const Group& group, Block block) const {
    const auto& from = row(block);
    double delta = 0;
    for (const auto [other, count] : group.links) delta -= log_rising(from[other], -count);
    return delta;
  }

  double compute_likelihood_delta(const Move& move) const {
    const auto& to = row(move.to);
    if constexpr (requires { to.prefetch(move.group.links); }) to.prefetch(move.group.links);
    double delta = log_rising(to[move.to], move.edges_to_target) -
                   log_rising(to[move.from] - move.edges_to_target, move.group.edges_to_own_block);
    for (const auto [block, count] : move.group.links) delta -= log_rising(to[block], count);
    return delta;
  }

  void apply_move(const Move& move) {
    const auto move_edges = [&](Block block, std::int32_t count) {
      at(move.from, block) -= count, at(block, move.from) -= count;
      at(move.to, block) += count, at(block, move.to) += count;
    };
    for (const auto [block, count] : move.group.links) move_edges(block, count);
    move_edges(move.from, move.group.edges_to_own_block);
    at(move.from, move.from) -= 2 * move.group.internal;
    at(move.to, move.to) += 2 * move.group.internal;
  }

 private:
  std::int32_t& at(Block r, Block s) { return counts_.at(r, s); }

  Table<std::int32_t> counts_;
};

using BlockMatrix = EdgeCounts<DenseTable>;

}  // namespace wellknit::sbm
