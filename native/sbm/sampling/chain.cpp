#include "sbm/sampling/chain.hpp"

namespace wellknit::sbm {
namespace {

// These constants affect only the mixing time.
constexpr int kUniformCandidateCount = 8, kNeighbourhoodCandidateCount = 6;
constexpr double kUniformMoveProbability = 0.4;
constexpr double kMinVisitProbability = 0.1, kFullVisitMoveRate = 0.1;
constexpr int kUpperItemsPerVisit = 4;  // an upper-level move costs as much as several node moves
constexpr double kVisitOverhead = 20;   // the fixed cost of a visit, in edges
// A merge or split of n items is attempted with probability min(1, kMergeSplitSize / n).
constexpr double kMergeSplitSize = 32, kMergeSplitsPerItem = 0.025;
// The Gibbs scans before the last one of a split. With none, it is a sequential allocation.
constexpr int kLaunchScanCounts[] = {0, 0, 0, 1, 3};
constexpr double kMaxCostGap = 40;  // beyond it, a weight is below the resolution of a random draw
constexpr int kCovariateRefreshInterval = 16, kCancellationInterval = 1024;

}  // namespace

Chain::Chain(Nodes nodes, Model model, std::span<const Partition> levels, double description_length,
             std::uint64_t seed, MoveKinds moves)
    : graph_(nodes.graph),
      state_(nodes, model, levels, description_length),
      random_(seed),
      moves_(moves),
      statistics_(nodes.count()) {}

void Chain::run_sweep(Monitor& monitor) {
  if (++sweep_count_ % kCovariateRefreshInterval == 0) state_.recompute_covariates();
  for (int level = 0; level < state_.count_movable_levels(); ++level) {
    const Item item_count = state_.count_items(level);  // no move at this level changes it
    if (item_count < 2) break;
    const Item visit_count = level ? 1 + item_count / kUpperItemsPerVisit : item_count;
    for (Item index = 0; moves_.single_item && index < visit_count; ++index) {
      if (index % kCancellationInterval == 0) monitor.check_cancelled();
      if (level > 0) {  // the order of the blocks depends on earlier moves, so it cannot be used
        resample_item(level, draw_uniform_item(level));
      } else if (auto& node = statistics_[index]; random_.next_uniform() < node.visit_probability) {
        ++node.visit_count;
        node.move_count += resample_item(0, index);
      }
    }
    for (int attempt = 0; moves_.merge_split && attempt <= kMergeSplitsPerItem * item_count;
         ++attempt) {
      monitor.check_cancelled();
      attempt_merge_or_split(level);
    }
  }
  monitor.advance(1);
}

void Chain::adapt_visit_probabilities() {
  const double mean_cost = kVisitOverhead + 2. * graph_.edge_count() / graph_.node_count();
  for (Node v = 0; v < graph_.node_count(); ++v) {
    NodeStatistics& node = statistics_[v];
    const double move_rate = (node.move_count + 0.5) / (node.visit_count + 1);
    const double relative_cost = (kVisitOverhead + graph_.degree(v)) / mean_cost;
    node.visit_probability = std::clamp(std::sqrt(move_rate / kFullVisitMoveRate / relative_cost),
                                        kMinVisitProbability, 1.);
  }
}

Chain::Item Chain::draw_uniform_item(int level) {
  return state_.get_item(level, random_.next_below(state_.count_items(level)));
}

Node Chain::draw_neighbour(Node v) {
  const auto neighbours = graph_.neighbours(v);
  return neighbours.empty() ? draw_uniform_item(0)
                            : neighbours[random_.next_below(neighbours.size())];
}

// A neighbour suits assortative blocks, a second neighbour any blocks, and a uniform item makes the
// chain irreducible. The result may be `item` itself.
Chain::Item Chain::draw_similar_item(int level, Item item) {
  const auto kind = random_.next_below(8);
  if (level > 0 || kind == 0) return draw_uniform_item(level);
  const Node neighbour = draw_neighbour(item);
  return kind < 3 ? neighbour : draw_neighbour(neighbour);
}

void Chain::add_candidate(int level, Item item, Block block) {
  if (std::ranges::find(candidates_, block) == candidates_.end() &&
      state_.has_same_type(level, item, block))
    candidates_.push_back(block);
}

// Draws uniformly from the blocks of the other items and one new block. The probability of the
// resulting set is the same whichever of its blocks is the current one.
bool Chain::list_uniform_candidates(int level, Item item) {
  const Item reference = draw_similar_item(level, item);
  if (reference == item) return false;
  const Block current = candidates_[0];
  const Block parent = state_.get_parent(level, state_.get_block(level, reference));
  const bool is_singleton = state_.get_size(level, current) == 1;  // so `current` is the new block
  if (is_singleton && state_.get_parent(level, current) != parent) return false;
  if (!is_singleton) state_.reserve_empty_block(level, parent);
  const Block block_count = state_.count_blocks(level) + !is_singleton;
  for (Block i = 0; i < std::min(block_count, kUniformCandidateCount); ++i) {
    const Block index = block_count > kUniformCandidateCount ? random_.next_below(block_count) : i;
    add_candidate(level, item, state_.get_block_at(level, index));
  }
  return true;
}

// Lists the blocks of some similar nodes. The set does not depend on the block of v, so a Gibbs
// step within it is valid if it contains that block.
bool Chain::list_neighbourhood_candidates(Node v) {
  bool has_current = false;
  for (int i = 0; i < kNeighbourhoodCandidateCount; ++i) {
    const Node reference = draw_similar_item(0, v);
    if (reference == v) continue;
    const Block block = state_.get_block(0, reference);
    has_current |= block == candidates_[0];
    add_candidate(0, v, block);
  }
  return has_current;
}

bool Chain::resample_item(int level, Item item) {
  candidates_.assign(1, state_.get_block(level, item));
  const bool is_valid = level > 0 || random_.next_uniform() < kUniformMoveProbability
                            ? list_uniform_candidates(level, item)
                            : list_neighbourhood_candidates(item);
  if (!is_valid || candidates_.size() == 1) return false;
  return state_.reassign_item(level, item, candidates_,
                              [&](auto costs) { return choose_candidate(costs); }) != 0;
}

// A Metropolised Gibbs step (Liu 1996), which leaves candidate 0 more often than a Gibbs step.
std::size_t Chain::choose_candidate(std::span<const double> costs) {
  const double min_cost = std::ranges::min(costs);
  weights_.clear();
  for (const double cost : costs)
    weights_.push_back(cost - min_cost < kMaxCostGap ? std::exp(min_cost - cost) : 0);
  const double others = std::accumulate(weights_.begin() + 1, weights_.end(), 0.);
  double remainder = random_.next_uniform();
  for (std::size_t i = 1; i < costs.size(); ++i)
    if ((remainder -= weights_[i] / (others + std::max(0., weights_[0] - weights_[i]))) < 0)
      return i;
  return 0;
}

// The merge-split move of Peixoto (2020, Phys. Rev. E 102, 012305), with the two anchor items of
// Jain and Neal (2004): it splits their block if they share one, and otherwise merges their blocks.
void Chain::attempt_merge_or_split(int level) {
  const Item first = draw_uniform_item(level);
  const Item anchors[] = {first, draw_similar_item(level, first)};
  const Block blocks[] = {state_.get_block(level, first), state_.get_block(level, anchors[1])};
  if (first == anchors[1] || !state_.has_same_type(level, first, blocks[1]) ||
      state_.get_parent(level, blocks[0]) != state_.get_parent(level, blocks[1]))
    return;
  const bool is_split = blocks[0] == blocks[1];
  const Item size =
      state_.get_size(level, blocks[0]) + (is_split ? 0 : state_.get_size(level, blocks[1]));
  if (random_.next_uniform() * size >= kMergeSplitSize) return;

  members_.clear();
  for (int side = 0; side < 2 - is_split; ++side)
    for (const Item item : state_.get_members(level, blocks[side]))
      if (item != anchors[0] && item != anchors[1]) members_.push_back({item, side});
  random_.shuffle(members_);
  const double before = state_.description_length, threshold = std::log(random_.next_uniform());

  if (is_split) {
    const double log_proposal = split_block(level, anchors, false);
    if (before - state_.description_length - log_proposal > threshold) return;
    merge_halves(level, anchors, false);
    state_.description_length = before;
    return;
  }
  const Block parent = state_.get_parent(level, blocks[0]);
  const int moved_side = state_.get_size(level, blocks[1]) <= state_.get_size(level, blocks[0]);
  merge_halves(level, anchors, true);
  const double merged = state_.description_length;
  if (before - merged <= threshold) {  // rejected whatever the probability of the reverse split
    const Block block = state_.reserve_empty_block(level, parent);
    state_.move_item(level, anchors[moved_side], block);
    for (const auto [item, side] : members_)
      if (side == moved_side) state_.move_item(level, item, block);
  } else if (before - merged + split_block(level, anchors, true) > threshold) {
    merge_halves(level, anchors, false);
    state_.description_length = merged;
    return;
  }
  state_.description_length = before;
}

// Moves the smaller of the anchors' blocks, or on a tie the second, into the other.
void Chain::merge_halves(int level, std::span<const Item, 2> anchors,
                         bool updates_description_length) {
  Block blocks[] = {state_.get_block(level, anchors[1]), state_.get_block(level, anchors[0])};
  if (state_.get_size(level, blocks[0]) > state_.get_size(level, blocks[1]))
    std::swap(blocks[0], blocks[1]);
  while (state_.get_size(level, blocks[0]) > 0) {
    const Item item = state_.get_members(level, blocks[0]).back();
    if (updates_description_length) {
      state_.reassign_item(level, item, blocks, [](auto) { return 1; });
    } else {
      state_.move_item(level, item, blocks[1]);
    }
  }
}

// Gives each anchor a new block, and allocates the members to them by Gibbs scans. Returns the log
// probability of the last scan, which with `is_reverse` is forced to restore each member's side.
double Chain::split_block(int level, std::span<const Item, 2> anchors, bool is_reverse) {
  const Block merged = state_.get_block(level, anchors[0]);
  const Block parent = state_.get_parent(level, merged);
  Block halves[2];
  for (int side = 0; side < 2; ++side) {
    const Block blocks[] = {merged, halves[side] = state_.reserve_empty_block(level, parent)};
    state_.reassign_item(level, anchors[side], blocks, [](auto) { return 1; });
  }
  const int scan_count = kLaunchScanCounts[random_.next_below(std::size(kLaunchScanCounts))];
  for (int scan = 0; scan < scan_count; ++scan) scan_members(level, halves, false);
  return scan_members(level, halves, is_reverse);
}

double Chain::scan_members(int level, std::span<const Block, 2> halves, bool is_forced) {
  double log_probability = 0;
  for (const Member& member : members_) {
    const Block current = state_.get_block(level, member.item);
    candidates_.assign(1, current);
    std::size_t indices[2] = {};
    for (int side = 0; side < 2; ++side)
      if (halves[side] != current)
        indices[side] = candidates_.size(), candidates_.push_back(halves[side]);
    state_.reassign_item(level, member.item, candidates_, [&](auto costs) {
      const double gap = costs[indices[1]] - costs[indices[0]];
      const int side = is_forced ? member.side : random_.next_uniform() * (1 + std::exp(gap)) < 1;
      const double loss = side ? gap : -gap;
      log_probability -= std::max(loss, 0.) + std::log1p(std::exp(-std::abs(loss)));
      return indices[side];
    });
  }
  return log_probability;
}

}  // namespace wellknit::sbm
