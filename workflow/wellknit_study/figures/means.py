"""Means over replicates and over networks, with their ranges and failures."""

from collections.abc import Sequence

import pandas as pd


def average_over_replicates(table: pd.DataFrame, keys: Sequence[str], value: str) -> pd.DataFrame:
    """For each key: the `mean`, `low` and `high` of the completed runs, and any `failure`."""
    failures = table.assign(failure=table["status"].where(table["status"] != "ok"))
    return failures.groupby(list(keys), sort=False, observed=True).agg(
        mean=(value, "mean"), low=(value, "min"), high=(value, "max"), failure=("failure", "first")
    )


def average_over_networks(table: pd.DataFrame, keys: Sequence[str], value: str) -> pd.DataFrame:
    """For each key: the mean over networks, and its `low` and `high` among the replicates.

    `networks` counts those that finished; `time_out` and `out_of_memory` those that did not.
    """
    status, network = table["status"], table["network"]
    flagged = table.assign(
        networks=network.where(status == "ok"),
        time_out=network.where(status == "time-out"),
        out_of_memory=network.where(status == "out-of-memory"),
    )

    def compute_means_by(column: str) -> pd.Series[float]:
        return table.groupby([*keys, column], sort=False, observed=True)[value].mean()

    groups = flagged.groupby(list(keys), sort=False, observed=True)
    replicates = compute_means_by("replicate").groupby(list(keys), observed=True)
    return (
        groups[["networks", "time_out", "out_of_memory"]]
        .nunique()
        .assign(
            mean=compute_means_by("network").groupby(list(keys), observed=True).mean(),
            low=replicates.min(),
            high=replicates.max(),
        )
    )


def pivot_complete_networks(
    table: pd.DataFrame, column: str, entries: Sequence[str], value: str
) -> pd.DataFrame:
    """A row for each network on which all the entries finished, with their means as columns."""
    means = table.groupby(["network", column], observed=True)[value].mean()
    return means.unstack(column).reindex(columns=list(entries)).dropna()
