// Proposes a target block from approximate scores, computed for a tile of eight blocks at a time:
// all tiles while there are few, and otherwise a sample of likely ones.
#pragma once

#include "sbm/blocks/endpoint_samples.hpp"
#include "sbm/models/arc_matrix.hpp"
#include "sbm/search/proposer.hpp"

namespace wellknit::sbm {

using DenseArcMatrix = ArcMatrix<DenseTable>;

// The prior's cost per edge, by arc key and block. Blocks with the same parent share a row.
struct EdgeCostTable {
  std::span<const Block> parent_of;
  EdgeDirections directions;
  std::size_t stride;
  std::vector<float> edge_costs;

  const float* row(std::int32_t key) const {
    return &edge_costs[directions.make_key(parent_of[directions.get_block(key)],
                                           directions.get_direction(key)) *
                       stride];
  }
};

class MatrixProposer {
 public:
  MatrixProposer(const BlockGraph& blocks, Random& random,
                 const EdgeCostTable* edge_costs = nullptr);

  template <class Objective>
  void refresh_block(const State<Objective>& state, Block block) {
    const BlockTotals& totals = state.totals[block];
    // Each direction's cost includes the partition prior's term, which must count only once.
    offsets_[block] = data_.directions.directed ? log_count(totals.size + 1) : 0;
    for (int direction = 0; direction < data_.directions.count(); ++direction) {
      const auto degree = get_directed_degree(totals, direction);
      const auto insertion = totals.size
                                 ? Objective::Degrees::estimate_insertion_cost(totals.size, degree)
                                 : kExcluded;
      offsets_[block] += insertion.offset, scales_[direction][block] = insertion.scale;
    }
  }

  template <class Objective>
  Target propose_target(const State<Objective>& state, const Visit& visit) const {
    const Group& node = visit.item;
    Tables tables{
        data_, edge_costs_, offsets_.data(), types_.empty() ? nullptr : types_.data(), {}};
    for (int direction = 0; direction < data_.directions.count(); ++direction) {
      const float degree = get_directed_degree(node, direction);
      constexpr bool kScaleIsDegree = Objective::Degrees::kIsDegreeCorrected;
      tables.directions[direction] = {
          scales_[direction].data(), &state.histograms.at(node.classes[direction].key, 0), degree,
          kScaleIsDegree ? degree : 1, kScaleIsDegree ? compute_rising_shift(degree) : 0};
    }
    Target target = find_best_target(state.edges, tables, visit);
    // The error grows with the degree, and is largest in a small block.
    target.delta -= node.degree * (tuning::kErrorPerEdge + 1.f / state.totals[visit.block].size);
    return target;
  }

  float get_error_bound(const auto& state, const Group& node, Block from, Block to) const {
    const auto size = std::min(state.totals[from].size, state.totals[to].size);
    if (node.degree > tuning::kMaxUnevaluatedDegree || size <= tuning::kLargeBlockSize ||
        data_.has_covariates())
      return INFINITY;
    return 2 * tuning::kErrorPerEdge * node.degree;
  }

  // The inputs of one node's scores, besides the matrix.
  struct Tables {
    struct DirectionTerms {
      const float* scales;
      const std::int32_t* same_degree;
      float degree, own_scale, scale_shift;
    };
    const ModelData& data;
    const EdgeCostTable* edge_costs;  // if any
    const float* offsets;
    const std::int32_t* types;  // if any
    DirectionTerms directions[2];
  };

 private:
  static constexpr InsertionCost kExcluded{1e30f, 1};

  template <int kTileCount>
  void choose_tiles(const Visit& visit, Block* tiles) const;
  template <int kTileCount, class Matrix>
  Target score_tiles(const Matrix&, const Tables&, const Visit&) const;
  Target find_best_target(const BlockMatrix&, const Tables&, const Visit&) const;
  Target find_best_target(const DenseArcMatrix&, const Tables&, const Visit&) const;

  const ModelData& data_;
  const EdgeCostTable* edge_costs_;
  std::vector<float> offsets_, scales_[2];
  std::vector<std::int32_t> types_;
  EndpointSamples endpoint_samples_;
};

}  // namespace wellknit::sbm
