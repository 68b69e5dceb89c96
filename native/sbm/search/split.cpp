#include "sbm/search/split.hpp"

#include "graph/components.hpp"
#include "graph/sides.hpp"
#include "runtime/parallel.hpp"
#include "sbm/models/combinatorics.hpp"
#include "sbm/search/spherical_kmeans.hpp"

namespace wellknit::sbm {
namespace {

// Calls choose(members, random, is_selected, worker) for each block; it sets is_selected[v] for one
// half.
Partition bisect_each_block(SearchContext& search, int thread_count, const Partition& partition,
                            auto choose) {
  const Groups members = partition.members(thread_count);
  std::vector<char> is_selected(partition.block_of.size());
  const auto seed = search.random.next();
  parallel_for(partition.count, thread_count, [&](Block block, int worker) {
    search.monitor.check_cancelled();
    choose(members[block], Random(seed + block), is_selected, worker);
  });
  std::vector<Block> labels = partition.block_of;
  for (std::size_t v = 0; v < labels.size(); ++v) labels[v] = 2 * labels[v] + is_selected[v];
  return Partition(std::move(labels));
}

// An embedding's signal grows only along cycles.
bool is_forest(const Graph& graph) {
  if (graph.edge_count() >= graph.node_count()) return false;
  return graph.edge_count() + find_components(graph).count == graph.node_count();
}

// Splits each block that has substructure into choose_count(points, members) parts.
Partition split_by_kmeans(SearchContext& search, const Partition& partition, Contrast contrast,
                          auto choose_count) {
  if (is_forest(search.nodes.graph)) return partition;
  const Embedding embedding = compute_embedding(search, partition, contrast);
  const std::span<const Point> points = embedding.points;
  const Groups members = partition.members(search.thread_count);
  std::vector<Block> part_of(points.size());
  const auto seed = search.random.next();
  const int thread_count = limit_thread_count(search.nodes.link_count(), search.thread_count);
  parallel_for(partition.count, thread_count, [&](Block block, int) {
    search.monitor.check_cancelled();
    if (embedding.has_substructure[block])
      run_spherical_kmeans(points, members[block], choose_count(points, members[block]),
                           Random(seed + block), part_of);
  });
  return intersect(partition, Partition(std::move(part_of)), search.thread_count);
}

// A column of PrincipalAxis's table is a block and, for attributed edges, an edge kind.
constexpr int kEdgeKindCount = 4;

void accumulate_columns(const Nodes& nodes, Node v, const Block* block_of,
                        SparseAccumulator& accumulator) {
  const ModelData& data = nodes.data;
  if (data.is_simple()) return accumulator.add_each(nodes.graph.neighbours(v), block_of);
  const auto edges = data.edges(v);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto [key, count] = edges[i];
    const int kind =
        2 * data.directions.get_direction(key) + (data.has_covariates() && data.is_heavy(v, i));
    accumulator.add(block_of[data.directions.get_block(key)] * kEdgeKindCount + kind, count);
  }
}

void accumulate_columns(const ChildBlocks& children, Block child, const Block* block_of,
                        SparseAccumulator& accumulator) {
  const Group& group = children.supernodes[child];
  const EdgeDirections directions = children.data.directions;
  for (const auto [key, count] : group.keyed_edges())
    accumulator.add(
        directions.make_key(block_of[directions.get_block(key)], directions.get_direction(key)),
        count);
}

// Correspondence analysis of one block's members-by-blocks table, by reciprocal averaging.
template <class Items>
class PrincipalAxis {
 public:
  PrincipalAxis(const Items& items, const Partition& partition)
      : items_(items),
        partition_(partition),
        accumulator_(partition.count * kEdgeKindCount),
        block_scores_(partition.count * kEdgeKindCount) {}

  // Returns a score for each member, centred on zero.
  const std::vector<float>& compute_scores(std::span<const Node> members, Random& random) {
    const auto columns = fill_rows(members);
    double degree = 0;
    for (const auto [block, edge_count] : columns)
      block_scores_[block] = random.next_uniform(), degree += edge_count;
    member_scores_.resize(members.size());
    for (int round = 0;; ++round) {
      double mean = 0;
      for (const auto [block, edge_count] : columns)
        mean += edge_count * block_scores_[block] / degree;
      for (const auto [block, edge_count] : columns) block_scores_[block] -= mean;
      for (std::size_t i = 0; i < members.size(); ++i) {
        float sum = 0;
        for (const auto [block, edge_count] : row(i)) sum += edge_count * block_scores_[block];
        member_scores_[i] = sum / (items_.degree(members[i]) + 1);
      }
      if (round == tuning::kAxisRounds) return member_scores_;
      for (const auto [block, edge_count] : columns) block_scores_[block] = 0;
      for (std::size_t i = 0; i < members.size(); ++i)
        for (const auto [block, edge_count] : row(i))
          block_scores_[block] += edge_count * member_scores_[i];
      for (const auto [block, edge_count] : columns)
        block_scores_[block] /= edge_count + tuning::kAxisDamping;
    }
  }

 private:
  // Fills the rows, and returns the sums of the columns.
  std::span<const KeyCount> fill_rows(std::span<const Node> members) {
    entries_.clear();
    starts_.assign(1, 0);
    for (Node v : members) {
      accumulate_columns(items_, v, partition_.block_of.data(), accumulator_);
      const auto links = accumulator_.collect();
      entries_.insert(entries_.end(), links.begin(), links.end());
      starts_.push_back(entries_.size());
    }
    for (const auto [block, edge_count] : entries_) accumulator_.add(block, edge_count);
    return accumulator_.collect();
  }

  std::span<const KeyCount> row(std::size_t i) const {
    return {entries_.data() + starts_[i], entries_.data() + starts_[i + 1]};
  }

  const Items& items_;
  const Partition& partition_;
  SparseAccumulator accumulator_;
  std::vector<KeyCount> entries_;
  std::vector<std::size_t> starts_;
  std::vector<float> block_scores_, member_scores_;
};

}  // namespace

template <class Items>
Partition split_by_degree(SearchContext& search, const Items& items, const Partition& partition) {
  const int thread_count = limit_thread_count(items.link_count(), search.thread_count);
  return bisect_each_block(search, thread_count, partition,
                           [&](auto members, Random, auto& is_selected, int) {
                             // Square-root weights put the threshold between the node mean and the
                             // endpoint mean.
                             double sum = 0, weights = 0;
                             for (Node v : members) {
                               const double weight = std::sqrt(items.degree(v) + 1);
                               sum += weight * log_count(items.degree(v) + 1), weights += weight;
                             }
                             for (Node v : members)
                               is_selected[v] = log_count(items.degree(v) + 1) > sum / weights;
                           });
}

template <class Items>
Partition split_by_links(SearchContext& search, const Items& items, const Partition& partition) {
  const int thread_count = limit_thread_count(items.link_count(), search.thread_count);
  std::vector axes(thread_count, PrincipalAxis(items, partition));
  return bisect_each_block(search, thread_count, partition,
                           [&](auto members, Random random, auto& is_selected, int worker) {
                             const auto& scores = axes[worker].compute_scores(members, random);
                             for (std::size_t i = 0; i < members.size(); ++i)
                               is_selected[members[i]] = scores[i] > 0;
                           });
}

template <class Items>
Partition split_by_distance(SearchContext& search, const Items& items, const Partition& partition) {
  const int thread_count = limit_thread_count(items.link_count(), search.thread_count);
  return bisect_each_block(
      search, thread_count, partition, [&](auto members, Random random, auto& is_selected, int) {
        const Block block = partition.block_of[members[0]];
        const std::size_t half = members.size() / 2;
        std::vector<Node> queue;
        const auto enqueue_node = [&](Node v) {
          if (partition.block_of[v] == block && !is_selected[v] && queue.size() < half)
            is_selected[v] = true, queue.push_back(v);
        };
        for (std::size_t next = 0, root = random.next_below(members.size()); queue.size() < half;) {
          if (next == queue.size()) {
            enqueue_node(members[root++ % members.size()]);
          } else {
            items.for_each_neighbour(queue[next++], [&](Node u, int) { enqueue_node(u); });
          }
        }
      });
}

template Partition split_by_degree(SearchContext&, const Nodes&, const Partition&);
template Partition split_by_links(SearchContext&, const Nodes&, const Partition&);
template Partition split_by_distance(SearchContext&, const Nodes&, const Partition&);
template Partition split_by_degree(SearchContext&, const ChildBlocks&, const Partition&);
template Partition split_by_links(SearchContext&, const ChildBlocks&, const Partition&);
template Partition split_by_distance(SearchContext&, const ChildBlocks&, const Partition&);

Partition split_in_four(SearchContext& search, const Nodes& nodes, const Partition& partition) {
  const Offset max_count = std::max<Offset>(nodes.count() / tuning::kMinNodesToQuarter,
                                            nodes.link_count() / tuning::kMinVolumeToQuarter);
  const bool can_quarter =
      partition.count <= std::min<Offset>(max_count, search.get_max_dense_block_count() / 4);
  return split_by_links(search, nodes,
                        can_quarter ? split_by_degree(search, nodes, partition) : partition);
}

template <Contrast kContrast>
Partition split_by_embedding(SearchContext& search, const Nodes& nodes,
                             const Partition& partition) {
  return split_by_kmeans(search, partition, kContrast, [&](auto points, auto members) {
    const double size = members.size();
    const double max_count =
        size / std::max<double>(nodes.count() / tuning::kMaxPartCount, tuning::kNodesPerPart);
    return choose_part_count(points, members, max_count);
  });
}

template Partition split_by_embedding<Contrast::kEdges>(SearchContext&, const Nodes&,
                                                        const Partition&);

std::vector<Split<Nodes>> list_embedding_splits(const ModelData& data) {
  std::vector<Split<Nodes>> splits{split_by_embedding<Contrast::kEdges>};
  if (data.weight_model != WeightModel::kNone)
    splits.push_back(split_by_embedding<Contrast::kWeights>);
  if (data.directions.directed) splits.push_back(split_by_embedding<Contrast::kDirection>);
  return splits;
}

Partition split_network(SearchContext& search, int part_count) {
  return split_by_kmeans(search, Partition::make_single_block(search.nodes.count()),
                         Contrast::kEdges, [&](auto, auto) { return part_count; });
}

Partition split_by_degree_and_side(SearchContext& search, const Partition& partition) {
  auto sides = find_sides(search.nodes.graph);
  return split_by_degree(search, search.nodes,
                         sides ? intersect(partition, Partition(std::move(*sides))) : partition);
}

}  // namespace wellknit::sbm
