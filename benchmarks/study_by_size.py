"""SBM+WCC beside Leiden-CPM+CM on one LFR condition of the paper, as the network grows.

docs/reproduction.md uses it to explain where our small networks and the paper's large ones differ.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd
import yaml

import wellknit as wk
from wellknit.scores import MEASURES
from wellknit_study.figures.documents import format_markdown
from wellknit_study.pipeline.catalogue import read_catalogue

RUNS = {
    "SBM+WCC": (wk.Method("sbm", seed=1), "wcc"),
    "Leiden-CPM+CM": (wk.Method("leiden-cpm", resolution=0.001, seed=1), "cm"),
}


def compute_scores(parameters: wk.LfrParameters) -> dict[str, str]:
    generated, row = wk.lfr(parameters, seed=1), {"Nodes": f"{parameters.nodes:,}"}
    for name, (method, treatment) in RUNS.items():
        clustering = wk.cluster(
            generated.network, method, treatment=treatment, threads=1
        ).clustering
        score = wk.score(generated.network, clustering, generated.truth, missing="outliers")
        mean = sum(getattr(score, measure) for measure in MEASURES) / len(MEASURES)
        row |= {f"{name}: AGRI": f"{100 * score.agri:.1f}", f"{name}: mean": f"{100 * mean:.1f}"}
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("condition", help="such as lfr-cit_patents-0.001")
    parser.add_argument("nodes", type=int, nargs="+")
    arguments = parser.parse_args()
    config = yaml.safe_load(Path("config/config.yaml").read_text())
    published = wk.LfrParameters(**read_catalogue(config)[arguments.condition].lfr)
    rows = [compute_scores(replace(published, nodes=nodes)) for nodes in arguments.nodes]
    print(format_markdown(pd.DataFrame(rows)))


if __name__ == "__main__":
    main()
