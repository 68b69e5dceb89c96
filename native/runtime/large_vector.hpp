#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/parallel.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace wellknit {

// Returns an empty vector with capacity `size`. On Linux it requests huge pages, as NumPy does:
// with small pages nearly every random read of a large graph is also a TLB miss.
template <class T, class Vector = std::vector<T>>
Vector reserve_large_vector(std::size_t size) {
  Vector values;
  values.reserve(size);
#ifdef __linux__
  constexpr std::uintptr_t kHugePage = 2 << 20;
  const auto start = reinterpret_cast<std::uintptr_t>(values.data());
  const auto first = (start + kHugePage - 1) & -kHugePage;
  const auto last = (start + size * sizeof(T)) & -kHugePage;
  if (first < last) madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);
#endif
  return values;
}

template <class T>
std::vector<T> make_large_vector(std::size_t size, const T& value = {}) {
  auto values = reserve_large_vector<T>(size);
  values.assign(size, value);
  return values;
}

template <class T>
struct UninitialisedAllocator : std::allocator<T> {
  template <class U>
  struct rebind {
    using other = UninitialisedAllocator<U>;
  };
  void construct(T*) {}
  void construct(T* address, const T& value) { std::construct_at(address, value); }
};

// A vector of trivial values that resize() leaves uninitialised, so that threads can fill it.
template <class T>
using UninitialisedVector = std::vector<T, UninitialisedAllocator<T>>;

template <class T>
UninitialisedVector<T> make_uninitialised_vector(std::size_t size) {
  auto values = reserve_large_vector<T, UninitialisedVector<T>>(size);
  values.resize(size);
  return values;
}

template <class T>
UninitialisedVector<T> make_zero_vector(std::size_t size, int thread_count) {
  auto values = make_uninitialised_vector<T>(size);
  parallel_for_ranges(size, (1 << 19) / sizeof(T), thread_count,
                      [&](std::size_t first, std::size_t last) {
                        std::fill(values.begin() + first, values.begin() + last, T());
                      });
  return values;
}

}  // namespace wellknit
