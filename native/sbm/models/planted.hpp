// The planted partition (Zhang and Peixoto 2020): a count of edges inside each block, and one rate
// for all edges between blocks. It needs no matrix, so any number of blocks is cheap.
#pragma once

#include "sbm/search/proposer.hpp"

namespace wellknit::sbm {

class PlantedEdges {
 public:
  explicit PlantedEdges(const BlockGraph& blocks)
      : edge_count_(blocks.edge_count()), external_edge_count_(edge_count_ - blocks.internal()) {
    update_marginal_cost(blocks.count());
  }

  template <class Degrees>
  static double compute_block_cost(const BlockTotals& block) {
    return Degrees::compute_cost(block.size, block.degree) - log_pairings(block.internal);
  }

  // The cost of one more external edge.
  double marginal_cost() const { return marginal_cost_; }

  // The marginal cost changes slowly, so it is updated between sweeps and not after each move.
  void update_marginal_cost(Block block_count) {
    const Count external_edge_count = std::min(external_edge_count_, edge_count_ - 1);
    if (external_edge_count >= 0)
      marginal_cost_ = compute_cost(external_edge_count + 1, block_count) -
                       compute_cost(external_edge_count, block_count);
  }

  static double compute_removal_delta(const Group&, Block) { return 0; }

  double compute_delta(const Move& move, Block block_count, Block block_count_after) const {
    const Count added = move.group.edges_to_own_block - move.edges_to_target;
    if (block_count_after == block_count) return added * marginal_cost_;
    return compute_cost(external_edge_count_ + added, block_count_after) -
           compute_cost(external_edge_count_, block_count);
  }

  double estimate_merge_delta(const Group& group, Count edge_count,
                              const BlockTotals& other) const {
    return log_rising(other.degree, group.degree) -
           log_rising(other.internal, group.internal + edge_count) -
           edge_count * (marginal_cost_ + std::numbers::ln2);
  }

  void apply_move(const Move& move) {
    external_edge_count_ += move.group.edges_to_own_block - move.edges_to_target;
  }

 private:
  double compute_cost(Count external_edge_count, Block block_count) const {
    return compute_planted_external_cost(external_edge_count, block_count) +
           compute_planted_prior(edge_count_, external_edge_count, block_count);
  }

  Count edge_count_, external_edge_count_;
  double marginal_cost_ = 0;
};

// Proposes the best of the blocks of a node's neighbours, each scored by a few table look-ups.
struct NeighbourProposer : ProposerDefaults {
  Target propose_target(const auto& state, const Visit& visit) const {
    const Group& node = visit.item;
    if (node.links.empty()) return {};
    const auto count_same_degree = [&](Block block) {
      return state.histograms.at(node.classes[0].key, block);
    };
    const double marginal_cost = state.edges.marginal_cost() + std::numbers::ln2;
    const auto compute_cost = [&](Count edge_count, Count internal_edge_count, Count degree,
                                  Count same_degree_count) {
      return log_rising(degree, node.degree) - log_rising(internal_edge_count, edge_count) -
             edge_count * marginal_cost - log_count(same_degree_count + 1);
    };
    const BlockTotals& own_totals = state.totals[visit.block];
    const auto same_degree_count = std::max(count_same_degree(visit.block) - 1, 0);
    const double stay_cost =
        tuning::kPlantedErrorBound / own_totals.size +
        compute_cost(node.edges_to_own_block, own_totals.internal - node.edges_to_own_block,
                     own_totals.degree - node.degree, same_degree_count);
    GumbelSampler sampler(visit);
    for (const auto [block, edge_count] : node.links) {
      if (2 * edge_count < node.max_entry.count) continue;
      const BlockTotals& other = state.totals[block];
      if (other.type != node.type) continue;
      sampler.add_candidate(
          block, compute_cost(edge_count, other.internal, other.degree, count_same_degree(block)) -
                     stay_cost);
    }
    return sampler.best_target;
  }
};

struct PlantedPartition {
  static constexpr Model kModel = Model::kPlantedPartition;
  using Degrees = CorrectedDegreeTerms;
  using Edges = PlantedEdges;
  static constexpr tuning::SearchSettings kSettings = tuning::kPlanted;

  static double estimate_description_length(const BlockGraph& blocks) {
    return compute_description_length(kModel, blocks, Precision::kEstimate).total();
  }
  static Block get_max_block_count(const SearchContext& search) { return search.nodes.count(); }
  static float compute_merge_tolerance(const BlockGraph&) { return 0; }
  static void call_with_proposer(SearchContext&, const BlockGraph&, auto sweep) {
    sweep(NeighbourProposer{});
  }
};

}  // namespace wellknit::sbm
