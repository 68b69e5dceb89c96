"""Enrichment of metadata values in clusters."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.stats import hypergeom

from ..core.cover import Cover
from ..io.inputs import NetworkLike, as_network
from ..runtime.errors import InputError
from .inputs import GroupsLike, as_groups
from .metadata import MetadataLike, read_metadata
from .terms import extract_terms

FALSE_DISCOVERY_RATE = 0.05


def enrichment(
    network: NetworkLike,
    clustering: GroupsLike,
    metadata: MetadataLike,
    *,
    rate: float = FALSE_DISCOVERY_RATE,
) -> pd.DataFrame:
    """Return a row for each value that is enriched in a group, in order of significance.

    Of the group's nodes with a value in that `column`, which are `known`, `count` have this `value`
    where the null model gives `expected`. `p_value` is that of Fisher's one-sided exact test, and
    `q_value` corrects it over all groups, columns and values (Benjamini and Hochberg 1995).
    Measurements are tested by quartile. A node may have several values, in several rows or in one
    cell.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: Link communities, or groups in any form that `as_clustering` takes.
        metadata: A table about the nodes, in any form that `read_metadata` takes.
        rate: The highest `q_value` to list: the fraction of the rows that may be false discoveries.

    >>> import networkx as nx
    >>> jobs = pd.DataFrame({"job": ["cook"] * 6 + ["poet"] * 6})
    >>> table = enrichment(nx.barbell_graph(6, 0), [0] * 6 + [1] * 6, jobs)
    >>> table[["cluster_id", "value", "count", "expected", "q_value"]].round(3)
      cluster_id value  count  expected  q_value
    0          0  cook      6       3.0    0.002
    1          1  poet      6       3.0    0.002
    """
    if not 0 < rate < 1:
        raise InputError(f"the false discovery rate must be between 0 and 1, not {rate}")
    groups = Cover.from_groups(as_groups(clustering, as_network(network, plain=True)))
    table = compute_enrichment(groups, read_metadata(metadata, groups.network), rate)
    table.insert(0, "cluster_id", groups.names[table.pop("group")])
    return table


def compute_enrichment(groups: Cover, metadata: pd.DataFrame, max_q_value: float) -> pd.DataFrame:
    """As `enrichment`, for the result of `read_metadata`, with each `group` as its number."""
    results = [
        _test_terms(groups, str(name), extract_terms(values)) for name, values in metadata.items()
    ]
    table = pd.concat([rows for rows, _ in results]).sort_values("p_value", kind="stable")
    scaled = table["p_value"] * sum(count for _, count in results) / np.arange(1, len(table) + 1)
    table["q_value"] = np.minimum.accumulate(scaled.to_numpy()[::-1])[::-1]
    return table[table["q_value"] <= max_q_value].reset_index(drop=True)


def _test_terms(groups: Cover, column: str, terms: pd.Series[str]) -> tuple[pd.DataFrame, int]:
    """Return the (group, term) pairs above their expected count, and the number of tests."""
    nodes, values = terms.index.to_numpy(np.int64), pd.Categorical(terms.astype("string"))
    annotated, term_count = np.unique(nodes), len(values.categories)
    incidence = groups.to_matrix()
    annotated_counts, totals = (
        incidence[annotated].sum(axis=0),
        np.bincount(values.codes, minlength=term_count),
    )
    node_terms = csr_array(
        (np.ones_like(nodes), (nodes, values.codes)), (incidence.shape[0], term_count)
    )
    pairs = csr_array(incidence.T @ node_terms).sorted_indices().tocoo()
    # A term of one node, such as its name, cannot be enriched, and would only reduce the power.
    is_testable = (annotated_counts[pairs.row] > 1) & (totals[pairs.col] > 1)
    group, term, count = (array[is_testable] for array in (pairs.row, pairs.col, pairs.data))
    table = pd.DataFrame(
        {
            "group": group,
            "column": column,
            "value": values.categories[term],
            "count": count,
            "known": annotated_counts[group],
            "expected": annotated_counts[group] * totals[term] / max(len(annotated), 1),
            "total": totals[term],
        }
    ).query("count > expected")
    cases, case_of = np.unique(table[["count", "total", "known"]], axis=0, return_inverse=True)
    p_values = np.asarray(hypergeom.sf(cases[:, 0] - 1, len(annotated), cases[:, 1], cases[:, 2]))
    test_count = int(np.sum(annotated_counts > 1)) * int(np.sum(totals > 1))
    return table.drop(columns="total").assign(p_value=p_values[case_of]), test_count
