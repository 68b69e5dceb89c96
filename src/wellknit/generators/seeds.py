"""One stream of random numbers for the NumPy steps and the native ones."""

import numpy as np

from ..runtime.seeds import validate_seed


def create_rng(seed: int) -> np.random.Generator:
    return np.random.default_rng(validate_seed(seed))


def draw_native_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**63))
