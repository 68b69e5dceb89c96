"""The command lines of constrained-clustering (Park et al.), translated onto our treatments."""

import functools
import logging
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from .. import _native
from ..api.methods import Method
from ..connectivity.threshold import DEFAULT_THRESHOLD
from ..connectivity.treatments import Treatment
from ..core.arrays import Labels
from ..core.clustering import Clustering
from ..core.messages import IS_COMMAND_LINE
from ..core.network import Network
from ..io.writing.tables import open_output
from ..runtime.threads import MAX_THREADS
from . import files, options
from .constrained_files import ClusterTree, write_clusters
from .reading import Command, Inputs
from .summary import summarize_clustering

logger = logging.getLogger(__name__)

ALGORITHMS = ("leiden-cpm", "leiden-mod", "louvain", "infomap")


@dataclass(frozen=True)
class RunOptions:
    """The options that both command lines have."""

    edgelist: str
    header: bool | None
    num_processors: int
    output_file: Path
    log_file: Path
    log_level: int
    connectedness_criterion: str

    def make_treatment(self, name: str) -> Treatment:
        threshold = self.connectedness_criterion
        if threshold == "1":
            logger.info("criterion 1 means %s, as in that program's manual", DEFAULT_THRESHOLD)
            threshold = DEFAULT_THRESHOLD
        return Treatment.parse(name, threshold, min_size=1)

    @property
    def inputs(self) -> Inputs:
        """constrained-clustering takes every row as an edge, whatever a third column says."""
        return Inputs(self.edgelist, self.header, skip_unknown=True, no_weights=True)

    def write_outputs(self, after: Clustering, ids: Labels) -> None:
        write_clusters(after, ids, self.output_file)
        summary = summarize_clustering(after) if self.log_level else {}
        with open_output(self.log_file) as log:
            log.writelines(f"[INFO] {key}: {value}\n".encode() for key, value in summary.items())


def add_shared_options(command: Command) -> Command:
    @click.option("--edgelist", required=True, type=files.INPUT, help="The network.")
    @click.option("--output-file", required=True, type=files.TABLE, help="The clustering.")
    @click.option("--log-file", required=True, type=files.TEXT, help="A summary.")
    @click.option("--log-level", type=click.IntRange(0, 2), default=1, help="0 leaves it empty.")
    @click.option("--num-processors", type=click.IntRange(1, MAX_THREADS), default=1)
    @click.option("--connectedness-criterion", default=DEFAULT_THRESHOLD, help="0 gives CC.")
    @click.option(
        "--mincut-type",
        type=click.Choice(["cactus", "noi"]),
        expose_value=False,
        help="No effect: the cut is always a most balanced one.",
    )
    @options.header
    @functools.wraps(command)
    def call_with_run(**arguments: Any) -> None:
        with IS_COMMAND_LINE.set(True):
            command(
                RunOptions(*(arguments.pop(field.name) for field in fields(RunOptions))),
                **arguments,
            )

    return call_with_run


@click.command()
@add_shared_options
@click.option("--existing-clustering", required=True, type=files.INPUT, help="The clustering.")
def mincut_only(run: RunOptions, existing_clustering: str) -> None:
    """WCC or CC, with the options and output of constrained-clustering."""
    if not existing_clustering:
        raise click.UsageError("--existing-clustering must name a file")
    treatment = run.make_treatment("wcc")
    before = run.inputs.read_clustering(existing_clustering, run.inputs.read_network())
    after = treatment.apply(before, run.num_processors, progress=True).clustering
    run.write_outputs(after, np.cumsum(after.sizes > 1).clip(min=1) - 1)


@click.command()
@add_shared_options
@click.option("--existing-clustering", default="", type=files.INPUT, help="Else cluster first.")
@click.option("--algorithm", required=True, type=click.Choice(ALGORITHMS))
@click.option("--clustering-parameter", default=0.01, help="The resolution of leiden-cpm.")
@click.option("--history-file", type=files.TEXT, help="The tree of splits.")
@click.option("--prune", is_flag=True, help="Do not cluster again when a cut takes off one node.")
def cm(
    run: RunOptions,
    existing_clustering: str,
    algorithm: str,
    clustering_parameter: float,
    history_file: Path | None,
    prune: bool,
) -> None:
    """The Connectivity Modifier, with the options and output of constrained-clustering."""
    if algorithm == "louvain":
        logger.warning("louvain is run as leiden-mod, which has the same objective")
        algorithm = "leiden-mod"
    method = Method(algorithm, clustering_parameter if algorithm == "leiden-cpm" else None)
    steps = (_native.split_components, *([_native.prune_by_cuts] if prune else []))
    treatment = replace(run.make_treatment("cm"), before_cut=steps)

    def cluster_network(network: Network) -> Clustering:
        return method.run(network, threads=run.num_processors).clustering

    network = run.inputs.read_network()
    before = (
        run.inputs.read_clustering(existing_clustering, network)
        if existing_clustering
        else cluster_network(network)
    )
    history = treatment.apply(
        before, run.num_processors, True, history=True, recluster=cluster_network
    ).history
    assert history
    tree = ClusterTree.from_history(history)
    run.write_outputs(history.after, tree.final_ids)
    if history_file:
        tree.write_history(history_file)
