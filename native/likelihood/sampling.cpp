#include "likelihood/sampling.hpp"

#include <cmath>

#include "runtime/random.hpp"

namespace wellknit::likelihood {

constexpr std::size_t kEdgesPerReport = 1 << 14;  // under a millisecond of work

EdgeList sample_rectangles(std::span<const Rectangle> rectangles, std::uint64_t seed,
                           Monitor& monitor) {
  Random random(seed);
  EdgeList edges;
  for (const Rectangle& rectangle : rectangles) {
    if (rectangle.probability == 0) continue;
    const Offset width = rectangle.column_end - rectangle.column_begin;
    const Offset cell_count = width * (rectangle.row_end - rectangle.row_begin);
    const double log_complement =
        std::log1p(-rectangle.probability);  // -inf at 1, where gaps are 0
    for (Offset cell = 0;; ++cell) {
      const double gap = std::log1p(-random.next_uniform()) / log_complement;
      if (gap >= static_cast<double>(cell_count - cell)) break;
      cell += static_cast<Offset>(gap);
      const auto row = static_cast<Node>(rectangle.row_begin + cell / width);
      const auto column = static_cast<Node>(rectangle.column_begin + cell % width);
      if (row >= column) continue;
      edges.add(row, column);
      if (edges.sources.size() % kEdgesPerReport == 0) monitor.advance(kEdgesPerReport);
    }
  }
  return edges;
}

}  // namespace wellknit::likelihood
