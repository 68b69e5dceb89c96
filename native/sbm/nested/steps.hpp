// The steps of the flat search, applied to one level of a hierarchy with the upper levels fixed.
#pragma once

#include "sbm/nested/hierarchy.hpp"

namespace wellknit::sbm {

inline constexpr int kSplitKinds = 3;

// Cuts each block in two. Both halves keep its parent.
void split_level(SearchContext& search, Hierarchy& hierarchy, std::size_t level, std::size_t kind);

// One round of merges.
void merge_level(SearchContext& search, Hierarchy& hierarchy, std::size_t level, MergeGoal goal);

// `margins` are as for Sweeper; items beyond its size are active.
void sweep_level(SearchContext& search, Hierarchy& hierarchy, std::size_t level,
                 const tuning::AnnealingSchedule& annealing, std::vector<float>& margins);

// Moves the supernodes of `coarse_levels` between the blocks of the lowest level.
void move_supernodes(SearchContext& search, Hierarchy& hierarchy,
                     std::span<const Partition> coarse_levels);

}  // namespace wellknit::sbm
