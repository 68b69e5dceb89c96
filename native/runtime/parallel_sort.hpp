#pragma once

#include <algorithm>
#include <vector>

#include "runtime/parallel.hpp"

namespace wellknit {

// Sorts a run for each thread, and merges them in pairs.
template <class Value>
void parallel_stable_sort(std::vector<Value>& values, int thread_count, auto key) {
  constexpr std::size_t kMinRunLength = 512;
  const auto iterator_at = [&](std::size_t index) { return values.begin() + index; };
  std::size_t run_length = std::max(kMinRunLength, values.size() / thread_count + 1);
  parallel_for_ranges(values.size(), run_length, thread_count,
                      [&](std::size_t first, std::size_t last) {
                        std::ranges::stable_sort(iterator_at(first), iterator_at(last), {}, key);
                      });
  for (; run_length < values.size(); run_length *= 2)
    parallel_for_ranges(
        values.size(), 2 * run_length, thread_count, [&](std::size_t first, std::size_t last) {
          std::ranges::inplace_merge(iterator_at(first),
                                     iterator_at(std::min(first + run_length, last)),
                                     iterator_at(last), {}, key);
        });
}

}  // namespace wellknit
