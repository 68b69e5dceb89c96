"""The threshold that a cluster's minimum cut must exceed, as a function of its size n."""

import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats, Indices, Offsets
from ..runtime.errors import InputError

type ThresholdLike = str | float

DEFAULT_THRESHOLD = "1log_10(n)"
MAX_LENGTH = 200  # characters: far more than any real expression, and it bounds the work
MAX_EXPONENT = 8  # keeps n^x finite; any exponent above 1 soon rejects every cluster anyway
MAX_COEFFICIENT = 1e12  # above any cut, and finite when multiplied by any term
# log(1000) / log(10) comes out just under 3. This is far above such errors, and far below the gap
# between the thresholds of two sizes.
ROUNDING_TOLERANCE = 1e-13
SIZE_CHUNK_LENGTH = 1 << 16  # a limit is usually constant over so many sizes

_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e-?\d+)?"
_TERM = re.compile(
    rf"""\s*(?P<coefficient>{_NUMBER})?\s*
    (?:(?(coefficient)(?:\*\s*)?)
       (?: log_?(?P<base>{_NUMBER})(?:\(n\))? | (?P<power>n)(?:\^(?P<exponent>{_NUMBER}))? )
    \s*)?""",
    re.VERBOSE | re.ASCII,
)


@dataclass(frozen=True)
class Power:
    coefficient: float
    exponent: float

    def __call__(self, sizes: Floats) -> Floats:
        return self.coefficient * sizes**self.exponent


@dataclass(frozen=True)
class Logarithm:
    coefficient: float
    base: float

    def __call__(self, sizes: Floats) -> Floats:
        return self.coefficient / math.log(self.base) * np.log(sizes)


@dataclass(frozen=True)
class Piecewise:
    """The `piecewise` criterion of constrained-clustering (includes/constrained.h).

    It requires a cut of at least 1 below 100 nodes, 2 up to 500, 3 up to 999, and from there
    ceil(sqrt(n) / 10). A cut must exceed a threshold, so each value here is one less.
    """

    def __call__(self, sizes: Floats) -> Floats:
        steps = [sizes < 100, sizes <= 500, sizes <= 999]
        return np.asarray(np.select(steps, [1, 2, 3], np.ceil(0.1 * np.sqrt(sizes))) - 1)


@dataclass(frozen=True)
class Threshold:
    """A sum of terms, each non-decreasing in the cluster size n.

    >>> Threshold.parse("1log10 + 2").compute_limits(1000)[[999, 1000]].tolist()
    [4, 5]
    """

    terms: tuple[Power | Logarithm | Piecewise, ...]

    @classmethod
    def parse(cls, expression: ThresholdLike) -> Threshold:
        text = str(expression)
        if len(text) > MAX_LENGTH:
            raise InputError(f"the threshold is longer than {MAX_LENGTH} characters")
        return cls(tuple(_parse_term(term, text) for term in text.split("+")))

    def evaluate(self, sizes: ArrayLike) -> Floats:
        """Return the threshold at each of `sizes`, which must be at least 1."""
        n = np.asarray(sizes, np.float64)
        total = sum((term(n) for term in self.terms), np.zeros_like(n))
        rounded = np.rint(total)
        return np.where(abs(total - rounded) <= ROUNDING_TOLERANCE * rounded, rounded, total)

    def compute_limits(self, max_size: int) -> Indices:
        """Return the largest poorly connected cut value for each size from 0 to `max_size`."""
        limits = np.zeros(max_size + 1, np.int32)
        for first in range(1, max_size + 1, SIZE_CHUNK_LENGTH):
            last = min(first + SIZE_CHUNK_LENGTH - 1, max_size)
            low, high = self._compute_limits_at(np.array([first, last]))
            is_constant = low == high
            limits[first : last + 1] = (
                low if is_constant else self._compute_limits_at(np.r_[first : last + 1])
            )
        return limits

    def _compute_limits_at(self, sizes: Offsets) -> Indices:
        return np.asarray(np.minimum(self.evaluate(sizes), sizes - 1), np.int32)


def _parse_term(term: str, expression: str) -> Power | Logarithm | Piecewise:
    def make_error(cause: str) -> InputError:
        return InputError(f"threshold {expression!r}: {cause}")

    if term.strip() == "piecewise":
        return Piecewise()
    match = _TERM.fullmatch(term)
    if not match or not term.strip():
        raise make_error(
            f"cannot read the term {term.strip()!r}. Write a sum of terms such as 1log_10(n), "
            "1log10, 0.2n^0.5, 3 or piecewise"
        )
    coefficient = float(match["coefficient"] or 1)
    if coefficient > MAX_COEFFICIENT:
        raise make_error(f"a coefficient can be at most {MAX_COEFFICIENT:g}")
    if match["base"]:
        if not 1 < (base := float(match["base"])) < math.inf:
            raise make_error("the base of a logarithm must be a finite number above 1")
        return Logarithm(coefficient, base)
    exponent = float(match["exponent"] or 1) if match["power"] else 0.0
    if exponent > MAX_EXPONENT:
        raise make_error(f"an exponent can be at most {MAX_EXPONENT}")
    return Power(coefficient, exponent)
