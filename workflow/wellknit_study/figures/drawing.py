"""The page style of the study's figures, and the marks that they share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from wellknit.plots.style import BLACK

from .labels import FAILURES

# The widest figure that PLOS, the paper's publisher, prints without shrinking it.
PAGE_INCHES = 7.5
PADDING_INCHES = 0.08  # small text is wider in the PNG than in the PDF, which sets the layout
SMALL_POINTS = 6.5
MIN_VISIBLE_HEIGHT = 0.005
LIGHT_GREY = "#E6E6E6"
JOURNAL_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "figure.labelsize": 8,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": LIGHT_GREY,
    "legend.frameon": False,
    "lines.linewidth": 0.8,
    "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
    "text.parse_math": False,  # A name with dollar signs stays a name.
}


def create_figure(height: float, width: float = PAGE_INCHES) -> Figure:
    return Figure(figsize=(width, height), layout=ConstrainedLayoutEngine(w_pad=PADDING_INCHES))


def draw_placeholder(axes: Axes, message: str) -> None:
    """Fill a panel that this run has no data for."""
    axes.set(xticks=[], yticks=[], facecolor=LIGHT_GREY)
    axes.spines[:].set_visible(False)
    axes.text(0.5, 0.5, message, ha="center", va="center", transform=axes.transAxes)


def create_placeholder_figure(message: str) -> Figure:
    figure = create_figure(1.2, PAGE_INCHES / 2)
    draw_placeholder(figure.subplots(), message)
    return figure


def get_score_limits(scores: pd.Series[float]) -> tuple[float, float]:
    """From 0 to 1, or wider: all scores but NMI can be negative."""
    return np.fmin(0, scores.min()), np.fmax(1, scores.max())


def get_score_ticks(low: float, high: float) -> list[float]:
    """
    >>> get_score_ticks(-0.6, 1.03)
    [-0.5, 0.0, 0.5, 1.0]
    """
    ticks = MaxNLocator(4, steps=[1, 5, 10]).tick_values(low, high)
    return [float(tick) for tick in ticks if low <= tick <= high]


def create_legend_handles(labels: Sequence[str], colours: Sequence[str]) -> list[Artist]:
    return [Patch(color=colour, label=label) for label, colour in zip(labels, colours, strict=True)]


def draw_bars(
    axes: Axes, positions: ArrayLike, summary: pd.DataFrame, colours: str | Sequence[str]
) -> None:
    """Bars for the rows of `average_over_replicates`, with their spread and their failures."""
    axes.bar(positions, summary["mean"], width=0.85, color=colours)
    draw_spread(axes, positions, summary)
    mark_failures(axes, positions, summary)
    # A bar too short to see would look like a missing one.
    for position in np.asarray(positions)[summary["mean"].abs() < MIN_VISIBLE_HEIGHT]:
        _annotate_bar(axes, position, "0")


def draw_spread(axes: Axes, positions: ArrayLike, summary: pd.DataFrame) -> None:
    axes.vlines(positions, summary["low"], summary["high"], color=BLACK)


def mark_failures(axes: Axes, positions: ArrayLike, summary: pd.DataFrame) -> None:
    for position, failure in zip(np.asarray(positions), summary["failure"], strict=True):
        if failure in FAILURES:
            _annotate_bar(axes, position, FAILURES[failure], rotation=90)


def _annotate_bar(axes: Axes, position: float, text: str, rotation: float = 0) -> None:
    axes.annotate(
        text,
        (position, 0),
        (0, 3),
        textcoords="offset points",
        rotation=rotation,
        ha="center",
        va="bottom",
        size=SMALL_POINTS - 1,
    )
