#include "sbm/search/embedding.hpp"

#include "graph/rows.hpp"

namespace wellknit::sbm {
namespace {

// A point in floating point, as two tiles.
struct Vector {
  Floats low{}, high{};

  [[gnu::always_inline]] void add(const Vector& other, float factor) {
    low += factor * other.low, high += factor * other.high;
  }
  [[gnu::always_inline]] float dot(const Vector& other) const {
    return sum_lanes(low * other.low + high * other.high);
  }
  [[gnu::always_inline]] float take_gain() {
    const float gain = high[kLanes - 1];
    high *= Floats{1, 1, 1, 1, 1, 1, 1, 0};
    return gain;
  }
};

[[gnu::always_inline]] inline Vector load_point(const Point& point) {
  return {load_lanes(point.coordinates), load_lanes(point.coordinates + kLanes)};
}

[[gnu::always_inline]] inline void store_point(const Vector& vector, Point& point) {
  store_lanes(vector.low, point.coordinates), store_lanes(vector.high, point.coordinates + kLanes);
}

// Keeps the edges within blocks, and between blocks whose affinity is near the mean for one of the
// two. The other edges are mostly random, and would add noise to the embedding.
OwnedGraph filter_edges_by_affinity(const SearchContext& search, const Partition& partition) {
  const BlockGraph blocks = search.build_block_graph(search.nodes, partition);
  const auto compute_log_affinity = [&](Block r, Block s, double endpoint_count) {
    return std::log(endpoint_count / blocks[r].degree / blocks[s].degree);
  };
  const auto for_each_link = [&](Block r, auto visit) {
    if (blocks[r].internal > 0) visit(r, 2 * blocks[r].internal);
    for (const auto [s, edge_count] : blocks[r].links) visit(s, edge_count);
  };
  std::vector<double> mean_affinity(blocks.count());
  blocks.for_each_in_parallel([&](Block r) {
    double sum = 0;
    for_each_link(r, [&](Block s, double endpoint_count) {
      sum += compute_log_affinity(r, s, endpoint_count) * endpoint_count;
    });
    mean_affinity[r] = sum / blocks[r].degree;
  });

  const Graph& graph = search.nodes.graph;
  const Groups members = partition.members(search.thread_count);
  const int thread_count = limit_thread_count(search.nodes.link_count(), search.thread_count);
  std::vector is_kept_by_worker(thread_count, std::vector<char>(blocks.count()));
  OwnedGraph filtered{{graph.offsets.begin(), graph.offsets.end()},
                      make_large_vector<Node>(graph.targets.size())};
  std::vector<Node> kept_counts(graph.node_count());
  parallel_for(blocks.count(), thread_count, [&](Block r, int worker) {
    for_each_link(r, [&](Block s, double endpoint_count) {
      is_kept_by_worker[worker][s] = s == r || compute_log_affinity(r, s, endpoint_count) >
                                                   std::min(mean_affinity[r], mean_affinity[s]) -
                                                       tuning::kLogAffinityTolerance;
    });
    const char* is_kept = is_kept_by_worker[worker].data();
    for (Node v : members[r]) {
      Node *row = filtered.targets.data() + graph.offsets[v], count = 0;
      for (Node u : graph.neighbours(v)) row[count] = u, count += is_kept[partition.block_of[u]];
      kept_counts[v] = count;
    }
  });
  compact_rows(filtered, thread_count, [&](Node v, std::span<Node> old_row, Node* out) {
    for (Node u : old_row.first(kept_counts[v])) *out++ = u;
    return out;
  });
  return filtered;
}

// The neighbours whose points a node adds, and those whose points it subtracts.
struct Neighbours {
  OwnedGraph added, subtracted;
  float backtrack_sign;  // the sign of a node's own point in its neighbours' sums

  Node degree(Node v) const {
    return added.view().degree(v) + (subtracted.offsets.empty() ? 0 : subtracted.view().degree(v));
  }
};

Neighbours find_neighbours(const SearchContext& search, const Partition& partition,
                           Contrast contrast) {
  if (contrast == Contrast::kEdges) return {filter_edges_by_affinity(search, partition), {}, 1};
  const ModelData& data = search.nodes.data;
  Neighbours neighbours{{{0}, {}}, {{0}, {}}, contrast == Contrast::kWeights ? 1.f : -1.f};
  for (Node v = 0; v < search.nodes.count(); ++v) {
    const auto edges = data.edges(v);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const bool adds = contrast == Contrast::kWeights
                            ? data.is_heavy(v, i)
                            : data.directions.get_direction(edges[i].key) == EdgeDirections::kOut;
      (adds ? neighbours.added : neighbours.subtracted)
          .targets.push_back(data.directions.get_block(edges[i].key));
    }
    for (OwnedGraph* graph : {&neighbours.added, &neighbours.subtracted})
      graph->offsets.push_back(graph->targets.size());
  }
  return neighbours;
}

[[gnu::always_inline]] inline Vector sum_neighbour_points(const Graph& graph, Node v,
                                                          const Point* points) {
  constexpr Offset kPrefetchDistance = 24;
  const Offset last = std::ssize(graph.targets) - 1;
  Vector sum;
  if (graph.node_count() <= tuning::kCachedPoints) {
    for (Node u : graph.neighbours(v)) sum.add(load_point(points[u]), 1);
    return sum;
  }
  for (Offset i = graph.offsets[v]; i < graph.offsets[v + 1]; ++i) {
    __builtin_prefetch(points + graph.targets[std::min(i + kPrefetchDistance, last)]);
    sum.add(load_point(points[graph.targets[i]]), 1);
  }
  return sum;
}

// Inner products of the new points with themselves, and with the points of two steps before.
struct Products {
  double squared_sum = 0, overlap = 0;
};

bool has_converged(const Products& current, const Products& previous, std::size_t size,
                   int step_count) {
  const bool is_norm_stable = std::abs(current.squared_sum - previous.squared_sum) <
                              tuning::kNormTolerance * current.squared_sum;
  return (is_norm_stable &&
          std::abs(current.overlap) >= tuning::kConvergedOverlap * current.squared_sum) ||
         (is_norm_stable && current.squared_sum > tuning::kSaturatedNorm * size) ||
         step_count > tuning::kStepsPerLogSize * std::log(size);
}

// Replaces the points of two steps ago by the next ones.
WELLKNIT_VECTORISED Products iterate_points(const Neighbours& neighbours,
                                            std::span<const Node> nodes,
                                            const Point* current_points, Point* points) {
  constexpr float kUnit = Point::kUnit;
  Products products;
  for (Node v : nodes) {
    Vector field = sum_neighbour_points(neighbours.added.view(), v, current_points),
           own_point = load_point(points[v]);
    float gains = field.take_gain();
    if (!neighbours.subtracted.offsets.empty()) {
      Vector subtracted = sum_neighbour_points(neighbours.subtracted.view(), v, current_points);
      gains += subtracted.take_gain();
      field.add(subtracted, -1);
    }
    const float degree = std::max(neighbours.degree(v), 1);
    own_point.take_gain();
    field.add(own_point, -neighbours.backtrack_sign * gains * (degree - 1) / (degree * kUnit));
    const float squared_sum = field.dot(field) / (kUnit * kUnit);
    const float gain = 1 / std::sqrt(tuning::kDamping * std::max(degree - 1, 0.5f) + squared_sum);
    const float squared_norm = squared_sum * gain * gain;
    products.squared_sum += squared_norm,
        products.overlap += field.dot(own_point) * gain / (kUnit * kUnit);
    Vector next{{}, Floats{0, 0, 0, 0, 0, 0, 0, kUnit} * (gain * (1 - squared_norm / kDimensions))};
    next.add(field, gain);
    store_point(next, points[v]);
  }
  return products;
}

// Subtracts the degree-weighted mean of the members' points.
WELLKNIT_VECTORISED void centre_points(const Neighbours& neighbours, std::span<const Node> members,
                                       Point* points) {
  Vector sum;
  Offset endpoint_count = 0;
  for (Node v : members)
    sum.add(load_point(points[v]), neighbours.degree(v)), endpoint_count += neighbours.degree(v);
  if (endpoint_count == 0) return;
  sum.take_gain();
  for (Node v : members) {
    Vector point = load_point(points[v]);
    point.add(sum, -1.f / endpoint_count);
    store_point(point, points[v]);
  }
}

}  // namespace

Embedding compute_embedding(SearchContext& search, const Partition& partition, Contrast contrast) {
  const Neighbours neighbours = find_neighbours(search, partition, contrast);
  const Groups members = partition.members(search.thread_count);
  auto current_points = make_uninitialised_vector<Point>(search.nodes.count());
  auto next = make_zero_vector<Point>(current_points.size(), search.thread_count);
  const auto seed = search.random.next();
  for_each_index(current_points.size(), search.thread_count, [&](Node v) {
    constexpr int kInitialRange = Point::kUnit / 2;
    Random random(Random(seed + v).next());
    std::uint64_t bits = 0;
    for (int i = 0; i < kDimensions; ++i, bits >>= 16) {
      if (i % 4 == 0) bits = random.next();
      current_points[v].coordinates[i] = static_cast<int>(bits % kInitialRange) - kInitialRange / 2;
    }
    current_points[v].coordinates[kDimensions] = 0;
  });

  // A block stops iterating once it converges. A large block is split into several tasks.
  struct Task {
    Block block;
    std::span<const Node> nodes;
    Products products = {};
  };
  constexpr std::size_t kTaskNodes = 2048;
  std::vector<Block> active_blocks = Partition::make_singletons(partition.count).block_of;
  std::vector<Products> previous(partition.count);
  std::vector<char> has_substructure(partition.count);
  const int thread_count = limit_thread_count(search.nodes.link_count(), search.thread_count);
  const auto centre_active_blocks = [&] {
    parallel_for(active_blocks.size(), thread_count, [&](std::size_t i, int) {
      centre_points(neighbours, members[active_blocks[i]], current_points.data());
    });
  };
  centre_active_blocks();
  for (int step_count = 1; !active_blocks.empty(); ++step_count) {
    std::vector<Task> tasks;
    for (Block block : active_blocks)
      for (std::size_t first = 0, size = members[block].size(); first < size; first += kTaskNodes)
        tasks.push_back({block, members[block].subspan(first, std::min(kTaskNodes, size - first))});
    parallel_for(tasks.size(), thread_count, [&](std::size_t i, int) {
      search.monitor.check_cancelled();
      tasks[i].products =
          iterate_points(neighbours, tasks[i].nodes, current_points.data(), next.data());
    });
    std::swap(current_points, next);
    centre_active_blocks();
    if (step_count % 2)
      continue;  // so that the latest points of all blocks are in `current_points`
    std::vector<Products> current(partition.count);
    for (const Task& task : tasks) {
      current[task.block].squared_sum += task.products.squared_sum;
      current[task.block].overlap += task.products.overlap;
    }
    std::erase_if(active_blocks, [&](Block block) {
      has_substructure[block] =
          current[block].squared_sum > tuning::kMinSignalNorm * members[block].size();
      return has_converged(current[block], previous[block], members[block].size(), step_count);
    });
    previous = std::move(current);
  }
  return {std::move(current_points), std::move(has_substructure)};
}

}  // namespace wellknit::sbm
