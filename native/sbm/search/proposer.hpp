// A proposer selects one target block for an item. With Gumbel noise on the scores, a scored block
// is selected with probability proportional to exp(score / temperature).
#pragma once

#include "sbm/search/context.hpp"
#include "sbm/search/state.hpp"

namespace wellknit::sbm {

inline constexpr Block kNoBlock = -1;

// Quantiles of the Gumbel distribution, shuffled; padded so that a tile can be read from any start.
inline constexpr std::uint32_t kNoiseValues = 1 << 10;
inline const auto kGumbelNoise = [] {
  std::array<float, kNoiseValues + kLanes> noise;
  for (std::size_t i = 0; i < noise.size(); ++i)
    noise[i] = -std::log(-std::log((i + 0.5) / noise.size()));
  Random(0).shuffle(noise);
  return noise;
}();

struct Visit {
  const Group& item;
  Block block;
  float temperature;
  Random& random;
};

struct Target {
  std::int64_t block = kNoBlock;  // 64 bits, so that a Target is returned in two registers
  float noise = 0;
  float delta = INFINITY;  // of the description length; approximations underestimate it
};

// Keeps the target with the minimum noisy delta (the Gumbel-max trick).
class GumbelSampler {
 public:
  explicit GumbelSampler(const Visit& visit)
      : temperature_(visit.temperature), draw_(visit.random.next_below(kNoiseValues)) {}

  void add_candidate(Block block, float delta) {
    const float noise = kGumbelNoise[draw_++ % kNoiseValues];
    const float noisy_delta = delta - temperature_ * noise;
    if (noisy_delta < min_noisy_delta_)
      min_noisy_delta_ = noisy_delta, best_target = {block, noise, delta};
  }

  Target best_target;

 private:
  float temperature_, min_noisy_delta_ = INFINITY;
  std::uint32_t draw_;
};

// Defaults for the proposer interface, apart from propose_target().
struct ProposerDefaults {
  // Called when a block has changed.
  void refresh_block(const auto&, Block) {}
  // Bounds the underestimate of propose_target(). With INFINITY, every move's delta is computed.
  static float get_error_bound(const auto&, const Group&, Block, Block) { return INFINITY; }
};

// Evaluates a few likely targets with State's deltas, so it works for any item and objective.
struct DeltaProposer : ProposerDefaults {
  bool linked_only;
  float weak_link_fraction =
      0;  // links with at most this fraction of the largest count are skipped

  template <class Objective>
  Target propose_target(const State<Objective>& state, const Visit& visit) const {
    GumbelSampler sampler(visit);
    const auto removal = state.evaluate_removal(visit.item, visit.block);
    const auto add_candidate = [&](Block block) {
      if (block != kNoBlock && block != visit.block && state.totals[block].size > 0)
        sampler.add_candidate(block, state.evaluate_move(removal, block).delta);
    };
    const auto links = visit.item.links;
    KeyCount first{kNoBlock, 0}, second = first;
    for (const KeyCount& link : links) {
      if (link.count > second.count) second = link;
      if (second.count > first.count) std::swap(first, second);
    }
    const float weak_threshold =
        weak_link_fraction * std::max(first.count, visit.item.edges_to_own_block);
    add_candidate(first.key);
    if (second.count > weak_threshold) add_candidate(second.key);
    if (links.size() > 2)
      if (const auto [block, edge_count] = links[visit.random.next_below(links.size())];
          edge_count > weak_threshold && block != first.key && block != second.key)
        add_candidate(block);
    if (linked_only) return sampler.best_target;

    const Block block_count = state.totals.size();
    const bool is_isolated =
        links.empty() && visit.item.edges_to_own_block == 0;  // an entire component
    if (is_isolated || !Objective::kSettings.assortative)     // halves have adjacent ids
      add_candidate((visit.block + (visit.random.next_below(2) ? 1 : block_count - 1)) %
                    block_count);
    for (int i = 0; is_isolated && i < tuning::kRandomTargetCount; ++i)
      add_candidate(visit.random.next_below(block_count));
    return sampler.best_target;
  }
};

}  // namespace wellknit::sbm
