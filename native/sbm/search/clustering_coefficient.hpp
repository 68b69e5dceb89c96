#pragma once

#include "graph/graph.hpp"
#include "runtime/random.hpp"
#include "sbm/tuning.hpp"

namespace wellknit::sbm {

// Whether the sampled mean local clustering coefficient exceeds kHighClusteringCoefficient.
inline bool has_high_clustering(const Graph& graph) {
  Random random(0);
  int pair_count = 0, triangle_count = 0;
  Offset budget = graph.targets.size();
  for (int draw = 0; draw < tuning::kTriangleDraws && budget > 0; ++draw) {
    const auto row = graph.neighbours(random.next_below(graph.node_count()));
    if (row.size() < 2) continue;
    const auto first = random.next_below(row.size()),
               offset = 1 + random.next_below(row.size() - 1);
    Node u = row[first], v = row[(first + offset) % row.size()];
    if (graph.degree(u) > graph.degree(v)) std::swap(u, v);
    ++pair_count, triangle_count += std::ranges::count(graph.neighbours(u), v),
        budget -= graph.degree(u);
  }
  return triangle_count > tuning::kHighClusteringCoefficient * pair_count;
}

}  // namespace wellknit::sbm
