"""Carrying cluster ids from one clustering of a changing network to the next."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pandas as pd

from ..core.arrays import Labels
from ..core.clustering import Clustering
from ..core.labels import find_indices, to_column
from ..io.inputs import ClusteringLike, as_standalone_clustering
from ..runtime.errors import InputError
from ..scores.groups import take_or_default
from .result import Clustered

CHANGES = ("kept", "split", "merged", "born", "lost")


@dataclass(frozen=True, eq=False)
class Matching:
    """The result of `match_clusters`.

    Attributes:
        clustering: The current clusters, named by the previous ids where they inherit one.
        changes: A row for each pair of linked clusters, and for each cluster that has no link:
            `change` (kept, split, merged, born or lost), `previous_id`, `cluster_id`,
            `previous_size`, `size` and `shared`, the number of nodes in both.
    """

    clustering: Clustering
    changes: pd.DataFrame


def match_clusters(
    previous: Clustered | ClusteringLike, current: Clustered | ClusteringLike
) -> Matching:
    """Name the clusters of `current` by the ids of `previous`, and tabulate the changes.

    Two clusters are linked if they share more than half of the smaller one's nodes. Ids pass along
    the links, in order of decreasing overlap. A node that is a singleton in both keeps its id.
    Every other cluster gets an integer above all the integers among the previous ids.

    Args:
        previous: A result of `cluster`, or a clustering in any form that names its nodes.
        current: The same, for a network whose nodes may differ. Nodes are matched by label.

    >>> matching = match_clusters({"a": 7, "b": 7}, {"a": 0, "b": 0, "c": 0, "d": 1, "e": 1})
    >>> matching.clustering.to_dict(), matching.changes["change"].tolist()
    ({'a': 7, 'b': 7, 'c': 7, 'd': 8, 'e': 8}, ['kept', 'born'])
    """
    old, new = (
        as_standalone_clustering(each.clustering if isinstance(each, Clustered) else each)
        for each in (previous, current)
    )
    links = _find_links(old, new)
    names = _assign_ids(old, new, links)
    matched = replace(new, cluster_labels=names)
    return Matching(matched, _tabulate_changes(old, matched, links[links["size"] > 1]))


def _find_links(old: Clustering, new: Clustering) -> pd.DataFrame:
    """Return the linked pairs of cluster numbers `old` and `new`, by decreasing overlap."""
    old_nodes = find_indices(to_column(new.network.keys), to_column(old.network.keys))
    if not (is_shared := old_nodes >= 0).any():
        raise InputError(
            f'the two clusterings have no node in common: one has "{old.network.keys[0]}", and '
            f'the other "{new.network.keys[0]}". Do they label their nodes in the same way?'
        )
    nodes = {"old": old.membership[old_nodes[is_shared]], "new": new.membership[is_shared]}
    pairs = pd.DataFrame(nodes).groupby(["old", "new"]).size().reset_index(name="shared")
    old_sizes, new_sizes = old.sizes[pairs["old"]], new.sizes[pairs["new"]]
    is_link = 2 * pairs["shared"] > np.minimum(old_sizes, new_sizes)
    is_link &= (old_sizes == 1) == (new_sizes == 1)
    links: pd.DataFrame = pairs.assign(previous_size=old_sizes, size=new_sizes)[is_link]
    return links.sort_values("shared", ascending=False, kind="stable")


def _assign_ids(old: Clustering, new: Clustering, links: pd.DataFrame) -> Labels:
    available, inherited = dict(enumerate(old.cluster_names.tolist())), {}
    numbers = [int(text) for text in map(str, available.values()) if text.isdecimal()]
    id_type = str if any(isinstance(name, str) for name in available.values()) else int
    for source, target in zip(links["old"].tolist(), links["new"].tolist(), strict=True):
        if source in available and target not in inherited:
            inherited[target] = available.pop(source)
    new_ids = map(id_type, count(max(numbers, default=-1) + 1))
    ids = (inherited[each] if each in inherited else next(new_ids) for each in range(len(new)))
    return np.fromiter(ids, object)


def _tabulate_changes(old: Clustering, new: Clustering, links: pd.DataFrame) -> pd.DataFrame:
    is_split, is_merged = (links.duplicated(side, keep=False) for side in ("old", "new"))
    is_split &= ~is_merged | (links["size"] <= links["previous_size"])
    born = np.setdiff1d(np.flatnonzero(new.sizes > 1), links["new"])
    lost = np.setdiff1d(np.flatnonzero(old.sizes > 1), links["old"])
    parts = [
        links.assign(change=np.select([is_split, is_merged], ["split", "merged"], "kept")),
        pd.DataFrame({"change": "born", "old": -1, "new": born, "size": new.sizes[born]}),
        pd.DataFrame({"change": "lost", "old": lost, "new": -1, "previous_size": old.sizes[lost]}),
    ]
    table = pd.concat(parts, ignore_index=True)
    columns = {
        "change": pd.Categorical(table["change"], CHANGES),
        "previous_id": take_or_default(
            old.cluster_names.astype(object), table["old"].to_numpy(), None
        ),
        "cluster_id": take_or_default(new.cluster_names, table["new"].to_numpy(), None),
        **table[["previous_size", "size", "shared"]].fillna(0).astype(int),
    }
    return pd.DataFrame(columns).sort_values("change", kind="stable", ignore_index=True)
