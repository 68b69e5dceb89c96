// Groups points by their direction from the origin: spherical k-means (Dhillon and Modha 2001).
#pragma once

#include "sbm/search/embedding.hpp"

namespace wellknit::sbm {

// Returns a part count from 2 to `max_count`, based on the effective dimension of the points.
int choose_part_count(std::span<const Point> points, std::span<const Node> members, int max_count);

// Sets part_of[v], below `part_count`, for each member.
void run_spherical_kmeans(std::span<const Point> points, std::span<const Node> members,
                          int part_count, Random random, std::span<Block> part_of);

}  // namespace wellknit::sbm
