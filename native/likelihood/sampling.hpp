// Independent edges in time proportional to their number: the gap from one edge to the next is
// geometric, so the pairs between them are skipped (Batagelj and Brandes 2005).
#pragma once

#include <cstdint>
#include <span>

#include "graph/edge_list.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::likelihood {

// A part of the adjacency matrix with one probability. Only its cells above the diagonal count.
struct Rectangle {
  Offset row_begin, row_end, column_begin, column_end;
  double probability;
};

EdgeList sample_rectangles(std::span<const Rectangle> rectangles, std::uint64_t seed,
                           Monitor& monitor);

}  // namespace wellknit::likelihood
