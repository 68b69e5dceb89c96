"""Experiment 2: what CC, WCC and CM do to the selected SBM on real, non-bipartite networks."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wellknit.plots.style import BLACK, format_count

from .colours import get_run_colour
from .drawing import create_figure, draw_placeholder
from .labels import MISSING, TREATMENTS, format_failure_counts, format_run_label, format_with_range
from .means import average_over_networks
from .results import SIZE_GROUPS, Results, select_non_bipartite

QUANTILES = {"smallest": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "largest": 1}


def tabulate_mean_coverage(results: Results) -> pd.DataFrame:
    """Table A: mean node coverage, by size group and treatment."""
    return _compute_group_means(results, "coverage")


def tabulate_cluster_counts(results: Results) -> pd.DataFrame:
    """Table C: mean number of clusters with two nodes or more, by size group and treatment."""
    return _compute_group_means(results, "clusters")


def _compute_group_means(results: Results, value: str) -> pd.DataFrame:
    runs = select_non_bipartite(results.runs).query("method == 'sbm'")
    return average_over_networks(runs, ["size_group", "treatment"], value).reset_index()


def format_group_cells(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each treatment and a column for each size group, as in Tables A and C."""
    cells = {"Clustering": [format_run_label("sbm", treatment) for treatment in TREATMENTS]}
    for group in SIZE_GROUPS:
        rows = table[table["size_group"] == group].to_dict("records")
        texts = {
            row["treatment"]: format_with_range(row["mean"], row["low"], row["high"], ",.1f")
            + format_failure_counts(row["time_out"], row["out_of_memory"])
            for row in rows
        }
        networks = max((row["networks"] for row in rows), default=0)
        heading = f"{group.capitalize()} ({format_count(networks, 'network')})"
        cells[heading] = [texts.get(treatment, MISSING) for treatment in TREATMENTS]
    return pd.DataFrame(cells)


def select_cluster_sizes(results: Results) -> pd.DataFrame:
    """The clusters of Figure A: two nodes or more, on medium and large networks."""
    sizes = select_non_bipartite(results.cluster_sizes)
    return sizes.query("method == 'sbm' and size >= 2 and size_group != 'small'")


def compute_size_quantiles(histogram: pd.DataFrame) -> dict[str, float]:
    """The quantiles of the clusters that a table of `size` and `count` describes."""
    sizes = np.quantile(
        histogram["size"],
        list(QUANTILES.values()),
        weights=histogram["count"],
        method="inverted_cdf",
    )
    return dict(zip(QUANTILES, sizes, strict=True))


def tabulate_cluster_sizes(results: Results) -> pd.DataFrame:
    """Figure A: quantiles of cluster size, pooled over each group's networks and replicates."""
    groups = select_cluster_sizes(results).groupby(["size_group", "treatment"], observed=True)
    return pd.DataFrame(
        [
            (
                *key,
                rows["network"].nunique(),
                rows["count"].sum(),
                *compute_size_quantiles(rows).values(),
            )
            for key, rows in groups
        ],
        columns=["size_group", "treatment", "networks", "clusters", *QUANTILES],
    )


def draw_cluster_sizes(table: pd.DataFrame) -> Figure:
    figure = create_figure(3.0)
    for axes, letter, group in zip(figure.subplots(1, 2), "AB", SIZE_GROUPS[1:], strict=True):
        axes.set_title(f"({letter}) {group.capitalize()} networks", weight="bold")
        rows = table[table["size_group"] == group].set_index("treatment")
        if rows.empty:
            draw_placeholder(axes, "None in this run")
        else:
            _draw_boxes(axes, rows.reindex(list(TREATMENTS)))
            axes.set_ylim(1, 2 * table["largest"].max())
    return figure


def _draw_boxes(axes: Axes, rows: pd.DataFrame) -> None:
    parts = ("whislo", "q1", "med", "q3", "whishi")
    artists = axes.bxp(
        [dict(zip(parts, box, strict=True)) for box in rows[list(QUANTILES)].to_numpy()],
        widths=0.55,
        showfliers=False,
        patch_artist=True,
        medianprops={"color": BLACK, "linewidth": 1.5},
    )
    for box, treatment in zip(artists["boxes"], TREATMENTS, strict=True):
        box.set_facecolor(get_run_colour("sbm", treatment))
    counts = rows["networks"].fillna(0).astype(int)
    axes.set_xticklabels(
        f"{format_run_label('sbm', treatment)}\nn = {counts[treatment]}" for treatment in TREATMENTS
    )
    axes.set(yscale="log", ylabel="Cluster size (nodes)")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.minorticks_off()
    axes.grid(axis="y")
