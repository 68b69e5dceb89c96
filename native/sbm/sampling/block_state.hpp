// The state of a Markov chain: a partition or hierarchy, with the counts from which the exact
// change in description length of any move follows.
//
// The items of level 0 are the nodes, and those of level l are the blocks of level l - 1. A move
// removes an item from the counts, evaluates the cost of inserting it into each candidate block,
// and inserts it into one. Those costs share an unknown constant, so their differences are exact.
//
// A nested state has a fixed depth. Its last two levels never change: one block for each node type,
// and the root. Levels above the first with one block for each type cost nothing and are not
// exported, so states correspond one to one to the hierarchies of at most that depth.
#pragma once

#include "sbm/blocks/items.hpp"
#include "sbm/models/covariates.hpp"
#include "sbm/models/description_length.hpp"
#include "sbm/models/log_partition_cache.hpp"

namespace wellknit::sbm {

class BlockState {
 public:
  using Item = std::int32_t;

  // `description_length` is that of `levels`.
  BlockState(Nodes nodes, Model model, std::span<const Partition> levels,
             double description_length);

  int count_movable_levels() const { return is_nested() ? std::ssize(levels_) - 2 : 1; }
  Block count_blocks(int level) const { return levels_[level].count; }
  Item count_items(int level) const { return level ? levels_[level - 1].count : nodes_.count(); }
  Item get_item(int level, Item index) const {
    return level ? levels_[level - 1].order[index] : index;
  }
  // The occupied blocks have the indices below count_blocks().
  Block get_block_at(int level, Block index) const { return levels_[level].order[index]; }
  Block get_block(int level, Item item) const { return levels_[level].block_of[item]; }
  Block get_parent(int level, Block block) const {
    return is_nested() ? levels_[level + 1].block_of[block] : 0;
  }
  std::span<const Item> get_members(int level, Block block) const {
    return levels_[level].members[block];
  }
  Item get_size(int level, Block block) const { return levels_[level].totals[block].size; }
  bool has_same_type(int level, Item item, Block block) const;

  // Returns the empty block at index count_blocks(), after making it a child of `parent`.
  Block reserve_empty_block(int level, Block parent);

  // Moves the item to candidates[choose(costs)], where costs[i] is the description length with the
  // item in candidates[i], up to a constant. candidates[0] is its current block. If the item is
  // alone there, that block must have a sibling.
  std::size_t reassign_item(int level, Item item, std::span<const Block> candidates, auto choose) {
    remove_item(level, item, candidates);
    costs_.clear();
    for (const Block block : candidates) costs_.push_back(compute_insertion_cost(level, block));
    const std::size_t index = choose(std::span<const double>(costs_));
    insert_item(level, item, candidates[index]);
    description_length += costs_[index] - costs_[0];
    return index;
  }
  // The same move to a given block, without updating `description_length`.
  void move_item(int level, Item item, Block target);

  // Sums the covariates from scratch, which discards the accumulated rounding error.
  void recompute_covariates();

  // Writes each node's block, and returns the concatenated upper levels. Blocks are numbered in the
  // order of their first nodes.
  std::vector<Block> export_levels(std::span<Block> block_of) const;

  double description_length;

 private:
  struct BlockCounts {
    std::int32_t size = 0, internal = 0, degree[2] = {}, type = 0;
  };

  struct Level {
    std::vector<Block> block_of;
    std::vector<Item> member_index;  // of each item, in `members` of its block
    std::vector<std::vector<Item>> members;
    std::vector<Block> order, order_index;  // the occupied blocks first, and the inverse
    Block count = 0, capacity = 0;
    std::vector<BlockCounts> totals;
    std::vector<std::int32_t> matrix;    // a row of arc keys for each block; no internal edges
    std::vector<EdgeTotals> covariates;  // by (source, target); (lower, higher) if undirected
    CovariateSums covariate_sums;
    double new_block_cost = 0;  // memoised for these counts of items, blocks and parents
    std::array<Block, 3> new_block_key{};
    // The edges of the removed item to the other items, by arc key, as a table and as a list.
    std::vector<std::int32_t> item_edge_counts, key_buffer;
    std::span<const std::int32_t> item_keys;
  };

  bool is_nested() const { return model_ == Model::kNested; }
  bool has_matrix() const { return model_ != Model::kPlantedPartition; }
  int get_item_type(int level, Item item) const;
  std::size_t get_row_offset(const Level& level, Block block) const {
    return std::size_t(block) * level.capacity << directions_.directed;
  }
  std::size_t get_pair_index(const Level& level, Block source, Block target) const;

  void grow_level(int level, Block capacity);
  void count_initial_edges();
  void load_item_edges(int level, Item item);
  void load_item_covariates(int level, Item item);
  void remove_item(int level, Item item, std::span<const Block> candidates);
  void insert_item(int level, Item item, Block block);
  void add_item(int level, Block block, int sign);
  void add_item_edges(Level& level, Block block, int sign);
  void add_item_covariates(int level, Block block, int sign);
  void add_pair_covariates(int level, Block source, Block target, EdgeTotals change);

  std::int32_t count_item_edges_to(const Level& level, Block block) const;
  double compute_insertion_cost(int level, Block block);
  double compute_node_cost(Block block);
  double compute_multigraph_change(int level, Block block, int added_size) const;
  double compute_new_block_cost(int level) const;
  double compute_covariate_cost(int level, Block block);

  Nodes nodes_;
  Model model_;
  EdgeDirections directions_;
  Covariates covariates_;
  Block type_count_ = 1;
  std::vector<Level> levels_;
  std::vector<std::int32_t> degree_histograms_;  // a row of degree classes for each block
  Count external_edge_count_ = 0;                // of the planted partition
  LogPartitionCache log_partitions_;

  // The removed item. Its edges are removed only below `end_level_`, from which on all candidates
  // have the same ancestor.
  Item item_ = 0;
  int end_level_ = 0;
  std::int32_t item_loop_count_ = 0, item_degree_[2] = {};
  std::vector<std::pair<std::int32_t, EdgeTotals>> item_covariates_;  // by arc key
  EdgeTotals item_loop_covariates_;

  std::vector<double> costs_;
  std::vector<Block> ancestors_;
  std::vector<std::int32_t> covariate_index_;
  std::vector<std::pair<EdgeTotals*, EdgeTotals>> undo_log_;
  std::vector<CovariateSums> saved_sums_;
};

}  // namespace wellknit::sbm
