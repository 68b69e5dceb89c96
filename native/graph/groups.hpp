#pragma once

#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "graph/graph.hpp"
#include "runtime/large_vector.hpp"
#include "runtime/parallel.hpp"

namespace wellknit {

// The items of each group in ascending order, built by counting sort.
struct Groups {
  static constexpr std::size_t kMinRunLength = 1 << 14;

  std::vector<Node> starts;
  UninitialisedVector<Node> members;

  Groups(std::span<const Node> group_of, Node count, int thread_count = 1)
      : starts(count + 1), members(make_uninitialised_vector<Node>(group_of.size())) {
    // Each run of items needs a counter per group, so many groups allow only few runs.
    const std::size_t item_count = group_of.size();
    const std::size_t run_count = std::clamp<std::size_t>(
        item_count / (2 * std::size_t{count + 1u} + kMinRunLength), 1, thread_count);
    std::vector<std::vector<Node>> positions(run_count);
    const auto for_each_run = [&](auto task) {
      parallel_for(run_count, thread_count, [&](std::size_t run, int) {
        task(positions[run], item_count * run / run_count, item_count * (run + 1) / run_count);
      });
    };
    for_each_run([&](std::vector<Node>& sizes, std::size_t first, std::size_t last) {
      sizes.resize(count);
      for (std::size_t item = first; item < last; ++item) ++sizes[group_of[item]];
    });
    Node end = 0;
    for (Node group = 0; group < count; starts[++group] = end)
      for (std::vector<Node>& run : positions) end += std::exchange(run[group], end);
    for_each_run([&](std::vector<Node>& next, std::size_t first, std::size_t last) {
      for (std::size_t item = first; item < last; ++item) members[next[group_of[item]]++] = item;
    });
  }

  Node count() const { return static_cast<Node>(starts.size() - 1); }
  std::span<const Node> operator[](Node group) const {
    return {members.data() + starts[group], members.data() + starts[group + 1]};
  }
};

}  // namespace wellknit
