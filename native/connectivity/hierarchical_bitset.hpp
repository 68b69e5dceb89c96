// A set of nodes with pop-minimum: a bitset under a 64-ary tree in which a bit marks a non-zero
// word below. Unlike a heap's, its operations have no unpredictable branch.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "graph/graph.hpp"

namespace wellknit::connectivity {

class HierarchicalBitset {
 public:
  explicit HierarchicalBitset(Node node_count) {
    std::size_t word_count = 0;
    for (std::size_t width = node_count; depth_ == 0 || width > 1; word_count += width) {
      starts_[depth_++] = word_count;
      width = width / kWordBits + 1;
    }
    words_.resize(word_count);
  }

  bool empty() const { return words_.back() == 0; }

  void insert(std::size_t v) {
    for (int level = 0; level < depth_; ++level, v /= kWordBits)
      word(level, v / kWordBits) |= std::uint64_t{1} << v % kWordBits;
  }

  Node pop() {
    std::size_t lowest = 0;
    for (int level = depth_ - 1; level >= 0; --level)
      lowest = lowest * kWordBits + std::countr_zero(word(level, lowest));
    std::uint64_t is_emptied = 1;
    for (std::size_t level = 0, v = lowest; std::cmp_less(level, depth_); ++level) {
      std::uint64_t& bits = word(level, v /= kWordBits);
      is_emptied = (bits &= bits - is_emptied) == 0;
    }
    return lowest;
  }

  // Takes time in proportion to the nodes in the set.
  void clear() { clear_below(depth_ - 1, 0); }

 private:
  static constexpr std::size_t kWordBits = 64, kMaxLevelCount = 6;

  std::uint64_t& word(int level, std::size_t index) { return words_[starts_[level] + index]; }

  void clear_below(int level, std::size_t index) {
    for (auto bits = std::exchange(word(level, index), 0); level > 0 && bits; bits &= bits - 1)
      clear_below(level - 1, index * kWordBits + std::countr_zero(bits));
  }

  int depth_ = 0;
  std::array<std::size_t, kMaxLevelCount>
      starts_;  // each level's offset in words_, leaf level first
  std::vector<std::uint64_t> words_;
};

}  // namespace wellknit::connectivity
