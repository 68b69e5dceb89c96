#pragma once

#include <atomic>
#include <bit>
#include <memory>
#include <span>
#include <vector>

#include "graph/graph.hpp"
#include "runtime/large_vector.hpp"
#include "runtime/parallel.hpp"

namespace wellknit {

// Renumbers ids in 0..count-1 from 0, in the order in which they first appear.
inline std::vector<Node> number_by_first(std::span<const Node> ids, Node count) {
  constexpr Node kUnseen = -1;
  auto number_of = make_large_vector(count, kUnseen),
       numbers = reserve_large_vector<Node>(ids.size());
  Node seen_count = 0;
  for (const Node id : ids) {
    if (number_of[id] == kUnseen) number_of[id] = seen_count++;
    numbers.push_back(number_of[id]);
  }
  return numbers;
}

struct IdNumbering {
  std::vector<Offset> distinct;  // in ascending order
  std::vector<Node> numbers;     // the index of each id in `distinct`
};

// Numbers the ids of the concatenated `parts` by rank. All ids must be in 0..count-1.
inline IdNumbering number_by_value(std::span<const std::span<const Node>> parts, std::size_t count,
                                   int thread_count) {
  constexpr std::size_t kIdsPerThread = 1 << 16;
  std::vector<std::size_t> starts{0};
  for (const auto part : parts) starts.push_back(starts.back() + part.size());
  thread_count = std::min<std::size_t>(thread_count, starts.back() / kIdsPerThread + 1);
  // A bitset of the ids is small enough to stay in cache.
  std::vector<std::atomic<std::uint64_t>> present(count / 64 + 1);
  const auto load_word = [&](std::size_t id) {
    return present[id / 64].load(std::memory_order_relaxed);
  };
  const auto get_bit_mask = [](std::size_t id) { return std::uint64_t{1} << id % 64; };
  parallel_for(parts.size(), thread_count, [&](std::size_t part, int) {
    for (const Node id : parts[part])
      if (!(load_word(id) & get_bit_mask(id))) present[id / 64] |= get_bit_mask(id);
  });
  IdNumbering numbering{{}, make_large_vector<Node>(starts.back())};
  // Uninitialised, so that only the pages of ids that occur are committed.
  const auto number_of = std::make_unique_for_overwrite<Node[]>(count);
  for (std::size_t first = 0; first < count; first += 64) {
    for (auto word = load_word(first); word; word &= word - 1) {
      number_of[first + std::countr_zero(word)] = std::ssize(numbering.distinct);
      numbering.distinct.push_back(first + std::countr_zero(word));
    }
  }
  parallel_for(parts.size(), thread_count, [&](std::size_t part, int) {
    Node* out = numbering.numbers.data() + starts[part];
    for (const Node id : parts[part]) *out++ = number_of[id];
  });
  return numbering;
}

}  // namespace wellknit
