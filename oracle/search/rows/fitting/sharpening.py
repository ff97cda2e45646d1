"""Recompute a fit's basis exactly, where the rows seemed separated only because of rounding.

Nearly equal rows with different labels make a fit magnify the directions that tell them apart, and the error in
its basis with them. So each vector's recipe is fixed in integers, and its values are worked out exactly. The
vectors are then true polynomials, and still nearly orthonormal.
"""

import numpy as np
from flint import fmpz_mat

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Floats, Ints, integers, primitive, product
from oracle.base.limits import Budget
from oracle.concepts.terms import Terms
from oracle.search.rows.fitting.basis import OrthonormalBasis
from oracle.search.rows.fitting.fit import Fit
from oracle.search.steps import Steps

_MOST_TERMS = 1500
_BLOCK_ROWS = 256
_FLOAT_BITS = 53


def can_be_sharpened(fit: Fit) -> bool:
    return isinstance(fit.basis, OrthonormalBasis) and len(fit.basis.terms) <= _MOST_TERMS


def sharpen(fit: Fit, budget: Budget) -> Steps[Ints]:
    """Replace the basis's vectors. Gives their recipes: weights by term and vector, on the integer points."""
    rows, terms, exponents = fit.rows, fit.basis.terms, fit.features.exponents.tolist()
    budget.reserve(400 * len(terms) * (len(terms) + _BLOCK_ROWS), "the exact values of the terms")
    yield 1e-6 * len(terms) ** 2
    shifts = np.array([[sum(exponents[factor] for factor in term)] for term in terms])
    recipes, bits = _whole(fit.basis.weights_of_terms(np.eye(len(terms))), shifts)
    exact = fmpz_mat(recipes.tolist())
    for start in range(0, len(rows), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        yield _BLOCK_ROWS * len(terms) * (1e-6 + 5e-9 * len(terms))
        values = fmpz_mat(rows.space.design(rows.points[block], terms).tolist()) * exact
        floats = np.array([int(value) / (1 << bits) for value in values.entries()]).reshape(-1, len(terms))
        fit.basis.vectors[:, block] = floats.T * fit.features.row_scales[block]
    return recipes


def sharpened_polynomial(fit: Fit, recipes: Ints) -> Polynomial:
    """The fit's polynomial on its own, moved rows. The caller checks it."""
    rows, terms = fit.rows, fit.basis.terms
    scores = np.zeros((len(terms), rows.classes))
    scores[:, fit.present] = fit.basis_weights() @ fit.hinge.codes.T
    units = integers(map(rows.space.denominator, terms)).astype(object)
    weights = primitive(product(recipes, _whole(scores - scores[:, :1], 0)[0]).T * units)
    order = sorted(range(len(terms)), key=lambda j: (len(terms[j]), terms[j]))
    weights = weights[:, order] if rows.classes > 2 else weights[1, order]
    return Polynomial.sparse(Terms(terms[j] for j in order), weights, Finder.FIT)


def _whole(values: Floats, shifts: Ints | int) -> tuple[Ints, int]:
    """The values over 2^shifts, exactly, as integers over 2^bits; and those bits."""
    mantissas, powers = np.frexp(values)
    powers = np.where(values == 0, 0, powers - _FLOAT_BITS - shifts)
    bits = max(0, -int(powers.min()))
    digits = np.ldexp(mantissas, _FLOAT_BITS).astype(np.int64).astype(object)
    return digits << (powers + bits).astype(object), bits
