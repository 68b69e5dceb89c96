#include "connectivity/local_flow.hpp"

#include <algorithm>

namespace wellknit::connectivity {
namespace {

constexpr Node kNoStep = -1;

}  // namespace

LocalFlow::LocalFlow(Graph graph, const Ranks& ranks, const Monitor& monitor)
    : graph_(graph),
      ranks_(ranks),
      monitor_(monitor),
      marks_(graph.node_count()),
      saturated_(graph.targets.size()),
      tree_(std::make_unique_for_overwrite<Step[]>(graph.node_count())),
      step_of_(std::make_unique_for_overwrite<Node[]>(graph.node_count())),
      frontier_(graph.node_count()) {}

void LocalFlow::remove_nodes(std::span<const Node> nodes) {
  reset_flow();
  for (const Node v : nodes) set_marks(v, kClosed);
}

void LocalFlow::reset_flow() {
  for (const Offset arc : used_arcs_) saturated_[arc] = false;
  for (const Node v : side_) clear_marks(v, kClosed);
  for (const Node v : witnesses_) clear_marks(v, kCarriesFlow | kReachesSink);
  used_arcs_.clear();
  side_.clear();
  witnesses_.clear();
  longest_ = {};
}

Node LocalFlow::push_flow(Node source, Node required_count) {
  reset_flow();
  source_rank_ = ranks_[source];
  side_.push_back(source);
  set_marks(source, kClosed);
  Node path_count = 0;
  for (Offset arc = graph_.offsets[source]; arc < graph_.offsets[source + 1]; ++arc, ++work_) {
    const Node w = graph_.targets[arc];
    if (is_open(w) && is_sink(w)) {
      ++path_count;
    } else if (path_count >= required_count) {
      break;
    } else if (is_open(w) && find_augmenting_path(arc)) {
      augment_flow();
      ++path_count;
    }
  }
  return path_count;
}

void LocalFlow::maximise_side() {
  for (std::size_t i = 0; i < side_.size(); ++i) {
    const Node v = side_[i];
    for (Offset arc = graph_.offsets[v]; arc < graph_.offsets[v + 1]; ++arc, ++work_) {
      const Node w = graph_.targets[arc];
      if (!is_open(w) || is_goal(w) || !find_augmenting_path(arc)) continue;
      // The path's first node is a witness already: the cut edge into it carries flow.
      for (Node step = tree_size_ - 1; step != kNoStep; step = tree_[step].parent) {
        if (step > 0) witnesses_.push_back(tree_[step].node);
        set_marks(tree_[step].node, kReachesSink);
      }
    }
  }
}

[[gnu::always_inline]] inline void LocalFlow::add_tree_node(Node parent, Offset arc) {
  const Node v = graph_.targets[arc];
  tree_[tree_size_++] = {v, parent, arc, graph_.offsets[v]};
  set_marks(v, kClosed);
}

// Adds the next open neighbour of `step` to the tree, and returns whether it is a goal.
[[gnu::always_inline]] inline bool LocalFlow::expand_step(Node step) {
  const Offset first = tree_[step].next, end = graph_.offsets[tree_[step].node + 1];
  Offset arc = first;
  while (arc < end && (!is_open(graph_.targets[arc]) || saturated_[arc])) ++arc;
  work_ += arc - first + (arc < end);
  if (arc == end) return false;
  tree_[step].next = arc + 1;
  const Node w = graph_.targets[arc];
  add_tree_node(step, arc);
  if (is_goal(w)) return true;
  step_of_[w] = tree_size_ - 1;
  frontier_.insert(w);
  return false;
}

// Searches for a residual path from the head of `first_arc` to a goal, which is then the last node
// of tree_. Without one, all reached nodes join the side. The lowest-numbered node is expanded
// first: in adjacency order that leads towards the sinks, and passes a hub without reading its row.
// Each node therefore has one neighbour at a time in the frontier.
bool LocalFlow::find_augmenting_path(Offset first_arc) {
  monitor_.check_cancelled();
  tree_size_ = 0;
  add_tree_node(kNoStep, first_arc);
  bool is_found = expand_step(0);
  while (!is_found && !frontier_.empty()) {
    const Node step = step_of_[frontier_.pop()];
    is_found = expand_step(step) || expand_step(tree_[step].parent);
  }
  if (!frontier_.empty()) frontier_.clear();
  for (const Step& step : std::span(tree_.get(), tree_size_)) {
    if (is_found)
      clear_marks(step.node, kClosed);
    else
      side_.push_back(step.node);
  }
  if (tree_size_ > longest_.length) longest_ = {tree_size_, choose_waypoint()};
  return is_found;
}

// Returns the node a third of the way back along the path to the last step. Most other nodes of a
// long search are dead ends, which later searches need not visit.
Node LocalFlow::choose_waypoint() const {
  Node waypoint = tree_size_ - 1;
  for (Node step = waypoint, step_count = 0; step > 0; step = tree_[step].parent)
    if (step_count++ % 3 == 0) waypoint = tree_[waypoint].parent;
  return tree_[waypoint].node;
}

void LocalFlow::augment_flow() {
  for (Node index = tree_size_ - 1; index != kNoStep; index = tree_[index].parent) {
    const Step& step = tree_[index];
    // No flow enters the source, so only an inner arc can have any to cancel.
    if (step.parent != kNoStep && marks_[step.node] & kCarriesFlow) {
      const auto row = graph_.neighbours(step.node);
      const Offset reverse = graph_.offsets[step.node] +
                             (std::ranges::lower_bound(row, tree_[step.parent].node) - row.begin());
      if (saturated_[reverse]) {
        saturated_[reverse] = false;
        continue;
      }
    }
    saturated_[step.entry] = true;
    used_arcs_.push_back(step.entry);
    witnesses_.push_back(step.node);
    if (index != tree_size_ - 1) set_marks(step.node, kCarriesFlow);
  }
}

}  // namespace wellknit::connectivity
