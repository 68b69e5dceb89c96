// The empirically chosen constants of the search, each with its trade-off. They change which
// partitions are tried, never a description length. "Compression" is the fraction by which a
// partition's description length is below that of a single block.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace wellknit::sbm::tuning {

// ---- Effort

// Networks below kSmallEdgeCount edges take milliseconds and vary most between runs, so their
// effort is multiplied by up to kMaxEffortBoost.
inline constexpr double kSmallEdgeCount = 25'000, kMaxEffortBoost = 8;
// kSmallEdgeCount for weighted or directed edges, which carry more information and are slower.
inline constexpr double kSmallAttributedEdgeCount = 8000;
// The relative gain that a split needs for another to be tried. Lower is slower and fits better.
inline constexpr double kMinSplitGain = 0.0055;
// From kModerateCompression on, blocks are split in four; with a weaker signal the quarters do not
// converge. From kStrongCompression on, the parts need fewer sweeps, and another split requires a
// gain of kMinStrongSplitGain.
inline constexpr double kModerateCompression = 0.04, kStrongCompression = 0.1,
                        kMinStrongSplitGain = 0.009;
// Model selection drops a model whose merge estimate or first search exceeds the degree-corrected
// fit by the fraction kEarlyStopGap, and drops the matrix models if their first search exceeds the
// planted fit by kMatrixEarlyStopGap. The third gap applies to estimate_uncorrected_excess(), which
// underestimates. Each is slightly above the largest gain observed in the rest of a search. Below
// kMinEarlyStopEdgeCount edges that gain may be larger, and the search is fast.
inline constexpr double kEarlyStopGap = 0.03, kMatrixEarlyStopGap = 0.045,
                        kUncorrectedEarlyStopGap = 0.002;
inline constexpr int kMinEarlyStopEdgeCount = 2000;

// ---- Coarsening

// Coarsening stops at kCoarseBlockFactor * sqrt(edges) + kExtraCoarseBlockCount blocks. The matrix
// models converge below that, and more blocks would make their first matrix slow.
inline constexpr double kCoarseBlockFactor = 0.9, kExtraCoarseBlockCount = 8;
// The fraction of blocks remaining after each step. Lower is faster, and needs more from sweeps.
inline constexpr double kCoarseningStep = 0.6;
// The ratio of block counts between stored coarse levels. Lower costs memory for similar
// supernodes.
inline constexpr int kCoarseLevelRatio = 2;
// Supernodes are moved only if there are this many per block. Fewer nearly equal the blocks.
inline constexpr double kMinSupernodesPerBlock = 1.5;

// ---- Merging

// The fraction of blocks remaining after a step near the optimum, and after one past it. Larger
// steps are faster and may skip the optimum.
inline constexpr double kSmallMergeStep = 0.85, kLargeMergeStep = 0.7;
// merge_while_improving() continues after a step that leaves at most this fraction of the blocks.
inline constexpr double kContinueMergingRatio = 0.92;
// After a round of merges that leaves this fraction, another would merge too few for its cost.
inline constexpr double kLastRoundRatio = 0.9;
// A round that makes less than this fraction of its merges has stalled, and widens PartnerScope.
inline constexpr double kStalledFraction = 0.05;
// Any round after this many also counts as stalled. Widening the scope sooner makes worse merges.
inline constexpr int kMaxRoundsBeforeStall = 8;
// Partners often choose each other, so a merge consumes more than one candidate.
inline constexpr double kCandidatesPerMerge = 2;
// The fraction of the candidates that a round may apply. With more, a few blocks absorb the rest.
inline constexpr double kMaxCandidateFraction = 0.6;
// In assortative models, a step's first round skips links with at most this fraction of the
// heaviest link's edges. They are the majority and rarely the best. Node moves with sparse rows
// skip them too.
inline constexpr double kWeakLinkFraction = 0.34;
// How often the planted partition's block count is halved before splitting again, unless the
// description length grows by the fraction kMaxCoarseGap. This doubles the search time.
inline constexpr int kMaxHalvingCount = 3;
inline constexpr double kMaxCoarseGap = 0.05;

// The search parameters of one objective.
struct SearchSettings {
  // Whether only adjacent blocks gain by merging, so that other partners are tried last.
  bool assortative;
  // How many adjacent blocks, and blocks at distance two, are evaluated as merge partners. More did
  // not reduce the description length.
  int linked_partner_count, two_step_partner_count;
  // The minimum fraction of blocks remaining after one step; sweeps cannot correct larger steps.
  double min_remaining_fraction;
  // The relative excess over its best description length at which the search stops. Sweeps recover
  // only gradually from merges, and local minima may be far apart.
  double tolerance;
};
inline constexpr SearchSettings kPlanted{true, 2, 1, 0.42, 0.02};
inline constexpr SearchSettings kMatrix{false, 2, 6, 0.5, 0.003};
inline constexpr SearchSettings kLowestLevel{false, 3, 3, 0.6, 0};
// With sparse rows each delta is slow to compute, and more partners gain nothing.
inline constexpr SearchSettings kSparseLowestLevel{false, 1, 1, 0.6, 0};
inline constexpr SearchSettings kUpperLevel{false, 3, 1, 0.6, 0};
// Sweeps recover about this fraction of the marginal cost of a block, so merges with a smaller
// positive delta are applied.
inline constexpr double kMatrixMergeTolerance = 0.05;

// ---- Sweeping

// Sweeps at linearly decreasing temperatures, then greedy sweeps. A sweep does not sample the
// posterior: it scores a few blocks approximately and skips inactive items. Above temperature 1
// good blocks disintegrate, and more sweeps gain little for their time.
struct AnnealingSchedule {
  int sweep_count;
  float max_temperature, min_temperature;
  int greedy_sweep_count;
  bool merge_singletons = false;  // whether an item in a singleton block must first leave it
  int max_dissolve_rounds = 0;    // the maximum rounds of dissolving weak blocks afterwards
};
// No node gains by joining a singleton neighbour, so the first merges must be forced.
inline constexpr AnnealingSchedule kFromSingletons{1, 0.7, 0, 1, true};
// With a high clustering coefficient and effort <= 1, flat models use kGreedy instead.
inline constexpr AnnealingSchedule kAfterMerges{1, 0.5, 0, 1};
inline constexpr AnnealingSchedule kAfterSplit{2, 1, 0.5, 1};
// Merges and their sweeps follow, so more would add little.
inline constexpr AnnealingSchedule kAfterStrongSplit{1, 0.7, 0, 1};
inline constexpr AnnealingSchedule kAfterNestedSplit{1, 0.8, 0, 1};
inline constexpr AnnealingSchedule kSupernodeSweeps{2, 1, 0, 1};
inline constexpr AnnealingSchedule kGreedy{0, 0, 0, 1};
// Sweep counts of the final annealing. The nested model's many small blocks gain more from it.
inline constexpr double kFinalSweeps = 14, kFinalNestedSweeps = 20;
inline AnnealingSchedule make_final_schedule(double sweep_count) {
  return {static_cast<int>(sweep_count), 0.9, 0.35, 1, false, 3};
}
// How many blocks may fail to dissolve, in order of increasing mean margin, before the round ends.
inline constexpr int kMaxDissolveFailures = 3;
// A block with a larger fraction of the edges is not dissolved: that is slow and rarely succeeds.
inline constexpr double kMaxDissolvedFraction = 0.06;

// An item's margin is the delta of its best move, in nats. It is capped at kMaxMargin, multiplied
// by kMarginDecayFactor and reduced by kMarginDecrement in each sweep, and reduced by
// kNeighbourMoveDecrement per edge to an item that moves. The item is active once its margin is at
// most kActivationFactor * temperature. Slower decay is faster, and misses more moves.
inline constexpr float kMaxMargin = 30, kMarginDecayFactor = 0.9, kMarginDecrement = 0.55,
                       kNeighbourMoveDecrement = 2, kActivationFactor = 1.6;
// The margin of a node of at most this degree is cached if it exceeds the activation threshold by
// kMinCachedMargin. Signatures of higher degree rarely recur, and a smaller margin may result from
// a poor sample of tiles.
inline constexpr int kMaxCachedDegree = 4;
inline constexpr float kMinCachedMargin = 2.5;
// The factor applied to an item's margin when its block merges.
inline constexpr float kMergeMarginFactor = 0.85;
// A proposer refreshes a block of at least this size only every kMovesPerRefresh moves.
inline constexpr int kLargeBlockSize = 16, kMovesPerRefresh = 4;
// NeighbourProposer omits the degree prior, and bounds the error by this over the block size.
// Higher values propose more moves that are then rejected.
inline constexpr double kPlantedErrorBound = 4;
// MatrixProposer's error bound in nats per edge, with the same trade-off.
inline constexpr float kErrorPerEdge = 0.02;
// A node of at most this degree moves between large blocks without a computed delta if its
// approximate gain exceeds the error bound. Nearly all such moves would be accepted.
inline constexpr int kMaxUnevaluatedDegree = 16;
// Up to kMaxTileCount tiles of eight blocks are all scored. With more, kSampledTileCount tiles are
// scored, most of them reached by two-step random walks on a sample of each block's edges.
inline constexpr int kMaxTileCount = 8, kSampledTileCount = 6, kTwoStepDraws = 5,
                     kSampledEdges = 32;
// The number of random targets for an item that is an entire connected component.
inline constexpr int kRandomTargetCount = 3;
// The edge budget of each search in RemovalCheck. A larger budget allows more moves.
inline constexpr int kEdgesPerSearch = 100;

// ---- Splitting

// Blocks are split in four only if their mean size or mean volume reaches these values. Smaller
// quarters overfit, and merge back poorly.
inline constexpr int kMinNodesToQuarter = 80, kMinVolumeToQuarter = 1500;
// Iterations of reciprocal averaging for a block's principal axis. Sweeps refine it more cheaply.
inline constexpr int kAxisRounds = 6;
// Edges added to each column, so that a block with one or two links does not become the axis.
inline constexpr int kAxisDamping = 5;

// ---- Splitting by spectral embedding

// Block pairs whose log affinity is this far below the mean are omitted from an embedding. Random
// edges add noise, but omitting more may disconnect a hidden block.
inline constexpr double kLogAffinityTolerance = 0.4;
// The signal, λ₂²/λ₁, above which structure grows in an embedding. Nearer 1, noise decays slowly.
inline constexpr float kDamping = 1.15;
// The mean squared norm of a block's points above which it has substructure, and above which the
// points are near their maximum norm.
inline constexpr double kMinSignalNorm = 0.02, kSaturatedNorm = 0.25;
// A block has converged once that mean changes by less than kNormTolerance in two steps, and its
// points are saturated or have kConvergedOverlap with the previous ones.
inline constexpr double kNormTolerance = 0.15, kConvergedOverlap = 0.96;
// A weak signal starts at 1 / block size, and needs this many steps per log(size) to exceed noise.
inline constexpr double kStepsPerLogSize = 4;
// The total parts of a split by embedding; each block gets at least two. More parts resolve more
// hidden blocks at once, and leave more to merge back.
inline constexpr int kMaxPartCount = 128;
// A block gets kPartsPerDimension parts per effective dimension of its points, and the maximum from
// kSaturatedDimensionCount on. Extra parts are merged back; a missing part costs another round.
inline constexpr double kPartsPerDimension = 1.5, kSaturatedDimensionCount = 14;
// The sample size and iteration limit of spherical k-means. Sweeps refine the result.
inline constexpr int kPointsPerPart = 200, kKMeansRounds = 15;
// The minimum mean size of a part.
inline constexpr int kNodesPerPart = 30;

// The threshold on the mean local clustering coefficient, estimated from kTriangleDraws random
// nodes. Random graphs are below it, unless their blocks are small and dense.
inline constexpr double kHighClusteringCoefficient = 0.12;
inline constexpr int kTriangleDraws = 2000;
// A block's excess degree is its volume minus kDegreeAllowance per node, which only offsets the
// cost of the node's label. A fit is embedded if kMinExcessDegreeFraction of the total volume is
// excess degree in blocks with at least compute_min_excess_degree() per nat of marginal block cost.
inline constexpr int kDegreeAllowance = 2;
inline constexpr double kMinExcessDegreeFraction = 0.15;
inline double compute_min_excess_degree(double compression, bool has_many_triangles) {
  return std::min(250 * (compression - 0.04), has_many_triangles ? 35. : 4.);
}
// The relative gain that a split by embedding needs for another to be tried.
inline constexpr double kMinEmbeddingGain = 0.0003;
// A planted partition with less compression may consist of fragments, so the single block is also
// split by embedding. That takes about a quarter more time.
inline constexpr double kFragmentCompression = 0.12;
// A fit with less compression has a weak signal, and is annealed at several times the cost.
// Networks below kMinWeakSignalNodeCount nodes already get more effort.
inline constexpr double kWeakSignalCompression = 0.015;
inline constexpr int kMinWeakSignalNodeCount = 500;
// Above this edge count, annealing is skipped if no block has substructure. Below, it takes under a
// second, and can find small blocks that no embedding shows.
inline constexpr double kAlwaysAnnealEdgeCount = 60'000;
// Annealing starts from sqrt(edges) parts within these bounds, with kAnnealNodesPerPart nodes each.
inline constexpr double kMinAnnealPartCount = 256, kMaxAnnealPartCount = 1024;
inline constexpr int kAnnealNodesPerPart = 10;
// The best blocks are then multiplied by at least kAnnealGrowthFactor, until kMaxAnnealFailures
// rounds have gained less than kMinAnnealGain. Weak blocks are found a few at a time.
inline constexpr double kAnnealGrowthFactor = 1.5, kMinAnnealGain = 0.0001;
inline constexpr int kMaxAnnealFailures = 2;
// In large networks each block forms with higher probability per sweep, so fewer sweeps suffice.
inline AnnealingSchedule make_weak_signal_schedule(double edge_count) {
  return {static_cast<int>(std::clamp(20'000 / std::sqrt(edge_count + 1), 8., 60.)), 1, 0.75, 0};
}

// ---- The nested model

// Children per block in a new level. Fitted levels have two to five, which splits reach sooner than
// merges.
inline constexpr int kFirstBranching = 4;
// Dense networks gain for a dozen rounds of growth, but little after this many.
inline constexpr double kMaxGrowthRounds = 8;
// The factor on the lowest level's cost of covariate totals: once for itself, and about once more
// for the levels above.
inline constexpr double kNestedTotalsWeight = 2;
// Upper-level costs use a dense table if it has at most this many entries per link, else a sparse
// one.
inline constexpr int kCostEntriesPerLink = 8;

// ---- Memory and threads

// A dense matrix has at most kMatrixBlockFactor * sqrt(edges) + kExtraMatrixBlockCount blocks, or
// about 16 entries per edge.
inline constexpr int kMatrixBlockFactor = 4, kExtraMatrixBlockCount = 1000;
// Reading this many entries of a dense matrix takes as long as counting an edge again.
inline constexpr int kEntriesPerCount = 3;
// Blocks read without links are usually recounted later, so their entries count this many times.
inline constexpr int kUnlinkedCost = 4;
// The size limit of the degree histograms. With fewer entries, rare degrees are approximated.
inline constexpr std::int64_t kEntriesPerEdge = 2, kExtraEntryCount = 1 << 16;
// The minimum number of links for which another thread reduces the time of a pass.
inline constexpr std::int64_t kLinksPerThread = 10'000;
// Finding merge candidates reads each link about this often; the second value is the task size.
inline constexpr std::int64_t kReadsPerCandidateLink = 8, kCandidateTaskLinks = 2048;
// Up to these counts of items, blocks and points, the data fit in a core's cache and prefetching
// only costs time.
inline constexpr int kCachedItems = 100'000, kCachedBlocks = 16'000, kCachedPoints = 50'000;
// A sweep over at least kMinBatchedLinkCount links runs in parallel batches, which is slightly
// slower on one thread. A batch is a small fraction of the items, so that its proposals are still
// valid when applied. A task has about kTaskLinks links and at most kTaskItems items.
inline constexpr std::int64_t kMinBatchedLinkCount = 390'000, kTaskLinks = 1024;
inline constexpr int kTaskItems = 512, kMinBatchCount = 24, kMaxTaskCount = 512;

}  // namespace wellknit::sbm::tuning
