#pragma once

#include "runtime/parallel.hpp"

namespace wellknit {

// Calls task(index) for each index below `count`, in ranges sized for tasks of a few nanoseconds.
void for_each_index(std::size_t count, int thread_count, auto task) {
  constexpr std::size_t kGrain = 1 << 14;
  parallel_for_ranges(count, kGrain, thread_count, [&](std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) task(index);
  });
}

}  // namespace wellknit
