#include "sbm/blocks/data.hpp"

#include <numeric>

#include "sbm/models/combinatorics.hpp"

namespace wellknit::sbm {

void ModelData::build_edge_rows(Node node_count, const Attributes& attributes, auto get_new_index) {
  starts_.resize(node_count + 1);
  for (const auto endpoints : {attributes.sources, attributes.targets})
    for (Node v : endpoints) ++starts_[get_new_index(v)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  edges_.resize(starts_.back());
  covariates_.resize(has_covariates() ? edges_.size() : 0);
  edge_count = 0;
  // Filling backwards turns each row's end into its start.
  for (std::size_t i = attributes.sources.size(); i-- > 0;) {
    const Node count = weight_model == WeightModel::kCounts ? attributes.weights[i] : 1;
    const auto insert_entry = [&](Node node, Node neighbour, int direction) {
      const Offset slot = --starts_[node];
      edges_[slot] = {directions.make_key(neighbour, direction), count};
      if (has_covariates()) covariates_[slot] = attributes.weights[i];
      degrees_[directions.make_key(node, direction)] += count;
    };
    const Node source = get_new_index(attributes.sources[i]),
               target = get_new_index(attributes.targets[i]);
    insert_entry(source, target, EdgeDirections::kOut);
    insert_entry(target, source, directions.reverse(EdgeDirections::kOut));
    edge_count += count;
  }
}

void ModelData::summarise_weights(std::span<const double> weights) {
  Moments moments;
  resolution = INFINITY;
  for (const double weight : weights) {
    moments += {weight, weight * weight};
    if (weight != 0) resolution = std::min(resolution, std::abs(weight) / 10);
    if (weight_model == WeightModel::kCounts || weight_model == WeightModel::kPoisson)
      log_weight_factorials += log_factorial(weight);
  }
  const auto [mean, mean_square] = moments * (1. / weights.size());
  variance = std::max(mean_square - mean * mean, 0.);

  std::vector<double> sorted(weights.begin(), weights.end());
  const auto middle = sorted.begin() + (sorted.size() - 1) / 2;
  std::ranges::nth_element(sorted, middle);
  // If the median is the maximum, the edges with that weight count as heavy.
  const bool median_is_max = *middle == std::ranges::max(weights);
  heavy_threshold_ = median_is_max ? std::nextafter(*middle, -INFINITY) : *middle;
}

ModelData::ModelData(const Graph& graph, const Attributes& attributes,
                     std::span<const Node> new_indices)
    : directions{attributes.directed},
      weight_model(attributes.weight_model),
      types(attributes.types.size()),
      edge_count(graph.edge_count()),
      degrees_(directions.make_key(graph.node_count(), 0)) {
  const auto get_new_index = [&](Node v) { return new_indices.empty() ? v : new_indices[v]; };
  for (Node v = 0; v < std::ssize(types); ++v) types[get_new_index(v)] = attributes.types[v];
  if (attributes.directed || weight_model != WeightModel::kNone) {
    build_edge_rows(graph.node_count(), attributes, get_new_index);
  } else {
    for (Node v = 0; v < graph.node_count(); ++v) degrees_[v] = graph.degree(v);
  }
  if (!attributes.weights.empty()) summarise_weights(attributes.weights);
  classes = DegreeClasses(degrees_, directions.count());
  if (is_simple()) degrees_ = {};
}

}  // namespace wellknit::sbm
