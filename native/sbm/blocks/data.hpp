// The observed data of a block model: the graph with its directions, weights and node types.
#pragma once

#include "sbm/blocks/arcs.hpp"
#include "sbm/blocks/degree_classes.hpp"

namespace wellknit::sbm {

// Interprets a weight as an edge multiplicity (kCounts) or as an edge covariate.
enum class WeightModel { kNone, kCounts, kGeometric, kPoisson, kExponential, kNormal };

// The data that the simple graph omits. Each array may be empty.
struct Attributes {
  std::span<const Node> sources, targets;  // each edge once, or once for each of its directions
  std::span<const double> weights;
  WeightModel weight_model = WeightModel::kNone;
  bool directed = false;
  std::span<const Node> types;

  // Drops directions, covariates and types, and keeps edge multiplicities.
  Attributes keep_only_counts() const {
    if (weight_model != WeightModel::kCounts) return {};
    return {sources, targets, weights, weight_model, false, {}};
  }
};

class ModelData {
 public:
  // Node v of `attributes` is node new_indices[v] of `graph`, or node v if `new_indices` is empty.
  ModelData(const Graph& graph, const Attributes& attributes,
            std::span<const Node> new_indices = {});

  // Whether the data have neither directions nor weights.
  bool is_simple() const { return starts_.empty(); }
  bool has_covariates() const { return weight_model > WeightModel::kCounts; }
  // Whether groups have arcs as well as links.
  bool has_arcs() const { return directions.directed || has_covariates(); }

  // Only if !is_simple(): the edges of v, keyed by neighbour and direction, and their covariates.
  std::span<const KeyCount> edges(Node v) const { return row(edges_, v); }
  std::span<const double> covariates(Node v) const { return row(covariates_, v); }
  Node degree(Node v, int direction) const { return degrees_[directions.make_key(v, direction)]; }

  // Whether the weight of the edge at index `edge` in the row of v is above the median.
  bool is_heavy(Node v, std::size_t edge) const {
    return (has_covariates() ? covariates(v)[edge] : edges(v)[edge].count) > heavy_threshold_;
  }

  EdgeDirections directions;
  WeightModel weight_model;
  DegreeClasses classes;
  std::vector<Node> types;
  Offset edge_count;  // parallel ones included
  // Weight statistics: a tenth of the smallest magnitude, below which a sum is treated as zero; the
  // sum of log(weight!) for integer weights; and the variance.
  double resolution = 0, log_weight_factorials = 0, variance = 0;

 private:
  template <class Value>
  std::span<const Value> row(const std::vector<Value>& values, Node v) const {
    return {values.data() + starts_[v], values.data() + starts_[v + 1]};
  }
  void build_edge_rows(Node node_count, const Attributes& attributes, auto get_new_index);
  void summarise_weights(std::span<const double> weights);

  std::vector<Offset> starts_;
  std::vector<KeyCount> edges_;
  std::vector<double> covariates_;
  std::vector<Node> degrees_;
  double heavy_threshold_ = 0;
};

}  // namespace wellknit::sbm
