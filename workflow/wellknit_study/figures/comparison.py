"""Experiment 5, beyond the paper: which method to use, with and without WCC."""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wellknit.plots.style import GREY, format_count

from ..columns import SCORES
from .colours import get_run_colour
from .condition_grid import CONDITION
from .drawing import LIGHT_GREY, create_figure, get_score_limits, get_score_ticks
from .labels import (
    GENERATORS,
    KINDS,
    MISSING,
    TREATMENTS,
    format_failure_counts,
    format_method_label,
    format_run_label,
    format_run_labels,
    format_with_range,
    sort_methods,
)
from .means import average_over_networks
from .results import Results

BASELINE = "SBM+WCC"
# Scores within one point of each other are a tie.
TIE_TOLERANCE = 0.01
MEASURES = (*SCORES, "coverage", "well_connected", "seconds")
# Each treatment's marker, and offset from its method's line.
TREATMENT_MARKERS = {"none": ("s", -0.2), "cc": ("^", -0.07), "cm": ("D", 0.07), "wcc": ("o", 0.2)}


def tabulate_runs(results: Results) -> pd.DataFrame:
    """Every run: its scores, coverage, percentage of well-connected clusters and total time."""
    runs = results.runs.query("status != 'unavailable'")
    runs = runs.assign(
        pipeline=format_run_labels(runs),
        well_connected=100 * runs["well_connected"] / runs["clusters"],
        seconds=runs["fit_seconds"] + runs["seconds"],
    )
    return runs[[*CONDITION, "method", "treatment", "pipeline", "replicate", "status", *MEASURES]]


def tabulate_summary(results: Results) -> pd.DataFrame:
    """Each measure's mean by generator and method, and how often a score beats SBM+WCC's."""
    key = ["kind", "method", "treatment", "measure"]
    runs = tabulate_runs(results).melt(
        [*key[:-1], "pipeline", "network", "replicate", "status"], list(MEASURES), "measure"
    )
    scores = runs[runs["measure"].isin(SCORES)]
    means = scores.groupby([*key, "pipeline", "network"], as_index=False)[["value"]].mean()
    baseline = means.loc[means["pipeline"] == BASELINE, ["network", "measure", "value"]]
    paired = means.merge(baseline, on=["network", "measure"], suffixes=("", "_baseline"))
    difference = paired["value"] - paired["value_baseline"]
    outcomes = paired[key].assign(
        wins=difference > TIE_TOLERANCE,
        ties=difference.abs() <= TIE_TOLERANCE,
        losses=difference < -TIE_TOLERANCE,
    )
    summary = average_over_networks(runs, key, "value").reset_index()
    return summary.merge(outcomes.groupby(key, as_index=False).sum(), on=key, how="left")


def format_summary_cells(table: pd.DataFrame) -> pd.DataFrame:
    groups = dict(list(table.groupby(["kind", "method", "treatment"])))
    order = product(KINDS, sort_methods(table["method"]), TREATMENTS)
    cells = pd.DataFrame([_format_summary_row(groups[key]) for key in order if key in groups])
    return cells.loc[:, (cells != MISSING).any()]  # no scores without a ground truth


def _format_summary_row(rows: pd.DataFrame) -> dict[str, str]:
    measures = {row["measure"]: row for row in rows.to_dict("records")}
    ari = measures["ari"]
    outcomes = np.nan_to_num([ari[outcome] for outcome in ("wins", "ties", "losses")])

    def format_mean(measure: str, format_spec: str) -> str:
        value = measures[measure]["mean"]
        return format_with_range(value, value, value, format_spec)

    return {
        "Method": format_run_label(ari["method"], ari["treatment"]),
        "Networks": f"{ari['networks']} {KINDS[ari['kind']]}"
        + format_failure_counts(ari["time_out"], ari["out_of_memory"]),
        **{score.upper(): format_mean(score, ".2f") for score in SCORES},
        "ARI": format_with_range(ari["mean"], ari["low"], ari["high"], ".2f"),
        "Won/tied/lost": "/".join(f"{n:.0f}" for n in outcomes) if outcomes.any() else MISSING,
        "Coverage (%)": format_mean("coverage", ".0f"),
        "Well conn. (%)": format_mean("well_connected", ".0f"),
        "Seconds": format_mean("seconds", ",.2f"),
    }


def draw_comparison(table: pd.DataFrame) -> Figure:
    kinds = [kind for kind in GENERATORS if (table["kind"] == kind).any()]
    methods = sort_methods(table["method"])
    figure = create_figure(0.7 + len(kinds) * (0.4 + 0.27 * len(methods)))
    grid = figure.subplots(len(kinds), len(SCORES), squeeze=False)
    for row, kind in zip(grid, kinds, strict=True):
        runs = table[table["kind"] == kind]
        for axes, score in zip(row, SCORES, strict=True):
            _draw_panel(axes, runs, methods, score)
            low, high = get_score_limits(table[score])
            axes.set(xticks=get_score_ticks(low, high), yticks=[])
            axes.set(xlim=(low - 0.06, high + 0.06), ylim=(len(methods) - 0.5, -0.5))
        networks = format_count(runs["network"].nunique(), f"{GENERATORS[kind]} network")
        row[0].set_title(networks, weight="bold")
        row[0].set_yticks(
            range(len(methods)), [_format_method_label(runs, name) for name in methods]
        )
    for axes, score in zip(grid[-1], SCORES, strict=True):
        axes.set_xlabel(score.upper())
    handles = [
        Line2D(
            [], [], linestyle="", marker=marker, color=GREY, label=TREATMENTS[name] or "Untreated"
        )
        for name, (marker, _) in TREATMENT_MARKERS.items()
        if (table["treatment"] == name).any()
    ]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles))
    return figure


def _format_method_label(runs: pd.DataFrame, method: str) -> str:
    failed = runs[runs["method"] == method].drop_duplicates(["network", "status"])["status"]
    marks = format_failure_counts(
        int((failed == "time-out").sum()), int((failed == "out-of-memory").sum())
    )
    return f"{format_method_label(method)}\n{marks}".strip()


def _draw_panel(axes: Axes, runs: pd.DataFrame, methods: list[str], score: str) -> None:
    for index in range(0, len(methods), 2):
        axes.axhspan(index - 0.5, index + 0.5, color=LIGHT_GREY, alpha=0.5, linewidth=0)
    for treatment, (marker, offset) in TREATMENT_MARKERS.items():
        rows = runs[runs["treatment"] == treatment]
        y_positions = pd.Series(np.arange(len(methods)) + offset, index=methods)
        network_means = rows.groupby(["method", "network"], as_index=False)[[score]].mean()
        colours = {method: get_run_colour(method, treatment) for method in methods}
        for method, means in network_means.groupby("method")[score]:
            y = np.full(len(means), y_positions[str(method)])
            axes.scatter(means, y, 14, colours[str(method)], marker="|", alpha=0.6)
        summary = average_over_networks(rows, ["method"], score).reindex(methods)
        axes.hlines(y_positions, summary["low"], summary["high"], color="black", zorder=4)
        axes.scatter(
            summary["mean"],
            y_positions,
            20,
            list(colours.values()),
            marker=marker,
            edgecolors="black",
            linewidths=0.3,
            zorder=3,
        )
