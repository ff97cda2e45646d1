"""The exact check that a witness rules out a family of terms."""

import math
import time
from collections.abc import Iterable
from itertools import islice

import numpy as np

from oracle.answers.proof.examples import NO_CLASS, example_classes, example_values, rows_of_lines
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints, holding, product, total
from oracle.base.arithmetic.sparse import Points, SparseValues, first_equal_rows
from oracle.base.arithmetic.transforms import degrees_of_masks, superset_sums
from oracle.base.errors import ProofError
from oracle.base.limits import TRUTH_TABLE_VARIABLES, Budget
from oracle.check.polynomial import check_integers
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable, pack_points

_UNBALANCED = "the witness does not balance: a term's weighted sum differs between the classes"
_MANY_POINTS, _LONGEST_SIDE = 64, 32


def check_witness(
    concept: Concept, space: Space, witness: Witness, budget: Budget, family: Iterable[Term] | None = None
) -> None:
    """Raise `ProofError` unless every term of `family`, or else up to the witness's degree, balances."""
    sums = signed_weights(concept, space, witness)
    if family is None:
        if witness.degree is None or witness.degree < 0:
            raise ProofError("the witness names no degree")
        if isinstance(concept, TruthTable):
            _check_on_cube(witness.points, sums[:, 0], witness.degree)
            return
    points: Points = example_values(concept, space, witness.points)
    if concept.space.tabular:
        points, sums = _uncancelled(points, sums)
    if not len(points):
        return
    if family is None:
        _check_degree(space, points, sums, witness.degree or 0, budget)
    else:
        _check_family(space, points, sums, family, budget)


def signed_weights(concept: Concept, space: Space, witness: Witness) -> Ints:
    """`class_signs` times the weights, of a witness that is well formed."""
    size = len(witness.weights)
    check_integers(witness.weights, (size,), "the witness's weights")
    shape = (size, len(space.sizes)) if space.grouped else (size,)
    check_integers(witness.points, shape, "the witness's points")
    if not size or witness.weights.min() < 1:
        raise ProofError("the witness is empty or has a weight below 1")
    weights = holding(witness.weights, total(witness.weights))
    return np.asarray(class_signs(concept, space, witness.points, witness.rivals) * weights[:, None])


def _check_degree(space: Space, points: Points, sums: Ints, degree: int, budget: Budget) -> None:
    if isinstance(points, SparseValues):
        for length in range(degree + 1):  # in turn, so that an absurd degree fails at its first fault
            _check_sparse(space.factor_values(points), sums.astype(object), length, 0, budget)
        return
    axes = _distinct_axes(points)
    if space.boolean and len(axes) <= TRUTH_TABLE_VARIABLES and 1 << len(axes) <= len(points) ** 2:
        _check_on_cube(pack_points(points[:, axes]), sums[:, 0], degree)
    elif space.grouped and _fill_a_box(points):
        _check_in_box(points - points.min(axis=0), sums[:, 0], degree)
    else:
        _check_family(space, points, sums, space.terms_up_to(degree, axes), budget)


def _check_family(space: Space, points: Points, sums: Ints, family: Iterable[Term], budget: Budget) -> None:
    """In blocks that grow, so that an absurd degree fails at its first fault, but stay short for the budget.

    Long weights cost each block the same time however few its terms. The quickest block shows how much.
    """
    terms, count, quickest = iter(family), 1 if sums.dtype == object else 16, math.inf
    while block := list(islice(terms, count)):
        budget.check()
        started = time.monotonic()
        if product(space.design(points, block).T, sums).any():
            raise ProofError(_UNBALANCED)
        seconds = time.monotonic() - started
        quickest = min(quickest, seconds)
        if seconds < 0.1 + 3 * quickest:
            count = min(2 * count, 1 + (1 << 20) // len(points))


def _check_sparse(factors: SparseValues, sums: Ints, degree: int, first: int, budget: Budget) -> None:
    """Every product of just so many factors, from `first` on, must balance.

    The products that begin with a factor are checked on the rows that have it, with its values in the weights.
    """
    budget.check()
    if degree <= 1:
        if (factors.column_sums(sums) if degree else sums.sum(axis=0)).any():
            raise ProofError(_UNBALANCED)
        return
    for factor in np.unique(factors.columns[factors.columns >= first]).tolist():
        rows, entries = factors.column(factor)
        _check_sparse(factors[rows], sums[rows] * entries[:, None], degree - 1, factor, budget)


def _uncancelled(points: Points, sums: Ints) -> tuple[Points, Ints]:
    """Merges equal rows, and drops those whose weights then cancel, as they balance every term.

    The rows that are left are distinct, so some term of a finite degree tells them apart. The check of an
    absurdly high degree therefore ends, at a fault.
    """
    merged = np.zeros_like(sums)
    np.add.at(merged, first_equal_rows(points), sums)
    left = (merged != 0).any(axis=1)
    return points[left], merged[left]


def _distinct_axes(points: Ints) -> list[int]:
    """Axes whose terms, on these points, span all terms of the same degree.

    A constant axis adds nothing. Of several that take two values and change together, one does for all.
    """
    kept: dict[bytes | int, int] = {}
    for axis, values in enumerate(points.T):
        changed = values != values[0]
        if len(others := values[changed]):
            kept.setdefault(changed.tobytes() if (others == others[0]).all() else axis, axis)
    return list(kept.values())


def _check_on_cube(points: Ints, weights: Ints, degree: int) -> None:
    """Only the variables that differ among the points matter, so the sums are taken on their subcube."""
    varying = int(np.bitwise_or.reduce(points ^ points[0]))
    for variable in reversed(range(varying.bit_length())):
        if not varying >> variable & 1:
            points = (points >> (variable + 1) << variable) | (points & ((1 << variable) - 1))
    n = varying.bit_count()
    sums = np.zeros(1 << n, weights.dtype)
    np.add.at(sums, points & ((1 << n) - 1), weights)
    if superset_sums(sums)[degrees_of_masks(n) <= min(degree, n)].any():
        raise ProofError(_UNBALANCED)


def _fill_a_box(counts: Ints) -> bool:
    """Whether the rows of counts are many, and the box around them is not much larger, nor long."""
    sides = (np.ptp(counts, axis=0) + 1).tolist()
    return len(counts) >= _MANY_POINTS and max(sides) <= _LONGEST_SIDE and math.prod(sides) <= 16 * len(counts)


def _check_in_box(counts: Ints, weights: Ints, degree: int) -> None:
    """The sums of all Π C(c, j) at once. Moving the counts' origin has kept the polynomials of each degree."""
    sides = (counts.max(axis=0) + 1).tolist()
    sums = holding(np.zeros(math.prod(sides), np.int64), total(weights) << sum(sides))
    np.add.at(sums, counts @ np.cumprod([1, *sides[:-1]]), weights.astype(sums.dtype))
    orders = np.zeros(1, np.int64)
    for side in sides:
        binomials = np.array([[math.comb(c, j) for c in range(side)] for j in range(side)], sums.dtype)
        sums = (binomials @ sums.reshape(-1, side, len(orders))).ravel()
        orders = np.add.outer(np.arange(side), orders).ravel()
    if sums[orders <= min(degree, sum(sides))].any():
        raise ProofError(_UNBALANCED)


def class_signs(concept: Concept, space: Space, points: Ints, rivals: Ints | None = None) -> Ints:
    """For each point (rows), whether its weight counts for or against each class (columns).

    A Boolean concept needs only the column of the positive class.
    """
    if not isinstance(concept, Table):
        return _boolean_signs(concept, space, points)[:, None]
    if (concept.lines.take(rows_of_lines(concept, points), mode="clip") != points).any():
        raise ProofError("the witness names a line that is not a row of the table")
    own, classes = example_classes(concept, space, points), np.arange(len(concept.classes))
    rivals = 1 - own if rivals is None else rivals
    check_integers(rivals, own.shape, "the witness's rivals")
    if (rivals == own).any() or ((rivals < 0) | (rivals >= len(classes))).any():
        raise ProofError("the witness must set each line against a class other than its own")
    return np.asarray((own[:, None] == classes).astype(np.int64) - (rivals[:, None] == classes))


def _boolean_signs(concept: TruthTable | Formula, space: Space, points: Ints) -> Ints:
    ends = np.array(space.sizes) if space.grouped else 1 << len(space.variables)
    if points.min(initial=0) < 0 or (points >= ends).any():
        raise ProofError("a point of the witness is outside the concept's space")
    classes = example_classes(concept, space, points)
    if (classes == NO_CLASS).any():
        raise ProofError("the witness uses an unlabelled point")
    return np.asarray(2 * classes - 1)
