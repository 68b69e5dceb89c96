"""wellknit score"""

from dataclasses import asdict

import click

from ..scores import MISSING, score
from ..scores.inputs import as_groups
from . import files, options, reading
from .summary import print_summary

missing_option = click.option(
    "--missing",
    type=click.Choice(MISSING),
    help="What the nodes are that the truth leaves out. Needed where it changes a score.",
)


@click.command()
@reading.add_network_options
@reading.add_clustering_options
@click.option("--truth", required=True, type=files.INPUT, help="The ground-truth clustering.")
@missing_option
@options.as_json
def command(
    inputs: reading.Inputs, clustering_file: str, truth: str, missing: str | None, as_json: bool
) -> None:
    """Score CLUSTERING against a ground truth by NMI, ARI, AGRI and RMI.

    If a node is in several groups, the scores are the overlapping NMI and the Omega index.

    A node missing from CLUSTERING is a cluster of its own. Nodes missing from the truth are either
    unlabelled, and not scored, or outliers that belong in no cluster: --missing says which.
    """
    network = inputs.read_network()
    predicted, true = (
        as_groups(path, network, **inputs.get_clustering_options(path))
        for path in (clustering_file, truth)
    )
    print_summary(asdict(score(network, predicted, true, missing=missing)), as_json)
