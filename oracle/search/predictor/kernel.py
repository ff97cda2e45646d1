"""The polynomial kernel on a table's standardised columns, and the expansion of its sums into terms.

The kernel (1 + x·z)^k spans the polynomials of degree k without listing their terms. Here x·z is the inner
product of two rows after each column is centred and scaled, so that x·x is 1 on average.
"""

from dataclasses import dataclass

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.concepts.space import Space
from oracle.concepts.terms import Term

_CONSTANT = 10.0
"""Added to the kernel, which makes the polynomial's constant term nearly free."""
_BLOCK_CELLS = 1 << 18


class Kernel:
    """The kernel of one degree, on some of a table's columns. Rows are named by their indices.

    Attributes:
        axes: the columns in use.
        factors: their factors, by number.
    """

    def __init__(self, space: Space, values: Floats, degree: int, axes: Ints) -> None:
        """`values` has a row for each row of the table, and a column for each factor of the space."""
        self.space, self.degree, self._given = space, degree, values
        self.axes = np.array([axis for axis in sorted(axes) if space.factors_by_axis[axis]], np.int64)
        self.factors = np.array([f for axis in self.axes for f in space.factors_by_axis[axis]], np.int64)
        self._widths = np.array([len(space.factors_by_axis[axis]) for axis in self.axes], np.int64)
        self._starts = np.cumsum(self._widths) - self._widths
        self._levelled = np.array(space.sizes)[self.axes] > 0
        self._means = values.mean(axis=0)[self.factors]
        blocks = _blocks(np.arange(len(values)), self.factors)
        variances = sum(np.square(self._values(some) - self._means).sum(axis=0) for some in blocks) / len(
            values
        )
        first = np.add.reduceat(self._means, self._starts) * self._levelled
        spreads = np.add.reduceat(variances, self._starts) + first * (1 - first)
        # A number counts in standard deviations. A change of level counts as two, as in a balanced 0/1 column.
        weights = np.where(self._levelled, 2, 1 / np.maximum(spreads, 1e-200)) * (spreads > 1e-24)
        self._weights = np.repeat(weights / max(weights @ spreads, 1e-200), self._widths)

    def on(self, axes: Ints) -> "Kernel":
        return Kernel(self.space, self._given, self.degree, axes)

    def _values(self, rows: Ints) -> Floats:
        values: Floats = self._given[rows]
        return values if len(self.factors) == values.shape[1] else values[:, self.factors]

    def affine(self, rows: Ints) -> tuple[Floats, Floats]:
        """For each of these rows z, the constant and the slopes of 1 + x·z as a function of x's factors."""
        centred = self._values(rows) - self._means
        # A column's first level has no factor. Its indicator is 1 less the sum of the others.
        first = np.add.reduceat(centred, self._starts, axis=1) * self._levelled
        slopes = (centred + np.repeat(first, self._widths, axis=1)) * self._weights
        return 1 - slopes @ self._means, slopes

    def between(self, rows: Ints, others: Ints, degree: int | None = None) -> Floats:
        """The kernel's matrix, at its own degree unless another is given."""
        constants, slopes = self.affine(others)
        return _raised(self._values(rows) @ slopes.T + constants, degree or self.degree)

    def sums(self, rows: Ints, anchors: Ints, weights: Floats) -> Floats:
        """The kernel between rows and anchors, times the weights, a block of rows at a time."""
        constants, slopes = self.affine(anchors)
        if self.degree == 1:
            slopes, constants = slopes.T @ weights, (constants + _CONSTANT) @ weights
            return np.concatenate([self._values(some) @ slopes + constants for some in _blocks(rows, slopes)])
        return np.concatenate(
            [
                _raised(self._values(some) @ slopes.T + constants, self.degree) @ weights
                for some in _blocks(rows, slopes.T)
            ]
        )

    def influence(self, rows: Ints, anchors: Ints, weights: Floats) -> Floats:
        """For each axis, how far the sums at these rows move when that column is replaced by its mean."""
        constants, slopes = self.affine(anchors)
        centred, whole = self._values(rows) - self._means, self._values(rows) @ slopes.T + constants
        sums, moves = _raised(whole.copy(), self.degree) @ weights, []
        for start, end in zip(self._starts, self._starts + self._widths, strict=True):
            without = _raised(whole - centred[:, start:end] @ slopes[:, start:end].T, self.degree)
            moves.append(np.abs(without @ weights - sums).sum())
        return np.array(moves)


@dataclass(frozen=True)
class KernelSum:
    """A score for each class: the kernel between a row and each of the `anchors`, times a row of `weights`."""

    kernel: Kernel
    anchors: Ints
    weights: Floats

    def scores(self, rows: Ints) -> Floats:
        return self.kernel.sums(rows, self.anchors, self.weights)

    def expanded(self) -> tuple[list[Term], Floats]:
        """The same scores as terms, lowest degree first, with a row of weights for each term.

        (a + b·x)^k is k! times the coefficient of u^k in exp(au) · Π exp(b_f · x_f · u). So each term has a
        power series in u for each anchor, which follows from that of the term without its last factor.
        """
        kernel, degree = self.kernel, self.kernel.degree
        constants, slopes = kernel.affine(self.anchors)
        factorials = np.cumprod([1.0, *range(1, degree + 1)])
        weights = self.weights * factorials[-1]
        axes = np.array([kernel.space.factors[factor][0] for factor in kernel.factors])
        is_level = np.array(kernel.space.sizes)[axes] > 0
        following = np.where(is_level, np.searchsorted(axes, axes, "right"), np.arange(len(axes)))
        found: dict[Term, Floats] = {}

        def expand(term: Term, series: Floats, start: int) -> None:
            """Add the term's multiples by factors from `start` on. The series runs from u^len(term) to u^k."""
            factors, length = kernel.factors[start:].tolist(), len(series) - 1
            repeats = np.array([term.count(factor) + 1 for factor in factors])
            step = slopes[:, start:].T / repeats[:, None]
            longer = step[:, None, :] * series[:-1]
            for power in range(2, length + 1):  # an indicator equals its own powers, and so gathers theirs
                extra = (step**power / factorials[power] * is_level[start:, None])[:, None, :]
                longer[:, power - 1 :] += extra * series[:-power]
            found.update(zip([(*term, factor) for factor in factors], longer[:, -1] @ weights, strict=True))
            for at, factor in enumerate(factors if length > 1 else (), start):
                if following[at] < len(axes):
                    expand((*term, factor), longer[at - start], following[at])

        series = constants ** np.arange(degree + 1)[:, None] / factorials[:, None]
        found[()] = series[-1] @ weights + _CONSTANT * self.weights.sum(axis=0)
        expand((), series, 0)
        terms = sorted(found, key=lambda term: (len(term), term))
        return terms, np.array([found[term] for term in terms])


def _raised(products: Floats, degree: int) -> Floats:
    """The kernel, given 1 + x·z, which it may overwrite. Multiplying is far faster than NumPy's power."""
    power = products if degree == 1 else products * products
    for _ in range(degree - 2):
        power *= products
    power += _CONSTANT
    return power


def _blocks(rows: Ints, matrix: Floats) -> list[Ints]:
    return np.array_split(rows, 1 + len(rows) * max(matrix.shape) // _BLOCK_CELLS)
