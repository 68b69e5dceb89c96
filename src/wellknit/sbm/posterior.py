"""Samples from the posterior of a block model, and the summaries derived from them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Floats, Indices
from ..core.clustering import Clustering
from ..core.network import Network
from .consensus import count_labels, find_consensus, find_modes
from .diagnostics import Diagnostics
from .models import Fit

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The reference for alignment is the consensus of this many samples, and this many labels, at most.
MAX_REFERENCE_SAMPLES = 100
MAX_REFERENCE_LABELS = 1 << 24


@dataclass(frozen=True, eq=False)
class Posterior:
    """The result of `sample_posterior`. Samples are in the order of their chains.

    Arrays over nodes are in the order of `network.labels`. `samples`, `consensus` and the marginals
    are computed on first use, and only `samples` needs memory for all samples.

    Attributes:
        network: the network.
        model: "dc", "ndc", "pp" or "nested".
        weight_model: the weight model, or None if no weights were used.
        description_lengths: of each sample, in nats.
        block_counts: the number of blocks of each sample; for "nested", at the lowest level.
        chains: the index of each sample's chain.
        diagnostics: R-hat, the effective sample size, and the burn-in and thinning that were used.

    >>> import networkx as nx, wellknit as wk
    >>> posterior = wk.sample_posterior(nx.ring_of_cliques(4, 8), sample_count=40)
    >>> posterior.samples.shape, posterior.consensus
    ((40, 32), Clustering(4 clusters, 100.0% coverage))
    """

    network: Network
    model: str
    weight_model: str | None
    description_lengths: Floats = field(repr=False)
    block_counts: Indices = field(repr=False)
    chains: Indices = field(repr=False)
    diagnostics: Diagnostics
    _batches: Iterable[Indices] = field(repr=False)
    _upper_levels: list[Indices] = field(repr=False)  # of each sample, concatenated

    @cached_property
    def samples(self) -> Indices:
        """The block of each node (column) in each sample (row), numbered by first node."""
        return np.concatenate(list(self._batches))

    def iterate_fits(self) -> Iterable[Fit]:
        """Yield each sample as a `Fit`, with its hierarchy if the model is nested."""
        for index, partition in enumerate(chain.from_iterable(self._batches)):
            hierarchy, item_count = [], self.block_counts[index]
            remaining = self._upper_levels[index] if self._upper_levels else partition[:0]
            while remaining.size:
                hierarchy.append(remaining[:item_count])
                remaining, item_count = remaining[item_count:], hierarchy[-1].max() + 1
            clustering, total = Clustering(self.network, partition), self.description_lengths[index]
            yield Fit(clustering, self.model, float(total), tuple(hierarchy), self.weight_model)

    @property
    def block_count_probabilities(self) -> dict[int, float]:
        """The posterior probability of each number of blocks."""
        values, counts = np.unique(self.block_counts, return_counts=True)
        return dict(zip(values.tolist(), (counts / counts.sum()).tolist(), strict=True))

    @property
    def consensus(self) -> Clustering:
        """The most probable block of each node, after aligning the labels of the samples."""
        return self._alignment[0]

    @property
    def sparse_marginals(self) -> csr_array:
        """`marginals` as a sparse array, for networks with many nodes and blocks."""
        return self._alignment[1]

    @cached_property
    def marginals(self) -> Floats:
        """The probability of each node (row) being in each block (column).

        Column j is cluster j of `consensus`. Further columns are blocks of some samples only.
        """
        return self.sparse_marginals.toarray()

    @property
    def confidence(self) -> Floats:
        """The marginal probability of each node's block in `consensus`."""
        marginals = self.sparse_marginals
        return np.maximum.reduceat(marginals.data, marginals.indptr[:-1])

    @cached_property
    def _alignment(self) -> tuple[Clustering, csr_array]:
        sample_count = len(self.chains)
        limit = min(MAX_REFERENCE_SAMPLES, max(MAX_REFERENCE_LABELS // self.network.node_count, 1))
        subset = islice(chain.from_iterable(self._batches), 0, None, -(-sample_count // limit))
        counts = count_labels(self._batches, find_consensus([each.copy() for each in subset]))
        modes = find_modes(counts)
        consensus = Clustering.from_ids(self.network, modes)
        columns = np.empty(len(consensus.sizes), int)
        columns[consensus.membership] = modes
        columns = np.concatenate([columns, np.setdiff1d(counts.indices, columns)])
        marginals = counts[:, columns].astype(float)
        marginals.data /= sample_count
        return consensus, marginals
