"""The SBM search must recover detectable planted blocks. See also benchmarks/recovery.py."""

import numpy as np
import pytest
from planted import Case, make_equal_blocks, make_survey
from sklearn.metrics import adjusted_rand_score

import wellknit as wk

TOLERANCE = 1.0005


def compute_ari(planted, fit):
    return adjusted_rand_score(planted.truth, fit.clustering.membership)


@pytest.mark.parametrize("model", [None, "nested"])
@pytest.mark.parametrize(
    "shape", [(20_000, 2, 10, 0.2), (20_000, 10, 20, 0.55), (3000, 3, 20, 1.0), (4000, 2, 12, 0.9)]
)
def test_large_sparse_and_disassortative_blocks_are_found(shape, model):
    planted = make_equal_blocks(*shape)
    assert compute_ari(planted, wk.fit_sbm(planted.network, model)) > 0.8


def test_large_sparse_blocks_are_found_as_connected_blocks():
    planted = make_equal_blocks(20_000, 4, 14, 0.3)
    assert compute_ari(planted, wk.fit_sbm(planted.network, connected=True)) > 0.8


@pytest.mark.parametrize(
    "case",
    [
        Case("disassortative", 10_000, 100, 20, 12),
        Case("disassortative", 10_000, 50, 20, 10, heavy_tailed=True),
        Case("disassortative", 3000, 30, 20, 1.5),
        Case("multipartite", 10_000, 4, 20, 2, heavy_tailed=True),
        Case("multipartite", 1000, 6, 50, 1.5),
        Case("assortative", 3000, 20, 50, 3, heavy_tailed=True),
        Case("assortative", 3000, 100, 50, 25, heavy_tailed=True),
        Case("multipartite", 1000, 3, 20, 5, heavy_tailed=True),
        Case("core-periphery", 1000, 50, 50, 25),
        Case("assortative", 10_000, 300, 10, 10, unequal=True),
        Case("core-periphery", 5000, 10, 20, 5, unequal=True),
        Case("mixed", 5000, 20, 10, 3, unequal=True, heavy_tailed=True),
    ],
    ids=lambda case: f"{case.shape}-{case.blocks}",
)
def test_description_length_is_at_most_that_of_the_truth(case):
    planted = case.generate(0)
    truth = planted.compute_description_length(planted.truth)
    assert planted.compute_description_length(np.zeros_like(planted.truth)) > TOLERANCE * truth, (
        "one block would pass"
    )
    assert wk.fit_sbm(planted.network).description_length < TOLERANCE * truth


def test_blocks_that_are_hidden_in_pairs_are_not_merged_back():
    planted = Case("disassortative", 10_000, 300, 50, 10, heavy_tailed=True).generate(902)
    fits = (wk.fit_sbm(planted.network, "dc", seed=seed) for seed in range(4))
    assert max(
        fit.description_length for fit in fits
    ) < TOLERANCE * planted.compute_description_length(planted.truth)


@pytest.mark.parametrize("seed", range(4))
def test_the_planted_partition_does_not_fragment_large_blocks(seed):
    planted = Case("assortative", 1000, 3, 10, 10, unequal=True, heavy_tailed=True).generate(470)
    assert compute_ari(planted, wk.fit_sbm(planted.network, "pp", seed=470 + seed)) > 0.95


def test_respondent_types_are_found_among_a_few_huge_hubs():
    planted = make_survey(70_000)
    assert wk.fit_sbm(
        planted.network, "dc"
    ).description_length < planted.compute_description_length(planted.truth)


@pytest.mark.parametrize("shape", ["assortative", "disassortative", "core-periphery", "mixed"])
@pytest.mark.parametrize(
    ("block_count", "heavy_tailed"), [(4, True), (30, False), (30, True), (150, False)]
)
def test_early_stopping_never_drops_the_best_model(shape, block_count, heavy_tailed):
    network = (
        Case(shape, 2500, block_count, 12, 3, unequal=False, heavy_tailed=heavy_tailed)
        .generate(1)
        .network
    )
    best_separate = min(
        wk.fit_sbm(network, model).description_length for model in ("dc", "ndc", "pp")
    )
    assert wk.fit_sbm(network).description_length <= best_separate


@pytest.mark.parametrize("seed", range(3))
def test_weak_blocks_that_no_embedding_shows_are_found_by_annealing(seed):
    planted = Case("assortative", 1000, 20, 50, 2).generate(991)
    fit = wk.fit_sbm(planted.network, "ndc", seed=seed)
    assert fit.description_length < TOLERANCE * planted.compute_description_length(planted.truth)


def test_small_dense_blocks_are_also_split_by_degree():
    planted = Case("core-periphery", 1000, 20, 50, 25, heavy_tailed=True).generate(509)
    fits = (wk.fit_sbm(planted.network, "dc", seed=seed) for seed in range(20))
    assert max(
        fit.description_length for fit in fits
    ) < TOLERANCE * planted.compute_description_length(planted.truth)
