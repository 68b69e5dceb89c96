// The objectives of the nested model's levels: a level's own terms plus its UpperLevelCosts.
#pragma once

#include "sbm/nested/upper_level_costs.hpp"

namespace wellknit::sbm {

template <class Matrix>
class LowestLevelMatrix : public Matrix {
 public:
  template <class... Options>
  LowestLevelMatrix(const BlockGraph& blocks, const UpperLevelCosts& upper_costs,
                    Options... options)
      : Matrix(blocks, options...), upper_costs_(upper_costs) {}

  double compute_delta(const Move& move, Block block_count, Block block_count_after) const {
    return this->compute_likelihood_delta(move) +
           upper_costs_.compute_delta(move, block_count, block_count_after);
  }

 private:
  const UpperLevelCosts& upper_costs_;
};

template <class Matrix>
concept HasDenseRows = std::is_pointer_v<decltype(std::declval<Matrix>().row(0))>;

template <class Matrix>
struct LowestLevel {
  using Degrees = CorrectedDegreeTerms;
  using Edges = LowestLevelMatrix<Matrix>;
  static constexpr tuning::SearchSettings kSettings =
      HasDenseRows<Matrix> ? tuning::kLowestLevel : tuning::kSparseLowestLevel;
};

// A pair's cost depends on the sizes of both groups, so a move changes the costs of two entire
// rows.
class GroupSizes {
 public:
  explicit GroupSizes(const BlockGraph& groups) : unit_deltas_(groups.count()) {
    for (const Group& group : groups) sizes_.push_back(group.size);
    groups.for_each_in_parallel([&](Block group) {
      UnitDeltas deltas;
      for (const auto [key, edge_count] : groups[group].keyed_edges())
        add_link(deltas, group, groups.data().directions.get_block(key), edge_count);
      unit_deltas_[group] = deltas;
    });
  }

  Count operator[](Block group) const { return sizes_[group]; }

  // Returns the delta of the group's edges to all other groups when it gains `added` children.
  double compute_resize_delta(const auto& matrix, Block group, Count added) const {
    return added == -1  ? unit_deltas_[group].down
           : added == 1 ? unit_deltas_[group].up
                        : recompute_resize_delta(matrix, group, added);
  }

  // The same, without its edges to `excluded`.
  double compute_resize_delta(const auto& matrix, Block group, Count added, Block excluded) const {
    double delta = compute_resize_delta(matrix, group, added);
    for (int direction = 0; direction < matrix.directions.count(); ++direction)
      delta -= compute_pair_resize_delta(
          group, added, excluded,
          matrix.row(matrix.directions.make_key(group, direction))[excluded]);
    return delta;
  }

  // Call after `move` has been applied to `matrix`.
  void apply_move(const auto& matrix, const Move& move) {
    sizes_[move.from] -= move.group.size, sizes_[move.to] += move.group.size;
    update_unit_deltas(matrix, move.from), update_unit_deltas(matrix, move.to);
  }

 private:
  // Cached resize deltas for -1 and +1 children. A move updates those of its own two groups; the
  // others become slightly stale, since its effects on them nearly cancel.
  struct UnitDeltas {
    double down = 0, up = 0;
  };

  void add_link(UnitDeltas& deltas, Block group, Block other, Count edge_count) const {
    deltas.down += compute_pair_resize_delta(group, -1, other, edge_count),
        deltas.up += compute_pair_resize_delta(group, 1, other, edge_count);
  }

  static void for_each_link(const auto& matrix, Block group, auto visit) {
    for (int direction = 0; direction < matrix.directions.count(); ++direction)
      matrix.row(matrix.directions.make_key(group, direction))
          .for_each([&](Block other, Count edge_count) {
            if (other != group) visit(other, edge_count);
          });
  }

  void update_unit_deltas(const auto& matrix, Block group) {
    UnitDeltas deltas;
    for_each_link(matrix, group, [&](Block other, Count edge_count) {
      add_link(deltas, group, other, edge_count);
    });
    unit_deltas_[group] = deltas;
  }

  double recompute_resize_delta(const auto& matrix, Block group, Count added) const {
    double delta = 0;
    for_each_link(matrix, group, [&](Block other, Count edge_count) {
      delta += compute_pair_resize_delta(group, added, other, edge_count);
    });
    return delta;
  }

  [[gnu::always_inline]] double compute_pair_resize_delta(Block group, Count added, Block other,
                                                          Count edge_count) const {
    return compute_multigraph_cost(sizes_[group] + added, sizes_[other], edge_count) -
           compute_multigraph_cost(sizes_[group], sizes_[other], edge_count);
  }

  std::vector<Count> sizes_;
  std::vector<UnitDeltas> unit_deltas_;
};

class MultigraphEdges : public EdgeCounts<SparseTable> {
 public:
  MultigraphEdges(const BlockGraph& groups, const UpperLevelCosts& upper_costs)
      : EdgeCounts(groups), upper_costs_(upper_costs), sizes_(groups) {}

  template <class Degrees>
  static double compute_block_cost(const BlockTotals& group) {
    return Degrees::compute_cost(group.size, group.degree);
  }

  double compute_removal_delta(const Group& item, Block from) const {
    return sizes_.compute_resize_delta(*this, from, -item.size) + compute_row_delta(item, from, -1);
  }

  double compute_delta(const Move& move, Block group_count, Block group_count_after) const {
    const Group& item = move.group;
    const Count from = sizes_[move.from], to = sizes_[move.to];
    const Count from_size_after = from - item.size, to_size_after = to + item.size;
    const Count from_internal = row(move.from)[move.from] / 2;
    const Count to_internal = row(move.to)[move.to] / 2;
    const Count shared_edge_count = row(move.from)[move.to];
    return sizes_.compute_resize_delta(*this, move.to, item.size, move.from) +
           compute_row_delta(item, move.to, 1) +
           compute_multigraph_cost(directions, from_size_after,
                                   from_internal - item.internal - item.edges_to_own_block) -
           compute_multigraph_cost(directions, from, from_internal) +
           compute_multigraph_cost(directions, to_size_after,
                                   to_internal + item.internal + move.edges_to_target) -
           compute_multigraph_cost(directions, to, to_internal) +
           compute_multigraph_cost(
               from_size_after, to_size_after,
               shared_edge_count + item.edges_to_own_block - move.edges_to_target) -
           compute_multigraph_cost(from_size_after, to, shared_edge_count - move.edges_to_target) +
           upper_costs_.compute_delta(move, group_count, group_count_after);
  }

  void apply_move(const Move& move) {
    EdgeCounts::apply_move(move);
    sizes_.apply_move(*this, move);
  }

 private:
  // The delta of the item's edges to other groups, at the new size of `group`.
  double compute_row_delta(const Group& item, Block group, int sign) const {
    const auto& row = this->row(group);
    const Count after = sizes_[group] + sign * item.size;
    if (after == 0) return 0;
    double delta = 0;
    for (const auto [other, edge_count] : item.links) {
      if (other == group) continue;
      const Count current_count = row[other];
      delta += log_rising(after * sizes_[other] + current_count - 1, sign * edge_count) -
               log_rising(current_count, sign * edge_count);
    }
    return delta;
  }

  const UpperLevelCosts& upper_costs_;
  GroupSizes sizes_;
};

struct NoDegreeTerms {
  static constexpr bool kIsDegreeCorrected = false;

  static double compute_cost(Count size, Count) { return -log_factorial(size); }
};

// Its deltas omit covariates, which only the hierarchy's total description length includes.
template <class EdgeTerms>
struct UpperLevel {
  using Degrees = NoDegreeTerms;
  using Edges = EdgeTerms;
  static constexpr tuning::SearchSettings kSettings = tuning::kUpperLevel;
};

}  // namespace wellknit::sbm
