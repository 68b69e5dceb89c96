// The exact log q(total, part_count) of sum_log_partitions(), memoised for single queries.
#pragma once

#include <memory>
#include <vector>

#include "sbm/models/combinatorics.hpp"

namespace wellknit::sbm {

class LogPartitionCache {
 public:
  LogPartitionCache();

  double get(Count total, Count part_count) {
    const Count key = total << 32 | part_count;
    Slot& slot = slots_[(total + part_count * kPartStride) & (kSlotCount - 1)];
    if (slot.key != key) [[unlikely]]
      slot = {key, compute(total, part_count)};
    return slot.value;
  }

 private:
  static constexpr Count kSlotCount = 1 << 16, kPartStride = 1597;

  struct Slot {
    Count key = 0;
    double value = 0;
  };

  struct Table;

  double compute(Count total, Count part_count);

  std::vector<Slot> slots_;
  std::shared_ptr<Table> table_;  // up to 160 MB, so all caches that coexist share it
};

}  // namespace wellknit::sbm
