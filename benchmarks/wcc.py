"""Time WCC beside the authors' program on the same files, one thread each.

The peer is constrained_clustering (github.com/MinhyukPark/constrained-clustering), built by you.
Both times are of the whole process, from the files to the written clusters. Prints a Markdown
table. The default cases take about ten minutes, nearly all of it the peer's.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import wellknit as wk

# The summary is over networks of this size. On smaller ones Python's start-up dominates.
LARGE_EDGES = 400_000
REPEATS = 3  # wellknit's runs are short enough for noise to show; the median is reported

CASES = (
    "netzschleuder/power.csv.gz:sbm-dc",
    "netzschleuder/power.csv.gz:one",
    "netzschleuder/chicago_road.csv.gz:leiden-mod",
    "netzschleuder/internet_as.csv.gz:sbm-dc",
    "netzschleuder/internet_as.csv.gz:sbm-pp",
    "netzschleuder/internet_as.csv.gz:leiden-mod",
    "netzschleuder/advogato.csv.gz:one",
    "netzschleuder/pgp_strong.csv.gz:sbm-pp",
    "netzschleuder/pgp_strong.csv.gz:leiden-mod",
    "corpus/email_enron.txt.gz:sbm-dc",
    "corpus/email_enron.txt.gz:leiden-mod",
    "corpus/email_enron.txt.gz:leiden-cpm=0.001",
    "snap/cit-HepPh.txt.gz:leiden-cpm=0.001",
    "snap/com-dblp.tsv.gz:leiden-cpm=0.01",
    "netzschleuder/google.csv.gz:sbm-dc",
    "netzschleuder/inploid.csv.gz:sbm-pp",
    "corpus/gowalla.txt.gz:leiden-cpm=0.01",
    "lfr=100000:truth",
    "lfr=1000000:truth",
)


@dataclass(frozen=True)
class Run:
    seconds: float
    clusters: int
    coverage: float


def make_input(case: str, data: Path) -> wk.Clustering:
    source, _, method = case.rpartition(":")
    if source.startswith("lfr="):
        nodes = int(source.removeprefix("lfr="))
        parameters = wk.LfrParameters(nodes, 10, 500, 0.3, 2.5, 1.5, min_size=10, max_size=1000)
        generated = wk.lfr(parameters)
        network = generated.network
        if method == "truth":
            return generated.truth
    else:
        network = wk.read_network(data / source, plain=True)
    if method == "one":
        return wk.Clustering.from_ids(network, np.zeros(network.node_count, int))
    name, _, resolution = method.partition("=")
    return wk.Method(name, float(resolution) if resolution else None).run(network).clustering


def generate_permutations(
    clustering: wk.Clustering, permutation_count: int
) -> Iterator[wk.Clustering]:
    """Yield `clustering`, then `permutation_count` copies with permuted node ids."""
    yield clustering
    first, second = clustering.network.edges()
    nodes = np.arange(clustering.network.node_count)
    for seed in range(1, permutation_count + 1):
        new_ids = np.random.default_rng(seed).permutation(nodes)
        network = wk.Network.from_indices(new_ids[first], new_ids[second], nodes)
        yield wk.Clustering(network, clustering.membership[np.argsort(new_ids)])


def write_input(clustering: wk.Clustering, directory: Path) -> None:
    """Plain CSV with a header, integer labels and no isolated node, as the peer needs."""
    first, second = clustering.network.edges()
    nodes = np.flatnonzero(clustering.network.degrees)
    wk.write_table({"source": first, "target": second}, directory / "edges.csv")
    table = {"node_id": nodes, "cluster_id": clustering.membership[nodes]}
    wk.write_table(table, directory / "clusters.csv")


def run_timed(command: str, arguments: str, directory: Path) -> tuple[float, bytes]:
    start = time.perf_counter()
    process = subprocess.run(
        [command, *arguments.split()], cwd=directory, capture_output=True, check=True
    )
    return time.perf_counter() - start, process.stdout


def run_wellknit(directory: Path) -> Run:
    command = str(Path(sys.executable).with_name("wellknit"))
    arguments = "treat edges.csv clusters.csv -o wellknit.csv --threads 1 --json"
    runs = [run_timed(command, arguments, directory) for _ in range(REPEATS)]
    summary = json.loads(runs[0][1])
    return Run(
        statistics.median(seconds for seconds, _ in runs), summary["clusters"], summary["coverage"]
    )


def run_peer(peer: Path, directory: Path) -> Run:
    arguments = (
        "MincutOnly --edgelist edges.csv --existing-clustering clusters.csv --num-processors 1 "
        "--output-file peer.csv --log-file peer.log --connectedness-criterion 1log_10(n)"
    )
    seconds, _ = run_timed(str(peer.resolve()), arguments, directory)
    result = wk.read_clustering(directory / "peer.csv", wk.read_network(directory / "edges.csv"))
    return Run(seconds, result.cluster_count, result.coverage)


def print_ratios(title: str, ratios: list[float]) -> None:
    if ratios:
        print(
            f"- {title}: geometric mean {statistics.geometric_mean(ratios):.0f}x over "
            f"{len(ratios)} cases, from {min(ratios):.1f}x to {max(ratios):.0f}x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, required=True, help="the authors' executable")
    parser.add_argument("--data", type=Path, default=Path(), help="the directory of the networks")
    parser.add_argument("--renamings", type=int, default=0, help="more runs of each case")
    parser.add_argument(
        "cases",
        nargs="*",
        default=CASES,
        metavar="NETWORK:INPUT",
        help="a file or lfr=NODES; then METHOD, METHOD=RESOLUTION, one (a single cluster) or truth",
    )
    options = parser.parse_args()

    print(
        "| Network | Input | Nodes | Edges | Peer, s | wellknit, s | Ratio "
        "| Clusters (peer) | Coverage, % (peer) |\n|---|---|" + "--:|" * 7
    )
    large: list[float] = []
    small: list[float] = []
    inputs = (
        (case, clustering)
        for case in options.cases
        for clustering in generate_permutations(make_input(case, options.data), options.renamings)
    )
    for case, clustering in inputs:
        with tempfile.TemporaryDirectory() as directory:
            write_input(clustering, Path(directory))
            own_run, peer = run_wellknit(Path(directory)), run_peer(options.peer, Path(directory))
        edges, ratio = clustering.network.edge_count, peer.seconds / own_run.seconds
        (large if edges >= LARGE_EDGES else small).append(ratio)
        source, _, method = case.rpartition(":")
        print(
            f"| {Path(source).name.split('.')[0]} | {method} | {clustering.network.node_count:,} "
            f"| {edges:,} | {peer.seconds:.2f} | {own_run.seconds:.2f} | {ratio:,.1f} "
            f"| {own_run.clusters:,} ({peer.clusters:,}) "
            f"| {own_run.coverage:.2f} ({peer.coverage:.2f}) |",
            flush=True,
        )
    print()
    print_ratios(f"{LARGE_EDGES:,} edges or more", large)
    print_ratios("Smaller networks", small)


if __name__ == "__main__":
    main()
