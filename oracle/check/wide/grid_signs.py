"""A quick and exact first pass over a grid of counts, which leaves few cells for long integers.

The weights are cut to their leading bits so that every sum is an integer below 2^53, which float64 holds
exactly. Cutting a weight changes a cell's value by less than its term's largest value.
"""

import math

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Bools, Ints, product, total
from oracle.base.arithmetic.transforms import along_axes, merge_axes
from oracle.concepts.space import Space


def doubtful_cells(space: Space, polynomial: Polynomial, classes: Bools, margin: int) -> list[Ints]:
    """The negative and the positive cells at which label · polynomial > margin is not yet certain."""
    peaks = space.design(np.array([space.sizes], np.int64) - 1, polynomial.terms)[0]
    orders = [[term.count(axis) for term in polynomial.terms] for axis in range(len(space.sizes))]
    shape = [max(along, default=0) + 1 for along in orders]
    # C(m, j) is largest at j = m / 2, so the bases may hold entries larger than any term's peak.
    entries = math.prod(
        math.comb(size - 1, min(n - 1, size // 2)) for size, n in zip(space.sizes, shape, strict=True)
    )
    if total(peaks) >> 50 or entries >> 1000:
        return [np.flatnonzero(cells) for cells in classes]
    shift = max(0, (int(product(np.abs(polynomial.weights), peaks)) + margin).bit_length() - 52)
    table = np.zeros(math.prod(shape))
    places = np.cumprod([1, *shape])[:-1] @ np.array(orders, np.int64).reshape(len(shape), len(peaks))
    np.add.at(table, places, (polynomial.weights >> shift).astype(float))
    bases = [
        np.array([[math.comb(c, j) for j in range(n)] for c in range(size)], float)
        for size, n in zip(space.sizes, shape, strict=True)
    ]
    values = along_axes(table, merge_axes(bases))
    needed = (margin >> shift) + (total(peaks) + 1 if shift else 0)
    return [np.flatnonzero(classes[0] & (values >= -needed)), np.flatnonzero(classes[1] & (values <= needed))]
