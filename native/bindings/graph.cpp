#include <pybind11/stl.h>

#include "bindings/convert.hpp"
#include "graph/numbering.hpp"
#include "graph/sides.hpp"

namespace wellknit::bindings {

void bind_graph(py::module_& module) {
  module.def("build_simple_graph",
             [](Node node_count, Array<Node> sources, Array<Node> targets, int thread_count) {
               OwnedGraph graph;
               Offset repeat_count = 0;
               {
                 py::gil_scoped_release release;
                 graph = build_simple_graph(node_count, as_span(sources), as_span(targets),
                                            &repeat_count, thread_count);
               }
               return py::make_tuple(to_array(std::move(graph.offsets)),
                                     to_array(std::move(graph.targets)), repeat_count);
             });
  module.def("find_sides", [](Array<Offset> indptr, Array<Node> indices) -> py::object {
    const Graph graph = as_graph(indptr, indices);
    std::optional<std::vector<Node>> sides;
    {
      py::gil_scoped_release release;
      sides = find_sides(graph);
    }
    if (!sides) return py::none();
    return to_array(*std::move(sides));
  });
  module.def("number_by_value",
             [](std::vector<Array<Node>> arrays, std::size_t id_count, int thread_count) {
               std::vector<std::span<const Node>> parts;
               for (const auto& array : arrays) parts.push_back(as_span(array));
               IdNumbering numbering = number_by_value(parts, id_count, thread_count);
               return py::make_tuple(to_array(std::move(numbering.distinct)),
                                     to_array(std::move(numbering.numbers)));
             });
  module.def("number_by_first", [](Array<Node> ids, Node id_count) {
    return to_array(number_by_first(as_span(ids), id_count));
  });
}

}  // namespace wellknit::bindings
