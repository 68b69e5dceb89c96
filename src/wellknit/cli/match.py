"""wellknit match"""

from pathlib import Path

import click

from ..api.matching import match_clusters
from ..core.clustering import Clustering
from ..core.messages import IS_COMMAND_LINE
from ..io.inputs import as_standalone_clustering
from ..io.writing.clusterings import write_clustering
from ..io.writing.tables import write_table
from . import files, options
from .summary import print_summary


@click.command()
@click.argument("previous", type=files.INPUT)
@click.argument("current", type=files.INPUT)
@click.option("-o", "--output", type=files.TABLE, required=True, help="CURRENT, with matched ids.")
@click.option(
    "--changes", type=files.TABLE, help="Write what was kept, split, merged, born or lost."
)
@click.option("--clustering-columns", metavar="A,B", help="The node and cluster columns.")
@click.option("--previous-columns", metavar="A,B", help="Those of PREVIOUS, if they differ.")
@options.header
@click.option("--encoding", default="utf-8", help="For files with no byte-order mark.")
@options.as_json
def command(
    previous: str,
    current: str,
    output: Path,
    changes: Path | None,
    previous_columns: str | None,
    clustering_columns: str | None,
    header: bool | None,
    encoding: str,
    as_json: bool,
) -> None:
    """Carry the cluster ids of PREVIOUS over to CURRENT, a clustering of a changed network."""

    def read_file(path: str, columns: str | None) -> Clustering:
        names = columns.split(",") if columns else None
        with IS_COMMAND_LINE.set(True):
            return as_standalone_clustering(path, header=header, columns=names, encoding=encoding)

    matching = match_clusters(
        read_file(previous, previous_columns or clustering_columns),
        read_file(current, clustering_columns),
    )
    write_clustering(matching.clustering, output)
    if changes:
        write_table(matching.changes, changes)
    counts = matching.changes["change"].value_counts(sort=False)
    print_summary({str(change): int(count) for change, count in counts.items()}, as_json)
