"""Measure `auto` beside igraph's Leiden and SBM+WCC, on one thread. Times are CPU seconds.

planted: the clusters, where they are known.
labelled: the communities, levels and confidence against real labels.
seeds: the agreement of two runs, with the nodes renamed.
large: the time on large networks.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy_suites import Case, load_labelled_cases, load_planted_cases, read_real_network
from sklearn.metrics import adjusted_rand_score, roc_auc_score
from sklearn.metrics.cluster import contingency_matrix

import wellknit as wk

RESOLUTIONS = np.geomspace(1 / 16, 16, 17)  # from which Leiden's best is picked in hindsight
type Row = dict[str, str | float]


def time_method(network: wk.Network, method: wk.Method) -> tuple[wk.Clustered, float]:
    start = time.process_time()
    treatment = "none" if method.name == "leiden-mod" else "wcc"
    result = wk.cluster(network, method, treatment=treatment, threads=1)
    _ = result.confidence  # computed on first use
    return result, time.process_time() - start


def compute_ari(case: Case, clustering: wk.Clustering) -> float:
    return adjusted_rand_score(case.truth[case.truth >= 0], clustering.membership[case.truth >= 0])


def score_confidence(case: Case, result: wk.Clustered) -> Row:
    """A node is correct if its community holds the most nodes of its true group."""
    is_labelled = case.truth >= 0
    truth, communities = (
        np.unique(labels[is_labelled], return_inverse=True)[1]
        for labels in (case.truth, result.communities.membership)
    )
    is_correct = contingency_matrix(truth, communities).argmax(axis=1)[truth] == communities
    confidence = result.confidence[is_labelled]
    return {
        "AUC": np.nan if is_correct.all() else roc_auc_score(is_correct, confidence),
        "confidence": confidence.mean(),
        "correct": is_correct.mean(),
        "gap": abs(confidence.mean() - is_correct.mean()),
    }


def measure_planted(data: Path, method: wk.Method) -> Iterator[Row]:
    for case in load_planted_cases(data):
        yield {"suite": case.suite, "network": case.name} | {
            name: compute_ari(
                case, wk.cluster(case.network, replace(method, name=name), threads=1).clustering
            )
            for name in ("auto", "sbm", "leiden-mod")
        }


def measure_labelled(data: Path, method: wk.Method) -> Iterator[Row]:
    leiden = replace(method, name="leiden-mod")
    for case in load_labelled_cases(data):
        result, seconds = time_method(case.network, method)
        peer, peer_seconds = time_method(case.network, leiden)
        sweep = (replace(leiden, resolution=each).run(case.network) for each in RESOLUTIONS)
        yield {
            "suite": case.suite,
            "network": case.name,
            "auto": compute_ari(case, result.communities),
            "Leiden": compute_ari(case, peer.clustering),
            "best level": max(compute_ari(case, level) for level in result.levels),
            "best resolution": max(compute_ari(case, run.clustering) for run in sweep),
            **score_confidence(case, result),
            "time ratio": seconds / peer_seconds,
        }


def measure_seeds(data: Path, method: wk.Method) -> Iterator[Row]:
    for name in ("lastfm_asia", "cit-HepPh"):
        network = read_real_network(name, data)
        original = wk.cluster(network, method)
        indices = np.random.default_rng(0).permutation(network.node_count)
        copy = network.with_edges(*(indices[endpoints] for endpoints in network.edges()))
        for suite, seed in (("same seed", method.seed), ("other seed", method.seed + 1)):
            result = wk.cluster(copy, method, seed=seed)
            yield {"suite": suite, "network": name} | {
                column: adjusted_rand_score(
                    getattr(original, column).membership,
                    getattr(result, column).membership[indices],
                )
                for column in ("clustering", "communities")
            }


def measure_large(data: Path, method: wk.Method) -> Iterator[Row]:
    for name in ("com-dblp", "google_web"):
        network = read_real_network(name, data)
        yield {"suite": "large", "network": name} | {
            each: time_method(network, replace(method, name=each))[1]
            for each in ("auto", "sbm", "leiden-mod")
        }


def print_table(rows: Iterator[Row]) -> None:
    """Print each network, then the means by suite. That of a time ratio is geometric."""
    table = pd.DataFrame(rows).set_index(["suite", "network"])
    means = {
        column: (lambda values: np.exp(np.log(values).mean())) if "ratio" in column else "mean"
        for column in table
    }
    suites = pd.concat(
        [table.groupby("suite").agg(means), table.groupby(lambda _: "all").agg(means)]
    )
    print(table.round(3).to_string(), suites.round(3).to_string(), sep="\n\n")


PARTS: dict[str, Callable[[Path, wk.Method], Iterator[Row]]] = {
    "planted": measure_planted,
    "labelled": measure_labelled,
    "seeds": measure_seeds,
    "large": measure_large,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--data", type=Path, required=True, help="see accuracy_suites.py")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1)
    arguments = parser.parse_args()
    method = wk.Method("auto", seed=arguments.seed, effort=arguments.effort)
    wk.cluster([(0, 1)], "leiden-mod")  # imports igraph, which is not timed
    print_table(PARTS[arguments.part](arguments.data, method))
