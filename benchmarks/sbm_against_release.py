"""Time the native search beside another build of wellknit, on the networks of sbm.py.

The two take turns on one thread, with four seeds.
Prints geometric means of CPU time and description length, relative to the release's.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from sbm import SETS, format_percent, print_row

MODELS = (None, "dc", "pp", "nested")
# Only names that every release has.
FIT_SCRIPT = """
import json, sys, time, numpy as np, wellknit as wk
network = wk.read_network(sys.argv[1])
wk.fit_sbm(np.array([[0, 1]]))
rows = []
for model in json.loads(sys.argv[2]):
    start = time.process_time()
    lengths = [wk.fit_sbm(network, model, seed=s, threads=1).description_length for s in range(4)]
    rows.append((time.process_time() - start, sum(lengths)))
print(json.dumps(rows))
"""


def run_subprocess(python: str, path: Path) -> list[tuple[float, float]]:
    return json.loads(subprocess.check_output([python, "-c", FIT_SCRIPT, path, json.dumps(MODELS)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="as for sbm.py")
    parser.add_argument("--python", required=True, help="one that has the other build installed")
    options = parser.parse_args()
    print("| Set | Model | Time | Description length |\n|---|---|--:|--:|")
    for name in ("tuning", "held-out"):
        paths = [next(options.data.glob(f"*/{each}.*")) for each in SETS[name].split()]
        runs = [
            (run_subprocess(sys.executable, path), run_subprocess(options.python, path))
            for path in paths
        ]
        for i, model in enumerate(MODELS):
            time, length = (
                geometric_mean(native[i][j] / reference[i][j] for native, reference in runs)
                for j in (0, 1)
            )
            print_row(name, model or "selected", f"{time:.2f}x", format_percent(length))


if __name__ == "__main__":
    main()
