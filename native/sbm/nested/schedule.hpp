// The search of the nested model. It splits, merges and sweeps each level of one hierarchy in turn,
// since finer blocks reduce the description length only together with finer groups above them.
#pragma once

#include "sbm/fit.hpp"
#include "sbm/search/coarsen.hpp"

namespace wellknit::sbm {

// Grows a hierarchy from the best of `starts`. `coarse_levels` come from coarsen().
Fit fit_nested(SearchContext search, std::span<const Partition> starts,
               std::span<const Partition> coarse_levels);

// Improves a hierarchy, or builds one on the blocks if `levels` has no other level.
Fit refit_nested(SearchContext search, std::span<const Partition> levels);

}  // namespace wellknit::sbm
