"""Renumbering of group ids."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .arrays import Indices

MAX_SLOTS_PER_ITEM = 4  # ids below this many per item index a table; sparser ones are sorted first


def number_by_first(ids: ArrayLike) -> Indices:
    """Renumber integer ids from 0, in the order in which they first appear.

    >>> number_by_first([7, -3, 7, 5]).tolist()
    [0, 1, 0, 2]
    """
    groups = np.asarray(ids)
    count = int(groups.max(initial=0)) + 1
    if groups.min(initial=0) < 0 or count > min(
        MAX_SLOTS_PER_ITEM * len(groups), np.iinfo(np.int32).max
    ):
        groups, count = np.unique(groups, return_inverse=True)[1], len(groups)
    return _native.number_by_first(np.ascontiguousarray(groups, np.int32), count)


def find_roots(parents: Indices) -> Indices:
    """Return the root of each item in a forest in which a root is its own parent.

    >>> find_roots(np.array([0, 0, 1, 3])).tolist()
    [0, 0, 0, 3]
    """
    while not np.array_equal(above := parents.take(parents), parents):
        parents = above
    return parents
