"""One experiment's gathered tables, and the paper's groups of networks."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from ..columns import TEXT_COLUMNS

STRUCTURES = ("non-bipartite", "bipartite")
SIZE_GROUPS = ("small", "medium", "large")
# The paper's groups: small is at most a thousand nodes, and large at least a million.
SMALL_NODES = 1_000
LARGE_NODES = 1_000_000


@dataclass(frozen=True)
class Results:
    """The tables of results/README.md. Each row also has the columns of its network."""

    runs: pd.DataFrame
    fits: pd.DataFrame
    cluster_sizes: pd.DataFrame
    description_lengths: pd.DataFrame

    @classmethod
    def read(cls, directory: str | Path) -> Self:
        networks = _add_groups(read_gathered(Path(directory, "networks.csv")))

        def read_with_networks(name: str) -> pd.DataFrame:
            table = read_gathered(Path(directory, f"{name}.csv")).merge(networks, on="network")
            if "resolution" in table:
                table["method"] = _qualify_methods(table)
            return table.sort_values(["nodes", "network"], kind="stable", ignore_index=True)

        return cls(
            *map(read_with_networks, ("runs", "fits", "cluster_sizes", "description_lengths"))
        )


def read_gathered(path: str | Path) -> pd.DataFrame:
    """Read with explicit dtypes, since a network may be named NA or 007, or a table be empty."""
    types: dict[str, type] = defaultdict(lambda: float, dict.fromkeys(TEXT_COLUMNS, str))
    return pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])


def select_non_bipartite(table: pd.DataFrame) -> pd.DataFrame:
    """The only real networks that the paper studies after Experiment 1."""
    return table[table["structure"] == "non-bipartite"]


def _qualify_methods(table: pd.DataFrame) -> pd.Series[str]:
    """Return METHOD@RESOLUTION where a method has several resolutions, and else METHOD."""
    has_several = table.groupby("method")["resolution"].transform("nunique", dropna=False) > 1
    suffixes = "@" + table["resolution"].map("{:g}".format).astype(str)
    return table["method"] + suffixes.where(has_several & table["resolution"].notna(), "")


def _add_groups(networks: pd.DataFrame) -> pd.DataFrame:
    limits = [0, SMALL_NODES, LARGE_NODES - 1, np.inf]
    return networks[["network", "kind", "base", "base_clustering", "nodes"]].assign(
        size_group=pd.cut(networks["nodes"], limits, labels=SIZE_GROUPS),
        structure=networks["bipartite"].map({"False": "non-bipartite", "True": "bipartite"}),
    )
