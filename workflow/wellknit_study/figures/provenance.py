"""The settings, seeds and versions behind a run, as the report lists them."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from .documents import write_html
from .results import read_gathered


def write_provenance(tables: Iterable[str | Path], path: str | Path) -> None:
    """Merge the experiments' records. Where they differ, each value names its experiments."""
    records = pd.concat(
        read_gathered(table).assign(experiment=Path(table).parent.name) for table in tables
    )
    items = [
        (item, _format_values(rows)) for item, rows in records.dropna().groupby("item", sort=False)
    ]
    write_html(pd.DataFrame(items, columns=["Item", "Value"]), path)


def _format_values(rows: pd.DataFrame) -> str:
    experiments_by_value = rows.groupby("value", sort=False)["experiment"].agg(", ".join)
    if len(experiments_by_value) == 1:
        return str(experiments_by_value.index[0])
    return "; ".join(
        f"{value} ({experiments})" for value, experiments in experiments_by_value.items()
    )
