"""Weighted sums of terms at many points, in exact arithmetic and bounded memory."""

import numpy as np

from oracle.concept.integers import Ints, product
from oracle.concept.space import Space
from oracle.concept.terms import Terms

_BLOCK_CELLS = 1 << 22


def weighted_sums(space: Space, points: Ints, terms: Terms, weights: Ints) -> Ints:
    """Σ_j weights[c, j] · terms[j](x), with a row for each point x and a column for each c."""
    step = max(1, _BLOCK_CELLS // max(1, len(terms)))
    designs = (space.design(points[at : at + step], terms) for at in range(0, len(points) or 1, step))
    if points.dtype == object:
        return np.concatenate([design @ weights.T.astype(object) for design in designs])
    return np.concatenate([product(design, weights.T) for design in designs])
