"""Writing clusterings."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...core.arrays import Labels
from ...core.clustering import Clustering
from ...runtime.errors import InputError
from ..inputs import as_clustering
from ..names import CLUSTERING_HEADER
from ..text import FilePath, get_format_suffix
from .columns import EncodedColumn, write_columns
from .networks import write_graphml
from .tables import check_table_name


def check_clustering_name(path: FilePath) -> None:
    if get_format_suffix(path) != ".graphml":
        check_table_name(path)


def write_clustering(
    clustering: Clustering, path: FilePath, columns: Mapping[str, Labels] | None = None
) -> None:
    """Write `node_id,cluster_id` for every node; an unclustered node is a cluster of its own.

    Args:
        clustering: the clustering.
        path: the file. It is CSV, unless its name ends in .tsv, .parquet, .xlsx or .graphml.
        columns: more to write about each node, by name, in the order of `network.labels`.

    >>> from tempfile import TemporaryDirectory
    >>> from wellknit import as_clustering
    >>> with TemporaryDirectory() as directory:
    ...     write_clustering(as_clustering([0, 0], [("a", "b")]), f"{directory}/clusters.csv")
    """
    if get_format_suffix(path) == ".graphml":
        write_graphml(clustering.network, clustering, path, columns or {})
    else:
        write_node_table({CLUSTERING_HEADER[1]: clustering}, path, columns or {})


def write_levels(levels: Sequence[Clustering], path: FilePath) -> None:
    """Write a hierarchy as the columns `node_id,level_0,level_1,...`.

    Args:
        levels: one or more clusterings of one network, finest first.
        path: the file. It is CSV, unless its name ends in .tsv, .parquet or .xlsx.

    >>> from tempfile import TemporaryDirectory
    >>> from wellknit import as_clustering
    >>> levels = [as_clustering(ids, [("a", "b")]) for ids in ([0, 1], [0, 0])]
    >>> with TemporaryDirectory() as directory:
    ...     write_levels(levels, f"{directory}/levels.csv")
    """
    if not levels:
        raise InputError(f"cannot write {path}: there are no levels")
    levels = [as_clustering(level, levels[0].network) for level in levels]
    write_node_table({f"level_{depth}": level for depth, level in enumerate(levels)}, path, {})


def write_node_table(
    clusterings: Mapping[str, Clustering], path: FilePath, extra: Mapping[str, Labels]
) -> None:
    network = next(iter(clusterings.values())).network
    nodes = EncodedColumn(network.keys, np.arange(network.node_count, dtype=np.int32))
    columns = {key: EncodedColumn(c.cluster_names, c.membership) for key, c in clusterings.items()}
    write_columns({CLUSTERING_HEADER[0]: nodes, **columns, **extra}, path)
