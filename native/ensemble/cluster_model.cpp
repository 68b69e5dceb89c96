#include "ensemble/cluster_model.hpp"

namespace wellknit::ensemble {
namespace {

// The mean and the number of the values in bins a third of an octave wide.
struct Histogram {
  struct Bin {
    double sum = 0, count = 0;
    double mean() const { return sum / count; }
  };
  std::vector<Bin> bins = std::vector<Bin>(192);

  void add(double value, double count) {
    if (value == 0) return;
    Bin& bin = bins[static_cast<std::size_t>(3 * std::log2(static_cast<float>(value)))];
    bin = {bin.sum + value * count, bin.count + count};
  }
  void drop_empty_bins() {
    std::erase_if(bins, [](Bin bin) { return bin.count == 0; });
  }
};

}  // namespace

double compute_description_length(const AggregateGraph& graph, const Partition& partition) {
  const AggregateGraph clusters = aggregate(graph, partition);
  Histogram stubs, products;
  std::vector<Offset> pair_counts;  // by the number of edges between the two clusters
  double stub_count = 0, cluster_terms = sbm::log_factorial(partition.count);
  for (Node r = 0; r < partition.count; ++r) {
    const double x = clusters.totals[r].external_weight();
    cluster_terms += ClusterModel().compute_cluster_term(clusters.totals[r]);
    stubs.add(x, 1), stub_count += x;
    for (const auto [s, edge_count] : clusters[r]) {
      if (s > r) continue;
      products.add(x * clusters.totals[s].external_weight(), edge_count);
      if (edge_count >= std::ssize(pair_counts)) pair_counts.resize(edge_count + 1);
      ++pair_counts[edge_count];
    }
  }
  // The fraction of singletons is fitted, so that no clusters cost as little as a single one.
  const double singleton_count = std::ranges::count(clusters.totals, 1, &Totals::size);
  for (const double count : {singleton_count, partition.count - singleton_count})
    if (count > 0) cluster_terms += count * std::log(2 * count / partition.count);
  stubs.drop_empty_bins(), products.drop_empty_bins();
  // The mean is x y / scale. A large shape gives the Poisson background of ClusterModel.
  const auto compute_background = [&](double shape, double scale) {
    double total = stub_count * (1 - std::log(scale) / 2), log_rising = 0;
    for (const auto& x : stubs.bins)
      for (const auto& y : stubs.bins)
        total -= x.count * (y.count - (&x == &y)) / 2 * shape *
                 std::log1p(x.mean() * y.mean() / (scale * shape));
    for (const auto& bin : products.bins) total -= bin.count * std::log(shape + bin.mean() / scale);
    for (std::size_t k = 1; k < pair_counts.size(); ++k)
      total += pair_counts[k] * (log_rising += std::log(shape + k - 1));
    return total;
  };

  // A pattern search for the maximum likelihood. Past these limits the shape has no effect.
  double shape = 1, scale = std::max(stub_count, 1.), best = compute_background(shape, scale);
  for (double step = 2; step > 1.05;) {
    const double previous = best;
    for (const auto& [a, b] : {std::pair{step, 1.}, {1 / step, 1.}, {1., step}, {1., 1 / step}}) {
      const double next_shape = std::clamp(shape * a, 0.01, 1000.);
      if (const double value = compute_background(next_shape, scale * b); value > best)
        shape = next_shape, scale *= b, best = value;
    }
    if (best == previous) step = std::sqrt(step);
  }
  return -cluster_terms - best;
}

}  // namespace wellknit::ensemble
