// A most balanced minimum cut, as defined for VieCut (Henzinger, Noe, Schulz and Strash 2020).
//
// Such a cut lies at the centroid of the cactus of all minimum cuts. With a root at the centroid,
// every side is light (at most half of the nodes) and CutQueue finds the largest. Otherwise the
// centroid is found by following chains of cuts through the cactus, which is never built in full.
#pragma once

#include <optional>

#include "connectivity/cut.hpp"
#include "runtime/monitor.hpp"

namespace wellknit::connectivity {

// Returns any minimum cut of a connected graph with at least two nodes, or nullopt if its value is
// above `limit`.
std::optional<Cut> find_any_minimum_cut(Graph graph, Node limit, const Monitor& monitor);

// As find_any_minimum_cut(), but the cut is most balanced and `side` is the smaller side.
std::optional<Cut> find_balanced_minimum_cut(Graph graph, Node limit, const Monitor& monitor);

// As find_balanced_minimum_cut(), for a graph whose DepthFirstTree has no cut.
std::optional<Cut> find_balanced_large_cut(Graph graph, Node limit, const Monitor& monitor);

// Returns a most balanced minimum cut of a graph with at least two nodes. For a disconnected graph,
// the side is the smallest component.
Cut find_minimum_cut(Graph graph, const Monitor& monitor);

}  // namespace wellknit::connectivity
