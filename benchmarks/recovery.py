"""Measure how often the selected SBM recovers planted blocks, on random cases from a grid.

A case is recovered if the fit is at most 0.05% longer than the truth. Where one block is shorter
than the truth, no fit need find anything, and the case is not counted. Prints Markdown tables.
"""

import argparse
import random
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from planted import SHAPES, Case, Planted, make_tagged_items
from sklearn.metrics import adjusted_rand_score

import wellknit as wk

CASES = {1000: 40, 10_000: 40, 100_000: 8, 1_000_000: 2}  # for each shape, by nodes
BLOCKS = (2, 3, 5, 10, 20, 50, 100, 300, 1000)
DEGREES = (5, 10, 20, 50)
SIGNALS = (1.5, 2, 3, 5, 10, 25)
MAX_EDGE_COUNT = 5_000_000
MIN_NODES_PER_BLOCK = 10
TOLERANCE = 0.05  # percent


def generate_cases(shape: str, node_count: int, seed: int) -> Iterator[tuple[Case, int, Planted]]:
    rng = random.Random(f"{shape} {node_count} {seed}")
    while True:
        drawn = (rng.choice(values) for values in (BLOCKS, DEGREES, SIGNALS, *[(False, True)] * 2))
        case, case_seed = Case(shape, node_count, *drawn), rng.randrange(1000)
        is_feasible = (
            node_count >= MIN_NODES_PER_BLOCK * case.blocks
            and node_count * case.degree <= 2 * MAX_EDGE_COUNT
        )
        if is_feasible and (planted := case.generate(case_seed)):
            yield case, case_seed, planted


def evaluate_case(case: Case, seed: int, planted: Planted) -> dict:
    true_description_length = planted.compute_description_length(planted.truth)
    fit = wk.fit_sbm(planted.network, seed=seed, threads=1)
    return asdict(case) | {
        "seed": seed,
        "counted": planted.compute_description_length(np.zeros_like(planted.truth))
        > true_description_length,
        "fitted_block_count": len(fit.clustering.sizes),
        "excess": 100 * (fit.description_length / true_description_length - 1),
        "ari": adjusted_rand_score(planted.truth, fit.clustering.membership),
    }


def print_map(table: pd.DataFrame) -> None:
    print(
        "| Shape |", " | ".join(f"{node_count:,} nodes" for node_count in table.nodes.unique()), "|"
    )
    print("|---|" + "--:|" * table.nodes.nunique())
    for shape, rows in table.groupby("shape", sort=False):
        cells = []
        for _, cell in rows.groupby("nodes"):
            counted = cell[cell.counted]
            ari = f", ARI {counted.ari.mean():.2f}" * bool(len(counted))
            recovered = (counted.excess <= TOLERANCE).sum()
            cells.append(f"{recovered} of {len(counted)}{ari} ({len(cell) - len(counted)})")
        print("|", shape, "|", " | ".join(cells), "|")
    print("\nFailures:\n", table[table.excess > TOLERANCE].round(3).to_string(index=False))


def draw_map(table: pd.DataFrame, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((12, 3.4), layout="constrained")
    jitter = np.exp(np.random.default_rng(0).uniform(-1, 1, (len(table), 2)) * [0.15, 0.7])
    table = table.assign(x=table.blocks * jitter[:, 0], y=table.nodes * jitter[:, 1])
    panels = figure.subplots(1, len(SHAPES), sharex=True, sharey=True)
    for axes, shape in zip(panels, SHAPES, strict=True):
        rows = table[table["shape"] == shape]
        counted, uncounted, failed = (
            rows[rows.counted],
            rows[~rows.counted],
            rows[rows.excess > TOLERANCE],
        )
        axes.scatter(
            uncounted.x, uncounted.y, 16, "none", edgecolors="0.6", label="one block is shorter"
        )
        dots = axes.scatter(counted.x, counted.y, 22, counted.ari, vmin=0, vmax=1, label="counted")
        axes.scatter(failed.x, failed.y, 70, "red", marker="x", label="longer than the truth")
        axes.set(xscale="log", yscale="log", title=shape, xlabel="blocks")
    panels[0].set_ylabel("nodes")
    figure.colorbar(dots, ax=panels, label="ARI", pad=0.01)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.savefig(path, dpi=90)


def time_hubs() -> None:
    print("| Network | Edges | Seconds | Ten times as many, s | Growth |\n|---|--:|--:|--:|--:|")
    for name, tag_count, tags_per_item in (("3 of 30 tags", 30, 3), ("K(10, n)", 10, 10)):
        seconds = []
        for edge_count in (MAX_EDGE_COUNT // 100, MAX_EDGE_COUNT // 10, MAX_EDGE_COUNT):
            network = make_tagged_items(
                edge_count // tags_per_item, tag_count, tags_per_item
            ).network
            start = time.perf_counter()
            wk.fit_sbm(network, threads=1)
            seconds.append(time.perf_counter() - start)
            if seconds[1:]:
                small, large = seconds[-2:]
                times = f"{small:.2f} | {large:.2f} | {large / small:.1f}"
                print(f"| {name} | {edge_count // 10:,} | {times} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--nodes", type=int, nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--csv", type=Path, help="gets a row for each case")
    parser.add_argument("--figure", type=Path)
    parser.add_argument("--hubs", action="store_true", help="time networks of huge hubs instead")
    options = parser.parse_args()
    if options.hubs:
        return time_hubs()
    rows = []
    for node_count in options.nodes:
        for shape in SHAPES:
            cases = generate_cases(shape, node_count, options.seed)
            rows += [evaluate_case(*next(cases)) for _ in range(CASES[node_count])]
            if options.csv:
                pd.DataFrame(rows).to_csv(options.csv, index=False)
    print_map(pd.DataFrame(rows))
    if options.figure:
        draw_map(pd.DataFrame(rows), options.figure)


if __name__ == "__main__":
    main()
