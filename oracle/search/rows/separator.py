"""Round a fit that separates the rows to a polynomial with short integer weights."""

import math
from collections.abc import Callable

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Bools, Floats, Ints, primitive
from oracle.concepts.space import Space
from oracle.concepts.terms import Term, Terms
from oracle.search.rows.centring import translated
from oracle.search.rows.data import Rows
from oracle.search.rows.fitting.fit import Fit
from oracle.search.steps import Steps, cost

_FLOAT_BITS = 53


def polynomial_of(fit: Fit) -> Steps[Polynomial | None]:
    """The coarsest rounding that still separates. None if the fit leant on rounding error."""
    rows, terms = fit.rows, fit.basis.terms
    yield len(terms) * cost() + cost(cells=30 * fit.basis.vectors.size)
    weights = np.zeros((len(terms), rows.classes))
    weights[:, fit.present] = fit.weights()  # these scores sum to 0, so a class with no rows never wins
    weights -= weights[:, :1]
    if not np.isfinite(weights).all():
        return None
    rounding, values = (
        Rounding(rows.space, fit.features.exponents, terms, weights),
        fit.features.values(terms).T,
    )
    # A bound on the error of a lead that is computed in floats.
    errors = (len(terms) + 4 * fit.features.degree + 8) * 2.0**-50 * (abs(values) @ np.abs(weights).max(axis=1))

    def separates(bits: int) -> bool:
        return bool((least_leads(values @ rounding.as_floats(bits), rows.labels) > errors).all())

    certain = separates(rounding.all_bits)
    enough = rounding.fewest_bits(separates) if certain else rounding.all_bits
    whole = primitive(rounding.as_integers(enough)).T
    order = sorted(range(len(terms)), key=lambda j: (len(terms[j]), terms[j]))
    whole = whole[:, order] if rows.classes > 2 else whole[1, order]
    polynomial = Polynomial.sparse(Terms(terms[j] for j in order), whole, Finder.FIT)
    return (
        translated(polynomial, rows.space, fit.origins) if certain else (yield from if_exact(polynomial, fit))
    )


class Rounding:
    """Rounds weights on scaled terms to integers on the terms as written, the largest of so many bits.

    The two differ by a unit for each term, which may be far beyond the range of a float.
    """

    def __init__(self, space: Space, shifts: Ints, terms: list[Term], weights: Floats) -> None:
        """The weights are on factors that were divided by 2 to the power of their `shifts`."""
        exponents = shifts.tolist()
        denominators = list(map(space.denominator, terms))
        self._units = np.array([[number / (1 << number.bit_length())] for number in denominators])
        powers = [
            [number.bit_length() - sum(exponents[factor] for factor in term)]
            for number, term in zip(denominators, terms, strict=True)
        ]
        self._mantissas, self._own_powers = np.frexp(weights * self._units)
        sizes = self._own_powers + np.array(powers)
        self._sizes = sizes - sizes[weights != 0].max()
        self.all_bits = _FLOAT_BITS - int(self._sizes[weights != 0].min())

    def fewest_bits(self, accepts: Callable[[int], bool]) -> int:
        """Find by bisection a small number of bits that is accepted, as `all_bits` must be."""
        too_few, enough = 0, self.all_bits
        while enough - too_few > 1:
            bits = min((too_few + enough) // 2, 2 * too_few + 16)
            too_few, enough = (too_few, bits) if accepts(bits) else (bits, enough)
        return enough

    def as_floats(self, bits: int) -> Floats:
        digits, kept = self._digits(bits)
        return np.asarray(np.ldexp(digits, self._own_powers - kept) / self._units)

    def as_integers(self, bits: int) -> Ints:
        digits, kept = self._digits(bits)
        return np.asarray(digits.astype(np.int64).astype(object) << (self._sizes + bits - kept).astype(object))

    def _digits(self, bits: int) -> tuple[Floats, Ints]:
        kept = np.minimum(self._sizes + bits, _FLOAT_BITS)
        return np.rint(np.ldexp(self._mantissas, kept)), kept


def least_leads(scores: Floats, labels: Ints) -> Floats:
    """How far each row's own class scores above the best of the others."""
    own = np.arange(scores.shape[1]) == labels[:, None]
    return np.asarray(scores[own] - np.where(own, -math.inf, scores).max(axis=1))


def if_exact(polynomial: Polynomial, fit: Fit) -> Steps[Polynomial | None]:
    """A polynomial on the fit's moved rows as one on the given rows, if it separates them."""
    right = yield from exactly_right(polynomial, fit.rows)
    return translated(polynomial, fit.rows.space, fit.origins) if right.all() else None


def exactly_right(polynomial: Polynomial, rows: Rows) -> Steps[Bools]:
    """Whether each row's own class scores highest, in integers."""
    right, step = np.empty(len(rows), bool), 1 + 1_000_000 // max(1, len(polynomial.terms))
    for start in range(0, len(rows), step):
        block = slice(start, start + step)
        yield 0.2 * len(right[block]) / step
        scores = polynomial.scores(rows.space, rows.points[block])
        right[block] = least_leads(scores.astype(object), rows.labels[block]) > 0
    return right
