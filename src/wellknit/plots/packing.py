"""Greedy circle packing that keeps strongly connected circles close together."""

import numpy as np

from ..core.arrays import Floats

DIRECTIONS = np.exp(2j * np.pi * np.arange(36) / 36)  # candidate directions of contact
CENTRE_ATTRACTION = 1.0  # relative to a circle's total edge weight; larger is rounder
OVERLAP_TOLERANCE = 1 - 1e-9  # touching circles may overlap by a rounding error
RECENTRING_STEP_COUNT = 100


def pack_circles(radii: Floats, weights: Floats) -> tuple[Floats, float]:
    """Return the centres, and the radius of the enclosing circle, which is centred at the origin.

    In order of decreasing radius, each circle touches an earlier one at the position closest to the
    centroid and to its neighbours in the symmetric matrix `weights`.

    >>> centres, radius = pack_circles(np.array([2.0, 1.0]), np.zeros((2, 2)))
    >>> round(float(np.hypot(*(centres[0] - centres[1]))), 6), round(radius)
    (3.0, 3)
    """
    order = np.argsort(-radii, kind="stable")
    radii, weights, centres = radii[order], weights[order][:, order], np.zeros(len(radii), complex)
    for index in range(1, len(radii)):
        placed, min_distances = centres[:index], radii[:index] + radii[index]
        candidates = (placed[:, None] + min_distances[:, None] * DIRECTIONS).ravel()
        distances = np.abs(candidates[:, None] - placed)
        is_free = (distances >= min_distances * OVERLAP_TOLERANCE).all(axis=1)
        attractions = weights[index, :index] / (weights[index, :index].sum() or 1)
        centroid = np.average(placed, weights=radii[:index] ** 2)
        costs = (distances[is_free] * attractions).sum(axis=1) + CENTRE_ATTRACTION * np.abs(
            candidates[is_free] - centroid
        )
        centres[index] = candidates[is_free][costs.argmin()]
    # Decreasing steps towards the farthest point find the smallest enclosing circle (Bădoiu and
    # Clarkson 2003).
    for step in range(2, RECENTRING_STEP_COUNT):
        farthest = (np.abs(centres) + radii).argmax()
        centres -= (
            centres[farthest] + radii[farthest] * np.exp(1j * np.angle(centres[farthest]))
        ) / step
    positions = np.column_stack([centres.real, centres.imag])[np.argsort(order)]
    return positions, float((np.abs(centres) + radii).max())
