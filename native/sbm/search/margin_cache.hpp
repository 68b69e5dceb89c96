// Nodes of one block whose neighbours are in the same blocks have the same deltas. Among low-degree
// nodes these signatures recur often, so a large margin is cached and reused.
#pragma once

#include <array>

#include "sbm/blocks/items.hpp"

namespace wellknit::sbm {

class alignas(64) MarginCache {
 public:
  // A hash of the blocks. A collision only makes a node skip one sweep.
  using Signature = std::uint64_t;
  static constexpr Signature kUncached = 0;

  // Invalidates all entries. `salt` must differ from earlier values.
  void reset(std::uint64_t salt) { salt_ = salt; }

  [[gnu::always_inline]] Signature compute_signature(const Nodes& nodes, Node v,
                                                     const Block* block_of) const {
    if (nodes.graph.degree(v) > tuning::kMaxCachedDegree || !nodes.data.is_simple())
      return kUncached;
    Signature sum = mix_bits(salt_ + block_of[v]);
    for (Node u : nodes.graph.neighbours(v)) sum += mix_bits(block_of[u] + 1);
    return sum;
  }
  static Signature compute_signature(const Supernodes&, Block, const Block*) { return kUncached; }

  // Returns the cached margin, or null.
  const float* find(Signature signature) const {
    const Slot& slot = slots_[signature >> kShift];
    return signature != kUncached && slot.signature == signature ? &slot.margin : nullptr;
  }

  void insert(Signature signature, float margin) {
    if (signature != kUncached) slots_[signature >> kShift] = {signature, margin};
  }

 private:
  static constexpr int kSlotBits = 9, kShift = 64 - kSlotBits;

  struct Slot {
    Signature signature = kUncached;
    float margin = 0;
  };

  static Signature mix_bits(std::uint64_t x) {
    x *= 0x9e3779b97f4a7c15;
    return (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
  }

  std::array<Slot, 1 << kSlotBits> slots_;
  std::uint64_t salt_ = 0;
};

}  // namespace wellknit::sbm
