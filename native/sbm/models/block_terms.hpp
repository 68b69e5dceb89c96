// The per-block terms of a description length, updated incrementally.
#pragma once

#include "sbm/blocks/block_graph.hpp"
#include "sbm/blocks/simd.hpp"
#include "sbm/models/integer_partitions.hpp"

namespace wellknit::sbm {

struct alignas(32) BlockTotals {
  std::int32_t size = 0, degree = 0, internal = 0, in_degree = 0, type = 0;
  double cost = 0;  // NaN while it is out of date
};

// The node count of each degree class in each block. With many blocks only the most frequent
// classes are tracked, which keeps the table linear in the edges; rare degrees seldom share a
// block.
class DegreeHistograms {
 public:
  // If `tiled`, the counts of one class are contiguous, for SIMD scoring. Otherwise the counts of
  // one block are contiguous, so that they share cache lines.
  DegreeHistograms(const BlockGraph& blocks, std::int32_t tracked_class_count, bool tiled)
      : tracked_class_count_(tracked_class_count),
        class_stride_(tiled ? pad_to_lanes(blocks.count()) : 1),
        block_stride_(tiled ? 1 : tracked_class_count + 1),
        counts_(make_zero_vector<std::int32_t>(
            (tracked_class_count + 1) * pad_to_lanes(blocks.count()), blocks.thread_count())) {
    blocks.for_each_in_parallel([&](Block block) { add(blocks[block], block, 1); });
  }

  std::int32_t tracked_class_count() const { return tracked_class_count_; }

  // Returns zero for a class that is not tracked.
  const std::int32_t& at(std::int32_t degree_class, Block block) const {
    return counts_[compute_index(std::min(degree_class, tracked_class_count_), block)];
  }

  double compute_delta(const Group& group, Block block, int sign) const {
    double delta = 0;
    for (const auto [degree_class, count] : group.classes)
      if (degree_class < tracked_class_count_)
        delta -= log_rising(counts_[compute_index(degree_class, block)], sign * count);
    return delta;
  }

  void add(const Group& group, Block block, int sign) {
    for (const auto [degree_class, count] : group.classes)
      if (degree_class < tracked_class_count_)
        counts_[compute_index(degree_class, block)] += sign * count;
  }

 private:
  std::size_t compute_index(std::int32_t degree_class, Block block) const {
    return degree_class * class_stride_ + block * block_stride_;
  }

  std::int32_t tracked_class_count_;
  std::size_t class_stride_, block_stride_;
  UninitialisedVector<std::int32_t> counts_;
};

// Inserting a node of degree k into a block costs about offset + k * log(scale + shift).
struct InsertionCost {
  float offset, scale;
};

struct CorrectedDegreeTerms {
  static constexpr bool kIsDegreeCorrected = true;

  static double compute_cost(Count size, Count degree) {
    return log_factorial(degree) + estimate_log_partitions(degree, size);
  }
  static InsertionCost estimate_insertion_cost(Count size, Count degree) {
    const double current = estimate_log_partitions(degree, size);
    const double per_edge = estimate_log_partitions(degree + 1, size) - current;
    return {static_cast<float>(estimate_log_partitions(degree, size + 1) - current),
            static_cast<float>(degree * (1 + per_edge))};
  }
};

struct UncorrectedDegreeTerms {
  static constexpr bool kIsDegreeCorrected = false;

  static double compute_cost(Count size, Count degree) {
    return size == 0 ? 0 : degree * log_count(size) - log_factorial(size);
  }
  static InsertionCost estimate_insertion_cost(Count size, Count degree) {
    return {static_cast<float>(compute_cost(size + 1, degree) - compute_cost(size, degree)),
            static_cast<float>(size + 1)};
  }
};

}  // namespace wellknit::sbm
