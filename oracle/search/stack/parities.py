"""The lower bound of `cube/parity.py` for a stack of small tables, from the differences on all their subcubes.

The d-th difference of the labels on a subcube is ±2^d exactly where they are a parity on it. A small cube has
few subcubes, so each dimension takes the same handful of array operations for one table as for thousands.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.transforms import degrees_of_masks

_MOST_DIMENSIONS = 6
"""A higher difference would not fit in a byte."""


class _Subcubes(NamedTuple):
    """All those of one dimension, by corner and then by set of directions.

    `low` and `high` are the flat indices of each one's two halves among those of the dimension below.
    """

    points: Ints
    low: Ints
    high: Ints


def parity_bounds(labels: Ints, most: int) -> tuple[Ints, Floats]:
    """Each table's lower bound, up to `most`, and its witness as a weight at every point."""
    count, size = labels.shape
    n = size.bit_length() - 1
    differences = np.ascontiguousarray(labels.T)[:, None]
    levels = []
    for dimension in range(min(n, most, _MOST_DIMENSIONS + 1)):
        subcubes = _subcubes(n, dimension)
        if dimension:
            flat = differences.reshape(-1, count)
            differences = flat.take(subcubes.low, axis=0)
            differences -= flat.take(subcubes.high, axis=0)
        paired = (differences.max(axis=0) - differences.min(axis=0)).view(np.uint8) == 2 << dimension
        if not np.count_nonzero(paired):
            break
        levels.append((differences, paired, subcubes.points))

    lower, witnesses = np.zeros(count, np.int64), np.zeros((count, size))
    while levels and np.count_nonzero(lower) < count:
        differences, paired, points = levels.pop()
        (tables,) = (paired.any(axis=0) > lower).nonzero()
        directions = paired.take(tables, axis=1).argmax(axis=0)
        parallel = differences.reshape(len(points), -1).take(directions * count + tables, axis=1)
        corners = [parallel.argmax(axis=0), parallel.argmin(axis=0)]
        lower[tables], witnesses[tables[:, None], points[corners, directions]] = len(levels) + 1, 1
    return lower, witnesses


@cache
def _subcubes(n: int, dimension: int) -> _Subcubes:
    everywhere = np.arange(1 << n)
    sets = np.flatnonzero(degrees_of_masks(n) == dimension)[:, None]
    corners = np.nonzero(everywhere & sets == 0)[1].reshape(len(sets), -1).T
    offsets = np.nonzero(everywhere & ~sets == 0)[1].reshape(len(sets), -1)
    points = corners[:, :, None] | offsets
    if not dimension:
        return _Subcubes(points, corners, corners)
    # A subcube is known by its first and its last point. Its halves are its first and its last points.
    below, half = _subcubes(n, dimension - 1).points.reshape(-1, 1 << dimension - 1), 1 << dimension - 1
    keys = below[:, 0] << n | below[:, -1]
    order = np.argsort(keys)
    low, high = (
        order[np.searchsorted(keys, points[..., first] << n | points[..., first + half - 1], sorter=order)]
        for first in (0, half)
    )
    return _Subcubes(points, low, high)
