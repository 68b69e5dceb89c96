#include "connectivity/edge_connected_core.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <numeric>
#include <optional>

#include "connectivity/adjacency_order.hpp"
#include "connectivity/local_flow.hpp"
#include "graph/rows.hpp"

namespace wellknit::connectivity {
namespace {

constexpr Node kMinCoreDivisor = 64;  // a smaller core leaves large shell components
constexpr Offset kMaxPassCount = 6;   // networks with short certificates need about two
constexpr int kMaxThreadCount = 16;   // each needs a few bytes for every node

// Computes k-cores for increasing k, up to `max_connectivity` or until too few nodes would remain.
EdgeConnectedCore find_k_core(Graph graph, Node max_connectivity, int thread_count) {
  EdgeConnectedCore core{1, make_large_vector<Node>(graph.node_count()), {{}, {}}};
  std::iota(core.nodes.begin(), core.nodes.end(), 0);
  auto degree = make_large_vector<Node>(graph.node_count());
  for (const Node v : core.nodes) degree[v] = graph.degree(v);
  NeighbourReader reader(graph, thread_count);
  for (; core.connectivity < max_connectivity;
       ++core.connectivity, core.outer_nodes.emplace_back()) {
    const Node k = core.connectivity;
    const auto is_kept = [&](Node v) { return degree[v] > k; };
    std::vector<Node> removed, newly_removed;
    std::ranges::remove_copy_if(core.nodes, std::back_inserter(removed), is_kept);
    for (std::size_t read_count = 0; read_count < removed.size(); newly_removed.clear()) {
      reader.read_neighbours(std::span(removed).subspan(read_count), is_kept, [&](Node v) {
        if (degree[v]-- == k + 1) newly_removed.push_back(v);
      });
      read_count = removed.size();
      removed.insert(removed.end(), newly_removed.begin(), newly_removed.end());
    }
    if (std::ssize(core.nodes) - std::ssize(removed) <= graph.node_count() / kMinCoreDivisor) break;
    std::erase_if(core.nodes, std::not_fn(is_kept));
    core.outer_nodes[k] = std::move(removed);
  }
  return core;
}

// Removes all cuts below `connectivity` from a graph in adjacency order, keeping node 0.
class CoreCertifier {
 public:
  CoreCertifier(Graph graph, Node connectivity, int thread_count, const Monitor& monitor)
      : graph_(graph),
        connectivity_(connectivity),
        monitor_(monitor),
        ranks_(graph.node_count()),
        state_(graph.node_count(), kUncertified),
        removed_neighbour_counts_(graph.node_count()),
        starts_(split_row_ranges(graph.offsets)),
        certificates_(starts_.size() - 1),
        workers_(std::min(thread_count, kMaxThreadCount)),
        budget_(kMaxPassCount * std::ssize(graph.targets)) {
    state_[0] = kCertified;
  }

  // Returns whether it finished within its budget, which does not depend on the thread count.
  bool remove_small_cuts() {
    for (std::size_t previous_count = 0;; previous_count = removed_.size()) {
      parallel_for(certificates_.size(), workers_.size(),
                   [&](std::size_t range, int worker) { certify_range(range, workers_[worker]); });
      if (budget_ < 0) return false;
      for (Worker& worker : workers_)
        for (const Node v : std::exchange(worker.separated, {})) remove_node(v);
      if (removed_.size() == previous_count) return true;
      for (std::size_t i = previous_count; i < removed_.size(); ++i)
        invalidate_neighbours(removed_[i]);
      if (is_removed(0)) return false;
    }
  }

  bool is_removed(Node v) const { return state_[v] == kRemoved; }

 private:
  enum State : std::uint8_t { kUncertified, kCertified, kRemoved };
  struct Dependency {
    Node node, witness;
  };
  struct alignas(128) Worker {  // aligned against false sharing
    std::optional<LocalFlow> flow;
    std::size_t applied_removal_count = 0;  // the entries of removed_ applied to `flow`
    std::vector<Node> separated;
  };

  void certify_range(std::size_t range, Worker& worker) {
    const Node first = starts_[range];
    std::vector<Dependency> certificates = std::move(certificates_[range]);
    LocalFlow& flow = worker.flow ? *worker.flow : worker.flow.emplace(graph_, ranks_, monitor_);
    flow.remove_nodes(
        std::span(removed_).subspan(std::exchange(worker.applied_removal_count, removed_.size())));
    for (const auto [v, witness] : certificates)
      if (!flow.is_open(witness) && state_[v] == kCertified) state_[v] = kUncertified;
    std::erase_if(certificates,
                  [&](Dependency dependency) { return state_[dependency.node] != kCertified; });

    // Reading these lists is a small fraction of a pass, but there may be many rounds.
    Offset work = (std::ssize(certificates) + starts_[range + 1] - first) / 8;
    for (Node v = first; v < starts_[range + 1] && work <= budget_; ++v) {
      if (state_[v] != kUncertified) continue;
      state_[v] = kCertified;
      const auto row = graph_.neighbours(v);
      if (removed_neighbour_counts_[v] + connectivity_ <= std::ssize(row) &&
          row[removed_neighbour_counts_[v] + connectivity_ - 1] < v)
        continue;
      const Offset previous_work = flow.work();
      if (flow.push_flow(v, connectivity_) < connectivity_)
        worker.separated.insert(worker.separated.end(), flow.side().begin(), flow.side().end());
      else
        for (const Node witness : flow.witnesses()) certificates.push_back({v, witness});
      work += flow.work() - previous_work;
    }
    budget_ -= work;
    certificates_[range] = std::move(certificates);
  }

  void remove_node(Node v) {
    if (std::exchange(state_[v], kRemoved) != kRemoved) removed_.push_back(v);
  }

  void invalidate_neighbours(Node v) {
    for (const Node w : graph_.neighbours(v)) {
      if (graph_.degree(w) - ++removed_neighbour_counts_[w] < connectivity_) remove_node(w);
      if (w > v && !is_removed(w)) state_[w] = kUncertified;
    }
  }

  Graph graph_;
  Node connectivity_;
  const Monitor& monitor_;
  const Ranks ranks_;
  std::vector<State> state_;
  std::vector<Node> removed_neighbour_counts_;  // each node's removed neighbours
  std::vector<Node> removed_, starts_;
  std::vector<std::vector<Dependency>> certificates_;  // by range of nodes
  std::vector<Worker> workers_;
  std::atomic<Offset> budget_;
};

}  // namespace

EdgeConnectedCore find_edge_connected_core(Graph graph, Node max_connectivity, int thread_count,
                                           const Monitor& monitor) {
  if (graph.edge_count() < graph.node_count()) return {};  // a tree
  EdgeConnectedCore core = find_k_core(graph, max_connectivity, thread_count);
  // A core below `max_connectivity` is certified again later, which is worthwhile only if it is
  // small.
  if (core.connectivity < max_connectivity && std::ssize(core.nodes) > graph.node_count() / 2)
    return {};
  const Node root = std::ranges::max(core.nodes, {}, [&](Node v) { return graph.degree(v); });
  const Subgraph ordered =
      make_adjacency_ordered(graph, {&root, 1}, core.connectivity, thread_count, core.nodes);
  if (is_path_like(ordered.graph.view())) return {0, {}, {}, ordered.size() == graph.node_count()};
  CoreCertifier certifier(ordered.graph.view(), core.connectivity, thread_count, monitor);
  if (!certifier.remove_small_cuts()) return {};
  std::vector<bool> is_in_core(graph.node_count());
  for (Node v = 0; v < ordered.size(); ++v) is_in_core[ordered.nodes[v]] = !certifier.is_removed(v);
  std::erase_if(core.nodes, [&](Node v) {
    if (!is_in_core[v]) core.outer_nodes[core.connectivity - 1].push_back(v);
    return !is_in_core[v];
  });
  if (std::ssize(core.nodes) <= graph.node_count() / kMinCoreDivisor) return {};
  core.outer_nodes.pop_back();
  return core;
}

}  // namespace wellknit::connectivity
