#include "connectivity/shells.hpp"

#include <algorithm>
#include <memory>
#include <queue>

#include "connectivity/adjacency_order.hpp"
#include "connectivity/cut.hpp"
#include "connectivity/cut_queue.hpp"
#include "connectivity/edge_connected_core.hpp"
#include "graph/components.hpp"
#include "graph/rows.hpp"

namespace wellknit::connectivity {
namespace {

constexpr Node kBatchNodeCount = 4096;  // small components share a queue, which stays in the cache
constexpr Node kLargeBatchNodeCount = 4 * kBatchNodeCount;
constexpr Node kOutside = -1, kInside = -2;

// Some components of a shell, and their cuts in order.
class Batch {
 public:
  struct Side {
    Node value, size;
    Node leaf = 0;  // its index in the division, once it is split off
  };
  std::vector<Side> sides;
  std::vector<Node> nodes;        // the concatenated sides
  std::vector<Node> outer_nodes;  // nodes removed by cuts below k, which belong to an outer shell
  bool needs_rebuild = false;

  // Fills outer_nodes. In the rows of `graph`, the node id original_ids.size() is the root, which
  // occurs once for each edge to the inner shells.
  void remove_outer_nodes(OwnedGraph graph, std::vector<Node> original_ids, Node k,
                          int thread_count, const Monitor& monitor) {
    const Node root = std::ssize(original_ids);
    for (Node v = 0; v < root; ++v)
      for (Offset arc = graph.offsets[v]; arc < graph.offsets[v + 1]; ++arc)
        if (graph.targets[arc] == root) graph.targets.push_back(v);
    graph.offsets.push_back(std::ssize(graph.targets));
    ordered_ =
        make_adjacency_ordered(std::exchange(graph, {}).view(), {&root, 1}, k + 1, thread_count);
    std::vector<bool> is_reached(root + 1);
    for (const Node v : ordered_.nodes) is_reached[v] = true;
    for (Node v = 0; v < root; ++v)
      if (!is_reached[v]) outer_nodes.push_back(original_ids[v]);
    map_nodes(std::span(ordered_.nodes).subspan(1), original_ids);

    const CutQueue::Task task{.will_remove = true, .is_root_heavy = true};
    queue_ = std::make_unique<CutQueue>(ordered_.graph.view(), k, task, monitor);
    while (!needs_rebuild && queue_->find_next_within(k - 1)) move_side(outer_nodes);
  }

  void enumerate_cuts(Node k) {
    for (std::optional<Node> value; !needs_rebuild && (value = queue_->find_next(k));
         move_side(nodes))
      sides.push_back({*value, static_cast<Node>(queue_->side().size())});
    queue_.reset();
    ordered_ = {};
  }

  bool is_finished() const { return !queue_; }

 private:
  void move_side(std::vector<Node>& destination) {
    for (const Node v : queue_->side()) destination.push_back(ordered_.nodes[v]);
    queue_->remove_side();
    needs_rebuild = queue_->needs_rebuild();
  }

  Subgraph ordered_;
  std::unique_ptr<CutQueue> queue_;
};
using Shell = std::vector<Batch>;

NodeGroups group_into_batches(Components components) {
  std::vector<Node> batch_of(components.count);
  for (const Node component : components.component_of) ++batch_of[component];
  Node batch = 0, batch_size = 0;
  for (Node& entry : batch_of) {
    batch_size += std::exchange(entry, batch);
    if (batch_size >= kBatchNodeCount) ++batch, batch_size = 0;
  }
  map_nodes(components.component_of, batch_of);
  return NodeGroups(std::move(components.component_of));
}

// index_of[v] is the index of v in `nodes`, or else kInside or kOutside. The cuts of large batches
// are not yet enumerated.
Shell start_shell(Graph graph, std::span<const Node> nodes, std::span<const Node> index_of, Node k,
                  int thread_count, const Monitor& monitor) {
  const Node root = std::ssize(nodes);
  const OwnedGraph rows = map_rows(graph, nodes, thread_count, [&](Node v) {
    return index_of[v] == kInside ? root : index_of[v];
  });
  const NodeGroups batches = group_into_batches(find_components(rows.view(), thread_count));
  Shell shell(batches.group_count());
  parallel_for(shell.size(), thread_count, [&](Node batch, int) {
    const auto members = batches.members(batch);
    std::vector original_ids(members.begin(), members.end());
    map_nodes(original_ids, nodes);
    const auto map_node = [&](Node v) {
      return v == root ? batches.size(batch) : batches.get_index_in(batch, v);
    };
    const int batch_thread_count = allocate_threads(batches.size(batch), root, thread_count);
    shell[batch].remove_outer_nodes(map_rows(rows.view(), members, batch_thread_count, map_node),
                                    std::move(original_ids), k, batch_thread_count, monitor);
    if (batches.size(batch) < kLargeBatchNodeCount) shell[batch].enumerate_cuts(k);
  });
  return shell;
}

// Works from the innermost shell outwards, since each shell determines which of its nodes belong to
// the next. That is known early, so outer shells run in parallel with unfinished large batches.
void find_shells(Graph graph, EdgeConnectedCore& core, std::span<Node> index_of,
                 std::span<Shell> shells, int thread_count, const Monitor& monitor) {
  std::vector<Batch*> unfinished;
  Node k = std::ssize(shells);
  while (unfinished.empty() && --k > 0) {
    const std::vector<Node> nodes = std::move(core.outer_nodes[k]);
    for (Node i = 0; i < std::ssize(nodes); ++i) index_of[nodes[i]] = i;
    shells[k] = start_shell(graph, nodes, index_of, k, thread_count, monitor);
    if (std::ranges::any_of(shells[k], &Batch::needs_rebuild)) return;
    for (const Node v : nodes) index_of[v] = kInside;
    for (Batch& batch : shells[k]) {
      for (const Node v : batch.outer_nodes)
        core.outer_nodes[k - 1].push_back(v), index_of[v] = kOutside;
      if (!batch.is_finished()) unfinished.push_back(&batch);
    }
  }
  if (unfinished.empty()) return;
  // Outer shells run first, except on one thread, which would then hold all queues at once.
  const std::size_t outer_task = thread_count > 1 ? 0 : unfinished.size();
  unfinished.insert(unfinished.begin() + outer_task, nullptr);
  parallel_for(unfinished.size(), thread_count, [&](std::size_t task, int) {
    if (task == outer_task)
      return find_shells(graph, core, index_of, shells.first(k), thread_count, monitor);
    unfinished[task]->enumerate_cuts(k);
  });
}

// Applies the shell's cuts by a k-way merge over its batches. Returns the first cut that is above
// the remainder's limit or has a heavy side, or null.
const Batch::Side* cut_shell(Shell& shell, std::span<const Node> limits, SplitTree& splits,
                             std::vector<Leaf>& leaves) {
  using Sides = std::span<Batch::Side>;
  const auto get_priority = [](Sides sides) { return std::pair(-sides[0].value, sides[0].size); };
  using HeapEntry = std::pair<std::pair<Node, Node>, std::size_t>;
  std::priority_queue<HeapEntry> heads;
  std::vector<Sides> pending;
  for (Batch& batch : shell)
    if (!batch.sides.empty()) {
      heads.push({get_priority(batch.sides), pending.size()});
      pending.push_back(batch.sides);
    }
  while (!heads.empty()) {
    const std::size_t batch = heads.top().second;
    heads.pop();
    Sides& sides = pending[batch];
    for (; !sides.empty() && (heads.empty() || get_priority(sides) >= heads.top().first);
         sides = sides.subspan(1)) {
      Batch::Side& side = sides.front();
      if (side.value > limits[leaves[0].size] || side.size > leaves[0].size / 2) return &side;
      side.leaf = std::ssize(leaves);
      leaves.push_back(splits.split_off(leaves[0], side.value, side.size));
    }
    if (!sides.empty()) heads.push({get_priority(sides), batch});
  }
  return nullptr;
}

}  // namespace

std::optional<PeelResult> peel_shells(Graph graph, Leaf parent, std::span<const Node> limits,
                                      SplitTree& splits, int thread_count, const Monitor& monitor) {
  EdgeConnectedCore core =
      find_edge_connected_core(graph, limits[parent.size] + 1, thread_count, monitor);
  if (core.is_path_like)
    return PeelResult{{{parent}, make_large_vector<Node>(parent.size)}, parent.size / 2};
  if (core.connectivity == 0) return std::nullopt;
  std::vector<Shell> shells(core.connectivity);
  {
    auto index_of = make_large_vector(graph.node_count(), kOutside);
    for (const Node v : core.nodes) index_of[v] = kInside;
    find_shells(graph, core, index_of, shells, thread_count, monitor);
  }
  for (const Shell& shell : shells)
    if (std::ranges::any_of(shell, &Batch::needs_rebuild)) return std::nullopt;

  PeelResult result{
      {reserve_large_vector<Leaf>(parent.size), make_large_vector<Node>(parent.size)}};
  auto& [leaves, leaf_of] = result.division;
  leaves.push_back(parent);
  const Batch::Side* next = nullptr;
  for (Shell& shell : shells) {
    next = cut_shell(shell, limits, splits, leaves);
    parallel_for(shell.size(), thread_count, [&](std::size_t batch, int) {
      auto v = shell[batch].nodes.begin();
      for (const auto& side : shell[batch].sides)
        for (Node i = 0; i < side.size; ++i) result.division.leaf_of[*v++] = side.leaf;
    });
    if (next) break;
  }
  // Without a next cut the remainder is the core, whose connectivity is the number of shells.
  if ((next ? next->value : std::ssize(shells)) <= limits[leaves[0].size])
    result.next_balance = next ? compute_balance(next->size, leaves[0].size) : 1;
  return result;
}

}  // namespace wellknit::connectivity
