#include "ensemble/clusters.hpp"

#include "connectivity/split_forest.hpp"
#include "ensemble/local_split.hpp"
#include "graph/components.hpp"
#include "sbm/fit.hpp"

namespace wellknit::ensemble {
namespace {

// Modularity finds large clusters of hubs and leaves, the cluster model finds weak and bipartite
// ones, and the degree-corrected block model finds those that are densely linked to each other.
enum Start { kModularity, kClusterModel, kBlockModel };
constexpr int kStartCount = 3;

// A start whose description is longer by the temperature, in nats, gets 1/e as many runs. Any
// difference below kMinTemperature may be an accident.
constexpr double kTemperaturePerEdge = 0.01, kMinTemperature = 20;
// The cluster model's start has optimised nearly this description, so it is charged for that.
constexpr double kOptimismPerEdge = 0.015;
// The description gains by separating a cluster's hubs from its leaves. So modularity's groups get
// a bonus if a second run finds them too, and no local fit splits them.
constexpr double kStabilityBonusPerEdge = 0.12;
// In a smaller component even clear groups may not shorten the description, so none is tested.
constexpr Node kMinTestedNodeCount = 100;
// Blocks fitted to a rewired graph have a modularity of 0 or less, and with random weights a
// little.
constexpr double kMinBlockModularity = 0.02, kMinWeightedBlockModularity = 0.1;
constexpr int kIterationCount = 3;            // of the cluster model's start
constexpr double kConsensusThreshold = 0.55;  // above a half, so that a tie separates a pair
// A node leaves a cluster in which it has less than this fraction of the mean internal degree.
constexpr double kMinRelativeDegree = 1. / 7;
// A node joins a cluster if their edges are this fraction of both its degree and that size.
constexpr double kMinJoinFraction = 0.75;

constexpr Offset kProgressPerEdge = 1000;  // outweighs the steps that WCC and the SBM report

double compute_mean_degree(const Totals& group) { return 2. * group.internal_weight / group.size; }
bool is_dense(const Totals& group) { return compute_mean_degree(group) > std::sqrt(group.size); }

struct ClusterSampler {
  const Component& component;
  std::span<const Node> max_cuts;
  const OwnedGraph simple_graph = component.copy_graph();
  const AggregateGraph graph = assign_unit_weights(simple_graph.view());

  // A model may leave a small dense group as singletons, if the background describes it as well.
  Partition join_dense_singletons(const Partition& partition) const {
    const auto sizes = count_sizes(partition);
    const auto is_singleton = [&](Node v) { return sizes[partition.block_of[v]] == 1; };
    const auto groups = find_components(simple_graph.view(), [&](Node u, Node v) {
                          return is_singleton(u) && is_singleton(v);
                        }).component_of;
    const auto totals = sum_totals(graph, groups);
    std::vector<Node> labels = partition.block_of;
    for (Node v = 0; v < graph.node_count(); ++v) {
      const Totals& group = totals[groups[v]];
      if (is_dense(group) && 2 * group.internal_weight > group.external_weight())
        labels[v] = partition.count + groups[v];
    }
    return Partition(std::move(labels));
  }

  Partition apply_wcc(Partition partition) const {
    using namespace connectivity;
    const Clusters clusters{simple_graph.view(), NodeGroups(std::move(partition.block_of)),
                            max_cuts};
    return Partition(
        split_clusters(clusters, &Splitter::split_fully, false, 1, component.monitor).leaf_of);
  }

  Partition fit_block_model(const sbm::Attributes& attributes, double effort,
                            std::uint64_t seed) const {
    const sbm::Model models[] = {sbm::Model::kDegreeCorrected};
    const sbm::FitOptions options{
        .seed = seed, .effort = effort, .connected = false, .thread_count = 1};
    return sbm::fit_models(simple_graph.view(), attributes, models, options, component.monitor)[0]
        .partition;
  }

  Partition build_start(int start, Leiden& leiden, std::uint64_t seed) const {
    if (start == kBlockModel) return fit_block_model({}, 0.1, seed);
    Partition blocks = Partition::make_singletons(graph.node_count());
    if (start == kModularity)
      return leiden.optimize(graph, leiden.optimize(graph, blocks, Modularity{1}), Modularity{1});
    // A finer start than usual, since the search merges more easily than it splits.
    blocks = leiden.optimize(graph, std::move(blocks), Modularity{2});
    for (int i = 0; i < kIterationCount; ++i)
      blocks =
          leiden.optimize(graph, std::move(blocks), ClusterModel(), ClusterModel().to_refinement());
    return leiden.move_nodes(graph, std::move(blocks), ClusterModel());
  }

  Partition sample(int start, int index) const {
    const std::uint64_t seed = component.derive_seed(index * kStartCount + start);
    Leiden leiden(seed, component.monitor);
    const Partition blocks = apply_wcc(join_dense_singletons(build_start(start, leiden, seed)));
    const Partition parts = split_recursively(leiden, simple_graph.view(), blocks);
    component.monitor.advance(kProgressPerEdge * component.edge_count());
    return apply_wcc(join_dense_singletons(parts));
  }

  // Whether the clusters describe the graph more briefly than no clusters do.
  bool has_structure(const Partition& clusters) const {
    if (graph.node_count() < kMinTestedNodeCount) return true;
    const double length = compute_description_length(graph, clusters) + kMinTemperature;
    return length < compute_description_length(graph,
                                               Partition::make_single_block(graph.node_count())) &&
           length <
               compute_description_length(graph, Partition::make_singletons(graph.node_count()));
  }

  // Without structure only dense clusters stay, since a random graph has a well-connected core too.
  Partition reassign_fringe(const Partition& clusters, bool is_structured) const {
    const auto totals = sum_totals(graph, clusters.block_of);
    std::vector<Node> labels = clusters.block_of;
    SparseAccumulator degrees(clusters.count);
    for (Node v = 0; v < graph.node_count(); ++v) {
      degrees.add_each(simple_graph.view().neighbours(v), clusters.block_of.data());
      Node internal_degree = degrees.take(labels[v]);
      degrees.collect();
      if (const auto [other, degree] = degrees.max_entry;
          degree >
          kMinJoinFraction * std::max<Node>({Node(graph[v].size()), totals[other].size, 2}))
        labels[v] = other, internal_degree = degree;
      const Totals& cluster = totals[labels[v]];
      if (internal_degree < kMinRelativeDegree * compute_mean_degree(cluster) ||
          !(is_structured || is_dense(cluster)))
        labels[v] = clusters.count + v;
    }
    return Partition(std::move(labels));
  }

  // Tries each start, and divides the runs among them by description length.
  std::vector<Partition> sample_runs(int run_count) const {
    const int trials_per_start = 1 + run_count / 12, trial_count = kStartCount * trials_per_start;
    component.monitor.add_total_steps(kProgressPerEdge * component.edge_count() *
                                      (run_count + trial_count - trials_per_start));
    std::vector<Partition> trials(trial_count), runs(run_count);
    std::vector<double> lengths(trial_count), weights(kStartCount);
    Partition unsplit;
    parallel_for(trial_count + 1, component.thread_count, [&](int task, int) {
      const int i = trial_count - 1 - task;  // the slowest first
      if (Leiden leiden(component.seed, component.monitor); i < 0)
        return void(unsplit = apply_wcc(build_start(kModularity, leiden, 0)));
      trials[i] = sample(i % kStartCount, i / kStartCount);
      lengths[i] = compute_description_length(graph, trials[i]);
    });
    for (int i = 0; i < trial_count; ++i) weights[i % kStartCount] += lengths[i] / trials_per_start;
    weights[kClusterModel] += kOptimismPerEdge * graph.edges.size() / 2;
    if (compute_adjusted_rand_index(unsplit, trials[kModularity]) > kStableAgreement)
      weights[kModularity] -= kStabilityBonusPerEdge * graph.edges.size() / 2;
    const double min_length = std::ranges::min(weights);
    const double temperature = kMinTemperature + kTemperaturePerEdge * graph.edges.size() / 2;
    for (double& weight : weights) weight = std::exp((min_length - weight) / temperature);

    const std::vector<int> starts = resample_indices(weights, run_count);
    parallel_for(run_count, component.thread_count, [&](int i, int) {
      const int index = i - (std::ranges::find(starts, starts[i]) - starts.begin());
      runs[i] = index < trials_per_start ? trials[index * kStartCount + starts[i]]
                                         : sample(starts[i], index);
    });
    return runs;
  }

  // Plain block models. Any weights are exponential, relative to the mean and capped.
  std::vector<Partition> sample_block_models(int run_count) const {
    constexpr double kMaxRelativeWeight = 5, kStepCount = 1000.3;  // steps remove rounding errors
    const auto weights = component.get_weights();
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.) / graph.edges.size();
    std::vector<Node> sources, targets;
    std::vector<double> values;
    const bool is_weighted = component.has_unequal_weights();
    for (Node v = 0; is_weighted && v < graph.node_count(); ++v) {
      for (Offset arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc) {
        if (graph.edges[arc].key < v) continue;
        sources.push_back(v), targets.push_back(graph.edges[arc].key);
        const double relative = std::min(weights[arc] / mean, kMaxRelativeWeight);
        values.push_back(std::floor(1 + relative * kStepCount) / 1024);
      }
    }
    const auto model = is_weighted ? sbm::WeightModel::kExponential : sbm::WeightModel::kNone;
    const sbm::Attributes attributes{sources, targets, values, model, false, {}};
    std::vector<Partition> runs(run_count);
    parallel_for(run_count, component.thread_count, [&](int i, int) {
      runs[i] = fit_block_model(attributes, 1, component.derive_seed(i));
    });
    return runs;
  }

  Partition combine_runs(std::span<const Partition> runs) const {
    return find_consensus(graph, runs, kConsensusThreshold, intersect_all(runs), component.monitor);
  }
};

}  // namespace

ClusterEnsemble find_clusters(const Component& component, std::span<const Node> max_cuts,
                              int run_count) {
  // Fewer than six nodes cannot hold two triangles.
  const Partition single_block = Partition::make_single_block(component.node_count());
  if (component.node_count() < 6)
    return {{single_block, std::vector(run_count, single_block)}, true};
  const ClusterSampler sampler{component, max_cuts};
  std::vector<Partition> runs = sampler.sample_runs(run_count);
  Partition clusters = sampler.apply_wcc(sampler.join_dense_singletons(sampler.combine_runs(runs)));
  bool is_structured = sampler.has_structure(clusters);
  if (!is_structured) {
    // The block model can see groups that are too sparse for that, or that show only in the
    // weights.
    const bool is_weighted = component.has_unequal_weights();
    const Partition trial = sampler.sample_block_models(1)[0];
    is_structured = compute_modularity(component.normalize_weights(), trial) >
                    (is_weighted ? kMinWeightedBlockModularity : kMinBlockModularity);
    if (is_structured && is_weighted) {
      runs = sampler.sample_block_models(run_count);
      clusters = sampler.apply_wcc(sampler.combine_runs(runs));
    }
  }
  clusters = sampler.apply_wcc(sampler.reassign_fringe(clusters, is_structured));
  return {{std::move(clusters), std::move(runs)}, is_structured};
}

}  // namespace wellknit::ensemble
