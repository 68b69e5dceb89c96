// The steps of `auto`. Except for order_nodes, they take a graph whose nodes are in that order.
#include <pybind11/stl.h>

#include "bindings/convert.hpp"
#include "bindings/interruptible.hpp"
#include "connectivity/subgraph.hpp"
#include "ensemble/clusters.hpp"
#include "ensemble/communities.hpp"
#include "ensemble/confidence.hpp"
#include "ensemble/merging.hpp"
#include "graph/matching.hpp"

namespace wellknit::bindings {
namespace {

// indptr, indices, weights, the seed and the thread count
using EnsembleInput = std::tuple<Array<Offset>, Array<Node>, Array<double>, std::uint64_t, int>;

// Calls task(component) for each component of two nodes or more, in parallel.
void for_each_component(const EnsembleInput& input, const py::object& progress, auto task) {
  const Graph graph = as_graph(std::get<0>(input), std::get<1>(input));
  const auto weights = as_span(std::get<2>(input));
  const int thread_count = std::get<4>(input);
  run_interruptibly(progress, [&](Monitor& monitor) {
    const auto ranges = ensemble::find_component_ranges(graph);
    parallel_for(ranges.size(), thread_count, [&](std::size_t i, int) {
      ensemble::Component component{
          ranges[i].first, ranges[i].second, graph, weights, std::get<3>(input), 1, monitor};
      component.thread_count =
          connectivity::allocate_threads(component.edge_count(), graph.edge_count(), thread_count);
      task(component);
    });
  });
}

// Concatenates `row_count` labellings: find(component) returns a partition for each.
Array<Node> label_components(const EnsembleInput& input, const py::object& progress, int row_count,
                             auto find) {
  const Offset node_count = std::get<0>(input).size() - 1;
  std::vector<Node> labels(row_count * node_count);
  for (auto row = labels.begin(); row != labels.end(); row += node_count)
    std::iota(row, row + node_count, 0);
  for_each_component(input, progress, [&](const ensemble::Component& component) {
    for (auto row = labels.begin() + component.first;
         const Partition& partition : find(component)) {
      std::ranges::transform(partition.block_of, row, [&](Node b) { return component.first + b; });
      row += std::min(node_count, labels.end() - row);
    }
  });
  return to_array(std::move(labels));
}

// The runs, then their consensus.
std::vector<Partition> flatten_ensemble(ensemble::Ensemble result) {
  result.runs.push_back(std::move(result.consensus));
  return std::move(result.runs);
}

}  // namespace

void bind_ensemble(py::module_& module) {
  using namespace ensemble;
  module.def("order_nodes", [](Array<Offset> indptr, Array<Node> indices) {
    return to_array(order_nodes(as_graph(indptr, indices)));
  });
  module.def("find_maximum_matching", [](Array<Offset> indptr, Array<Node> indices) {
    return to_array(find_maximum_matching(as_graph(indptr, indices)));
  });
  module.def("find_clusters", [](EnsembleInput input, Array<Node> max_cuts, int run_count,
                                 py::object progress) {
    std::vector<Node> is_structured(std::get<0>(input).size() - 1);  // set at each first node
    const auto labels =
        label_components(input, progress, run_count + 1, [&](const Component& component) {
          ClusterEnsemble result = find_clusters(component, as_span(max_cuts), run_count);
          is_structured[component.first] = result.is_structured;
          return flatten_ensemble(std::move(result));
        });
    return py::make_tuple(labels, to_array(std::move(is_structured)));
  });
  module.def(
      "find_communities", [](EnsembleInput input, Array<Node> clusters, Array<Node> is_structured,
                             std::optional<double> resolution, int run_count) {
        return label_components(input, py::none(), run_count + 1, [&](const Component& component) {
          const Partition units = component.slice_partition(as_span(clusters));
          return flatten_ensemble(find_communities(
              component, units, is_structured.data()[component.first], resolution, run_count));
        });
      });
  module.def("find_level", [](EnsembleInput input, Array<Node> units, Array<Node> parents,
                              double resolution) {
    return label_components(input, py::none(), 1, [&](const Component& component) {
      return std::array{find_level(component, component.slice_partition(as_span(units)),
                                   component.slice_partition(as_span(parents)), resolution)};
    });
  });
  module.def("merge_to_count", [](EnsembleInput input, Array<Node> labels, Node block_count) {
    const Graph graph = as_graph(std::get<0>(input), std::get<1>(input));
    return to_array(run_interruptibly(py::none(), [&](Monitor& monitor) {
      const Component all{0, graph.node_count(), graph, as_span(std::get<2>(input)), 0, 1, monitor};
      const AggregateGraph weighted = all.normalize_weights();
      const Partition start = absorb_fragments(weighted, all.slice_partition(as_span(labels)), 1);
      return merge_to_count(weighted, start, block_count).block_of;
    }));
  });
  module.def("compute_confidence", [](EnsembleInput input, Array<Node> communities,
                                      std::vector<Array<Node>> runs) {
    std::vector<double> confidence(communities.size(), 0.5);  // of an isolated node
    for_each_component(input, py::none(), [&](const Component& component) {
      std::vector<Partition> own_runs;
      for (const auto& run : runs) own_runs.push_back(component.slice_partition(as_span(run)));
      const Partition own = component.slice_partition(as_span(communities));
      std::ranges::copy(compute_confidence(component, own, own_runs), &confidence[component.first]);
    });
    return to_array(std::move(confidence));
  });
  module.def("intersect_partitions", [](std::vector<Array<Node>> labellings) {
    std::vector<Partition> partitions;
    for (const auto& labels : labellings)
      partitions.emplace_back(std::vector(labels.data(), labels.data() + labels.size()));
    return to_array(intersect_all(partitions).block_of);
  });
}

}  // namespace wellknit::bindings
