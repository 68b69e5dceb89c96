"""wellknit predict"""

from pathlib import Path
from time import perf_counter

import click
import numpy as np

from ..core.arrays import Labels
from ..io.edge_tables import read_edge_table
from ..io.names import EDGES
from ..io.options import EdgeOptions, TableOptions
from ..io.source import EDGE_MEMBER, open_source
from ..io.tables.delimited import parse_table
from ..io.writing.tables import check_sheet_size, write_table
from ..runtime.errors import InputError
from ..sbm.prediction import predict_edges
from . import files, options, reading
from .summary import print_summary


@click.command()
@reading.add_network_options
@reading.add_model_options
@click.option("-o", "--output", type=files.TABLE, required=True, help="The table to write.")
@click.option("--pairs", type=files.INPUT, help="Score these pairs, in the form of an edge list.")
@click.option("--top", type=int, metavar="N", help="Or find the N most probable absent pairs.")
@click.option("--effort", default=1.0, help="Multiplies the sweeps between posterior samples.")
@options.seed
@options.threads
@options.as_json
def command(
    inputs: reading.Inputs,
    output: Path,
    pairs: str | None,
    top: int | None,
    effort: float,
    seed: int,
    threads: int | None,
    as_json: bool,
) -> None:
    """Score pairs of nodes as missing edges of EDGES, and write source,target,score."""
    start = perf_counter()
    if (pairs is None) == (top is None):
        raise click.UsageError("give either --pairs or --top")
    if pairs == inputs.edges == "-":
        raise InputError("standard input can hold the network or the pairs, not both")
    network = inputs.read_network()
    labels = None if pairs is None else read_pairs(pairs, inputs)
    check_sheet_size(top or 0 if labels is None else len(labels), output)
    table = predict_edges(
        network,
        labels,
        top=top,
        weight_model=inputs.weight_model,
        seed=seed,
        effort=effort,
        threads=threads,
        progress=True,
    )
    write_table(table, output)
    summary = {"nodes": network.node_count, "edges": network.directed_edge_count}
    print_summary({**summary, "pairs": len(table), "seconds": perf_counter() - start}, as_json)


def read_pairs(path: str, inputs: reading.Inputs) -> Labels:
    """The labels of each row, with the file's order and repeats."""
    edge_options = EdgeOptions(weights=False, bipartite=inputs.bipartite)
    table_options = TableOptions(EDGES, hashtags=inputs.hashtags, edges=edge_options)
    source = open_source(path, inputs.encoding, EDGE_MEMBER)
    rows = read_edge_table(parse_table(source, table_options, None))
    return rows.keys[np.column_stack([rows.sources, rows.targets])]
