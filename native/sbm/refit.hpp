// Fits that start from a given partition, and optionally have a given number of blocks.
#pragma once

#include "sbm/fit.hpp"

namespace wellknit::sbm {

// Improves `levels`, of which a flat model uses the first. If `block_count` is not 0, the fit of a
// flat model has exactly that many blocks. A flat model with a block matrix takes at most
// SearchContext::get_max_dense_block_count() blocks, and returns more unchanged.
Fit refit_model(const Graph& graph, const Attributes& attributes, Model model,
                std::span<const Partition> levels, Block block_count, const FitOptions& options,
                Monitor& monitor);

}  // namespace wellknit::sbm
