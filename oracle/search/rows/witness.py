"""Turn a fit that has stalled into an exact witness.

The fit's shortfalls weigh some (row, rival) pairs so that every term nearly balances. Choose a basis among
those pairs, round the weights of the others, and solve exactly for the basis. A vertex has just one pair
outside its basis, so it makes the smallest witness and is tried first. It can fail where long decimals are
in line to the precision of a float but not exactly; then the shortfalls themselves, far from any face, serve.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import qr

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Floats, Ints, integers, largest, primitive, product
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.witness import check_witness
from oracle.concepts.space import BINARY_LEVELS, Column
from oracle.concepts.table import Table
from oracle.search.linear.proposals import balancing_vertex
from oracle.search.linear.repair import has_small_entries, repaired
from oracle.search.linear.rounding import recognised
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.fitting.fit import Fit
from oracle.search.rows.fitting.hinge import as_array, class_codes
from oracle.search.rows.system import RowSystem
from oracle.search.steps import Steps, cost

_VERTEX_WIDTH = 600
"""With more unknowns than this, finding a vertex costs more than the smaller witness saves."""
_FEW_PAIRS = 80
"""Up to so many, lifting modulo a prime is as quick as lifting in floats."""
_WEIGHT_BITS = 24


@dataclass(frozen=True)
class _Rough:
    """Pairs whose `vectors` nearly sum to 0 under the `weights`. Vector i is `scales[i]` times an exact one."""

    rows: Ints
    rivals: Ints
    vectors: Floats
    weights: Floats
    scales: Floats
    method: Finder

    def select(self, pairs: Ints) -> "_Rough":
        rows, rivals, vectors = self.rows[pairs], self.rivals[pairs], self.vectors[pairs]
        return _Rough(rows, rivals, vectors, self.weights[pairs], self.scales[pairs], self.method)


def witness_of(fit: Fit, shortfalls: Floats, family: Family, budget: Budget) -> Steps[Witness | None]:
    """None if the fit was misled by the limits of floating point."""
    whole = yield from _rough_witness(fit, shortfalls, budget)
    vertex = yield from _vertex(whole, budget)
    for rough in filter(None, (vertex, whole)):
        witness = yield from _made_exact(rough, fit, family.witness_degree, budget)
        if witness is not None and (yield from _holds(witness, fit.rows, family, budget)):
            return replace(witness, points=fit.rows.names[witness.points])
    return None


def _holds(witness: Witness, rows: Rows, family: Family, budget: Budget) -> Steps[bool]:
    """Whether it also balances the terms that floating point took to depend on the others."""
    live = min(family.size(rows.space), 100 * len(witness.weights))
    yield live * (2e-6 + len(witness.weights) * (1e-8 + 2e-11 * largest(witness.weights).bit_length()))
    columns = rows.space.columns or tuple(Column(name, BINARY_LEVELS) for name in rows.space.variables)
    table = Table(columns, rows.points, tuple(map(str, range(rows.classes))), rows.labels, np.arange(len(rows)))
    try:
        check_witness(table, table.space, witness, budget, family.listed)
    except ProofError:
        return False
    return True


def _rough_witness(fit: Fit, shortfalls: Floats, budget: Budget) -> Steps[_Rough]:
    hinge = fit.hinge
    rows, places = np.nonzero(shortfalls > 1e-9 * shortfalls.max())
    own, rivals = hinge.labels[rows], hinge.rivals[rows, places]
    classes, numbers = np.unique([own, rivals], return_inverse=True)
    signs = np.subtract(*class_codes(len(classes))[numbers.reshape(2, -1)])
    size = len(rows) * hinge.matrix.shape[1] * signs.shape[1]
    budget.reserve(40 * size, "recovering the witness")
    yield cost(cells=3 * size)
    vectors = (signs[:, :, None] * as_array(hinge.matrix[rows])[:, None, :]).reshape(len(rows), -1)
    if vectors.shape[1] > len(rows):  # the same lengths and angles in fewer coordinates
        yield cost(4 * size * len(rows))
        vectors = qr(vectors.T, mode="r", check_finite=False)[0][: len(rows)].T
    scales = fit.scales[rows] * fit.features.row_scales[rows]
    return _Rough(rows, fit.present[rivals], vectors, shortfalls[rows, places], scales, Finder.FIT)


def _vertex(rough: _Rough, budget: Budget) -> Steps[_Rough | None]:
    count, width = rough.vectors.shape
    if min(count, width) > _VERTEX_WIDTH:
        return None
    yield 1e-9 * count * width * min(count, width)
    proposal = balancing_vertex(rough.vectors, budget)
    if proposal.multipliers is None:
        return None
    return replace(rough, weights=proposal.multipliers, method=proposal.method).select(proposal.support)


def _made_exact(rough: _Rough, fit: Fit, degree: int | None, budget: Budget) -> Steps[Witness | None]:
    """Weights that balance the fit's terms exactly. The caller checks the terms that it found dependent."""
    classes, numbers = np.unique([fit.rows.labels[rough.rows], rough.rivals], return_inverse=True)
    labels, rivals = numbers.reshape(2, -1)
    yield (
        (3e-7 if fit.rows.points.dtype == object else 2e-8) * len(labels) * len(fit.basis.terms) * len(classes)
    )
    pairs = replace(fit.rows.select(rough.rows), labels=labels, classes=len(classes))
    matrix = RowSystem(pairs, fit.basis.terms, budget).rows(
        (np.arange(len(pairs)) * len(classes) + rivals).tolist()
    )
    weights = yield from _exact_weights(matrix[:, matrix.any(axis=0)], rough, budget)
    if weights is None:
        return None
    used = np.flatnonzero(weights)
    many = fit.rows.classes > 2
    return Witness(degree, rough.rows[used], weights[used], rough.rivals[used] if many else None, rough.method)


def _exact_weights(matrix: Ints, rough: _Rough, budget: Budget) -> Steps[Ints | None]:
    """Integers near the rough weights, under which the matrix's rows sum to 0. Cheap methods go first."""
    weights = rough.weights * rough.scales
    guess = recognised(weights / weights.min()) if weights.max() < 1e6 * weights.min() else None
    if guess is not None and not product(matrix.T, guess).any():
        return primitive(guess)
    if len(matrix) > _FEW_PAIRS and has_small_entries(matrix):
        yield cost(12 * matrix.size * min(matrix.shape), 100 * matrix.size)
        if (found := repaired(matrix, weights, budget)) is not None:
            whole = np.zeros(len(matrix), found.weights.dtype)
            whole[found.keys] = found.weights
            return whole
    return (yield from _by_lifting(matrix, rough, weights))


def _by_lifting(matrix: Ints, rough: _Rough, weights: Floats) -> Steps[Ints | None]:
    from oracle.search.linear.lifting import combination

    yield cost(6 * rough.vectors.size * min(rough.vectors.shape))
    basis, free = _basis(rough)
    if not len(basis) or not len(free):
        return None
    free_weights = _short_integers(weights[free]) if len(free) > 1 else np.ones(1, np.int64)
    found = yield from combination(matrix[basis], -product(matrix[free].T, free_weights))
    if found is None or found[0].min() < 0:
        return None
    whole = np.zeros(len(matrix), object)
    whole[basis], whole[free] = found[0], free_weights.astype(object) * found[1]
    return integers(whole) if len(free) == 1 else primitive(whole)


def _basis(rough: _Rough) -> tuple[Ints, Ints]:
    """Independent pairs that span the rest, and the rest. Heavy ones go first, to absorb the correction."""
    triangle, order = qr(rough.vectors.T * rough.weights**0.5, mode="r", pivoting=True, check_finite=False)
    lengths = np.abs(triangle.diagonal()) / rough.weights[order[: len(triangle.diagonal())]] ** 0.5
    rank = min(int((lengths > 1e-10).sum()), len(order) - 1)
    return np.sort(order[:rank]), order[rank:]


def _short_integers(values: Floats) -> Ints:
    """Integers in about the same proportions as these positive floats."""
    mantissas, powers = np.frexp(values)
    digits = np.rint(np.ldexp(mantissas, _WEIGHT_BITS)).astype(np.int64).astype(object)
    return integers(digits << (powers - powers.min()).astype(object))
