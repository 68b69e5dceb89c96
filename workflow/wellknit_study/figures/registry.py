"""Every figure and table, by the name of its files."""

from collections.abc import Iterable
from pathlib import Path

from . import comparison, connectivity, description_length, running_time, treatments
from .accuracy import SBM_AGAINST_OTHERS, SBM_BEFORE_AND_AFTER, ScoreBars
from .outputs import Plot, Table
from .real_networks import draw_networks
from .results import Results
from .treatment_effect import draw_effects, tabulate_effects


def _create_bar_plot(bars: ScoreBars) -> Plot:
    return Plot(bars.tabulate, bars.draw)


OUTPUTS: dict[str, Plot | Table] = {
    "figure_1": Plot(connectivity.tabulate_connectivity, connectivity.draw_connectivity),
    "figure_2": Plot(connectivity.tabulate_coverage, connectivity.draw_coverage),
    "table_a": Table(
        "Mean node coverage (%) on non-bipartite networks",
        treatments.tabulate_mean_coverage,
        treatments.format_group_cells,
    ),
    "table_c": Table(
        "Mean number of clusters with two nodes or more on non-bipartite networks",
        treatments.tabulate_cluster_counts,
        treatments.format_group_cells,
    ),
    "figure_a": Plot(treatments.tabulate_cluster_sizes, treatments.draw_cluster_sizes),
    "figure_3": Plot(tabulate_effects, draw_effects),
    "figure_4": _create_bar_plot(ScoreBars("ari", SBM_BEFORE_AND_AFTER)),
    "figure_5": _create_bar_plot(ScoreBars("ari", SBM_AGAINST_OTHERS)),
    "figure_6": _create_bar_plot(ScoreBars("agri", SBM_AGAINST_OTHERS)),
    "figure_b": _create_bar_plot(ScoreBars("nmi", SBM_AGAINST_OTHERS)),
    "figure_c": _create_bar_plot(ScoreBars("rmi", SBM_AGAINST_OTHERS)),
    "figure_7": Plot(running_time.tabulate_running_times, running_time.draw_running_times),
    "table_1": Table(
        "Components of the description length, in nats",
        description_length.tabulate_example,
        description_length.format_example_cells,
    ),
    "figure_8": Plot(description_length.tabulate_differences, description_length.draw_differences),
    "table_flips": Table(
        "Preferences that flip without the edge-count term",
        description_length.tabulate_flips,
        description_length.format_flip_cells,
    ),
    "figure_methods": Plot(comparison.tabulate_runs, comparison.draw_comparison),
    "table_methods": Table(
        "Means on synthetic networks, and networks won, tied and lost against SBM+WCC by ARI",
        comparison.tabulate_summary,
        comparison.format_summary_cells,
    ),
    "figure_real": Plot(comparison.tabulate_runs, draw_networks),
    "table_real": Table(
        "Means on real networks, and networks won, tied and lost against SBM+WCC by ARI",
        comparison.tabulate_summary,
        comparison.format_summary_cells,
    ),
}


def write_outputs(gathered_directory: str | Path, outputs: Iterable[str | Path]) -> None:
    """Write the figures and tables that `outputs` name, from the gathered tables."""
    results = Results.read(gathered_directory)
    for stem in sorted({Path(output).with_suffix("") for output in outputs}):
        OUTPUTS[stem.name].write(results, stem)
