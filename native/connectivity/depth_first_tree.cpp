#include "connectivity/depth_first_tree.hpp"

#include <algorithm>

#include "runtime/large_vector.hpp"

namespace wellknit::connectivity {
namespace {

using Subtrees = std::span<const DepthFirstTree::Subtree>;
constexpr Node kNone = -1;

// The side of a cut: the subtree `outer` minus the subtree `inner`, which may be kNone.
struct SubtreeDifference {
  Node outer = kNone, inner = kNone, size = 0;
};

bool contains(Subtrees subtrees, Node subtree, Node index) {
  return subtree != kNone && subtree <= index && index < subtree + subtrees[subtree].size;
}

SubtreeDifference find_best_bridge(Subtrees subtrees) {
  const Node total_size = std::ssize(subtrees);
  SubtreeDifference best;
  for (Node index = 1; index < total_size; ++index) {
    const Node size = subtrees[index].size;
    if (subtrees[index].cover_count == 0 &&
        compute_balance(size, total_size) > compute_balance(best.size, total_size))
      best = {index, kNone, size};
  }
  return best;
}

// Returns for each subtree its nearest ancestor with the same cover_count.
std::vector<Node> find_equal_cover_ancestors(Subtrees subtrees) {
  const Offset max_cover_count =
      std::ranges::max(subtrees, {}, &DepthFirstTree::Subtree::cover_count).cover_count;
  std::vector<Node> latest(max_cover_count + 1, kNone);
  auto ancestors = make_large_vector(subtrees.size(), kNone);
  for (Node index = 1; index < std::ssize(subtrees); ++index) {
    Node& ancestor = latest[subtrees[index].cover_count];
    while (ancestor != kNone && !contains(subtrees, ancestor, index))
      ancestor = ancestors[ancestor];
    ancestors[index] = ancestor;
    ancestor = index;
  }
  return ancestors;
}

// If an ancestor has the same cover_count, any cover that it lacks is replaced by one that ends
// higher. Equal cover_top_sum therefore implies equal covers, and subtrees with equal covers are
// consecutive in `ancestors`.
SubtreeDifference find_best_edge_pair(Subtrees subtrees) {
  const Node total_size = std::ssize(subtrees);
  const std::vector<Node> ancestors = find_equal_cover_ancestors(subtrees);
  std::vector<bool> is_done(total_size);
  std::vector<Node> chain, sizes;
  SubtreeDifference best;
  for (Node lowest = total_size - 1; lowest > 0; --lowest) {
    if (is_done[lowest]) continue;
    chain.clear();
    sizes.clear();
    if (subtrees[lowest].cover_count == 1) chain.push_back(kNone), sizes.push_back(0);
    const Offset top_sum = subtrees[lowest].cover_top_sum;
    for (Node current = lowest; current != kNone && subtrees[current].cover_top_sum == top_sum;
         current = ancestors[current]) {
      chain.push_back(current);
      sizes.push_back(subtrees[current].size);
      is_done[current] = true;
    }
    const auto [first, last] = find_most_balanced_interval(sizes, total_size);
    const Node size = sizes[last] - sizes[first];
    if (compute_balance(size, total_size) > compute_balance(best.size, total_size))
      best = {chain[last], chain[first], size};
  }
  return best;
}

}  // namespace

DepthFirstTree::DepthFirstTree(Graph graph)
    : index_of(make_large_vector(graph.node_count(), kNone)) {
  struct Frame {
    Node node, next;
  };
  auto path = reserve_large_vector<Frame>(graph.node_count());
  subtrees = reserve_large_vector<Subtree>(graph.node_count());
  const auto visit_node = [&](Node v, Node parent) {
    index_of[v] = std::ssize(subtrees);
    subtrees.push_back({parent, 1, 0, 0});
    path.push_back({v, 0});
  };
  for (visit_node(0, kNone); !path.empty();) {
    auto& [v, next] = path.back();
    const auto row = graph.neighbours(v);
    const Node node_index = index_of[v];
    Subtree& subtree = subtrees[node_index];
    for (Node neighbour_index;
         next < std::ssize(row) && (neighbour_index = index_of[row[next]]) != kNone; ++next) {
      // A back edge is added at its lower endpoint and subtracted at its upper endpoint.
      const Offset sign = neighbour_index > node_index ? -1 : neighbour_index != subtree.parent;
      subtree.cover_count += sign;
      subtree.cover_top_sum += sign * std::min(node_index, neighbour_index);
    }
    if (next < std::ssize(row)) {
      visit_node(row[next++], node_index);
      continue;
    }
    path.pop_back();
    if (path.empty()) break;
    has_bridge |= subtree.cover_count == 0;
    Subtree& parent = subtrees[subtree.parent];
    parent.size += subtree.size;
    parent.cover_count += subtree.cover_count;
    parent.cover_top_sum += subtree.cover_top_sum;
  }
}

std::optional<Cut> DepthFirstTree::find_small_cut(Node limit) const {
  const Node value = has_bridge ? 1 : 2;
  if (value > limit) return std::nullopt;
  const SubtreeDifference side =
      has_bridge ? find_best_bridge(subtrees) : find_best_edge_pair(subtrees);
  if (side.size == 0) return std::nullopt;
  return Cut{value, collect_smaller_side(std::ssize(index_of), side.size, [&](Node v) {
               return contains(subtrees, side.outer, index_of[v]) &&
                      !contains(subtrees, side.inner, index_of[v]);
             })};
}

}  // namespace wellknit::connectivity
