"""A scikit-learn clusterer. Only this module imports scikit-learn, an optional dependency."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.neighbors import kneighbors_graph
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_non_negative, validate_data

from .api.cluster import cluster
from .api.methods import Method
from .runtime.errors import InputError

AFFINITIES = ("nearest_neighbors", "precomputed")


class WellKnitClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Cluster samples into the communities that `wellknit.cluster` finds in their affinity graph.

    Args:
        n_clusters: The number of communities, small components aside. By default, the data decide.
        resolution: An alternative to `n_clusters`: a higher value gives smaller communities.
        affinity: "nearest_neighbors" joins each row of a feature matrix to its nearest rows, with
            weight 1 if the relation is mutual and 0.5 otherwise. "precomputed" takes a square,
            non-negative matrix of similarities, and averages it with its transpose.
        n_neighbors: The number of neighbours per sample, itself excluded.
        metric: The distance between rows, as for `sklearn.neighbors.kneighbors_graph`.
        effort: A larger value searches longer.
        random_state: A seed, a `numpy.random.RandomState`, or None for NumPy's global one.
        n_jobs: The number of threads. None means 1, and -1 all cores.

    Attributes:
        labels_: Each sample's community, numbered from 0.
        confidence_: The estimated probability that each sample is in the right community.
        result_: The result of `wellknit.cluster`, whose node labels are the sample indices.

    >>> features = np.concatenate([np.eye(6), np.eye(6) + 10])
    >>> WellKnitClustering(n_neighbors=5, random_state=0).fit_predict(features).tolist()
    [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        resolution: float | None = None,
        affinity: str = "nearest_neighbors",
        n_neighbors: int = 15,
        metric: str = "euclidean",
        effort: float = 1.0,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.resolution = resolution
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.effort = effort
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None) -> Self:
        """Cluster the rows of `X`, a feature or affinity matrix. `y` is ignored."""
        if self.affinity not in AFFINITIES:
            raise InputError(f"affinity must be one of {AFFINITIES}, not {self.affinity!r}")
        matrix = validate_data(self, X, accept_sparse="csr", ensure_min_samples=2)
        if self.affinity == "precomputed":
            check_non_negative(matrix, "WellKnitClustering with a precomputed affinity")
            if matrix.shape[0] != matrix.shape[1]:
                raise InputError(f"a precomputed affinity must be square, not {matrix.shape}")
        else:
            neighbour_count = min(self.n_neighbors, matrix.shape[0] - 1)
            matrix = kneighbors_graph(
                matrix, neighbour_count, metric=self.metric, n_jobs=self.n_jobs
            )
        adjacency = csr_array(matrix, dtype=np.float64)
        self.result_ = cluster(
            (adjacency + adjacency.T) / 2,
            Method("auto", resolution=self.resolution, effort=self.effort),
            seed=_draw_seed(self.random_state),
            communities=self.n_clusters,
            threads=effective_n_jobs(self.n_jobs),
        )
        assert self.result_.communities is not None
        self.labels_ = self.result_.communities.membership.astype(np.int64)
        self.confidence_ = self.result_.confidence
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.affinity == "precomputed"
        return tags


def _draw_seed(random_state: int | np.random.RandomState | None) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(np.iinfo(np.int32).max))
