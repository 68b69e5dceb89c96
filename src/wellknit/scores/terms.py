"""Conversion of a metadata column to the terms that enrichment tests: categories or quartiles."""

import logging
import re
from typing import Any

import numpy as np
import pandas as pd

from ..io.tables.records import Notation

logger = logging.getLogger(__name__)

MAX_CATEGORY_COUNT = 12  # so few distinct numbers are codes or grades
MIN_NODES_PER_CODE = 5  # integers that fewer nodes share, on average, are measurements
MISSING = re.compile(r"(?i)#?n[/.]?a\.?|nan|null|none|missing|unknown|\W*")
UNIT = re.compile(r"^[$€£¥]\s*|\s*[%$€£¥]$")
ONTOLOGY_IDS = re.compile(r"[A-Za-z]+:\d+([,\s]+[A-Za-z]+:\d+)*")


def extract_terms(column: pd.Series[Any]) -> pd.Series[str]:
    """Return one row per distinct (node, term), indexed by the node's position in `column`."""
    values = column.reset_index(drop=True).explode().dropna()
    texts = values.convert_dtypes().astype(str)
    distinct = [text for text in texts.unique() if not MISSING.fullmatch(text)]
    notation = Notation.detect((UNIT.sub("", text) for text in distinct), ",")
    parsed = {text: notation.parse_number(UNIT.sub("", text)) for text in distinct}
    texts_present = texts[texts.isin(distinct)]
    numbers = texts_present.map(parsed).astype(float)
    numbers = numbers[numbers.abs() < np.inf]
    if 2 * len(numbers) <= len(texts_present):
        terms = _split_cells(texts)
    elif _are_codes(numbers):
        terms = _split_cells(texts_present)
    else:
        if invalid := [text for text in distinct if np.isnan(parsed[text])]:
            message = 'metadata column "%s": values that are not numbers, such as "%s", are missing'
            logger.warning(message, column.name, invalid[0])
        terms = _bin_by_quartile(numbers)
    return terms[~pd.MultiIndex.from_arrays([terms.index, terms]).duplicated()]


def _are_codes(numbers: pd.Series[float]) -> bool:
    are_shared = len(numbers) >= MIN_NODES_PER_CODE * numbers.nunique()
    return numbers.nunique() <= MAX_CATEGORY_COUNT or bool(are_shared and (numbers % 1 == 0).all())


def _bin_by_quartile(numbers: pd.Series[float]) -> pd.Series[str]:
    # Ranks, so that a value that most nodes share, such as 0, is not merged with those above it.
    quartiles = (4 * numbers.rank(pct=True)).apply(np.ceil)
    ranges = numbers.groupby(quartiles.to_numpy()).agg(["min", "max"]).map("{:g}".format)
    return quartiles.map(ranges["min"] + " to " + ranges["max"])


def _split_cells(cells: pd.Series[str]) -> pd.Series[str]:
    """Split cells that list several terms.

    >>> [list(_split_cells(pd.Series(c))) for c in (["a, b", "b"], ["Paris, France", "Bern, CH"])]
    [['a', 'b', 'b'], ['Paris, France', 'Bern, CH']]
    """
    distinct = cells.unique().tolist()
    pattern = r"\s*(?:[;|]|///)\s*"
    if not any(map(re.compile(pattern).search, distinct)):
        if all(ONTOLOGY_IDS.fullmatch(cell) or MISSING.fullmatch(cell) for cell in distinct):
            pattern = r"[,\s]+"
        elif _are_comma_lists(distinct):
            pattern = r"\s*,\s*"
    terms = cells.map({cell: re.split(pattern, cell) for cell in distinct}).explode()
    return terms[terms != ""].astype(str)


def _are_comma_lists(cells: list[str]) -> bool:
    """Whether a term is first in one cell and later in another, or terms are fewer than cells."""
    lists = [[term.strip() for term in cell.split(",")] for cell in cells]
    first, later = {terms[0] for terms in lists}, {term for terms in lists for term in terms[1:]}
    return bool(first & later) or len(first | later) < len(cells)
