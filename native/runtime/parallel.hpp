#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>

#include "runtime/thread_pool.hpp"

namespace wellknit {

// Calls task(index, worker) for each index below `count`, assigning indices in order to at most
// `thread_count` workers. The first exception stops the assignment and is rethrown to the caller.
template <class Task>
void parallel_for(std::size_t count, int thread_count, Task task) {
  const int worker_count = std::min<std::size_t>(thread_count, count);
  if (worker_count <= 1) {
    for (std::size_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  ThreadPool::run_parallel(worker_count - 1, [&](int worker) {
    try {
      for (std::size_t index; (index = next++) < count;) task(index, worker);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

// Calls task(first, last) for consecutive ranges of `grain` indices that cover those below count.
template <class Task>
void parallel_for_ranges(std::size_t count, std::size_t grain, int thread_count, Task task) {
  parallel_for((count + grain - 1) / grain, thread_count, [&](std::size_t range, int) {
    task(range * grain, std::min(count, (range + 1) * grain));
  });
}

}  // namespace wellknit
