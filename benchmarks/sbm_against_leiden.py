"""Time SBM selection beside a fast Leiden, on one thread. Needs sc-cluster-libreville."""

import argparse
import time
from functools import partial
from pathlib import Path

import cluster_libreville
import numpy as np
from sbm import find_network, print_row
from scipy.sparse import csr_array

import wellknit as wk


def measure_cpu_seconds(function: partial) -> float:
    start = time.process_time()
    function()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="as for sbm.py")
    data = parser.parse_args().data
    networks = {name: find_network(name, data) for name in ("com-dblp", "biogrid_all")}
    for nodes in (100_000, 1_000_000):
        parameters = wk.LfrParameters(nodes, 10, 500, 0.3, 2.5, 2, 10, 1000)
        networks[f"LFR, {nodes:,} nodes"] = wk.lfr(parameters, seed=1).network
    print_row("Network", "Edges", "Selection, s", "Nested, s", "Leiden, s", "Selection / Leiden")
    print("|---|--:|--:|--:|--:|--:|")
    for name, network in networks.items():
        matrix = csr_array((np.ones(len(network.indices)), network.indices, network.indptr))
        selection, nested, leiden = (
            measure_cpu_seconds(function)
            for function in (
                partial(wk.fit_sbm, network, threads=1),
                partial(wk.fit_sbm, network, "nested", threads=1),
                partial(cluster_libreville.leiden, matrix, seed=0, n_iterations=2, threads=1),
            )
        )
        times = (f"{value:.2f}" for value in (selection, nested, leiden, selection / leiden))
        print_row(name, f"{network.edge_count:,}", *times)


if __name__ == "__main__":
    main()
