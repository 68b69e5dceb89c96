"""Checks that an installed wheel's command recovers three cliques, and prints no Python warning.

It needs no extras. With --report it also writes a report, which needs the extra `plots`.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path


def run_wellknit(directory, arguments):
    command = ["wellknit", *arguments.split(), "--json"]
    process = subprocess.run(command, cwd=directory, capture_output=True)
    # A warning from a finaliser is printed, but does not change the exit status.
    assert process.returncode == 0 and b"Warning" not in process.stderr, process.stderr.decode()
    return json.loads(process.stdout)


def main():
    cliques = [[f"{name}{number}" for number in range(12)] for name in ("a", "é", "東")]
    edges = [pair for clique in cliques for pair in itertools.combinations(clique, 2)]
    edges += itertools.pairwise(clique[0] for clique in cliques)
    truth = [(node, clique[0]) for clique in cliques for node in clique]
    tables = {"e.csv": [("source", "target"), *edges], "t.csv": [("node_id", "cluster_id"), *truth]}
    with tempfile.TemporaryDirectory() as directory:
        for name, rows in tables.items():
            Path(directory, name).write_text(
                "".join(f"{a},{b}\n" for a, b in rows), encoding="utf-8"
            )
        run_wellknit(directory, "cluster e.csv -o c.csv")
        assert run_wellknit(directory, "profile e.csv c.csv")["well_connected"] == len(cliques)
        assert run_wellknit(directory, "score e.csv c.csv --truth t.csv")["ari"] == 1
        if "--report" in sys.argv:
            example = ["wellknit", "example", "les_miserables", "-o", "m.csv"]
            subprocess.run(example, cwd=directory, check=True)
            run_wellknit(directory, "cluster m.csv -o k.csv --report k.html")
            assert "<svg" in Path(directory, "k.html").read_text(encoding="utf-8")
    assert (files("wellknit") / "report" / "templates" / "page.html").is_file()
    print("the installed wheel works")


if __name__ == "__main__":
    main()
