"""Time reading an edge list beside pandas and igraph, and print a Markdown table.

The files are random edge lists, written to a temporary directory. Each reader runs in a process of
its own, so that its peak memory is its own. Seconds and memory exclude imports. wellknit and
igraph build the simple graph; pandas only parses the table.
"""

import argparse
import importlib
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

EDGES_PER_NODE = 10
BATCH_ROWS = 1_000_000
LABELS = {"integers": "", "text": "node-"}
READERS = ("wellknit", "pandas", "igraph")


def write_edges(path: Path, edge_count: int, prefix: str) -> None:
    import pyarrow as pa
    from pyarrow import csv

    rng = np.random.default_rng(0)
    labels = pa.array([f"{prefix}{node}" for node in range(edge_count // EDGES_PER_NODE + 2)])
    write_options = csv.WriteOptions(include_header=False, delimiter=" ", quoting_style="none")
    with path.open("wb") as file:
        for start in range(0, edge_count, BATCH_ROWS):
            endpoints = rng.integers(len(labels), size=(2, min(BATCH_ROWS, edge_count - start)))
            csv.write_csv(
                pa.table([labels.take(side) for side in endpoints], ["u", "v"]), file, write_options
            )


def get_peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def measure_reader(reader: str, path: Path) -> tuple[float, int]:
    """Return the seconds, and the growth of peak memory."""
    import igraph
    import pandas as pd

    from wellknit import read_network

    for module in ("wellknit.io.tables.text_rows", "pyarrow.csv"):
        importlib.import_module(module)  # excludes the lazy imports from the time

    read = {
        "wellknit": lambda: read_network(path),
        "pandas": lambda: pd.read_csv(path, sep=" ", header=None),
        "igraph": lambda: igraph.Graph.Read_Ncol(str(path), directed=False).simplify(),
    }[reader]
    before, start = get_peak_bytes(), time.perf_counter()
    read()
    return time.perf_counter() - start, get_peak_bytes() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--labels", choices=LABELS, nargs="+", default=list(LABELS))
    parser.add_argument("--readers", choices=READERS, nargs="+", default=READERS)
    options = parser.parse_args()
    print("| edges | labels | reader | seconds | peak bytes per edge |\n|--:|---|---|--:|--:|")
    executor = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with executor, TemporaryDirectory() as directory:
        path = Path(directory, "edges.txt")
        for edges in options.edges:
            for labels in options.labels:
                executor.submit(write_edges, path, edges, LABELS[labels]).result()
                for reader in options.readers:
                    seconds, memory = executor.submit(measure_reader, reader, path).result()
                    cells = f"{edges:,}", labels, reader, f"{seconds:.2f}", f"{memory / edges:.0f}"
                    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
