// The levels of the nested model (Peixoto 2014, "Hierarchical block structures and high-resolution
// model selection in large networks"). The blocks of the nodes form a multigraph, which has a block
// model of its own in place of the flat prior on edge counts, and so on up to one block.
#pragma once

#include <memory>

#include "sbm/models/flat.hpp"
#include "sbm/search/agglomerative_search.hpp"

namespace wellknit::sbm {

// The description length of `edge_count` edges among the pairs of children of two groups, or of
// one.
[[gnu::always_inline]] inline double compute_multigraph_cost(Count size, Count other_size,
                                                             Count edge_count) {
  const Count pairs = size * other_size;
  return pairs == 0 ? 0 : log_rising(pairs - 1, edge_count) - log_factorial(edge_count);
}
inline double compute_multigraph_cost(EdgeDirections directions, Count size, Count edge_count) {
  return log_multisets(count_pairs(directions, size), edge_count);
}

// The covariate cost that a hierarchy adds to its lowest level, from the CovariateSums of each
// level. It follows graph-tool, whose lowest level also includes the cost of the totals.
double compute_hierarchy_covariate_cost(const Covariates& covariates, const auto& level_sums) {
  double cost = 0, deviation_sum = 0;
  Count deviation_level_count = 0;
  for (std::size_t level = 0; level < level_sums.size(); ++level) {
    const CovariateSums& sums = level_sums[level];
    if (level > 0) cost += covariates.compute_weights_cost(sums);
    if (sums.multi_edge_pair_count == 0) continue;
    ++deviation_level_count;
    deviation_sum += sums.squared_deviations * sums.multi_edge_pair_count;
    cost -= log_count(sums.multi_edge_pair_count);
  }
  return cost + covariates.compute_exponential_cost(deviation_level_count, deviation_sum);
}

// Copies are cheap, since they share their levels.
class Hierarchy {
 public:
  // Puts all blocks in one group, which gives the flat model's description length.
  Hierarchy(const SearchContext& search, const Partition& blocks);

  // Each level groups the blocks of the one before. A single top block is added if it is missing.
  Hierarchy(const SearchContext& search, std::span<const Partition> levels);

  std::size_t depth() const { return levels_.size(); }
  const Level& operator[](std::size_t level) const { return *levels_[level]; }
  double estimate_description_length() const;
  DescriptionLength compute_exact_description_length() const;
  // The description length of the covariates at the upper levels.
  double compute_upper_covariate_cost() const;

  // The blocks of the level below, which `level` groups.
  ChildBlocks children(std::size_t level) const { return {{levels_[level - 1]->blocks, data()}}; }
  // The group that each block of the level belongs to.
  std::vector<Block> parents(std::size_t level) const;

  // Reassigns the level's items to `block_of`, whose blocks have parents `parent_of` and may be
  // empty.
  void reassign_items(std::size_t level, const std::vector<Block>& block_of,
                      const std::vector<Block>& parent_of);
  // Merges each block of the level into its representative, which keeps its parent.
  void merge_blocks(std::size_t level, const std::vector<Block>& representative);
  // Removes the level, assigning each of its items to its block's parent.
  void remove_level(std::size_t level);

 private:
  const ModelData& data() const { return search_->nodes.data; }
  void replace_level(std::size_t level, Partition partition, BlockGraph blocks,
                     std::vector<Block> parent_of);

  // A level's description_length excludes compute_upper_covariate_cost().
  struct CovariateLevel : Level {
    CovariateSums pairs;
  };

  const SearchContext* search_;
  std::vector<std::shared_ptr<const CovariateLevel>> levels_;
};

}  // namespace wellknit::sbm
