"""CPU time of `cluster_cells` beside `scanpy.tl.leiden`, and recovery of a rare cell type.

python benchmarks/single_cell.py [SEED ...]

The 10,000 simulated cells have 30 dimensions, and 12 elongated Gaussian types of unequal size. A
13th type of 50 cells lies close to the largest. Recovery is the best Jaccard index of any group.
"""

import sys
from time import process_time

import numpy as np
import pandas as pd
import scanpy as sc

import wellknit as wk

CELL_COUNT, RARE_CELL_COUNT, TYPE_COUNT, DIMENSION_COUNT = 10_000, 50, 12, 30
RARE_TYPE_DISTANCE = 6  # from the largest type's centre, in standard deviations


def simulate_cells(seed):
    rng = np.random.default_rng(seed)
    fractions = 0.75 ** np.arange(TYPE_COUNT)
    types = rng.choice(TYPE_COUNT, CELL_COUNT, p=fractions / fractions.sum())
    types[:RARE_CELL_COUNT] = TYPE_COUNT
    centres, axes = rng.normal(size=(2, TYPE_COUNT + 1, DIMENSION_COUNT))
    centres[-1] = centres[0] + RARE_TYPE_DISTANCE * centres[-1] / np.linalg.norm(centres[-1])
    points = centres[types] + 0.3 * rng.normal(size=(CELL_COUNT, 1)) * axes[types]
    adata = sc.AnnData((points + rng.normal(size=points.shape)).astype(np.float32))
    sc.pp.neighbors(adata, n_pcs=0, transformer="sklearn")
    return adata


def measure_recovery(labels):
    shared = labels[:RARE_CELL_COUNT].value_counts()
    return (shared / (labels.value_counts() + RARE_CELL_COUNT - shared)).max()


def run_methods(adata):
    methods = {
        "leiden": lambda **options: sc.tl.leiden(adata, flavor="igraph", **options),
        "wellknit": lambda **options: wk.cluster_cells(adata, threads=1, **options),
    }
    for name, method in methods.items():
        for options in ({}, {"resolution": 3}):
            start = process_time()
            method(**options)
            seconds, labels = process_time() - start, adata.obs[name]
            yield (
                name,
                options.get("resolution"),
                seconds,
                labels.nunique(),
                measure_recovery(labels),
            )


if __name__ == "__main__":
    columns = ["method", "resolution", "cpu_seconds", "group_count", "rare_type_recovery"]
    for seed in map(int, sys.argv[1:] or [0]):
        print(pd.DataFrame(run_methods(simulate_cells(seed)), columns=columns).round(2))
