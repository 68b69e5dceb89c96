// Runs the native core on a planted network and prints a hash of each result. Every platform must
// print the same lines.
#include <cmath>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

#include "connectivity/split_forest.hpp"
#include "ensemble/clusters.hpp"
#include "ensemble/communities.hpp"
#include "links/dendrogram.hpp"
#include "runtime/random.hpp"
#include "sbm/fit.hpp"

using namespace wellknit;

namespace {

constexpr Node kNodeCount = 1200, kGroupSize = 40;
constexpr int kThreadCount = 2;

OwnedGraph make_planted_graph() {
  Random random(1);
  std::vector<Node> sources, targets;
  for (Node v = 0; v < kNodeCount; ++v) {
    for (auto edge_count = 1 + random.next_below(8); edge_count > 0; --edge_count) {
      const bool is_internal = random.next_below(10) < 7;
      sources.push_back(v);
      targets.push_back(is_internal ? v - v % kGroupSize + random.next_below(kGroupSize)
                                    : random.next_below(kNodeCount));
    }
  }
  return build_simple_graph(kNodeCount, sources, targets);
}

void print_hash(const char* name, const std::vector<std::int32_t>& values) {
  std::uint64_t hash = 0;
  for (const auto value : values) hash = Random(hash + value).next();
  std::cout << name << ' ' << hash << '\n';
}

void fit_weighted_arcs(const Graph& graph, const sbm::FitOptions& options, Monitor& monitor) {
  std::vector<Node> sources, targets;
  std::vector<double> weights;
  for (Node v = 0; v < kNodeCount; ++v) {
    for (const Node w : graph.neighbours(v)) {
      if (v > w && w % 2) continue;
      sources.push_back(v);
      targets.push_back(w);
      weights.push_back(1 + (v + w) % 3);
    }
  }
  const sbm::Attributes arcs{sources, targets, weights, sbm::WeightModel::kGeometric, true, {}};
  const std::vector models{sbm::Model::kDegreeCorrected};
  print_hash("arcs", sbm::fit_models(graph, arcs, models, options, monitor)[0].partition.block_of);
}

void run_ensemble(const Graph& graph, std::span<const Node> limits, Monitor& monitor) {
  const ensemble::Component component{0, kNodeCount, graph, {}, 1, kThreadCount, monitor};
  const Partition clusters = find_clusters(component, limits, 3).consensus;
  print_hash("consensus", clusters.block_of);
  print_hash("communities", find_communities(component, clusters, true, {}, 6).consensus.block_of);
}

}  // namespace

int main() {
  const OwnedGraph owned = make_planted_graph();
  const Graph graph = owned.view();
  Monitor monitor;

  std::vector<Node> limits{0};
  for (Node size = 1; size <= kNodeCount; ++size) limits.push_back(std::log10(size + 0.5));
  const std::vector models{sbm::Model{0}, sbm::Model{1}, sbm::Model{2}, sbm::Model{3}};
  const sbm::FitOptions options{
      .seed = 1, .effort = 1, .connected = false, .thread_count = kThreadCount};
  for (const sbm::Fit& fit : sbm::fit_models(graph, {}, models, options, monitor)) {
    print_hash("blocks", fit.partition.block_of);
    std::cout << "nats " << std::llround(fit.description_length) << '\n';
    const connectivity::Clusters clusters{graph, connectivity::NodeGroups(fit.partition.block_of),
                                          limits};
    const auto splitting = &connectivity::Splitter::split_fully;
    print_hash("clusters",
               split_clusters(clusters, splitting, false, kThreadCount, monitor).leaf_of);
  }
  fit_weighted_arcs(graph, options, monitor);
  run_ensemble(graph, limits, monitor);
  print_hash("links", links::build_link_dendrogram(graph, kThreadCount, monitor).parents);
}
