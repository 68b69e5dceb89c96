"""wellknit profile"""

from pathlib import Path
from time import perf_counter

import click

from ..connectivity.profiles import profile
from ..connectivity.threshold import Threshold
from ..io.writing.columns import write_columns
from . import files, options, reading
from .summary import print_summary, summarize_clustering


@click.command()
@reading.add_network_options
@reading.add_clustering_options
@click.option("-o", "--output", type=files.TABLE, help="Write one row for each cluster.")
@click.option("--plot", type=files.FIGURE, help="Plot each cluster's minimum cut against its size.")
@options.threshold
@options.threads
@options.as_json
def command(
    inputs: reading.Inputs,
    clustering_file: str,
    output: Path | None,
    plot: Path | None,
    threshold: str,
    threads: int | None,
    as_json: bool,
) -> None:
    """Count the well connected, poorly connected and disconnected clusters in CLUSTERING."""
    start = perf_counter()
    Threshold.parse(threshold)  # validate before reading a large file
    network = inputs.read_network()
    clustering = inputs.read_clustering(clustering_file, network)
    result = profile(network, clustering, threshold=threshold, threads=threads, progress=True)
    if output:
        write_columns(result.columns(threads=threads, progress=True), output)
    if plot:
        from ..plots.connectivity import plot_profile
        from ..plots.style import save_figure

        save_figure(plot_profile(result), plot)
    summary = {
        **summarize_clustering(clustering),
        "well_connected": result.well_connected,
        "poorly_connected": result.poorly_connected,
        "disconnected": result.disconnected,
        "seconds": perf_counter() - start,
    }
    print_summary(summary, as_json)
