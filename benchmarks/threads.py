"""Time a single model, the nested model and `auto` on one thread and on two. Needs idle cores."""

import argparse
import time
from pathlib import Path
from statistics import median

import numpy as np
from sbm import find_network, print_row

import wellknit as wk

METHODS = ("sbm-dc", "sbm-pp", "sbm", "sbm-nested", "auto")
MIN_TOTAL_SECONDS = 3  # a faster fit is repeated for this long, and its median time used


def measure_speedup(network: wk.Network, method: str) -> str:
    seconds: dict[int, list[float]] = {1: [], 2: []}
    results = {}
    while sum(seconds[1]) < MIN_TOTAL_SECONDS:
        for thread_count, times in seconds.items():
            start = time.perf_counter()
            result = wk.cluster(network, method, treatment="none", threads=thread_count)
            times.append(time.perf_counter() - start)
            results[thread_count] = result.clustering.membership
    assert np.array_equal(*results.values()), "the threads changed the result"
    serial_seconds, parallel_seconds = map(median, seconds.values())
    return f"{serial_seconds / parallel_seconds:.2f} ({serial_seconds:.1f} s)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="as for sbm.py")
    parser.add_argument("--networks", nargs="+", default=["linux"])
    options = parser.parse_args()
    networks = {name: find_network(name, options.data) for name in options.networks}
    networks["LFR"] = wk.lfr(wk.LfrParameters(nodes=250_000, mean_degree=10), seed=1).network
    print_row("Network", "Edges", *(f"`{method}`" for method in METHODS))
    print("|---|" + "--:|" * (1 + len(METHODS)))
    for name, network in networks.items():
        print_row(
            name,
            f"{network.edge_count:,}",
            *(measure_speedup(network, method) for method in METHODS),
        )


if __name__ == "__main__":
    main()
