// Zero-initialised tables with a value for each pair of blocks, and a row per block and direction.
#pragma once

#include <algorithm>
#include <bit>

#include "sbm/blocks/block_graph.hpp"
#include "sbm/blocks/simd.hpp"

namespace wellknit::sbm {

// Takes O(edges) space for O(sqrt(edges)) blocks. Rows are padded to whole SIMD tiles.
template <class Value>
class DenseTable {
 public:
  explicit DenseTable(const BlockGraph& blocks, int direction_count = 1)
      : stride_(pad_to_lanes(blocks.count())),
        values_(make_zero_vector<Value>(direction_count * blocks.count() * stride_,
                                        blocks.thread_count())) {}

  const Value* row(std::int32_t key) const { return &values_[key * stride_]; }
  Value& at(Block r, Block s) { return values_[r * stride_ + s]; }

 private:
  std::size_t stride_;
  UninitialisedVector<Value> values_;
};

// Takes space linear in the pairs written. Each row is a hash table with linear probing or, if full
// enough, a dense array.
template <class Value>
class SparseTable {
 public:
  class Row {
   public:
    Row() = default;
    Row(std::size_t expected_size, Block block_count) : block_count_(block_count) {
      if (kMaxDenseEntriesPerPair * expected_size >= block_count_) {
        dense_values_.resize(block_count);
        return;
      }
      slots_.resize(std::bit_ceil(kSlotsPerPair * expected_size));
      mask_ = slots_.size() - 1;
    }

    [[gnu::always_inline]] Value operator[](Block block) const {
      return slots_.empty() ? dense_values_[block] : slots_[find_slot(block)].value;
    }

    // Prefetches the home slots of `links`, since probing stalls on each cache miss.
    void prefetch(std::span<const KeyCount> links) const {
      if (slots_.empty()) return;
      for (const KeyCount& link : links) __builtin_prefetch(&slots_[compute_home_slot(link.key)]);
    }

    Value& at(Block block) {
      if (slots_.empty()) return dense_values_[block];
      Slot* slot = &slots_[find_slot(block)];
      if (slot->block == kEmpty) {
        if (++used_count_ * 2 > slots_.size()) return grow_table(), at(block);
        slot->block = block;
      }
      return slot->value;
    }

    void for_each(auto visit) const {
      for_each_used(
          dense_values_.size(), [&](Block block) { return Slot{block, dense_values_[block]}; },
          visit);
      for_each_used(slots_.size(), [&](std::size_t slot) { return slots_[slot]; }, visit);
    }

   private:
    static constexpr Block kEmpty = -1;
    static constexpr std::size_t kSlotsPerPair = 3;  // a lower bound, to allow insertions
    static constexpr std::size_t kMaxDenseEntriesPerPair = 16;  // about twice the memory of slots

    struct Slot {
      Block block = kEmpty;
      Value value = 0;
    };

    // Compacts the indices of the non-zero slots branch-free before visiting them.
    static void for_each_used(std::size_t size, auto slot_at, auto visit) {
      constexpr std::size_t kChunkSize = 256;
      for (std::size_t first = 0; first < size; first += kChunkSize) {
        std::uint32_t used[kChunkSize], count = 0;
        for (std::size_t i = first; i < std::min(first + kChunkSize, size); ++i)
          used[count] = i, count += slot_at(i).value != 0;
        for (const auto i : std::span(used, count)) visit(slot_at(i).block, slot_at(i).value);
      }
    }

    std::uint32_t compute_home_slot(Block block) const {
      constexpr std::uint32_t kHashMultiplier = 0x9e3779b1;  // odd, so it permutes the slots
      return block * kHashMultiplier & mask_;
    }

    [[gnu::always_inline]] std::uint32_t find_slot(Block block) const {
      std::uint32_t slot = compute_home_slot(block);
      // One branch tests for both a match and an empty slot, since neither is predictable.
      while (Offset{slots_[slot].block - block} * (slots_[slot].block - kEmpty) != 0)
        slot = (slot + 1) & mask_;
      return slot;
    }

    void grow_table() {
      Row larger(used_count_, block_count_);
      for_each([&](Block block, Value value) { larger.at(block) = value; });
      *this = std::move(larger);
    }

    std::vector<Slot> slots_;
    std::vector<Value> dense_values_;
    std::uint32_t mask_ = 0, block_count_ = 0, used_count_ = 0;
  };

  explicit SparseTable(const BlockGraph& blocks, int direction_count = 1)
      : rows_(direction_count * blocks.count()) {
    blocks.for_each_in_parallel([&](Block block) {
      for (int direction = 0; direction < direction_count; ++direction)
        rows_[block * direction_count + direction] = {blocks[block].links.size() + 1,
                                                      blocks.count()};
    });
  }

  const Row& row(std::int32_t key) const { return rows_[key]; }
  Value& at(Block r, Block s) { return rows_[r].at(s); }

 private:
  std::vector<Row> rows_;
};

}  // namespace wellknit::sbm
