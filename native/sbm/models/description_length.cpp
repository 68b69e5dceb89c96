#include "sbm/models/description_length.hpp"

#include "sbm/models/covariates.hpp"
#include "sbm/models/integer_partitions.hpp"

namespace wellknit::sbm {
namespace {

void add_degree_terms(DescriptionLength& terms, const BlockGraph& blocks, Precision precision) {
  const DegreeClasses& classes = blocks.data().classes;
  std::vector<PartitionQuery> degree_sequences;
  for (const Group& block : blocks) {
    for (int direction = 0; direction < blocks.data().directions.count(); ++direction) {
      const Count degree = get_directed_degree(block, direction);
      terms.adjacency += log_factorial(degree);
      terms.degrees += log_factorial(block.size);
      if (precision == Precision::kExact) {
        degree_sequences.push_back({degree, block.size});
      } else {
        terms.degrees += estimate_log_partitions(degree, block.size);
      }
    }
    for (const KeyCount& same_degree : block.classes)
      terms.degrees -= log_factorial(same_degree.count);
  }
  terms.degrees += sum_log_partitions(std::move(degree_sequences));
  for (int c = 0; c < classes.count(); ++c)
    terms.adjacency -= classes.frequency[c] * log_factorial(classes.degree[c]);
}

}  // namespace

DescriptionLength compute_description_length(Model model, const BlockGraph& blocks,
                                             Precision precision) {
  const ModelData& data = blocks.data();
  DescriptionLength terms;
  Count node_count = 0, internal_edge_count = 0;
  for (const Group& block : blocks) {
    node_count += block.size, internal_edge_count += block.internal;
    terms.adjacency -=
        data.directions.directed ? log_factorial(block.internal) : log_pairings(block.internal);
    terms.partition -= log_factorial(block.size);
  }
  const Count edge_count = blocks.edge_count();
  terms.partition += compute_partition_prior(node_count, blocks.count());

  if (model == Model::kPlantedPartition) {
    terms.adjacency +=
        compute_planted_external_cost(edge_count - internal_edge_count, blocks.count());
    terms.edge_counts =
        compute_planted_prior(edge_count, edge_count - internal_edge_count, blocks.count());
  } else {
    for (const Group& block : blocks)  // each pair is visited twice
      for (const KeyCount& pair : block.keyed_edges())
        terms.adjacency -= log_factorial(pair.count) / 2;
    terms.edge_counts = compute_matrix_prior(data, blocks.count());
  }

  if (model == Model::kNonDegreeCorrected) {
    for (const Group& block : blocks) terms.adjacency += block.degree * log_count(block.size);
  } else {
    add_degree_terms(terms, blocks, precision);
  }

  (data.has_covariates() ? terms.weights : terms.adjacency) += data.log_weight_factorials;
  if (data.has_covariates()) {
    const Covariates covariates(data);
    const CovariateSums sums = covariates.summarise_pairs(blocks);
    terms.weights += covariates.compute_weights_cost(sums) + covariates.compute_totals_cost(sums);
  }
  return terms;
}

double estimate_uncorrected_excess(const BlockGraph& blocks) {
  const ModelData& data = blocks.data();
  const double marginal_cost = compute_marginal_block_cost(data, blocks.count() + 1);
  double cost = 0;
  for (const Group& block : blocks) {
    double likelihood_loss = block.degree * log_count(block.size);
    for (const auto [degree_class, node_count] : block.classes)
      likelihood_loss +=
          log_factorial(node_count) + node_count * log_factorial(data.classes.degree[degree_class]);
    for (int direction = 0; direction < data.directions.count(); ++direction) {
      likelihood_loss -=
          log_factorial(get_directed_degree(block, direction)) + log_factorial(block.size);
      cost -= estimate_log_partitions(get_directed_degree(block, direction), block.size);
    }
    cost += std::min(likelihood_loss, marginal_cost);
  }
  return cost;
}

}  // namespace wellknit::sbm
