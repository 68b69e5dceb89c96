"""wellknit report"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import click

from ..connectivity.threshold import Threshold
from ..core.arrays import Labels
from ..core.clustering import Clustering
from ..core.network import Network
from ..runtime.errors import InputError
from . import files, options, reading
from .summary import print_summary, summarize_clustering


def _check_page_name(path: Path) -> None:
    from ..report.page import check_report_name  # deferred: it imports matplotlib

    check_report_name(path)


PAGE = files.OutputFile(_check_page_name)
metadata_option = click.option(
    "--metadata",
    type=files.INPUT,
    help="A table about the nodes. The report lists each group's enriched values.",
)


@click.command()
@reading.add_network_options
@reading.add_model_options
@reading.add_clustering_options
@click.option("-o", "--output", type=PAGE, required=True, help="The .html page to write.")
@metadata_option
@click.option("--levels", type=files.INPUT, help="A hierarchy, as `cluster --levels` writes it.")
@click.option("--title", help="The page's heading.  [default: the name of EDGES]")
@options.threshold
@options.threads
@options.as_json
def command(
    inputs: reading.Inputs,
    clustering_file: str,
    output: Path,
    metadata: str | None,
    levels: str | None,
    title: str | None,
    threshold: str,
    threads: int | None,
    as_json: bool,
) -> None:
    """Write one page, which works offline, about CLUSTERING.

    If CLUSTERING has the columns community_id and confidence, the page shows those too.
    """
    from ..report.page import write_report
    from ..scores.metadata import read_metadata

    start = perf_counter()
    Threshold.parse(threshold)  # validate before reading a large file
    network = inputs.read_network()
    clusters = inputs.read_clustering(clustering_file, network)
    write_report(
        network,
        clusters,
        output,
        communities=_read_column("community_id", inputs, clustering_file, network),
        confidence=_get_node_values(_read_column("confidence", inputs, clustering_file, network)),
        levels=replace(inputs, clustering_columns=None).read_levels(levels, network)
        if levels
        else None,
        metadata=read_metadata(metadata, network, encoding=inputs.encoding) if metadata else None,
        threshold=threshold,
        weight_model=inputs.weight_model,
        title=title,
        threads=threads,
    )
    print_summary({**summarize_clustering(clusters), "seconds": perf_counter() - start}, as_json)


def _read_column(
    name: str, inputs: reading.Inputs, path: str, network: Network
) -> Clustering | None:
    """Read the optional column `name` of the clustering file, or return None."""
    column_inputs = replace(inputs, header=True, clustering_columns=f"node_id,{name}")
    if Path(path).is_file():  # a pipe cannot be read again
        with suppress(InputError):
            return column_inputs.read_clustering(path, network)
    return None


def _get_node_values(column: Clustering | None) -> Labels | None:
    if column is None or column.cluster_labels is None:
        return None
    return column.cluster_labels[column.membership]
