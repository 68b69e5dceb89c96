#include "ensemble/consensus.hpp"

#include "ensemble/leiden.hpp"
#include "sbm/blocks/pair_tables.hpp"

namespace wellknit::ensemble {
namespace {

// For each unit, its node count in each block of each run. Those blocks are the columns.
struct Contingency {
  std::vector<Offset> offsets{0};
  std::vector<KeyCount> entries;
  Node column_count = 0;

  Contingency(std::span<const Partition> runs, const Partition& units) {
    std::vector<std::vector<Node>> columns;  // -1 for a singleton, which joins no pair
    for (const Partition& run : runs)
      for (Node& size : columns.emplace_back(count_sizes(run)))
        size = size > 1 ? column_count++ : -1;
    const Groups members = units.members();
    SparseAccumulator counts(column_count);
    for (Node unit = 0; unit < units.count; ++unit) {
      for (std::size_t i = 0; i < runs.size(); ++i)
        for (const Node v : members[unit])
          if (const Node column = columns[i][runs[i].block_of[v]]; column >= 0) counts.add(column);
      const auto row = counts.collect();
      entries.insert(entries.end(), row.begin(), row.end());
      offsets.push_back(std::ssize(entries));
    }
  }
  std::span<const KeyCount> operator[](Node unit) const {
    return {entries.data() + offsets[unit], entries.data() + offsets[unit + 1]};
  }
};

// An objective for Leiden::move_nodes on the graph of the units.
struct BinderGain {
  const Contingency& contingency;
  double min_run_count;
  const Totals* node_totals = nullptr;
  std::vector<sbm::SparseTable<Node>::Row> rows = {};  // the sums of `contingency` by block

  void initialize(const AggregateGraph& graph, std::span<const Node> block_of, auto&&) {
    node_totals = graph.totals.data();
    for (Node v = 0; v < graph.node_count(); ++v)
      rows.emplace_back(graph[v].empty() ? 1 : contingency[v].size() + 1, contingency.column_count);
    for (Node v = 0; v < graph.node_count(); ++v) update(v, block_of[v], {}, 0, 1);
  }
  void update(Node v, Node block, Totals, std::int32_t, int sign) {
    for (const auto [column, count] : contingency[v]) rows[block].at(column) += sign * count;
  }
  double compute_gain(Node v, Node block, const Totals& host, std::int32_t) const {
    double pair_count = 0;
    for (const auto [column, count] : contingency[v])
      pair_count += 1. * count * rows[block][column];
    return pair_count - min_run_count * node_totals[v].size * host.size;
  }
};

}  // namespace

Partition find_consensus(const AggregateGraph& graph, std::span<const Partition> runs,
                         double threshold, const Partition& units, const Monitor& monitor) {
  constexpr int kRoundCount = 2;  // of moving single units, and then whole blocks
  Leiden leiden(0, monitor);
  const auto move_units = [&](const AggregateGraph& unit_graph, const Contingency& contingency,
                              Partition start) {
    return leiden.move_nodes(unit_graph, std::move(start),
                             BinderGain{contingency, threshold * runs.size()});
  };
  const AggregateGraph unit_graph = aggregate(graph, units);
  const Contingency contingency(runs, units);
  Partition blocks = Partition::make_singletons(units.count);
  for (int round = 0; round < kRoundCount; ++round) {
    blocks = move_units(unit_graph, contingency, std::move(blocks));
    blocks = blocks.compose_with(move_units(aggregate(unit_graph, blocks),
                                            Contingency(runs, units.compose_with(blocks)),
                                            Partition::make_singletons(blocks.count)));
  }
  return units.compose_with(move_units(unit_graph, contingency, std::move(blocks)));
}

Partition intersect_all(std::span<const Partition> runs) {
  Partition intersection = runs[0];
  for (const Partition& run : runs.subspan(1)) intersection = intersect(intersection, run);
  return intersection;
}

double compute_pair_fraction(const Partition& partition) {
  const double node_count = partition.block_of.size();
  double total = 0;
  for (const double size : count_sizes(partition)) total += size * (size - 1);
  return total / (node_count * (node_count - 1));
}

double compute_adjusted_rand_index(const Partition& first, const Partition& second) {
  const double a = compute_pair_fraction(first), b = compute_pair_fraction(second);
  const double range = (a + b) / 2 - a * b;
  return range > 0 ? (compute_pair_fraction(intersect(first, second)) - a * b) / range : 1;
}

std::vector<int> resample_indices(std::span<const double> weights, int count) {
  std::vector<double> cumulative(weights.size());
  std::partial_sum(weights.begin(), weights.end(), cumulative.begin());
  std::vector<int> indices;
  for (int i = 0; i < count; ++i)
    indices.push_back(std::ranges::lower_bound(cumulative, cumulative.back() * (i + 0.5) / count) -
                      cumulative.begin());
  return indices;
}

}  // namespace wellknit::ensemble
