#include <pybind11/stl.h>

#include "bindings/convert.hpp"
#include "text/integer_rows.hpp"

namespace wellknit::bindings {

void bind_text(py::module_& module) {
  module.def(
      "parse_integer_rows",
      [](std::string_view lines, char delimiter, int field_count, std::array<int, 2> label_columns,
         int weight_column, int thread_count) -> py::object {
        auto rows = text::parse_integer_rows(lines, delimiter, field_count, label_columns,
                                             weight_column, thread_count);
        if (!rows) return py::none();
        return py::make_tuple(to_array(std::move(rows->labels[0])),
                              to_array(std::move(rows->labels[1])),
                              to_array(std::move(rows->weights)));
      });
  module.def("count_lines", text::count_lines);
  module.def("format_integer_rows", [](std::vector<Array<std::int64_t>> arrays, char delimiter) {
    std::vector<std::span<const std::int64_t>> columns;
    for (const auto& array : arrays) columns.push_back(as_span(array));
    return py::bytes(text::format_integer_rows(columns, delimiter));
  });
}

}  // namespace wellknit::bindings
