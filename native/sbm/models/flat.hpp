// The flat block models (Peixoto 2017), with degree correction and without.
#pragma once

#include "sbm/models/matrix_proposer.hpp"

namespace wellknit::sbm {

// A block matrix under the flat prior, whose block counts are small enough for dense storage.
template <class Matrix>
class FlatMatrix : public Matrix {
 public:
  explicit FlatMatrix(const BlockGraph& blocks)
      : Matrix(blocks),
        data_(&blocks.data()),
        initial_block_count_(blocks.count()),
        initial_marginal_cost_(compute_marginal_block_cost(*data_, initial_block_count_)) {}

  double compute_delta(const Move& move, Block block_count, Block block_count_after) const {
    const double delta = this->compute_likelihood_delta(move);
    if (block_count_after == block_count) return delta;
    return delta - (block_count == initial_block_count_
                        ? initial_marginal_cost_
                        : compute_marginal_block_cost(*data_, block_count));
  }

 private:
  const ModelData* data_;
  Block initial_block_count_;  // at which all merge candidates are evaluated
  double initial_marginal_cost_;
};

// `Matrix` is BlockMatrix, or DenseArcMatrix for data that have arcs.
template <Model kName, class DegreeTerms, class Matrix>
struct FlatModel {
  static constexpr Model kModel = kName;
  using Degrees = DegreeTerms;
  using Edges = FlatMatrix<Matrix>;
  static constexpr tuning::SearchSettings kSettings = tuning::kMatrix;

  static double estimate_description_length(const BlockGraph& blocks) {
    return compute_description_length(kModel, blocks, Precision::kEstimate).total();
  }
  static Block get_max_block_count(const SearchContext& search) {
    return search.get_max_dense_block_count();
  }
  static float compute_merge_tolerance(const BlockGraph& blocks) {
    return tuning::kMatrixMergeTolerance *
           compute_marginal_block_cost(blocks.data(), blocks.count());
  }
  static void call_with_proposer(SearchContext& search, const BlockGraph& blocks, auto sweep) {
    if (search.constraint.allows_non_adjacent())
      return sweep(MatrixProposer(blocks, search.random));
    sweep(DeltaProposer{{}, /*linked_only=*/true});
  }
};

template <class Matrix>
using DegreeCorrected = FlatModel<Model::kDegreeCorrected, CorrectedDegreeTerms, Matrix>;
template <class Matrix>
using NonDegreeCorrected = FlatModel<Model::kNonDegreeCorrected, UncorrectedDegreeTerms, Matrix>;

}  // namespace wellknit::sbm
