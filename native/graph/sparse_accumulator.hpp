#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "runtime/large_vector.hpp"

namespace wellknit {

struct KeyCount {
  std::int32_t key, count;
};

// Sums counts by key, in time proportional to the number of additions and not to `key_count`.
// Aligned so that per-thread instances do not share a cache line.
class alignas(64) SparseAccumulator {
 public:
  explicit SparseAccumulator(std::size_t key_count)
      : counts_(make_large_vector<std::int32_t>(key_count + kPadding)),
        entries_(new KeyCount[key_count + kPadding]) {}
  SparseAccumulator(const SparseAccumulator& empty)
      : SparseAccumulator(empty.counts_.size() - kPadding) {}

  void add(std::int32_t key, std::int32_t count = 1) {
    const auto previous_count = std::exchange(counts_[key], counts_[key] + count);
    entries_[size_].key = key;
    size_ += previous_count == 0;  // no branch: whether a key is new cannot be predicted
  }

  // Adds 1 to key_of[item] for each item.
  [[gnu::always_inline]] void add_each(std::span<const std::int32_t> items, auto key_of) {
    auto* next = entries_.get() + size_;
    for (const auto item : items) {
      const auto key = key_of[item], previous_count = counts_[key]++;
      next->key = key;
      next += previous_count == 0;
    }
    size_ = next - entries_.get();
  }

  [[gnu::always_inline]] void prefetch(std::int32_t key) const {
    __builtin_prefetch(&counts_[key]);
  }

  // Removes one key and returns its count. Only collect() may follow.
  std::int32_t take(std::int32_t key) { return std::exchange(counts_[key], 0); }

  // Returns the non-zero sums, valid until the next addition, and resets the accumulator.
  [[gnu::always_inline]] std::span<const KeyCount> collect() {
    std::size_t kept_count = 0;
    std::int64_t max_packed = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const auto key = entries_[i].key, count = take(key);
      entries_[kept_count] = {key, count};
      kept_count += count != 0;
      max_packed = std::max(max_packed, std::int64_t{count} << 32 | key);
    }
    size_ = 0, max_entry = {static_cast<std::int32_t>(max_packed),
                            static_cast<std::int32_t>(max_packed >> 32)};
    return {entries_.get(), kept_count};
  }

  KeyCount max_entry{};  // the largest count of the last collect()

 private:
  static constexpr std::size_t kPadding = 16;
  std::vector<std::int32_t> counts_;
  std::unique_ptr<KeyCount[]> entries_;  // uninitialised, so only used pages are committed
  std::size_t size_ = 0;
};

}  // namespace wellknit
