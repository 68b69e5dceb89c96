"""Experiment 4, Figure 7: time and memory of each fit and treatment on the largest networks."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wellknit.plots.style import BLACK

from ..columns import COSTS
from .colours import get_run_colour
from .drawing import SMALL_POINTS, create_figure
from .labels import FAILURES, METHODS, format_duration, format_run_labels
from .means import average_over_replicates
from .results import Results, select_non_bipartite

NETWORK_COUNT = 4
FITS = ("SBM(DC)", "SBM(non-DC)", "SBM(PP)")
STEP_COLOURS = dict.fromkeys(FITS, get_run_colour("sbm", "none")) | {
    "SBM+CC": get_run_colour("sbm", "cc"),
    "SBM+WCC": get_run_colour("sbm", "wcc"),
}
AXIS_SCALE = 1.35  # the axis limit relative to the longest bar, leaving space for its label


def tabulate_running_times(results: Results) -> pd.DataFrame:
    """The three fits, CC and WCC on the four non-bipartite networks with the most nodes."""
    fits = results.fits.assign(step=results.fits["method"].map(METHODS))
    runs = results.runs.assign(step=format_run_labels(results.runs))
    steps = select_non_bipartite(pd.concat([fits, runs]))
    steps = steps.sort_values(["nodes", "network"], kind="stable", ignore_index=True)
    largest = steps["network"].drop_duplicates().tail(NETWORK_COUNT)
    shown = steps["network"].isin(largest) & steps["step"].isin(list(STEP_COLOURS))
    return steps.loc[shown, ["network", "nodes", "step", "engine", "replicate", "status", *COSTS]]


def draw_running_times(table: pd.DataFrame) -> Figure:
    networks = table.groupby(["network", "nodes"], sort=False)
    figure = create_figure(0.4 + 1.3 * len(networks))
    grid = figure.subplots(len(networks), 2, squeeze=False, width_ratios=[2.5, 1])
    for (time_axes, memory_axes), (_, rows) in zip(grid, networks, strict=True):
        title = f"{rows['network'].iloc[0]} ({rows['nodes'].iloc[0]:,.0f} nodes)"
        time_axes.set_title(title, weight="bold")
        _draw_costs(time_axes, rows, "seconds", format_duration)
        _draw_costs(memory_axes, rows, "peak_memory_mb", "{:,.0f}".format)
        time_axes.set_yticks(range(len(STEP_COLOURS)), list(STEP_COLOURS))
    grid[-1, 0].set_xlabel("Time of the fit or treatment alone")
    grid[-1, 1].set_xlabel("Peak memory of the job (MB)")
    return figure


def _draw_costs(
    axes: Axes, rows: pd.DataFrame, column: str, format_value: Callable[[float], str]
) -> None:
    """Draw a bar for each step, labelled with its value or failure instead of an axis."""
    finished = rows.assign(cost=rows[column].where(rows["status"] == "ok"))
    summary = average_over_replicates(finished, ["step"], "cost").reindex(list(STEP_COLOURS))
    axes.barh(range(len(summary)), summary["mean"], color=list(STEP_COLOURS.values()))
    axes.hlines(range(len(summary)), summary["low"], summary["high"], color=BLACK)
    highs = summary["high"].fillna(0)
    for index, step in enumerate(summary.to_dict("records")):
        value = "" if np.isnan(step["mean"]) else format_value(step["mean"])
        label = f" {value} {FAILURES.get(step['failure'], '')}"
        axes.text(highs.iloc[index], index, label, va="center", size=SMALL_POINTS + 0.5)
    axes.set(xlim=(0, AXIS_SCALE * highs.max() or 1), ylim=(len(summary) - 0.5, -0.5))
    axes.set(xticks=[], yticks=[])
    axes.spines["bottom"].set_visible(False)
