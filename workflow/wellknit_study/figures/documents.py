"""Tables of text for the documentation and the report. What is in a cell stays text."""

import re
from pathlib import Path

import pandas as pd

from wellknit.io.atomic import atomic_path

MARKUP = re.compile(r"([\\|<>*`\[\]])")


def format_markdown(cells: pd.DataFrame) -> str:
    rows = [list(cells.columns), ["---"] * cells.shape[1], *cells.astype(str).to_numpy().tolist()]
    lines = (" | ".join(MARKUP.sub(r"\\\1", cell) for cell in row) for row in rows)
    return "".join(f"| {line} |\n" for line in lines)


def write_markdown(cells: pd.DataFrame, path: str | Path) -> None:
    with atomic_path(path) as temporary:
        temporary.write_text(format_markdown(cells), encoding="utf-8")


def write_html(cells: pd.DataFrame, path: str | Path) -> None:
    with atomic_path(path) as temporary:
        cells.to_html(temporary, index=False, border=0, justify="left", encoding="utf-8")
