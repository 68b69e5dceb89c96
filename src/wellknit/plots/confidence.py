"""The histogram of per-node confidence."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .style import create_panels, round_fraction

BAR_COLOUR = "#666666"  # the palette's colours identify groups
BIN_COUNT = 10


def plot_confidence(confidence: ArrayLike) -> Figure:
    """Plot a histogram of the nodes' confidence.

    Args:
        confidence: A number from 0 to 1 for each node, such as `cluster(...).confidence`.

    >>> plot_confidence([0.95, 1.0, 0.45]).axes[0].get_title()
    'Mean confidence 0.800'
    """
    values = np.asarray(confidence, float)
    values = values[~np.isnan(values)]
    figure, (axes,) = create_panels(1)
    axes.hist(
        values, (np.arange(BIN_COUNT + 1) / BIN_COUNT).tolist(), color=BAR_COLOUR, edgecolor="white"
    )
    axes.set(xlabel="Confidence in the node's community", ylabel="Nodes", xlim=(0, 1))
    axes.set_title(f"Mean confidence {round_fraction(values.mean()):.3f}")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(axis="y", integer=True)
    return figure
