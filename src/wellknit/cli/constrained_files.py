"""The output files of the constrained-clustering program (Park et al.)."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..connectivity.forest import COMPONENTS, NO_PARENT, PRUNED, RECLUSTERED
from ..connectivity.history import History
from ..core.arrays import Labels
from ..core.clustering import Clustering
from ..core.labels import SHORT_INTEGER
from ..io.names import CLUSTERING_HEADER
from ..io.text import FilePath
from ..io.writing.columns import EncodedColumn, write_columns
from ..io.writing.tables import open_output

ROOT = -1  # the parent of the input clusters


def write_clusters(clustering: Clustering, ids: Labels, path: FilePath) -> None:
    """Write comma-separated rows, sorted by cluster and without singletons."""
    membership = clustering.membership
    nodes = np.flatnonzero(clustering.sizes[membership] > 1).astype(np.int32)
    nodes = nodes[np.argsort(membership[nodes], kind="stable")]
    columns = EncodedColumn(clustering.network.keys, nodes), EncodedColumn(ids, membership[nodes])
    write_columns(dict(zip(CLUSTERING_HEADER, columns, strict=True)), path, delimiter=",")


@dataclass(frozen=True)
class ClusterTree:
    """A history of CM in the format of constrained-clustering.

    It names the input clusters, and the connected clusters that are tested: the components of an
    input cluster, and those of the clusters found in the two sides of a cut. Pruning changes no
    name, and single nodes have none.
    """

    children: dict[int, list[int]]
    final_ids: Labels  # for each cluster of the result

    @classmethod
    def from_history(cls, history: History) -> ClusterTree:
        forest, input_ids = history.forest, _get_input_ids(history.before)
        parents, outcomes = forest.parent.tolist(), forest.outcome.tolist()
        # An unnamed piece inherits the id of its parent.
        ids = np.zeros(len(parents), np.int64)
        children: dict[int, list[int]] = defaultdict(list)
        next_id = max(*input_ids, ROOT) + 1
        for piece in np.flatnonzero(forest.size > 1).tolist():
            parent = parents[piece]
            if parent == NO_PARENT:
                ids[piece] = input_ids[piece]
            elif outcomes[parent] == PRUNED or outcomes[piece] in (COMPONENTS, RECLUSTERED):
                ids[piece] = ids[parent]
            else:
                children[int(ids[parent])].append(next_id)
                ids[piece], next_id = next_id, next_id + 1
        children[ROOT] = [
            name
            for piece, name in enumerate(input_ids)
            if name in children or (forest.size[piece] > 1 and outcomes[piece] != COMPONENTS)
        ]
        final_ids = np.empty(len(history.after.sizes), np.int64)
        final_ids[history.after.membership] = ids[forest.leaf_of]
        return cls(children, final_ids)

    def write_history(self, path: FilePath) -> None:
        """Write lines of `parent:child,child`."""
        with open_output(path) as stream:
            for parent, children in sorted(self.children.items()):
                if children:
                    stream.write(f"{parent}:{','.join(map(str, children))}\n".encode())


def _get_input_ids(clustering: Clustering) -> list[int]:
    """Return the cluster names if all are integers other than ROOT, and else their numbers."""
    names = [str(name) for name in clustering.cluster_names]
    if all(map(SHORT_INTEGER.fullmatch, names)) and str(ROOT) not in names:
        return list(map(int, names))
    return list(range(len(names)))
