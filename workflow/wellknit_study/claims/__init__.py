"""The paper's claims, each beside this run's value and the verdict of a stated rule."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from wellknit import write_table

from ..figures.documents import write_html, write_markdown
from ..figures.results import Results
from . import accuracy, connectivity, description_length, running_time, treatments

EXPERIMENTS = {
    "exp1": connectivity.CLAIMS,
    "exp2": treatments.CLAIMS,
    "exp3": accuracy.CLAIMS,
    "exp4": running_time.CLAIMS,
    "description_length": description_length.CLAIMS,
}


def tabulate_claims(experiments: Mapping[str, Results]) -> pd.DataFrame:
    return pd.DataFrame(
        {"experiment": experiment, **claim.evaluate(results)}
        for experiment, results in experiments.items()
        for claim in EXPERIMENTS[experiment]
    )


def write_claims(gathered: Mapping[str, Path], stem: Path) -> None:
    """Write `stem` as .csv, .md and .html, from each experiment's directory of gathered tables."""
    table = tabulate_claims({name: Results.read(directory) for name, directory in gathered.items()})
    write_table(table, stem.with_suffix(".csv"))
    cells = table.rename(columns=lambda name: name.replace("_", " ").capitalize())
    cells["Experiment"] = table["experiment"].replace({"^exp": "", "desc.*": "DL"}, regex=True)
    write_markdown(cells, stem.with_suffix(".md"))
    write_html(cells, stem.with_suffix(".html"))
