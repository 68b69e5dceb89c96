"""Time link communities beside the Python packages that compute them, and measure the hub case.

The peers may live in an environment of their own:

    python -m venv peers && peers/bin/pip install cdlib "adaptive-cut[numba]"
    python benchmarks/links.py --data DIRECTORY --peer-python peers/bin/python

Every tool runs in a fresh process on one thread, from edges in memory to the densest cut.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

NETWORKS = [
    "netzschleuder/power.csv.gz",
    "netzschleuder/polblogs.csv.gz",
    "corpus/chess.txt.gz",
    "netzschleuder/internet_as.csv.gz",
    "corpus/email_enron.txt.gz",
]
# The peers store every pair of adjacent edges; with more they take minutes and many gigabytes.
MAX_PAIR_COUNTS = {"wellknit": np.inf, "adaptive-cut": 3e7, "CDlib": 1.5e6}
REPEAT_SECONDS = 1.5  # quicker runs are repeated, and the best counts
HUB_COUNTS, HUB_DEGREE, HUB_CASE_NODE_COUNT, HUB_CASE_EDGE_COUNT = (
    (10, 100),
    10_000,
    200_000,
    1_000_000,
)


@dataclass(frozen=True)
class Timing:
    seconds: float
    communities: int


def run_wellknit(edges):
    import wellknit as wk

    return wk.link_communities(edges, threads=1).community_count


def run_adaptive_cut(edges):
    import adaptive_cut

    return adaptive_cut.link_communities(edges, adaptive=False).cut.n_clusters


def run_cdlib(edges):
    import networkx as nx
    from cdlib.algorithms import hierarchical_link_community

    return len(hierarchical_link_community(nx.Graph(edges.tolist())).communities)


TOOLS = {"wellknit": run_wellknit, "adaptive-cut": run_adaptive_cut, "CDlib": run_cdlib}


def time_in_process(tool, path):
    edges, times = np.load(path), []
    TOOLS[tool](edges[:100])  # imports and compilation are not timed
    while sum(times) < REPEAT_SECONDS:
        start = time.process_time()
        communities = TOOLS[tool](edges)
        times.append(time.process_time() - start)
    return Timing(min(times), int(communities))


def run_json_command(command):
    """The last line of a command's output, and its peak memory in bytes."""
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return json.loads(output.splitlines()[-1]), usage.ru_maxrss * 1024


def count_edge_pairs(network):
    return int(np.sum(network.degrees * (network.degrees - 1) // 2))


def compare_tools(data, peer_python, directory):
    import wellknit as wk

    print("| network | edges | pairs | wellknit, s | adaptive-cut, s | CDlib, s | communities |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name in NETWORKS:
        network = wk.read_network(data / name)
        np.save(directory / "edges.npy", np.column_stack(network.edges()))
        timings = {}
        for tool in (tool for tool in TOOLS if count_edge_pairs(network) <= MAX_PAIR_COUNTS[tool]):
            python = sys.executable if tool == "wellknit" else peer_python
            result, _ = run_json_command(
                [python, __file__, "--time", tool, directory / "edges.npy"]
            )
            timings[tool] = Timing(**result)
        wellknit_seconds = timings["wellknit"].seconds
        cells = {
            tool: f"{t.seconds:.3g} ({t.seconds / wellknit_seconds:.0f}x)"
            for tool, t in timings.items()
        }
        row = [
            Path(name).name.split(".")[0],
            f"{network.edge_count:,}",
            f"{count_edge_pairs(network):,}",
        ]
        row += [
            f"{wellknit_seconds:.3g}",
            cells.get("adaptive-cut", "not run"),
            cells.get("CDlib", "not run"),
        ]
        row.append(" / ".join(f"{timing.communities:,}" for timing in timings.values()))
        print(f"| {' | '.join(row)} |", flush=True)


def build_hub_network(hub_count):
    """Hubs have random neighbours; random edges bring the total to `HUB_CASE_EDGE_COUNT`."""
    import wellknit as wk

    rng, others = np.random.default_rng(0), np.arange(hub_count, HUB_CASE_NODE_COUNT)
    spokes = [rng.choice(others, HUB_DEGREE, replace=False) for _ in range(hub_count)]
    random_edges = rng.choice(others, (2, HUB_CASE_EDGE_COUNT - hub_count * HUB_DEGREE))
    sources = np.append(np.repeat(np.arange(hub_count), HUB_DEGREE), random_edges[0])
    return wk.Network.from_indices(
        sources, np.append(spokes, random_edges[1]), np.arange(HUB_CASE_NODE_COUNT)
    )


def measure_hubs(directory):
    import wellknit as wk

    print(f"| hubs of degree {HUB_DEGREE:,} | edges | pairs | `wellknit links`, s | peak MB |")
    print("|--:|--:|--:|--:|--:|")
    for hub_count in HUB_COUNTS:
        network = build_hub_network(hub_count)
        wk.write_network(network, directory / "hubs.csv")
        command = [sys.executable, "-c", "from wellknit.cli.main import main; main()", "links"]
        command += [
            directory / "hubs.csv",
            "-o",
            directory / "links.csv",
            "--threads",
            "1",
            "--json",
        ]
        summary, peak = run_json_command(command)
        row = [
            hub_count,
            network.edge_count,
            count_edge_pairs(network),
            round(summary["seconds"], 1),
            peak >> 20,
        ]
        print(f"| {' | '.join(f'{cell:,}' for cell in row)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, help="the data directory; without it, hubs only")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python with the peers")
    parser.add_argument("--time", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.time:
        print(json.dumps(asdict(time_in_process(*arguments.time))))
        return
    with TemporaryDirectory() as directory:
        if arguments.data:
            compare_tools(arguments.data, arguments.peer_python, Path(directory))
            print()
        measure_hubs(Path(directory))


if __name__ == "__main__":
    main()
