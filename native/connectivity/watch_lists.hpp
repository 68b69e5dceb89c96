// For each node, the other nodes whose connectivity certificate contains it.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <limits>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "graph/graph.hpp"
#include "runtime/large_vector.hpp"

namespace wellknit::connectivity {

// The lists hold certificate ids, so clearing one bit invalidates a certificate in all of them.
class WatchLists {
 public:
  WatchLists(Node watched_count, Node watcher_count)
      : newest_(make_large_vector<Chunk>(watched_count)),
        certificate_of_(make_large_vector<Index>(watcher_count)) {}

  // Replaces whatever `watcher` watched before.
  void set_watched_nodes(Node watcher, std::span<const Node> nodes) {
    is_current_[std::exchange(certificate_of_[watcher], kNone)] = false;
    if (nodes.empty()) return;
    const Index certificate = certificate_of_[watcher] = append_item(watcher_of_, watcher);
    is_current_.push_back(true);
    for (const Node v : nodes) {
      Chunk& chunk = newest_[v];
      if (chunk.certificates.back() != kNone) chunk = {.older = append_item(full_, chunk)};
      chunk.certificates = {certificate, chunk.certificates[0], chunk.certificates[1]};
    }
  }

  // Calls notify(watcher) as often as each watcher listed v.
  void for_each_watcher(Node v, auto notify) const {
    for (const Chunk* chunk = &newest_[v];; chunk = &full_[chunk->older]) {
      for (const Index certificate : chunk->certificates)
        if (is_current_[certificate]) notify(watcher_of_[certificate]);
      if (chunk->older == kNone) return;
    }
  }

  // Returns the most recent watcher of v, or node 0 if there is none.
  const Node& last_watcher(Node v) const { return watcher_of_[newest_[v].certificates[0]]; }

  [[gnu::always_inline]] void prefetch(Node v) const {
    __builtin_prefetch(&newest_[v]);
    __builtin_prefetch(&certificate_of_[v]);
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index kNone = 0;

  // Most lists fit in their first chunk, and are then read without following a link.
  struct Chunk {
    std::array<Index, 3> certificates{};
    Index older = kNone;
  };

  template <class T>
  static Index append_item(std::deque<T>& items, const T& item) {
    if (items.size() > std::numeric_limits<Index>::max())
      throw std::length_error("the cluster is too large");
    items.push_back(item);
    return items.size() - 1;
  }

  std::vector<Chunk> newest_;  // by node
  std::vector<Index> certificate_of_;
  // Deques grow without reallocation. Their first items are sentinels for kNone.
  std::deque<Chunk> full_{Chunk{}};
  std::deque<Node> watcher_of_{0};
  std::vector<bool> is_current_{false};
};

}  // namespace wellknit::connectivity
