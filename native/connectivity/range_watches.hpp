// Watch lists for long certificates, which store ranges of consecutive nodes instead of nodes.
//
// In a path-like graph, such as a cycle, a long path visits most nodes of each range, and listing
// the nodes of all such paths would take far more memory than the graph.
#pragma once

#include "connectivity/watch_lists.hpp"

namespace wellknit::connectivity {

class RangeWatches {
 public:
  explicit RangeWatches(Node node_count)
      : lists_(node_count / kRangeSize + 1, node_count), is_listed_(node_count / kRangeSize + 1) {}

  // Replaces the watches of `watcher` by the ranges of `nodes`. If `nodes` are too sparse in their
  // ranges, it watches nothing and returns false, since most notifications would be false.
  bool set_watched_nodes(Node watcher, std::span<const Node> nodes) {
    ranges_.clear();
    for (const Node v : nodes) {
      if (is_listed_[v / kRangeSize]) continue;
      is_listed_[v / kRangeSize] = true;
      ranges_.push_back(v / kRangeSize);
    }
    for (const Node range : ranges_) is_listed_[range] = false;
    if (ranges_.size() * kMinNodesPerRange > nodes.size()) ranges_.clear();
    lists_.set_watched_nodes(watcher, ranges_);
    return !ranges_.empty();
  }

  void for_each_watcher(Node v, auto notify) const {
    lists_.for_each_watcher(v / kRangeSize, notify);
  }

 private:
  static constexpr Node kRangeSize = 64;
  static constexpr std::size_t kMinNodesPerRange = 12;

  WatchLists lists_;
  std::vector<bool> is_listed_;
  std::vector<Node> ranges_;
};

}  // namespace wellknit::connectivity
