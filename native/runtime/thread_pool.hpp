// Worker threads that outlive one parallel loop, since a search runs thousands of short loops. Each
// calling thread has its own pool. A worker exits after kSpinTimeout without work, so no thread is
// running and no lock is held when the process exits or forks.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

namespace wellknit {

class ThreadPool {
 public:
  using Work = std::function<void(int worker_index)>;

  // Calls work(0) on this thread, and work(1) to work(worker_count) on the workers that start
  // before work(0) returns. `work` must not throw.
  static void run_parallel(int worker_count, const Work& work) {
    thread_local ThreadPool pool;
    const std::size_t first = pool.busy_count_;  // earlier workers belong to an outer loop
    pool.busy_count_ += worker_count;
    while (pool.workers_.size() < pool.busy_count_)
      pool.workers_.push_back(std::make_shared<Worker>());
    for (int i = 0; i < worker_count; ++i) start_work(pool.workers_[first + i], work, i + 1);
    work(0);
    for (int i = 0; i < worker_count; ++i) wait_until_idle(*pool.workers_[first + i]);
    pool.busy_count_ = first;
  }

 private:
  using Clock = std::chrono::steady_clock;
  // Longer than most serial sections of a search, since starting a thread is slow.
  static constexpr std::chrono::milliseconds kSpinTimeout{3};

  enum Status { kStopped, kIdle, kAssigned, kRunning };

  struct alignas(64) Worker {
    std::atomic<Status> status = kStopped;
    const Work* work = nullptr;
    int index = 0;

    bool try_transition(Status from, Status to) {
      return status == from && status.compare_exchange_strong(from, to);
    }
  };

  static void start_work(const std::shared_ptr<Worker>& worker, const Work& work, int index) {
    worker->work = &work, worker->index = index;
    if (worker->status.exchange(kAssigned) != kStopped) return;
    try {
      std::thread([worker] { run_worker_loop(*worker); }).detach();
    } catch (const std::exception&) {
      worker->status = kStopped;  // thread creation failed; the other threads do the work
    }
  }

  static void run_worker_loop(Worker& worker) {
    for (auto deadline = Clock::now() + kSpinTimeout;; std::this_thread::yield()) {
      if (worker.try_transition(kAssigned, kRunning)) {
        (*worker.work)(worker.index);
        worker.status = kIdle;
        worker.status.notify_one();
        deadline = Clock::now() + kSpinTimeout;
      } else if (Clock::now() > deadline && worker.try_transition(kIdle, kStopped)) {
        return;
      }
    }
  }

  static void wait_until_idle(Worker& worker) {
    if (worker.try_transition(kAssigned, kIdle)) return;
    const auto deadline = Clock::now() + kSpinTimeout;
    while (worker.status == kRunning && Clock::now() < deadline) std::this_thread::yield();
    worker.status.wait(kRunning);
  }

  std::vector<std::shared_ptr<Worker>> workers_;
  std::size_t busy_count_ = 0;
};

}  // namespace wellknit
