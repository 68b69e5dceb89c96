// Replaces native/runtime/parallel.hpp in benchmarks/serial_fraction.py. It runs and times every
// task on one thread, and assigns it to the simulated worker that is free first. At exit it prints
// one line per source file that starts loops. A nested loop counts as part of its task.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <map>
#include <source_location>
#include <string>
#include <utility>
#include <vector>

namespace wellknit {

struct LoopTimings {
  struct Seconds {
    double work = 0, longest_tasks = 0, makespan = 0;
  };
  std::map<std::string, Seconds> by_file;
  bool in_loop = false;

  ~LoopTimings() {
    for (const auto& [file, seconds] : by_file)
      std::fprintf(stderr, "phase %s %f %f %f\n", file.c_str(), seconds.work, seconds.longest_tasks,
                   seconds.makespan);
  }
};
inline LoopTimings loop_timings;

template <class Task>
void parallel_for(std::size_t count, int thread_count, Task task,
                  std::source_location location = std::source_location::current()) {
  if (thread_count <= 1 || count <= 1 || loop_timings.in_loop) {
    for (std::size_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  using Clock = std::chrono::steady_clock;
  std::vector<double> worker_seconds(thread_count);
  double work = 0, longest = 0;
  loop_timings.in_loop = true;
  for (std::size_t index = 0; index < count; ++index) {
    const auto start = Clock::now();
    task(index, 0);
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    *std::ranges::min_element(worker_seconds) += seconds;
    work += seconds, longest = std::max(longest, seconds);
  }
  loop_timings.in_loop = false;
  auto& total = loop_timings.by_file[std::filesystem::path(location.file_name()).stem()];
  total.work += work, total.longest_tasks += longest,
      total.makespan += std::ranges::max(worker_seconds);
}

template <class Task>
void parallel_for_ranges(std::size_t count, std::size_t grain, int thread_count, Task task,
                         std::source_location location = std::source_location::current()) {
  const auto run_range = [&](std::size_t i, int) {
    task(i * grain, std::min(count, (i + 1) * grain));
  };
  parallel_for((count + grain - 1) / grain, thread_count, run_range, location);
}

}  // namespace wellknit
