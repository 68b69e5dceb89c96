"""A figure or a table of the study, saved beside the tidy table that it shows."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from wellknit import write_table
from wellknit.plots.style import save_figure

from .documents import write_markdown
from .drawing import JOURNAL_STYLE, create_placeholder_figure
from .results import Results
from .typeset import typeset_table

NO_DATA = "No network in this run qualifies"


@dataclass(frozen=True)
class Plot:
    tabulate: Callable[[Results], pd.DataFrame]
    draw: Callable[[pd.DataFrame], Figure]

    def write(self, results: Results, stem: Path) -> None:
        """Write `stem` as .csv, .pdf and .png."""
        _save_outputs(self.tabulate(results), self.draw, stem)


@dataclass(frozen=True)
class Table:
    title: str
    tabulate: Callable[[Results], pd.DataFrame]
    format_cells: Callable[[pd.DataFrame], pd.DataFrame]

    def write(self, results: Results, stem: Path) -> None:
        """Write `stem` as .csv, .pdf, .png and .md."""
        table = self.tabulate(results)
        cells = pd.DataFrame(columns=[NO_DATA]) if table.empty else self.format_cells(table)
        _save_outputs(table, lambda _: typeset_table(cells, self.title), stem)
        write_markdown(cells, stem.with_suffix(".md"))


def _save_outputs(table: pd.DataFrame, draw: Callable[[pd.DataFrame], Figure], stem: Path) -> None:
    write_table(table.convert_dtypes(), stem.with_suffix(".csv"))
    with matplotlib.rc_context(JOURNAL_STYLE):
        figure = create_placeholder_figure(NO_DATA) if table.empty else draw(table)
        save_figure(figure, stem.with_suffix(".pdf"))
        figure.set_layout_engine(None)  # Reuse the layout, which takes half the time.
        save_figure(figure, stem.with_suffix(".png"))
