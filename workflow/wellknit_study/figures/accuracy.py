"""Experiment 3, Figures 4 to 6, B and C: one score, as a bar for each method and treatment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .colours import get_run_colour
from .condition_grid import CONDITION, create_condition_grid
from .drawing import (
    LIGHT_GREY,
    SMALL_POINTS,
    create_legend_handles,
    draw_bars,
    draw_placeholder,
    get_score_limits,
    get_score_ticks,
)
from .labels import TREATMENTS, format_run_label, format_run_labels, sort_methods
from .means import average_over_replicates
from .results import Results

LEGEND_COLUMNS = 3
# Pandas queries for the runs that get a bar. A lab's own methods join the Leiden methods.
SBM_BEFORE_AND_AFTER = "method == 'sbm' and treatment in ('none', 'wcc')"
SBM_AGAINST_OTHERS = "method != 'sbm' or treatment == 'wcc'"


@dataclass(frozen=True)
class ScoreBars:
    score: str
    query: str

    def tabulate(self, results: Results) -> pd.DataFrame:
        runs = results.runs.assign(pipeline=format_run_labels(results.runs)).query(self.query)
        run_columns = ["method", "treatment", "pipeline", "resolution", "replicate", "status"]
        return runs[[*CONDITION, *run_columns, self.score]]

    def draw(self, table: pd.DataFrame) -> Figure:
        figure, panels = create_condition_grid(table)
        colours = _get_colours(table)
        bottom, top = get_score_limits(table[self.score])
        ticks = get_score_ticks(bottom, top)
        for panel in panels:
            if panel.rows.empty:
                draw_placeholder(panel.axes, "N/A")
            else:
                self._draw_panel(panel.axes, panel.rows, ticks, colours)
            spec = panel.axes.get_subplotspec()
            panel.axes.set(
                ylim=(bottom, top + 0.02), yticks=ticks if spec and spec.is_first_col() else []
            )
        figure.supylabel(self.score.upper())
        figure.legend(
            handles=create_legend_handles(
                _format_legend_labels(table, list(colours)), list(colours.values())
            ),
            loc="outside lower center",
            ncols=LEGEND_COLUMNS,
            fontsize=SMALL_POINTS + 0.5,
        )
        return figure

    def _draw_panel(
        self, axes: Axes, rows: pd.DataFrame, ticks: list[float], colours: dict[str, str]
    ) -> None:
        summary = average_over_replicates(rows, ["pipeline"], self.score).reindex(list(colours))
        x_limits = (-0.7, len(summary) - 0.3)
        axes.hlines(ticks, *x_limits, color=LIGHT_GREY, zorder=0)
        draw_bars(axes, np.arange(len(summary)), summary, list(colours.values()))
        axes.set(xlim=x_limits, xticks=[])


def _get_colours(table: pd.DataFrame) -> dict[str, str]:
    """The colour of each run by its label, in bar order: the SBM last, as in the paper."""
    runs = set(zip(table["method"], table["treatment"], strict=True))
    return {
        format_run_label(method, treatment): get_run_colour(method, treatment)
        for method in sorted(sort_methods(table["method"]), key=lambda method: method == "sbm")
        for treatment in sorted(TREATMENTS, key=TREATMENTS.__getitem__)
        if (method, treatment) in runs
    }


def _format_legend_labels(table: pd.DataFrame, labels: Sequence[str]) -> list[str]:
    """Add CPM's resolution, which the labels have only if there are several."""
    for resolution in table.loc[table["method"] == "leiden-cpm", "resolution"].dropna().unique():
        return [label.replace("Leiden-CPM", f"Leiden-CPM({resolution:g})") for label in labels]
    return list(labels)
