#include "graph/graph.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>
#include <stdexcept>

#include "graph/rows.hpp"

namespace wellknit {
namespace {

constexpr std::size_t kPairsPerThread = 1 << 16, kMaxThreadCount = 16;

// `entry` is twice the opposite endpoint, plus 1 if that endpoint is the source.
struct Endpoint {
  std::uint32_t node, entry;
};

// Calls visit(endpoints) on batches of the endpoints of all pairs except self-loops, in order. Each
// thread reads all pairs and keeps the endpoints at its own nodes, so no two write to one row.
void for_each_endpoint_batch(std::span<const Node> sources, std::span<const Node> targets,
                             int thread_count, auto visit) {
  constexpr std::size_t kBatchSize = 512;
  constexpr int kOwnerRangeBits = 10;  // 2^10 consecutive nodes belong to one thread
  const std::uint32_t owner_count = std::bit_floor(
      std::min({sources.size() / kPairsPerThread + 1, std::size_t(thread_count), kMaxThreadCount}));
  parallel_for(owner_count, thread_count, [&](std::uint32_t owner, int) {
    const auto is_owned = [=](std::uint32_t v) {
      return (v >> kOwnerRangeBits & (owner_count - 1)) == owner;
    };
    std::array<Endpoint, 2 * kBatchSize> endpoints;
    for (std::size_t first = 0; first < sources.size(); first += kBatchSize) {
      std::size_t kept_count = 0;
      for (std::size_t i = first; i < std::min(first + kBatchSize, sources.size()); ++i) {
        const std::uint32_t u = sources[i], v = targets[i];
        endpoints[kept_count] = {u, 2 * v};
        kept_count += (u != v) & is_owned(u);
        endpoints[kept_count] = {v, 2 * u + 1};
        kept_count += (u != v) & is_owned(v);
      }
      visit(std::span(endpoints).first(kept_count));
    }
  });
}

}  // namespace

OwnedGraph build_simple_graph(Node node_count, std::span<const Node> sources,
                              std::span<const Node> targets, Offset* repeat_count,
                              int thread_count) {
  if (sources.size() != targets.size())
    throw std::invalid_argument("sources and targets must have the same length");
  // offsets[v + 2] counts row v; offsets[v + 1] then holds its start, and finally its end.
  OwnedGraph graph{make_large_vector<Offset>(static_cast<std::size_t>(node_count) + 2), {}};
  Offset* const offsets = graph.offsets.data();
  parallel_for_ranges(sources.size(), kPairsPerThread, thread_count,
                      [&](std::size_t first, std::size_t last) {
                        bool is_out_of_range = false;
                        for (const auto nodes : {sources, targets})
                          for (const std::uint32_t v : nodes.subspan(first, last - first))
                            is_out_of_range |= v >= static_cast<std::uint32_t>(node_count);
                        if (is_out_of_range)
                          throw std::invalid_argument("a node index is outside 0..node_count-1");
                      });
  for_each_endpoint_batch(sources, targets, thread_count, [=](std::span<const Endpoint> endpoints) {
    for (const Endpoint endpoint : endpoints) ++offsets[endpoint.node + 2];
  });
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  graph.targets = make_large_vector<Node>(graph.offsets.back());
  graph.offsets.pop_back();
  for_each_endpoint_batch(sources, targets, thread_count,
                          [=, rows = graph.targets.data()](std::span<const Endpoint> endpoints) {
                            for (const Endpoint endpoint : endpoints)
                              __builtin_prefetch(&offsets[endpoint.node + 1]);
                            for (const Endpoint endpoint : endpoints)
                              rows[offsets[endpoint.node + 1]++] = endpoint.entry;
                          });
  sort_rows(graph, thread_count);

  std::atomic<Offset> repeated_endpoint_count = 0;
  compact_rows(graph, thread_count, [&](Node, std::span<const Node> row, Node* out) {
    std::uint32_t previous = UINT32_MAX;
    Offset row_repeat_count = 0;
    for (const std::uint32_t entry : row) {
      row_repeat_count += entry == previous;
      *out = entry / 2;
      out += entry / 2 != previous / 2;
      previous = entry;
    }
    if (row_repeat_count) repeated_endpoint_count += row_repeat_count;
    return out;
  });
  if (repeat_count) *repeat_count = repeated_endpoint_count / 2;
  // Reallocate only if at least an eighth of the capacity is unused.
  if (graph.targets.size() < graph.targets.capacity() / 8 * 7) graph.targets.shrink_to_fit();
  return graph;
}

}  // namespace wellknit
