"""Validation of random seeds."""

from numbers import Integral

from .errors import InputError

MAX_SEED = 2**64 - 1


def validate_seed(seed: int) -> int:
    """Return `seed` as a Python int: NumPy integers overflow, and some libraries reject them."""
    if not (isinstance(seed, Integral) and 0 <= seed <= MAX_SEED):
        raise InputError(f"seed must be an integer from 0 to 2^64 - 1, not {seed!r}")
    return int(seed)
