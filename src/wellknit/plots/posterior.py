"""The traces of a posterior's chains, and its distribution of the block count."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..sbm.posterior import Posterior
from .style import PALETTE, create_panels


def plot_posterior(posterior: Posterior) -> Figure:
    """Plot each chain's description length and block count, and the block count's distribution.

    Args:
        posterior: The result of `sample_posterior`.

    >>> import networkx as nx, wellknit as wk
    >>> len(plot_posterior(wk.sample_posterior(nx.path_graph(5), sample_count=40)).axes)
    3
    """
    figure, (total_axes, count_axes, histogram_axes) = create_panels(3)
    values = np.arange(posterior.block_counts.min(), posterior.block_counts.max() + 1)
    bottom = np.zeros(len(values))
    for chain in range(posterior.chains.max() + 1):
        is_member, colour = posterior.chains == chain, PALETTE[chain % len(PALETTE)]
        counts = posterior.block_counts[is_member]
        total_axes.plot(posterior.description_lengths[is_member], color=colour, linewidth=0.7)
        count_axes.plot(counts, color=colour, linewidth=0.7, alpha=0.8, drawstyle="steps-mid")
        heights = np.bincount(counts - values[0], minlength=len(values)) / len(is_member)
        histogram_axes.bar(values, heights, bottom=bottom, color=colour, label=f"Chain {chain + 1}")
        bottom += heights
    diagnostics = posterior.diagnostics
    total_axes.set(
        xlabel="Sample",
        ylabel="Description length (nats)",
        title=f"R-hat {diagnostics.r_hat:.2f}, "
        f"effective sample size {diagnostics.effective_sample_size:,.0f}",
    )
    total_axes.ticklabel_format(axis="y", style="plain", useOffset=False)
    count_axes.set(
        xlabel="Sample", ylabel="Blocks", title=f"R-hat {diagnostics.block_count_r_hat:.2f}"
    )
    histogram_axes.set(
        xlabel="Blocks",
        ylabel="Fraction of samples",
        title="The chains agree" if diagnostics.converged else "The chains have not converged",
    )
    count_axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    histogram_axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if posterior.chains.max() < len(PALETTE):
        figure.legend(loc="outside right upper", frameon=False)
    return figure
