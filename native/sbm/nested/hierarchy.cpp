#include "sbm/nested/hierarchy.hpp"

#include <map>

namespace wellknit::sbm {
namespace {

double compute_upper_description_length(const BlockGraph& groups) {
  const EdgeDirections directions = groups.data().directions;
  double description_length = 0;
  Count child_count = 0;
  for (const Group& group : groups) {
    child_count += group.size;
    description_length +=
        compute_multigraph_cost(directions, group.size, group.internal) - log_factorial(group.size);
    for (const auto [key, edge_count] : group.keyed_edges())  // each pair is visited twice
      description_length +=
          compute_multigraph_cost(group.size, groups[directions.get_block(key)].size, edge_count) /
          2;
  }
  return description_length + compute_partition_prior(child_count, groups.count());
}

// At the level above, a pair of child blocks is one edge whose weight is the pair's total.
CovariateSums summarise_upper_pairs(const BlockGraph& children, const Partition& partition) {
  const bool directed = children.data().directions.directed;
  std::map<std::pair<Block, Block>, EdgeTotals> pair_totals;
  children.for_each_pair([&](Block u, Block v, const EdgeTotals& edge_totals) {
    Block r = partition.block_of[u], s = partition.block_of[v];
    if (!directed && r > s) std::swap(r, s);
    EdgeTotals& total = pair_totals[{r, s}];
    total =
        total +
        EdgeTotals{1, {edge_totals.moments.sum, edge_totals.moments.sum * edge_totals.moments.sum}};
  });
  const Covariates covariates = Covariates(children.data()).make_totals_model();
  CovariateSums sums;
  for (const auto& [pair, edge_totals] : pair_totals)
    sums.add(covariates.summarise_pair(edge_totals), 1);
  return sums;
}

}  // namespace

Hierarchy::Hierarchy(const SearchContext& search, const Partition& blocks) : search_(&search) {
  reassign_items(0, blocks.block_of, std::vector<Block>(blocks.count));
}

Hierarchy::Hierarchy(const SearchContext& search, std::span<const Partition> levels)
    : Hierarchy(search, levels[0]) {
  for (std::size_t level = 1; level < std::min(levels.size(), depth()); ++level)
    reassign_items(level, levels[level].block_of, std::vector<Block>(levels[level].count));
}

double Hierarchy::estimate_description_length() const {
  double description_length = compute_upper_covariate_cost();
  for (const auto& level : levels_) description_length += level->description_length;
  return description_length;
}

DescriptionLength Hierarchy::compute_exact_description_length() const {
  auto exact =
      compute_description_length(Model::kDegreeCorrected, levels_[0]->blocks, Precision::kExact);
  exact.weights += compute_upper_covariate_cost();
  exact.edge_counts = estimate_description_length() - levels_[0]->description_length -
                      compute_upper_covariate_cost();
  return exact;
}

double Hierarchy::compute_upper_covariate_cost() const {
  if (!data().has_covariates()) return 0;
  std::vector<CovariateSums> sums;
  for (const auto& level : levels_) sums.push_back(level->pairs);
  return compute_hierarchy_covariate_cost(Covariates(data()), sums);
}

std::vector<Block> Hierarchy::parents(std::size_t level) const {
  return level + 1 < depth() ? levels_[level + 1]->partition.block_of : std::vector<Block>{0};
}

void Hierarchy::reassign_items(std::size_t level, const std::vector<Block>& block_of,
                               const std::vector<Block>& parent_of) {
  const Partition partition(block_of);
  BlockGraph blocks = level == 0 ? search_->build_block_graph(search_->nodes, partition)
                                 : search_->build_block_graph(children(level), partition);
  replace_level(level, partition, std::move(blocks),
                inherit_values(parent_of, block_of, partition));
}

void Hierarchy::merge_blocks(std::size_t level, const std::vector<Block>& representative) {
  const Partition grouping(representative);
  const Level& old = *levels_[level];
  replace_level(level, old.partition.compose_with(grouping),
                search_->build_block_graph(Supernodes{old.blocks, data()}, grouping),
                inherit_values(parents(level), representative, grouping));
}

void Hierarchy::remove_level(std::size_t level) {
  std::vector<Block> block_of =
      levels_[level]->partition.compose_with(levels_[level + 1]->partition).block_of;
  levels_.erase(levels_.begin() + level);
  reassign_items(level, block_of, parents(level));
}

void Hierarchy::replace_level(std::size_t level, Partition partition, BlockGraph blocks,
                              std::vector<Block> parent_of) {
  const double description_length =
      level == 0 ? DegreeCorrected<BlockMatrix>::estimate_description_length(blocks) -
                       compute_matrix_prior(data(), blocks.count())
                 : compute_upper_description_length(blocks);
  CovariateSums pairs;
  if (data().has_covariates())
    pairs = level == 0 ? Covariates(data()).summarise_pairs(blocks)
                       : summarise_upper_pairs(levels_[level - 1]->blocks, partition);
  const bool is_top = level > 0 && partition.count == 1;
  levels_.resize(is_top ? level + 1 : std::max(depth(), level + 1));
  levels_[level] = std::make_shared<CovariateLevel>(
      CovariateLevel{{std::move(partition), std::move(blocks), description_length}, pairs});
  if (!is_top) reassign_items(level + 1, parent_of, parents(level + 1));
}

}  // namespace wellknit::sbm
