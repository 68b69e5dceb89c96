// A block model for many small clusters in an unweighted graph. Each cluster has its own number of
// internal edges, and the edges that leave clusters, the background, pair their stubs at random.
// All values are log probabilities in nats, up to a term that no partition changes.
#pragma once

#include "ensemble/aggregate_graph.hpp"
#include "sbm/models/combinatorics.hpp"

namespace wellknit::ensemble {

// An objective for Leiden.
struct ClusterModel {
  bool has_degree_prior = false;  // whether a cluster's degrees are described, as geometric
  double prior_weight = 1;        // of the partition's own description
  // Whether the log B! of the partition's prior is left out. Among N singletons the first pair
  // would lose log N by it, so refinement could never start.
  bool is_refinement = false;

  const Totals* node_totals = nullptr;
  double log_block_count = 0, stub_count = 0, square_sum = 0, background = 0;

  ClusterModel to_refinement() const { return {has_degree_prior, prior_weight, true}; }

  double compute_cluster_term(const Totals& cluster) const {
    using namespace sbm;
    const Count size = cluster.size, volume = cluster.volume, internal = cluster.internal_weight;
    if (size == 0) return 0;
    // Sizes follow p(n) = 1 / (n (n + 1)), so singletons are cheap and no size is ruled out.
    double total = prior_weight * (log_factorial(size - 1) - log_count(size + 1) + log_block_count);
    if (has_degree_prior && volume > 0)
      total -= log_binomial(volume - 1, size - 1) + 2 * log_count(size + volume) - log_count(size);
    return total - log_rising(volume - 2 * internal, 2 * internal) + log_pairings(internal) -
           log_count(1 + std::min(volume, size * (size - 1)) / 2);
  }
  // The pairings of the stubs, less those that would join a cluster to itself.
  static double compute_background(double stubs, double squares) {
    return stubs > 0 ? (stubs * (1 - sbm::log_count(stubs)) + squares / stubs) / 2 : 0;
  }
  static double square(const Totals& cluster) {
    return 1. * cluster.external_weight() * cluster.external_weight();
  }

  void initialize(const AggregateGraph& graph, auto&&, std::span<const Totals> clusters) {
    node_totals = graph.totals.data();
    Node count = 0;
    for (const Totals& cluster : clusters)
      count += cluster.size > 0, stub_count += cluster.external_weight(),
          square_sum += square(cluster);
    log_block_count = is_refinement ? 0 : sbm::log_count(count);
  }
  void update(Node v, Node, const Totals& host, std::int32_t weight, int sign) {
    const Totals& node = node_totals[v];
    stub_count -= sign * 2 * weight;
    square_sum += sign * (square(host.combine(node, weight)) - square(host) - square(node));
    if (sign < 0)
      background = compute_background(stub_count, square_sum) + compute_cluster_term(node);
  }
  double compute_gain(Node v, Node, const Totals& host, std::int32_t weight) const {
    const Totals &node = node_totals[v], merged = host.combine(node, weight);
    const double squares = square_sum + square(merged) - square(host) - square(node);
    return compute_cluster_term(merged) - compute_cluster_term(host) +
           compute_background(stub_count - 2 * weight, squares) - background;
  }

  // Of the partition whose blocks have these totals.
  double compute_log_probability(std::span<const Totals> clusters) const {
    double total = 0, stubs = 0, squares = 0;
    Node count = 0;
    for (const Totals& cluster : clusters) {
      total += compute_cluster_term(cluster), count += cluster.size > 0;
      stubs += cluster.external_weight(), squares += square(cluster);
    }
    return total + prior_weight * sbm::log_factorial(count) + compute_background(stubs, squares);
  }
};

// The same model given the degrees, with an overdispersed background: the edge count between
// clusters with x and y external stubs is negative binomial, with a mean proportional to x y.
double compute_description_length(const AggregateGraph& graph, const Partition& partition);

}  // namespace wellknit::ensemble
