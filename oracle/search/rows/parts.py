"""Small sets of rows that may hold a witness, as a fit that has slowed down points them out.

Each set is an array of row numbers. A witness on any of them is one on the whole table.
"""

from collections.abc import Iterator

import numpy as np

from oracle.base.arithmetic.integers import Ints
from oracle.base.arithmetic.sparse import SparseValues
from oracle.search.rows.fitting.fit import Fit

_HARDEST_PAIRS = 4
_CENTRES = 3
_LARGEST_SLICE = 400


class Parts:
    """Offers no pair of classes twice, and no row twice as the centre of slices."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._pairs: set[int] = set()
        self._centres: set[int] = set()

    def class_pairs(self) -> list[Ints]:
        """Of more than two classes, the rows of the pairs that have the most loss between them."""
        hinge, count = self._fit.hinge, len(self._fit.present)
        own = hinge.labels[:, None]
        pairs = np.minimum(own, hinge.rivals) * count + np.maximum(own, hinge.rivals)
        losses = np.bincount(pairs.ravel(), np.square(hinge.shortfalls).ravel())
        hardest = np.argsort(-losses, kind="stable")[: _HARDEST_PAIRS * (count > 2)].tolist()
        new = [pair for pair in hardest if losses[pair] > 1 and pair not in self._pairs]
        self._pairs.update(new)
        return [np.flatnonzero(np.isin(hinge.labels, divmod(pair, count))) for pair in new]

    def slices(self) -> list[Ints]:
        """Rows that agree with one of the hardest in many columns.

        Few terms vary on such a slice, so a witness needs few rows.
        """
        points = self._fit.rows.points
        if isinstance(points, SparseValues):
            return []
        hardest = np.argsort(-self._fit.hinge.shortfalls.max(axis=1), kind="stable")
        centres = [row for row in hardest[: len(self._centres) + _CENTRES].tolist() if row not in self._centres]
        self._centres.update(centres[:_CENTRES])
        return sorted((part for row in centres[:_CENTRES] for part in _slices_through(points, row)), key=len)


def _slices_through(points: Ints, row: int) -> Iterator[Ints]:
    """Ever smaller slices: fix one column after another at the row's value, commonest value first."""
    agree = np.asarray(points == points[row], bool)
    part, most = np.arange(len(points)), min(_LARGEST_SLICE, len(points) // 4)
    for column in np.argsort(-agree.sum(axis=0), kind="stable").tolist():
        part = part[agree[part, column]]
        if 2 < len(part) <= most:
            yield part
            most = len(part) // 3


def active_rows(fit: Fit) -> Ints:
    """The rows that fall short against some rival."""
    shortfalls = fit.hinge.shortfalls.max(axis=1)
    return np.flatnonzero(shortfalls > 1e-6 * shortfalls.max())


def balanced_sample(labels: Ints, size: int) -> Ints:
    """A repeatable choice of rows, in which the rarer of two classes has as large a share as it can."""
    chances = np.random.default_rng(0).random(len(labels)) * np.bincount(labels)[labels]
    return np.sort(np.argsort(chances)[:size])
