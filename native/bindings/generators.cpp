#include "bindings/convert.hpp"
#include "bindings/interruptible.hpp"
#include "generators/block_model.hpp"
#include "generators/ec_sbm.hpp"
#include "generators/lfr.hpp"
#include "generators/reccs.hpp"

namespace wellknit::bindings {
namespace {

using namespace generators;
using Nodes = Array<Node>;

// Calls generate(inputs..., random, monitor), and returns its edges as two arrays.
template <class Generate, class... Inputs>
py::tuple draw_edges(Generate generate, std::uint64_t seed, const py::object& progress,
                     Inputs... inputs) {
  EdgeList edges = run_interruptibly(progress, [&](Monitor& monitor) {
    Random random(seed);
    return generate(inputs..., random, monitor);
  });
  return py::make_tuple(to_array(std::move(edges.sources)), to_array(std::move(edges.targets)));
}

template <class Generate>
auto wrap_cluster_generator(Generate generate) {
  return [generate](Array<Offset> indptr, Nodes indices, Nodes cluster_of, Nodes degrees,
                    Nodes cuts, int thread_count, std::uint64_t seed, py::object progress) {
    const ClusterTargets targets{as_span(cluster_of), as_span(degrees), as_span(cuts)};
    return draw_edges(generate, seed, progress, as_graph(indptr, indices), targets, thread_count);
  };
}

}  // namespace

void bind_generators(py::module_& module) {
  module.def("draw_slots", [](Nodes limits, std::uint64_t seed) {
    Random random(seed);
    return to_array(draw_slots(as_span(limits), random));
  });
  module.def("wire_within",
             [](Nodes clusters, Nodes degrees, std::uint64_t seed, py::object progress) {
               return draw_edges(wire_within, seed, progress, as_span(clusters), as_span(degrees));
             });
  module.def("wire_between",
             [](Nodes clusters, Nodes degrees, std::uint64_t seed, py::object progress) {
               return draw_edges(wire_between, seed, progress, as_span(clusters), as_span(degrees));
             });
  module.def(
      "assign_stubs", [](Nodes endpoints, Nodes block_of, Nodes stub_counts, std::uint64_t seed) {
        Random random(seed);
        return to_array(
            assign_stubs(as_span(endpoints), as_span(block_of), as_span(stub_counts), random));
      });
  module.def("raise_cuts", wrap_cluster_generator(raise_cuts));
  module.def("build_connected_cores", wrap_cluster_generator(build_connected_cores));
  module.def("restore_degrees", [](Array<Offset> indptr, Nodes indices, Nodes degrees,
                                   std::uint64_t seed, py::object progress) {
    return draw_edges(restore_degrees, seed, progress, as_graph(indptr, indices), as_span(degrees));
  });
}

}  // namespace wellknit::bindings
