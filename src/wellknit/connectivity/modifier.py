"""The Connectivity Modifier (Park et al. 2024): prune, split once, cluster each side again.

It runs in rounds. The pending sides are concatenated into one network, so that a round makes one
parallel call to the splitter, and only the clustering method is called per side.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from .. import _native
from ..core.arrays import Indices, Mask
from ..core.clustering import Clustering
from ..core.network import Network
from ..runtime.progress import ProgressCallback
from .forest import NO_PARENT, RECLUSTERED, Forest

type Recluster = Callable[[Network], Clustering]
# A native function that splits every cluster, and returns the arrays of a Forest.
type Step = Callable[..., tuple[Indices, Indices, Indices, Indices]]

# Most sides are at most this size, and have few distinct adjacency arrays, so results are cached.
MAX_CACHED_SIZE = 8
# A side with fewer edges gains little from several threads, and finishes too soon to delay Ctrl-C.
SMALL_SIDE_EDGES = 100_000
MAX_PENDING_PER_THREAD = 16  # sides submitted in advance, since their sizes vary widely


@dataclass(frozen=True)
class _Sides:
    """The disjoint union of some pieces, each of which keeps the order of its nodes."""

    network: Network
    nodes: Indices  # each node's index in the original network
    piece_of: Indices  # each node's piece in the forest

    def select_nodes(self, piece_of: Indices, is_selected: Mask) -> _Sides:
        """Keep the nodes with `is_selected`, grouped by their new pieces `piece_of`."""
        members = np.flatnonzero(is_selected)
        members = members[np.argsort(piece_of[members], kind="stable")]
        new_index = np.empty_like(piece_of)
        new_index[members] = np.arange(len(members))
        sources, targets = self.network.edges()
        is_internal = is_selected.take(sources) & (piece_of.take(sources) == piece_of.take(targets))
        endpoints = new_index.take(sources[is_internal]), new_index.take(targets[is_internal])
        return _Sides(
            Network.from_indices(*endpoints, members), self.nodes[members], piece_of[members]
        )

    def __iter__(self) -> Iterator[Network]:
        indptr, indices = self.network.indptr, self.network.indices
        starts = np.flatnonzero(np.diff(self.piece_of, prepend=-1, append=-1))
        for start, end in pairwise(starts.tolist()):
            rows = indptr[start : end + 1]
            yield Network(
                rows - rows[0], indices[rows[0] : rows[-1]] - start, self.nodes[start:end]
            )


@dataclass
class Modifier:
    """One run of CM. `recluster` must be deterministic, as a seeded method is.

    `before_cut` are the steps applied to each cluster before its cut, without reclustering.
    `concurrent_recluster` is the same method on one thread, if it is safe to call concurrently.
    """

    recluster: Recluster
    before_cut: tuple[Step, ...]
    limits: Indices
    min_size: int
    threads: int
    concurrent_recluster: Recluster | None
    _cache: dict[tuple[bytes, bytes], Indices] = field(default_factory=dict)

    def split_clusters(
        self, clustering: Clustering, on_progress: ProgressCallback | None
    ) -> Forest:
        node_count, membership = clustering.network.node_count, clustering.membership
        leaf_of = np.full(node_count, NO_PARENT, np.int32)
        sides = _Sides(clustering.network, np.arange(node_count, dtype=np.int32), leaf_of.copy())
        rounds: list[tuple[Indices, Indices, Indices]] = []
        first_piece = 0  # the id of this round's first piece
        while True:
            step, is_side = self._split_round(
                sides.network, membership, None if rounds else on_progress
            )
            parent = step.parent + first_piece
            parent[membership] = sides.piece_of
            # A side below the minimum size could only give clusters that are below it too.
            needs_reclustering = is_side & (step.size >= max(self.min_size, 2))
            rounds.append(
                (parent, step.size, np.where(needs_reclustering, RECLUSTERED, step.outcome))
            )
            leaf_of[sides.nodes] = piece_of = step.leaf_of + first_piece
            if not needs_reclustering.any():
                parent, size, outcome = map(np.concatenate, zip(*rounds, strict=True))
                return Forest(parent, size, outcome, leaf_of)
            first_piece += len(parent)
            sides = sides.select_nodes(piece_of, needs_reclustering[step.leaf_of])
            membership = self._cluster_sides(sides, clustering.network, on_progress)

    def _split_round(
        self, network: Network, membership: Indices, on_progress: ProgressCallback | None
    ) -> tuple[Forest, Mask]:
        """Return one round's splits, and a mask of the pieces that are sides of a cut."""
        forest = Forest.from_membership(membership)
        for step in (*self.before_cut, _native.split_once):
            uncut_count = len(forest.parent)
            arrays = network.indptr, network.indices, forest.leaf_of, self.limits
            forest = forest.append_splits(Forest(*step(*arrays, self.threads, on_progress, True)))
        return forest, np.arange(len(forest.parent)) >= uncut_count

    def _cluster_sides(
        self, sides: _Sides, network: Network, on_progress: ProgressCallback | None
    ) -> Indices:
        memberships, cluster_count, node_count = [], 0, network.node_count
        with closing(self._iter_memberships(sides, network)) as results:
            for membership in results:
                if on_progress:
                    on_progress(node_count - len(sides.nodes), node_count)
                memberships.append(membership + cluster_count)
                cluster_count += int(membership.max()) + 1
        return np.concatenate(memberships)

    def _iter_memberships(self, sides: _Sides, network: Network) -> Generator[Indices]:
        """Yield each side's membership in order, clustering small sides concurrently if allowed."""
        if self.threads == 1 or not self.concurrent_recluster:
            yield from (self._cluster_side(side, network, self.recluster) for side in sides)
            return
        pool, pending = ThreadPoolExecutor(self.threads), deque[Future[Indices]]()
        try:
            for side in sides:
                is_small = side.edge_count < SMALL_SIDE_EDGES
                while len(pending) > (MAX_PENDING_PER_THREAD * self.threads if is_small else 0):
                    yield pending.popleft().result()
                if is_small:
                    pending.append(
                        pool.submit(self._cluster_side, side, network, self.concurrent_recluster)
                    )
                else:
                    yield self._cluster_side(side, network, self.recluster)
            yield from (future.result() for future in pending)
        finally:
            pool.shutdown(cancel_futures=True)

    def _cluster_side(self, side: Network, network: Network, recluster: Recluster) -> Indices:
        if network.plain() is not network:  # reclustering uses weights, direction and types
            return recluster(network.subgraph(side.keys)).membership
        if side.node_count > MAX_CACHED_SIZE:
            return recluster(side).membership
        cache_key = side.indptr.tobytes(), side.indices.tobytes()
        if cache_key not in self._cache:
            self._cache[cache_key] = recluster(side).membership
        return self._cache[cache_key]
