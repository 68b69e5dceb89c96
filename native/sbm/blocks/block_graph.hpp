// The sufficient statistics of a partition for every description length, in O(edges) space.
#pragma once

#include "runtime/parallel.hpp"
#include "sbm/blocks/group.hpp"
#include "sbm/tuning.hpp"

namespace wellknit::sbm {

inline int limit_thread_count(Offset link_count, int thread_count) {
  return std::clamp<Offset>(link_count / tuning::kLinksPerThread, 1, thread_count);
}

// Stores copies at stable addresses, so that spans into them stay valid.
template <class Value>
class Arena {
 public:
  std::span<const Value> store(std::span<const Value> values, std::size_t page_size) {
    if (pages_.empty() || pages_.back().capacity() - pages_.back().size() < values.size())
      pages_.emplace_back().reserve(std::max(values.size(), page_size));
    return {pages_.back().insert(pages_.back().end(), values.begin(), values.end()), values.size()};
  }

 private:
  std::vector<std::vector<Value>> pages_;
};

class BlockGraph {
 public:
  // `items` is one of the types in items.hpp, and the partition groups them.
  template <class Items>
  BlockGraph(const Items& items, const Partition& partition, int thread_count);
  // Builds from known counts, for data without arcs. The spans in make_group(block, worker) need to
  // stay valid only until the worker's next call.
  BlockGraph(const ModelData& data, Block count, int thread_count, auto make_group)
      : data_(&data), thread_count_(thread_count), blocks_(count), storage_(thread_count) {
    const std::size_t page_size = std::min<std::size_t>(kMaxPageSize, count * Offset{count});
    parallel_for(count, thread_count, [&](Block block, int worker) {
      Group& group = blocks_[block] = make_group(block, worker);
      group.links = storage_[worker].entries.store(group.links, page_size);
      group.classes = storage_[worker].entries.store(group.classes, page_size);
      storage_[worker].sums.add(group);
    });
  }
  BlockGraph(BlockGraph&&) = default;
  BlockGraph& operator=(BlockGraph&&) = default;

  const ModelData& data() const { return *data_; }
  Block count() const { return static_cast<Block>(blocks_.size()); }
  Offset edge_count() const { return data_->edge_count; }
  // Sums over all blocks.
  Offset link_count() const { return sum_field(&Sums::links); }
  Offset size() const { return sum_field(&Sums::size); }
  Offset internal() const { return sum_field(&Sums::internal); }
  const Group& operator[](Block block) const { return blocks_[block]; }
  auto begin() const { return blocks_.begin(); }
  auto end() const { return blocks_.end(); }

  int thread_count() const { return thread_count_; }

  // Calls visit(block) for each block, on a thread count limited by the number of links.
  void for_each_in_parallel(auto visit) const {
    const int thread_count = limit_thread_count(link_count() + count(), thread_count_);
    parallel_for_ranges(count(), count() / (thread_count * kTasksPerThread) + 1, thread_count,
                        [&](Block first, Block last) {
                          for (Block block = first; block < last; ++block) visit(block);
                        });
  }

  // Calls visit(s, edge_totals) for the edges from r to each other block s. If undirected, these
  // are all edges between r and s.
  void for_each_target(Block r, auto visit) const {
    const Arcs* arcs = blocks_[r].arcs;
    if (!arcs) {
      for (const auto [s, edge_count] : blocks_[r].links) visit(s, EdgeTotals{edge_count, {}});
      return;
    }
    for (std::size_t i = 0; i < arcs->counts.size(); ++i)
      if (const auto key = arcs->counts[i].key;
          data_->directions.get_direction(key) == EdgeDirections::kOut)
        visit(data_->directions.get_block(key), (*arcs)[i]);
  }

  // Calls visit(r, s, edge_totals) once for each pair of blocks that has edges, including r == s.
  void for_each_pair(auto visit) const {
    for (Block r = 0; r < count(); ++r) {
      const Group& block = blocks_[r];
      if (block.internal)
        visit(r, r, EdgeTotals{block.internal, block.arcs ? block.arcs->internal : Moments{}});
      for_each_target(r, [&](Block s, const EdgeTotals& edge_totals) {
        if (data_->directions.directed || r < s) visit(r, s, edge_totals);
      });
    }
  }

 private:
  static constexpr std::size_t kMaxPageSize = 1 << 18;
  static constexpr int kTasksPerThread = 8;

  struct Sums {
    Offset links = 0, size = 0, internal = 0;

    void add(const Group& block) {
      links += block.links.size(), size += block.size, internal += block.internal;
    }
  };

  Offset sum_field(Offset Sums::* field) const {
    Offset total = 0;
    for (const Storage& part : storage_) total += part.sums.*field;
    return total;
  }

  struct alignas(64) Storage {
    Sums sums;
    Arena<KeyCount> entries;
    Arena<Moments> moments;
  };

  const ModelData* data_;
  int thread_count_;
  UninitialisedVector<Group> blocks_;
  std::vector<Arcs> arcs_;
  std::vector<Storage> storage_;  // for each thread that built some blocks
};

}  // namespace wellknit::sbm
