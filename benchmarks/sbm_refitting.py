"""Time a refit from the previous partition beside a new fit, after 1% of the edges are rewired.

Prints the ratio of CPU times on one thread, and the refit's description length over the new fit's.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from sbm import find_network, format_percent, print_row

import wellknit as wk

NETWORKS = "polblogs power bitcoin_trust internet_as jdk chess reactome email_enron cit-HepPh"
MODELS = (None, "dc", "pp", "nested")


def rewire_edges(network: wk.Network) -> wk.Network:
    rng, edges = np.random.default_rng(0), np.column_stack(network.edges())
    rows = rng.choice(len(edges), len(edges) // 100, replace=False)
    edges[rows] = rng.integers(network.node_count, size=(len(rows), 2))
    return network.with_edges(*edges.T)


def compare_refit(previous: wk.Network, current: wk.Network, model: str | None) -> np.ndarray:
    results = []
    for initial in (wk.fit_sbm(previous, model, threads=1), None):
        start = time.process_time()
        fit = wk.fit_sbm(current, model, initial=initial, seed=1, threads=1)
        results.append((time.process_time() - start, fit.description_length))
    return np.divide(*results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="as for sbm.py")
    parser.add_argument("--networks", nargs="+", default=NETWORKS.split())
    options = parser.parse_args()
    print_row("Network", *(model or "selected" for model in MODELS))
    print("|---|" + "--:|" * len(MODELS))
    rows = []
    for name in options.networks:
        previous = find_network(name, options.data)
        rows.append([compare_refit(previous, rewire_edges(previous), model) for model in MODELS])
        print_row(name, *(f"{ratio:.2f}, {format_percent(total)}" for ratio, total in rows[-1]))
    means = np.exp(np.log(rows).mean(axis=0))
    print_row("**geometric mean**", *(f"{r:.2f}, {format_percent(total)}" for r, total in means))


if __name__ == "__main__":
    main()
