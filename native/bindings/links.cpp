#include "bindings/convert.hpp"
#include "bindings/interruptible.hpp"
#include "links/dendrogram.hpp"

namespace wellknit::bindings {

void bind_links(py::module_& module) {
  module.def("build_link_dendrogram", [](Array<Offset> indptr, Array<Node> indices,
                                         int thread_count, const py::object& progress) {
    const Graph graph = as_graph(indptr, indices);
    auto tree = run_interruptibly(progress, [&](Monitor& monitor) {
      return links::build_link_dendrogram(graph, thread_count, monitor);
    });
    return py::make_tuple(to_array(std::move(tree.parents)), to_array(std::move(tree.similarities)),
                          to_array(std::move(tree.thresholds)),
                          to_array(std::move(tree.densities)));
  });
}

}  // namespace wellknit::bindings
