"""wellknit compare"""

from pathlib import Path

import click

from ..api.comparison import DEFAULT_METHODS, DEFAULT_TREATMENTS, compare
from ..api.methods import METHODS, Method
from ..connectivity.treatments import TREATMENTS
from ..io.writing.tables import write_table
from ..runtime.errors import InputError
from . import files, options, reading
from .score import missing_option
from .summary import print_summary


@click.command()
@reading.add_network_options
@reading.add_model_options
@click.option(
    "--method",
    "methods",
    metavar="NAME[:RESOLUTION]",
    multiple=True,
    default=DEFAULT_METHODS,
    help=f"Repeat for each of {', '.join(METHODS)}.",
)
@click.option(
    "--treat",
    "treatments",
    type=click.Choice(TREATMENTS),
    multiple=True,
    default=DEFAULT_TREATMENTS,
    help="Repeat for each treatment.",
)
@click.option("--truth", type=files.INPUT, help="Score each result against this clustering.")
@missing_option
@click.option("-o", "--output", type=files.TABLE, help="Also write the table here.")
@options.threshold
@options.seed
@options.threads
@options.as_json
def command(
    inputs: reading.Inputs,
    methods: tuple[str, ...],
    treatments: tuple[str, ...],
    truth: str | None,
    missing: str | None,
    output: Path | None,
    threshold: str,
    seed: int,
    threads: int | None,
    as_json: bool,
) -> None:
    """Run each method and treatment on EDGES, and tabulate time, coverage and connectivity."""
    parsed_methods = [parse_method(text, seed, inputs.weight_model) for text in methods]
    network = inputs.read_network()
    true_clustering = inputs.read_clustering(truth, network) if truth else None
    table = compare(
        network,
        parsed_methods,
        treatments,
        truth=true_clustering,
        missing=missing,
        threshold=threshold,
        threads=threads,
        progress=True,
    )
    if output:
        write_table(table, output)
    if as_json:
        size = {"nodes": network.node_count, "edges": network.directed_edge_count}
        print_summary({**size, "rows": table.to_dict("records")}, as_json)
    else:
        click.echo(table.round(3).round({"coverage": 1}).to_string(index=False))


def parse_method(text: str, seed: int, weight_model: str) -> Method:
    name, _, resolution_text = text.partition(":")
    try:
        resolution = float(resolution_text) if resolution_text else None
    except ValueError:
        raise InputError(f"--method {text}: the resolution must be a number") from None
    return Method(name, resolution, seed=seed, weight_model=weight_model)
