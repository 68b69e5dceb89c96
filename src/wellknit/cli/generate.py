"""wellknit generate"""

import functools
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from ..core.clustering import Clustering
from ..core.network import Network
from ..generators.ec_sbm_model import ec_sbm
from ..generators.generated import Generated
from ..generators.lfr_benchmark import lfr
from ..generators.lfr_parameters import LfrParameters, fit_lfr
from ..generators.reccs_model import reccs
from ..io.writing.clusterings import write_clustering
from ..io.writing.networks import write_network
from . import block_model, files, options, reading
from .summary import print_summary


@click.group()
def command() -> None:
    """Make a synthetic network with known clusters."""


def add_output_options(generator: Callable[..., Generated]) -> Callable[..., None]:
    """Add --seed and the output options, write what the generator returns and print its report."""

    @click.option("-o", "--output", type=files.TABLE, required=True, help="Write edges here.")
    @click.option("--truth", type=files.CLUSTERING, help="Write the true clusters here.")
    @options.seed
    @options.as_json
    @functools.wraps(generator)
    def generate_and_save(
        output: Path, truth: Path | None, as_json: bool, **arguments: Any
    ) -> None:
        generated = generator(**arguments)
        write_network(generated.network, output)
        if truth:
            write_clustering(generated.truth, truth)
        print_summary(generated.report, as_json)

    return generate_and_save


def read_original(inputs: reading.Inputs, clustering_file: str) -> tuple[Network, Clustering]:
    network = inputs.read_network()
    return network, inputs.read_clustering(clustering_file, network)


@command.command("lfr")
@click.argument("like", nargs=-1, type=files.INPUT, metavar="[EDGES CLUSTERING]")
@click.option("--nodes", type=int, help="The number of nodes.")
@click.option("--mean-degree", type=float, help="The mean degree.")
@click.option("--max-degree", type=int, help="The highest degree.")
@click.option("--mu", type=float, help="The mean external fraction of a node's edges.")
@click.option("--tau1", type=float, help="The power-law exponent of the degrees.")
@click.option("--tau2", type=float, help="The power-law exponent of the cluster sizes.")
@click.option("--min-size", type=int, help="The smallest cluster.")
@click.option("--max-size", type=int, help="The largest cluster.")
@options.header
@add_output_options
def generate_lfr(
    like: tuple[str, ...], header: bool | None, seed: int, **settings: Any
) -> Generated:
    """An LFR network, from parameters or fitted to a clustered network.

    Options replace the fitted values. With no network they replace these: 1000 nodes, mean degree
    20, max degree 50, mu 0.3, tau1 2, tau2 1, sizes 20 to 100.
    """
    if len(like) not in (0, 2):
        raise click.UsageError("give both EDGES and CLUSTERING, or neither")
    parameters = LfrParameters()
    if like:
        parameters = fit_lfr(*read_original(reading.Inputs(like[0], header), like[1]))
    overrides = {name: value for name, value in settings.items() if value is not None}
    parameters = replace(parameters, **overrides)
    generated = lfr(parameters, seed=seed, progress=True)
    requested = {f"asked_{name}": value for name, value in asdict(parameters).items()}
    return replace(generated, report={**generated.report, **requested})


@command.command("reccs")
@reading.add_network_options
@reading.add_clustering_options
@click.option(
    "--version",
    type=click.IntRange(1, 2),
    default=1,
    help="1 restores degrees; 2 restores the edge counts between clusters.",
)
@options.threads
@add_output_options
def generate_reccs(inputs: reading.Inputs, clustering_file: str, **settings: Any) -> Generated:
    """Imitate a clustered network with RECCS, which repairs a block-model sample."""
    return reccs(*read_original(inputs, clustering_file), progress=True, **settings)


@command.command("ec-sbm")
@reading.add_network_options
@reading.add_clustering_options
@options.threads
@add_output_options
def generate_ec_sbm(inputs: reading.Inputs, clustering_file: str, **settings: Any) -> Generated:
    """Imitate a clustered network with EC-SBM, which builds its clusters connected."""
    return ec_sbm(*read_original(inputs, clustering_file), progress=True, **settings)


command.command("sbm")(add_output_options(block_model.generate_sbm))
