"""The EDGES argument and the options for reading it."""

import functools
import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from ..core.clustering import Clustering
from ..core.messages import IS_COMMAND_LINE
from ..core.network import Network
from ..io.inputs import read_clustering, read_levels, read_network
from ..runtime.errors import InputError
from ..sbm.weights import WEIGHT_MODELS
from . import files, options

logger = logging.getLogger(__name__)

Command = Callable[..., None]

MIN_TWO_MODE_NODES = 10  # on each side; fewer may be disjoint by coincidence


@dataclass(frozen=True)
class Inputs:
    """The input files of a command, and the options for reading them."""

    edges: str
    header: bool | None = None
    columns: str | None = None
    delimiter: str | None = None
    encoding: str = "utf-8"
    bipartite: bool = False
    hashtags: bool | None = None
    clustering_columns: str | None = None
    skip_unknown: bool = False
    weights: str | None = None
    no_weights: bool = False
    count_repeats: bool = False
    node_label: str | None = None
    directed: bool | None = None
    types: str | None = None
    weight_model: str = "auto"
    plain: bool = True  # false for a command that has `add_model_options`
    threads: int | None = None

    def read_network(self, plain: bool = False) -> Network:
        """With `plain` or `self.plain`, read only the simple undirected graph."""
        if self.no_weights and (self.weights is not None or self.weight_model != "auto"):
            raise InputError("--no-weights cannot go with --weights or --weight-model")
        if self.types == self.edges == "-":
            raise InputError("standard input can hold the network or the types, not both")
        shared_options: dict[str, Any] = {
            "weights": False if self.no_weights else self.weights,
            "directed": self.directed,
            "signed": self.weight_model == "normal",
            "types": self.types,
            "count_repeats": self.count_repeats,
            "plain": plain or self.plain,
            "threads": self.threads,
        }
        if self.edges.startswith("netzschleuder:"):
            return download_network(self.edges, shared_options)
        network = read_network(
            self.edges,
            header=self.header,
            columns=self.columns.split(",") if self.columns else None,
            delimiter=self.delimiter,
            encoding=self.encoding,
            bipartite=self.bipartite,
            hashtags=self.hashtags,
            node_label=self.node_label,
            progress=True,
            **shared_options,
        )
        log_input_changes(network, shared_options["plain"])
        return network

    def read_levels(self, path: str, network: Network) -> tuple[Clustering, ...]:
        """Read the hierarchy of a `--levels` file, or the level of `clustering_columns`."""
        if self.clustering_columns or path == self.edges:
            return (self.read_clustering(path, network),)
        return read_levels(path, network, encoding=self.encoding, skip_unknown=self.skip_unknown)

    def read_clustering(self, path: str, network: Network) -> Clustering:
        return read_clustering(path, network, **self.get_clustering_options(path))

    def get_clustering_options(self, path: str) -> dict[str, Any]:
        """Return the keyword arguments for reading the clustering file `path`."""
        if path == self.edges == "-":
            raise InputError("standard input can hold the network or the clustering, not both")
        return {
            "header": self.header,
            "columns": self.clustering_columns.split(",") if self.clustering_columns else None,
            "encoding": self.encoding,
            "skip_unknown": self.skip_unknown,
        }


def log_input_changes(network: Network, plain: bool) -> None:
    if network.dropped_loops or network.dropped_repeats:
        message = "%s: dropped loops (%d) and repeated edges (%d)"
        if network.dropped_repeats and network.weighted:
            message = "%s: dropped loops (%d), and added repeated edges (%d) to the weights"
        elif network.dropped_repeats and not plain:
            message += "; --count-repeats uses the repeats as weights"
        logger.info(message, network.file, network.dropped_loops, network.dropped_repeats)
    if count := network.dropped_zero_weights:
        logger.info("%s: dropped edges of weight 0 (%d)", network.file, count)
    if not plain and network.types is None and network.sides is not None:
        right = int(network.sides.sum())
        if min(right, network.node_count - right) >= MIN_TWO_MODE_NODES:
            message = "%s: no node is in both columns; --bipartite or --types keeps the two apart"
            logger.info(message, network.file)


def download_network(source: str, shared_options: dict[str, Any]) -> Network:
    from ..sources import DownloadFailed, fetch_network

    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wellknit")
    try:
        return fetch_network(source, cache=cache, **shared_options)
    except DownloadFailed as error:
        raise click.ClickException(str(error)) from error


def add_network_options(command: Command) -> Command:
    """Add EDGES and the reading options, and pass them to the command as `inputs`."""

    @click.argument("edges", type=files.INPUT)
    @options.header
    @click.option("--columns", metavar="A,B", help="The two columns of EDGES, by name or number.")
    @click.option("--delimiter", metavar="CHAR", help="What separates the columns of EDGES.")
    @click.option("--encoding", default="utf-8", help="For files with no byte-order mark.")
    @click.option("--bipartite", is_flag=True, help="The two columns reuse ids for other nodes.")
    @click.option("--hashtags/--no-hashtags", default=None, help="Whether #a,#b is an edge.")
    @click.option("--weights", metavar="COLUMN", help="The column of weights.  [default: weight]")
    @click.option("--no-weights", is_flag=True, help="Keep every listed edge, with no weight.")
    @click.option("--node-label", metavar="NAME", help="A graph file's attribute of labels, or id.")
    @functools.wraps(command)
    def call_with_inputs(**arguments: Any) -> None:
        names = [field.name for field in fields(Inputs) if field.name in arguments]
        plain = "weight_model" not in arguments
        # The command itself needs --threads too.
        values = {name: arguments.pop(name) for name in names if name != "threads"}
        inputs = Inputs(**values, plain=plain, threads=arguments.get("threads"))
        with IS_COMMAND_LINE.set(True):
            command(inputs=inputs, **arguments)

    return call_with_inputs


def add_model_options(command: Command) -> Command:
    """Add the options for weights, direction and types. Apply it below `add_network_options`."""
    for add in (
        click.option("--count-repeats", is_flag=True, help="Weigh an edge by its number of rows."),
        click.option(
            "--types",
            type=files.INPUT,
            metavar="FILE",
            help="Rows of node and type; blocks never mix types.",
        ),
        click.option(
            "--directed/--undirected",
            default=None,
            help="Whether edges run from source to target.  [default: as the format declares]",
        ),
        click.option(
            "--weight-model",
            type=click.Choice(WEIGHT_MODELS),
            default="auto",
            help="How a block model describes the weights. Only normal takes negative ones.",
        ),
    ):
        command = add(command)
    return command


def add_clustering_options(command: Command) -> Command:
    """Add CLUSTERING, passed as `clustering_file`, and its options, below `add_network_options`."""
    for add in (
        click.option("--skip-unknown", is_flag=True, help="Leave out nodes that EDGES lacks."),
        click.option("--clustering-columns", metavar="A,B", help="The node and cluster columns."),
        click.argument("clustering_file", type=files.INPUT, metavar="CLUSTERING"),
    ):
        command = add(command)
    return command
