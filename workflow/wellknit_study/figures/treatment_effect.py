"""Experiment 3a, Figure 3: how each treatment changes the accuracy of the selected SBM."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..columns import SCORES
from .condition_grid import CONDITION, create_condition_grid
from .drawing import LIGHT_GREY, SMALL_POINTS
from .means import average_over_replicates
from .results import Results

TREATMENT_NAMES = ("cc", "wcc", "cm")
MARKS = {"time-out": "to", "out-of-memory": "X"}
# The paper's colours, red through yellow to blue, from a ColorBrewer scale that is colour-safe.
COLOUR_SCALE = "RdYlBu"
# The scale spans at least this many points each way, so that small changes stay yellow.
MIN_SPAN = 10
SCALE_INCHES = 0.18
# Beyond this fraction of the span, a colour is too dark for black text.
DARK_FRACTION = 0.7


def tabulate_effects(results: Results) -> pd.DataFrame:
    """Each score before and after each treatment, and the `change` in points (hundredths)."""
    key = [*CONDITION, "replicate", "treatment", "status"]
    scores = results.runs.query("method == 'sbm'").melt(key, list(SCORES), "score", "treated")
    pair = ["network", "replicate", "score"]
    before = scores.query("treatment == 'none'").rename(columns={"treated": "untreated"})
    table = scores.query("treatment != 'none'").merge(before[[*pair, "untreated"]], on=pair)
    return table.assign(change=100 * (table["treated"] - table["untreated"]))


def draw_effects(table: pd.DataFrame) -> Figure:
    figure, panels = create_condition_grid(table)
    span = np.fmax(MIN_SPAN, table["change"].abs().max())
    scale = ScalarMappable(Normalize(-span, span), COLOUR_SCALE)
    for panel in panels:
        _label_panel(panel.axes)
        if not panel.rows.empty:
            _draw_panel(panel.axes, panel.rows, scale)
    figure.colorbar(
        scale,
        ax=[panel.axes for panel in panels],
        location="bottom",
        fraction=SCALE_INCHES / figure.get_figheight(),
        aspect=40,
        pad=SCALE_INCHES / figure.get_figheight(),
        label="Change in score after treatment (points)",
    )
    grey = Patch(color=LIGHT_GREY, label="N/A;  to: time-out;  X: out of memory")
    figure.legend(handles=[grey], loc="outside lower center")
    return figure


def _label_panel(axes: Axes) -> None:
    axes.set(
        xlim=(0, len(TREATMENT_NAMES)),
        ylim=(len(SCORES), 0),
        xticks=[],
        yticks=[],
        facecolor=LIGHT_GREY,
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=SMALL_POINTS)
    spec = axes.get_subplotspec()
    if spec and spec.is_first_col():
        axes.set_yticks(np.arange(len(SCORES)) + 0.5, map(str.upper, SCORES))
    if spec and spec.is_last_row():
        axes.set_xticks(np.arange(len(TREATMENT_NAMES)) + 0.5, map(str.upper, TREATMENT_NAMES))


def _draw_panel(axes: Axes, rows: pd.DataFrame, scale: ScalarMappable) -> None:
    boxes = pd.MultiIndex.from_product([SCORES, TREATMENT_NAMES])
    summary = average_over_replicates(rows, ["score", "treatment"], "change").reindex(boxes)
    changes = summary["mean"].to_numpy().reshape(len(SCORES), len(TREATMENT_NAMES))
    axes.pcolormesh(scale.to_rgba(changes), edgecolor="white", linewidth=0.4)
    for (row, column), box in zip(
        np.ndindex(changes.shape), summary.to_dict("records"), strict=True
    ):
        axes.text(
            column + 0.5,
            row + 0.53,
            _format_box_text(
                box["mean"], (box["high"] - box["low"]) / 2, MARKS.get(box["failure"], "")
            ),
            ha="center",
            va="center",
            size=SMALL_POINTS - 0.5,
            linespacing=1.0,
            color="white" if abs(box["mean"]) > DARK_FRACTION * scale.get_clim()[1] else "black",
        )


def _format_box_text(change: float, half_range: float, mark: str) -> str:
    if np.isnan(change):
        return mark
    value = f"{round(change):+}" if round(change) else "0"
    annotation = mark or (f"±{round(half_range)}" if round(half_range) else "")
    return f"{value}\n{annotation}".strip()
