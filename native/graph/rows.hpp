// Parallel operations on the rows of a CSR graph.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "graph/graph.hpp"
#include "runtime/large_vector.hpp"
#include "runtime/parallel.hpp"

namespace wellknit {

// Returns the first row of each of consecutive ranges of about equal work, followed by the row
// count. A small graph is one range.
std::vector<Node> split_row_ranges(std::span<const Offset> offsets);

// Calls task(first, last) in parallel for each range of split_row_ranges(offsets).
void for_each_row_range(std::span<const Offset> offsets, int thread_count, auto task) {
  const std::vector<Node> starts = split_row_ranges(offsets);
  parallel_for(starts.size() - 1, thread_count,
               [&](std::size_t range, int) { task(starts[range], starts[range + 1]); });
}

// Shrinks the rows in place. write_row(v, old_row, out) writes row v at `out`, which is never after
// the start of `old_row`, and returns the end of what it wrote.
void compact_rows(OwnedGraph& graph, int thread_count, auto write_row) {
  auto& offsets = graph.offsets;
  Node* const targets = graph.targets.data();
  const std::vector<Node> starts = split_row_ranges(offsets);
  std::vector<Offset> ends(starts.size() - 1);
  parallel_for(ends.size(), thread_count, [&](std::size_t range, int) {
    const Node first = starts[range], last = starts[range + 1];
    Offset row_start = offsets[first], end = row_start;
    for (Node v = first; v < last; ++v) {
      const Offset next = offsets[v + 1];
      if (v > first) offsets[v] = end;  // the previous range still reads offsets[first]
      end = write_row(v, std::span(targets + row_start, targets + next), targets + end) - targets;
      row_start = next;
    }
    ends[range] = end;
  });
  Offset kept_count = 0;
  for (std::size_t range = 0; range < ends.size(); ++range) {
    const Offset start = offsets[starts[range]], gap = start - kept_count;
    kept_count += ends[range] - start;
    if (gap == 0) continue;
    std::copy(targets + start, targets + ends[range], targets + start - gap);
    for (Node v = starts[range]; v < starts[range + 1]; ++v) offsets[v] -= gap;
  }
  graph.targets.resize(offsets.back() = kept_count);
}

// Returns the rows of `nodes` with each entry v replaced by map_node(v), or dropped if that is
// negative.
OwnedGraph map_rows(Graph graph, std::span<const Node> nodes, int thread_count, auto map_node) {
  constexpr std::size_t kRangeSize = 1 << 14, kPrefetchDistance = 8;
  OwnedGraph rows{make_large_vector<Offset>(nodes.size() + 1), {}};
  parallel_for_ranges(nodes.size(), kRangeSize, thread_count,
                      [&](std::size_t first, std::size_t last) {
                        for (std::size_t i = first; i < last; ++i)
                          rows.offsets[i + 1] = graph.degree(nodes[i]);
                      });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  rows.targets = make_large_vector<Node>(rows.offsets.back());
  const auto prefetch_row = [&](Node v) __attribute__((always_inline)) {
    __builtin_prefetch(graph.targets.data() + graph.offsets[v]);
    __builtin_prefetch(graph.targets.data() + graph.offsets[v + 1]);
  };
  for (const Node v : nodes.first(std::min(nodes.size(), kPrefetchDistance))) prefetch_row(v);
  compact_rows(rows, thread_count, [&](std::size_t i, std::span<Node>, Node* out) {
    if (i + 2 * kPrefetchDistance < nodes.size())
      __builtin_prefetch(&graph.offsets[nodes[i + 2 * kPrefetchDistance]]);
    if (i + kPrefetchDistance < nodes.size()) prefetch_row(nodes[i + kPrefetchDistance]);
    // No branch depends on map_node, so its cache misses overlap.
    for (const Node w : graph.neighbours(nodes[i])) {
      const Node mapped = *out = map_node(w);
      out += mapped >= 0;
    }
    return out;
  });
  return rows;
}

// Reads and filters non-contiguous rows in parallel, for a visitor that must run sequentially.
class NeighbourReader {
 public:
  NeighbourReader(Graph graph, int thread_count) : graph_(graph), thread_count_(thread_count) {}

  // Calls visit(w) for the neighbours of `nodes` in order, but may skip any w for which
  // is_selected(w) is false. `visit` must therefore never change that from false to true.
  void read_neighbours(std::span<const Node> nodes, auto is_selected, auto visit) {
    if (nodes.size() < kRangeSize) {
      for (const Node v : nodes)
        for (const Node w : graph_.neighbours(v)) visit(w);
      return;
    }
    lists_.resize(kListCount);
    for (std::span<const Node> batch; !nodes.empty(); nodes = nodes.subspan(batch.size())) {
      batch = nodes.first(std::min(nodes.size(), kListCount * kRangeSize));
      parallel_for_ranges(batch.size(), kRangeSize, thread_count_,
                          [&](std::size_t first, std::size_t last) {
                            std::vector<Node> list = std::move(lists_[first / kRangeSize]);
                            std::size_t volume = 0, kept_count = 0;
                            for (const Node v : batch.subspan(first, last - first)) {
                              volume += graph_.degree(v);
                              __builtin_prefetch(graph_.neighbours(v).data());
                            }
                            list.resize(volume);
                            for (const Node v : batch.subspan(first, last - first))
                              for (const Node w : graph_.neighbours(v))
                                kept_count += is_selected(list[kept_count] = w);
                            list.resize(kept_count);
                            lists_[first / kRangeSize] = std::move(list);
                          });
      for (std::size_t first = 0; first < batch.size(); first += kRangeSize)
        for (const Node w : lists_[first / kRangeSize]) visit(w);
    }
  }

 private:
  static constexpr std::size_t kRangeSize = 128, kListCount = 128;

  Graph graph_;
  int thread_count_;
  std::vector<std::vector<Node>> lists_;
};

// Sorts each row, comparing entries as unsigned integers.
void sort_rows(OwnedGraph& graph, int thread_count);

}  // namespace wellknit
