// Splits of every block. Merges and node moves cannot find structure within a block; a split
// proposes some, and the following merges revert the parts that do not improve the fit.
#pragma once

#include "sbm/search/embedding.hpp"

namespace wellknit::sbm {

template <class Items>
using Split = Partition (*)(SearchContext&, const Items&, const Partition&);

// Separates high-degree members from the rest.
template <class Items>
Partition split_by_degree(SearchContext& search, const Items& items, const Partition& partition);

// Splits along the principal axis of the members' links to other blocks.
template <class Items>
Partition split_by_links(SearchContext& search, const Items& items, const Partition& partition);

// Separates the half of the members nearest to a random member.
template <class Items>
Partition split_by_distance(SearchContext& search, const Items& items, const Partition& partition);

// Splits by degree, if the blocks are few and large enough, and then by links.
Partition split_in_four(SearchContext& search, const Nodes& nodes, const Partition& partition);

// Splits into a part count chosen from a spectral embedding. Only this finds large sparse blocks.
template <Contrast kContrast>
Partition split_by_embedding(SearchContext& search, const Nodes& nodes, const Partition& partition);

// Returns split_by_embedding for each Contrast that applies to `data`.
std::vector<Split<Nodes>> list_embedding_splits(const ModelData& data);

// Splits the network into `part_count` parts by an embedding, unless that shows no signal.
Partition split_network(SearchContext& search, int part_count);

// Splits by degree and, in a bipartite network, by side. Sweeps separate the sides too slowly to do
// so before merges mix them.
Partition split_by_degree_and_side(SearchContext& search, const Partition& partition);

}  // namespace wellknit::sbm
