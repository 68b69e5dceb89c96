#include "sbm/search/spherical_kmeans.hpp"

#include <array>

namespace wellknit::sbm {
namespace {

std::vector<Point> sample_points(std::span<const Point> points, std::span<const Node> members,
                                 int part_count) {
  std::vector<Point> sample(
      std::min<std::size_t>(members.size(), tuning::kPointsPerPart * part_count));
  for (std::size_t i = 0; i < sample.size(); ++i)
    sample[i] = points[members[i * members.size() / sample.size()]];
  return sample;
}

// Returns the participation ratio of the points' second moments.
WELLKNIT_VECTORISED double compute_effective_dimension(std::span<const Point> points) {
  double moments[kDimensions][kDimensions] = {}, trace = 0, squares = 1e-9;
  for (const Point& point : points) {
    double coordinates[kDimensions];
    std::copy_n(point.coordinates, kDimensions, coordinates);
    for (int i = 0; i < kDimensions; ++i)
      for (int j = 0; j < kDimensions; ++j) moments[i][j] += coordinates[i] * coordinates[j];
  }
  for (int i = 0; i < kDimensions; ++i) {
    trace += moments[i][i];
    for (double moment : moments[i]) squares += moment * moment;
  }
  return trace * trace / squares;
}

// The sum of a part's points. The last element is padding.
using Sum = std::array<float, kDimensions + 1>;

[[gnu::always_inline]] inline void add_point(const Point& point, Sum& sum) {
  for (int i = 0; i <= kDimensions; ++i) sum[i] += point.coordinates[i];
}

// Unit centroids, stored as one row per coordinate so that eight are compared at once.
struct Centroids {
  int count;
  std::vector<float> rows = std::vector<float>(pad_to_lanes(count) * kDimensions);

  explicit Centroids(const std::vector<Sum>& sums) : count(sums.size()) {
    for (int part = 0; part < count; ++part) {
      float square = 1;
      for (int i = 0; i < kDimensions; ++i) square += sums[part][i] * sums[part][i];
      for (int i = 0; i < kDimensions; ++i)
        rows[i * pad_to_lanes(count) + part] = sums[part][i] / std::sqrt(square);
    }
  }
};

WELLKNIT_VECTORISED int find_nearest_centroid(const Centroids& centroids, const Point& point) {
  const std::size_t stride = pad_to_lanes(centroids.count);
  Floats best = Floats{} - INFINITY;
  Ints best_parts{};
  for (int tile = 0; tile < centroids.count; tile += kLanes) {
    Floats products{};
    for (int i = 0; i < kDimensions; ++i)
      products +=
          static_cast<float>(point.coordinates[i]) * load_lanes(&centroids.rows[i * stride + tile]);
    const Ints better = (products > best) & (kLaneIndices + tile < centroids.count);
    best = better ? products : best;
    best_parts = better ? kLaneIndices + tile : best_parts;
  }
  return best_parts[find_max_lane(best)];
}

}  // namespace

int choose_part_count(std::span<const Point> points, std::span<const Node> members, int max_count) {
  if (max_count <= 2) return 2;
  // k blocks span k - 1 dimensions, but near saturation the block count is unbounded.
  const double dimension = compute_effective_dimension(sample_points(points, members, 4));
  const double headroom = std::max(1 - dimension / tuning::kSaturatedDimensionCount, 0.01);
  return std::clamp<double>(tuning::kPartsPerDimension * dimension / headroom, 2, max_count);
}

void run_spherical_kmeans(std::span<const Point> points, std::span<const Node> members,
                          int part_count, Random random, std::span<Block> part_of) {
  const std::vector<Point> sample = sample_points(points, members, part_count);
  std::vector<Sum> sums(part_count);
  for (Sum& sum : sums) add_point(sample[random.next_below(sample.size())], sum);
  Centroids centroids(sums);
  for (int round = 0; round < (part_count > 2 ? tuning::kKMeansRounds : tuning::kAxisRounds);
       ++round) {
    std::vector<Sum> next(part_count);
    for (const Point& point : sample)
      add_point(point, next[find_nearest_centroid(centroids, point)]);
    if (next == sums) break;
    centroids = Centroids(sums = std::move(next));
  }
  for (Node v : members) part_of[v] = find_nearest_centroid(centroids, points[v]);
}

}  // namespace wellknit::sbm
