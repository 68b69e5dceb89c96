// Broad communities: the consensus of modularity optima under weight noise, at the resolutions
// where those have the highest modularity and stability.
#pragma once

#include <optional>

#include "ensemble/component.hpp"
#include "ensemble/consensus.hpp"

namespace wellknit::ensemble {

// Without a `resolution`, a sweep makes `run_count` / 3 runs per octave and resamples them. Then a
// component in which find_clusters saw no structure is one community, unless its runs agree.
Ensemble find_communities(const Component& component, const Partition& clusters, bool is_structured,
                          std::optional<double> resolution, int run_count);

// A modularity optimum whose blocks are connected, hold whole `units`, lie inside `parents` and
// have two nodes or more.
Partition find_level(const Component& component, const Partition& units, const Partition& parents,
                     double resolution);

}  // namespace wellknit::ensemble
