"""An orthonormal basis for the values of a growing set of terms.

A fit converges in few steps on orthonormal columns, and hardly at all on the powers and products themselves.
The method is block Gram–Schmidt, with each projection done twice. It never squares the whole matrix, so a
column that is a rounded combination of others keeps the small difference that may decide the degree.
"""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.blas import dgemm, dtrsm
from scipy.linalg.lapack import dpstrf
from scipy.sparse import csr_array, issparse, vstack

from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.limits import Budget
from oracle.concepts.terms import Term
from oracle.search.steps import Steps, cost

_WELL_SEPARATED = 1e-8
"""The least squared sine between vectors that are made orthogonal together, through their Gram matrix."""


class OrthonormalBasis:
    """Orthonormal `vectors`, each a combination of `terms`, with an entry for each row of the table."""

    def __init__(self, rows: int, budget: Budget) -> None:
        self.terms: list[Term] = []
        self._budget, self._lengths = budget, np.zeros(0)
        self._vectors = np.empty((0, rows))
        self._triangle = np.zeros((0, 0))
        """The terms' values, scaled to unit length, are this lower triangle times the vectors."""

    @property
    def vectors(self) -> Floats:
        return self._vectors[: len(self.terms)]

    @property
    def is_full(self) -> bool:
        """Whether it spans every function on the rows."""
        return len(self.terms) == self._vectors.shape[1]

    def add(self, terms: list[Term], values: Floats, cancellation: float) -> Steps[None]:
        """Take in those of the terms that are independent. `values` has a row for each.

        A term is left out if a unit vector made from it needs weights above `cancellation`. Rounding error
        would grow by as much, which is how a dependent term shows.
        """
        lengths = row_lengths(values)
        waiting = np.flatnonzero(lengths)
        self._make_room(len(self.terms) + len(waiting))
        values = values[waiting] / lengths[waiting, None]
        coordinates = np.zeros((len(waiting), len(self._vectors)))
        while len(waiting) and not self.is_full:
            held = len(self.terms)
            for _ in range(2 if held else 0):
                yield cost(4 * values.size * held, values.size)
                along = values @ self.vectors.T
                values = dgemm(-1.0, self.vectors.T, along.T, 1.0, values.T, overwrite_c=True).T
                coordinates[:, :held] += along
                left = row_lengths(values) * cancellation > 1
                values, coordinates, waiting = values[left], coordinates[left], waiting[left]
                if not len(waiting):
                    return
            yield cost(2 * values.size * len(values) + len(values) * held**2, 4 * values.size)
            taken, dealt_with = self._take(values, coordinates[:, :held], cancellation)
            self.terms += [terms[i] for i in waiting[taken]]
            self._lengths = np.append(self._lengths, lengths[waiting[taken]])
            values, coordinates, waiting = values[~dealt_with], coordinates[~dealt_with], waiting[~dealt_with]

    def _take(self, values: Floats, coordinates: Floats, cancellation: float) -> tuple[Ints, Bools]:
        """Append some of these vectors, which are orthogonal to the basis. Also say which need no other try."""
        held, recipes = len(self.terms), self._solved(coordinates.T).T
        dealt_with = row_lengths(values) * cancellation <= 1 + row_lengths(recipes)
        if not len(sound := np.flatnonzero(~dealt_with)):
            return sound, dealt_with
        chosen, triangle = _well_separated(values[sound], values.shape[1] - held)
        chosen = sound[chosen]
        recipes = np.hstack([recipes[chosen], np.eye(len(chosen))])
        unsound = (
            row_lengths(solve_triangular(triangle, recipes, lower=True, check_finite=False)) > cancellation
        )
        count = int(unsound.argmax()) if unsound.any() else len(chosen)
        taken, triangle, end = chosen[:count], triangle[:count, :count], held + count
        if count:
            self._vectors[held:end] = dtrsm(1.0, triangle, values[taken].T, 1, 1, 1, overwrite_b=True).T
            self._triangle = np.block(
                [[self._triangle, np.zeros((held, count))], [coordinates[taken], triangle]]
            )
        dealt_with[taken] = dealt_with[chosen[unsound]] = True
        return taken, dealt_with

    def outside(self, columns: Floats) -> Floats:
        """Their parts that are orthogonal to the basis."""
        return np.asarray(columns - self.vectors.T @ (self.vectors @ columns))

    def weights_of_terms(self, weights: Floats) -> Floats:
        """The weights on the terms that give the same function as these weights on the vectors."""
        return np.asarray(self._solved(weights) / self._lengths[:, None])

    def _solved(self, weights: Floats) -> Floats:
        return np.asarray(solve_triangular(self._triangle, weights, "T", lower=True, check_finite=False))

    def _make_room(self, size: int) -> None:
        held, rows = self._vectors.shape
        if (size := min(size, rows)) > held:
            self._budget.reserve(8 * size * (4 * rows + 3 * size), "the values of the terms")
            vectors, self._vectors = self.vectors, np.empty((min(rows, max(size, held + held // 2)), rows))
            self._vectors[: len(vectors)] = vectors


def row_lengths(vectors: Floats) -> Floats:
    squares = (vectors * vectors).sum(axis=1) if issparse(vectors) else np.einsum("ij,ij->i", vectors, vectors)
    return np.asarray(np.sqrt(squares))


def _well_separated(vectors: Floats, most: int) -> tuple[Ints, Floats]:
    """Some of the vectors that are far from dependent, and the Cholesky factor of their Gram matrix."""
    gram = vectors @ vectors.T
    lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-300))
    factor, order, rank, _ = dpstrf(gram / lengths / lengths[:, None], tol=_WELL_SEPARATED, lower=1)
    chosen = order[: min(rank, most)] - 1
    return chosen, np.tril(factor[: len(chosen), : len(chosen)]) * lengths[chosen, None]


class PlainBasis:
    """Stands in for `OrthonormalBasis` where that would cost too much, or make sparse values dense.

    Its vectors are the terms' own values, scaled to unit length.
    """

    is_full = False

    def __init__(self, rows: int, sparse: bool) -> None:
        self.terms: list[Term] = []
        self.vectors, self._lengths = csr_array((0, rows)) if sparse else np.empty((0, rows)), np.zeros(0)

    def add(self, terms: list[Term], values: Floats, cancellation: float) -> Steps[None]:
        yield cost(cells=(20 if issparse(values) else 4) * values.size)
        lengths = row_lengths(values)
        used = np.flatnonzero(lengths)
        blocks = [self.vectors, values[used] / lengths[used, None]]
        self.vectors = vstack(blocks, "csr") if issparse(values) else np.vstack(blocks)
        self._lengths = np.append(self._lengths, lengths[used])
        self.terms += [terms[i] for i in used]

    def outside(self, columns: Floats) -> Floats:
        """The columns whole: a term that the basis already spans then merely looks long."""
        return columns

    def weights_of_terms(self, weights: Floats) -> Floats:
        return np.asarray(weights / self._lengths[:, None])
