// The description length of edge covariates (Peixoto 2018, "Nonparametric weighted stochastic block
// models") in graph-tool's microcanonical form: the weights of each pair of blocks given their
// total, and then those totals in the same way.
#pragma once

#include "sbm/blocks/block_graph.hpp"
#include "sbm/models/combinatorics.hpp"

namespace wellknit::sbm {

// Sums over pairs of blocks: the sufficient statistics for the cost of their totals.
struct CovariateSums {
  double cost = 0;                         // of the weights, given the totals
  EdgeTotals totals;                       // each pair's total as one weight
  std::int32_t multi_edge_pair_count = 0;  // the pairs with more than one edge
  double squared_deviations = 0;           // summed over those pairs

  void add(const CovariateSums& pair, int sign) {
    cost += sign * pair.cost, multi_edge_pair_count += sign * pair.multi_edge_pair_count,
        squared_deviations += sign * pair.squared_deviations;
    totals = totals + (sign > 0 ? pair.totals : -pair.totals);
  }
};

class Covariates {
 public:
  explicit Covariates(const ModelData& data)
      : model_(data.weight_model), resolution_(data.resolution) {}

  // Returns the model of the pairs' totals. Totals of Poisson weights are geometric.
  Covariates make_totals_model() const {
    Covariates upper = *this;
    if (model_ == WeightModel::kPoisson) upper.model_ = WeightModel::kGeometric;
    return upper;
  }

  CovariateSums summarise_pair(const EdgeTotals& edge_totals) const {
    if (edge_totals.count == 0) return {};
    const double sum = edge_totals.moments.sum;
    const bool has_deviations = model_ == WeightModel::kNormal && edge_totals.count > 1;
    return {compute_cost(edge_totals),
            {1, {sum, sum * sum}},
            has_deviations,
            has_deviations ? compute_squared_deviations(edge_totals) : 0};
  }

  CovariateSums summarise_pairs(const BlockGraph& blocks) const {
    CovariateSums sums;
    blocks.for_each_pair([&](Block, Block, const EdgeTotals& edge_totals) {
      sums.add(summarise_pair(edge_totals), 1);
    });
    return sums;
  }

  // Includes, under the normal model, the cost of each pair's squared deviations.
  double compute_weights_cost(const CovariateSums& sums) const {
    return sums.cost +
           compute_exponential_cost(sums.multi_edge_pair_count, sums.squared_deviations);
  }
  double compute_totals_cost(const CovariateSums& sums) const {
    return make_totals_model().compute_cost(sums.totals);
  }

  double compute_exponential_cost(Count count, double sum) const {
    return count < 2 || sum < resolution_ ? 0
                                          : (count - 1) * std::log(sum) - log_factorial(count - 1);
  }

 private:
  // Returns zero for equal weights, whatever the rounding error.
  static double compute_squared_deviations(const EdgeTotals& edge_totals) {
    constexpr double kRoundingTolerance = 1e-11;
    const auto [sum, squares] = edge_totals.moments;
    const double squared_deviations = squares - sum * (sum / edge_totals.count);
    return squared_deviations > kRoundingTolerance * squares ? squared_deviations : 0;
  }

  double compute_cost(const EdgeTotals& edge_totals) const {
    const Count count = edge_totals.count;
    const double sum = edge_totals.moments.sum;
    if (count == 0) return 0;
    switch (model_) {
      case WeightModel::kGeometric:
        return log_multisets(count, sum);
      case WeightModel::kPoisson:  // without the factorials of the weights
        return sum * log_count(count) - log_factorial(sum);
      case WeightModel::kExponential:
        return compute_exponential_cost(count, sum);
      default:
        const double deviations = count > 1 ? compute_squared_deviations(edge_totals) : 0;
        if (deviations == 0 || deviations < resolution_ * resolution_) return 0;
        return ((count - 3) * std::log(deviations) + (count - 1) * kLogPi - log_count(count)) / 2 -
               log_gamma_of_half(count - 1);
    }
  }

  WeightModel model_;
  double resolution_;
};

}  // namespace wellknit::sbm
