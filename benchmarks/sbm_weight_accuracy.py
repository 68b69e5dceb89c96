"""Compare the ARI of block models with the default weight model and without weights.

Prints a Markdown table over the weighted networks of DATA/labelled, read as undirected.
"""

import argparse
from pathlib import Path

import numpy as np
from sbm import print_row

import wellknit as wk

MODELS = {"selected": None, "dc": "dc", "nested": "nested"}
SEEDS = (0, 1)


def compute_mean_ari(network: wk.Network, model: str | None, truth: wk.Clustering) -> float:
    fits = (wk.fit_sbm(network, model, seed=seed, threads=1) for seed in SEEDS)
    memberships = (fit.clustering.membership for fit in fits)
    return np.mean(
        [wk.score(truth.network, b, truth, missing="unlabelled").ari for b in memberships]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    print_row("Network", *(f"{name}, {kind}" for name in MODELS for kind in ("weighted", "plain")))
    print("|---|" + "--:|" * 2 * len(MODELS))
    rows = []
    for path in sorted(parser.parse_args().data.glob("labelled/*.edges.csv.gz")):
        if not (network := wk.read_network(path)).weighted:
            continue
        truth = wk.read_clustering(str(path).replace(".edges.", ".truth."), network)
        inputs = (network, network.plain())
        rows.append([compute_mean_ari(each, m, truth) for m in MODELS.values() for each in inputs])
        print_row(path.name.partition(".")[0], *(f"{ari:.3f}" for ari in rows[-1]))
    print_row("**mean**", *(f"{ari:.3f}" for ari in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
