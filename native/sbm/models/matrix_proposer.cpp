#include "sbm/models/matrix_proposer.hpp"

namespace wellknit::sbm {
namespace {

using Tables = MatrixProposer::Tables;

// One node's scores for kTileCount tiles of blocks; the count is a constant so that they stay in
// registers. The first tile holds the node's block, whose counts must exclude the node, so `self_`
// is 1 in that lane.
template <int kTileCount>
class Scores {
 public:
  [[gnu::always_inline]] Scores(const Block* tiles, const Tables& tables, const Visit& visit)
      : tiles_(tiles),
        tables_(tables),
        visit_(visit),
        self_(-to_float(kLaneIndices == (visit.block & (kLanes - 1)))) {
    for (int i = 0; i < kTileCount; ++i)
      logs_[i] = Floats{}, scores_[i] = -load_lanes(tables.offsets + tiles[i]);
  }

  [[gnu::always_inline]] void add_degree(const Tables::DirectionTerms& direction) {
    for (int i = 0; i < kTileCount; ++i) {
      Floats same_degree_count = load_lanes(direction.same_degree + tiles_[i]) + 1;
      Floats scales = load_lanes(direction.scales + tiles_[i]) + direction.scale_shift;
      if (i == 0)
        same_degree_count = same_degree_count > 1 ? same_degree_count - self_ : same_degree_count,
        scales -= direction.own_scale * self_;
      logs_[i] += approximate_log_linear(same_degree_count) -
                  direction.degree * approximate_log_quadratic(scales);
    }
  }

  // Scores adding `edge_count` edges to `row`, in which the node contributes `own_part` to its
  // block.
  template <auto kLog>
  [[gnu::always_inline]] void add_edges(const std::int32_t* row, float edge_count, float shift,
                                        float own_part) {
    logs_[0] += edge_count * kLog(load_lanes(row + tiles_[0]) + (shift - own_part * self_));
    for (int i = 1; i < kTileCount; ++i)
      logs_[i] += edge_count * kLog(load_lanes(row + tiles_[i]) + shift);
  }

  // Adds the log-likelihood of an arc's weights, at the mean and variance of each pair of blocks
  // with half of the arc added.
  [[gnu::always_inline]] void add_weights(const DenseArcMatrix& matrix, std::int32_t key,
                                          const EdgeTotals& arc, const EdgeTotals& own_part) {
    const WeightModel model = tables_.data.weight_model;
    const float edge_count = arc.count, sum = arc.moments.sum;
    for (int i = 0; i < kTileCount; ++i) {
      const Floats count = load_midpoint(matrix.row(key), i, edge_count, own_part.count);
      const Floats total = load_midpoint(matrix.sums(key), i, sum, own_part.moments.sum);
      Floats mean = total / count;
      if (model == WeightModel::kNormal) {
        const float prior_variance = tables_.data.variance, squares = arc.moments.squares;
        const Floats squared_deviations =
            load_midpoint(matrix.squares(key), i, squares, own_part.moments.squares) - total * mean;
        const Floats variance =
            ((squared_deviations > 0 ? squared_deviations : 0) + (prior_variance + kEpsilon)) /
            (count + 1);
        scores_[i] -= 0.5f * (edge_count * approximate_log(variance) +
                              (squares - mean * (2 * sum - edge_count * mean)) / variance);
        continue;
      }
      mean = (mean > 0 ? mean : 0) + (model == WeightModel::kGeometric ? 0.5f : kEpsilon);
      scores_[i] += model == WeightModel::kPoisson
                        ? sum * approximate_log(mean) - edge_count * mean
                        : -edge_count * approximate_log(mean) - sum / mean;
    }
  }

  [[gnu::always_inline]] void subtract_edge_costs(KeyCount link) {
    const float* edge_costs = tables_.edge_costs->row(link.key);
    for (int i = 0; i < kTileCount; ++i)
      scores_[i] -= static_cast<float>(link.count) * load_lanes(edge_costs + tiles_[i]);
  }

  [[gnu::always_inline]] Target select_target() {
    // Each score's low bits are replaced by its index, so that the maximum carries its index.
    constexpr int kIndexCount = std::bit_ceil<unsigned>(kTileCount) * kLanes;
    const auto draw = visit_.random.next_below(kNoiseValues);
    const auto get_noise = [&](Block tile) { return &kGumbelNoise[(draw + tile) % kNoiseValues]; };
    const Floats excluded = Floats{} - 1e30f;
    Floats best = excluded;
    float stay_score = 0;
    for (int i = 0; i < kTileCount; ++i) {
      Floats score = logs_[i] * kLogUnit + scores_[i];
      if (i == 0) stay_score = score[visit_.block & (kLanes - 1)];
      score += visit_.temperature * load_lanes(get_noise(tiles_[i]));
      score = reinterpret_cast<Floats>((reinterpret_cast<Ints>(score) & -kIndexCount) |
                                       (kLaneIndices + i * kLanes));
      score = kLaneIndices == visit_.block - tiles_[i] ? excluded : score;
      if (tables_.types)
        score = load_lanes(tables_.types + tiles_[i]) == static_cast<float>(visit_.item.type)
                    ? score
                    : excluded;
      best = score > best ? score : best;
    }
    const float max_score = broadcast_max(best)[0];
    if (max_score < -1e29f) return {};
    const auto index = std::bit_cast<std::uint32_t>(max_score) % kIndexCount;
    const Block tile = tiles_[index / kLanes], lane = index % kLanes;
    const float noise = get_noise(tile)[lane];
    return {tile + lane, noise, stay_score - max_score + visit_.temperature * noise};
  }

 private:
  static constexpr float kEpsilon = 1e-12;

  [[gnu::always_inline]] Floats load_midpoint(const auto* row, std::size_t i, float added,
                                              float own_part) const {
    const Floats sums = load_lanes(row + tiles_[i]);
    return (i == 0 ? sums - own_part * self_ : sums) + added / 2;
  }

  const Block* tiles_;
  const Tables& tables_;
  const Visit& visit_;
  Floats self_, logs_[kTileCount], scores_[kTileCount];  // in units of kLogUnit, and in nats
};

[[gnu::always_inline]] inline Target score_blocks(auto&& scores, const BlockMatrix& matrix,
                                                  const Tables& tables, const Visit& visit) {
  const Group& node = visit.item;
  scores.add_degree(tables.directions[0]);
  // Inside a block each edge counts twice.
  const float own_part = node.edges_to_own_block, own_shift = compute_rising_shift(own_part);
  if (own_part > 0)
    scores.template add_edges<approximate_log_quadratic>(matrix.row(visit.block), own_part,
                                                         own_shift, 2 * own_part - own_shift);
  for (const auto [block, count] : node.links)
    scores.template add_edges<approximate_log_linear>(matrix.row(block), count,
                                                      compute_rising_shift(count), count);
  if (tables.edge_costs) {
    scores.subtract_edge_costs({visit.block, node.edges_to_own_block});
    for (const KeyCount& link : node.links) scores.subtract_edge_costs(link);
  }
  return scores.select_target();
}

[[gnu::always_inline]] inline Target score_blocks(auto&& scores, const DenseArcMatrix& matrix,
                                                  const Tables& tables, const Visit& visit) {
  const Arcs& arcs = *visit.item.arcs;
  const EdgeDirections directions = matrix.directions;
  for (int direction = 0; direction < directions.count(); ++direction)
    scores.add_degree(tables.directions[direction]);
  EdgeTotals internal;  // the node's contribution to the diagonal
  for (std::size_t i = 0; i < arcs.counts.size(); ++i)
    if (directions.get_block(arcs.counts[i].key) == visit.block) internal = internal + arcs[i];
  if (!directions.directed) internal = internal + internal;
  for (std::size_t i = 0; i < arcs.counts.size(); ++i) {
    const auto [key, count] = arcs.counts[i];
    const bool is_internal = directions.get_block(key) == visit.block;
    const float shift = compute_rising_shift(count);
    const float own_part = is_internal ? internal.count - shift * !directions.directed : count;
    scores.template add_edges<approximate_log_linear>(matrix.row(key), count, shift, own_part);
    if (!arcs.moments.empty())
      scores.add_weights(matrix, key, arcs[i], is_internal ? internal : arcs[i]);
    if (tables.edge_costs) scores.subtract_edge_costs(arcs.counts[i]);
  }
  return scores.select_target();
}

}  // namespace

// Selects the node's own tile and the following ones or, if not all tiles fit, a sample.
template <int kTileCount>
[[gnu::always_inline]] inline void MatrixProposer::choose_tiles(const Visit& visit,
                                                                Block* tiles) const {
  const Block end = offsets_.size();
  tiles[0] = visit.block & -kLanes;
  for (int i = 1; i < kTileCount; ++i)
    tiles[i] = tiles[i - 1] + kLanes < end ? tiles[i - 1] + kLanes : 0;
  if (kTileCount != tuning::kSampledTileCount || end <= kTileCount * kLanes) return;

  std::uint64_t seen = 0;
  int count = 0;
  const auto add_tile = [&](std::uint32_t block) {
    const auto bit = std::uint64_t{1} << (block / kLanes % 64);
    tiles[seen & bit ? kTileCount : count] = block & -kLanes;
    count += !(seen & bit);
    seen |= bit;
  };
  add_tile(visit.block);
  // A neighbour's block suits an assortative network; a block two steps away suits the others.
  const auto links = visit.item.links;
  add_tile(links.empty() ? visit.block : visit.item.max_entry.key);
  const std::uint64_t choice_count =
      links.size() + (visit.item.edges_to_own_block > 0 || links.empty());
  for (int draw = 0; draw < tuning::kTwoStepDraws && count < kTileCount; ++draw) {
    const auto bits = visit.random.next();
    const auto choice = (bits >> 32) * choice_count >> 32;
    const Block neighbour = *(choice < links.size() ? &links[choice].key : &visit.block);
    add_tile(endpoint_samples_.draw_neighbour(neighbour, bits));
    if (draw == 0) add_tile(neighbour);
  }
}

template <int kTileCount, class Matrix>
[[gnu::always_inline]] inline Target MatrixProposer::score_tiles(const Matrix& matrix,
                                                                 const Tables& tables,
                                                                 const Visit& visit) const {
  if constexpr (kTileCount < tuning::kMaxTileCount) {
    if (offsets_.size() > kTileCount * kLanes &&
        (kTileCount != tuning::kSampledTileCount ||
         offsets_.size() <= tuning::kMaxTileCount * kLanes))
      return score_tiles<kTileCount + 2>(matrix, tables, visit);
  }
  Block tiles[kTileCount + 3 + tuning::kTwoStepDraws];  // extra entries receive unscored tiles
  choose_tiles<kTileCount>(visit, tiles);
  return score_blocks(Scores<kTileCount>(tiles, tables, visit), matrix, tables, visit);
}

WELLKNIT_VECTORISED Target MatrixProposer::find_best_target(const BlockMatrix& matrix,
                                                            const Tables& tables,
                                                            const Visit& visit) const {
  return score_tiles<2>(matrix, tables, visit);
}

WELLKNIT_VECTORISED Target MatrixProposer::find_best_target(const DenseArcMatrix& matrix,
                                                            const Tables& tables,
                                                            const Visit& visit) const {
  return score_tiles<2>(matrix, tables, visit);
}

MatrixProposer::MatrixProposer(const BlockGraph& blocks, Random& random,
                               const EdgeCostTable* edge_costs)
    : data_(blocks.data()),
      edge_costs_(edge_costs),
      offsets_(pad_to_lanes(blocks.count()), kExcluded.offset),
      types_(data_.types.empty() ? 0 : offsets_.size()) {
  for (auto& scales : scales_) scales.assign(offsets_.size(), kExcluded.scale);
  if (!types_.empty())
    for (Block block = 0; block < blocks.count(); ++block) types_[block] = blocks[block].type;
  if (blocks.count() > tuning::kMaxTileCount * kLanes)
    endpoint_samples_ = EndpointSamples(blocks, random, /*include_internal=*/true);
}

}  // namespace wellknit::sbm
