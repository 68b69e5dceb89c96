"""wellknit likelihood"""

from pathlib import Path

import click

from ..io.writing.networks import write_network
from ..io.writing.tables import write_table
from ..likelihood import resampling
from ..likelihood.estimates import PLANTED, estimate_matrix, estimate_planted
from ..likelihood.evaluation import log_likelihood
from ..likelihood.intervals import compute_intervals
from . import files, options, reading
from .block_model import PROBABILITY
from .summary import print_summary

LEVEL = click.FloatRange(0, 1, min_open=True, max_open=True)


@click.command()
@reading.add_network_options
@reading.add_clustering_options
@click.option(
    "--model",
    type=click.Choice(["planted", "matrix"]),
    default="planted",
    help="Fit p_in and p_out, or a probability for each block pair.",
)
@click.option("-o", "--output", type=files.TABLE, help="Write the estimates and intervals here.")
@click.option("--level", type=LEVEL, default=0.95, help="The confidence level of the intervals.")
@click.option(
    "--at", type=(PROBABILITY,) * 2, metavar="P_IN P_OUT", help="Also evaluate the likelihood here."
)
@click.option("--surface", type=files.TABLE, help="Write the likelihood over p_in and p_out.")
@click.option("--plot", type=files.FIGURE, help="Plot that surface, or the matrix.")
@click.option("--resample", type=files.TABLE, help="Write a network drawn from the fit.")
@click.option("--draw", type=files.FIGURE, help="Draw that network beside the original, if small.")
@click.option("--bootstrap", type=files.TABLE, help="Write intervals for network statistics.")
@click.option(
    "--replicates",
    type=click.IntRange(2),
    default=resampling.REPLICATES,
    help="Draws for --bootstrap.",
)
@options.seed
@options.as_json
def command(
    inputs: reading.Inputs,
    clustering_file: str,
    model: str,
    output: Path | None,
    level: float,
    at: tuple[float, float] | None,
    surface: Path | None,
    plot: Path | None,
    resample: Path | None,
    draw: Path | None,
    bootstrap: Path | None,
    replicates: int,
    seed: int,
    as_json: bool,
) -> None:
    """Estimate the edge probabilities of a block model whose blocks are CLUSTERING.

    A node that CLUSTERING leaves out is a block of its own.
    """
    if model == "matrix" and (at or surface):
        raise click.UsageError("--at and --surface vary p_in and p_out: use --model planted.")
    network = inputs.read_network()
    if plot or draw:
        from ..plots.blocks import plot_block_matrix
        from ..plots.drawing import check_drawable
        from ..plots.likelihood import draw_resample, plot_likelihood
        from ..plots.style import save_figure
    if draw:
        check_drawable(network)
    blocks = inputs.read_clustering(clustering_file, network)
    planted = estimate_planted(network, blocks)
    estimate = planted if model == "planted" else estimate_matrix(network, blocks)
    summary = {
        "nodes": network.node_count,
        "edges": network.edge_count,
        "blocks": len(blocks.sizes),
        "model": model,
        "log_likelihood": estimate.log_likelihood,
    }
    if estimate is planted:
        lows, highs = compute_intervals(planted.trials, level)
        for name, p, low, high in zip(PLANTED, planted.trials.rates, lows, highs, strict=True):
            summary |= {name: p, f"{name}_low": low, f"{name}_high": high}
    if at:
        summary["log_likelihood_at"] = log_likelihood(network, blocks, at)
    if output:
        write_table(estimate.to_frame(level), output)
    if surface:
        write_table(planted.surface(), surface)
    if plot and estimate is planted:
        save_figure(plot_likelihood(planted.surface()), plot)
    elif plot:
        save_figure(plot_block_matrix(network, blocks), plot)
    if resample:
        write_network(estimate.sample(seed).network, resample)
    if draw:
        save_figure(draw_resample(estimate, seed=seed), draw)
    if bootstrap:
        table = resampling.bootstrap(
            estimate, replicates=replicates, level=level, seed=seed, progress=True
        )
        write_table(table, bootstrap)
    print_summary(summary, as_json)
