// Queued cuts and their priority.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "graph/graph.hpp"
#include "runtime/random.hpp"

namespace wellknit::connectivity {

// The greatest candidate has priority. `size` is an upper bound, since removals may shrink a side.
struct Candidate {
  Node value, size;
  Node origin;                 // the node or edge from which the side is found
  std::uint32_t tie_priority;  // breaks ties

  bool operator<(const Candidate& other) const { return sort_key() < other.sort_key(); }
  // Two words compare with fewer branches than four fields.
  std::pair<std::int64_t, std::uint64_t> sort_key() const {
    return {size - (std::int64_t{value} << 32), std::uint64_t{tie_priority} << 32 | origin};
  }
};

// The tie-breaking order is fitted to the cluster counts of the authors' program: a hash alone
// differs by up to 4%, and node order by 28%. Sides next to a low-degree node come early, but first
// are those whose removal does not make that node the next cut. get_min_degree() returns the
// minimum degree among the nodes adjacent to the side.
Candidate make_candidate(Node value, Node size, Node origin, auto get_min_degree) {
  constexpr int kHashBits = 22;
  constexpr Node kSafeSlack = 2, kMaxSlack = (1 << (32 - kHashBits)) - 1;
  // The order of leaves has no effect, so no priority is computed.
  if (value == 1 && size == 1) return {value, size, origin, 0};
  const Node slack = std::min(get_min_degree() - value, kMaxSlack);
  const std::uint32_t rank = slack == kSafeSlack ? 0 : std::max(slack, 1);
  const std::uint32_t hash = Random(origin).next() >> (64 - kHashBits);
  return {value, size, origin, ~(rank << kHashBits | hash)};
}

}  // namespace wellknit::connectivity
