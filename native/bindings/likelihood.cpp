#include "bindings/convert.hpp"
#include "bindings/interruptible.hpp"
#include "likelihood/sampling.hpp"

namespace wellknit::bindings {

void bind_likelihood(py::module_& module) {
  module.def("sample_rectangles", [](Array<Offset> bounds, Array<double> probabilities,
                                     Offset expected_edges, std::uint64_t seed,
                                     py::object progress) {
    std::vector<likelihood::Rectangle> rectangles;
    for (py::ssize_t i = 0; i < probabilities.size(); ++i)
      rectangles.push_back({bounds.at(0, i), bounds.at(1, i), bounds.at(2, i), bounds.at(3, i),
                            probabilities.at(i)});
    EdgeList edges = run_interruptibly(progress, [&](Monitor& monitor) {
      monitor.add_total_steps(expected_edges);
      return likelihood::sample_rectangles(rectangles, seed, monitor);
    });
    return py::make_tuple(to_array(std::move(edges.sources)), to_array(std::move(edges.targets)));
  });
}

}  // namespace wellknit::bindings
