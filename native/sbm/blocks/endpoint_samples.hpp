// For each block, the neighbouring blocks of a sample of its edges, for O(1) random-walk steps.
#pragma once

#include "runtime/random.hpp"
#include "sbm/blocks/block_graph.hpp"

namespace wellknit::sbm {

class EndpointSamples {
 public:
  EndpointSamples() = default;

  // Takes a systematic sample of each block's edges, with internal edges only if
  // `include_internal`.
  EndpointSamples(const BlockGraph& blocks, Random& random, bool include_internal)
      : endpoints_(make_uninitialised_vector<Block>(blocks.count() * std::size_t{kSampleCount})) {
    const auto seed = random.next();
    blocks.for_each_in_parallel([&](Block block) {
      const Group& group = blocks[block];
      const double scale =
          kSampleCount / std::max(group.degree - 2. * group.internal * !include_internal, 1.);
      const double shift = Random(seed + block).next_uniform();
      // Each link writes to the next sample index; a later link overwrites it if its range is
      // empty.
      Block range_starts[kSampleCount + 2];
      std::ranges::fill(range_starts, -1);
      std::int32_t cumulative_count = 0;
      for (const auto [other, count] : group.links)
        range_starts[static_cast<int>(cumulative_count * scale + shift)] = other,
                                                                 cumulative_count += count;
      range_starts[static_cast<int>(cumulative_count * scale + shift)] = block;
      Block endpoint = block;
      for (int index = 0; index < kSampleCount; ++index)
        endpoints_[block * std::size_t{kSampleCount} + index] = endpoint =
            range_starts[index] < 0 ? endpoint : range_starts[index];
    });
  }

  Block draw_neighbour(Block from, std::uint64_t bits) const {
    return endpoints_[from * std::size_t{kSampleCount} + bits % kSampleCount];
  }

 private:
  static constexpr int kSampleCount = tuning::kSampledEdges;
  UninitialisedVector<Block> endpoints_;
};

}  // namespace wellknit::sbm
