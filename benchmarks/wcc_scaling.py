"""Measure how WCC's time and memory grow with the network, and what a second thread gives.

Prints Markdown tables, in about six minutes. Times are of the treatment alone, on one thread.
Memory is the network's own arrays plus the most that the treatment adds; measuring it needs Linux.
"""

import argparse
import multiprocessing
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from wcc_shapes import (
    HARD_SHAPES,
    PARALLEL_SHAPES,
    SLOW_SHAPES,
    THRESHOLDS,
    make_dense,
    make_many_clusters,
    make_single_cluster,
)

import wellknit as wk
from wellknit.connectivity.threshold import DEFAULT_THRESHOLD

TABLES = ("growth", "threads", "dense")
MIN_TOTAL_SECONDS = 1.5  # a faster run is repeated for this long, and its best time used


@dataclass(frozen=True)
class Measurement:
    edges: int
    seconds: float
    bytes_per_edge: float


def measure_best_time(
    clustering: wk.Clustering, thread_count: int, threshold: str = DEFAULT_THRESHOLD
) -> float:
    times: list[float] = []
    while sum(times) < MIN_TOTAL_SECONDS:
        start = time.perf_counter()
        wk.wcc(clustering.network, clustering, threshold=threshold, threads=thread_count)
        times.append(time.perf_counter() - start)
    return min(times)


def read_resident_bytes(field: str) -> int:
    (kibibytes,) = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kibibytes)


def measure_wcc(clustering: wk.Clustering, threshold: str) -> Measurement:
    network = clustering.network
    wk.wcc([(0, 1)], [0, 0])  # finishes the imports
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = read_resident_bytes("VmRSS")
    seconds = measure_best_time(clustering, 1, threshold)
    input_arrays = (network.indptr, network.indices, network.keys, clustering.membership)
    memory = read_resident_bytes("VmHWM") - before + sum(array.nbytes for array in input_arrays)
    return Measurement(network.edge_count, seconds, memory / network.edge_count)


def print_growth(
    name: str, make_input: Callable[[int], wk.Clustering], max_edge_count: int, threshold: str
) -> None:
    runs = []
    for edge_count in (max_edge_count // 100, max_edge_count // 10, max_edge_count):
        # A new process cannot reuse memory that the generator has freed.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            runs.append(pool.apply(measure_wcc, [make_input(edge_count), threshold]))
    times = " | ".join(f"{run.seconds:.3f}" for run in runs)
    growth = " | ".join(f"{runs[i + 1].seconds / runs[i].seconds:.1f}" for i in range(2))
    last = runs[-1]
    print(
        f"| {name} | {last.edges:,} | {times} | {growth} | {last.bytes_per_edge:.0f} |", flush=True
    )


def print_growths(edge_count: int, name_pattern: str) -> None:
    print(
        "| Input | Edges | A hundredth, s | A tenth, s | Full size, s | First growth "
        "| Second growth | Bytes per edge |\n|---|" + "--:|" * 7
    )
    if re.search(name_pattern, "many clusters"):
        print_growth("many clusters", make_many_clusters, edge_count, DEFAULT_THRESHOLD)
    for shape in HARD_SHAPES + SLOW_SHAPES:
        if re.search(name_pattern, name := shape.__name__.removeprefix("make_").replace("_", " ")):
            max_edge_count = edge_count // (10 if shape in SLOW_SHAPES else 1)
            threshold = THRESHOLDS.get(shape, DEFAULT_THRESHOLD)
            print_growth(name, partial(make_single_cluster, shape), max_edge_count, threshold)


def print_threads(edge_count: int, files: list[Path]) -> None:
    def generate_inputs() -> Iterator[tuple[str, wk.Clustering]]:
        yield "many clusters", make_many_clusters(edge_count)
        for shape in PARALLEL_SHAPES:
            size = edge_count // (10 if shape in SLOW_SHAPES else 1)
            yield (
                shape.__name__.removeprefix("make_").replace("_", " "),
                make_single_cluster(shape, size),
            )
        for file in files:
            network = wk.read_network(file)
            yield file.name, wk.Clustering.from_ids(network, np.zeros(network.node_count, int))

    print("\n| Input | Edges | One thread, s | Two threads, s | Ratio | Same result |")
    print("|---|--:|--:|--:|--:|---|")
    for name, clustering in generate_inputs():
        serial_seconds, parallel_seconds = (
            measure_best_time(clustering, thread_count) for thread_count in (1, 2)
        )
        results = (wk.wcc(clustering.network, clustering, threads=n).membership for n in (1, 2))
        print(
            f"| {name} | {clustering.network.edge_count:,} | {serial_seconds:.2f} "
            f"| {parallel_seconds:.2f} | {serial_seconds / parallel_seconds:.2f} "
            f"| {'yes' if np.array_equal(*results) else 'NO'} |",
            flush=True,
        )


def print_dense_cut(edge_count: int) -> None:
    """Time the minimum cut of one dense cluster with wellknit and with VieCut (chszlablib)."""
    import chszlablib

    clustering = make_single_cluster(make_dense, edge_count)
    network = clustering.network
    graph = chszlablib.Graph.from_csr(network.indptr, network.indices)
    print("\n| Nodes | Edges | Program | Cut | Seconds |\n|--:|--:|---|--:|--:|")
    programs: dict[str, Callable[[], int]] = {
        "wellknit": lambda: int(wk.cluster_cuts(network, clustering, threads=1)[0]),
        "VieCut": lambda: (
            chszlablib.Decomposition.mincut(graph, algorithm="exact", threads=1).cut_value
        ),
    }
    for name, cut in programs.items():
        start = time.perf_counter()
        value = cut()
        seconds = time.perf_counter() - start
        print(
            f"| {network.node_count:,} | {network.edge_count:,} | {name} | {value} "
            f"| {seconds:.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=float, default=3e7, help="the full size")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    parser.add_argument(
        "--only", default="", metavar="REGEX", help="the inputs whose growth to time"
    )
    parser.add_argument("--files", type=Path, nargs="+", default=[], help="more inputs for threads")
    options = parser.parse_args()
    if "growth" in options.tables:
        print_growths(int(options.edges), options.only)
    if "threads" in options.tables:
        print_threads(int(options.edges) // 3, options.files)
    if "dense" in options.tables:
        print_dense_cut(int(options.edges) // 15)


if __name__ == "__main__":
    main()
