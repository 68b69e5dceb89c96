// The block matrix of directed edges or edges with covariates, and its description length terms,
// updated incrementally.
#pragma once

#include "sbm/models/covariates.hpp"
#include "sbm/models/matrix.hpp"

namespace wellknit::sbm {

// Calls visit(block, key, added) once for each pair of blocks whose edges `move` changes.
void for_each_changed_pair(const Move& move, EdgeDirections directions, auto visit) {
  const Arcs& arcs = *move.group.arcs;
  EdgeTotals to_source[2], to_destination[2];
  for (std::size_t i = 0; i < arcs.counts.size(); ++i) {
    const auto key = arcs.counts[i].key;
    if (directions.get_block(key) == move.from) {
      to_source[directions.get_direction(key)] = arcs[i];
    } else if (directions.get_block(key) == move.to) {
      to_destination[directions.get_direction(key)] = arcs[i];
    } else {
      visit(move.from, key, -arcs[i]);
      visit(move.to, key, arcs[i]);
    }
  }
  const EdgeTotals internal{move.group.internal, arcs.internal};
  visit(move.from, directions.make_key(move.from, EdgeDirections::kOut),
        -(to_source[0] + to_source[1] + internal));
  visit(move.to, directions.make_key(move.to, EdgeDirections::kOut),
        to_destination[0] + to_destination[1] + internal);
  for (int direction = 0; direction < directions.count(); ++direction)
    visit(move.from, directions.make_key(move.to, direction),
          to_source[directions.reverse(direction)] + -to_destination[direction]);
}

// Row `key` holds each block's arc with that key, so every pair is stored twice. If undirected, the
// diagonal therefore counts each edge twice.
template <template <class> class Table>
class ArcCounts : public MatrixTerms {
 public:
  ArcCounts(const BlockGraph& blocks, bool weighted)
      : directions(blocks.data().directions),
        weighted_(weighted),
        squared_(weighted && blocks.data().weight_model == WeightModel::kNormal),
        counts_(blocks, directions.count()),
        sums_(blocks, weighted_ * directions.count()),
        squares_(blocks, squared_ * directions.count()) {
    blocks.for_each_pair([&](Block r, Block s, const EdgeTotals& edge_totals) {
      add(r, directions.make_key(s, EdgeDirections::kOut), edge_totals);
    });
  }

  decltype(auto) row(std::int32_t key) const { return counts_.row(key); }
  decltype(auto) sums(std::int32_t key) const { return sums_.row(key); }
  decltype(auto) squares(std::int32_t key) const { return squares_.row(key); }

  EdgeTotals at(Block block, std::int32_t key) const {
    const auto [neighbour, reversed_key] =
        reverse_arc(block, key);  // a move reads the same few reversed rows
    const EdgeTotals edge_totals{row(reversed_key)[neighbour],
                                 {weighted_ ? sums(reversed_key)[neighbour] : 0,
                                  squared_ ? squares(reversed_key)[neighbour] : 0}};
    return directions.directed || key != block
               ? edge_totals
               : EdgeTotals{edge_totals.count / 2, edge_totals.moments * 0.5};
  }

  void add(Block block, std::int32_t key, const EdgeTotals& edge_totals) {
    for (const auto& [row_block, arc] : {std::pair(block, key), reverse_arc(block, key)}) {
      // Reset the sums of an empty pair, so that rounding errors do not accumulate.
      const bool has_edges = (counts_.at(arc, row_block) += edge_totals.count) != 0;
      if (weighted_)
        sums_.at(arc, row_block) = has_edges * (sums_.at(arc, row_block) + edge_totals.moments.sum);
      if (squared_)
        squares_.at(arc, row_block) =
            has_edges * (squares_.at(arc, row_block) + edge_totals.moments.squares);
    }
  }

  const EdgeDirections directions;

 private:
  std::pair<Block, std::int32_t> reverse_arc(Block block, std::int32_t key) const {
    return {directions.get_block(key),
            directions.make_key(block, directions.reverse(directions.get_direction(key)))};
  }

  bool weighted_, squared_;
  Table<std::int32_t> counts_;
  Table<double> sums_, squares_;
};

template <template <class> class Table>
class ArcMatrix : public ArcCounts<Table> {
 public:
  using ArcCounts<Table>::directions;

  // The cost of the pairs' covariate totals is multiplied by `totals_weight`.
  explicit ArcMatrix(const BlockGraph& blocks, double totals_weight = 1)
      : ArcCounts<Table>(blocks, blocks.data().has_covariates()),
        weighted_(blocks.data().has_covariates()),
        covariates_(blocks.data()),
        totals_weight_(totals_weight) {
    if (weighted_)
      sums_ = covariates_.summarise_pairs(blocks), weights_cost_ = compute_weights_cost(sums_);
  }

  template <class Degrees>
  double compute_block_cost(const BlockTotals& block) const {
    if (!directions.directed) return BlockMatrix::compute_block_cost<Degrees>(block);
    // Each direction's cost includes the partition prior's -log(size!), which must count only once.
    return Degrees::compute_cost(block.size, block.degree - block.in_degree) +
           Degrees::compute_cost(block.size, block.in_degree) + log_factorial(block.size) -
           log_factorial(block.internal);
  }

  double compute_likelihood_delta(const Move& move) const {
    double delta = 0;
    CovariateSums sums = sums_;
    for_each_changed_pair(move, directions,
                          [&](Block block, std::int32_t key, const EdgeTotals& added) {
                            const EdgeTotals old_totals = this->at(block, key);
                            if (directions.get_block(key) != block)
                              delta -= log_rising(old_totals.count, added.count);
                            if (weighted_) update_pair_sums(sums, old_totals, added);
                          });
    return weighted_ ? delta + compute_weights_cost(sums) - weights_cost_ : delta;
  }

  void apply_move(const Move& move) {
    for_each_changed_pair(move, directions,
                          [&](Block block, std::int32_t key, const EdgeTotals& added) {
                            if (weighted_) update_pair_sums(sums_, this->at(block, key), added);
                            this->add(block, key, added);
                          });
    if (weighted_) weights_cost_ = compute_weights_cost(sums_);
  }

 private:
  void update_pair_sums(CovariateSums& sums, const EdgeTotals& old_totals,
                        const EdgeTotals& added) const {
    sums.add(covariates_.summarise_pair(old_totals), -1);
    sums.add(covariates_.summarise_pair(old_totals + added), 1);
  }

  double compute_weights_cost(const CovariateSums& sums) const {
    return covariates_.compute_weights_cost(sums) +
           totals_weight_ * covariates_.compute_totals_cost(sums);
  }

  bool weighted_;
  Covariates covariates_;
  double totals_weight_, weights_cost_ = 0;
  CovariateSums sums_;
};

}  // namespace wellknit::sbm
