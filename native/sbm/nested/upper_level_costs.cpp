#include "sbm/nested/upper_level_costs.hpp"

namespace wellknit::sbm {
namespace {

// Adds the cost reduction of one more edge within each group, and between each adjacent pair.
void add_pair_corrections(const BlockGraph& groups, auto& table) {
  groups.for_each_in_parallel([&](Block r) {
    const Count size = groups[r].size;
    const auto add_correction = [&](Block s, Count pair_count, Count edge_count) {
      table.at(r, s) += log_count(size * groups[s].size) + log_count(edge_count + 1) -
                        log_count(pair_count + edge_count);
    };
    add_correction(r, count_pairs(groups.data().directions, size), groups[r].internal);
    groups.for_each_target(r, [&](Block s, const EdgeTotals& edge_totals) {
      add_correction(s, size * groups[s].size, edge_totals.count);
    });
  });
}

// Sums the corrections between the groups of `level` over that level and all higher ones.
DenseTable<float> sum_pair_corrections(const Hierarchy& hierarchy, std::size_t level) {
  const BlockGraph& groups = hierarchy[level].blocks;
  DenseTable<float> table(groups);
  if (level + 1 == hierarchy.depth()) return table;  // the top's correction is a constant
  const DenseTable<float> above = sum_pair_corrections(hierarchy, level + 1);
  const std::vector<Block>& parent_of = hierarchy[level + 1].partition.block_of;
  groups.for_each_in_parallel([&](Block r) {
    const float* inherited = above.row(parent_of[r]);
    for (Block s = 0; s < groups.count(); ++s) table.at(r, s) = inherited[parent_of[s]];
  });
  add_pair_corrections(groups, table);
  return table;
}

// Returns the cost of an endpoint in each group of `level`, summed over it and all higher levels.
std::vector<float> compute_endpoint_costs(const Hierarchy& hierarchy, std::size_t level) {
  if (level + 1 == hierarchy.depth()) return {0};
  const std::vector<float> above = compute_endpoint_costs(hierarchy, level + 1);
  std::vector<float> costs;
  for (const Group& group : hierarchy[level].blocks)
    costs.push_back(log_count(group.size) +
                    above[hierarchy[level + 1].partition.block_of[costs.size()]]);
  return costs;
}

// Returns the saving when `group` loses a child. For a group with one child, the edge costs already
// cover most of that saving, so the cost of a second child is used instead.
double compute_child_cost(const BlockGraph& groups, const Group& group, Count child_count) {
  const Count reduced_size = std::max(group.size - 1, 1);
  const EdgeDirections directions = groups.data().directions;
  double marginal_cost = log_count(child_count) - log_count(group.size) +
                         compute_multigraph_cost(directions, reduced_size + 1, group.internal) -
                         compute_multigraph_cost(directions, reduced_size, group.internal);
  for (const auto [key, edge_count] : group.keyed_edges()) {
    const Count other = groups[directions.get_block(key)].size;
    marginal_cost += compute_multigraph_cost(reduced_size + 1, other, edge_count) -
                     compute_multigraph_cost(reduced_size, other, edge_count);
  }
  return marginal_cost;
}

}  // namespace

UpperLevelCosts::UpperLevelCosts(const Hierarchy& hierarchy, std::size_t level)
    : directions_(hierarchy[level].blocks.data().directions),
      parent_of_(hierarchy.parents(level)),
      endpoint_costs_(compute_endpoint_costs(hierarchy, level + 1)),
      block_costs_(endpoint_costs_.size()) {
  const BlockGraph& parents = hierarchy[level + 1].blocks;
  parents.for_each_in_parallel([&](Block r) {
    block_costs_[r] = compute_child_cost(parents, parents[r], parent_of_.size());
  });
  // A sweep or a round of merges reads several costs for each link of the level.
  const Offset max_entry_count =
      tuning::kCostEntriesPerLink * (hierarchy[level].blocks.link_count() + 1);
  Partition groups = hierarchy[++level].partition;
  while (Offset{groups.count} * groups.count > max_entry_count) {
    lower_.push_back({groups.block_of, SparseTable<float>(hierarchy[level].blocks)});
    add_pair_corrections(hierarchy[level].blocks, lower_.back().corrections);
    groups = groups.compose_with(hierarchy[++level].partition);
  }
  upper_ = {std::move(groups.block_of), sum_pair_corrections(hierarchy, level)};
}

template <class Table>
double UpperLevelCosts::compute_correction_delta(const LevelCorrections<Table>& level_corrections,
                                                 const Move& move) const {
  double correction_delta = 0;
  if (directions_.directed) {
    for_each_changed_pair(
        move, directions_, [&](Block block, std::int32_t key, const EdgeTotals& added) {
          const Block neighbour = directions_.get_block(key);
          correction_delta +=
              added.count * (directions_.get_direction(key) == EdgeDirections::kOut
                                 ? level_corrections.get_correction(block, neighbour)
                                 : level_corrections.get_correction(neighbour, block));
        });
    return correction_delta;
  }
  const Block from = level_corrections.group_of[move.from],
              to = level_corrections.group_of[move.to];
  const auto &before = level_corrections.corrections.row(from),
             &after = level_corrections.corrections.row(to);
  for (const auto [block, edge_count] : move.group.links)
    correction_delta += edge_count * (after[level_corrections.group_of[block]] -
                                      before[level_corrections.group_of[block]]);
  return correction_delta + move.group.edges_to_own_block * (after[from] - before[from]) +
         move.group.internal * (after[to] - before[from]);
}

double UpperLevelCosts::compute_delta(const Move& move, Block block_count,
                                      Block block_count_after) const {
  const Block from = parent_of_[move.from], to = parent_of_[move.to];
  double delta = (block_count_after - block_count) * block_costs_[from] +
                 move.group.degree * double{endpoint_costs_[to] - endpoint_costs_[from]};
  // From the level where both blocks are in one group, the move changes nothing.
  const auto is_separated = [&](const auto& level_corrections) {
    return level_corrections.group_of[move.from] != level_corrections.group_of[move.to];
  };
  for (const auto& level_corrections : lower_) {
    if (!is_separated(level_corrections)) return delta;
    delta -= compute_correction_delta(level_corrections, move);
  }
  return is_separated(*upper_) ? delta - compute_correction_delta(*upper_, move) : delta;
}

// Omits the endpoint cost of `neighbour`, which does not depend on `block`.
float UpperLevelCosts::compute_arc_cost(Block block, int direction, Block neighbour) const {
  const auto [from, to] =
      direction == EdgeDirections::kOut ? std::pair(block, neighbour) : std::pair(neighbour, block);
  float marginal_cost = endpoint_costs_[parent_of_[block]] - upper_->get_correction(from, to);
  for (const auto& level_corrections : lower_)
    marginal_cost -= level_corrections.get_correction(from, to);
  return marginal_cost;
}

EdgeCostTable UpperLevelCosts::build_cost_table() const {
  const Block parent_count = endpoint_costs_.size();
  std::vector<Block> child_of(parent_count);
  for (Block block = 0; block < std::ssize(parent_of_); ++block)
    child_of[parent_of_[block]] = block;
  EdgeCostTable table{parent_of_, directions_, pad_to_lanes(parent_of_.size()), {}};
  const auto key_count = directions_.make_key(parent_count, 0);
  table.edge_costs.resize(key_count * table.stride);
  std::vector<float> row(parent_count);
  for (std::int32_t key = 0; key < key_count; ++key) {
    for (Block r = 0; r < parent_count; ++r)
      row[r] = compute_arc_cost(child_of[r], directions_.get_direction(key),
                                child_of[directions_.get_block(key)]);
    for (std::size_t block = 0; block < parent_of_.size(); ++block)
      table.edge_costs[key * table.stride + block] = row[parent_of_[block]];
  }
  return table;
}

}  // namespace wellknit::sbm
