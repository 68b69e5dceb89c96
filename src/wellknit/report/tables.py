"""The group and node tables of the report, as JSON-serialisable columns."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..connectivity.profiles import Profile
from ..connectivity.threshold import Threshold
from ..core.arrays import Offsets
from ..core.clustering import Clustering
from ..core.cover import Cover
from ..plots.palette import find_parents, get_colours, rank_by_size
from ..plots.style import round_fraction
from ..scores.groups import NO_INDEX, describe_groups
from ..scores.unclustered import REASONS, explain_unclustered
from .data import ReportData

type Columns = dict[str, list[Any]]


def build_group_columns(
    kind: str,
    connectivity: Profile,
    data: ReportData,
    metadata: pd.DataFrame | None,
    threads: int | None,
) -> Columns:
    """Build the table of clusters or communities. `group` is the number that links refer to."""
    groups, top_groups = connectivity.clustering, data.top_groups
    table, neighbours = describe_groups(connectivity, threads)
    numbers = table.index.to_numpy()
    parents = find_parents(groups, top_groups)[numbers]
    columns = {
        "group": numbers.tolist(),
        "name": list(map(str, table["cluster_id"])),
        "colour": get_colours(rank_by_size(top_groups.sizes)[parents]),
        "size": table["size"].tolist(),
        "cut": table["minimum_cut"].tolist(),
        "class": table["class"].str.replace("_", " ").tolist(),
        "conductance": _encode_fractions(table["conductance"]),
        "central": table["central_members"].tolist(),
        "neighbours": [
            [other for other in row if other != NO_INDEX] for row in neighbours.tolist()
        ],
    }
    if groups is not top_groups:
        columns["community"] = parents.tolist()
    if kind in data.stability:
        columns["stability"] = _encode_fractions(data.stability[kind][numbers])
    if data.confidence is not None:
        means = pd.Series(data.confidence).groupby(groups.membership).mean()
        columns["confidence"] = _encode_fractions(means[numbers])
    if metadata is not None:
        columns["enrichments"] = _list_enrichments(groups, metadata, numbers)
    return columns


def build_node_columns(
    data: ReportData, threshold: Threshold, metadata: pd.DataFrame | None
) -> dict[str, Any]:
    """Build the table of nodes, with a nested table `unclustered` of those in no cluster."""
    clusters, network = data.clusters, data.clusters.network
    unclustered = explain_unclustered(clusters, threshold)
    unclustered = unclustered.assign(node=unclustered.index, reason=unclustered["reason"].cat.codes)
    if data.untreated:
        unclustered["size_before"] = data.untreated.sizes[
            data.untreated.membership[unclustered.index]
        ]
    columns = {
        "label": list(map(str, network.keys.tolist())),
        "degree": network.degrees.tolist(),
        "cluster": clusters.membership.tolist(),
        "unclustered": unclustered.drop(columns="degree").to_dict("list"),
        "reasons": REASONS,
        "metadata": [] if metadata is None else _encode_metadata(metadata),
    }
    if data.communities:
        columns["community"] = data.communities.membership.tolist()
    if data.confidence is not None:
        columns["confidence"] = _encode_fractions(data.confidence)
    return columns


def _encode_fractions(values: ArrayLike) -> list[Any]:
    """Round `values`, and replace NaN, which JSON lacks, with None."""
    rounded = round_fraction(values)
    return list(np.where(np.isnan(rounded), np.array(None), rounded.astype(object)))


def _encode_metadata(metadata: pd.DataFrame) -> list[tuple[str, list[str]]]:
    """Return each column's name and its values as text, with "" for a missing value."""
    return [
        (str(name), values.map(_join_values).convert_dtypes().astype("string").fillna("").tolist())
        for name, values in metadata.items()
    ]


def _join_values(cell: object) -> object:
    return "; ".join(map(str, cell)) if isinstance(cell, tuple | list) else cell


def _list_enrichments(groups: Clustering, metadata: pd.DataFrame, numbers: Offsets) -> list[Any]:
    from ..scores.enrichment import FALSE_DISCOVERY_RATE, compute_enrichment  # slow to import

    values: dict[int, list[Any]] = {group: [] for group in numbers.tolist()}
    table = compute_enrichment(Cover.from_groups(groups), metadata, FALSE_DISCOVERY_RATE)
    for row in table.drop(columns="p_value").round({"expected": 1}).to_dict("records"):
        values[row.pop("group")].append(row)
    return list(values.values())
