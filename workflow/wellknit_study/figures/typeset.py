"""A table of text in journal style: three rules and aligned columns."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from wellknit.plots.style import BLACK

POINTS_PER_INCH = 72
ROW_POINTS = 14
GAP_POINTS = 14
MARGIN_POINTS = 8
TITLE_ROWS = 1.5


def typeset_table(cells: pd.DataFrame, title: str) -> Figure:
    """The first column is aligned to the left, and the others to the right."""
    rows = [list(cells.columns), *cells.astype(str).to_numpy().tolist()]
    widths = np.array([max(map(_measure_text_width, column)) for column in zip(*rows, strict=True)])
    width = max(widths.sum() + GAP_POINTS * (len(widths) - 1), _measure_text_width(title))
    # If the title is wider than the table, the first column takes the extra width.
    right_edges = width - (np.cumsum((widths + GAP_POINTS)[::-1])[::-1] - widths - GAP_POINTS)

    height = (len(rows) + TITLE_ROWS + 0.5) * ROW_POINTS
    figure = Figure(
        figsize=((width + 2 * MARGIN_POINTS) / POINTS_PER_INCH, height / POINTS_PER_INCH)
    )
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-MARGIN_POINTS, width + MARGIN_POINTS), ylim=(len(rows) + 0.5, -TITLE_ROWS))
    axes.set_axis_off()
    axes.text(0, -TITLE_ROWS / 2, title, va="center")
    axes.hlines([0, 1, len(rows)], 0, width, color=BLACK, linewidths=[0.9, 0.5, 0.9])
    for line, (first, *others) in enumerate(rows):
        baseline = line + 0.72
        axes.text(0, baseline, first)
        for edge, text in zip(right_edges[1:], others, strict=True):
            axes.text(edge, baseline, text, ha="right")
    return figure


def _measure_text_width(text: str) -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(), ismath=False)[0]
