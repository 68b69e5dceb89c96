"""Measure the calibration of posterior samples on networks that are drawn from the model.

The partition, the edge count matrix and the multigraph follow the priors of the model without
degree correction. The posterior counts an unlabelled partition once, so the prior of B blocks is
proportional to 1 / B!. Draws with a self-loop are rejected, which does not change the posterior.
Prints, for bins of probability, how often the event is true: that two nodes share a block, and that
a node is in a block after aligning the true partition to the consensus.
"""

import logging

import numpy as np
from sbm import print_row

import wellknit as wk
from wellknit.sbm.consensus import align_labels

NETWORK_COUNT, NODE_COUNT, EDGE_COUNT = 300, 100, 150
SAMPLE_COUNT = 60
BIN_COUNT = 5


def draw_composition(rng: np.random.Generator, total: int, part_count: int) -> np.ndarray:
    """Uniformly, `part_count` positive integers whose sum is `total`."""
    cuts = np.sort(rng.choice(np.arange(1, total), part_count - 1, replace=False))
    return np.diff(cuts, prepend=0, append=total)


def draw_network(rng: np.random.Generator) -> tuple[wk.Network, np.ndarray]:
    while True:
        if not (block_count := rng.poisson(1)):
            continue
        sizes = draw_composition(rng, NODE_COUNT, block_count)
        pairs = np.array(np.triu_indices(block_count))
        counts = draw_composition(rng, EDGE_COUNT + pairs.shape[1], pairs.shape[1]) - 1
        blocks = pairs.repeat(counts, axis=1)
        u, v = np.sort((sizes.cumsum() - sizes)[blocks] + rng.integers(sizes[blocks]), axis=0)
        if (u != v).all():
            nodes, weights = np.arange(NODE_COUNT), np.ones(EDGE_COUNT)
            truth = np.arange(block_count).repeat(sizes)
            return wk.Network.from_indices(u, v, nodes, weights=weights), truth


def print_calibration(name: str, probabilities: np.ndarray, outcomes: np.ndarray) -> None:
    bins = np.minimum(probabilities * BIN_COUNT, BIN_COUNT - 1).astype(int)
    expected, actual = (np.bincount(bins, x) / np.bincount(bins) for x in (probabilities, outcomes))
    gap = np.average(np.abs(expected - actual), weights=np.bincount(bins))
    columns = (f"{p:.3f}: {q:.3f}" for p, q in zip(expected, actual, strict=True))
    print_row(name, *columns, f"mean gap {gap:.3f}")


def main() -> None:
    logging.disable()
    rng, pairs = np.random.default_rng(0), np.triu_indices(NODE_COUNT, 1)
    pair_rows, node_rows = [], []
    for _ in range(NETWORK_COUNT):
        network, truth = draw_network(rng)
        posterior = wk.sample_posterior(
            network,
            "ndc",
            weight_model="counts",
            sample_count=SAMPLE_COUNT,
            chain_count=2,
            effort=0.1,
            threads=1,
        )
        shared = sum(sample[:, None] == sample for sample in posterior.samples) / SAMPLE_COUNT
        pair_rows.append([shared[pairs], (truth[:, None] == truth)[pairs]])
        labels = align_labels(truth.astype(np.int32), posterior.consensus.membership)
        marginals = posterior.marginals[:, : len(posterior.consensus.sizes)]
        node_rows.append(
            [marginals.ravel(), (labels[:, None] == range(marginals.shape[1])).ravel()]
        )
    print_calibration("pairs", *np.concatenate(pair_rows, axis=1))
    print_calibration("nodes", *np.concatenate(node_rows, axis=1))


if __name__ == "__main__":
    main()
