"""Reading options. `read_network` documents the fields; None means detection from the input."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..core.messages import format_option
from ..runtime.errors import InputError
from .names import DISTANCE, ColumnChoice, Schema, find_column

logger = logging.getLogger(__name__)

DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
MAX_LISTED_COLUMNS = 5
WEIGHT_MEANING = "a larger weight is a stronger edge"


@dataclass(frozen=True)
class EdgeOptions:
    weights: str | int | bool | None = None
    directed: bool | None = None
    signed: bool = False
    bipartite: bool = False
    plain: bool = False
    count_repeats: bool = False
    node_label: str | None = None
    threads: int = 1

    @property
    def weight_name(self) -> str:
        return "weight" if isinstance(self.weights, bool | None) else str(self.weights)

    def find_weight_column(
        self, names: Sequence[str], numeric: Sequence[int], location: str
    ) -> int:
        """Return the index in `names` of the weights, or -1. `numeric` indexes the candidates."""
        if self.weights is False:
            return -1
        if (column := find_column(names, self.weight_name)) >= 0 or self.weights is None:
            return column
        if self.weights is True and len(numeric) == 1:
            return numeric[0]
        cause = f'{format_option("weights")} finds no column "{self.weight_name}"'
        raise InputError(
            f"{location}: {cause}. Numeric: {format_titles(names, numeric) or 'none'}."
        )

    def warn_about_weights(
        self, names: Sequence[str], numeric: Sequence[int], column: int, location: str
    ) -> None:
        """Report a distance that is used as the weight `column`, or unused `numeric` columns."""
        if column >= 0 and DISTANCE.search(names[column]) and not self.plain:
            message = '%s: "%s" seems to be a distance or a cost, but %s'
            logger.warning(message, location, names[column], WEIGHT_MEANING)
        elif column < 0 and numeric and self.weights is None:
            message = f"{location}: the numeric column {format_titles(names, numeric)} is unused"
            if not all(DISTANCE.search(names[index]) for index in numeric):
                message += f"; {format_option('weights')} selects a column, where {WEIGHT_MEANING}"
            logger.log(logging.INFO if self.plain else logging.WARNING, "%s", message)

    def find_weight_attribute(self, examples: Mapping[str, object], location: str) -> str | None:
        """Return the name of the weight attribute, given one value of each edge attribute."""
        keys, names = list(examples), list(map(str, examples))
        numeric = [i for i, key in enumerate(keys) if key != "id" and is_real(examples[key])]
        column = self.find_weight_column(names, numeric, location)
        self.warn_about_weights(names, numeric, column, location)
        return keys[column] if column >= 0 else None


def format_titles(names: Sequence[str], columns: Sequence[int]) -> str:
    return ", ".join(names[index] or str(index + 1) for index in columns[:MAX_LISTED_COLUMNS])


def is_real(value: object) -> bool:
    try:
        float(value)  # type: ignore[arg-type]
    except TypeError, ValueError:
        return False
    return True


@dataclass(frozen=True)
class TableOptions:
    schema: Schema
    header: bool | None = None
    columns: ColumnChoice | None = None
    delimiter: str | None = None
    hashtags: bool | None = None
    edges: EdgeOptions = EdgeOptions(weights=False)

    def get_delimiter(self) -> str | None:
        """Return `delimiter` as one character."""
        if self.delimiter is None:
            return None
        delimiter = DELIMITER_NAMES.get(self.delimiter, self.delimiter)
        if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
            option = format_option("delimiter", delimiter)
            raise InputError(f"{option} is invalid. Pass one character, tab or space.")
        return delimiter

    def names_column_in(self, fields: Sequence[str]) -> bool:
        """Whether `columns` or `edges.weights` names one of `fields`."""
        keys = [*(self.columns or ()), self.edges.weights]
        names = [key for key in keys if isinstance(key, str) and not key.strip().isdecimal()]
        return any(find_column(fields, name) >= 0 for name in names)
