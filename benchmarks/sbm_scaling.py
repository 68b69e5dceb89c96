"""Run `wellknit cluster` from file to well-connected clusters on ever larger LFR networks.

Prints a Markdown table of time and peak memory, with a checksum of each output.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("wellknit"))
LFR = "--max-degree 500 --mu 0.3 --tau1 2.5 --tau2 2 --min-size 10 --max-size 1000"


def run_subprocess(arguments: str, directory: Path) -> tuple[dict, float]:
    """The command's summary, and its peak memory in GB."""
    command = [COMMAND, *arguments.split(), "--json"]
    with subprocess.Popen(command, cwd=directory, stdout=subprocess.PIPE) as process:
        summary = json.load(process.stdout)
        return summary, os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[30_000, 300_000, 3_000_000])
    parser.add_argument("--mean-degree", type=float, default=10)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    options = parser.parse_args()

    print("| Nodes | Edges | Threads | Seconds | Peak GB | Output |\n|--:|--:|--:|--:|--:|---|")
    for nodes in options.nodes:
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            size = f"--nodes {nodes} --mean-degree {options.mean_degree}"
            run_subprocess(f"generate lfr {size} {LFR} -o edges.csv --truth truth.csv", directory)
            for threads in options.threads:
                summary, memory = run_subprocess(
                    f"cluster edges.csv -o out.csv --method sbm --threads {threads}", directory
                )
                digest = hashlib.sha256((directory / "out.csv").read_bytes()).hexdigest()[:8]
                print(
                    f"| {nodes:,} | {summary['edges']:,} | {threads} | {summary['seconds']:.1f} "
                    f"| {memory:.2f} | {digest} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
