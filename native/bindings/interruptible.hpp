#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <future>

#include "runtime/monitor.hpp"

namespace wellknit::bindings {

namespace py = pybind11;

// Runs work(monitor) on another thread. The calling thread waits without the GIL, and wakes to
// check for signals and to call progress(done, total) unless that is None. If no thread can be
// started, the calling thread does the work, and signals are handled only afterwards.
template <class Work>
auto run_interruptibly(const py::object& progress, Work work) {
  constexpr std::chrono::milliseconds kWakeInterval{50};
  Monitor monitor;
  auto result =
      std::async(std::launch::async | std::launch::deferred, [&] { return work(monitor); });
  const auto wait_briefly = [&] {
    py::gil_scoped_release release;
    const auto status = result.wait_for(kWakeInterval);
    if (status == std::future_status::deferred) result.wait();
    return status != std::future_status::timeout;
  };
  try {
    while (!wait_briefly()) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!progress.is_none()) progress(monitor.done(), monitor.total());
    }
  } catch (...) {
    monitor.cancel();
    while (!wait_briefly()) continue;
    throw;
  }
  return result.get();
}

}  // namespace wellknit::bindings
