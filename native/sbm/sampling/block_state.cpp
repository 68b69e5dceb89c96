#include "sbm/sampling/block_state.hpp"

#include <ranges>

#include "sbm/nested/hierarchy.hpp"

namespace wellknit::sbm {
namespace {

constexpr Block kSpareBlockCount = 8;

template <class Value>
void widen_matrix(std::vector<Value>& matrix, std::size_t row_count, std::size_t new_row_count,
                  int column_factor) {
  std::vector<Value> widened(new_row_count * new_row_count * column_factor);
  for (std::size_t row = 0; row < row_count; ++row)
    std::copy_n(&matrix[row * row_count * column_factor], row_count * column_factor,
                &widened[row * new_row_count * column_factor]);
  matrix = std::move(widened);
}

// Calls visit(neighbour, direction, multiplicity) for each edge of v.
[[gnu::always_inline]] inline void for_each_edge(const Nodes& nodes, Node v, auto visit) {
  const EdgeDirections directions = nodes.data.directions;
  if (nodes.data.is_simple()) {
    for (const Node u : nodes.graph.neighbours(v)) visit(u, EdgeDirections::kOut, 1);
  } else {
    for (const auto [key, count] : nodes.data.edges(v))
      visit(directions.get_block(key), directions.get_direction(key), count);
  }
}

std::int32_t get_degree(const Nodes& nodes, Node v, int direction) {
  return nodes.data.is_simple() ? nodes.graph.degree(v) : nodes.data.degree(v, direction);
}

}  // namespace

BlockState::BlockState(Nodes nodes, Model model, std::span<const Partition> levels,
                       double description_length)
    : description_length(description_length),
      nodes_(nodes),
      model_(model),
      directions_(nodes.data.directions),
      covariates_(nodes.data),
      levels_(levels.size()) {
  if (is_nested()) type_count_ = levels[levels.size() - 2].count;
  levels_[0].block_of.resize(nodes.count());
  levels_[0].member_index.resize(nodes.count());
  for (int l = 0; l < std::ssize(levels); ++l) {
    grow_level(l, levels[l].count + kSpareBlockCount);
    Level& level = levels_[l];
    level.count = levels[l].count;
    for (Item item = 0; item < std::ssize(levels[l].block_of); ++item) {
      const Block block = level.block_of[item] = levels[l].block_of[item];
      level.member_index[item] = level.totals[block].size++;
      level.members[block].push_back(item);
      level.totals[block].type = get_item_type(l, item);
    }
  }
  count_initial_edges();
  recompute_covariates();
}

void BlockState::count_initial_edges() {
  const DegreeClasses& classes = nodes_.data.classes;
  for (Node v = 0; v < nodes_.count(); ++v) {
    const Block block = levels_[0].block_of[v];
    for (int direction = 0; direction < directions_.count(); ++direction) {
      levels_[0].totals[block].degree[direction] += get_degree(nodes_, v, direction);
      const auto degree_class = classes.of_direction[directions_.make_key(v, direction)].key;
      ++degree_histograms_[std::size_t(block) * classes.count() + degree_class];
    }
    for_each_edge(nodes_, v, [&](Node u, int direction, std::int32_t count) {
      Item source = v, target = u;
      for (Level& level : levels_) {
        source = level.block_of[source], target = level.block_of[target];
        if (source == target) {
          level.totals[source].internal += v < u ? count : 0;
        } else if (has_matrix()) {
          level.matrix[get_row_offset(level, source) + directions_.make_key(target, direction)] +=
              count;
        } else {
          external_edge_count_ += v < u ? count : 0;
        }
      }
    });
  }
}

void BlockState::recompute_covariates() {
  if (!nodes_.data.has_covariates()) return;
  for (Level& level : levels_) {
    std::ranges::fill(level.covariates, EdgeTotals{});
    level.covariate_sums = {};
  }
  for (Node v = 0; v < nodes_.count(); ++v) {
    const double* weight = nodes_.data.covariates(v).data();
    for_each_edge(nodes_, v, [&](Node u, int direction, std::int32_t) {
      const double value = *weight++;
      if (directions_.directed ? direction != EdgeDirections::kOut : u < v) return;
      Level& level = levels_[0];
      auto& pair = level.covariates[get_pair_index(level, level.block_of[v], level.block_of[u])];
      pair = pair + EdgeTotals{1, {value, value * value}};
    });
  }
  for (int l = 0; l < std::ssize(levels_); ++l) {
    Level& level = levels_[l];
    const Covariates model = l ? covariates_.make_totals_model() : covariates_;
    for (std::size_t index = 0; index < level.covariates.size(); ++index) {
      if (level.covariates[index].count == 0) continue;
      const CovariateSums sums = model.summarise_pair(level.covariates[index]);
      level.covariate_sums.add(sums, 1);
      if (l + 1 == std::ssize(levels_)) continue;
      Level& upper = levels_[l + 1];
      auto& pair = upper.covariates[get_pair_index(upper, upper.block_of[index / level.capacity],
                                                   upper.block_of[index % level.capacity])];
      pair = pair + sums.totals;
    }
  }
}

void BlockState::grow_level(int l, Block capacity) {
  Level& level = levels_[l];
  if (has_matrix()) widen_matrix(level.matrix, level.capacity, capacity, directions_.count());
  if (nodes_.data.has_covariates()) widen_matrix(level.covariates, level.capacity, capacity, 1);
  for (Block block = level.capacity; block < capacity; ++block)
    level.order.push_back(block), level.order_index.push_back(block);
  level.capacity = capacity;
  level.members.resize(capacity);
  level.totals.resize(capacity);
  level.item_edge_counts.resize(capacity * directions_.count());
  std::ranges::fill(level.item_edge_counts, 0);
  level.item_keys = {};
  level.key_buffer.resize(level.item_edge_counts.size() + 1);
  covariate_index_.resize(std::max(covariate_index_.size(), level.item_edge_counts.size()), -1);
  if (l == 0) degree_histograms_.resize(std::size_t(capacity) * nodes_.data.classes.count());
  if (l + 1 < std::ssize(levels_)) {
    levels_[l + 1].block_of.resize(capacity);
    levels_[l + 1].member_index.resize(capacity);
  }
}

int BlockState::get_item_type(int level, Item item) const {
  if (nodes_.data.types.empty()) return 0;
  return level ? levels_[level - 1].totals[item].type : nodes_.data.types[item];
}

bool BlockState::has_same_type(int level, Item item, Block block) const {
  if (nodes_.data.types.empty()) return true;
  if (get_size(level, block) > 0)
    return levels_[level].totals[block].type == get_item_type(level, item);
  return !is_nested() ||
         levels_[level + 1].totals[get_parent(level, block)].type == get_item_type(level, item);
}

std::size_t BlockState::get_pair_index(const Level& level, Block source, Block target) const {
  if (!directions_.directed && source > target) std::swap(source, target);
  return std::size_t(source) * level.capacity + target;
}

Block BlockState::reserve_empty_block(int l, Block parent) {
  Level& level = levels_[l];
  if (level.count == level.capacity) grow_level(l, level.count * 5 / 4 + kSpareBlockCount);
  const Block block = level.order[level.count];
  if (is_nested()) levels_[l + 1].block_of[block] = parent;
  return block;
}

void BlockState::load_item_edges(int l, Item item) {
  // list_edges(add) calls add(neighbour, direction, count) for the items of `level`.
  const auto load_level = [directions = directions_](Level& level, auto list_edges) {
    std::int32_t* const counts = level.item_edge_counts.data();
    for (const auto key : level.item_keys) counts[key] = 0;
    const Block* const block_of = level.block_of.data();
    std::int32_t* next = level.key_buffer.data();
    list_edges([&](Item neighbour, int direction, std::int32_t count) {
      const auto key = *next = directions.make_key(block_of[neighbour], direction);
      next += counts[key] == 0;  // no branch: whether a key is new is unpredictable
      counts[key] += count;
    });
    level.item_keys = {level.key_buffer.data(), next};
  };
  if (l == 0) {
    item_loop_count_ = 0;
    for (int direction = 0; direction < directions_.count(); ++direction)
      item_degree_[direction] = get_degree(nodes_, item, direction);
    load_level(levels_[0], [&](auto add) { for_each_edge(nodes_, item, add); });
  } else {
    const Level& lower = levels_[l - 1];
    item_loop_count_ = lower.totals[item].internal;
    const std::int32_t* row = &lower.matrix[get_row_offset(lower, item)];
    load_level(levels_[l], [&](auto add) {
      for (std::int32_t key = 0; key < lower.capacity * directions_.count(); ++key)
        if (row[key]) add(directions_.get_block(key), directions_.get_direction(key), row[key]);
    });
  }
  for (int upper = l + 1; upper < end_level_; ++upper)
    load_level(levels_[upper], [&, &lower = levels_[upper - 1]](auto add) {
      for (const auto key : lower.item_keys)
        add(directions_.get_block(key), directions_.get_direction(key),
            lower.item_edge_counts[key]);
    });
}

void BlockState::load_item_covariates(int l, Item item) {
  item_covariates_.clear();
  const auto add_edge = [&](Item neighbour, int direction, double weight) {
    const auto key = directions_.make_key(levels_[l].block_of[neighbour], direction);
    if (covariate_index_[key] < 0) {
      covariate_index_[key] = item_covariates_.size();
      item_covariates_.push_back({key, {}});
    }
    EdgeTotals& totals = item_covariates_[covariate_index_[key]].second;
    totals = totals + EdgeTotals{1, {weight, weight * weight}};
  };
  item_loop_covariates_ = {};
  if (l == 0) {
    const double* weight = nodes_.data.covariates(item).data();
    for_each_edge(nodes_, item,
                  [&](Node u, int direction, std::int32_t) { add_edge(u, direction, *weight++); });
  } else {  // a pair of lower blocks is one edge, whose weight is the pair's total
    const Level& lower = levels_[l - 1];
    const auto get_pair = [&](Block source, Block target) -> const EdgeTotals& {
      return lower.covariates[get_pair_index(lower, source, target)];
    };
    item_loop_covariates_ = covariates_.summarise_pair(get_pair(item, item)).totals;
    for (const Block other : std::span(lower.order).first(lower.count))
      for (int direction = 0; direction < directions_.count() && other != item; ++direction)
        if (const auto& pair = direction ? get_pair(other, item) : get_pair(item, other);
            pair.count)
          add_edge(other, direction, pair.moments.sum);
  }
  for (const auto& entry : item_covariates_) covariate_index_[entry.first] = -1;
}

void BlockState::remove_item(int level, Item item, std::span<const Block> candidates) {
  item_ = item;
  end_level_ = level + 1;
  if (is_nested()) {
    ancestors_.assign(candidates.begin(), candidates.end());
    for (;; ++end_level_) {
      for (Block& block : ancestors_) block = levels_[end_level_].block_of[block];
      if (std::ranges::count(ancestors_, ancestors_[0]) == std::ssize(ancestors_)) break;
    }
  }
  load_item_edges(level, item);
  if (nodes_.data.has_covariates()) load_item_covariates(level, item);
  add_item(level, candidates[0], -1);
}

void BlockState::insert_item(int level, Item item, Block block) {
  levels_[level].block_of[item] = block;
  add_item(level, block, 1);
}

void BlockState::move_item(int level, Item item, Block target) {
  const Block candidates[] = {get_block(level, item), target};
  remove_item(level, item, candidates);
  insert_item(level, item, target);
}

void BlockState::add_item(int l, Block block, int sign) {
  // Returns whether the block has become occupied or empty.
  const auto update_members = [sign](Level& level, Item item) {
    const Block block = level.block_of[item];
    auto& members = level.members[block];
    if (sign > 0) {
      level.member_index[item] = members.size();
      members.push_back(item);
    } else {
      const Item index = level.member_index[members.back()] = level.member_index[item];
      members[index] = members.back();
      members.pop_back();
    }
    return (level.totals[block].size += sign) == (sign > 0);
  };
  Level& level = levels_[l];
  if (update_members(level, item_)) {
    const Block other = level.order[sign > 0 ? level.count++ : --level.count];
    std::swap(level.order[level.order_index[block]], level.order[level.order_index[other]]);
    std::swap(level.order_index[block], level.order_index[other]);
    level.totals[block].type = get_item_type(l, item_);
    if (is_nested()) update_members(levels_[l + 1], block);
  }
  const DegreeClasses& classes = nodes_.data.classes;
  for (int direction = 0; direction < directions_.count() && l == 0; ++direction) {
    level.totals[block].degree[direction] += sign * item_degree_[direction];
    const auto degree_class = classes.of_direction[directions_.make_key(item_, direction)].key;
    degree_histograms_[std::size_t(block) * classes.count() + degree_class] += sign;
  }
  if (nodes_.data.has_covariates()) add_item_covariates(l, block, sign);
  add_item_edges(level, block, sign);
  for (int upper = l + 1; upper < end_level_; ++upper)
    add_item_edges(levels_[upper], block = levels_[upper].block_of[block], sign);
}

std::int32_t BlockState::count_item_edges_to(const Level& level, Block block) const {
  const std::int32_t* counts = &level.item_edge_counts[directions_.make_key(block, 0)];
  return counts[0] + (directions_.directed ? counts[1] : 0);
}

void BlockState::add_item_edges(Level& level, Block block, int sign) {
  const std::int32_t internal = count_item_edges_to(level, block);
  level.totals[block].internal += sign * (internal + item_loop_count_);
  if (!has_matrix()) {
    external_edge_count_ += sign * (item_degree_[0] - internal);
    return;
  }
  std::int32_t* row = &level.matrix[get_row_offset(level, block)];
  for (const auto key : level.item_keys) {
    const Block other = directions_.get_block(key);
    if (other == block) continue;
    const auto reverse_key =
        directions_.make_key(block, directions_.reverse(directions_.get_direction(key)));
    level.matrix[get_row_offset(level, other) + reverse_key] = row[key] +=
        sign * level.item_edge_counts[key];
  }
}

void BlockState::add_item_covariates(int level, Block block, int sign) {
  undo_log_.clear();
  for (const auto& [key, totals] : item_covariates_) {
    Block source = block, target = directions_.get_block(key);
    if (directions_.get_direction(key) == EdgeDirections::kIn) std::swap(source, target);
    add_pair_covariates(level, source, target, sign > 0 ? totals : -totals);
  }
  if (const EdgeTotals& loops = item_loop_covariates_; loops.count)
    add_pair_covariates(level, block, block, sign > 0 ? loops : -loops);
}

void BlockState::add_pair_covariates(int l, Block source, Block target, EdgeTotals change) {
  for (;;) {
    Level& level = levels_[l];
    const Covariates model = l ? covariates_.make_totals_model() : covariates_;
    EdgeTotals& pair = level.covariates[get_pair_index(level, source, target)];
    undo_log_.push_back({&pair, pair});
    const CovariateSums before = model.summarise_pair(pair);
    pair = pair.count + change.count ? pair + change : EdgeTotals{};
    const CovariateSums after = model.summarise_pair(pair);
    level.covariate_sums.add(before, -1);
    level.covariate_sums.add(after, 1);
    if (++l == std::ssize(levels_)) return;
    change = after.totals + -before.totals;
    source = levels_[l].block_of[source], target = levels_[l].block_of[target];
  }
}

// The covariate terms are not sums over pairs, so the item is inserted and the change undone.
double BlockState::compute_covariate_cost(int level, Block block) {
  const auto sums = levels_ | std::views::transform(&Level::covariate_sums);
  saved_sums_.assign(sums.begin(), sums.end());
  add_item_covariates(level, block, 1);
  double cost =
      covariates_.compute_weights_cost(sums[0]) + covariates_.compute_totals_cost(sums[0]);
  if (is_nested()) cost += compute_hierarchy_covariate_cost(covariates_, sums);
  for (const auto& [pair, value] : undo_log_ | std::views::reverse) *pair = value;
  std::ranges::copy(saved_sums_, sums.begin());
  return cost;
}

double BlockState::compute_insertion_cost(int level, Block block) {
  const bool is_new = get_size(level, block) == 0;
  double cost = level ? compute_multigraph_change(level, block, 1) : compute_node_cost(block);
  if (is_new) {
    Level& own = levels_[level];
    const std::array counts{count_items(level), own.count,
                            is_nested() ? count_blocks(level + 1) : 0};
    if (std::exchange(own.new_block_key, counts) != counts)
      own.new_block_cost = compute_new_block_cost(level);
    cost += own.new_block_cost;
  }
  if (nodes_.data.has_covariates()) cost += compute_covariate_cost(level, block);
  if (!is_nested()) return cost;
  for (int upper = level + 1; upper < std::max(end_level_, level + 1 + is_new); ++upper) {
    block = levels_[upper].block_of[block];
    cost += compute_multigraph_change(upper, block, is_new && upper == level + 1);
  }
  return cost;
}

double BlockState::compute_node_cost(Block block) {
  const Level& level = levels_[0];
  const BlockCounts& totals = level.totals[block];
  const Count size = totals.size, internal = count_item_edges_to(level, block);
  double cost = directions_.directed
                    ? -log_rising(totals.internal, internal)
                    : log_pairings(totals.internal) - log_pairings(totals.internal + internal);
  if (has_matrix()) {
    const std::int32_t* row = &level.matrix[get_row_offset(level, block)];
    for (const auto key : level.item_keys)
      cost -= log_rising(row[key], level.item_edge_counts[key]);
    for (int direction = 0; direction < directions_.count(); ++direction)  // undoes the diagonal
      cost += log_factorial(level.item_edge_counts[directions_.make_key(block, direction)]);
  } else {
    const Count external = external_edge_count_ + item_degree_[0] - internal;
    const Count block_count = level.count + (size == 0);
    cost += compute_planted_external_cost(external, block_count) +
            compute_planted_prior(nodes_.data.edge_count, external, block_count);
  }
  if (model_ == Model::kNonDegreeCorrected) {
    const Count degree = Count{totals.degree[0]} + totals.degree[1];
    const Count added = Count{item_degree_[0]} + item_degree_[1];
    return cost + UncorrectedDegreeTerms::compute_cost(size + 1, degree + added) -
           UncorrectedDegreeTerms::compute_cost(size, degree);
  }
  // Each direction adds log(size!), and the partition subtracts it once.
  if (directions_.directed) cost += log_count(size + 1);
  const DegreeClasses& classes = nodes_.data.classes;
  for (int direction = 0; direction < directions_.count(); ++direction) {
    const Count degree = totals.degree[direction], added = item_degree_[direction];
    const auto degree_class = classes.of_direction[directions_.make_key(item_, direction)].key;
    cost += log_rising(degree, added) + log_partitions_.get(degree + added, size + 1) -
            log_partitions_.get(degree, size) -
            log_count(degree_histograms_[std::size_t(block) * classes.count() + degree_class] + 1);
  }
  return cost;
}

// The change at an upper level if `block` gains `added_size` children and the removed edges.
double BlockState::compute_multigraph_change(int l, Block block, int added_size) const {
  const Level& level = levels_[l];
  const bool has_edges = l < end_level_;
  const BlockCounts& totals = level.totals[block];
  const Count size = totals.size, new_size = size + added_size;
  const Count internal = has_edges ? count_item_edges_to(level, block) + item_loop_count_ : 0;
  double cost = compute_multigraph_cost(directions_, new_size, totals.internal + internal) -
                compute_multigraph_cost(directions_, size, totals.internal);
  const std::int32_t* row = &level.matrix[get_row_offset(level, block)];
  const auto add_pair = [&](std::int32_t key) {
    const Block other = directions_.get_block(key);
    const Count count = row[key], added = has_edges ? level.item_edge_counts[key] : 0;
    if (other == block || count + added == 0) return;
    const Count other_size = level.totals[other].size;
    cost += compute_multigraph_cost(new_size, other_size, count + added) -
            compute_multigraph_cost(size, other_size, count);
  };
  if (added_size == 0) {
    for (const auto key : level.item_keys) add_pair(key);
    return cost;
  }
  for (const Block other : std::span(level.order).first(level.count))
    for (int direction = 0; direction < directions_.count(); ++direction)
      add_pair(directions_.make_key(other, direction));
  return cost - log_count(new_size);
}

// The terms that depend only on the number of blocks.
double BlockState::compute_new_block_cost(int level) const {
  const auto compute_upper_prior = [&](Count item_count, Count block_count) {
    return item_count == type_count_ ? 0 : compute_partition_prior(item_count, block_count);
  };
  const Count item_count = count_items(level), count = count_blocks(level);
  const double cost =
      compute_partition_prior(item_count, count + 1) - compute_partition_prior(item_count, count);
  if (!is_nested())
    return cost + (has_matrix() ? compute_marginal_block_cost(nodes_.data, count + 1) : 0);
  return cost + compute_upper_prior(count + 1, count_blocks(level + 1)) -
         compute_upper_prior(count, count_blocks(level + 1));
}

std::vector<Block> BlockState::export_levels(std::span<Block> block_of) const {
  std::vector<Block> upper_levels, items, blocks, label_of;
  const auto get_label = [&](Block block) {
    if (label_of[block] < 0) label_of[block] = blocks.size(), blocks.push_back(block);
    return label_of[block];
  };
  label_of.assign(levels_[0].capacity, -1);
  for (Node v = 0; v < nodes_.count(); ++v) block_of[v] = get_label(levels_[0].block_of[v]);
  if (!is_nested()) return {};
  for (int l = 1; levels_[l - 1].count > type_count_; ++l) {
    items = std::exchange(blocks, {});
    label_of.assign(levels_[l].capacity, -1);
    for (const Item item : items) upper_levels.push_back(get_label(levels_[l].block_of[item]));
  }
  if (type_count_ > 1 || upper_levels.empty())
    upper_levels.resize(upper_levels.size() + type_count_);
  return upper_levels;
}

}  // namespace wellknit::sbm
