"""The layout of Figures 3 to 6: a panel for each synthetic network.

The real network that it imitates runs down the page; its generator and clustering run across.
"""

import math
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .drawing import PAGE_INCHES, create_figure
from .labels import GENERATORS

CONDITION = ["network", "kind", "base", "base_clustering"]
PANEL_INCHES = 1.15
# Space for the headings and the legend, which needs its width however few panels there are.
MARGIN_INCHES = 1.1
MIN_WIDTH_INCHES = 5.0


@dataclass(frozen=True)
class ConditionPanel:
    axes: Axes
    rows: pd.DataFrame
    """The rows of the panel's network; none where that network is not available."""


def create_condition_grid(table: pd.DataFrame) -> tuple[Figure, list[ConditionPanel]]:
    networks = table.drop_duplicates("network").sort_values("network")
    # Two networks of one condition, such as both versions of RECCS, each get a row.
    networks = networks.assign(repeat=networks.groupby(CONDITION[1:]).cumcount())
    row_keys = list(zip(networks["base"], networks["repeat"], strict=True))
    columns = list(zip(networks["kind"], networks["base_clustering"], strict=True))
    names = dict(zip(zip(row_keys, columns, strict=True), networks["network"], strict=True))
    row_keys, columns = sorted(set(row_keys)), sorted(set(columns), key=_get_column_sort_key)

    width = min(PAGE_INCHES, max(MIN_WIDTH_INCHES, MARGIN_INCHES + PANEL_INCHES * len(columns)))
    figure = create_figure(MARGIN_INCHES + PANEL_INCHES * len(row_keys), width)
    grid = figure.subplots(len(row_keys), len(columns), squeeze=False)
    for axes, (kind, clustering) in zip(grid[0], columns, strict=True):
        method = "Leiden-mod" if clustering == "mod" else f"CPM({clustering})"
        axes.set_title(f"{GENERATORS[kind]}\n{method}", loc="center")
    for axes, (base, repeat) in zip(grid[:, 0], row_keys, strict=True):
        axes.set_ylabel(f"{base} ({repeat + 1})" if repeat else base, weight="bold", labelpad=6)

    available = table[table["status"] != "unavailable"]
    return figure, [
        ConditionPanel(axes, available[available["network"] == names.get((row_key, column))])
        for row, row_key in zip(grid, row_keys, strict=True)
        for axes, column in zip(row, columns, strict=True)
    ]


def _get_column_sort_key(column: tuple[str, str]) -> tuple[int, float]:
    kind, clustering = column
    return list(GENERATORS).index(kind), -math.inf if clustering == "mod" else float(clustering)
