"""wellknit links"""

from pathlib import Path
from time import perf_counter

import click

from ..io.writing.tables import write_table
from ..overlap.links import link_communities, write_link_communities
from . import files, options, reading
from .summary import print_summary


@click.command()
@reading.add_network_options
@click.option("-o", "--output", type=files.CLUSTERING, required=True, help="A table, or .graphml.")
@click.option("--memberships", type=files.TABLE, help="Write each node's communities here.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="Merge edges of this similarity or more.  [default: that of highest density]",
)
@click.option("--plot", type=files.FIGURE, help="Draw a small network beside its density curve.")
@click.option("--plot-density", type=files.FIGURE, help="Plot that curve alone, at any size.")
@options.threads
@options.as_json
def command(
    inputs: reading.Inputs,
    output: Path,
    memberships: Path | None,
    threshold: float | None,
    plot: Path | None,
    plot_density: Path | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Cluster the edges into link communities, and write source,target,community.

    A node belongs to the community of each of its edges, so communities overlap.
    """
    start = perf_counter()
    network = inputs.read_network()
    if plot:
        from ..plots.drawing import check_drawable

        check_drawable(network)
    links = link_communities(network, threshold=threshold, threads=threads, progress=True)
    write_link_communities(links, output)
    if memberships:
        write_table(links.memberships(), memberships)
    seconds = perf_counter() - start
    if plot or plot_density:
        from ..plots import overlap, style
    if plot:
        style.save_figure(overlap.draw_links(links), plot)
    if plot_density:
        style.save_figure(overlap.plot_density(links), plot_density)
    print_summary({**links.summary(), "seconds": seconds}, as_json)
