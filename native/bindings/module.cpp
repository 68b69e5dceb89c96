#include <pybind11/pybind11.h>

namespace wellknit::bindings {

void bind_ensemble(pybind11::module_& module);
void bind_generators(pybind11::module_& module);
void bind_graph(pybind11::module_& module);
void bind_connectivity(pybind11::module_& module);
void bind_links(pybind11::module_& module);
void bind_likelihood(pybind11::module_& module);
void bind_sbm(pybind11::module_& module);
void bind_text(pybind11::module_& module);

}  // namespace wellknit::bindings

PYBIND11_MODULE(_native, module) {
  using namespace wellknit::bindings;
  bind_ensemble(module);
  bind_generators(module);
  bind_graph(module);
  bind_connectivity(module);
  bind_links(module);
  bind_likelihood(module);
  bind_sbm(module);
  bind_text(module);
}
