"""Measure what the native search's options buy: effort, connected blocks, and accuracy on LFR.

Prints three Markdown tables, in about three minutes.
"""

import argparse
from pathlib import Path
from statistics import geometric_mean

from sbm import SETS, find_network, format_percent, print_row, time_fit

import wellknit as wk

EFFORTS = (0.3, 1, 3, 10)
MAX_EDGE_COUNT = 250_000


def measure_effort(networks: dict[str, wk.Network]) -> None:
    runs = {
        effort: [time_fit(wk.fit_sbm, each, effort=effort, threads=1) for each in networks.values()]
        for effort in EFFORTS
    }
    print("| Effort | Time | Description length |\n|--:|--:|--:|")
    for effort in EFFORTS:
        pairs = list(zip(runs[effort], runs[1], strict=True))
        time = geometric_mean(run[1] / baseline[1] for run, baseline in pairs)
        length = geometric_mean(
            run[0].description_length / baseline[0].description_length for run, baseline in pairs
        )
        print_row(f"{effort:g}", f"{time:.2f}x", format_percent(length))


def measure_connected_fits(networks: dict[str, wk.Network]) -> None:
    print("| Network | SBM | SBM+CC, best model | Connected search |\n|---|--:|--:|--:|")
    for name, network in networks.items():
        unconstrained = wk.fit_sbm(network)
        components = wk.cc(network, unconstrained.clustering)
        lengths = (
            unconstrained.description_length,
            min(wk.description_length(network, components, m).total for m in ("dc", "ndc", "pp")),
            wk.fit_sbm(network, connected=True).description_length,
        )
        print_row(name, *(f"{length:,.0f}" for length in lengths))


def measure_accuracy(directories: list[Path]) -> None:
    print("| LFR network | Engine | ARI | NMI |\n|---|---|--:|--:|")
    for directory in directories:
        network = wk.read_network(directory / "network.dat.gz")
        truth = wk.read_clustering(directory / "community.dat.gz", network)
        for engine in ("native", "graph-tool"):
            clustering = wk.cluster(network, wk.Method("sbm", engine=engine)).clustering
            scores = wk.score(network, clustering, truth, missing="outliers")
            print_row(directory.name, engine, f"{scores.ari:.3f}", f"{scores.nmi:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="as for sbm.py, with lfr/NAME/")
    data = parser.parse_args().data
    networks = {name: find_network(name, data) for name in SETS["held-out"].split()}
    networks = {name: each for name, each in networks.items() if each.edge_count < MAX_EDGE_COUNT}
    measure_effort(networks)
    print()
    measure_connected_fits(networks)
    print()
    measure_accuracy(sorted(path.parent for path in data.glob("lfr/*/network.dat.gz")))


if __name__ == "__main__":
    main()
