// A spectral embedding in which the nodes of one hidden block have the same direction, for
// assortative and disassortative structure. It finds blocks that merging cannot: a large sparse
// block is locally tree-like, so no small subset of its nodes gains by merging.
//
// Each node repeatedly sums its neighbours' points, minus its own contribution to them. For small
// norms this is power iteration with the non-backtracking matrix (Krzakala et al. 2013), scaled so
// that noise decays and a signal above the detectability threshold grows. Norms are bounded, so
// strong structure does not mask weak structure elsewhere. Each block's mean is subtracted at every
// step, so only structure that the current blocks do not explain can grow.
#pragma once

#include "sbm/blocks/simd.hpp"
#include "sbm/search/context.hpp"

namespace wellknit::sbm {

inline constexpr int kDimensions = 2 * kLanes - 1;

// Fixed point halves the memory that each step reads at random. The last element is the node's
// gain: the derivative of its point with respect to its neighbours' sum.
struct alignas(32) Point {
  static constexpr float kUnit = 1 << 14;
  std::int16_t coordinates[kDimensions + 1];
};

struct Embedding {
  UninitialisedVector<Point> points;
  std::vector<char> has_substructure;  // for each block: whether its signal exceeds the noise
};

// The edge property that distinguishes blocks. With kWeights or kDirection, a node adds the points
// at its heavy or outgoing edges, and subtracts the others.
enum class Contrast { kEdges, kWeights, kDirection };

Embedding compute_embedding(SearchContext& search, const Partition& partition, Contrast contrast);

}  // namespace wellknit::sbm
