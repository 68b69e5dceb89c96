#include "bindings/convert.hpp"
#include "bindings/interruptible.hpp"
#include "connectivity/balanced_cut.hpp"
#include "connectivity/cluster_cuts.hpp"
#include "connectivity/split_forest.hpp"
#include "runtime/large_vector.hpp"

namespace wellknit::bindings {
namespace {

using namespace connectivity;

Clusters as_clusters(const Array<Offset>& indptr, const Array<Node>& indices,
                     const Array<Node>& membership, const Array<Node>& limits) {
  auto groups = make_large_vector<Node>(membership.size());
  std::ranges::copy(as_span(membership), groups.begin());
  return {as_graph(indptr, indices), NodeGroups(std::move(groups)), as_span(limits)};
}

template <Splitting splitting>
py::tuple run_splitter(Array<Offset> indptr, Array<Node> indices, Array<Node> membership,
                       Array<Node> limits, int thread_count, py::object progress,
                       bool is_recorded) {
  SplitForest forest = run_interruptibly(progress, [&](Monitor& monitor) {
    return split_clusters(as_clusters(indptr, indices, membership, limits), splitting, is_recorded,
                          thread_count, monitor);
  });
  return py::make_tuple(to_array(std::move(forest.parent)), to_array(std::move(forest.size)),
                        to_array(std::move(forest.cut)), to_array(std::move(forest.leaf_of)));
}

}  // namespace

void bind_connectivity(py::module_& module) {
  module.def("split_fully", run_splitter<&Splitter::split_fully>);
  module.def("split_once", run_splitter<&Splitter::split_once>);
  module.def("split_components", run_splitter<&Splitter::split_components>);
  module.def("prune_by_degree", run_splitter<&Splitter::prune_by_degree>);
  module.def("prune_by_cuts", run_splitter<&Splitter::prune_by_cuts>);
  module.def("compute_cluster_cuts",
             [](Array<Offset> indptr, Array<Node> indices, Array<Node> membership,
                Array<Node> limits, int thread_count, py::object progress) {
               return to_array(run_interruptibly(progress, [&](Monitor& monitor) {
                 return compute_cluster_cuts(as_clusters(indptr, indices, membership, limits),
                                             thread_count, monitor);
               }));
             });
  module.def("find_minimum_cut", [](Array<Offset> indptr, Array<Node> indices) {
    Cut cut = run_interruptibly(py::none(), [&](Monitor& monitor) {
      return find_minimum_cut(as_graph(indptr, indices), monitor);
    });
    return py::make_tuple(cut.value, to_array(std::move(cut.side)));
  });
}

}  // namespace wellknit::bindings
