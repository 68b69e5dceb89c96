// A priority queue that keeps most items in a sorted array. A heap of millions misses the cache at
// every level, while sorted items can be prefetched.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace wellknit::connectivity {

template <class T>
class BatchedQueue {
 public:
  // The item is not visible until close_batch().
  void add(const T& item) { heap_.push_back(item); }

  void close_batch() {
    if (heap_.size() > kMinMergedHeapSize + sorted_.size() / kSortedToHeapRatio) merge_heap();
    while (heap_size_ < heap_.size()) std::push_heap(heap_.begin(), heap_.begin() + ++heap_size_);
  }

  bool empty() const { return sorted_.empty() && heap_.empty(); }
  const T& top() const { return is_top_in_heap() ? heap_.front() : sorted_.back(); }
  void pop() {
    if (!is_top_in_heap()) return sorted_.pop_back();
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.resize(--heap_size_);
  }

  // Returns the item `distance` positions after the top in the sorted array, or null if there is
  // none or the top is in the heap.
  const T* peek(std::size_t distance) const {
    return distance < sorted_.size() && !is_top_in_heap() ? &sorted_.rbegin()[distance] : nullptr;
  }

 private:
  // A merge moves every sorted item, so it runs only once the heap is a fraction of their number.
  static constexpr std::size_t kMinMergedHeapSize = 64, kSortedToHeapRatio = 16;

  bool is_top_in_heap() const {
    return sorted_.empty() || (!heap_.empty() && sorted_.back() < heap_.front());
  }

  void merge_heap() {
    if (!std::is_sorted(heap_.begin(), heap_.end())) std::sort(heap_.begin(), heap_.end());
    if (heap_.size() > sorted_.size()) heap_.swap(sorted_);
    const auto middle = sorted_.insert(sorted_.end(), heap_.begin(), heap_.end());
    heap_.clear();
    heap_size_ = 0;
    std::inplace_merge(sorted_.begin(), middle, sorted_.end());
  }

  std::vector<T> sorted_, heap_;
  std::size_t heap_size_ = 0;  // the open batch starts at this index of heap_
};

}  // namespace wellknit::connectivity
