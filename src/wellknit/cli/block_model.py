"""wellknit generate sbm"""

import warnings

import click
import numpy as np

from ..core.arrays import Floats
from ..generators.generated import Generated
from ..likelihood.sampling import sample_sbm
from ..runtime.errors import InputError
from . import files

PROBABILITY = click.FloatRange(0, 1)


def parse_block_sizes(text: str) -> list[int]:
    """
    >>> parse_block_sizes("10,20")
    [10, 20]
    """
    try:
        return [int(size) for size in text.split(",")]
    except ValueError:
        raise ValueError(f"{text!r} is not a list of integers such as 10,20") from None


def read_matrix(path: str) -> Floats:
    try:
        with warnings.catch_warnings(action="error"):  # an empty file is only a warning to NumPy
            return np.loadtxt(path, delimiter=",", ndmin=2, encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    except (ValueError, UserWarning) as error:
        raise InputError(f"{path} must hold rows of comma-separated numbers: {error}") from error


@click.option(
    "--sizes", type=parse_block_sizes, required=True, metavar="N,N,...", help="Block sizes."
)
@click.option("--p-in", type=PROBABILITY, help="The probability of an edge within a block.")
@click.option("--p-out", type=PROBABILITY, help="The probability of an edge between blocks.")
@click.option(
    "--matrix",
    type=files.INPUT,
    help="Or a CSV file of probabilities, with a row for each block and no header.",
)
def generate_sbm(
    sizes: list[int], p_in: float | None, p_out: float | None, matrix: str | None, seed: int
) -> Generated:
    """Sample a block model from its sizes and edge probabilities."""
    if matrix is not None and p_in is None and p_out is None:
        return sample_sbm(sizes, read_matrix(matrix), seed=seed, progress=True)
    if matrix is None and p_in is not None and p_out is not None:
        return sample_sbm(sizes, (p_in, p_out), seed=seed, progress=True)
    raise click.UsageError("give either --p-in and --p-out, or --matrix")
