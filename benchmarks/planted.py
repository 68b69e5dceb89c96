"""Networks whose blocks are known, drawn without any of wellknit's own generators."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

import wellknit as wk

SHAPES = ("assortative", "disassortative", "multipartite", "core-periphery", "mixed")
FLAT_MODELS = ("dc", "ndc", "pp")


@dataclass(frozen=True)
class Planted:
    network: wk.Network
    truth: np.ndarray

    def compute_description_length(
        self, blocks: np.ndarray, models: tuple[str, ...] = FLAT_MODELS
    ) -> float:
        """Return the minimum description length of `blocks` over `models`."""
        return min(wk.description_length(self.network, blocks, model).total for model in models)


def build_planted(sources: np.ndarray, targets: np.ndarray, truth: np.ndarray, rng) -> Planted:
    """Build the network with randomly permuted node ids, so that they do not reveal `truth`."""
    new_ids = rng.permutation(len(truth))
    network = wk.Network.from_indices(new_ids[sources], new_ids[targets], np.arange(len(truth)))
    return Planted(network, truth[np.argsort(new_ids)])


def build_mixing_matrix(shape: str, fractions: np.ndarray, rng) -> np.ndarray:
    """Return the fraction of endpoints for each pair of blocks, before noise is added."""
    blocks = np.arange(len(fractions))
    diagonal = np.diag(fractions)
    partner = np.minimum(blocks ^ 1, blocks[-1])
    paired = (blocks == partner[:, None]) * np.sqrt(np.outer(fractions, fractions))
    if shape == "assortative":
        mixing_matrix = diagonal
    elif shape == "disassortative":
        mixing_matrix = paired
    elif shape == "multipartite":
        mixing_matrix = np.outer(fractions, fractions) - diagonal**2
    elif shape == "core-periphery":  # each even block is the core of the next
        mixing_matrix = paired + diagonal * (blocks % 2 == 0)
    else:  # pairs of either kind, and each block is also linked to one at random
        is_assortative = blocks // 2 % 2 == 0
        extra = (blocks == rng.permutation(blocks)[:, None]) * np.sqrt(
            np.outer(fractions, fractions)
        )
        mixing_matrix = np.where(is_assortative, diagonal, paired) + (extra + extra.T) / 6
    return mixing_matrix / mixing_matrix.sum()


def compute_signal(mixing_matrix: np.ndarray, fractions: np.ndarray, degree: float) -> float:
    """Return λ₂²/λ₁ of the expected degrees between blocks. The detectability threshold is 1."""
    symmetric = degree * mixing_matrix / np.sqrt(np.outer(fractions, fractions))
    second, first = np.sort(np.abs(np.linalg.eigvalsh(symmetric)))[-2:]
    return second**2 / first


def sample_network(
    sizes: np.ndarray, mixing_matrix: np.ndarray, degree: float, heavy_tailed: bool, rng
) -> Planted:
    """Heavy-tailed degrees follow a power law of exponent 2.5, cut off near √edges."""
    node_count, edge_count = sizes.sum(), round(sizes.sum() * degree / 2)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    propensities = np.ones(node_count)
    if heavy_tailed:
        propensities = np.minimum(
            1 + rng.pareto(1.5, node_count), 3 * np.sqrt(2 * edge_count) / degree
        )
    # Block b spans the interval from b to b + 1, which its nodes divide by propensity.
    cumulative = np.cumsum(propensities / np.bincount(truth, propensities)[truth])
    pairs = np.repeat(
        np.arange(mixing_matrix.size), rng.multinomial(edge_count, mixing_matrix.ravel())
    )
    sources, targets = (
        np.searchsorted(cumulative[:-1], blocks + rng.random(edge_count))
        for blocks in np.divmod(pairs, len(sizes))
    )
    return build_planted(sources, targets, truth, rng)


@dataclass(frozen=True)
class Case:
    shape: str
    nodes: int
    blocks: int
    degree: int
    signal: float
    unequal: bool = False
    heavy_tailed: bool = False

    def generate(self, seed: int) -> Planted | None:
        """Return None if `signal` is unreachable even without noise."""
        rng = np.random.default_rng([seed, self.nodes, self.blocks, self.degree])
        weights = np.geomspace(1, 8 if self.unequal else 1, self.blocks)
        sizes = np.maximum(np.round(self.nodes * weights / weights.sum()), 2).astype(int)
        fractions = sizes / sizes.sum()
        pure, noise = (
            build_mixing_matrix(self.shape, fractions, rng),
            np.outer(fractions, fractions),
        )

        def compute_signal_excess(purity: float) -> float:
            return (
                compute_signal(noise + purity * (pure - noise), fractions, self.degree)
                - self.signal
            )

        if compute_signal_excess(1) < 0:
            return None
        purity = brentq(compute_signal_excess, 0, 1, xtol=1e-4)
        return sample_network(
            sizes, noise + purity * (pure - noise), self.degree, self.heavy_tailed, rng
        )


def make_equal_blocks(
    node_count: int, block_count: int, degree: int, mixing: float, seed: int = 0
) -> Planted:
    """The fraction `mixing` of the edges joins different blocks."""
    mixing_matrix = np.where(
        np.eye(block_count), (1 - mixing) / block_count, mixing / (block_count * (block_count - 1))
    )
    sizes = np.full(block_count, node_count // block_count)
    return sample_network(sizes, mixing_matrix, degree, False, np.random.default_rng(seed))


def make_survey(respondent_count: int, seed: int = 0) -> Planted:
    """Link five types of respondent to one of two answers for each of ten questions."""
    rng = np.random.default_rng(seed)
    types = rng.integers(5, size=respondent_count)
    typical_answers = rng.integers(2, size=(5, 10))
    answers = typical_answers[types] ^ (rng.random((respondent_count, 10)) < 0.1)
    targets = respondent_count + 2 * np.arange(10) + answers
    truth = np.r_[types, 5 + np.arange(20)]
    return build_planted(np.repeat(np.arange(respondent_count), 10), targets.ravel(), truth, rng)


def make_tagged_items(
    item_count: int, tag_count: int, tags_per_item: int, seed: int = 0
) -> Planted:
    """Link items to random tags. With all the tags, this is the complete bipartite graph."""
    rng = np.random.default_rng(seed)
    selected_tags = rng.random((item_count, tag_count), np.float32).argsort(axis=1)[
        :, :tags_per_item
    ]
    truth = np.repeat([0, 1], [item_count, tag_count])
    return build_planted(
        np.repeat(np.arange(item_count), tags_per_item),
        item_count + selected_tags.ravel(),
        truth,
        rng,
    )
