"""Find the rows of a tall table that a polynomial gets wrong or nearly wrong, a block of rows at a time.

Floating point decides a row whose lead exceeds a bound on its rounding error. Integers decide the others.
"""

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Floats, Ints, holding, integers, largest
from oracle.concepts.space import Space
from oracle.search.rows.centring import origins_of, translated
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.fitting.fit import as_factors, axes_and_levels
from oracle.search.rows.separator import exactly_right, least_leads
from oracle.search.steps import Steps, cost

_BLOCK_CELLS = 1 << 18
_FEWEST_ROWS = 64
_UNDERFLOW = 1e-280
"""Is added to the size of each score, to cover the products that are too small for a float."""


class Scanner:
    """Scores a table's rows under one polynomial after another, with its columns centred and scaled to ±1."""

    def __init__(self, rows: Rows, family: Family) -> None:
        self._rows, points = rows, np.asarray(rows.points)
        self._origins = origins_of(rows, family)
        self._axes, self._levels = axes_and_levels(rows.space)
        self._shifts = integers(self._origins.get(factor, 0) for factor in range(len(self._axes)))
        ends = np.array([points.min(axis=0), points.max(axis=0)]).astype(object)[:, self._axes]
        peaks = np.abs(ends - self._shifts).max(axis=0)
        self._peak = largest(ends) + largest(self._shifts)
        self._exponents = np.array([peak.bit_length() for peak in peaks], np.int64) * (self._levels == 0)

    def margins(self, polynomial: Polynomial) -> Steps[Floats]:
        """Each row's lead, as a share of the size of its terms. It is positive just where the row is right."""
        rows = self._rows
        yield 5e-6 * len(polynomial.terms) * (1 + polynomial.degree)
        moved = translated(polynomial, rows.space, {factor: -at for factor, at in self._origins.items()})
        nested = _Nested(moved, rows.space, self._exponents)
        margins, step = np.empty(len(rows)), max(_FEWEST_ROWS, _BLOCK_CELLS // nested.cells)
        for start in range(0, len(rows), step):
            yield cost(4 * step * nested.weights.size, 12 * step * nested.cells)
            block = slice(start, start + step)
            scores, sizes = nested.scores(self._factors(block, nested.factors))
            margins[block] = least_leads(scores, rows.labels[block]) / (sizes + _UNDERFLOW)
        error = (len(moved.terms) + len(nested.factors) + 4 * moved.degree + 8) * 2.0**-50
        unsure = np.flatnonzero(np.abs(margins) <= error)
        margins[unsure] = np.where((yield from exactly_right(polynomial, rows.select(unsure))), error, -error)
        return margins

    def _factors(self, block: slice, factors: Ints) -> Floats:
        """A row for each of these factors, and a column for each row in the block."""
        cells = np.asarray(self._rows.points[block]).T[self._axes[factors]]
        moved = holding(cells, self._peak) - self._shifts[factors, None]
        return as_factors(moved, self._levels[factors], self._exponents[factors])


class _Nested:
    """A polynomial in floats, as a sum of *stems* that are each multiplied by a linear form.

    A term's stem is the term without its last factor. So one product of matrices does most of the work.
    `weights` is indexed by class, stem and last factor; the constant has a last factor of its own.
    """

    def __init__(self, polynomial: Polynomial, space: Space, exponents: Ints) -> None:
        terms, bits = list(polynomial.terms), exponents.tolist()
        self.factors = np.array(sorted({factor for term in terms for factor in term}), np.int64)
        places = {factor: place for place, factor in enumerate(self.factors.tolist())}
        stems = sorted({(), *(term[:end] for term in terms for end in range(len(term)))}, key=len)
        numbers = {stem: number for number, stem in enumerate(stems)}
        self._layers = [
            np.array([(numbers[s], numbers[s[:-1]], places[s[-1]]) for s in stems if len(s) == degree]).T
            for degree in range(1, polynomial.degree)
        ]
        common = space.common_denominator(terms)
        units = [(common // space.denominator(term)) << sum(bits[f] for f in term) for term in terms]
        whole = polynomial.class_weights.astype(object) * np.array(units, object)
        self.weights = np.zeros((len(whole), len(stems), len(places) + 1))
        self.weights[
            :, [numbers[term[:-1]] for term in terms], [places[term[-1]] if term else -1 for term in terms]
        ] = whole / max(1, largest(whole))
        self._scored = np.flatnonzero(self.weights.any(axis=(1, 2)))
        self._sizes = np.abs(self.weights).max(axis=0)
        self.cells = len(stems) * (1 + len(self._scored)) + len(places) + len(whole)

    def scores(self, factors: Floats) -> tuple[Floats, Floats]:
        """Each row's score for each class, and a bound on the sum of the magnitudes of a score's terms."""
        count = factors.shape[1]
        factors, stems = np.vstack([factors, np.ones(count)]), np.ones((self.weights.shape[1], count))
        for own, shorter, last in self._layers:
            stems[own] = stems[shorter] * factors[last]
        scores = np.zeros((len(self.weights), count))
        for label in self._scored:
            scores[label] = np.einsum("sr,sr->r", self.weights[label] @ factors, stems)
        return scores.T, np.einsum("sr,sr->r", self._sizes @ np.abs(factors), np.abs(stems))
