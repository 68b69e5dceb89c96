// Applies random moves and merges under every objective, and prints a CSV row for each: the delta
// that the search computed, and the change in the recomputed description length, both with the
// search's approximation of log q and exactly. See test_move_deltas.py.
#include <cstdio>
#include <string>

#include "sbm/models/flat.hpp"
#include "sbm/models/planted.hpp"
#include "sbm/nested/directed_terms.hpp"

using namespace wellknit;
using namespace wellknit::sbm;

namespace {

constexpr Node kNodeCount = 240;
constexpr Block kSupernodeCount = 60, kBlockCount = 20, kGroupCount = 5;
constexpr int kMoveCount = 25;

// Half of the edges are within the blocks of make_round_robin(). Low nodes are hubs, and the last
// node is isolated.
OwnedGraph make_random_graph(Random& random) {
  std::vector<Node> sources, targets;
  for (int edge = 0; edge < 8 * kNodeCount; ++edge) {
    const Node u = random.next_below(1 + random.next_below(kNodeCount - 1)),
               v = random.next_below(kNodeCount - kBlockCount);
    sources.push_back(u);
    targets.push_back(edge % 2 ? v : v - v % kBlockCount + u % (kBlockCount - 1));
  }
  return build_simple_graph(kNodeCount, sources, targets);
}

// The graph's edges with random weights and, if `directed`, one direction or both.
struct WeightedEdges {
  std::vector<Node> sources, targets;
  std::vector<double> weights;

  WeightedEdges(const Graph& graph, bool directed, WeightModel model, Random& random) {
    for (Node u = 0; u < graph.node_count(); ++u)
      for (Node v : graph.neighbours(u)) {
        const int orientation = directed ? (u + v) % 3 : 0;  // forwards, backwards or both
        if (orientation != 2 && (u < v) == orientation) continue;
        sources.push_back(u), targets.push_back(v);
        const double weight = 4 * random.next_uniform() + u % 3;
        if (model != WeightModel::kNone)
          weights.push_back(model < WeightModel::kExponential ? std::ceil(weight) : weight);
      }
  }
};

Partition make_round_robin(Node item_count, Block block_count) {
  std::vector<Block> labels(item_count);
  for (Node item = 0; item < item_count; ++item) labels[item] = item % block_count;
  return Partition(std::move(labels));
}

// A description length with the search's approximation of log q, and with log q counted exactly.
struct Evaluation {
  double approximate, exact;
};

template <class Objective>
Evaluation evaluate_blocks(const BlockGraph& blocks) {
  return {Objective::estimate_description_length(blocks),
          compute_description_length(Objective::kModel, blocks, Precision::kExact).total()};
}

// Omits the upper levels' covariate cost, which no delta includes.
Evaluation evaluate_hierarchy(const Hierarchy& hierarchy) {
  const double omitted = hierarchy.compute_upper_covariate_cost();
  return {hierarchy.estimate_description_length() - omitted,
          hierarchy.compute_exact_description_length().total() - omitted};
}

// Applies random moves, so that stale counts would cause errors. Every other move is applied
// without its delta, so that stale cached costs would too.
template <class Objective>
void report_random_moves(const std::string& objective, const char* kind, SearchContext& search,
                         const auto& items, State<Objective> state, std::vector<Block> block_of,
                         int move_count, Evaluation before, auto evaluate) {
  LinkAccumulator accumulator(items.data, state.totals.size());
  for (int move_index = 0; move_index < move_count;) {
    const Node item = search.random.next_below(items.count());
    const Block from = block_of[item], to = search.random.next_below(state.totals.size());
    if (from == to || state.totals[to].size == 0) continue;
    const Group group = summarise_item(items, item, block_of, accumulator);
    const auto result = state.evaluate_move(group, from, to);
    state.apply_move(move_index % 2 ? result : state.make_unevaluated_move(group, from, to));
    block_of[item] = to;
    const Evaluation after = evaluate(block_of);
    std::printf("%s,%s,%d,%.9f,%.9f,%.9f\n", objective.c_str(), result.from.size ? kind : "merge",
                items.degree(item), result.delta, after.approximate - before.approximate,
                after.exact - before.exact);
    before = after, ++move_index;
  }
}

// Empties one block after another, and compares the summaries of summaries.hpp with a full recount.
template <class Objective>
void report_fast_summaries(const std::string& name, SearchContext& search, const Partition& start) {
  const ModelData& data = search.nodes.data;
  State<Objective> state(search.build_block_graph(search.nodes, start), data.classes.count());
  std::vector<Block> block_of = start.block_of;
  LinkAccumulator accumulator(data, start.count);
  for (Block from = 0; from < kBlockCount / 2; ++from) {
    for (Node v = 0; v < kNodeCount; ++v) {
      if (block_of[v] != from) continue;
      const Block to = kBlockCount / 2 + v % 7;
      state.apply_move(
          state.evaluate_move(summarise_item(search.nodes, v, block_of, accumulator), from, to));
      block_of[v] = to;
    }
    const Partition partition(block_of);
    const auto print_row = [&](const BlockGraph& summary) {
      const auto recounted =
          evaluate_blocks<Objective>(search.build_block_graph(search.nodes, partition));
      std::printf("%s,summary,0,%.9f,,%.9f\n", name.c_str(),
                  evaluate_blocks<Objective>(summary).exact, recounted.exact);
    };
    if (Objective::kModel == Model::kPlantedPartition)
      print_row(build_objective_graph<Objective>(search, partition));
    if (const auto read = read_blocks(search, state)) print_row(*read);
  }
}

template <class Objective>
void report_flat_model(const std::string& name, SearchContext& search) {
  const Partition partition = make_round_robin(kNodeCount, kBlockCount);
  const ModelData& data = search.nodes.data;
  const BlockGraph blocks = search.build_block_graph(search.nodes, partition);
  const State<Objective> state(blocks, data.classes.count());
  const auto make_evaluator = [&](const auto& items) {
    return [&search, items](const std::vector<Block>& block_of) {
      return evaluate_blocks<Objective>(search.build_block_graph(items, Partition(block_of)));
    };
  };
  const Evaluation initial = evaluate_blocks<Objective>(blocks);
  report_fast_summaries<Objective>(name, search, partition);
  report_random_moves(name, "node", search, search.nodes, state, partition.block_of, kMoveCount,
                      initial, make_evaluator(search.nodes));
  for (const auto& [count, move_count] :
       {std::pair(kSupernodeCount, kMoveCount), {kBlockCount, kBlockCount / 2}}) {
    const BlockGraph graph =
        search.build_block_graph(search.nodes, make_round_robin(kNodeCount, count));
    const Supernodes supernodes{graph, data};
    report_random_moves(name, "supernode", search, supernodes, state,
                        make_round_robin(count, kBlockCount).block_of, move_count, initial,
                        make_evaluator(supernodes));
  }
}

// UpperLevelCosts assume fixed upper levels, so every move starts from the same state.
template <class Objective>
void report_level(const std::string& name, SearchContext& search, const Hierarchy& hierarchy,
                  std::size_t level, const auto& items) {
  const Level& own = hierarchy[level];
  const UpperLevelCosts upper_costs(hierarchy, level);
  const State<Objective> state(own.blocks, level ? 0 : search.nodes.data.classes.count(),
                               upper_costs);
  const auto evaluate = [&](const std::vector<Block>& block_of) {
    Hierarchy changed = hierarchy;
    changed.reassign_items(level, block_of, hierarchy.parents(level));
    return evaluate_hierarchy(changed);
  };
  const auto evaluate_merged = [&](const std::vector<Block>& representative) {
    Hierarchy changed = hierarchy;
    changed.merge_blocks(level, representative);
    return evaluate_hierarchy(changed);
  };
  const Evaluation initial = evaluate_hierarchy(hierarchy);
  for (int i = 0; i < kMoveCount; ++i) {
    report_random_moves(name, "node", search, items, state, own.partition.block_of, 1, initial,
                        evaluate);
    report_random_moves(name, "merge", search, Supernodes{own.blocks, search.nodes.data}, state,
                        Partition::make_singletons(own.partition.count).block_of, 1, initial,
                        evaluate_merged);
  }
}

template <class Dense, class Sparse, class Upper>
void report_models(const std::string& data, SearchContext& search) {
  report_flat_model<DegreeCorrected<Dense>>(data + "dc", search);
  report_flat_model<NonDegreeCorrected<Dense>>(data + "ndc", search);
  if (!search.nodes.data.has_arcs()) report_flat_model<PlantedPartition>(data + "pp", search);

  Hierarchy hierarchy(search, make_round_robin(kNodeCount, kSupernodeCount));
  report_level<LowestLevel<Dense>>(data + "lowest under one group", search, hierarchy, 0,
                                   search.nodes);
  hierarchy.reassign_items(1, make_round_robin(kSupernodeCount, kBlockCount).block_of,
                           std::vector<Block>(kBlockCount));
  report_level<UpperLevel<Upper>>(data + "upper under one group", search, hierarchy, 1,
                                  hierarchy.children(1));
  hierarchy.reassign_items(2, make_round_robin(kBlockCount, kGroupCount).block_of,
                           std::vector<Block>(kGroupCount));
  report_level<LowestLevel<Dense>>(data + "lowest", search, hierarchy, 0, search.nodes);
  report_level<LowestLevel<Sparse>>(data + "lowest", search, hierarchy, 0, search.nodes);
  report_level<UpperLevel<Upper>>(data + "upper", search, hierarchy, 1, hierarchy.children(1));
}

}  // namespace

int main() {
  std::puts("directed,weights,objective,kind,degree,delta,approximate_change,exact_change");
  const char* names[] = {"none", "counts", "geometric", "poisson", "exponential", "normal"};
  Random random(0);
  for (const bool directed : {false, true})
    for (int model_id = 0; model_id < std::ssize(names); ++model_id) {
      const WeightModel model{model_id};
      const OwnedGraph graph = make_random_graph(random);
      const WeightedEdges edges(graph.view(), directed, model, random);
      const ModelData data(graph.view(),
                           {edges.sources, edges.targets, edges.weights, model, directed, {}});
      Monitor monitor;
      SearchContext search{
          {graph.view(), data}, random, 1, Constraint::make_unconstrained(), 1, monitor};
      const std::string row = std::to_string(directed) + "," + names[model_id] + ",";
      if (directed) {
        report_models<DenseArcMatrix, ArcMatrix<SparseTable>, DirectedMultigraphEdges>(row, search);
      } else if (data.has_arcs()) {
        report_models<DenseArcMatrix, ArcMatrix<SparseTable>, MultigraphEdges>(row, search);
      } else {
        report_models<BlockMatrix, EdgeCounts<SparseTable>, MultigraphEdges>(row, search);
      }
    }
}
