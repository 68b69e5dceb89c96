"""Project the time from file to well-connected clusters on many cores, using only one.

Builds the extension with projection/runtime/parallel.hpp, which times each task of each parallel
loop, and runs `wellknit cluster --method sbm`. The projection charges nothing for sharing memory.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sbm_scaling import LFR, run_subprocess

HERE = Path(__file__).resolve().parent
MAIN = "from wellknit.cli.main import main; main()"


def build_extension(directory: Path) -> None:
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--target",
        directory,
    ]
    flags = {"CXXFLAGS": f"-iquote {HERE / 'projection'}"}
    subprocess.run([*install, HERE.parent], env=os.environ | flags, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, default=16)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        build_extension(directory)
        size = f"--nodes {options.nodes} --mean-degree 10"
        run_subprocess(f"generate lfr {size} {LFR} -o edges.csv --truth truth.csv", directory)
        cluster = f"cluster edges.csv -o out.csv --method sbm --threads {options.threads}".split()
        # Without `site`, an editable install cannot put its own extension first.
        path = {"PYTHONPATH": os.pathsep.join([name, *sys.path[1:]])}
        command = [sys.executable, "-S", "-c", MAIN, *cluster]
        start = time.perf_counter()
        process = subprocess.run(
            command,
            cwd=directory,
            env=os.environ | path,
            capture_output=True,
            text=True,
            check=True,
        )
        total = time.perf_counter() - start

    print(f"| Phase | One thread, s | Longest tasks, s | {options.threads} threads, projected, s |")
    print("|---|--:|--:|--:|")
    serial, parallel = total, 0.0
    for line in process.stderr.splitlines():
        if line.startswith("phase "):
            file, *seconds = line.removeprefix("phase ").rsplit(maxsplit=3)
            task_seconds, longest, projected = map(float, seconds)
            serial, parallel = serial - task_seconds, parallel + projected
            print(f"| {file} | {task_seconds:.2f} | {longest:.2f} | {projected:.2f} |")
    print(f"| serial | {serial:.2f} | | {serial:.2f} |")
    print(f"| **all** | {total:.2f} | | {serial + parallel:.2f} |")
    print(f"\nSerial: {serial / total:.0%}. Projected gain: {total / (serial + parallel):.1f}.")


if __name__ == "__main__":
    main()
