#pragma once

#include "runtime/monitor.hpp"
#include "sbm/models/description_length.hpp"

namespace wellknit::sbm {

struct FitOptions {
  std::uint64_t seed;
  double effort;
  bool connected;
  int thread_count;
  Partition hint = {};  // if not empty, an additional initial partition for the flat models
};

struct Fit {
  Model model;
  Partition partition;
  double description_length;
  std::vector<Partition> hierarchy = {};  // of the nested model: each level groups the one below
};

// Returns a fit for each of `models`, except those dropped by early stopping. The models share
// work, and the best fit is as good as if its model had been requested alone.
std::vector<Fit> fit_models(const Graph& graph, const Attributes& attributes,
                            std::span<const Model> models, const FitOptions& options,
                            Monitor& monitor);

// levels[0] partitions the nodes. For the nested model, each further level groups the one below.
DescriptionLength compute_partition_description_length(const Graph& graph,
                                                       const Attributes& attributes, Model model,
                                                       std::span<const Partition> levels);

}  // namespace wellknit::sbm
