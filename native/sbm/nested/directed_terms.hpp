// The edge terms of an upper level of a directed network.
#pragma once

#include "sbm/nested/terms.hpp"

namespace wellknit::sbm {

class DirectedMultigraphEdges : public ArcCounts<SparseTable> {
 public:
  DirectedMultigraphEdges(const BlockGraph& groups, const UpperLevelCosts& upper_costs)
      : ArcCounts(groups, false), upper_costs_(upper_costs), sizes_(groups) {}

  template <class Degrees>
  static double compute_block_cost(const BlockTotals& group) {
    return Degrees::compute_cost(group.size, group.degree);
  }

  // Sums the delta of resizing both groups with fixed edge counts, and that of moving the edges.
  double compute_delta(const Move& move, Block group_count, Block group_count_after) const {
    const Count moved_size = move.group.size;
    const auto get_size_after = [&](Block group) {
      return sizes_[group] + moved_size * ((group == move.to) - (group == move.from));
    };
    double delta = sizes_.compute_resize_delta(*this, move.from, -moved_size, move.to) +
                   sizes_.compute_resize_delta(*this, move.to, moved_size, move.from);
    for_each_changed_pair(
        move, directions, [&](Block group, std::int32_t key, const EdgeTotals& added) {
          const Block other = directions.get_block(key);
          const Count edge_count = at(group, key).count, size = get_size_after(group);
          const bool resized = other != move.from && other != move.to;
          delta +=
              compute_multigraph_cost(size, get_size_after(other), edge_count + added.count) -
              compute_multigraph_cost(resized ? size : sizes_[group], sizes_[other], edge_count);
        });
    return delta + upper_costs_.compute_delta(move, group_count, group_count_after);
  }

  void apply_move(const Move& move) {
    for_each_changed_pair(
        move, directions,
        [&](Block group, std::int32_t key, const EdgeTotals& added) { add(group, key, added); });
    sizes_.apply_move(*this, move);
  }

 private:
  const UpperLevelCosts& upper_costs_;
  GroupSizes sizes_;
};

}  // namespace wellknit::sbm
