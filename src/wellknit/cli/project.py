"""wellknit project"""

from pathlib import Path

import click
import numpy as np

from ..io.writing.networks import write_edge_values
from ..overlap.projection import Side, project
from . import files, options, reading
from .summary import print_summary


@click.command()
@reading.add_network_options
@click.option("-o", "--output", type=files.TABLE, required=True, help="The table to write.")
@click.option(
    "--onto",
    type=click.Choice(["first", "second"]),
    default="first",
    help="The column of EDGES whose nodes are kept.",
)
@click.option("--plot", type=files.FIGURE, help="Draw a small network beside its projection.")
@options.as_json
def command(
    inputs: reading.Inputs, output: Path, onto: Side, plot: Path | None, as_json: bool
) -> None:
    """Join the nodes of one side that share a neighbour.

    Writes source,target,shared_neighbours. A node that shares none is in no row.
    """
    two_mode = inputs.read_network()
    if plot:
        from ..plots import drawing, overlap, style

        drawing.check_drawable(two_mode)
    projection = project(two_mode, onto)
    network = projection.network
    if plot:
        style.save_figure(overlap.draw_projection(projection), plot)
    write_edge_values(network, "shared_neighbours", projection.shared_neighbours, output)
    isolated_count = int(np.count_nonzero(network.degrees == 0))
    summary = {
        "nodes": network.node_count,
        "edges": network.edge_count,
        "isolated_nodes": isolated_count,
    }
    print_summary(summary, as_json)
