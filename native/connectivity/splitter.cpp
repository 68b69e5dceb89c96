#include "connectivity/splitter.hpp"

#include <algorithm>
#include <utility>

#include "connectivity/adjacency_order.hpp"
#include "connectivity/balanced_cut.hpp"
#include "connectivity/bridges.hpp"
#include "connectivity/shells.hpp"
#include "connectivity/small_cuts.hpp"
#include "graph/components.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace wellknit::connectivity {
namespace {

// Smaller pieces run faster on one thread.
constexpr Node kMinParallelPieceSize = 4096;
// From this size, testing whether a specialised peeling method applies is worth its cost.
constexpr Node kLargePieceSize = 1 << 14;

// Splits that remove at least an eighth of the nodes give a geometric series of pass costs.
bool is_balanced(Node side, Leaf parent) { return side > parent.size / 8; }

// Returns the endpoint of a cut edge that is not in `side`.
Node find_outside_endpoint(Graph graph, std::span<const Node> side, std::span<const Node> leaf_of) {
  for (auto v = side.begin();; ++v)
    for (const Node w : graph.neighbours(*v))
      if (leaf_of[w] != leaf_of[*v]) return w;
}

}  // namespace

void Splitter::split_fully(Subgraph cluster) {
  const Node node_count = cluster.size();
  Division parts = split_into_components(cluster);
  enqueue_leaves(std::move(cluster), std::move(parts), {Plan::kShells}, {Plan::kShells});
  finish_tasks(node_count);
}

// The task order determines the piece ids, so it must not depend on the thread count.
void Splitter::finish_tasks(Node node_count) {
  while (!tasks_.empty()) {
    if (node_count >= kMinParallelPieceSize) {
      // A task with nearly all the nodes runs alone, which bounds the nesting of parallel loops.
      Leaf combined{0, 0};
      for (const Task& task : tasks_) combined.size += task.leaf.size;
      std::ranges::stable_sort(tasks_, {}, [](const Task& task) { return task.leaf.size; });
      if (is_balanced(combined.size - tasks_.back().leaf.size, combined))
        return finish_tasks_in_parallel(combined.size);
    }
    Task task = std::move(tasks_.back());
    tasks_.pop_back();
    if (task.plan.step == Plan::kBisect || limits_[task.leaf.size] == 1)
      bisect_piece(std::move(task));
    else
      peel_or_bisect(std::move(task));
  }
}

// Runs the tasks in reverse order, each with its own Splitter and SplitTree.
void Splitter::finish_tasks_in_parallel(Node node_count) {
  std::vector<SplitTree> trees(tasks_.size(), splits_.make_empty_tree());
  parallel_for(tasks_.size(), thread_count_, [&](std::size_t order, int) {
    const std::size_t index = tasks_.size() - 1 - order;
    auto& [leaf, plan, subgraph] = tasks_[index];
    SplitTree tree = splits_.make_empty_tree();
    Splitter splitter(limits_, tree, piece_of_,
                      allocate_threads(leaf.size, node_count, thread_count_), monitor_);
    splitter.tasks_.push_back({{0, leaf.size}, plan, {std::move(subgraph.graph), subgraph.nodes}});
    splitter.finish_tasks(leaf.size);
    trees[index] = std::move(tree);
  });
  for (std::size_t index = 0; index < tasks_.size(); ++index) {
    const Task& task = tasks_[index];
    const Node shift = splits_.append_subtree(task.leaf, trees[index]);
    for (const Node v : task.subgraph.nodes)
      piece_of_[v] = piece_of_[v] == 0 ? task.leaf.piece : piece_of_[v] + shift;
  }
  tasks_.clear();
}

void Splitter::split_once(Subgraph cluster) {
  const Graph graph = cluster.graph.view();
  const Node limit = limits_[cluster.size()];
  Division parts = split_into_components(cluster);
  if (parts.leaves.size() == 1 && limit > 0)
    parts = apply_cut(parts.leaves.front(), find_balanced_minimum_cut(graph, limit, monitor_));
  enqueue_leaves(std::move(cluster), std::move(parts), {Plan::kDone}, {Plan::kDone});
}

void Splitter::split_components(Subgraph cluster) {
  Division parts = split_into_components(cluster);
  enqueue_leaves(std::move(cluster), std::move(parts), {Plan::kDone}, {Plan::kDone});
}

void Splitter::prune_nodes(Subgraph cluster, Pruning* select_nodes) {
  const Leaf parent{0, cluster.size()};
  const std::vector<Node> removed = select_nodes(cluster.graph.view(), limits_, monitor_);
  Division parts{{parent}, make_large_vector<Node>(parent.size)};
  if (!removed.empty())
    parts.leaves[0] = splits_.add_piece(parent, kPruned, parent.size - removed.size());
  for (const Node v : removed) {
    parts.leaf_of[v] = std::ssize(parts.leaves);
    parts.leaves.push_back(splits_.add_piece(parent, kPruned, 1));
  }
  enqueue_leaves(std::move(cluster), std::move(parts), {Plan::kDone}, {Plan::kDone});
}

Division Splitter::split_into_components(const Subgraph& cluster) {
  const Leaf parent{0, cluster.size()};
  auto [component_of, count] = find_components(cluster.graph.view(), thread_count_);
  if (count == 1) return {{parent}, std::move(component_of)};
  std::vector<Leaf> leaves(count);
  for (const Node component : component_of) ++leaves[component].size;
  for (Leaf& leaf : leaves) leaf = splits_.add_piece(parent, 0, leaf.size);
  return {std::move(leaves), std::move(component_of)};
}

// The larger side is the first leaf. Without a cut, `parent` is the only leaf.
Division Splitter::apply_cut(Leaf parent, const std::optional<Cut>& cut) {
  Division sides{{parent}, make_large_vector<Node>(parent.size)};
  if (!cut) return sides;
  sides.leaves.push_back(
      splits_.split_off(sides.leaves.front(), cut->value, std::ssize(cut->side)));
  for (const Node v : cut->side) sides.leaf_of[v] = 1;
  return sides;
}

void Splitter::peel_or_bisect(Task task) {
  Subgraph& subgraph = task.subgraph;
  if (task.plan.step == Plan::kShells && task.leaf.size >= kLargePieceSize) {
    auto result =
        peel_shells(subgraph.graph.view(), task.leaf, limits_, splits_, thread_count_, monitor_);
    if (result) return enqueue_peeled(std::move(subgraph), *std::move(result));
  }
  // An anchor may be removed next, and a central root may lie in one of many light sides. No graph
  // makes both fail, so the choice is random.
  const bool is_anchored = task.plan.step == Plan::kPeel && Random(task.leaf.size).next_below(2);
  const Node root =
      is_anchored ? std::ranges::find(subgraph.nodes, task.plan.anchor) - subgraph.nodes.begin()
                  : choose_central_root(subgraph.graph.view());
  {
    Subgraph ordered = make_adjacency_ordered(subgraph.graph.view(), {&root, 1},
                                              limits_[task.leaf.size] + 1, thread_count_);
    map_nodes(ordered.nodes, subgraph.nodes);
    subgraph = std::move(ordered);
  }
  if (task.plan.step != Plan::kPeel && is_path_like(subgraph.graph.view()))
    return bisect_piece(std::move(task));

  if (task.leaf.size >= kLargePieceSize && is_sparse_with_large_diameter(subgraph.graph.view())) {
    PeelResult result =
        peel_small_cuts(subgraph.graph.view(), task.leaf, limits_, splits_, monitor_);
    if (result.division.leaves.size() > 1)
      return enqueue_peeled(std::move(subgraph), std::move(result));
  }
  PeelResult result = peel_cuts(subgraph.graph.view(), task.leaf, limits_, splits_, monitor_);
  enqueue_peeled(std::move(subgraph), std::move(result));
}

void Splitter::enqueue_peeled(Subgraph parent, PeelResult result) {
  auto& [division, next_balance] = result;
  const bool is_unsplit = division.leaves.size() == 1;
  const auto next = next_balance == 0 ? Plan::kDone
                    : is_unsplit || is_balanced(next_balance, division.leaves.front())
                        ? Plan::kBisect
                        : Plan::kByShape;
  enqueue_leaves(std::move(parent), std::move(division), {next}, {Plan::kByShape});
}

void Splitter::bisect_piece(Task task) {
  const Graph graph = task.subgraph.graph.view();
  const Node limit = limits_[task.leaf.size];
  std::optional<DepthFirstTree> search(graph);
  if (search->has_bridge) {
    Division blocks = split_bridges(*std::move(search), task.leaf, limits_, splits_);
    const Plan plan{limit == 1 ? Plan::kDone : Plan::kByShape};
    return enqueue_leaves(std::move(task.subgraph), std::move(blocks), plan, plan);
  }
  auto cut = search->find_small_cut(limit);
  search.reset();
  if (!cut) cut = find_balanced_large_cut(graph, limit, monitor_);
  Division sides = apply_cut(task.leaf, cut);
  Plan plan{cut ? Plan::kBisect : Plan::kDone};
  if (cut && !is_balanced(std::ssize(cut->side), task.leaf))
    plan = {Plan::kPeel,
            task.subgraph.nodes[find_outside_endpoint(graph, cut->side, sides.leaf_of)]};
  enqueue_leaves(std::move(task.subgraph), std::move(sides), plan, {Plan::kBisect});
}

// Queues a task for each unfinished leaf, with plan `first` for the first leaf and `others` for the
// rest.
void Splitter::enqueue_leaves(Subgraph parent, Division division, Plan first, Plan others) {
  auto& [leaves, leaf_of] = division;
  const std::size_t first_task = tasks_.size();
  // Group 0 holds the finished nodes: most sides are so small that their limit is 0.
  auto group_of = reserve_large_vector<Node>(leaves.size());
  for (const Leaf& leaf : leaves) {
    const Plan plan = group_of.empty() ? first : others;
    const bool is_done = plan.step == Plan::kDone || limits_[leaf.size] == 0;
    if (!is_done) tasks_.push_back({leaf, plan, {}});
    group_of.push_back(is_done ? 0 : tasks_.size() - first_task);
  }
  if (leaves.size() == 1 && tasks_.size() > first_task) {
    tasks_.back().subgraph = std::move(parent);
    return;
  }
  Node done_count = 0;
  for (Node v = 0; v < parent.size(); ++v) {
    piece_of_[parent.nodes[v]] = leaves[leaf_of[v]].piece;
    leaf_of[v] = group_of[leaf_of[v]];
    done_count += leaf_of[v] == 0;
  }
  monitor_.advance(done_count);
  if (done_count == parent.size()) return;
  const NodeGroups groups(std::move(leaf_of));
  const int task_thread_count = parent.size() >= kMinParallelPieceSize ? thread_count_ : 1;
  parallel_for(groups.group_count() - 1, task_thread_count, [&](std::size_t index, int) {
    Subgraph& subgraph = tasks_[first_task + index].subgraph;
    subgraph = groups.induce_subgraph(
        parent.graph.view(), index + 1,
        allocate_threads(groups.size(index + 1), parent.size() - done_count, task_thread_count));
    map_nodes(subgraph.nodes, parent.nodes);
  });
}

}  // namespace wellknit::connectivity
