"""Validation of user-supplied probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats
from ..runtime.errors import InputError


def as_probabilities(values: ArrayLike) -> Floats:
    try:
        array = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("probabilities must be numbers, in rows of equal length") from error
    if (invalid := array[~((array >= 0) & (array <= 1))]).size:
        raise InputError(f"a probability must be between 0 and 1, not {invalid[0]}")
    return array


def as_parameters(values: ArrayLike, block_count: int) -> Floats:
    """Either `(p_in, p_out)`, or a symmetric matrix with a row for each block."""
    array = as_probabilities(values)
    if array.shape not in ((2,), (block_count, block_count)):
        raise InputError(
            f"give (p_in, p_out) or a {block_count} by {block_count} matrix, a row for each block, "
            f"not probabilities of shape {array.shape}"
        )
    if not np.array_equal(array, array.T):
        raise InputError("the matrix of probabilities must be symmetric: edges have no direction")
    return array
