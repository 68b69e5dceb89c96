"""Validation that two columns which the user did not select hold the endpoints of edges.

An *alternative* is another column that could hold nodes. An endpoint column is rejected if it
holds measurements, if it identifies the rows, or if an alternative fits the other endpoint better.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Column
from ...core.labels import find_indices, number_labels, parse_labels, to_column
from ...core.messages import format_option
from ...runtime.errors import InputError
from ..names import ATTRIBUTE, EDGES, NODE, UNNAMED, find_column, normalize_name
from .layout import mask_digits
from .table import MIN_PATTERN_ROWS, ColumnKind, Rows, Sample

type Pair = tuple[int, int]

INTEGER, QUANTITY, TEXT = ColumnKind
MAX_TESTED_ROWS = 1 << 16  # spread over the table, since the head of a sorted one is not typical
MAX_RELATION_COUNT = 10  # a column with more distinct values is not a column of relations
MAX_NUMERIC_COLUMNS = 6  # so many under unrecognised names are measurements
MAX_LOOP_FRACTION = 0.05  # true endpoints are equal in fewer rows than this
TIME = re.compile(r"1\d{9}(\d{3})?|[89]\d{8}|(19|20)\d\d")  # Unix times and years
YEAR_COUNT = 200  # the years that TIME matches
FRACTION = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*(e-\d+)?")
CAUSES = TIMES, CONSTANT, ROW_ID, WORSE_FIT, SHARED, MEASUREMENTS = (  # the most specific first
    "holds years or times",
    "holds one value",
    "numbers or identifies the rows",
    "fits the other endpoint worse than another column does",
    "shares its labels with more than one other column",
    "seems to hold measurements or weights",
)


class EndpointStatistics:
    """Statistics of the two columns `endpoints`. A `side` is 0 or 1, and indexes them."""

    def __init__(self, sample: Sample, endpoints: Pair, data: Sequence[Column]) -> None:
        self.sample, self.endpoints = sample, endpoints
        self.kinds = [sample.kinds[column] for column in endpoints]
        self.cells = [sample.columns[column] for column in endpoints]
        data = [to_column(part) if isinstance(part, np.ndarray) else part for part in data]
        self.labels, codes = number_labels(data)
        self.codes = codes.reshape(2, -1)
        self.is_present = np.zeros((2, len(self.labels)), bool)
        self.is_present[[[0], [1]], self.codes] = True
        self.row_count, self.label_counts = self.codes.shape[1], self.is_present.sum(axis=1)
        self.shares_labels = bool(self.is_present.all(axis=0).any())
        self.is_named = has_endpoint_names(sample, endpoints)

    def find_errors(self, alternatives: Sequence[int]) -> list[tuple[int, str]]:
        """Return (column, cause) for each rejection, the column with fewer labels first."""
        sides = np.argsort(self.label_counts, kind="stable").tolist()
        errors = [(side, self.find_error(side, c)) for side, c in product(sides, alternatives)]
        errors += [(side, MEASUREMENTS) for side in sides if self.has_measurements(side)]
        return [(self.endpoints[side], cause) for side, cause in errors if cause]

    def has_measurements(self, side: int) -> bool:
        if self.is_named or self.kinds[side] is TEXT:
            return False
        if self.kinds[side] is QUANTITY:
            return not self.shares_labels or has_fractions(self.cells[side])
        # Integers under a header are nodes if its name says so, or the other endpoint has them too.
        name = normalize_name(self.sample.names[self.endpoints[side]])
        if not name or re.search(f"{NODE}|^(.|v\\d|unnamed.*)$", name):
            return False
        if sum(kind is not TEXT for kind in self.sample.kinds) >= MAX_NUMERIC_COLUMNS:
            return True
        pairs = self.get_pairs(0, self.endpoints[1])  # two-mode ids repeat, but their pairs do not
        is_two_mode = len(set(pairs)) == len(pairs) and 2 * max(self.label_counts) <= self.row_count
        return not (self.shares_labels or is_two_mode or min(self.label_counts) == 1)

    def find_error(self, side: int, alternative: int) -> str | None:
        """Return why the column on `side` may not be an endpoint, given `alternative`."""
        if self.is_named:  # but a text column called `source` may name a database
            is_separate = self.kinds[side] is TEXT and not self.shares_labels
            return WORSE_FIT if is_separate and self.is_worse_endpoint(side, alternative) else None
        if self.shares_labels and INTEGER not in self.kinds:  # words are not shared by coincidence
            return SHARED if self.compute_overlap(alternative, 1 - side) > 0.25 else None
        if self.has_times(side):
            return TIMES
        if self.is_tree(side, alternative) or self.is_tree(1 - side, alternative):
            return None
        if self.is_row_id(side):
            return ROW_ID
        if self.label_counts[side] == 1 and self.row_count >= MIN_PATTERN_ROWS:
            return CONSTANT
        return WORSE_FIT if self.is_worse_endpoint(side, alternative) else None

    def has_times(self, side: int) -> bool:
        """Whether only `side` holds times. The other side's ids may include years by chance."""
        is_separate = not self.shares_labels or self.label_counts[side] <= YEAR_COUNT
        return is_separate and are_times(self.cells[side]) and not are_times(self.cells[1 - side])

    def is_row_id(self, side: int) -> bool:
        """Whether the labels are unique, and are integers or codes unlike the other side's."""
        pattern, other_pattern = (mask_digits(self.cells[each][0]) for each in (side, 1 - side))
        is_code = self.kinds[side] is INTEGER or ("0" in pattern and pattern != other_pattern)
        return self.label_counts[side] == self.row_count > 1 and is_code

    def is_worse_endpoint(self, side: int, alternative: int) -> bool:
        """Whether `alternative` pairs with the other endpoint better than `side` does."""
        kind, other_kind = self.kinds[side], self.kinds[1 - side]
        if self.sample.kinds[alternative] is not other_kind:
            return False
        count, other_count = self.label_counts[side], len(set(self.sample.columns[alternative]))
        overlap = self.compute_overlap(alternative, 1 - side)
        if kind is not INTEGER or other_kind is not INTEGER:
            max_count = self.row_count if kind is other_kind else MAX_RELATION_COUNT
            return overlap > 0 or count <= min(other_count, max_count)
        pairs = self.get_pairs(1 - side, alternative)
        own_pairs = self.get_pairs(1 - side, self.endpoints[side])
        has_fewer, has_loops = 2 * count < other_count, any(u == v for u, v in own_pairs)
        # Weights equal some low node ids, whereas an endpoint also reaches the high ones.
        spans_nodes = overlap >= 0.5 and self.compute_overlap(alternative, 1 - side, upper=True) > 0
        has_few_loops = np.mean([u == v for u, v in pairs]) < MAX_LOOP_FRACTION
        if spans_nodes and has_few_loops and (has_fewer or not self.shares_labels):
            return True
        if side == 0 or alternative != self.endpoints[1] + 1:  # a fourth column usually has times
            return False
        # The middle of three columns may be a weight, a relation or a measurement. Such a column
        # has a range of its own, and forms loops and repeats by coincidence.
        own_fit, fit = (self.compare_ranges(c) for c in (self.endpoints[1], alternative))
        is_simple = count_simple_edges(own_pairs) < count_simple_edges(pairs) == len(pairs)
        is_relation = has_fewer and count <= MAX_RELATION_COUNT
        return bool(
            (fit > max(0.5, 1.5 * own_fit) and (self.shares_labels or other_count > count))
            or (is_relation and (is_simple or (overlap and not self.shares_labels)))
            or (has_loops and is_simple and overlap and (spans_nodes or other_count > count))
            or (has_loops and spans_nodes and self.sample.header and fit > 0.9)
        )

    def compare_ranges(self, column: int) -> float:
        """Return the Jaccard index of the integer ranges of `column` and the first endpoint."""
        ranges = []
        for each in column, self.endpoints[0]:
            values = parse_integers(self.sample.columns[each])
            if each in self.endpoints and isinstance(self.labels, np.ndarray):
                values = self.labels[self.is_present[self.endpoints.index(each)]]
            ranges.append((int(values.min()), int(values.max()) + 1))
        lows, highs = zip(*ranges, strict=True)
        return float((min(highs) - max(lows)) / (max(highs) - min(lows)))

    def is_tree(self, side: int, alternative: int) -> bool:
        """Whether `side` lists the children of a tree, which are unique, as a row index is."""
        if self.label_counts[side] < self.row_count or self.kinds[0] is not self.kinds[1]:
            return False
        if self.label_counts[1 - side] == 1:  # a star, or a constant beside a list of nodes
            cells, kind = self.sample.columns[alternative], self.sample.kinds[alternative]
            has_repeats = kind is INTEGER and len(set(cells)) < len(cells)
            is_other_kind = kind is not self.kinds[side]
            return is_other_kind or (has_repeats and not self.has_parents(side, alternative))
        if is_path(self.get_pairs(side, self.endpoints[1 - side])):  # or an index beside children
            return not (self.has_parents(0, alternative) or self.has_parents(1, alternative))
        child, parent = self.codes[side], self.codes[1 - side]
        if len(self.labels) != self.row_count + 1 or not is_forest(child, parent):
            return False
        # An index beside sorted edges also forms a tree, but then `alternative` has many labels.
        pairs = self.get_pairs(1 - side, alternative)
        parent_count, other_count = (len(set(column)) for column in zip(*pairs, strict=True))
        is_redundant = 5 * count_simple_edges(pairs) <= 4 * len(pairs)
        is_unsorted = np.count_nonzero(np.diff(parent)) >= self.label_counts[1 - side]
        is_ordered = (all(parent < child) or all(parent > child)) and (is_redundant or is_unsorted)
        is_sparse = np.ptp(parse_integers(self.cells[side])) > 2 * self.row_count  # no index is
        return bool(is_ordered or is_sparse or 2 * other_count <= parent_count)

    def has_parents(self, side: int, alternative: int) -> bool:
        """Whether `alternative` could hold the parents of the nodes on `side`."""
        pairs = self.get_pairs(side, alternative)
        codes = np.unique(pairs, return_inverse=True)[1].reshape(-1, 2)
        is_acyclic = is_forest(*codes.T) or is_path(pairs)
        return is_acyclic and self.compute_overlap(alternative, side) > 0

    def compute_overlap(self, column: int, side: int, upper: bool = False) -> float:
        """Return the fraction of `column`'s values in `side`, or in its `upper` half of labels."""
        values = parse_labels(list(set(self.sample.columns[column]) - {""}))
        labels = np.flatnonzero(self.is_present[side])[upper * self.label_counts[side] // 2 :]
        return float(np.isin(find_indices(values, self.labels), labels).mean())

    def get_pairs(self, side: int, column: int) -> list[tuple[str, str]]:
        return list(zip(self.cells[side], self.sample.columns[column], strict=True))

    def suggest_endpoints(self, alternatives: Sequence[int], rejected: int) -> tuple[int, ...]:
        """Return the other pair of columns that shares the most labels, numbered from 1."""
        are_ids = self.kinds == [INTEGER] * 2  # an index shares labels by coincidence

        def score_pair(pair: Pair) -> tuple[bool, float, bool]:
            one, other = (set(self.sample.columns[column]) for column in pair)
            overlap = 0 if are_ids and rejected in pair else len(one & other) / len(one | other)
            return min(len(one), len(other)) > 1, overlap, rejected not in pair

        pairs = combinations(sorted([*self.endpoints, *alternatives[:30]]), 2)
        best = max((p for p in pairs if set(p) != set(self.endpoints)), key=score_pair, default=())
        return tuple(column + 1 for column in best)


def has_endpoint_names(sample: Sample, endpoints: Pair) -> bool:
    """Whether the header names `endpoints` as such. R's V1, V2, V3 do not."""
    is_complete = len(sample.header) == len(sample.columns) and "V3" not in sample.header
    return is_complete and EDGES.find_columns(sample.header) == endpoints


def parse_integers(cells: Sequence[str]) -> NDArray[np.integer]:
    return np.array([int(cell) for cell in cells if cell.isdecimal() and len(cell) < 19] or [0])


def are_times(cells: Sequence[str]) -> bool:
    return all(map(TIME.fullmatch, cells))


def has_fractions(cells: Sequence[str]) -> bool:
    return 10 * sum(map(bool, map(FRACTION.fullmatch, cells))) > len(cells)


def count_simple_edges(pairs: Sequence[tuple[str, str]]) -> int:
    return len({(u, v) for u, v in pairs if u != v})


def is_forest(child: NDArray[np.integer], parent: NDArray[np.integer]) -> bool:
    """Whether the parent pointers have no cycle."""
    sentinel = int(max(child.max(), parent.max())) + 1
    ancestor = np.full(sentinel + 1, sentinel)
    ancestor[child] = parent
    for _ in range(sentinel.bit_length()):  # pointer doubling
        ancestor = ancestor[ancestor]
    return bool(np.all(ancestor == sentinel))


def is_path(pairs: Sequence[tuple[str, str]]) -> bool:
    first, second = zip(*pairs, strict=True)
    return first[1:] == second[:-1] or first[:-1] == second[1:]


def check_endpoints(sample: Sample, endpoints: Pair, batches: list[Rows], weight_name: str) -> None:
    """Raise unless the columns `endpoints`, which `batches` hold, are those of edges."""
    is_named, is_wide = has_endpoint_names(sample, endpoints), sum(map(any, sample.columns)) > 2
    if is_named and (endpoints[1] == endpoints[0] + 1 or not is_wide):
        return  # but a `source` that is apart from `target` may name a database
    if not is_wide and not any(has_fractions(sample.columns[column]) for column in endpoints):
        return
    if len(sample.header) < len(sample.columns):  # a short header may be shifted by one column
        sample = replace(sample, header=[])
    times = {column for column, cells in enumerate(sample.columns) if are_times(cells)}
    used = (*endpoints, find_column(sample.names, weight_name))
    alternatives = [
        column
        for column, (name, kind) in enumerate(zip(sample.names, sample.kinds, strict=True))
        if kind is not QUANTITY and column not in used
        if column > endpoints[0] or not UNNAMED.fullmatch(name)
        if not ATTRIBUTE.fullmatch(normalize_name(name))
        if column not in times or times.intersection(endpoints)
    ]
    data = [rows.first for rows in batches] + [rows.second for rows in batches]
    step = sum(map(len, data)) // (2 * MAX_TESTED_ROWS) + 1
    statistics = EndpointStatistics(sample, endpoints, [part[::step] for part in data])
    if step > 1 and statistics.find_errors(alternatives):  # a tree shows only in all of its rows
        statistics = EndpointStatistics(sample, endpoints, data)
    if not (errors := statistics.find_errors(alternatives)):
        return
    column, cause = min(errors, key=lambda error: CAUSES.index(error[1]))
    advice = f"If this is an edge list, select its endpoints with {format_option('columns')}."
    suggestion = statistics.suggest_endpoints(alternatives, column)
    if all(map(statistics.has_measurements, (0, 1))) and len(alternatives) > 2:
        cause = MEASUREMENTS
    elif suggestion and all(sample.kinds[number - 1] is not QUANTITY for number in suggestion):
        option = format_option("columns", suggestion)
        advice = f"If {option} selects the endpoints, pass it; otherwise select those that do."
    if not sample.header and "line" in sample.location:
        advice += " Quote labels that contain spaces. Name lists of neighbours *.adjlist."
    subject = f"{sample.location}: column {sample.format_title(column)}"
    raise InputError(f"{subject} {cause}, so it may not hold nodes. {advice}")
