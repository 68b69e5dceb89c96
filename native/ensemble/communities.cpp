#include "ensemble/communities.hpp"

#include <cmath>
#include <deque>

#include "ensemble/cluster_model.hpp"
#include "ensemble/leiden.hpp"
#include "ensemble/merging.hpp"
#include "ensemble/modularity.hpp"

namespace wellknit::ensemble {
namespace {

// The sweep ends where the modularity falls below this fraction of its maximum.
constexpr double kMinRelativeModularity = 0.75;
constexpr int kMaxOctaves[] = {30, 6};  // above and below resolution 1
// Scores vary less on a large component, so its sweep has half as many runs.
constexpr Offset kLargeEdgeCount = 1'000'000;
// Runs at resolution 1 on a random graph agree less than this, unless it is nearly a tree.
constexpr double kMaxRandomAgreement = 0.4;
// A run's weight in the ensemble is its score to this power.
constexpr double kScoreExponent = 6;
// The consensus threshold if all runs agree. It falls to the null value as they disagree.
constexpr double kMaxConsensusThreshold = 0.6;
// Clusters may be cut if keeping them whole leaves less than this fraction of the modularity.
constexpr double kMinKeptModularity = 0.85;

// The mean adjusted Rand index between the two halves of `runs`, taken in pairs.
double compute_agreement(std::span<const Partition> runs) {
  const int count = runs.size() / 2;
  double total = 0;
  for (int i = 0; i < count; ++i) total += compute_adjusted_rand_index(runs[i], runs[i + count]);
  return total / count;
}

struct Run {
  Partition partition;
  double modularity;
};

struct CommunitySampler {
  const Component& component;
  const Partition& clusters;
  const AggregateGraph graph = component.normalize_weights();
  const std::vector<double> volume_fractions = [&] {
    std::vector<double> fractions(clusters.count);
    for (Node v = 0; v < graph.node_count(); ++v)
      fractions[clusters.block_of[v]] += graph.totals[v].volume / kTotalVolume;
    return fractions;
  }();

  // Multiplies each weight by a uniform variate from 0 to 2.
  AggregateGraph perturb_weights(std::uint64_t seed) const {
    AggregateGraph result = graph;
    for (Node v = 0; v < graph.node_count(); ++v) {
      result.totals[v].volume = 0;
      for (Offset arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc) {
        auto& [u, weight] = result.edges[arc];
        Random random(seed ^ (std::uint64_t{1} * std::min(u, v) << 32 | std::max(u, v)));
        result.totals[v].volume += weight = 1 + random.next_below(2 * weight);
      }
    }
    return result;
  }

  Run sample(double resolution, int index) const {
    const std::uint64_t seed = ~component.derive_seed(index);
    Leiden leiden(seed, component.monitor);
    const AggregateGraph perturbed = perturb_weights(seed);
    const Modularity objective{resolution};
    // Local moves cannot split a cluster that is too large for this resolution.
    std::vector<Node> units = clusters.block_of;
    for (Node v = 0; v < graph.node_count(); ++v)
      if (resolution * volume_fractions[units[v]] > 0.5) units[v] = clusters.count + v;
    const Partition start = leiden.merge_blocks(perturbed, Partition(std::move(units)), objective);
    const Partition partition = leiden.optimize(perturbed, start, objective);
    return {partition, compute_modularity(graph, partition)};
  }

  std::vector<Partition> sample_runs(double resolution, int run_count) const {
    std::vector<Partition> runs(run_count);
    parallel_for(run_count, component.thread_count,
                 [&](int i, int) { runs[i] = sample(resolution, i).partition; });
    return runs;
  }

  // One run at each resolution, outwards from 1, while the modularity stays near its maximum.
  std::deque<Run> sweep_resolutions(int runs_per_octave) const {
    std::deque<Run> runs;
    double max_modularity = 0;
    for (const int direction : {1, -1}) {
      for (int octave = 0; octave < kMaxOctaves[direction < 0]; ++octave) {
        std::vector<Run> batch(runs_per_octave);
        parallel_for(batch.size(), component.thread_count, [&](int i, int) {
          const int step = direction * (octave * runs_per_octave + i) - (direction < 0);
          batch[i] = sample(std::exp2(1. * step / runs_per_octave), step);
        });
        for (const Run& run : batch) {
          max_modularity = std::max(max_modularity, run.modularity);
          runs.insert(direction > 0 ? runs.end() : runs.begin(), run);
        }
        if (batch.back().modularity <= kMinRelativeModularity * max_modularity) break;
      }
    }
    return runs;
  }

  // The score of each run, from the means over a window of one octave around it.
  std::vector<double> score_runs(const std::deque<Run>& sweep, int runs_per_octave) const {
    const int count = sweep.size(), radius = runs_per_octave / 2;
    const double node_count = graph.node_count(), mean_degree = graph.edges.size() / node_count;
    std::vector<double> pair_scores(count - 1), scores(count);
    parallel_for(count - 1, component.thread_count, [&](int i, int) {
      const double stability =
          compute_adjusted_rand_index(sweep[i].partition, sweep[i + 1].partition);
      const double modularity = (sweep[i].modularity + sweep[i + 1].modularity) / 2;
      double entropy = 0;
      for (const Node size : count_sizes(sweep[i].partition))
        entropy -= size / node_count * std::log(size / node_count);
      // Instability weighs more where the groups are many for the edges that must reveal them.
      if (modularity > 0 && stability > 0 && entropy > 0)
        pair_scores[i] = std::pow(modularity, 2) * std::pow(entropy, 0.25) *
                         std::pow(stability, 2 + 4 * entropy / mean_degree);
    });
    for (int i = 0; i < count; ++i) {
      const int first = std::max(i - radius, 0), last = std::min(i + radius, count - 1);
      scores[i] = std::accumulate(pair_scores.begin() + first, pair_scores.begin() + last, 0.) /
                  (last - first);
    }
    return scores;
  }
};

}  // namespace

Ensemble find_communities(const Component& component, const Partition& clusters, bool is_structured,
                          std::optional<double> resolution, int run_count) {
  const Partition single_block = Partition::make_single_block(component.node_count());
  std::vector<Partition> runs(run_count, single_block);
  if (component.node_count() < 4) return {single_block, runs};
  const CommunitySampler sampler{component, clusters};
  if (resolution) {
    runs = sampler.sample_runs(*resolution, run_count);
  } else {
    if (!is_structured &&
        compute_agreement(sampler.sample_runs(1, run_count)) < kMaxRandomAgreement)
      return {single_block, runs};
    const int runs_per_octave =
        std::max(run_count / (component.edge_count() < kLargeEdgeCount ? 3 : 6), 2);
    const std::deque<Run> sweep = sampler.sweep_resolutions(runs_per_octave);
    std::vector<double> weights = sampler.score_runs(sweep, runs_per_octave);
    for (double& weight : weights) weight = std::pow(weight, kScoreExponent);
    if (std::ranges::max(weights) == 0) return {single_block, runs};
    std::ranges::transform(resample_indices(weights, run_count), runs.begin(),
                           [&](int i) { return sweep[i].partition; });
  }

  const double agreement = compute_agreement(runs);
  double pair_fraction = 0;
  for (const Partition& run : runs) pair_fraction += compute_pair_fraction(run) / run_count;
  const double threshold =
      std::lerp(pair_fraction, kMaxConsensusThreshold, std::sqrt(std::max(agreement, 0.)));
  const auto combine_runs = [&](const Partition& units) {
    const Partition consensus =
        find_consensus(sampler.graph, runs, threshold, units, component.monitor);
    return absorb_fragments(sampler.graph, consensus, std::sqrt(component.node_count()));
  };
  Partition communities = combine_runs(clusters);
  // Clusters are found without the weights, so they may hide communities.
  if (compute_modularity(sampler.graph, communities) <
      kMinKeptModularity * compute_modularity(sampler.graph, runs[run_count / 2])) {
    Partition unconstrained = combine_runs(intersect_all(runs));
    const AggregateGraph unweighted = assign_unit_weights(component.copy_graph().view());
    if (agreement > kStableAgreement || compute_description_length(unweighted, unconstrained) <
                                            compute_description_length(unweighted, communities))
      communities = std::move(unconstrained);
  }
  return {std::move(communities), std::move(runs)};
}

Partition find_level(const Component& component, const Partition& units, const Partition& parents,
                     double resolution) {
  // The edges between parents are removed, but still count in the volumes.
  const AggregateGraph weighted = component.normalize_weights();
  AggregateGraph graph{.edges = {}, .totals = weighted.totals};
  for (Node v = 0; v < graph.node_count(); ++v) {
    for (const KeyCount edge : weighted[v])
      if (parents.block_of[edge.key] == parents.block_of[v]) graph.edges.push_back(edge);
    graph.offsets.push_back(std::ssize(graph.edges));
  }
  Leiden leiden(component.seed, component.monitor);
  return absorb_fragments(graph, leiden.merge_blocks(graph, units, Modularity{resolution}), 1);
}

}  // namespace wellknit::ensemble
