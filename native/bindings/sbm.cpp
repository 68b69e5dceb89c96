#include <pybind11/stl.h>

#include "bindings/convert.hpp"
#include "bindings/interruptible.hpp"
#include "graph/resource_allocation.hpp"
#include "sbm/refit.hpp"
#include "sbm/sampling/chain.hpp"

namespace wellknit::bindings {

using namespace sbm;

namespace {

// The fields of Attributes, in order.
using AttributeArrays = std::tuple<Array<Node>, Array<Node>, Array<double>, int, bool, Array<Node>>;

Attributes as_attributes(const AttributeArrays& arrays) {
  const auto& [sources, targets, weights, weight_model, directed, types] = arrays;
  return {as_span(sources),          as_span(targets), as_span(weights),
          WeightModel{weight_model}, directed,         as_span(types)};
}

Partition as_partition(const Array<Block>& labels) {
  return Partition({labels.data(), labels.data() + labels.size()});
}

std::vector<Partition> as_levels(const std::vector<Array<Block>>& labels) {
  std::vector<Partition> levels;
  for (const auto& level : labels) levels.push_back(as_partition(level));
  return levels;
}

py::tuple to_tuple(Fit& fit) {
  py::list levels;
  levels.append(to_array(std::move(fit.partition.block_of)));
  for (Partition& level : fit.hierarchy) levels.append(to_array(std::move(level.block_of)));
  return py::make_tuple(static_cast<int>(fit.model), levels, fit.description_length);
}

// Markov chains on one network, whose arrays it keeps alive.
class Chains {
 public:
  Chains(Array<Offset> indptr, Array<Node> indices, AttributeArrays arrays, int model)
      : indptr_(indptr),
        indices_(indices),
        graph_(as_graph(indptr_, indices_)),
        data_(graph_, as_attributes(arrays)),
        model_{model} {}

  void add_chain(const std::vector<Array<Block>>& labels, double description_length,
                 std::uint64_t seed, bool single_item, bool merge_split) {
    chains_.push_back(std::make_unique<Chain>(sbm::Nodes{graph_, data_}, model_, as_levels(labels),
                                              description_length, seed,
                                              MoveKinds{single_item, merge_split}));
  }

  void adapt_visit_probabilities() {
    for (auto& chain : chains_) chain->adapt_visit_probabilities();
  }

  // Records each chain `record_count` times, at intervals of `sweep_count` sweeps.
  py::tuple run_sweeps(std::size_t record_count, int sweep_count, bool records_partitions,
                       int thread_count, const py::object& progress) {
    const std::size_t size = chains_.size() * record_count, node_count = graph_.node_count();
    std::vector<double> description_lengths(size);
    std::vector<Block> block_counts(size), partitions(records_partitions * size * node_count);
    std::vector<std::vector<Block>> upper_levels(records_partitions * size);
    run_interruptibly(progress, [&](Monitor& monitor) {
      monitor.add_total_steps(size * sweep_count);
      parallel_for(chains_.size(), thread_count, [&](std::size_t chain_index, int) {
        Chain& chain = *chains_[chain_index];
        for (std::size_t index = chain_index; index < size; index += chains_.size()) {
          for (int sweep = 0; sweep < sweep_count; ++sweep) chain.run_sweep(monitor);
          description_lengths[index] = chain.state().description_length;
          block_counts[index] = chain.state().count_blocks(0);
          if (records_partitions)
            upper_levels[index] =
                chain.state().export_levels({&partitions[index * node_count], node_count});
        }
      });
    });
    py::list hierarchies;
    if (model_ == Model::kNested)
      for (auto& levels : upper_levels) hierarchies.append(to_array(std::move(levels)));
    return py::make_tuple(to_array(std::move(description_lengths)),
                          to_array(std::move(block_counts)), to_array(std::move(partitions)),
                          hierarchies);
  }

 private:
  Array<Offset> indptr_;
  Array<Node> indices_;
  Graph graph_;
  ModelData data_;
  Model model_;
  std::vector<std::unique_ptr<Chain>> chains_;
};

}  // namespace

void bind_sbm(py::module_& module) {
  module.def("compute_description_length",
             [](Array<Offset> indptr, Array<Node> indices, AttributeArrays arrays,
                std::vector<Array<Block>> labels, int model) {
               const Graph graph = as_graph(indptr, indices);
               const Attributes attributes = as_attributes(arrays);
               const std::vector<Partition> levels = as_levels(labels);
               py::gil_scoped_release release;
               const auto terms =
                   compute_partition_description_length(graph, attributes, Model{model}, levels);
               return std::tuple(terms.adjacency, terms.degrees, terms.partition, terms.edge_counts,
                                 terms.weights);
             });

  module.def("fit_sbm",
             [](Array<Offset> indptr, Array<Node> indices, AttributeArrays arrays,
                std::vector<int> model_ids, std::uint64_t seed, double effort, bool connected,
                int thread_count, std::optional<Array<Block>> hint, py::object progress) {
               const Graph graph = as_graph(indptr, indices);
               const Attributes attributes = as_attributes(arrays);
               std::vector<Model> models;
               for (int model_id : model_ids) models.push_back(Model{model_id});
               const FitOptions options{seed, effort, connected, thread_count,
                                        hint ? as_partition(*hint) : Partition()};
               auto fits = run_interruptibly(progress, [&](Monitor& monitor) {
                 return fit_models(graph, attributes, models, options, monitor);
               });
               py::list results;
               for (Fit& fit : fits) results.append(to_tuple(fit));
               return results;
             });

  module.def("refit_sbm", [](Array<Offset> indptr, Array<Node> indices, AttributeArrays arrays,
                             int model, std::vector<Array<Block>> labels, Block block_count,
                             std::uint64_t seed, double effort, bool connected, int thread_count) {
    const Graph graph = as_graph(indptr, indices);
    const Attributes attributes = as_attributes(arrays);
    const std::vector<Partition> levels = as_levels(labels);
    Fit fit = run_interruptibly(py::none(), [&](Monitor& monitor) {
      return refit_model(graph, attributes, Model{model}, levels, block_count,
                         {seed, effort, connected, thread_count}, monitor);
    });
    return to_tuple(fit);
  });

  py::class_<Chains>(module, "Chains")
      .def(py::init<Array<Offset>, Array<Node>, AttributeArrays, int>())
      .def("add_chain", &Chains::add_chain)
      .def("adapt_visit_probabilities", &Chains::adapt_visit_probabilities)
      .def("run_sweeps", &Chains::run_sweeps);

  module.def("compute_resource_allocation", [](Array<Offset> indptr, Array<Node> indices,
                                               Array<Node> sources, Array<Node> targets) {
    const Graph graph = as_graph(indptr, indices);
    const auto first = as_span(sources), second = as_span(targets);
    std::vector<double> scores(first.size());
    {
      py::gil_scoped_release release;
      for (std::size_t i = 0; i < scores.size(); ++i)
        scores[i] = compute_resource_allocation(graph, first[i], second[i]);
    }
    return to_array(std::move(scores));
  });
}

}  // namespace wellknit::bindings
