#include "connectivity/edge_classes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/large_vector.hpp"
#include "runtime/random.hpp"

namespace wellknit::connectivity {

EdgeClasses::EdgeClasses(Graph graph)
    : graph_(graph),
      first_edge_(make_large_vector<Edge>(graph.node_count() + 1)),
      labels_(make_large_vector<Label>(graph.edge_count())),
      next_(make_large_vector<Edge>(labels_.size())),
      table_(make_large_vector(2 * labels_.size(), kEmpty)) {
  for (Node v = 0; v < graph.node_count(); ++v) {
    first_edge_[v + 1] =
        first_edge_[v] + std::ranges::count_if(graph.neighbours(v), [&](Node w) { return w < v; });
    while (std::ssize(owners_) * kEdgesPerOwner < first_edge_[v + 1]) owners_.push_back(v);
  }
  // The edges to the lowest neighbours form a tree. Each gets the XOR of the other labels at its
  // higher endpoint.
  Random random(labels_.size());
  for (Node v = graph.node_count() - 1; v > 0; --v) {
    const Edge first = first_edge_[v];
    for (Edge edge = first_edge_[v + 1] - 1; edge >= first; --edge) {
      if (edge > first) labels_[first] ^= labels_[edge] = random.next();
      if (const Node w = graph.neighbours(v)[edge - first]; w > 0)
        labels_[first_edge_[w]] ^= labels_[edge];
    }
  }
  std::iota(next_.begin(), next_.end(), 0);
  constexpr Edge kPrefetchDistance = 16;
  for (Edge edge = 0; edge < std::ssize(labels_); ++edge) {
    if (edge + kPrefetchDistance < std::ssize(labels_))
      __builtin_prefetch(&table_[compute_home_slot(labels_[edge + kPrefetchDistance])]);
    insert_class(edge);
  }
}

EdgeClasses::Edge EdgeClasses::find_edge(Node u, Node v) const {
  const auto row = graph_.neighbours(std::max(u, v));
  return first_edge_[std::max(u, v)] +
         (std::ranges::lower_bound(row, std::min(u, v)) - row.begin());
}

std::pair<Node, Node> EdgeClasses::get_endpoints(Edge edge) const {
  Node v = owners_[edge / kEdgesPerOwner];
  while (first_edge_[v + 1] <= edge) ++v;
  return {graph_.neighbours(v)[edge - first_edge_[v]], v};
}

// The ring and the path form a cycle, so the path has all the edges of a class or none.
void EdgeClasses::close_ring(Edge removed_edge, std::span<const Edge> path) {
  const Label label_delta = labels_[removed_edge];
  for (const Edge edge : path) {
    __builtin_prefetch(&table_[compute_home_slot(labels_[edge])]);
    __builtin_prefetch(&table_[compute_home_slot(labels_[edge] ^ label_delta)]);
  }
  erase_class(label_delta);
  moved_.clear();
  for (const Edge edge : path)
    if (erase_class(labels_[edge])) moved_.push_back(edge);
  for (const Edge edge : path) labels_[edge] ^= label_delta;
  for (const Edge edge : moved_) insert_class(edge);
}

std::size_t EdgeClasses::find_slot(Label label) const {
  std::size_t slot = compute_home_slot(label);
  while (table_[slot] != kEmpty && labels_[table_[slot]] != label) slot = get_next_slot(slot);
  return slot;
}

// Inserts the edge's class under its label, merging it with any class that has the same label.
void EdgeClasses::insert_class(Edge edge) {
  if (labels_[edge] == 0) {
    for (const Edge first = edge; bridges.push_back(edge), next_[edge] != first;)
      edge = std::exchange(next_[edge], edge);
    next_[edge] = edge;
  } else if (Edge& entry = table_[find_slot(labels_[edge])]; entry == kEmpty) {
    entry = edge;
  } else {
    grown_classes.push_back(entry);
    std::swap(next_[entry], next_[edge]);
  }
}

// Returns whether the table held a class with `label`.
bool EdgeClasses::erase_class(Label label) {
  std::size_t gap = find_slot(label);
  if (table_[gap] == kEmpty) return false;
  for (std::size_t slot = get_next_slot(gap); table_[slot] != kEmpty; slot = get_next_slot(slot)) {
    // Backward-shift deletion: an entry moves unless its home slot is between the gap and itself.
    const std::size_t home_slot = compute_home_slot(labels_[table_[slot]]);
    if (slot - home_slot >= slot - gap) table_[std::exchange(gap, slot)] = table_[slot];
  }
  table_[gap] = kEmpty;
  return true;
}

}  // namespace wellknit::connectivity
