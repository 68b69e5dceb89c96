#include "sbm/fit.hpp"

#include <optional>

#include "sbm/blocks/reordered_graph.hpp"
#include "sbm/models/flat.hpp"
#include "sbm/models/planted.hpp"
#include "sbm/nested/hierarchy.hpp"
#include "sbm/nested/schedule.hpp"
#include "sbm/search/clustering_coefficient.hpp"
#include "sbm/search/fragments.hpp"
#include "sbm/search/hidden_blocks.hpp"
#include "sbm/search/refine.hpp"

namespace wellknit::sbm {
namespace {

double compute_effort(const Graph& graph, const Attributes& attributes, double requested) {
  const double small_edge_count =
      attributes.sources.empty() ? tuning::kSmallEdgeCount : tuning::kSmallAttributedEdgeCount;
  return requested * std::clamp(std::sqrt(small_edge_count / (graph.edge_count() + 1)), 1.,
                                tuning::kMaxEffortBoost);
}

BestPartition search_planted(SearchContext& search, const Coarsening& start) {
  AgglomerativeSearch<PlantedPartition> agglomeration(search);
  BestPartition best = start.planted;
  if (SweptLevel last = agglomeration.evaluate_partition(start.coarse_levels.back());
      !search.exceeds_tolerance(last.description_length, best.description_length,
                                tuning::kPlanted.tolerance))
    best.update_if_better(agglomeration.merge_past_optimum(std::move(last)));
  const Split<Nodes> splits[] = {split_by_distance, split_by_distance, split_by_degree};
  if (Partition merged = merge_fragments(search, best.partition);
      merged.count < best.partition.count)
    best.update_if_better(agglomeration.merge_while_improving(agglomeration.sweep_partition(
        search.enforce_constraint(std::move(merged)), tuning::kAfterSplit)));
  const auto split_and_merge_from = [&](BestPartition from) {
    split_and_merge<PlantedPartition>(search, splits, StoppingCriterion(search.effort),
                                      tuning::kAfterSplit, from);
    best.update_if_better(from);
  };
  split_and_merge_from(best);
  if (best.partition.count == 1) {
    // The single block may have beaten weak communities that had not converged at the first
    // minimum.
    split_and_merge_from(agglomeration.merge_past_optimum(
        agglomeration.sweep_partition(start.coarse_levels.back(), tuning::kAfterSplit), 0));
  } else if (best.partition.count > start.coarse_levels.back().count) {
    // If much coarser blocks are nearly as good, splitting them may reach a lower minimum.
    SweptLevel level = agglomeration.evaluate_partition(start.coarse_levels.back());
    const auto is_within_gap = [&] {
      return !search.exceeds_tolerance(level.description_length, best.description_length,
                                       tuning::kMaxCoarseGap);
    };
    for (int i = 0; i < tuning::kMaxHalvingCount && is_within_gap(); ++i)
      level = agglomeration.merge_and_sweep(std::move(level), 0.5);
    if (is_within_gap()) split_and_merge_from({level.partition, level.description_length});
  }
  return best;
}

// Splitting by degree and side adapts assortative blocks to hub-and-spoke and bipartite networks,
// and degree-corrected blocks to the non-degree-corrected model.
template <class Objective>
BestPartition search_matrix_model(SearchContext& search, const Partition& blocks,
                                  double tolerance = Objective::kSettings.tolerance) {
  AgglomerativeSearch<Objective> agglomeration(search);
  // This many blocks remain only if the constraint keeps components separate.
  if (blocks.count > Objective::get_max_block_count(search)) return {blocks};
  const bool is_unconstrained = search.constraint.allows_non_adjacent();
  return agglomeration.merge_past_optimum(
      agglomeration.sweep_partition(
          is_unconstrained ? split_by_degree_and_side(search, blocks) : blocks,
          tuning::kAfterSplit),
      tolerance);
}

template <class Objective>
void split_matrix_model(SearchContext& search, double effort,
                        double single_block_description_length, BestPartition& best) {
  const auto alternate_splits = [&](std::vector<Split<Nodes>> splits, double min_gain,
                                    const tuning::AnnealingSchedule& annealing) {
    split_and_merge<Objective>(search, splits, StoppingCriterion(effort, min_gain), annealing,
                               best);
  };
  const std::vector<Split<Nodes>> quarters_first{split_in_four, split_by_degree, split_by_links,
                                                 split_by_distance};
  if (!search.constraint.allows_non_adjacent()) {
    alternate_splits({split_by_distance}, tuning::kMinSplitGain, tuning::kAfterSplit);
  } else if (search.exceeds_tolerance(single_block_description_length, best.description_length,
                                      tuning::kStrongCompression)) {
    alternate_splits(quarters_first, tuning::kMinStrongSplitGain, tuning::kAfterStrongSplit);
  } else if (search.exceeds_tolerance(single_block_description_length, best.description_length,
                                      tuning::kModerateCompression)) {
    alternate_splits(quarters_first, tuning::kMinSplitGain, tuning::kAfterSplit);
  } else {
    alternate_splits({split_by_links, split_by_distance, split_by_links, split_by_degree},
                     tuning::kMinSplitGain, tuning::kAfterSplit);
  }
}

// Fits each model on request. Shared intermediate results are computed lazily, once.
template <class Matrix>
class Fitter {
  using Corrected = DegreeCorrected<Matrix>;
  using Uncorrected = NonDegreeCorrected<Matrix>;

 public:
  // With early stopping, a model far worse than another is dropped, and the planted partition is
  // also evaluated on the degree-corrected blocks.
  Fitter(const SearchContext& search, const Coarsening& start, const Partition& hint, double effort,
         std::span<const Model> models)
      : search_(search),
        start_(start),
        hint_(hint),
        requested_effort_(effort),
        stops_early_(std::ranges::count(models, Model::kDegreeCorrected) && hint.count == 0 &&
                     search.nodes.graph.edge_count() >= tuning::kMinEarlyStopEdgeCount),
        compares_planted_(stops_early_ && std::ranges::count(models, Model::kPlantedPartition)) {}

  std::optional<Fit> fit_model(Model model) {
    SearchContext search = search_.fork_stream(static_cast<int>(model));
    if (model == Model::kPlantedPartition) return fit_planted(planted_search_);
    if (model == Model::kNested) return fit_nested_model(search);
    if (get_corrected_fit().is_dropped) return {};
    if (model == Model::kNonDegreeCorrected) return fit_uncorrected(search);
    if (has_weak_signal<Corrected>(get_corrected_fit()))
      return finish_fit<Corrected>(search, get_corrected_fit());
    return make_fit(model, get_corrected_fit().partition, get_corrected_fit().blocks);
  }

 private:
  struct CorrectedFit : BestPartition {
    BlockGraph blocks;
    bool is_dropped;  // far worse than the planted partition, so left unrefined
  };

  const CorrectedFit& get_corrected_fit() {
    if (corrected_) return *corrected_;
    SearchContext search = search_.fork_stream(static_cast<int>(Model::kDegreeCorrected));
    BestPartition best = search_matrix_model<Corrected>(search, start_.coarse_levels.back());
    const bool is_dropped = compares_planted_ &&
                            start_.planted.description_length < best.description_length &&
                            search.exceeds_tolerance(best.description_length,
                                                     get_planted_search_result().description_length,
                                                     tuning::kMatrixEarlyStopGap);
    if (!is_dropped) {
      split_matrix_model<Corrected>(
          search, search.effort, Corrected::estimate_description_length(single_block_graph_), best);
      best = refine_partition<Corrected>(search, std::move(best), true);
    }
    BlockGraph blocks = search.build_block_graph(search.nodes, best.partition);
    return corrected_.emplace(CorrectedFit{std::move(best), std::move(blocks), is_dropped});
  }

  const BestPartition& get_planted_search_result() {
    if (!planted_result_) planted_result_ = search_planted(planted_search_, start_);
    return *planted_result_;
  }

  std::optional<Fit> fit_planted(SearchContext& search) {
    SearchContext trial_context = search;  // a copy, so that the fit's random stream is unaffected
    // If the planted partition is best with few blocks, the degree-corrected blocks nearly refine
    // it.
    if (stops_early_ &&
        search.exceeds_tolerance(start_.planted.description_length,
                                 get_corrected_fit().description_length, tuning::kEarlyStopGap) &&
        search.exceeds_tolerance(AgglomerativeSearch<PlantedPartition>(trial_context)
                                     .estimate_by_merging(get_corrected_fit().blocks),
                                 get_corrected_fit().description_length, tuning::kEarlyStopGap))
      return {};
    BestPartition best =
        refine_partition<PlantedPartition>(search, get_planted_search_result(), true);
    // Its sweeps propose only adjacent blocks, but it may also be best for disassortative blocks.
    if (stops_early_ &&
        best.update_if_better(BestPartition{
            get_corrected_fit().partition,
            PlantedPartition::estimate_description_length(get_corrected_fit().blocks)}))
      finalise_partition<PlantedPartition>(search, start_.coarse_levels, best);
    return finish_fit<PlantedPartition>(search, std::move(best));
  }

  std::optional<Fit> fit_uncorrected(SearchContext& search) {
    if (stops_early_ &&
        search.exceeds_tolerance(get_corrected_fit().description_length +
                                     estimate_uncorrected_excess(get_corrected_fit().blocks),
                                 get_corrected_fit().description_length,
                                 tuning::kUncorrectedEarlyStopGap))
      return {};
    BestPartition best = search_matrix_model<Uncorrected>(search, get_corrected_fit().partition);
    best.update_if_better(
        BestPartition{get_corrected_fit().partition,
                      Uncorrected::estimate_description_length(get_corrected_fit().blocks)});
    if (stops_early_ &&
        search.exceeds_tolerance(best.description_length, get_corrected_fit().description_length,
                                 tuning::kEarlyStopGap))
      return {};
    // Half the effort suffices after the degree-corrected splits.
    split_matrix_model<Uncorrected>(search, search.effort / 2,
                                    Corrected::estimate_description_length(single_block_graph_),
                                    best);
    // With homogeneous degrees it can resolve blocks that the degree-corrected model merged.
    const bool is_best = best.description_length < get_corrected_fit().description_length &&
                         search.constraint.allows_non_adjacent();
    best = refine_partition<Uncorrected>(search, std::move(best), is_best);
    while (is_best && find_more_blocks<Uncorrected>(search, split_by_links, best))
      best = refine_partition<Uncorrected>(search, std::move(best), true);
    return finish_fit<Uncorrected>(search, std::move(best));
  }

  // Flat blocks initialise most networks well. Many small communities are better initialised from
  // the planted partition, since the flat prior merges them at random.
  Fit fit_nested_model(SearchContext& search) {
    search.effort = requested_effort_;  // no boost for small networks, since this model is slow
    const auto fit_from_starts = [&](std::vector<Partition> starts) {
      return fit_nested(search, starts, start_.coarse_levels);
    };
    BestPartition flat = search_matrix_model<Corrected>(search, start_.coarse_levels.back(), 0);
    flat.update_if_better(get_single_block<Corrected>());
    split_hidden_blocks<Corrected>(search, flat,
                                   Corrected::estimate_description_length(single_block_graph_));
    if (has_weak_signal<Corrected>(flat)) {
      // With a weak signal, refinement gains so much that starts are comparable only at the end.
      const Fit first = fit_from_starts({finish_fit<Corrected>(search, flat).partition});
      if (search.nodes.data.has_arcs()) return first;
      const BestPartition planted =
          refine_partition<PlantedPartition>(search, search_planted(search, start_), true);
      const Fit second = fit_from_starts({finish_fit<PlantedPartition>(search, planted).partition});
      return std::ranges::min(first, second, {}, &Fit::description_length);
    }
    if (start_.planted.description_length < flat.description_length)
      return fit_from_starts({flat.partition, search_planted(search, start_).partition});
    if (start_.planted.partition.count <= flat.partition.count)
      return fit_from_starts({flat.partition});
    return fit_from_starts({flat.partition, start_.planted.partition});
  }

  template <class Objective>
  BestPartition refine_partition(SearchContext& search, BestPartition best,
                                 bool use_embedding) const {
    if (best.partition.count > Objective::get_max_block_count(search)) return best;
    AgglomerativeSearch<Objective> agglomeration(search);
    if (hint_.count > 0 && hint_.count <= Objective::get_max_block_count(search))
      best.update_if_better(agglomeration.merge_while_improving(
          agglomeration.sweep_partition(hint_, tuning::kAfterSplit)));
    if (search.constraint.allows_non_adjacent()) {
      BestPartition restart = get_single_block<Objective>();
      // Fragments of a large block overfit, and the assortative search can converge to them.
      if (Objective::kSettings.assortative &&
          best.description_length < restart.description_length &&
          !search.exceeds_tolerance(restart.description_length, best.description_length,
                                    tuning::kFragmentCompression))
        find_more_blocks<Objective>(search, split_by_embedding<Contrast::kEdges>, restart);
      best.update_if_better(restart);
      if (use_embedding)
        split_hidden_blocks<Objective>(search, best,
                                       Objective::estimate_description_length(single_block_graph_));
    }
    finalise_partition<Objective>(search, start_.coarse_levels, best);
    return best;
  }

  template <class Objective>
  BestPartition get_single_block() const {
    return {single_block_, Objective::estimate_description_length(single_block_graph_)};
  }

  template <class Objective>
  bool has_weak_signal(const BestPartition& best) const {
    return search_.constraint.allows_non_adjacent() &&
           search_.nodes.count() >= tuning::kMinWeakSignalNodeCount &&
           !search_.exceeds_tolerance(Objective::estimate_description_length(single_block_graph_),
                                      best.description_length, tuning::kWeakSignalCompression);
  }

  template <class Objective>
  Fit finish_fit(SearchContext& search, BestPartition best) {
    // Skip annealing if only this model fits the network poorly.
    if (has_weak_signal<Objective>(best) && has_weak_signal<Corrected>(get_corrected_fit()))
      anneal_weak_signal<Objective>(search, best);
    return make_fit(Objective::kModel, best.partition,
                    build_objective_graph<Objective>(search, best.partition));
  }

  static Fit make_fit(Model model, const Partition& partition, const BlockGraph& blocks) {
    return {model, partition, compute_description_length(model, blocks, Precision::kExact).total()};
  }

  const SearchContext& search_;
  const Coarsening& start_;
  const Partition& hint_;
  double requested_effort_;
  bool stops_early_, compares_planted_;
  const Partition single_block_ =
      search_.enforce_constraint(Partition::make_single_block(search_.nodes.count()));
  const BlockGraph single_block_graph_ = search_.build_block_graph(search_.nodes, single_block_);
  SearchContext planted_search_ = search_.fork_stream(static_cast<int>(Model::kPlantedPartition));
  std::optional<BestPartition> planted_result_;
  std::optional<CorrectedFit> corrected_;
};

// Coarsening follows edges, so it ignores types: a bipartite network has no edge within a type.
void split_by_type(SearchContext& search, Coarsening& start) {
  Partition& last = start.coarse_levels.back();
  last = search.enforce_constraint(last);
  if (last.count > search.get_max_dense_block_count() / 2)
    last = search.enforce_constraint(Partition::make_single_block(search.nodes.count()));
  start.planted = {search.enforce_constraint(start.planted.partition)};
  start.planted.description_length = AgglomerativeSearch<PlantedPartition>(search)
                                         .evaluate_partition(start.planted.partition)
                                         .description_length;
}

template <class Matrix>
std::vector<Fit> fit_each_model(std::span<const Model> models, Fitter<Matrix> fitter,
                                Monitor& monitor) {
  std::vector<Fit> fits;
  for (const Model model : models) {
    if (auto fit = fitter.fit_model(model)) fits.push_back(std::move(*fit));
    monitor.advance(kProgressPerStage);
  }
  return fits;
}

}  // namespace

std::vector<Fit> fit_models(const Graph& graph, const Attributes& attributes,
                            std::span<const Model> models, const FitOptions& options,
                            Monitor& monitor) {
  monitor.add_total_steps(kProgressPerStage * (1 + models.size()));
  const bool has_many_triangles = has_high_clustering(graph);
  const auto make_context = [&](Graph graph, const ModelData& data, Random random) {
    return SearchContext{
        {graph, data},
        random,
        compute_effort(graph, attributes, options.effort),
        options.connected ? Constraint::make_connected() : Constraint::make_unconstrained(),
        options.thread_count,
        monitor,
        has_many_triangles};
  };
  std::optional<ModelData> data(std::in_place, graph, attributes.keep_only_counts());
  SearchContext first = make_context(graph, *data, Random(options.seed));
  Coarsening start = coarsen(first);

  const ReorderedGraph reordered(graph, start.compute_node_order(options.thread_count),
                                 options.thread_count);
  data.emplace(reordered.graph(), attributes, reordered.new_indices());
  SearchContext search = make_context(reordered.graph(), *data, first.random);
  for (Partition& coarse_level : start.coarse_levels)
    coarse_level = reordered.to_reordered(coarse_level);
  start.planted.partition = reordered.to_reordered(start.planted.partition);
  if (!data->types.empty()) split_by_type(search, start);
  const Partition hint =
      options.hint.count > 0
          ? search.constraint.repair_partition(search.nodes, reordered.to_reordered(options.hint))
          : Partition();

  auto fits = data->has_arcs()
                  ? fit_each_model<DenseArcMatrix>(
                        models, {search, start, hint, options.effort, models}, monitor)
                  : fit_each_model<BlockMatrix>(
                        models, {search, start, hint, options.effort, models}, monitor);
  for (Fit& fit : fits) fit.partition = reordered.to_original(fit.partition);
  return fits;
}

DescriptionLength compute_partition_description_length(const Graph& graph,
                                                       const Attributes& attributes, Model model,
                                                       std::span<const Partition> levels) {
  const ModelData data(graph, attributes);
  Monitor monitor;
  const SearchContext search{{graph, data}, Random(0), 1, Constraint::make_unconstrained(), 1,
                             monitor};
  if (model == Model::kNested) return Hierarchy(search, levels).compute_exact_description_length();
  return compute_description_length(model, search.build_block_graph(search.nodes, levels[0]),
                                    Precision::kExact);
}

}  // namespace wellknit::sbm
