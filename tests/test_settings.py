"""Seeds and thread counts mean the same to every function."""

import networkx as nx
import numpy as np
import pytest

import wellknit as wk

GRAPH = nx.ring_of_cliques(4, 5)
BLOCKS = [node // 5 for node in GRAPH]
ESTIMATE = wk.estimate_planted(GRAPH, BLOCKS)

SEEDED = {
    "fit_sbm": lambda seed: wk.fit_sbm(GRAPH, seed=seed).clustering.membership,
    "leiden": lambda seed: wk.Method("leiden-mod", seed=seed).run(GRAPH).clustering.membership,
    "reccs": lambda seed: wk.reccs(GRAPH, BLOCKS, seed=seed).network.indices,
    "sample_sbm": lambda seed: wk.sample_sbm([9, 9], (0.5, 0.1), seed=seed).network.indices,
    "sample": lambda seed: ESTIMATE.sample(seed).network.indices,
    "bootstrap": lambda seed: wk.bootstrap(ESTIMATE, replicates=2, seed=seed)["mean"],
}


@pytest.mark.parametrize("name", SEEDED)
def test_numpy_integer_is_the_same_seed(name):
    expected = SEEDED[name](3)
    assert np.array_equal(SEEDED[name](np.int64(3)), expected)
    assert np.array_equal(SEEDED[name](np.uint8(3)), expected)


@pytest.mark.parametrize("name", SEEDED)
@pytest.mark.parametrize("seed", [-1, 1.5, None, 2**64])
def test_unusable_seed_is_rejected(name, seed):
    with pytest.raises(wk.InputError, match="seed must be an integer"):
        SEEDED[name](seed)


@pytest.mark.parametrize("threads", [0, 1.5, 2**40])
def test_unusable_thread_count_is_rejected(threads):
    with pytest.raises(wk.InputError, match="threads must be"):
        wk.wcc(GRAPH, BLOCKS, threads=threads)
