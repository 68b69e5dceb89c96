"""Figures of a block model's likelihood, and of a network drawn from the fitted model."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..likelihood.estimates import Estimate
from .drawing import NetworkCanvas, compute_cluster_layout, get_panel_inches
from .style import BLACK, BLUE, VERMILION, create_panels, format_count

SYMBOLS = {"p_in": r"$p_\mathrm{in}$", "p_out": r"$p_\mathrm{out}$"}
TICK_COUNT = 5  # small probabilities have long labels


def plot_likelihood(surface: pd.DataFrame, truth: tuple[float, float] | None = None) -> Figure:
    """Plot a table of `p_in`, `p_out` and `log_likelihood`, and mark the true pair if it is known.

    Each parameter that varies gets the curve through the highest point. If both do, the surface
    is shown too.

    Args:
        surface: The table that `likelihood_surface` or `PlantedEstimate.surface` returns.
        truth: The true `(p_in, p_out)`, if known.

    >>> import wellknit as wk
    >>> estimate = wk.estimate_planted([(0, 1), (1, 2), (2, 3)], [0, 0, 1, 1])
    >>> plot_likelihood(estimate.surface()).axes[0].get_ylabel()
    'Log-likelihood'
    """
    best = surface.iloc[int(np.argmax(surface["log_likelihood"]))]
    varying = [name for name in SYMBOLS if surface[name].nunique() > 1] or ["p_in"]
    figure, panels = create_panels(3 if len(varying) == 2 else 1)
    for axes, name in zip(panels, varying, strict=False):
        (other,) = SYMBOLS.keys() - {name}
        curve = surface[surface[other] == best[other]].sort_values(name)
        axes.plot(curve[name], curve["log_likelihood"], color=BLUE)
        axes.axvline(best[name], color=VERMILION, label=f"highest: {best[name]:.3g}")
        if truth is not None:
            value = dict(zip(SYMBOLS, truth, strict=True))[name]
            axes.axvline(value, color=BLACK, linestyle="--", label=f"true: {value:.3g}")
        title = f"At {SYMBOLS[other]} = {best[other]:.3g}"
        axes.set(xlabel=SYMBOLS[name], ylabel="Log-likelihood", title=title)
        axes.locator_params(axis="x", nbins=TICK_COUNT)
        axes.legend(frameon=False)
    if len(varying) == 2:
        _draw_heat_map(panels[-1], surface)
        panels[-1].plot(best["p_in"], best["p_out"], "o", color=VERMILION, label="highest")
        if truth is not None:
            panels[-1].plot(*truth, "x", color=BLACK, label="true")
        panels[-1].legend()
    return figure


def _draw_heat_map(axes: Axes, surface: pd.DataFrame) -> None:
    distinct = surface.drop_duplicates(list(SYMBOLS))
    grid = distinct.pivot(index="p_out", columns="p_in", values="log_likelihood")
    values = np.ma.masked_invalid(grid.to_numpy())
    mesh = axes.pcolormesh(grid.columns, grid.index, values, rasterized=True)
    axes.figure.colorbar(mesh, ax=axes, label="Log-likelihood")
    axes.set(xlabel=SYMBOLS["p_in"], ylabel=SYMBOLS["p_out"])
    axes.locator_params(axis="x", nbins=TICK_COUNT)


def draw_resample(estimate: Estimate, *, seed: int = 0) -> Figure:
    """Draw a network beside `estimate.sample(seed)`, with the same node positions in both.

    Args:
        estimate: What `estimate_planted` or `estimate_matrix` returns, for a small network.
        seed: One seed gives one resampled network.

    >>> import wellknit as wk
    >>> draw_resample(wk.estimate_planted([(0, 1), (2, 3)], [0, 0, 1, 1])).axes[1].get_title()
    'Drawn from the fit: 2 edges'
    """
    positions = compute_cluster_layout(estimate.clustering)
    stages = {"Observed": estimate.clustering, "Drawn from the fit": estimate.sample(seed)}
    figure, panels = create_panels(len(stages), get_panel_inches(estimate.clustering.network))
    for axes, (name, blocks) in zip(panels, stages.items(), strict=True):
        title = f"{name}: {format_count(blocks.network.edge_count, 'edge')}"
        canvas = NetworkCanvas(axes, blocks.network, positions, title)
        canvas.draw_edges()
        canvas.draw_clusters(blocks)
        canvas.draw_labels()
    return figure
