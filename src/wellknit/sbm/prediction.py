"""Edge prediction from posterior samples of the nested model, mixed with triadic closure."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _native
from ..core.arrays import Floats, Indices, Labels, Mask, Offsets
from ..core.labels import find_indices, to_column
from ..core.network import Network
from ..io.inputs import NetworkLike, as_network
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from .edge_rates import EdgeRates
from .models import check_search
from .sampling import Sampler, check_count
from .weights import create_model_input

if TYPE_CHECKING:
    import pandas as pd

CHAIN_COUNT = 4
SAMPLES_PER_CHAIN = 3
THINNING = 10  # sweeps at effort 1
MAX_TRAINING_EDGES = 100_000
EM_ITERATIONS = 100
MAX_TOP_COUNT = 10**7
MIN_CANDIDATE_COUNT = 50_000
CANDIDATES_PER_RESULT = 4
CHUNK_PATH_COUNT = 1 << 22
CHUNK_PAIR_COUNT = 1 << 16

type Pairs = pd.DataFrame | Iterable[Any]


@dataclass(frozen=True, eq=False)
class EdgePredictor:
    """A fitted model that scores pairs of nodes. `fit_edge_predictor` creates one.

    A score is the expected number of edges from source to target. It is a mixture of the block
    model's rate, the resource allocation index and, with direction, the reverse edge.

    Attributes:
        network: the network.
        mixture_weights: the fraction of the edges that each of those three components explains.

    >>> import networkx as nx
    >>> graph = nx.ring_of_cliques(4, 8)
    >>> graph.remove_edge(3, 4)
    >>> fit_edge_predictor(graph).find_top_pairs(1)[["source", "target"]].values.tolist()
    [[3, 4]]
    """

    network: Network
    mixture_weights: Floats
    _rates: list[EdgeRates] = field(repr=False)
    _edge_keys: Offsets = field(repr=False)

    def score_pairs(self, pairs: Pairs) -> pd.DataFrame:
        """A frame of `source`, `target` and `score`, in the order of `pairs`."""
        return self._to_frame(*find_pair_indices(self.network, pairs))

    def find_top_pairs(self, count: int) -> pd.DataFrame:
        """The `count` absent pairs with the highest scores, highest first.

        Only the highest pairs of each sample and of each other component are scored.
        """
        check_count("top", count, MAX_TOP_COUNT)
        limit = max(CANDIDATES_PER_RESULT * count, MIN_CANDIDATE_COUNT)
        keys = np.empty(0, np.int64)
        for sources, targets in self._list_candidates(limit):
            keys = np.concatenate([keys, self._encode_pairs(sources, targets)[sources != targets]])
            keys.sort()  # several times faster than np.unique
            keys = keys[np.diff(keys, prepend=-1) > 0]
        keys = keys[~self._has_edge(keys)]
        scores = self._compute_scores(*_decode_pairs(keys))
        return self._to_frame(*_decode_pairs(keys[np.argsort(-scores, kind="stable")[:count]]))

    def _list_candidates(self, limit: int) -> Iterator[tuple[Indices, Indices]]:
        ordered_limit = (limit + len(self._edge_keys)) * (1 if self.network.directed else 2)
        for rates in self._rates:
            yield rates.list_top_pairs(ordered_limit + self.network.node_count)
        if self.mixture_weights[1] > 0:
            yield _list_top_closure_pairs(self.network, 2 * (limit + self.network.edge_count))
        if self.network.directed:
            yield _decode_pairs(self._edge_keys)[::-1]

    def _to_frame(self, sources: Indices, targets: Indices) -> pd.DataFrame:
        import pandas as pd

        labels = pd.Index(self.network.labels, tupleize_cols=False)
        scores = self._compute_scores(sources, targets)
        return pd.DataFrame({"source": labels[sources], "target": labels[targets], "score": scores})

    def _compute_scores(self, sources: Indices, targets: Indices) -> Floats:
        scores = np.empty(len(sources))
        for start in range(0, len(sources), CHUNK_PAIR_COUNT):
            chunk = slice(start, start + CHUNK_PAIR_COUNT)
            components = self._compute_components(sources[chunk], targets[chunk])
            scores[chunk] = (self.mixture_weights[:, None] * components).sum(axis=0)
        return np.where(sources == targets, 0, scores)

    def _compute_components(
        self, sources: Indices, targets: Indices, leave_out: bool = False
    ) -> Floats:
        """Three rows of rates, each of which sums to about the edge count over all pairs."""
        network, components = self.network, np.zeros((3, len(sources)))
        if not network.directed:
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        source_indices, target_indices = sources.astype(np.intp), targets.astype(np.intp)
        for rates in self._rates:
            components[0] += rates.compute_rates(source_indices, target_indices, leave_out)
        components[0] /= len(self._rates)
        components[1] = _native.compute_resource_allocation(
            network.indptr, network.indices, sources, targets
        )
        # A node of degree k adds 1 / k to each of k (k - 1) ordered pairs.
        ordered_total = len(network.indices) - self._rates[0].connected_node_count
        components[1] *= len(self._edge_keys) * (2 - network.directed) / max(ordered_total, 1)
        if network.directed:
            components[2] = self._has_edge(self._encode_pairs(targets, sources))
        return components

    def _encode_pairs(self, sources: Indices, targets: Indices) -> Offsets:
        if not self.network.directed:
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        return sources.astype(np.int64) << 32 | targets

    def _has_edge(self, keys: Offsets) -> Mask:
        indices = self._edge_keys.searchsorted(keys)
        return np.asarray(self._edge_keys.take(indices, mode="clip") == keys)


def fit_edge_predictor(
    network: NetworkLike,
    *,
    weight_model: str = "auto",
    seed: int = 0,
    effort: float = 1.0,
    threads: int | None = None,
    progress: bool = False,
) -> EdgePredictor:
    """Fit the model of `predict_edges` once, in order to score several sets of pairs.

    Args:
        network: the network, with its weights, direction and types as for `fit_sbm`.
        weight_model: as for `fit_sbm`. Weights inform the blocks, and are not predicted.
        seed: one seed gives one result, on any number of threads.
        effort: from 0.1 to 1000. It multiplies the sweeps between the posterior samples.
        threads: the maximum number of threads; by default, all that are available.
        progress: show a progress bar.

    >>> import networkx as nx
    >>> fit_edge_predictor(nx.ring_of_cliques(4, 8)).score_pairs([(2, 20)]).score.item() < 0.1
    True
    """
    check_search("native", effort)
    network = as_network(network, signed=weight_model == "normal")
    if not network.edge_count:
        raise InputError("the network has no edges to predict from")
    model_input = create_model_input(network, weight_model)
    with show_progress("fitting", progress) as report:
        sampler = Sampler.create(model_input, "nested", CHAIN_COUNT, seed, threads, report)
    with show_progress("sampling", progress) as report:
        thinning = round(THINNING * effort)
        posterior = sampler.draw_samples(CHAIN_COUNT * SAMPLES_PER_CHAIN, 0, thinning, report)
    rates = [EdgeRates.from_fit(fit) for fit in posterior.iterate_fits()]
    edges = network.ties()
    keys = edges.sources.astype(np.int64) << 32 | edges.targets
    predictor = EdgePredictor(network, np.full(3, 1 / 3), rates, keys)
    training = _decode_pairs(keys[:: -(-len(keys) // MAX_TRAINING_EDGES)])
    components = predictor._compute_components(*training, leave_out=True)
    return replace(predictor, mixture_weights=_fit_mixture_weights(components))


def predict_edges(
    network: NetworkLike,
    pairs: Pairs | None = None,
    *,
    top: int | None = None,
    weight_model: str = "auto",
    seed: int = 0,
    effort: float = 1.0,
    threads: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Score pairs of nodes as missing edges, in a frame of `source`, `target` and `score`.

    A score is the expected number of edges between the two nodes; see `EdgePredictor`.

    Args:
        network: the network, with its weights, direction and types as for `fit_sbm`.
        pairs: the node labels to score: a sequence of pairs, an array of two columns, or a frame
            with the columns `source` and `target` or only two columns. The result keeps the order.
        top: instead of `pairs`, find this many absent pairs with the highest scores.
        weight_model: as for `fit_sbm`. Weights inform the blocks, and are not predicted.
        seed: one seed gives one result, on any number of threads.
        effort: from 0.1 to 1000. It multiplies the sweeps between the posterior samples.
        threads: the maximum number of threads; by default, all that are available.
        progress: show a progress bar.

    >>> import networkx as nx
    >>> graph = nx.ring_of_cliques(4, 8)
    >>> graph.remove_edge(3, 4)
    >>> (predict_edges(graph, [(3, 4), (3, 20)]).score > 0.5).tolist()
    [True, False]
    """
    if (pairs is None) == (top is None):
        raise InputError("give either pairs or top")
    network = as_network(network, signed=weight_model == "normal")
    indices = None if pairs is None else find_pair_indices(network, pairs)
    if top is not None:
        check_count("top", top, MAX_TOP_COUNT)
    predictor = fit_edge_predictor(
        network,
        weight_model=weight_model,
        seed=seed,
        effort=effort,
        threads=threads,
        progress=progress,
    )
    return predictor._to_frame(*indices) if indices else predictor.find_top_pairs(top or 0)


def find_pair_indices(network: Network, pairs: Pairs) -> tuple[Indices, Indices]:
    import pandas as pd

    labels = _flatten_pairs(pairs)
    codes, distinct = pd.factorize(labels, use_na_sentinel=False)
    indices = find_indices(to_column(distinct), to_column(network.keys))[codes]
    if (unknown := np.flatnonzero(indices < 0)).size:
        raise InputError(
            f'pair {unknown[0] // 2 + 1}: node "{labels[unknown[0]]}" is not in '
            f"{network.file or 'the network'} ({len(np.unique(codes[unknown])):,} such nodes)"
        )
    return indices[0::2].astype(np.int32), indices[1::2].astype(np.int32)


def _flatten_pairs(pairs: Pairs) -> Labels:
    """The source and the target of the first pair, then those of the second, and so on."""
    import pandas as pd

    if isinstance(pairs, pd.DataFrame):
        has_names = {"source", "target"} <= set(pairs.columns)
        pairs = (pairs[["source", "target"]] if has_names else pairs).to_numpy()
    if isinstance(pairs, np.ndarray) and pairs.ndim == 2 and pairs.shape[1] == 2:
        return pairs.ravel()
    rows: list[Any] = list(pairs)
    if not all(isinstance(row, tuple | list | np.ndarray) and len(row) == 2 for row in rows):
        raise InputError(
            "pairs must be a sequence of (source, target), an array of two columns, or a frame "
            "with the columns source and target"
        )
    return np.fromiter((label for row in rows for label in row), object, 2 * len(rows))


def _decode_pairs(keys: Offsets) -> tuple[Indices, Indices]:
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def _fit_mixture_weights(components: Floats) -> Floats:
    """Maximise the likelihood of the edges (columns) by expectation-maximisation."""
    weights = np.full(len(components), 1 / len(components))
    for _ in range(EM_ITERATIONS):
        joint = weights[:, None] * components
        counts = (joint / joint.sum(axis=0)).sum(axis=1)
        counts[0] += 1  # a pseudocount, so that every pair keeps a positive score
        weights = counts / counts.sum()
    return weights


def _list_top_closure_pairs(network: Network, limit: int) -> tuple[Indices, Indices]:
    """The `limit` ordered pairs with the highest resource allocation index."""
    from scipy.sparse import csr_array

    shape = network.node_count, network.node_count
    structure = network.indices, network.indptr
    adjacency = csr_array((np.ones(len(network.indices)), *structure), shape)
    weighted = csr_array((1 / network.degrees[network.indices], *structure), shape)
    chunk_of = np.cumsum(adjacency @ network.degrees) // CHUNK_PATH_COUNT
    starts = np.unique(chunk_of, return_index=True)[1].tolist()
    keys, values, threshold = np.empty(0, np.int64), np.empty(0), 0.0
    for start, stop in zip(starts, [*starts[1:], network.node_count], strict=True):
        chunk = (weighted[start:stop] @ adjacency).tocoo()
        rows = chunk.row.astype(np.int64) + start
        is_kept = (chunk.data > threshold) & (rows != chunk.col)
        keys = np.concatenate([keys, rows[is_kept] << 32 | chunk.col[is_kept]])
        values = np.concatenate([values, chunk.data[is_kept]])
        if len(values) > limit:
            order = np.argsort(-values, kind="stable")[:limit]
            keys, values, threshold = keys[order], values[order], values[order[-1]]
    return _decode_pairs(keys)
