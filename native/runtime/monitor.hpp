// Thread-safe progress counters and cancellation flag of a long computation.
#pragma once

#include <atomic>
#include <cstdint>

namespace wellknit {

struct Cancelled {};

class Monitor {
 public:
  // Long loops call this every few milliseconds, from any thread.
  void check_cancelled() const {
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled{};
  }
  void add_total_steps(std::int64_t step_count) {
    total_.fetch_add(step_count, std::memory_order_relaxed);
  }
  void advance(std::int64_t step_count) {
    done_.fetch_add(step_count, std::memory_order_relaxed);
    check_cancelled();
  }

  void cancel() { cancelled_ = true; }
  std::int64_t done() const { return done_; }
  std::int64_t total() const { return total_; }

 private:
  std::atomic<bool> cancelled_ = false;
  std::atomic<std::int64_t> done_ = 0, total_ = 0;
};

}  // namespace wellknit
